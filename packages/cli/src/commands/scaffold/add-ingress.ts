import { findRoot } from '@ws-shared/layout';
import { diskTree, planDeployedIngress, type IngressRequest } from '@ws-shared/scaffold';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { printResult } from '../../output.js';
import { addPlanOptions, finishPlan, type PlanOptions } from './finish.js';
import { collect, collectList, fromRoot } from './options.js';
import { askChoice, askOptional, askRequired, settleOverlays } from './prompts.js';

interface Options extends PlanOptions, Omit<IngressRequest, 'service' | 'overlays'> {
  overlay?: string[];
  env?: string[];
  path?: string[];
  class?: string;
}

/** Someone who names no service wants to be led through the usual choices. */
async function askDetails({ namespace, port, access }: Options): Promise<Partial<Options>> {
  const placeholder = "the Service's own";
  return {
    namespace: namespace ?? (await askOptional({ message: 'Namespace', placeholder })),
    port: port ?? (await askOptional({ message: 'Port name or number', placeholder })),
    access: access ?? (await askChoice('Who may reach it?', ['internal', 'public'])),
  };
}

async function addIngress(given: string | undefined, options: Options): Promise<void> {
  const root = findRoot(process.cwd());
  const service =
    given ?? (await askRequired('<service>', { message: 'Service', placeholder: 'web' }));
  const overlays = options.overlay ?? [
    await askRequired('--overlay', {
      message: 'Overlay folder',
      placeholder: `apps/${service}/overlays/local`,
    }),
  ];
  const plan = await planDeployedIngress(diskTree(root), {
    ...options,
    ...(given === undefined ? await askDetails(options) : {}),
    service,
    overlays: await settleOverlays(root, fromRoot(root, overlays), options.env),
    environments: options.env,
    paths: options.path,
    className: options.class,
  });
  await finishPlan(root, plan, options, { routes: plan.routes });
  if (options.json) return;
  for (const { url, backend } of plan.routes) printResult(`  ${url} → ${backend}`);
}

export function configureAddIngress(command: Command): void {
  command
    .description('give a Service an ingress, in a new or existing overlay')
    .argument('[service]', 'the Service that gets the requests')
    .option(
      '--overlay <dir>',
      'the overlay, or with --env the folder that holds overlays/',
      collect,
    )
    .option('--env <names>', "environments (default: the overlay's)", collectList)
    .option('-n, --namespace <name>', "the Service's namespace (default: read from the overlay)")
    .option('--port <name|number>', "the Service's port (default: read from it, or http)")
    .option('--access <internal|public>', 'public adds a host under the public suffix')
    .option('--path <path[=service:port]>', 'a path to serve; repeat it for several', collect)
    .option('--path-type <type>', 'Prefix (default), Exact or ImplementationSpecific')
    .option('--name <name>', "the Ingress's name (default: <service>-ingress)")
    .option('--host-name <name>', "the host's name before the suffix (default: the Service's)")
    .option('--subdomain <name>', 'goes before that name')
    .option('--class <name>', 'the IngressClass (default: traefik)')
    .option('--sso', "send requests through the environment's single sign-on")
    .option('--no-sso', 'switch single sign-on off for it')
    .option('--shared', "keep the application's entries in one list for all its environments")
    .option('--release <name>', 'the release to add to, if the overlay has several')
    .option('--update', 'change an entry of the same name');
  addPlanOptions(command).action(addIngress);
  addExamples(
    command,
    'ws-shared add ingress web --overlay apps/web/overlays/local --namespace shop --port 8080',
    'ws-shared add ingress kargo-api --overlay apps/kargo --env local,lab --path / --path /webhooks=hooks:80',
  );
}
