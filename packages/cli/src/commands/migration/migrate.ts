import { findRoot } from '@ws-shared/layout';
import { applyToDisk } from '@ws-shared/scaffold/files';
import {
  planMigration,
  TARGETS,
  type CopyOutcome,
  type IngressOutcome,
  type Migration,
  type ReleaseOutcome,
  type Target,
} from '@ws-shared/scaffold/migrate';
import { Option, type Command } from 'commander';
import { addExamples, interruptible, NO_PLUGINS } from '../../command.js';
import { printResult, resultColors } from '../../output.js';
import { printPlan } from '../scaffold/finish.js';
import { refuseEmptyNames } from '../scaffold/options.js';

interface Options {
  to: Target;
  env?: string;
  write?: boolean;
  offline?: boolean;
  plugins?: boolean;
  json?: boolean;
}

const BECOMES: Partial<Record<Target, string>> = {
  chart: 'chart values',
  managed: 'a managed Ingress',
  v1: 'networking.k8s.io/v1',
};

function describe({ resource, file, line, to, derivedIn, reason }: IngressOutcome): string {
  const head = `${resource} ${resultColors.dim(`(${file}:${line})`)}`;
  if (to === null) return `${head}\n  ${resultColors.yellow('left alone:')} ${reason}`;
  const hosts =
    derivedIn.length > 0
      ? `; hosts follow the environment in ${derivedIn.join(', ')}`
      : to === 'chart' && '; hosts stay spelled out';
  const rest = reason && `\n  ${resultColors.yellow('otherwise left alone:')} ${reason}`;
  return `${head}\n  ${resultColors.green('becomes')} ${BECOMES[to]}${hosts || ''}${rest ?? ''}`;
}

function describeRelease({ release, file, line, environment, reason }: ReleaseOutcome): string {
  const head = `release ${release} ${resultColors.dim(`(${file}:${line})`)}`;
  if (environment === null) return `${head}\n  ${resultColors.yellow('left alone:')} ${reason}`;
  return `${head}\n  ${resultColors.green('takes')} the values of the environment ${environment}`;
}

function describeCopy({ copy, file, line, to, kept, reason }: CopyOutcome): string {
  const head = `${copy} ${resultColors.dim(`(${file}:${line})`)}`;
  if (to === null) return `${head}\n  ${resultColors.yellow('left alone:')} ${reason}`;
  const values = kept.map((path) => `\n  sets ${path} to keep the old output`);
  return `${head}\n  ${resultColors.green('gives way to')} ${to}${values.join('')}`;
}

function summary(
  { copies, ingresses, releases, verified, changes }: Migration,
  isWritten: boolean,
): string {
  const changed =
    [...copies, ...ingresses].filter(({ to }) => to).length +
    releases.filter(({ environment }) => environment).length;
  return [
    `${changed} of ${copies.length + ingresses.length + releases.length} ${isWritten ? 'migrated' : 'can be migrated'}.`,
    verified.length > 0 && `Same resources before and after in ${verified.join(', ')}.`,
    !isWritten && changes.length > 0 && 'Nothing was written: add --write to apply this.',
  ]
    .filter(Boolean)
    .join('\n');
}

async function migrate(
  paths: string[],
  { to, env, write = false, offline, plugins, json }: Options,
): Promise<void> {
  refuseEmptyNames(paths);
  const root = findRoot(process.cwd());
  const migration = await interruptible((signal) =>
    planMigration(root, { paths, target: to, environment: env, offline, plugins, signal }),
  );
  if (write) applyToDisk(root, migration);

  const { copies, ingresses, releases, verified } = migration;
  printPlan(migration, { dryRun: !write, json }, { copies, ingresses, releases, verified });
  const outcomes = [
    ...copies.map(describeCopy),
    ...releases.map(describeRelease),
    ...ingresses.map(describe),
  ];
  if (json || outcomes.length === 0) return;
  printResult(`\n${outcomes.join('\n')}\n\n${summary(migration, write)}`);
}

export function configure(command: Command): void {
  command
    .argument(
      '[paths...]',
      'overlay folders, folders to search or manifest files (default: the repository)',
    )
    .addOption(
      new Option(
        '--to <form>',
        'what each Ingress becomes; v1 only upgrades v1beta1, and submodule only replaces your copies of the shared chart and components',
      )
        .choices(TARGETS)
        .default('chart'),
    )
    .option('--env <name>', 'the environment that overlays join if they are in none')
    .option('--offline', 'leave alone what needs the network to build')
    .option(...NO_PLUGINS)
    .option('--write', 'apply the plan')
    .addOption(new Option('--dry-run', 'only print the plan (the default)').conflicts('write'))
    .option('--json', 'print the result as JSON')
    .action(migrate);
  addExamples(command, 'ws-shared migrate', 'ws-shared migrate apps/web --to managed --write');
}
