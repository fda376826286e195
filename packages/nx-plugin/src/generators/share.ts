import type { Tree } from '@nx/devkit';
import { planShare } from '@ws-shared/scaffold';
import { applyPlan } from './apply.js';

export default function share(tree: Tree, { application }: { application: string }): void {
  applyPlan(tree, planShare(tree, { applications: [application] }));
}
