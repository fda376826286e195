import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { git, projectRoot } from '@ws-shared/testkit';
import ts from 'typescript';

export const read = (path) => readFileSync(join(projectRoot, path), 'utf8');

/** The files that match git's pathspecs, committed or not. */
export function projectFiles(...pathspecs) {
  const list = (...flags) =>
    git(projectRoot, 'ls-files', '--exclude-standard', ...flags, '--', ...pathspecs).split('\n');
  const deleted = list('--deleted');
  return list('--cached', '--others').filter((file) => file && !deleted.includes(file));
}

/** The files that a file imports by a relative path, for types too. */
export function relativeImports(file) {
  return ts
    .preProcessFile(read(file))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => posix.join(file, '..', fileName).replace(/\.js$/, '.ts'));
}
