import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listGit, tryGit } from '@ws-shared/system/git';

export function isRepository(root: string): boolean {
  return existsSync(join(root, '.git'));
}

/** The file's text in the last commit; null if that lacks it, and undefined outside git. */
export async function committedText(
  root: string,
  file: string,
): Promise<string | null | undefined> {
  if (!isRepository(root)) return undefined;
  const { ok, bytes } = await tryGit(root, ['cat-file', 'blob', `HEAD:${file}`]);
  return ok ? bytes.toString() : null;
}

/** The given files that git could not bring back as they are now. */
export async function uncommittedFiles(root: string, files: readonly string[]): Promise<string[]> {
  if (!isRepository(root)) return [...files];
  const [committed, changed] = await Promise.all([
    listGit(root, ['ls-tree', '-r', '-z', '--name-only', 'HEAD']),
    listGit(root, ['diff', '--name-only', '-z', '--no-renames', 'HEAD', '--']),
  ]);
  const safe = new Set(committed);
  for (const file of changed) safe.delete(file);
  return files.filter((file) => !safe.has(file));
}
