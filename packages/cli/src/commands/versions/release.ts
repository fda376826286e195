import { counted } from '@ws-shared/problems';
import { release, type ReleaseOptions, type ReleaseResult } from '@ws-shared/submodule/releasing';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { perform, type OutputOptions } from './context.js';
import { addPushOptions } from './dev.js';
import { describeTag } from './tag.js';

function describe(result: ReleaseResult, flags: OutputOptions): string {
  const { tag, bumped, remote } = result;
  if (bumped.length === 0) return describeTag(result, flags);
  const files = counted(bumped.length, 'file');
  if (flags.dryRun)
    return `Would set the version in ${files}, and push that to ${remote} as ${tag}.`;
  return `Set the version in ${files}.\n${describeTag(result, flags)}`;
}

export function configure(command: Command): void {
  command
    .argument(
      '<version>',
      'a version, or major, minor or patch for the one after the newest release',
    )
    .option('-m, --message <text>', 'commit the edits in the submodule first, with this message');
  addPushOptions(command).action(async (version: string, flags: ReleaseOptions & OutputOptions) => {
    await perform(
      flags,
      (context) => release(context, version, flags),
      (result) => describe(result, flags),
    );
  });
  addExamples(command, 'ws-shared release minor -m "Add multi-path support"');
}
