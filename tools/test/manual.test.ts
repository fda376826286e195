import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exampleRepo, projectRoot, writeFiles, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { showOutage } from '../src/demo/outage.js';

const read = (path, root = projectRoot) => readFileSync(join(root, path), 'utf8');

/** Without what differs between runs: the time taken and the commit. */
const steady = (text) => text.replace(/\(([^()]*\d m?s|[\da-f]{7})\)/g, '()').trimEnd();

test.each(['README.md', 'docs/start.md'])('%s shows the real output', async (page) => {
  const repo = exampleRepo('shop');
  const blocks = read(page).match(/(?<=```console\n)[^`]+/g);
  for (const step of blocks.join('').split(/^\$ /m).slice(1)) {
    const [command, ...lines] = step.split('\n');
    const edit = /^sed -i 's\/(.+)\/(.+)\/' (\S+)$/.exec(command);
    if (edit) {
      const [, from, to, file] = edit;
      writeFiles(repo, { [file]: read(file, repo).replace(from, to) });
      continue;
    }
    const real = steady((await wsShared(repo, command.split(' ').slice(1))).stdout);
    const [shown, cut] = steady(lines.join('\n')).split('…');
    expect(cut === undefined ? real : real.slice(0, shown.length), command).toBe(shown);
  }
});

test('the demo catches the outage', async () => {
  const lines = [];
  await showOutage((text) => lines.push(text));
  expect(lines.join('\n')).toContain('takes down: https://shop.example.com/');
});

test('every command that the manual shows exists, with its flags', async () => {
  const docs = readdirSync(join(projectRoot, 'docs')).filter((name) => name.endsWith('.md'));
  const text = ['README.md', ...docs.map((name) => `docs/${name}`)].map((page) => read(page));
  const calls = text
    .join('\n')
    .matchAll(
      /(?:^|[`|$] ?|npx )ws-shared ((?:add|rename|remove|dev) [a-z]+|[a-z-]+)([^`|#\n]*)/gm,
    );
  const flags = new Map();
  for (const [, command, rest] of calls) {
    // Prose that starts with the product's name.
    if (/^ [a-z]+ [a-z]+ [a-z]+ /.test(rest)) continue;
    flags.set(command, [
      ...(flags.get(command) ?? []),
      ...(rest.match(/(?<= )--?[a-z][\w-]*/gi) ?? []),
    ]);
  }
  expect(flags.size).toBeGreaterThan(20);
  await Promise.all(
    [...flags].map(async ([command, used]) => {
      const { stdout } = await wsShared(projectRoot, [...command.split(' '), '--help']);
      expect(stdout).toContain(`Usage: ws-shared ${command} `);
      expect(stdout.match(/(?<= )--?[a-z][\w-]*/gi), command).toEqual(expect.arrayContaining(used));
    }),
  );
});
