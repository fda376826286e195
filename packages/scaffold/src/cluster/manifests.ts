import { isResource, listAt, parseYaml, textAt, toYaml, type Resource } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { editText, withValueAt } from '../yaml/index.js';
import type { Package } from './packages.js';

/** An object and its text. The chart's own text is kept: JavaScript would round large integers. */
export interface Manifest {
  resource: Resource;
  text: string;
}

/** A change to this list would change the generated files of existing clusters. */
const CLUSTER_KINDS = new Set(
  `APIService CertificateSigningRequest ClusterIssuer ClusterRole ClusterRoleBinding CSIDriver
  CustomResourceDefinition DeviceClass FlowSchema GatewayClass IngressClass MutatingAdmissionPolicy
  MutatingAdmissionPolicyBinding MutatingWebhookConfiguration Namespace Node PersistentVolume
  PriorityClass PriorityLevelConfiguration RuntimeClass ServiceCIDR StorageClass
  ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
  VolumeAttributesClass VolumeSnapshotClass`.split(/\s+/),
);

/**
 * Tells which kinds live outside namespaces: the well-known ones, and those that a CRD among
 * `resources` says so of. A wrong guess the other way is harmless, because the API server ignores
 * the namespace of such an object.
 */
function clusterScoped(resources: readonly Resource[]): (kind: string) => boolean {
  const declared = resources
    .filter(({ kind }) => kind === 'CustomResourceDefinition')
    .filter((crd) => textAt(crd, 'spec', 'scope') === 'Cluster')
    .map((crd) => textAt(crd, 'spec', 'names', 'kind'));
  return (kind) => CLUSTER_KINDS.has(kind) || declared.includes(kind);
}

function itemsOf(document: unknown): unknown[] {
  if (document === null) return [];
  const isList = isResource(document) && document.kind.endsWith('List') && 'items' in document;
  return isList ? listAt(document, 'items').flatMap(itemsOf) : [document];
}

function manifestsIn(chunk: string, pkg: Package): Manifest[] {
  const source = /^# Source: (.*)/m.exec(chunk)?.[1] ?? pkg.chart;
  const documents = parseYaml(chunk, `the output of ${source}`);
  return documents.flatMap(itemsOf).map((resource) => {
    if (!isResource(resource) || textAt(resource, 'metadata', 'name') === undefined) {
      throw new Refusal({
        path: pkg.path,
        message: `${source} makes an object without apiVersion, kind or metadata.name, which kustomize would refuse`,
        fix: 'Correct the template, or switch it off in the values.',
      });
    }
    const isWhole = documents.length === 1 && documents[0] === resource;
    const text = isWhole ? `${chunk.replace(/^\n+/, '').trimEnd()}\n` : toYaml(resource);
    return { resource, text };
  });
}

function inNamespace({ resource, text }: Manifest, namespace: string): Manifest {
  const path = ['metadata', 'namespace'];
  const placed = withValueAt(resource, path, namespace) as Resource;
  try {
    return { resource: placed, text: editText(text, 'manifest', path, namespace) };
  } catch (error) {
    // An anchor shares its metadata with another part.
    if (error instanceof Refusal) return { resource: placed, text: toYaml(placed) };
    throw error;
  }
}

/** Each object of Helm's output, in the namespace that `helm install` would give it. */
export function splitManifests(output: string, pkg: Package): Manifest[] {
  const manifests = output
    .replaceAll('\r\n', '\n')
    .split(/^---[ \t]*$/m)
    .flatMap((chunk) => manifestsIn(chunk, pkg));
  const isClusterScoped = clusterScoped(manifests.map(({ resource }) => resource));
  return manifests.map((manifest) =>
    manifest.resource.metadata?.namespace || isClusterScoped(manifest.resource.kind)
      ? manifest
      : inNamespace(manifest, pkg.namespace),
  );
}

/** Two objects with the same key are one to the cluster. */
export function objectKey({ apiVersion, kind, metadata }: Resource): string {
  const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
  return [kind, metadata?.name, metadata?.namespace, group].join('\0');
}

export function isSecret({ apiVersion, kind }: Resource): boolean {
  return kind === 'Secret' && apiVersion === 'v1';
}
