// What a pod cannot start without.
import { entriesAt, field, listAt, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import {
  containersOf,
  podTemplates,
  type Lookup,
  type PodTemplate,
  type Snapshot,
} from '@ws-shared/routing/snapshot';

export interface Need {
  kind: string;
  name: string;
  /** The path of the field that names the object. */
  path: FieldPath;
  /** The paths of the fields that name keys which the object must have. */
  keys: FieldPath[];
  /** It is for a volume that no container mounts, which the kubelet does not set up. */
  isUnmounted?: true;
}

/** A kind, the key of the map that refers to one, and the key of the name in that map. */
type Source = [kind: string, key: string, nameKey?: string];

const IN_ENV: Source[] = [
  ['ConfigMap', 'configMapKeyRef'],
  ['Secret', 'secretKeyRef'],
];
const IN_ENV_FROM: Source[] = [
  ['ConfigMap', 'configMapRef'],
  ['Secret', 'secretRef'],
];
const IN_VOLUME: Source[] = [
  ['PersistentVolumeClaim', 'persistentVolumeClaim', 'claimName'],
  ['ConfigMap', 'configMap'],
  ['Secret', 'secret', 'secretName'],
];
const IN_PROJECTION: Source[] = [
  ['ConfigMap', 'configMap'],
  ['Secret', 'secret'],
];

export function needsOf(pod: PodTemplate): Need[] {
  const needs: Need[] = [];
  const add = (holder: unknown, sources: readonly Source[], ...at: FieldPath): void => {
    for (const [kind, key, nameKey = 'name'] of sources) {
      const source = field(holder, key);
      const name = textAt(source, nameKey);
      if (name === undefined || field(source, 'optional') === true) continue;
      const keys = listAt(source, 'items').flatMap((item, index) =>
        textAt(item, 'key') ? [[...at, key, 'items', index, 'key']] : [],
      );
      if (textAt(source, 'key')) keys.unshift([...at, key, 'key']);
      needs.push({ kind, name, path: [...at, key, nameKey], keys });
    }
  };

  const { resource } = pod.workload;
  const template = field(resource, ...pod.path);
  const accountKey = textAt(template, 'spec', 'serviceAccountName')
    ? 'serviceAccountName'
    : 'serviceAccount';
  add(template, [['ServiceAccount', 'spec', accountKey]], ...pod.path);
  for (const { container, path } of containersOf(pod)) {
    listAt(container, 'env').forEach((variable, index) => {
      const holder = field(variable, 'valueFrom');
      if (holder) add(holder, IN_ENV, ...path, 'env', index, 'valueFrom');
    });
    listAt(container, 'envFrom').forEach((holder, index) => {
      add(holder, IN_ENV_FROM, ...path, 'envFrom', index);
    });
  }
  // A StatefulSet puts a claim of its own in the place of a volume with its template's name.
  const claims = listAt(resource, 'spec', 'volumeClaimTemplates').map((claim) =>
    textAt(claim, 'metadata', 'name'),
  );
  const mounts = containersOf(pod).flatMap(({ container }) => listAt(container, 'volumeMounts'));
  const mounted = new Set(mounts.map((mount) => textAt(mount, 'name')));
  listAt(template, 'spec', 'volumes').forEach((volume, index) => {
    if (claims.includes(textAt(volume, 'name'))) return;
    const at = [...pod.path, 'spec', 'volumes', index];
    const start = needs.length;
    add(volume, IN_VOLUME, ...at);
    listAt(volume, 'projected', 'sources').forEach((holder, nth) => {
      add(holder, IN_PROJECTION, ...at, 'projected', 'sources', nth);
    });
    // The scheduler asks for a claim whether it is mounted or not.
    if (mounted.has(textAt(volume, 'name')) || field(volume, 'persistentVolumeClaim')) return;
    for (const need of needs.slice(start)) need.isUnmounted = true;
  });
  return needs;
}

/** The pods of every workload that is neither scaled to nothing nor suspended. */
export function runningPods(snapshot: Snapshot): PodTemplate[] {
  return podTemplates(snapshot).filter(
    ({ workload: { resource } }) =>
      field(resource, 'spec', 'replicas') !== 0 && field(resource, 'spec', 'suspend') !== true,
  );
}

/** The keys of a ConfigMap or Secret. Undefined if it is not here, or its operator may add others. */
export function keysIn(lookup: Lookup): string[] | undefined {
  if (lookup.state !== 'found') return undefined;
  const keysAt = (value: unknown, ...path: FieldPath): string[] =>
    entriesAt(value, ...path).map(([key]) => key);
  const { object, madeBy } = lookup;
  if (object)
    return ['data', 'stringData', 'binaryData'].flatMap((map) => keysAt(object.resource, map));
  const { kind, spec } = madeBy?.resource ?? {};
  if (kind === 'SealedSecret')
    return [...keysAt(spec, 'encryptedData'), ...keysAt(spec, 'template', 'data')];
  const template = field(spec, 'target', 'template');
  const isShared = textAt(spec, 'target', 'creationPolicy') === 'Merge';
  if (kind !== 'ExternalSecret' || isShared || field(template, 'templateFrom')) return undefined;
  const templated = keysAt(template, 'data');
  if (templated.some((key) => key.includes('{{'))) return undefined;
  // A template's keys replace those that are fetched.
  if (templated.length > 0 && textAt(template, 'mergePolicy') !== 'Merge') return templated;
  if (listAt(spec, 'dataFrom').length > 0) return undefined;
  return [...templated, ...listAt(spec, 'data').flatMap((item) => textAt(item, 'secretKey') ?? [])];
}
