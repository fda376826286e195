// From a program's output to objects, parsing no more than is needed.
import { isResource, parseYaml, textAt, type Resource } from '@ws-shared/manifests';
import { isClusterScoped } from '@ws-shared/routing/kinds';
import { isKept } from '@ws-shared/routing/snapshot';
import { itemsIn } from '../sources/manifests.js';

/** kustomize and Helm start each top-level key, and each `---`, at the start of a line. */
function splitDocuments(text: string): { kind: string; text: string }[] {
  return text.split(/^---(?:[ \t].*)?(?:\r?\n|$)/m).map((document) => ({
    kind: /^kind: (\w+)\r?$/m.exec(document)?.[1] ?? '',
    text: document,
  }));
}

function parseObjects(text: string, file: string): Resource[] {
  return itemsIn(parseYaml(text, file, 'last-key-wins'))
    .map(({ value }) => value)
    .filter(isResource);
}

/** Parses only the documents of the given kinds, which are a small part of most builds. */
export function pickResources(
  text: string,
  kinds: Pick<ReadonlySet<string>, 'has'>,
  file: string,
): Resource[] {
  return splitDocuments(text)
    .filter(({ kind }) => kinds.has(kind))
    .flatMap((document) => parseObjects(document.text, file));
}

/** The text without what is indented below each line that matches. */
function withoutBlocks(text: string, start: RegExp): string {
  let depth = Infinity;
  const lines = text.split('\n').filter((line) => {
    const indent = line.search(/\S/);
    if (depth < Infinity && (indent < 0 || indent > depth || line.startsWith('- ', depth)))
      return false;
    depth = start.test(line) ? indent : Infinity;
    return depth === Infinity;
  });
  return lines.join('\n');
}

const CRD = 'CustomResourceDefinition';

/** Every object. A CRD lacks its schemas, and a kind that no rule reads has only its metadata. */
export function outlineResources(output: string, file: string): Resource[] {
  return splitDocuments(output).flatMap(({ kind, text }) => {
    if (text.includes(': &')) return parseObjects(text, file);
    if (kind === CRD) return parseObjects(withoutBlocks(text, /^ +openAPIV3Schema:\s*$/), file);
    return parseObjects(
      isKept(kind) ? text : withoutBlocks(text, /^(?:rules|webhooks|spec):\s*$/),
      file,
    );
  });
}

/** The text of each CRD in an output. Parsing one is slow, and few are ever needed whole. */
export function crdTexts(output: string): string[] {
  if (!output.includes(CRD)) return [];
  return splitDocuments(output).flatMap(({ kind, text }) => (kind === CRD ? text : []));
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

/** The same cut for an object that is parsed already. */
export function outline(resource: Resource): Resource {
  const { apiVersion, kind, metadata } = resource;
  if (!isKept(kind)) return { apiVersion, kind, metadata };
  if (kind !== CRD) return resource;
  const text = JSON.stringify(resource, (key, value: unknown) =>
    key === 'openAPIV3Schema' ? undefined : value,
  );
  return JSON.parse(text) as Resource;
}

/** Gives objects their namespaces as a deployer does: cluster-wide kinds get none. */
export function namespaceFiller(
  resources: readonly Resource[],
  namespace: string | undefined,
): (resource: Resource) => Resource {
  const ownKinds = resources
    .filter((one) => one.kind === CRD && textAt(one, 'spec', 'scope') === 'Cluster')
    .map((crd) => textAt(crd, 'spec', 'names', 'kind'));
  return (resource) => {
    const own = resource.metadata?.namespace;
    const isGlobal = isClusterScoped(resource.kind) || ownKinds.includes(resource.kind);
    if (isGlobal ? own === undefined : own || !namespace) return resource;
    const metadata = { ...resource.metadata };
    delete metadata.namespace;
    return { ...resource, metadata: isGlobal ? metadata : { ...metadata, namespace } };
  };
}
