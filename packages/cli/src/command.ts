import { constants } from 'node:os';
import { UserError } from '@ws-shared/problems';
import type { Command } from 'commander';

export function addExamples(command: Command, ...examples: string[]): Command {
  const heading = examples.length === 1 ? 'Example' : 'Examples';
  return command.addHelpText(
    'after',
    `\n${heading}:\n${examples.map((line) => `  ${line}`).join('\n')}`,
  );
}

/** The option of every command that builds. */
export const NO_PLUGINS = [
  '--no-plugins',
  'run no kustomize plugin, whatever the settings say',
] as const;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

class Interrupted extends UserError {
  readonly exitCode: number;

  constructor(signal: (typeof SIGNALS)[number]) {
    super({ message: 'interrupted, and nothing was left half done' });
    this.exitCode = 128 + constants.signals[signal];
  }
}

/** A signal asks the task to stop, so that it can clean up. */
export async function interruptible<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stopper = new AbortController();
  const stop = (signal: (typeof SIGNALS)[number]): void => stopper.abort(new Interrupted(signal));
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    return await task(stopper.signal);
  } catch (error) {
    throw stopper.signal.aborted && !(error instanceof UserError) ? stopper.signal.reason : error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
  }
}
