import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { addLoadOptions, type LoadOptions } from './options.js';

async function routes(paths: string[], options: LoadOptions & { open?: boolean }): Promise<void> {
  await (await import('./answers.js')).printRoutes(paths, options);
}

export function configure(command: Command): void {
  addLoadOptions(command)
    .option('--open', 'only the routes with no known authentication or allow-list')
    .option('--json', 'print the result as JSON')
    .action(routes);
  addExamples(command, 'ws-shared routes --env lab', 'ws-shared routes --open');
}
