import { isResource, listAt, parseYaml, textAt, toYaml, type Resource } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { scopeFinder } from '@ws-shared/routing/kinds';
import { editText, withValueAt } from '../yaml/index.js';
import type { Package } from './packages.js';

/** An object and its text. The chart's own text is kept: JavaScript would round large integers. */
export interface Manifest {
  resource: Resource;
  text: string;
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
  // A kind of unknown scope gets the namespace, which the API server ignores if it has none.
  const scopeOf = scopeFinder(manifests.map(({ resource }) => resource));
  return manifests.map((manifest) =>
    manifest.resource.metadata?.namespace || scopeOf(manifest.resource) === 'Cluster'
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
