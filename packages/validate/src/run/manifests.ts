import { isRecord, isResource, parseYaml, readText } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import { Refusal, type FieldPath, type Problem } from '@ws-shared/problems';
import { isReadByRules } from '@ws-shared/rules';
import type { OverlayOutput as Output } from '@ws-shared/workspace';

/** What findings call the input that `-` stands for. */
export const STDIN = 'stdin';

interface Item {
  value: unknown;
  document: number;
  path: FieldPath;
}

function itemsOf(item: Item): Item[] {
  const { value, document, path } = item;
  if (value === null) return [];
  if (Array.isArray(value)) {
    return value.flatMap((child, index) =>
      itemsOf({ value: child, document, path: [...path, index] }),
    );
  }
  if (!isResource(value) || !value.kind.endsWith('List') || !('items' in value)) return [item];
  // The API server leaves the type out of the items of, for example, an IngressList.
  const type =
    value.kind === 'List' ? {} : { apiVersion: value.apiVersion, kind: value.kind.slice(0, -4) };
  return itemsOf({ value: value.items, document, path: [...path, 'items'] }).map((child) =>
    isRecord(child.value) ? { ...child, value: { ...type, ...child.value } } : child,
  );
}

type Content = Pick<Output, 'resources' | 'problems' | 'skipped'>;

function outputOf(text: string, file: string): Content {
  const items = parseYaml(text, file).flatMap((value, document) =>
    itemsOf({ value, document, path: [] }),
  );
  // The usual cause is that the command that wrote it failed, so it must not count as passed.
  if (items.length === 0) return { resources: [], problems: [], skipped: 'it is empty' };
  const strangers = items.filter(({ value }) => !isResource(value));
  const lineOf = strangers.length > 0 ? lineFinder(text) : undefined;
  const problems: Problem[] = strangers.map(({ path, document }) => ({
    file,
    line: lineOf?.(path, document),
    message: 'this is not a Kubernetes resource: it needs an apiVersion and a kind',
    fix: 'Add them. To check chart values, pipe "ws-shared render -f <file>" into "ws-shared validate -".',
  }));
  const resources = items.map(({ value }) => value).filter(isResource);
  return { resources: resources.filter(({ kind }) => isReadByRules(kind)), problems };
}

/** A plain manifest, in the shape of a build's output. `text` is for one that is not on disk. */
export function readManifest(path: string, file: string, text?: string): Output {
  const start = performance.now();
  let output: Content;
  try {
    output = outputOf(text ?? readText(path, file), file);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    output = { resources: [], problems: error.problems };
  }
  return { ...output, cached: false, durationMs: Math.round(performance.now() - start) };
}
