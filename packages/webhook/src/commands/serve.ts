import { setFlagsFromString } from 'node:v8';
import { didYouMean } from '@ws-shared/problems';
import { ALL_RULES, type Severity } from '@ws-shared/rules';
import { keepHeapSmall } from '@ws-shared/system';
import { InvalidArgumentError, type Command } from 'commander';
import { REVIEWED_KINDS, type ReviewedKind } from '../cluster/kinds.js';
import type { ServeOptions } from '../server/serve.js';
import { kubeconfigOption, wholeNumber } from './options.js';

type Settings = Record<string, Severity | 'off'>;

interface Flags extends Omit<ServeOptions, 'policy'> {
  kind?: ReviewedKind[];
  rule?: Settings;
  warnOnly?: boolean;
  kubeconfig?: string;
}

const EXAMPLE = `
Example:
  ws-shared-webhook serve --cert-dir /tls --warn-only --rule duplicate-route=error`;

function addRule(text: string, settings: Settings = {}): Settings {
  const [, id = '', severity] = /^(.+)=(.+)$/.exec(text) ?? [];
  if (severity !== 'error' && severity !== 'warning' && severity !== 'off') {
    throw new InvalidArgumentError('Write <rule>=error, <rule>=warning or <rule>=off.');
  }
  // Any rule's name is accepted, so that a repository's `validate.rules` can be copied whole.
  const ids = ALL_RULES.map((rule) => rule.id);
  if (!ids.includes(id)) throw new InvalidArgumentError(didYouMean(id, ids));
  return { ...settings, [id]: severity };
}

function addKind(text: string, kinds: ReviewedKind[] = ['Ingress']): ReviewedKind[] {
  const kind = REVIEWED_KINDS.find((known) => known === text);
  if (kind === undefined) throw new InvalidArgumentError(didYouMean(text, REVIEWED_KINDS));
  return [...kinds, kind];
}

async function run({ kind, rule, warnOnly, kubeconfig, ...options }: Flags): Promise<void> {
  keepHeapSmall();
  // Listing a large cluster would otherwise grow the space for young objects too.
  setFlagsFromString('--semi-space-growth-factor=1');
  const { loadKubeConfig } = await import('../cluster/connect.js');
  const { serve } = await import('../server/serve.js');
  await serve(loadKubeConfig(kubeconfig), {
    ...options,
    policy: { kinds: kind, settings: rule, warnOnly },
  });
  // The watch would keep the process alive.
  process.exit();
}

export function configureServe(command: Command): void {
  const port = wholeNumber(0, 65_535);
  command
    .description('answer admission reviews; logs are JSON lines on stderr')
    .option('--cert-dir <dir>', 'the folder with tls.crt and tls.key', '/tls')
    .option('--kind <kind>', 'review HTTPRoute or IngressRoute too; repeatable', addKind)
    .option('--warn-only', 'admit everything, and return errors as warnings')
    .option('--rule <id=severity>', 'set a rule to error, warning or off; repeatable', addRule)
    .option('--address <ip>', 'listen on this address alone (default: all)')
    .option('--port <n>', 'HTTPS, for reviews', port, 9443)
    .option('--status-port <n>', 'HTTP, for health and metrics', port, 8081)
    .option('--drain-seconds <n>', 'keep answering after SIGTERM', wholeNumber(0, 3600), 5)
    .addOption(kubeconfigOption())
    .addHelpText('after', EXAMPLE)
    .action(run);
}
