import type { Tree } from '@nx/devkit';
import { planRemoveEnvironment, type EnvironmentRemoval } from '@ws-shared/scaffold';
import { applyPlan } from './apply.js';

export default async function removeEnvironment(
  tree: Tree,
  options: EnvironmentRemoval,
): Promise<void> {
  await applyPlan(tree, await planRemoveEnvironment(tree, options));
}
