import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectRoot } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { read } from './files.js';

function filesUnder(folder, ending) {
  return readdirSync(join(projectRoot, folder), { recursive: true })
    .filter((path) => path.endsWith(ending))
    .map((path) => join(folder, path));
}

test('each of the 26 properties has a tagged test', () => {
  const tests = readdirSync(join(projectRoot, 'packages')).flatMap((name) =>
    filesUnder(`packages/${name}/test`, '.test.ts'),
  );
  const tags = tests.flatMap((file) => [
    ...read(file).matchAll(/\*\*Feature: ingress-management, Property (\d+): .+?\*\*/g),
  ]);
  const tagged = new Set(tags.map(([, number]) => Number(number)));
  const all = Array.from({ length: 26 }, (_, index) => index + 1);
  expect(all.filter((number) => !tagged.has(number))).toEqual([]);
});

const pages = ['README.md', 'examples/README.md', ...filesUnder('docs', '.md')];

function anchorsOf(page) {
  // A comment in a code block is no heading.
  const headings = read(page)
    .replace(/```[^]*?```/g, '')
    .match(/(?<=^#+ ).*/gm);
  return headings.map((text) =>
    text
      .toLowerCase()
      .replace(/\]\(.*?\)/g, '')
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link in the docs leads to a file and a heading', () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return (
          !existsSync(join(projectRoot, target)) || (anchor && !anchorsOf(target).includes(anchor))
        );
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README lists every page of the manual', () => {
  const unlisted = pages.filter(
    (page) => /^docs(\/guides)?$/.test(dirname(page)) && !read('README.md').includes(`(${page})`),
  );
  expect(unlisted).toEqual([]);
});
