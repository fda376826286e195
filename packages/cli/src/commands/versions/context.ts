import { findRoot } from '@ws-shared/layout';
import type { Context } from '@ws-shared/submodule';
import type { Command } from 'commander';
import { interruptible } from '../../command.js';
import { printJson, printNote, printResult } from '../../output.js';

export interface OutputOptions {
  json?: boolean;
  dryRun?: boolean;
}

export function addJsonOption(command: Command): Command {
  return command.option('--json', 'print the result as JSON');
}

export function addChangeOptions(command: Command): Command {
  return addJsonOption(command.option('--dry-run', 'say what would happen and change nothing'));
}

/** Runs an operation and prints its result. A signal asks it to stop, so that it can clean up. */
export function perform<T>(
  { json }: OutputOptions,
  operation: (context: Context) => Promise<T>,
  describe: (result: T) => string,
): Promise<T> {
  return interruptible(async (signal) => {
    const result = await operation({
      root: findRoot(process.cwd()),
      signal,
      notify: printNote,
    });
    if (json) printJson(result);
    else printResult(describe(result));
    return result;
  });
}
