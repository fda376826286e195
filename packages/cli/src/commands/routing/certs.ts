import { join, relative, resolve } from 'node:path';
import { findRoot, rootRelative } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import {
  planCerts,
  readCertFolder,
  requireEnvironmentManifests,
  writeCertFolder,
  type CertPlan,
} from '@ws-shared/scaffold/certs';
import { hideSecrets } from '@ws-shared/system/secrets';
import { chooseSecrets, secretId } from '@ws-shared/validate/routes';
import { loadConfig } from '@ws-shared/workspace/config';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { printJson, printResult } from '../../output.js';
import { collect } from '../scaffold/options.js';
import { loadRoutes } from './load.js';
import { addLoadOptions, type LoadOptions } from './options.js';

interface Options extends LoadOptions {
  output?: string;
  include?: string[];
  dryRun?: boolean;
}

function formatPlan(
  { secrets, isAuthorityNew }: CertPlan,
  leftOut: string[],
  folder: string,
  dryRun = false,
): string {
  const verb = (status: string): string =>
    dryRun ? `would ${status === 'made' ? 'make' : 'keep'}` : status;
  const lines = secrets.map(
    (secret) => `${verb(secret.status)} Secret ${secretId(secret)} for ${secret.hosts.join(', ')}`,
  );
  const path = (name: string): string => relative(process.cwd(), join(folder, name));
  const next = [
    '',
    `Apply them:    kubectl apply -f ${path('secrets.yaml')}`,
    `Trust the CA:  curl --cacert ${path('ca.crt')} ...`,
  ];
  return [
    `${verb(isAuthorityNew ? 'made' : 'kept')} the CA`,
    ...lines,
    ...leftOut.map((id) => `left out Secret ${id}: not marked as self-signed (--include makes it)`),
    ...(dryRun ? [] : next),
  ].join('\n');
}

async function makeCerts(paths: string[], options: Options): Promise<void> {
  const { env: environment = 'local', output, include = [], dryRun } = options;
  const root = findRoot(process.cwd());
  // secrets.yaml is written whole, so it would lose the Secrets of the routes that are not seen.
  if (paths.length === 0) await requireEnvironmentManifests(root, loadConfig(root), environment);
  const loaded = await loadRoutes(paths, { ...options, env: environment });
  if (loaded.hasFailed) {
    throw new Refusal({ message: 'nothing was written', fix: 'Mend the errors above first.' });
  }
  const { wanted: secrets, leftOut } = chooseSecrets(loaded, environment, include);
  const folder =
    output === undefined ? join(root, '.ws-shared/certs', environment) : resolve(output);
  const shown = rootRelative(root, folder);
  const existing = await readCertFolder(folder, shown);
  const plan = await planCerts({ environment, secrets, existing, shown, now: new Date() });
  if (!dryRun) writeCertFolder(folder, existing, plan.files);

  const hidden = <Data>(data: Data): Data => hideSecrets(data, loaded.workspace.secrets);
  if (!options.json)
    return printResult(hidden(formatPlan(plan, leftOut.map(secretId), folder, dryRun)));
  printJson({
    environment,
    ca: { file: `${shown}/ca.crt`, status: plan.isAuthorityNew ? 'made' : 'kept' },
    file: `${shown}/secrets.yaml`,
    secrets: hidden(plan.secrets),
    leftOut: leftOut.map(({ name, namespace }) => ({ name, namespace })),
    dryRun: dryRun === true,
  });
}

export function configure(command: Command): void {
  addLoadOptions(command, 'the environment (default: local)')
    .option(
      '-o, --output <dir>',
      'a folder for these files alone (default: .ws-shared/certs/<env>)',
    )
    .option(
      '--include <secret>',
      'also make this one, although it is not marked as self-signed; repeatable',
      collect,
    )
    .option('--dry-run', 'say what would happen and change nothing')
    .option('--json', 'print the result as JSON')
    .action(makeCerts);
  addExamples(command, 'ws-shared certs --env local');
}
