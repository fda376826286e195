import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { differingFromHead, tryGit } from '@ws-shared/system/git';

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
  return isRepository(root) ? differingFromHead(root, files) : [...files];
}
