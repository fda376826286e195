import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { ask, configEntries, gitIn } from './commands.js';

const GITLINK = /^160000 (?:commit )?([0-9a-f]{40,64})(?: 0)?\t/;

export async function committedPin(root: string, commit: string): Promise<string | undefined> {
  return GITLINK.exec((await ask(root, 'ls-tree', commit, '--', SUBMODULE_PATH)) ?? '')?.[1];
}

export async function stagedPin(root: string): Promise<string | undefined> {
  return GITLINK.exec((await ask(root, 'ls-files', '--stage', '--', SUBMODULE_PATH)) ?? '')?.[1];
}

/** The submodule's URL as `.gitmodules` has it at a commit, or else in the working tree. */
export async function declaredUrl(root: string, commit?: string): Promise<string | undefined> {
  const source = commit ? ['--blob', `${commit}:.gitmodules`] : ['--file', '.gitmodules'];
  const entries = configEntries(await ask(root, 'config', '--null', '--list', ...source));
  const path = entries.find(([key, value]) => key.endsWith('.path') && value === SUBMODULE_PATH);
  return entries.find(([key]) => key === path?.[0].replace(/path$/, 'url'))?.[1];
}

/** The shared submodule's folder, if it is checked out. */
export function sharedCheckout(root: string): string | undefined {
  const folder = join(root, SUBMODULE_PATH);
  return existsSync(join(folder, '.git')) ? folder : undefined;
}

/** The shared files on disk that the commit has otherwise. Plumbing never refreshes the index. */
export async function differingFiles(submodule: string, commit: string): Promise<string[]> {
  const lists = await Promise.all([
    gitIn(submodule, ['diff-index', '-z', '--name-only', commit, '--']),
    gitIn(submodule, ['ls-files', '-z', '--others']),
  ]);
  if (lists.some(({ exitCode }) => exitCode !== 0)) return [SUBMODULE_PATH];
  const files = lists.flatMap(({ stdout }) => stdout.split('\0').filter(Boolean));
  return files.map((file) => `${SUBMODULE_PATH}/${file}`);
}
