// Where the output of a chart comes from: its values, or else its templates.
import { traceValues } from '@ws-shared/core';
import { field, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { Release } from '../graph/releases.js';
import { referencedPath, type SourceFiles } from './files.js';
import type { Origin } from './origin.js';
import { child, merged, pinnedTo, type Location, type Traced } from './traced.js';

/** The values of a kustomization's release, the weakest first. */
export function releaseValues(
  release: Release,
  kustomization: Traced,
  files: SourceFiles,
): Traced[] {
  return release.layers.flatMap((layer) => {
    const holder = child(kustomization, ...layer.field);
    return layer.reference === undefined ? holder : files.documents(referencedPath(holder));
  });
}

/** `a.b[0].c\.d` gives `a`, `b`, 0 and `c.d`. */
export function parameterPath(name: string): FieldPath {
  return [...name.matchAll(/\[(\d{1,4})\]|((?:\\.|[^.[\\])+)/g)].map(([, index, key = '']) =>
    index === undefined ? key.replace(/\\(.)/g, '$1') : Number(index),
  );
}

/** A value that no layer has is put down to the release's `entry`. */
export function mergeLayers(entry: Traced, layers: readonly Traced[]): Traced {
  return layers.reduce(merged, pinnedTo(entry, {}));
}

/** The resources of a release of our chart, with each field traced to the value that decides it. */
export function ingressChartOrigins(values: Traced, namespace: string | undefined): Origin[] {
  return traceValues(values.value, { namespace }).map(({ resource, source, entry }) => ({
    value: resource,
    locate: (path) => values.locate(source(path)),
    formerIds: [],
    generated: entry?.derivesHosts,
    domains: entry?.domains,
    selfSignedSecrets: entry?.selfSignedSecrets,
  }));
}

/** The path of the first key or text within `value` that passes the test. */
export function pathTo(value: unknown, isWanted: (text: string) => boolean): FieldPath | undefined {
  if (typeof value === 'string') return isWanted(value) ? [] : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    const rest = isWanted(key) ? [] : pathTo(inner, isWanted);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** The text to search for: a field's value, or an annotation's key. */
function spelling(resource: Resource, path: FieldPath): string | undefined {
  if (path[1] === 'annotations' && path.length > 2) return `${path[2]}`;
  // The last step may be a part of a text, such as a host's suffix or an item between commas.
  const texts = [path, path.slice(0, -1)].map((steps) => field(resource, ...steps));
  return texts.find((text) => typeof text === 'string');
}

/** A chart in the repository, whose own files can be searched too. */
export interface LocalChart {
  folder: string;
  files: SourceFiles;
}

/** The lines of the template that most likely made the resource. */
function templateLines(
  { kind, metadata }: Resource,
  { folder, files }: LocalChart,
): (Location & { text: string })[] {
  const declares = new RegExp(`^kind: *["']?${kind.replace(/\W/g, '.')}["']? *$`);
  const candidates = files.disk.filesUnder(`${folder}/templates`).flatMap(({ path: file }) => {
    const lines = (files.text(file) ?? '')
      .split(/\r?\n/)
      .map((text, index) => ({ file, document: 0, path: [], line: index + 1, text }));
    return lines.flatMap(({ text }, start) => {
      if (!declares.test(text)) return [];
      const end = lines.findIndex((line, at) => at > start && line.text.startsWith('---'));
      return [lines.slice(start, end < 0 ? undefined : end)];
    });
  });
  const isNamed = ({ text }: { text: string }): boolean =>
    text.trim() === `name: ${metadata?.name}`;
  return candidates.find((lines) => lines.some(isNamed)) ?? candidates[0] ?? [];
}

/**
 * Another's chart, a remote base or a plugin could have made the resource. A field is put down to
 * the input that spells its value or its annotation key, or else to that input as a whole.
 */
export function standIn(resource: Resource, input: Traced, chart?: LocalChart): Origin {
  const locate = (path: FieldPath): Location => {
    const wanted = spelling(resource, path);
    const exact = pathTo(input.value, (text) => text === wanted);
    if (exact) return input.locate(exact);
    const lines = chart ? templateLines(resource, chart) : [];
    const literal = wanted && lines.find(({ text }) => text.includes(wanted));
    if (literal) return literal;
    // A host is often put together from a name and a domain.
    const partial = pathTo(input.value, (text) => text.includes('.') && !!wanted?.endsWith(text));
    if (partial) return input.locate(partial);
    const key = path.findLast((step) => typeof step === 'string');
    return lines.find(({ text }) => text.includes(`${key}:`)) ?? lines[0] ?? input.locate([]);
  };
  return { value: resource, locate, formerIds: [], standIn: true };
}
