import { textAt, type Resource } from '@ws-shared/manifests';
import type { Unit } from '../unit.js';

const HELM_HOOKS_OF_A_SYNC = /\b(?:pre|post)-(?:install|upgrade)\b|\bcrd-install\b/;
const ARGO_CD_HOOKS_OF_A_SYNC = /\b(?:Pre|Post)?Sync\b/;

/** False for a hook that only a test, a failure or a deletion runs, or that is marked `Skip`. */
export function isApplied({ deployer, source }: Unit, resource: Resource): boolean {
  const isArgoCd = deployer?.tool === 'argocd';
  // Flux's Kustomizations know no hooks.
  if (deployer === undefined || (!isArgoCd && source.kind !== 'helm')) return true;
  const annotations = resource.metadata?.annotations;
  if (!annotations) return true;
  const hooks = (key: string): string | undefined => textAt(annotations, key);
  const own = isArgoCd ? hooks('argocd.argoproj.io/hook') : undefined;
  if (own !== undefined) return ARGO_CD_HOOKS_OF_A_SYNC.test(own);
  const helm = hooks('helm.sh/hook');
  return helm === undefined || HELM_HOOKS_OF_A_SYNC.test(helm);
}
