import { SUBMODULE_PATH } from '@ws-shared/layout';
import { diskTree } from '@ws-shared/scaffold/files';
import { planWorkspace } from '@ws-shared/scaffold/init';
import type { Context } from '@ws-shared/submodule';
import { setup, type SetupResult } from '@ws-shared/submodule/setup';
import type { FileChange } from '@ws-shared/system';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { perform } from './context.js';
import { addMoveOptions, describeMove, pinOptions, type MoveFlags } from './moves.js';

function workspaceFiles({ root, notify }: Context): FileChange[] {
  const plan = planWorkspace(diskTree(root));
  plan.notes.forEach((note) => notify?.(note));
  return plan.changes;
}

function describe(
  { url, added, movedFrom, files, pin }: SetupResult,
  { dryRun }: MoveFlags,
): string {
  return [
    added && `${dryRun ? 'Would add' : 'Added'} ${url} at ${SUBMODULE_PATH}.`,
    movedFrom &&
      `${dryRun ? 'Would move' : 'Moved'} ${SUBMODULE_PATH} from ${movedFrom} to ${url}.`,
    files.length > 0 && `${dryRun ? 'Would write' : 'Wrote'} ${files.join(', ')}.`,
    // Between two repositories, the commits gained and given up are both of their histories.
    pin && describeMove(movedFrom ? { ...pin, changes: [] } : pin),
    movedFrom && !dryRun && 'In other clones: git submodule sync && git submodule update --init',
    added && !dryRun && 'Next: ws-shared add ingress <service> --overlay <folder>',
  ]
    .filter(Boolean)
    .join('\n');
}

export function configure(command: Command): void {
  command
    .argument('<url>', 'the workspace-shared repository; a submodule from another URL moves to it')
    .option('--pin <ref>', 'the version to start on (default: the newest stable release)');
  addMoveOptions(command).action(async (url: string, flags: MoveFlags & { pin?: string }) => {
    const options = { ...pinOptions(flags), pin: flags.pin, cwd: process.cwd() };
    await perform(
      flags,
      (context) => setup(context, url, { ...options, planFiles: () => workspaceFiles(context) }),
      (result) => describe(result, flags),
    );
  });
  addExamples(command, 'ws-shared setup git@git.example.com:platform/workspace-shared.git --pin 1');
}
