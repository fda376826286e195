import type { Resource } from '@ws-shared/manifests';
import { hooksOf } from '@ws-shared/routing/snapshot';
import type { Unit } from '../unit.js';

const HOOK_OF_A_SYNC = /^(?:(?:Pre|Post)?Sync|(?:pre|post)-(?:install|upgrade))$/;

/** The hooks that the unit's deployer sees. Argo CD prefers its own, and Flux's Kustomizations know none. */
function hooksIn({ deployer, source }: Unit, resource: Resource): string[] {
  const isArgoCd = deployer?.tool === 'argocd';
  if (!isArgoCd && source.kind !== 'helm') return [];
  const { argoCd, helm } = hooksOf(resource);
  return isArgoCd && argoCd.length > 0 ? argoCd : helm;
}

/** A hook is no part of what a deployer keeps in step. */
export function isHook(unit: Unit, resource: Resource): boolean {
  return hooksIn(unit, resource).length > 0;
}

/** False for a hook that only a test, a failure or a deletion runs, or that is marked `Skip`. */
export function isApplied(unit: Unit, resource: Resource): boolean {
  const hooks = unit.deployer && resource.metadata?.annotations ? hooksIn(unit, resource) : [];
  return hooks.length === 0 || hooks.some((hook) => HOOK_OF_A_SYNC.test(hook));
}
