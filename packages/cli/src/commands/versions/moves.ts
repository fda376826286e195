import {
  describeChanges,
  describeUpgrade,
  type PinOptions,
  type PinResult,
} from '@ws-shared/submodule/pinning';
import type { Command } from 'commander';
import { NO_PLUGINS } from '../../command.js';
import { addChangeOptions, type OutputOptions } from './context.js';

export interface MoveFlags extends OutputOptions {
  commit: boolean;
  validate: boolean;
  package: boolean;
  offline?: boolean;
  plugins?: boolean;
}

/** The options of every command that moves the pin. */
export function addMoveOptions(command: Command): Command {
  return addChangeOptions(
    command
      .option('--no-commit', 'stage the change and leave the commit to you')
      .option('--no-validate', 'do not build the overlays with the new version first')
      .option('--offline', 'build without remote input; git still fetches the version')
      .option(...NO_PLUGINS)
      .option('--no-package', 'leave the ws-shared package in package.json at its version'),
  );
}

export function pinOptions(flags: MoveFlags): PinOptions {
  const options = { commit: flags.commit, dryRun: flags.dryRun, package: flags.package };
  if (!flags.validate) return options;
  return {
    ...options,
    check: async (context) => (await import('./pin-check.js')).checkPin(context, flags),
  };
}

export function describeMove(result: PinResult): string {
  const { from, to, outcome, consumerCommit, changelog } = result;
  const move = `workspace-shared to ${to}${from === null ? '' : ` (was ${from})`}`;
  const headline = {
    committed: `Pinned ${move} in commit ${consumerCommit?.slice(0, 7)}.`,
    staged: `Pinned ${move}. The change is staged, not committed.`,
    planned: `Would pin ${move}.`,
    unchanged: `workspace-shared is already pinned to ${to}.`,
  }[outcome];
  return [...describeUpgrade(changelog), headline, ...describeChanges(result)].join('\n\n');
}
