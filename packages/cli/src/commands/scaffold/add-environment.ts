import { loadConfig } from '@ws-shared/workspace/config';
import { findRoot } from '@ws-shared/layout';
import {
  diskTree,
  planEnvironmentAndCluster,
  planEnvironmentCopy,
  type EnvironmentRequest,
} from '@ws-shared/scaffold';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { addPlanOptions, finishPlan, type PlanOptions } from './finish.js';
import { collect, collectList } from './options.js';
import { askRequired } from './prompts.js';

interface Options extends PlanOptions, Omit<EnvironmentRequest, 'name'> {
  allow?: string[];
  from?: string;
}

async function addEnvironment(given: string | undefined, options: Options): Promise<void> {
  const root = findRoot(process.cwd());
  const name = given ?? (await askRequired('<name>', { message: 'Name', placeholder: 'lab' }));
  const isNew = loadConfig(root).environments.every((environment) => environment.name !== name);
  const question = { message: 'Suffix of internal hosts', placeholder: 'lab.local.example.com' };
  const domain = options.domain ?? (isNew ? await askRequired('--domain', question) : undefined);
  const request = { ...options, name, domain, allowList: options.allow };
  const [tree, from] = [diskTree(root), options.from];
  const plan =
    from === undefined
      ? await planEnvironmentAndCluster(tree, request)
      : await planEnvironmentCopy(tree, { ...request, from });
  await finishPlan(root, plan, options);
}

export function configureAddEnvironment(command: Command): void {
  command
    .description('declare an environment in ws-shared.yaml')
    .argument('[name]', "the environment's name")
    .option('--from <name>', "start with another environment's settings, overlays and ingresses")
    .option('--domain <suffix>', 'the suffix of internal hosts')
    .option('--public-domain <suffix>', 'the suffix of public hosts')
    .option('--issuer <name>', 'turn TLS on, with this cert-manager ClusterIssuer')
    .option('--self-signed', 'turn TLS on, with the Secrets that "ws-shared certs" makes')
    .option('--sso <url>', 'the forward-auth address, for ingresses that ask for single sign-on')
    .option('--allow <ranges>', 'serve internal hosts to these IP ranges only', collectList)
    .option('--internal-entrypoints <names>', 'serve internal hosts on these entrypoints only')
    .option('--overlays <glob>', 'more overlay folders; with --update, all of them', collect)
    .option('--update', 'change settings that it has already');
  addPlanOptions(command).action(addEnvironment);
  addExamples(
    command,
    'ws-shared add environment lab --domain lab.local.example.com --issuer letsencrypt-prod',
    'ws-shared add environment edge --from lab --domain edge.local.example.com',
  );
}
