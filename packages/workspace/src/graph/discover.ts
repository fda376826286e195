import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, type Dirent } from 'node:fs';
import { join, posix } from 'node:path';
import { isWithin, KUSTOMIZATION_FILES, SUBMODULE_PATH } from '@ws-shared/layout';

function listedByGit(root: string, names: readonly string[]): string[] | undefined {
  // A folder that only lies inside a repository may be ignored by it as a whole.
  if (!existsSync(join(root, '.git'))) return undefined;
  const patterns = names.map((name) => `:(glob)**/${name}`);
  const { status, stdout } = spawnSync(
    'git',
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...patterns],
    { cwd: root, encoding: 'utf8', maxBuffer: Infinity },
  );
  return status === 0 ? stdout.split('\0').filter(Boolean) : undefined;
}

/** Like git, this passes over a folder that may not be read. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function walk(root: string, folder: string, names: readonly string[]): string[] {
  const isWanted = (file: string): boolean =>
    names.some((name) => (name.startsWith('*') ? file.endsWith(name.slice(1)) : file === name));
  return entriesOf(join(root, folder)).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (!entry.isDirectory()) return isWanted(entry.name) ? [path] : [];
    return ['.git', 'node_modules'].includes(entry.name) ? [] : walk(root, path, names);
  });
}

/** The repository's own files with one of the names (`a.yaml` or `*.yaml`): tracked or new. */
export function findFiles(root: string, names: readonly string[]): string[] {
  const files = listedByGit(root, names) ?? walk(root, '.', names);
  return [...new Set(files)]
    .filter((file) => !isWithin(file, SUBMODULE_PATH) && !/(?:^|\/)node_modules\//.test(file))
    .sort();
}

export function findKustomizationFolders(root: string): string[] {
  return [...new Set(findFiles(root, KUSTOMIZATION_FILES).map(posix.dirname))].sort();
}
