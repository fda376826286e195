import type { Tree } from '@nx/devkit';
import { applyToTree, refuseBlindChanges, type Plan } from '@ws-shared/scaffold/files';

export async function applyPlan(tree: Tree, plan: Plan): Promise<void> {
  await refuseBlindChanges(tree.root, plan);
  applyToTree(tree, plan);
  for (const note of plan.notes) console.warn(`note: ${note}`);
}
