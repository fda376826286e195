import type { Tree } from '@nx/devkit';
import { planInit } from '@ws-shared/scaffold/init';
import { refuseOldNx } from '../nx-version.js';
import { applyPlan } from './apply.js';

export default function init(tree: Tree): void {
  refuseOldNx(tree.root);
  applyPlan(tree, planInit(tree));
}
