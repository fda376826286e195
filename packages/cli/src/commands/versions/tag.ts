import { release, tag, type TagResult } from '@ws-shared/submodule/releasing';
import { Option, type Command } from 'commander';
import { addExamples } from '../../command.js';
import { addChangeOptions, perform, type OutputOptions } from './context.js';

export function describeTag(
  { tag: name, commit, remote }: TagResult,
  flags: OutputOptions,
): string {
  if (flags.dryRun) return `Would tag ${commit.slice(0, 7)} as ${name} and push it to ${remote}.`;
  return `Tagged ${commit.slice(0, 7)} as ${name} and pushed it to ${remote}.\nConsumers can now run: ws-shared pin ${name}`;
}

export function configure(command: Command): void {
  addChangeOptions(command)
    .argument('<version>', 'the version in every Chart.yaml, with or without "v"')
    .addOption(
      new Option('--bump', 'set and push that version first, as "release" does').env(
        'WS_SHARED_BUMP',
      ),
    )
    .action(async (version: string, flags: OutputOptions & { bump?: boolean }) => {
      await perform(
        flags,
        (context) => (flags.bump ? release : tag)(context, version, flags),
        (result) => describeTag(result, flags),
      );
    });
  addExamples(command, 'ws-shared tag v1.3.0');
}
