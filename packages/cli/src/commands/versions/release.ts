import { counted } from '@ws-shared/problems';
import {
  describeNotes,
  release,
  type ReleaseOptions,
  type ReleaseResult,
} from '@ws-shared/submodule/releasing';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { perform, type OutputOptions } from './context.js';
import { addPushOptions } from './dev.js';
import { addCheckOptions, describeTag, releaseCheck, type TagFlags } from './tag.js';

function describe(result: ReleaseResult, flags: OutputOptions): string {
  const { tag, bumped, remote, changelog } = result;
  if (changelog === null) return describeTag(result, flags);
  const notes = describeNotes(changelog);
  const files = `the version in ${counted(bumped.length, 'file')}`;
  return [
    ...(notes ? [`New in ${tag}:`, notes, ''] : []),
    flags.dryRun
      ? `Would write the changelog, set ${files}, and push that to ${remote} as ${tag}.`
      : `Wrote the changelog, and set ${files}.\n${describeTag(result, flags)}`,
  ].join('\n');
}

export function configure(command: Command): void {
  command
    .argument(
      '[version]',
      'major, minor, patch or a version (default: what the changesets ask for)',
    )
    .option('-m, --message <text>', 'commit the edits with this text, and put it in the changelog');
  addPushOptions(addCheckOptions(command)).action(
    async (version: string | undefined, flags: ReleaseOptions & TagFlags) => {
      await perform(
        flags,
        (context) => release(context, version, { ...flags, check: releaseCheck(flags) }),
        (result) => describe(result, flags),
      );
    },
  );
  addExamples(command, 'ws-shared release', 'ws-shared release minor -m "Add multi-path support"');
}
