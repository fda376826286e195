import { devPush } from '@ws-shared/submodule/developing';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { perform } from './context.js';
import { addPushOptions, describePush, type PushFlags } from './dev.js';

export function configure(command: Command): void {
  addPushOptions(command).action(async (flags: PushFlags) => {
    await perform(
      flags,
      async (context) => {
        const result = await devPush(context, { ...flags, requireClean: true });
        // Not `update`: from a release it would not reach unreleased commits.
        const ref = result.version ?? result.commit;
        return { ...result, ref, command: `npx ws-shared pin ${ref}` };
      },
      (result) =>
        flags.dryRun
          ? describePush(result, flags)
          : `${describePush(result, flags)}\nTo use it, run one of these in each consumer:\n  ${result.command}\n  task workspace-shared:pin VERSION=${result.ref}`,
    );
  });
  addExamples(command, 'ws-shared sync');
}
