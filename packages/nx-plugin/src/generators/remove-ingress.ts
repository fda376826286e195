import type { Tree } from '@nx/devkit';
import { planRemoveIngress, type EntryChoice } from '@ws-shared/scaffold';
import { applyPlan } from './apply.js';

type Options = EntryChoice & { overlay?: string[]; env?: string[] };

export default async function removeIngress(tree: Tree, options: Options): Promise<void> {
  const choice = { ...options, overlays: options.overlay, environments: options.env };
  const plan = await planRemoveIngress(tree, choice);
  await applyPlan(tree, plan);
  for (const { url } of plan.routes) console.log(`no longer served: ${url}`);
}
