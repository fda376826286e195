import type { FieldPath } from '@ws-shared/problems';

/** How a deployer sends one object to the API server. */
export interface ApplyMethod {
  /** `flux` is a Kustomization, and `helm` a release of Flux or k3s. Missing without a deployer. */
  tool?: 'argocd' | 'flux' | 'helm';
  /** Missing if only the cluster knows. */
  way?: 'client-side' | 'server-side' | 'replace';
  /** It deletes the object and makes it anew, at least when an update is refused. */
  recreates?: boolean;
  /** The object may only add some fields to one that is in the cluster. */
  mayBePartial?: boolean;
  skips?: 'always' | 'updates';
  /** The text of the rules by which it keeps the cluster's own value of some fields. */
  leftAlone?: string;
}

const RECREATING = {
  argocd:
    'annotate it with "argocd.argoproj.io/sync-options: Force=true,Replace=true" for one sync',
  flux: 'annotate it with "kustomize.toolkit.fluxcd.io/force: enabled"',
  helm: "delete it from the cluster as you merge, since Helm's force does not recreate it",
};

/** The steps that let a refused update through. None of them deletes data. */
export function wayThrough(kind: string, path: FieldPath, { tool }: ApplyMethod): string {
  if (kind.startsWith('PersistentVolume'))
    return 'Undo this, or add one with another name and copy the data over. Making it anew can delete its data.';
  if (kind === 'CustomResourceDefinition')
    return 'Undo this. Making a CRD anew deletes all its objects.';
  if (kind === 'StatefulSet' && path[1] !== 'selector')
    return 'Undo this, or run "kubectl delete statefulset --cascade=orphan" on it as you merge. That keeps its pods and its claims, which stay as they are.';
  const undo =
    path[1] === 'selector' && kind !== 'Job'
      ? 'Keep the selector, with "labels" in place of commonLabels if kustomize alters it'
      : 'Undo this';
  return `${undo}. Or rename the object, or ${tool ? RECREATING[tool] : 'delete it from the cluster as you merge'}.`;
}
