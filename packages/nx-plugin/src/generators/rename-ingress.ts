import type { Tree } from '@nx/devkit';
import { planRenameIngress, type RenameRequest } from '@ws-shared/scaffold';
import { applyPlan } from './apply.js';

type Options = RenameRequest & { overlay?: string[]; env?: string[] };

export default async function renameIngress(tree: Tree, options: Options): Promise<void> {
  const request = { ...options, overlays: options.overlay, environments: options.env };
  await applyPlan(tree, await planRenameIngress(tree, request));
}
