import { statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { isRecord, parseYaml, readText } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { cached } from '@ws-shared/collections';
import { isSet, type Traced } from './traced.js';

/** What cannot be read has failed its build already; here it only makes a place less exact. */
function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError || (isRecord(error) && 'syscall' in error)) return undefined;
    throw error;
  }
}

/** Gives the documents of the file that a field names. */
export type Reader = (reference: Traced) => Traced[];

/** Reads each of a repository's files at most once. Paths are relative to the root. */
export class SourceFiles {
  private readonly texts: Map<string, string | undefined>;
  private readonly parsed = new Map<string, Traced[]>();

  constructor(
    private readonly root: string,
    texts: Readonly<Record<string, string>>,
  ) {
    this.texts = new Map(Object.entries(texts));
  }

  text(file: string): string | undefined {
    return cached(this.texts, file, () =>
      unlessUnreadable(() => {
        const path = resolve(this.root, file);
        if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
        // A lone CR ends a line for kustomize and kubectl, but not for the parser with positions.
        return readText(path).replace(/\r(?!\n)/g, '\n');
      }),
    );
  }

  /** Those that are not empty. */
  documents(file: string): Traced[] {
    return cached(this.parsed, file, () =>
      (unlessUnreadable(() => parseYaml(this.text(file) ?? '', file)) ?? [])
        .map((value, document): Traced => ({ value, spotOf: (path) => ({ file, document, path }) }))
        .filter(isSet),
    );
  }

  kustomization(folder: string): Traced | undefined {
    const paths = KUSTOMIZATION_FILES.map((name) => posix.join(folder, name));
    const file = paths.find((path) => this.text(path) !== undefined);
    return file === undefined ? undefined : this.documents(file)[0];
  }

  /** The documents of a field that names a file or holds YAML itself. */
  namedOrInline(holder: Traced): Traced[] {
    const file = referencedPath(holder);
    return this.text(file) === undefined ? embeddedDocuments(holder) : this.documents(file);
  }
}

/** The file or folder that a field names. Even a transformer's paths start at its kustomization. */
export function referencedPath(reference: Traced, kustomization = reference): string {
  const path = String(reference.value);
  if (posix.isAbsolute(path)) return path;
  return posix.join(posix.dirname(kustomization.spotOf([]).file), path);
}

export function embeddedDocuments(holder: Traced): Traced[] {
  const text = holder.value;
  if (typeof text !== 'string') return [];
  return (unlessUnreadable(() => parseYaml(text, '')) ?? [])
    .map((value, document): Traced => ({
      value,
      spotOf: (path) => ({ ...holder.spotOf([]), embedded: { text, document, path } }),
    }))
    .filter(isSet);
}
