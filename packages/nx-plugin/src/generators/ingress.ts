import type { Tree } from '@nx/devkit';
import { planDeployedIngress, type IngressRequest } from '@ws-shared/scaffold';
import { applyPlan } from './apply.js';

interface Options extends Omit<IngressRequest, 'overlays'> {
  overlay: string;
  env?: string[];
  path?: string[];
  class?: string;
}

export default async function ingress(tree: Tree, options: Options): Promise<void> {
  const plan = await planDeployedIngress(tree, {
    ...options,
    overlays: [options.overlay],
    environments: options.env,
    paths: options.path,
    className: options.class,
  });
  await applyPlan(tree, plan);
  for (const { url, backend } of plan.routes) console.log(`${url} → ${backend}`);
}
