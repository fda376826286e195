import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { addLoadOptions, type LoadOptions } from './options.js';
import { printOrReplay } from './replay.js';

function routes(paths: string[], options: LoadOptions): Promise<void> {
  return printOrReplay(['routes'], paths, options, async (settings) =>
    (await import('./answers.js')).printRoutes(paths, settings),
  );
}

export function configure(command: Command): void {
  addLoadOptions(command).option('--json', 'print the result as JSON').action(routes);
  addExamples(command, 'ws-shared routes --env lab');
}
