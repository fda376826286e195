import type { Tree } from '@nx/devkit';
import { planShare } from '@ws-shared/scaffold';
import { applyPlan } from './apply.js';

export default async function share(
  tree: Tree,
  { application }: { application: string },
): Promise<void> {
  await applyPlan(tree, planShare(tree, { applications: [application] }));
}
