import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { addLoadOptions, type LoadOptions } from './options.js';

async function routes(paths: string[], options: LoadOptions): Promise<void> {
  await (await import('./answers.js')).printRoutes(paths, options);
}

export function configure(command: Command): void {
  addLoadOptions(command).option('--json', 'print the result as JSON').action(routes);
  addExamples(command, 'ws-shared routes --env lab');
}
