// Changes to kustomizations in a temporary copy: a deployer's own, and those of a partial build.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import {
  entriesAt,
  field,
  isRecord,
  listAt,
  parseYaml,
  textAt,
  toYaml,
} from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { readText } from '@ws-shared/system';
import { isInline } from '../graph/fields.js';
import type { Kustomization, Mention } from '../graph/index.js';
import type { KustomizationEdits } from '../unit.js';

type Content = Record<string, unknown>;

/** kustomize refuses a kustomization with nothing in it. */
const EMPTY: Content = { generatorOptions: {} };

export function withEdits(content: Content, edits: KustomizationEdits): Content {
  const result = { ...content };
  for (const [key, added] of entriesAt(edits)) {
    const own = content[key];
    if (Array.isArray(added)) {
      // Items of `images` and `replicas` have names. A component is its own name.
      const nameOf = (item: unknown): unknown => (isRecord(item) ? (item.name ?? item) : item);
      const replaced = new Set(added.map(nameOf));
      const kept = listAt(own).filter(
        (item) => key === 'components' || !replaced.has(nameOf(item)),
      );
      result[key] = [...new Set([...kept, ...(added as unknown[])])];
    } else if (added !== undefined) {
      result[key] = isRecord(added) && isRecord(own) ? { ...own, ...added } : added;
    }
  }
  return result;
}

/** Rewrites a kustomization below `root`. One that cannot be read is left for kustomize to refuse. */
export function rewrite(
  root: string,
  node: Kustomization,
  change: (content: Content) => Content,
): void {
  if (node.problem) return;
  const path = join(root, node.file);
  const exists = node.inputs.some(({ field: at }) => at.length === 0);
  const content = exists
    ? parseYaml(readText(path), node.file, 'last-key-wins').find(isRecord)
    : undefined;
  mkdirSync(dirname(path), { recursive: true });
  // It may be a link to a file that others share.
  const text = toYaml({ ...(content ? {} : EMPTY), ...change(content ?? {}) });
  rmSync(path, { force: true });
  writeFileSync(path, text);
}

/** Without the list items that the mentions point at. */
export function withoutEntries(content: Content, entries: readonly Mention[]): Content {
  const result: Content = { generatorOptions: {}, ...content };
  for (const key of new Set(entries.map(({ field: [list] }) => `${list}`))) {
    const gone = entries.filter(({ field: [list] }) => list === key).map(({ field: at }) => at[1]);
    result[key] = listAt(content, key).filter((_, index) => !gone.includes(index));
  }
  return result;
}

/** A patch with a `target` may match nothing, so each document of one without gets its own. */
function targeted(
  entry: unknown,
  read: (reference: string) => string,
  mayLack: (kind?: string) => boolean,
): unknown[] {
  if (field(entry, 'target')) return [entry];
  const written = typeof entry === 'string' ? entry : textAt(entry, 'patch');
  const isText = written !== undefined && (isRecord(entry) || isInline(written));
  const asWritten = [isRecord(entry) ? entry : { [isText ? 'patch' : 'path']: entry }];
  try {
    const text = isText ? written : read(written ?? textAt(entry, 'path') ?? '');
    const documents = parseYaml(text, '').filter((document) => document !== null);
    // What is no strategic merge patch is for kustomize to refuse.
    if (!documents.every(isRecord)) return asWritten;
    return documents.map((patch) => ({
      patch: toYaml(patch),
      target: mayLack(textAt(patch, 'kind'))
        ? { kind: patch.kind, name: textAt(patch, 'metadata', 'name') }
        : undefined,
      options: field(entry, 'options'),
    }));
  } catch (error) {
    if (error instanceof UserError) return asWritten;
    throw error;
  }
}

/** Lets a kustomization build although some of the objects that it changes were left out. */
export function tolerant(
  content: Content,
  root: string,
  folder: string,
  mayLack: (kind?: string) => boolean,
): Content {
  const read = (reference: string): string => readText(join(root, posix.join(folder, reference)));
  const patches = [...listAt(content, 'patchesStrategicMerge'), ...listAt(content, 'patches')];
  return {
    ...content,
    patchesStrategicMerge: undefined,
    patches: patches.flatMap((entry) => targeted(entry, read, mayLack)),
  };
}

/** Without the generator that merges into an object of this name, which was left out. */
export function withoutMergeInto(content: Content, name: string): Content {
  const kept = (key: string): unknown[] =>
    listAt(content, key).filter(
      (entry) =>
        textAt(entry, 'name') !== name || !/merge|replace/.test(textAt(entry, 'behavior') ?? ''),
    );
  return {
    ...content,
    configMapGenerator: kept('configMapGenerator'),
    secretGenerator: kept('secretGenerator'),
  };
}
