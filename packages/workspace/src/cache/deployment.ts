// The units that an earlier run found. They hold until a kustomization or a deployer's input changes.
import { holdsCredentials } from '@ws-shared/system/secrets';
import {
  packDeployment,
  unpackDeployment,
  type Deployment,
  type PackedDeployment,
} from '../deployers/deployment.js';
import type { Kustomization } from '../graph/index.js';
import type { Repository } from '../repository.js';

interface Kept {
  deployment: PackedDeployment;
  kustomizations: Kustomization[];
}

const keyFor = (offline = false): unknown => ['units', offline];

/**
 * Only a plain run on a clone keeps its units. A copy of another commit is gone after the run, and
 * a config that the caller hands in is not among the observed files.
 */
function isOwnClone({ options }: Repository): boolean {
  return !options.origin && !options.config && options.followDeployers !== false;
}

export async function recallDeployment(repo: Repository): Promise<Deployment | undefined> {
  const kept = isOwnClone(repo) && (await repo.memory.recall<Kept>(keyFor(repo.options.offline)));
  if (!kept) return undefined;
  repo.graph.restore(kept.kustomizations);
  return unpackDeployment(kept.deployment);
}

export function keepDeployment(repo: Repository, found: Deployment): void {
  if (!isOwnClone(repo) || !repo.memory.mayWrite) return;
  const deployment = packDeployment(found);
  // A generator's file or a source's overrides may add a password that no build has shown.
  if (holdsCredentials(deployment)) return;
  repo.memory.keep(keyFor(repo.options.offline), {
    deployment,
    kustomizations: repo.graph.plainNodes,
  } satisfies Kept);
}

export function forgetDeployment({ memory }: Repository): void {
  for (const offline of [true, false]) memory.forget(keyFor(offline));
}
