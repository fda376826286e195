import type { Tree } from '@nx/devkit';
import { findDefaultBase, planInit } from '@ws-shared/scaffold/init';
import { nxMajor } from '../nx-version.js';
import { applyPlan } from './apply.js';

export default async function init(tree: Tree): Promise<void> {
  // Refuses an Nx that could not load the plugin.
  nxMajor(tree.root);
  await applyPlan(tree, planInit(tree, await findDefaultBase(tree.root)));
}
