import type { Command } from 'commander';
import { NO_PLUGINS } from '../../command.js';

export interface LoadOptions {
  env?: string;
  offline?: boolean;
  plugins?: boolean;
  cache: boolean;
  json?: boolean;
}

export function addLoadOptions(
  command: Command,
  aboutEnvironment = "only this environment's overlays, read with its settings",
): Command {
  return command
    .argument('[paths...]', 'overlay folders, folders to search, manifest files, or - for stdin')
    .option('--env <name>', aboutEnvironment)
    .option('--offline', 'ask no remote, and leave remote input that is not cached unchecked')
    .option(...NO_PLUGINS)
    .option('--no-cache', 'neither read nor write the build cache');
}
