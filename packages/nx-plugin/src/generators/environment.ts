import type { Tree } from '@nx/devkit';
import {
  planEnvironmentAndCluster,
  planEnvironmentCopy,
  type EnvironmentRequest,
} from '@ws-shared/scaffold';
import { applyPlan } from './apply.js';

interface Options extends EnvironmentRequest {
  allow?: string[];
  from?: string;
}

export default async function environment(tree: Tree, options: Options): Promise<void> {
  // A prompt that is skipped answers "".
  const domain = options.domain || undefined;
  const request = { ...options, domain, allowList: options.allow };
  const { from } = options;
  await applyPlan(
    tree,
    from === undefined
      ? await planEnvironmentAndCluster(tree, request)
      : await planEnvironmentCopy(tree, { ...request, from }),
  );
}
