import { SEMANTICS } from '@ws-shared/routing/trace';
import { Option, type Command } from 'commander';
import { addExamples } from '../../command.js';
import { collect } from '../scaffold/options.js';
import type { RouteOptions } from './answers.js';
import { addLoadOptions } from './options.js';

async function route(url: string, paths: string[], options: RouteOptions): Promise<void> {
  await (await import('./answers.js')).printExplanation(url, paths, options);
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
    .action(route);
  addExamples(
    command,
    'ws-shared route https://shop.lab.example.com/api/orders',
    'ws-shared route http://shop.lab.example.com --follow --from 203.0.113.7',
    'ws-shared route https://argocd.lab.local.example.com --entrypoint websecure',
    'ws-shared route http://shop.example.com/foo ingress.yaml --semantics spec',
  );
}
