import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  cliPath,
  commitAll,
  copyShared,
  copyWorld,
  createRepo,
  createWorld,
  EXAMPLES,
  git,
  projectRoot,
  release,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import { parseConfig } from '@ws-shared/workspace/config';
import { beforeAll, describe, expect, test } from 'vitest';
import { showOutage } from '../src/demo/outage.js';

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const pages = [
  'README.md',
  'examples/README.md',
  ...readdirSync(join(projectRoot, 'docs'), { recursive: true })
    .filter((path) => path.endsWith('.md'))
    .map((path) => `docs/${path}`),
];

let sharedReleases;

/** A new copy of an example. One that needs the submodule pins v1.2.0, and v1.3.0 is out. */
function copyExample(name) {
  let root;
  if (EXAMPLES.includes(name)) {
    if (!sharedReleases) {
      sharedReleases = createWorld((world) => {
        copyShared(world.upstream);
        release(world, '1.2.0');
      });
      release(sharedReleases, '1.3.0');
    }
    root = copyWorld(sharedReleases).root;
  } else {
    root = createRepo();
    git(root, 'remote', 'add', 'origin', 'https://git.example.com/gitops.git');
  }
  cpSync(join(projectRoot, 'examples', name), root, { recursive: true });
  commitAll(root, `Add ${name}`);
  return root;
}

/** `sed -i` is spelt out, because GNU's and BSD's differ. */
const PRELUDE = `exec 2>&1
ws-shared() { "$NODE" "$CLI" "$@"; }
sed() { command sed "$2" "$3" > "$3.new" && mv "$3.new" "$3"; }
`;

function run(root, command) {
  const env = { ...process.env, NODE: process.execPath, CLI: cliPath };
  return spawnSync('bash', ['-c', PRELUDE + command], { cwd: root, env, encoding: 'utf8' }).stdout;
}

/** Without what differs between runs: the time taken and the commits. */
const steady = (text) =>
  text.replace(/(?<=[( ])[\d.]+ m?s\)/g, 'TIME)').replace(/\b[\da-f]{7}\b/g, 'COMMIT');

/** A line of `…` stands for any lines, and `…` within a line for any text there. */
function patternFor(lines) {
  const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const parts = lines.map((line) =>
    line === '…' ? '(?:.*\n)*' : `${escape(steady(line)).replaceAll('…', '.*')}\n`,
  );
  return new RegExp(`^${parts.join('')}$`);
}

const STEP =
  /\]\([./]*examples\/(?<example>[\w-]+)\)|```yaml\n(?<text># (?<file>\S+)\n[^]*?)```|```console\n(?<session>[^]*?)\n```/g;

// A link to an example starts a new copy of it. A YAML block that names its file is written there.
test.each(pages.filter((page) => read(page).includes('```console')))(
  '%s shows the real output',
  (page) => {
    let example, root;
    const here = () => (root ??= copyExample(example));
    for (const { groups } of read(page).matchAll(STEP)) {
      if (groups.example) [example, root] = [groups.example, undefined];
      if (groups.file && example) writeFiles(here(), { [groups.file]: groups.text });
      if (!groups.session) continue;
      expect(example, 'a link to the example that the commands run in').toBeDefined();
      expect(groups.session).toMatch(/^\$ /);
      for (const step of groups.session.split(/(?:^|\n)\$ /).slice(1)) {
        const [command, ...shown] = step.split('\n');
        const real = steady(run(here(), command));
        // On a mismatch, this shows the difference line by line.
        if (!patternFor(shown).test(real)) expect.soft(real, command).toBe(shown.join('\n'));
        // An example may not hide a failure behind its dots.
        if (!step.includes('error')) expect.soft(real, command).not.toMatch(/^error:|: error /m);
      }
    }
  },
);

test('every ws-shared.yaml in the manual is valid', () => {
  const configs = pages.flatMap((page) => read(page).match(/^# ws-shared\.yaml\n[^`]*/gm) ?? []);
  expect(configs.length).toBeGreaterThan(5);
  for (const config of configs) expect(() => parseConfig(config), config).not.toThrow();
});

test('the demo catches the outage', async () => {
  const lines = [];
  await showOutage((text) => lines.push(text));
  expect(lines.join('\n')).toContain('takes down: https://shop.example.com/');
});

describe('against --help', () => {
  const flagsIn = (text) => text.match(/(?<=[ `])--?[a-z][\w-]*/gi) ?? [];
  const EVERYWHERE = ['-C', '-h', '--help', '--json'];
  const realFlags = new Map();

  async function readHelp(words) {
    const { stdout } = await wsShared(projectRoot, [...words, '--help']);
    if (!/^Usage: .*\[command\]/.test(stdout)) {
      const options = stdout.match(/^ {2}-[\w-]+(?:, --[\w-]+)?/gm);
      realFlags.set(words.join(' '), flagsIn(options.join('')).sort());
      return;
    }
    const names = stdout.match(/(?<=^ {2})[a-z][a-z-]*(?= {2})/gm);
    for (const name of names) if (name !== 'help') await readHelp([...words, name]);
  }

  beforeAll(() => readHelp([]));

  test('the option tables have every flag of every command, and no other', () => {
    const listed = new Map([...realFlags.keys()].map((command) => [command, [...EVERYWHERE]]));
    for (const section of read('docs/commands.md').split(/^#+ /m)) {
      const [heading, ...lines] = section.split('\n');
      for (const row of lines.filter((line) => line.startsWith('| `-'))) {
        // A third column names the commands. Otherwise the heading does.
        const [flags, , commands = heading] = row.split('|').slice(1, -1);
        for (const [, command] of commands.matchAll(/`(.+?)`/g)) {
          listed.set(command, [...(listed.get(command) ?? []), ...flagsIn(flags)]);
        }
      }
    }
    for (const flags of listed.values()) flags.sort();
    expect(listed).toEqual(realFlags);
  });

  test('every command that the manual shows exists, with its flags', () => {
    const calls = pages
      .map(read)
      .join('\n')
      .matchAll(
        /(?:^|[`|$] ?|npx )ws-shared ((?:add|rename|remove|dev) [a-z]+|[a-z][a-z-]*)([^`|#\n]*)/gm,
      );
    const shown = new Set();
    for (const [call, command, rest] of calls) {
      // Prose that starts with the product's name.
      if (/^ [a-z]+ [a-z]+ [a-z]+ /.test(rest)) continue;
      expect(realFlags.get(command), call).toEqual(expect.arrayContaining(flagsIn(rest)));
      expect(realFlags.has(command), call).toBe(true);
      shown.add(command);
    }
    expect(shown.size).toBeGreaterThan(20);
  });
});
