// The command's bytecode only makes it start sooner.
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cliPath, tempDir } from '@ws-shared/testkit';
import { beforeEach, expect, it } from 'vitest';

const SERVICE = 'apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec:\n  ports: [{port: x}]\n';

/** Loaded before the command, it says for each chunk whether V8 took its bytecode. */
const SPY = `const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(...given) {
    super(...given);
    require('node:fs').writeSync(3, this.cachedDataRejected === false ? 'taken ' : 'compiled ');
  }
};`;

let root;
let dist;

beforeEach(() => {
  root = tempDir({ 'service.yaml': SERVICE, 'spy.cjs': SPY, 'package.json': '{"type":"module"}' });
  dist = join(root, 'a folder/dist');
  for (const part of ['cli.js', 'chunks', 'bytecode'])
    cpSync(join(dirname(cliPath), part), join(dist, part), { recursive: true });
  symlinkSync(join(dist, 'cli.js'), join(root, 'link'));
});

function run(...args) {
  const { status, stdout, stderr, output } = spawnSync(
    process.execPath,
    ['--require', './spy.cjs', 'link', ...args],
    { cwd: root, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe', 'pipe'] },
  );
  const text = (stdout + stderr).replace(/\([\d.]+ m?s\)/, '');
  return { status, text, chunks: [...new Set(output[3].trim().split(' '))] };
}

function rewriteAll(folder, change) {
  for (const name of readdirSync(folder))
    writeFileSync(join(folder, name), change(readFileSync(join(folder, name))));
}

it('gives the same output with its bytecode, with damaged bytecode and with none', () => {
  const validate = () => run('validate', 'service.yaml', '--no-cache', '--format', 'github');
  const expected = validate();
  expect(expected).toMatchObject({
    status: 1,
    text: expect.stringContaining('invalid-resource'),
    chunks: ['taken'],
  });
  const bytecode = join(dist, 'bytecode', process.version);
  for (const damage of [
    () => rewriteAll(bytecode, (bytes) => bytes.fill(255, bytes.length >> 1)),
    () => rewriteAll(bytecode, () => ''),
    () => rmSync(bytecode, { recursive: true }),
  ]) {
    damage();
    expect(validate()).toEqual({ ...expected, chunks: ['compiled'] });
  }
});

it('runs an edited chunk as it is now, although its length is the same', () => {
  rewriteAll(join(dist, 'chunks'), (bytes) => `${bytes}`.replaceAll('Usage:', 'USAGE:'));
  expect(run('--help').text).toContain('USAGE:');
});
