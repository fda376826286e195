import { requestFor, SEMANTICS, type Semantics } from '@ws-shared/routing/matching';
import { Refusal } from '@ws-shared/problems';
import { explainRequest, joinLoose } from '@ws-shared/validate/routes';
import { formatExplanation } from '@ws-shared/reports';
import { Option, type Command } from 'commander';
import { addExamples } from '../../command.js';
import { printJson, printResult, resultColors } from '../../output.js';
import { collect } from '../scaffold/options.js';
import { addLoadOptions, loadRoutes, type LoadOptions } from './load.js';

interface Options extends LoadOptions {
  semantics?: Semantics;
  entrypoint?: string;
  class?: string;
  method: string;
  header?: string[];
  from?: string;
  follow?: boolean;
}

async function explain(url: string, paths: string[], options: Options): Promise<void> {
  const { semantics, entrypoint, method, header: headers, from, follow } = options;
  const request = requestFor(url, { method, headers, from });
  const loaded = await loadRoutes(paths, options, ({ isNamed }) => isNamed);
  const { snapshots, workspace, partial } = loaded;
  const missing = loaded.missing.map(({ path }) => path);
  if (missing.length > 0 && snapshots.every(({ resources }) => resources.length === 0)) {
    throw new Refusal({
      message: 'no route could be read, so there is no answer',
      fix: 'See the reasons above.',
    });
  }
  const explanation = await explainRequest(
    { snapshots: paths.length > 0 ? joinLoose(snapshots) : snapshots, workspace },
    url,
    { request, semantics, entrypoint, className: options.class, follow },
  );
  const { environment, notes } = explanation;
  if (missing.length > 0) notes.push('Some routes were left out, so this may be wrong.');
  if (environment !== null && partial.includes(environment)) {
    notes.push(
      `Environment ${environment} has other overlays, whose routes may win. Give no paths to include them.`,
    );
  }
  if (options.json) printJson({ ...explanation, missing });
  else printResult(formatExplanation(explanation, resultColors));
}

export function configure(command: Command): void {
  const semantics = new Option(
    '--semantics <whose>',
    "match as Traefik does, or as Kubernetes' specifications ask",
  );
  addLoadOptions(command.argument('<url>', 'an http:// or https:// address; nothing is sent to it'))
    .addOption(semantics.choices(SEMANTICS))
    .option('--entrypoint <name>', 'where the request arrives (default: where its host is served)')
    .option('--class <name>', 'only the routes of this Ingress or Gateway class')
    .option('-X, --method <method>', "the request's method", 'GET')
    .option('-H, --header <line>', 'a request header such as "X-Canary: on"; repeatable', collect)
    .option('--from <address>', "the client's IP address, for allow-lists and ClientIP")
    .option('--follow', 'follow redirects to hosts of the cluster')
    .option('--json', 'print the result as JSON')
    .action(explain);
  addExamples(
    command,
    'ws-shared route https://shop.lab.example.com/api/orders',
    'ws-shared route http://shop.lab.example.com --follow --from 203.0.113.7',
    'ws-shared route https://argocd.lab.local.example.com --entrypoint websecure',
    'ws-shared route http://shop.example.com/foo ingress.yaml --semantics spec',
  );
}
