import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, lines } from '@ws-shared/system/git';

/** Steps that take changes back, to be run last to first. */
export type Undo = (() => unknown)[];

/** Notes how to put files back as they are now, on disk and in the index. */
export async function remember(undo: Undo, root: string, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const entries = lines(await git(root, ['ls-files', '--stage', '--', ...paths]));
  for (const path of paths) {
    const file = join(root, path);
    const content = existsSync(file) ? readFileSync(file) : undefined;
    const [mode, object] = entries.find((entry) => entry.endsWith(`\t${path}`))?.split(' ') ?? [];
    const entry = mode
      ? ['--add', '--cacheinfo', `${mode},${object},${path}`]
      : ['--force-remove', '--', path];
    undo.push(async () => {
      if (content) writeFileSync(file, content);
      else rmSync(file, { force: true });
      await git(root, ['update-index', ...entry]);
    });
  }
}

/** Which of the paths hold something that is not committed. */
export async function uncommitted(root: string, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const options = ['--porcelain', '--no-renames', '--untracked-files=all', '--ignored'];
  const status = await git(root, ['--no-optional-locks', 'status', ...options, '--', ...paths]);
  return paths.filter((path) => lines(status).some((line) => line.slice(3) === path));
}
