// From a program's output to objects. Only the schemas of CRDs are left unparsed, being slow.
import {
  field,
  isResource,
  listAt,
  parseYaml,
  splitDocuments,
  type Resource,
} from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { itemsIn } from '../sources/manifests.js';
import type { Rendered } from '../sources/source.js';

const CRD = 'CustomResourceDefinition';
const SCHEMA = 'openAPIV3Schema';
const CUT = 'ws-shared-cut-this-schema';
const SCHEMA_KEY = /\n( +)openAPIV3Schema:[ \t\r]*(?=\n)/g;

function parseObjects(text: string, file: string): Resource[] {
  return itemsIn(parseYaml(text, file, 'last-key-wins'))
    .map(({ value }) => value)
    .filter(isResource);
}

/** The text around each block that looks like a schema. A comment at the margin ends no block. */
function aroundSchemas(document: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const { 0: key, 1: indent = '', index } of document.matchAll(SCHEMA_KEY)) {
    if (index < start) continue;
    parts.push(document.slice(start, index + key.trimEnd().length));
    const next = new RegExp(`\\n {0,${indent.length}}[^\\s#]`, 'g');
    next.lastIndex = index + key.length;
    start = next.exec(document)?.index ?? document.length;
  }
  return [...parts, document.slice(start)];
}

function schemaHolders(crd: Resource): unknown[] {
  const versions = listAt(crd, 'spec', 'versions').map((version) => field(version, 'schema'));
  return [field(crd, 'spec', 'validation'), ...versions];
}

/**
 * A CRD, parsed with a mark in place of each schema. Undefined unless the parser finds every mark
 * where a CRD has a schema, which shows that nothing else was cut.
 */
function parseCutCrd(document: string, file: string): Resource | undefined {
  const parts = document.includes(CRD) ? aroundSchemas(document) : [];
  const text = parts.join(` ${CUT}`);
  // An alias may stand for an anchor that was cut.
  if (parts.length < 2 || /[\s,:[{]\*\w/.test(text)) return undefined;
  try {
    const [crd, second] = parseObjects(text, file);
    if (crd?.kind !== CRD || second) return undefined;
    const marks = schemaHolders(crd).filter((holder) => field(holder, SCHEMA) === CUT);
    return marks.length === parts.length - 1 ? crd : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** No rule reads a CRD's schemas from a snapshot. */
export function withoutSchemas(resource: Resource): Resource {
  if (resource.kind !== CRD) return resource;
  const text = JSON.stringify(resource, (key, value: unknown) =>
    key === SCHEMA ? undefined : value,
  );
  return JSON.parse(text) as Resource;
}

/** Every object of an output, whole but for the schemas of CRDs. */
export function outlineResources(output: string, file: string): Resource[] {
  return splitDocuments(output)
    .flatMap((document) => parseCutCrd(document, file) ?? parseObjects(document, file))
    .map(withoutSchemas);
}

/** The objects of the given kinds, whole. */
export function pickResources(
  text: string,
  kinds: Pick<ReadonlySet<string>, 'has'>,
  file: string,
): Resource[] {
  const resources = kinds.has(CRD) ? parseObjects(text, file) : outlineResources(text, file);
  return resources.filter(({ kind }) => kinds.has(kind));
}

/** The CRDs of an output, or the documents that may hold one. Few of those are ever parsed. */
export function crdsIn(rendered: Rendered): (Resource | string)[] {
  if ('resources' in rendered) return rendered.resources.filter(({ kind }) => kind === CRD);
  if (!('text' in rendered) || !rendered.text.includes(CRD)) return [];
  return splitDocuments(rendered.text).filter((text) => text.includes(CRD));
}

/** The CRD of that name among parsed objects and texts, without the descriptions of its fields. */
export function findCrd(crds: readonly (Resource | string)[], name: string): Resource | undefined {
  const found = crds
    .flatMap((crd) =>
      typeof crd !== 'string' ? crd : crd.includes(name) ? parseObjects(crd, name) : [],
    )
    .find(({ kind, metadata }) => kind === CRD && metadata?.name === name);
  const isProse = (key: string, value: unknown): boolean =>
    key === 'description' && typeof value === 'string';
  return (
    found &&
    JSON.parse(
      JSON.stringify(found, (key, value: unknown) => (isProse(key, value) ? undefined : value)),
    )
  );
}
