import { textAt, type Resource } from '@ws-shared/manifests';

/** The hooks that an object's annotations name, for each tool that knows hooks. */
export function hooksOf(resource: Resource): { argoCd: string[]; helm: string[] } {
  const named = (key: string): string[] =>
    textAt(resource, 'metadata', 'annotations', key)
      ?.split(',')
      .map((item) => item.trim()) ?? [];
  return {
    argoCd: named('argocd.argoproj.io/hook'),
    // Helm 2's hook for CRDs is applied like any other object.
    helm: named('helm.sh/hook').filter((hook) => hook !== 'crd-install'),
  };
}
