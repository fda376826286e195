import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@ws-shared/testkit';
import { expect, test, vi } from 'vitest';
import { MissingProgram, run } from '../src/programs/run.js';

const node = (script, args = [], options = {}) =>
  run(process.execPath, ['-e', script, '--', ...args], options);

test('arguments and input arrive as text, and a failure is a result', async () => {
  const script =
    'console.error(process.argv[1]); process.stdin.pipe(process.stdout); process.exitCode = 3';
  expect(await node(script, ['$(id) `x` "y"'], { input: 'é' })).toEqual({
    exitCode: 3,
    stdout: 'é',
    bytes: Buffer.from('é'),
    stderr: '$(id) `x` "y"\n',
    timedOut: false,
  });
});

test('a program that hangs is ended', async () => {
  expect(await node('setInterval(() => {}, 1000)', [], { timeoutMs: 50 })).toMatchObject({
    exitCode: null,
    timedOut: true,
  });
});

test('what it started is ended with it', async () => {
  const script = `sh -c 'sleep 60 & echo $!; wait' & wait`;
  let pid = '';
  // On a slow machine the limit can pass before anything is started.
  for (let timeoutMs = 100; pid === ''; timeoutMs *= 2) {
    pid = (await run('sh', ['-c', script], { timeoutMs })).stdout.trim();
  }
  const state = () => spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout;
  await vi.waitFor(() => expect(state()).toMatch(/^\s*(?:Z|$)/), { timeout: 10_000 });
});

test('a program that is silent or interrupted gets Ctrl-C, and is waited for', async () => {
  const script = `process.on('SIGINT', () => setTimeout(process.exit, 20, 7));
    require('node:fs').writeFileSync(process.argv[1], ''); setInterval(() => {}, 1000)`;
  const [ready, stopper] = [join(tempDir(), 'ready'), new AbortController()];
  const running = node(script, [ready], { interrupt: stopper.signal });
  await vi.waitFor(() => expect(existsSync(ready)).toBe(true), { timeout: 10_000 });
  stopper.abort();
  expect(await running).toMatchObject({ exitCode: 7, timedOut: false });
  expect(await run('sleep', ['60'], { silenceMs: 50 })).toMatchObject({ timedOut: true });
});

test('a missing program is bad usage', async () => {
  await expect(run('no-such-program', [])).rejects.toThrow(new MissingProgram('no-such-program'));
});
