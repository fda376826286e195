import { formatRoutes } from '@ws-shared/reports';
import { listDeclared, listRoutes } from '@ws-shared/validate/routes';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { printJson, printNotice, printResult, resultColors } from '../../output.js';
import { addLoadOptions, loadRoutes, type LoadOptions } from './load.js';

async function printRoutes(paths: string[], options: LoadOptions): Promise<void> {
  const { snapshots, missing } = await loadRoutes(paths, options);
  const routes = listRoutes(snapshots);
  const declared = listDeclared(snapshots);
  if (options.json) printJson({ routes, declared, missing: missing.map(({ path }) => path) });
  else if (routes.length + declared.length > 0)
    printResult(formatRoutes(routes, declared, resultColors));
  else printNotice('Found no route.');
}

export function configure(command: Command): void {
  addLoadOptions(command).option('--json', 'print the result as JSON').action(printRoutes);
  addExamples(command, 'ws-shared routes --env lab');
}
