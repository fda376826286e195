import type { Tree } from '@nx/devkit';
import { planOverlay } from '@ws-shared/scaffold';
import { applyPlan } from './apply.js';

interface Options {
  directory: string;
  env?: string[];
  base?: string[];
  namespace?: string;
  component?: boolean;
}

export default async function overlay(
  tree: Tree,
  { directory, env, base, ...rest }: Options,
): Promise<void> {
  await applyPlan(
    tree,
    planOverlay(tree, { ...rest, overlays: [directory], environments: env, bases: base }),
  );
}
