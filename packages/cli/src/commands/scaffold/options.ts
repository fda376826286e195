import { rootRelative } from '@ws-shared/layout';
import { UsageError } from '@ws-shared/problems';
import type { EntryChoice } from '@ws-shared/scaffold';
import type { Command } from 'commander';

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The same, for values that may also be joined by commas. */
export function collectList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}

/** An unset shell variable would otherwise mean the current folder. */
export function refuseEmptyNames(folders: readonly string[]): void {
  if (folders.some((folder) => folder.trim() === '')) {
    throw new UsageError({ message: 'a folder name is empty', fix: 'Name a folder.' });
  }
}

/** Folders are typed from the current one, and planned from the root. */
export function fromRoot(root: string, folders: readonly string[] = []): string[] {
  refuseEmptyNames(folders);
  return folders.map((folder) => rootRelative(root, folder));
}

export interface EntryOptions {
  overlay?: string[];
  env?: string[];
  namespace?: string;
  release?: string;
}

/** The options that narrow down which existing entries are meant. */
export function addEntryOptions(command: Command): Command {
  return command
    .option(
      '--overlay <dir>',
      'an overlay, or a folder to search (default: the repository)',
      collect,
    )
    .option('--env <names>', 'only these environments', collectList)
    .option('-n, --namespace <name>', 'only the entry in this namespace')
    .option('--release <name>', 'only the entry in this release');
}

export function chosenEntries(root: string, name: string, options: EntryOptions): EntryChoice {
  const { overlay, env, namespace, release } = options;
  return { name, overlays: fromRoot(root, overlay), environments: env, namespace, release };
}
