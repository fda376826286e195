import { expect, test } from 'vitest';
import { projectFiles, relativeImports } from './files.js';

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
  const sources = projectFiles('*/src/*.ts');
  expect(findCircles(new Map(sources.map((file) => [file, relativeImports(file)])))).toEqual([]);
});
