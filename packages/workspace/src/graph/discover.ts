import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { memoized } from '@ws-shared/collections';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { listGit } from '@ws-shared/system/git';
import { readFolder } from '../cache/files.js';

/** Like git, this passes over a folder that may not be read. */
function walk(root: string, folder: string): string[] {
  return (readFolder(join(root, folder)) ?? []).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    return ['.git', 'node_modules'].includes(entry.name) ? [] : walk(root, path);
  });
}

/** The files that a clone would have once everything is committed. A submodule is one entry. */
export async function listFiles(root: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  // A folder that only lies inside a repository may be ignored by it as a whole.
  const listed = existsSync(join(root, '.git')) ? await listGit(root, args) : [];
  const files = listed.length > 0 ? listed.map((file) => file.replace(/\/$/, '')) : walk(root, '.');
  return [...new Set(files)].sort();
}

/** The repository's own files with one of the names, such as `a.yaml` or `*.yaml`. */
export function filesNamed(files: readonly string[], names: readonly string[]): string[] {
  const endings = names.map((name) => (name.startsWith('*') ? name.slice(1) : `/${name}`));
  return files.filter(
    (file) =>
      (names.includes(file) || endings.some((ending) => file.endsWith(ending))) &&
      !isWithin(file, SUBMODULE_PATH) &&
      !/(?:^|\/)node_modules\//.test(file),
  );
}

export const yamlFiles = memoized((files: readonly string[]) =>
  filesNamed(files, ['*.yaml', '*.yml']),
);
