// What a pod cannot start without.
import { field, listAt, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { containersOf, type PodTemplate } from '@ws-shared/routing/snapshot';

export interface Need {
  kind: string;
  name: string;
  /** The path of the field that names the object. */
  path: FieldPath;
  /** The paths of the fields that name keys which the object must have. */
  keys: FieldPath[];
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
  listAt(template, 'spec', 'volumes').forEach((volume, index) => {
    if (claims.includes(textAt(volume, 'name'))) return;
    const at = [...pod.path, 'spec', 'volumes', index];
    add(volume, IN_VOLUME, ...at);
    listAt(volume, 'projected', 'sources').forEach((holder, nth) => {
      add(holder, IN_PROJECTION, ...at, 'projected', 'sources', nth);
    });
  });
  return needs;
}
