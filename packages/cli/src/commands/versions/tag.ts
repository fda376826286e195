import { release, tag, type ReleaseCheck, type TagResult } from '@ws-shared/submodule/releasing';
import { Option, type Command } from 'commander';
import { addExamples, NO_PLUGINS } from '../../command.js';
import { addChangeOptions, perform, type OutputOptions } from './context.js';

export interface TagFlags extends OutputOptions {
  validate: boolean;
  offline?: boolean;
  plugins?: boolean;
}

export function addCheckOptions(command: Command): Command {
  return command
    .option('--no-validate', 'do not run the checks of "dev test" first')
    .option('--offline', 'build without remote input; git still pushes')
    .option(...NO_PLUGINS);
}

export function releaseCheck({ validate, offline, plugins }: TagFlags): ReleaseCheck | undefined {
  if (!validate) return undefined;
  return async (context) =>
    (await import('./dev-test.js')).testRelease(context, { offline, plugins });
}

export function describeTag(
  { tag: name, commit, remote }: TagResult,
  flags: OutputOptions,
): string {
  if (flags.dryRun) return `Would tag ${commit.slice(0, 7)} as ${name} and push it to ${remote}.`;
  return `Tagged ${commit.slice(0, 7)} as ${name} and pushed it to ${remote}.\nConsumers can now run: ws-shared pin ${name}`;
}

export function configure(command: Command): void {
  addChangeOptions(addCheckOptions(command))
    .argument('<version>', 'the version in every Chart.yaml, with or without "v"')
    .addOption(
      new Option('--bump', 'set and push that version first, as "release" does').env(
        'WS_SHARED_BUMP',
      ),
    )
    .action(async (version: string, flags: TagFlags & { bump?: boolean }) => {
      const options = { dryRun: flags.dryRun, check: releaseCheck(flags) };
      await perform(
        flags,
        (context) => (flags.bump ? release : tag)(context, version, options),
        (result) => describeTag(result, flags),
      );
    });
  addExamples(command, 'ws-shared tag v1.3.0');
}
