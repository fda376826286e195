import { compareText } from '@ws-shared/collections';
import { isResource, parseYaml, resourceId, type Resource } from '@ws-shared/manifests';
import type { SecretKeeper } from '@ws-shared/system/secrets/objects';
import { fieldChanges } from './fields.js';
import type { ResourceChange } from './model.js';
import { pairUp } from './pairing.js';

/** What kustomize's generators add to a name, from an alphabet of their own. */
const CONTENT_HASH = /-[24-9bcdfghkmt]{10}$/;

function documentsOf(text: string): Set<string> {
  return new Set(text.split(/^---\n/m));
}

/** Most documents are the same on both sides, and need not be parsed. */
function parseOnlyIn(documents: Set<string>, others: Set<string>, file: string): Resource[] {
  return [...documents]
    .filter((document) => !others.has(document))
    .flatMap((document) => parseYaml(document, file))
    .filter(isResource);
}

/** An object stays the same one when only its API version changes. */
export function identity(resource: Resource): string {
  return `${resource.apiVersion.replace(/[^/]*$/, '')}${resourceId(resource)}`;
}

export function identityWithoutHash(resource: Resource): string {
  const isGenerated = resource.kind === 'ConfigMap' || resource.kind === 'Secret';
  return isGenerated ? identity(resource).replace(CONTENT_HASH, '-') : identity(resource);
}

/** What a new resource's name says already. */
function stubOf({ kind, metadata }: Resource): unknown {
  return JSON.parse(
    JSON.stringify({ kind, metadata: { name: metadata?.name, namespace: metadata?.namespace } }),
  );
}

/** Compares two lists of objects. `conceal` gives the form in which an object's fields are compared. */
export function objectChanges(
  old: readonly Resource[],
  now: readonly Resource[],
  conceal: (object: unknown) => unknown = (object) => object,
): ResourceChange[] {
  return pairUp(old, now, identity, identityWithoutHash)
    .flatMap(({ before, after }): ResourceChange | [] => {
      if (after === null) return { change: 'removed', resource: resourceId(before), fields: [] };
      const fields = fieldChanges(conceal(before ?? stubOf(after)), conceal(after));
      const change = before === null ? 'added' : 'changed';
      return fields.length === 0 ? [] : { change, resource: resourceId(after), fields };
    })
    .sort((a, b) => compareText(a.resource, b.resource));
}

/** Compares two outputs of kustomize. The values still need `SecretKeeper.mask`. */
export function resourceChanges(
  beforeText: string,
  afterText: string,
  file: string,
  secrets: SecretKeeper,
): ResourceChange[] {
  const [old, now] = [documentsOf(beforeText), documentsOf(afterText)];
  return objectChanges(parseOnlyIn(old, now, file), parseOnlyIn(now, old, file), (object) =>
    secrets.conceal(object),
  );
}
