import { isResource, type Resource } from '@ws-shared/manifests';
import { ANNOTATIONS, MANAGED_LABEL } from '../naming.js';

export const MANAGED_BY = { key: 'managed-by', value: 'kustomize-ingress-component' } as const;

/** Other projects, such as Knative, have a kind named Ingress too. */
export function isIngress(value: unknown): value is Resource {
  return (
    isResource(value) &&
    value.kind === 'Ingress' &&
    /^(?:networking\.k8s\.io|extensions)\//.test(value.apiVersion)
  );
}

export function managedLabelOf(ingress: Resource): unknown {
  return ingress.metadata?.labels?.[MANAGED_LABEL];
}

export function namesIssuer({ metadata }: Resource): boolean {
  return [ANNOTATIONS.clusterIssuer, ANNOTATIONS.issuer].some(
    (key) => metadata?.annotations?.[key] !== undefined,
  );
}
