import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { projectRoot } from '@ws-shared/testkit';
import ts from 'typescript';
import { expect, test } from 'vitest';

/** Each source file with the files of its own package that it imports, for types too. */
function readImports() {
  const packages = ['libs', 'packages'].flatMap((home) =>
    readdirSync(join(projectRoot, home)).map((name) => `${home}/${name}`),
  );
  const files = [...packages, 'tools'].flatMap((folder) =>
    readdirSync(join(projectRoot, folder, 'src'), { recursive: true })
      .filter((path) => path.endsWith('.ts'))
      .map((path) => `${folder}/src/${path}`),
  );
  return new Map(
    files.map((file) => [
      file,
      ts
        .preProcessFile(readFileSync(join(projectRoot, file), 'utf8'))
        .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
        .map(({ fileName }) => posix.join(file, '..', fileName).replace(/\.js$/, '.ts')),
    ]),
  );
}

function findCircles(imports) {
  const circles = [];
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
    if (trail.includes(file) || done.has(file)) return;
    for (const next of imports.get(file) ?? []) visit(next, [...trail, file]);
    done.add(file);
  };
  for (const file of imports.keys()) visit(file, []);
  return circles;
}

// ESLint keeps circles out between packages.
test('no files of a package import each other in a circle', () => {
  const sample = new Map(Object.entries({ a: ['b'], b: ['c', 'd'], c: ['d'], d: ['b'] }));
  expect(findCircles(sample)).toContain('b → c → d → b');
  expect(findCircles(readImports())).toEqual([]);
});
