import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  CONFIG_FILE,
  findRoot,
  findStrayConfig,
  isWithin,
  PIN_JOURNAL,
  rootRelative,
} from '@ws-shared/layout';
import { formatProblem, UsageError, UserError } from '@ws-shared/problems';
import { findAbandoned, gitDirAt, systemProblem } from '@ws-shared/system';
import { Command, CommanderError } from 'commander';
import { COMMANDS } from './commands/index.js';
import { noticeColors, printNote, printNotice, printRaw } from './output.js';
import { VERSION } from './version.js';

/** Commands whose result does not depend on the config file. */
const WITHOUT_CONFIG = ['status', 'list-versions', 'sync', 'release', 'tag', 'doctor'];

function changeFolder(folder: string): void {
  try {
    process.chdir(folder);
  } catch {
    throw new UsageError({ message: `-C ${folder}: no such folder`, fix: 'Check the path.' });
  }
}

function acceptFolderOption(command: Command): void {
  command.option('-C <dir>', 'run as if started in this folder').on('option:C', changeFolder);
  command.commands.forEach(acceptFolderOption);
}

/** No command reads files that a killed one left half changed. */
async function recoverIfNeeded(root: string): Promise<void> {
  const gitDir = gitDirAt(root);
  if (findAbandoned(root).length > 0 || (gitDir && existsSync(join(gitDir, PIN_JOURNAL)))) {
    await (await import('@ws-shared/submodule')).recover({ root, notify: printNote });
  }
}

/** Going on would check against the wrong settings, or make a second config file. */
function checkConfigPlace(root: string, readsConfig: boolean): void {
  const file = findStrayConfig(root, process.cwd());
  if (file === undefined) return;
  const problem = {
    file,
    message: `is not read: ${CONFIG_FILE} belongs at the top of the git repository, where the submodule's path and the paths in Argo CD and Flux start`,
    fix: `Move it to ${root}, or merge it with the one there, and put "${posix.dirname(file)}/" before the paths in it.`,
  };
  const isMeant = isWithin(rootRelative(root, process.cwd()), posix.dirname(file));
  if (readsConfig && isMeant && !existsSync(join(root, CONFIG_FILE))) throw new UsageError(problem);
  printNote(formatProblem(problem));
}

async function prepare(program: Command): Promise<void> {
  const root = findRoot(process.cwd());
  await recoverIfNeeded(root);
  checkConfigPlace(root, !WITHOUT_CONFIG.includes(program.args[0] ?? ''));
}

async function createProgram(args: readonly string[]): Promise<Command> {
  const program = new Command('ws-shared')
    .description('Ingresses, shared versions and routing checks for Kubernetes GitOps repositories')
    .version(VERSION)
    .enablePositionalOptions()
    // A command's arguments are not known until it is loaded, so the list shows names alone.
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .showHelpAfterError('Add --help to see the usage.')
    .configureOutput({ writeOut: printRaw })
    .hook('preAction', prepare)
    .exitOverride();
  for (const [heading, entries] of Object.entries(COMMANDS)) {
    for (const { name, summary, load } of entries) {
      const command = program
        .command(name)
        .summary(summary)
        .description(summary)
        .helpGroup(heading);
      if (args.includes(name)) (await load()).configure(command);
    }
  }
  acceptFolderOption(program);
  return program;
}

export async function runProgram(args: readonly string[]): Promise<void> {
  try {
    await (await createProgram(args)).parseAsync(args, { from: 'user' });
  } catch (thrown) {
    const error = systemProblem(thrown) ?? thrown;
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else if (error instanceof UserError) {
      for (const problem of error.problems) {
        printNotice(`${noticeColors.red('error:')} ${formatProblem(problem)}`);
      }
      process.exitCode = error.exitCode;
    } else {
      throw error;
    }
  }
}
