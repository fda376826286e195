import { posix } from 'node:path';
import { cached } from '@ws-shared/collections';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { isRecord, parseYaml } from '@ws-shared/manifests';
import type { LineFinder } from '@ws-shared/manifests/positions';
import { UserError } from '@ws-shared/problems';
import { once, type Answers } from '../engine/reads.js';
import type { Disk } from '../graph/disk.js';
import { isSet, type Location, type Traced } from './traced.js';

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
  private readonly provided = new Map<string, string>();
  private readonly texts: Answers<string, string | undefined> = new Map();
  private readonly parsed: Answers<string, Traced[]> = new Map();

  constructor(readonly disk: Disk) {}

  /** For input that is not on disk, such as stdin. */
  provide(file: string, text: string): void {
    this.provided.set(file, text);
  }

  /** Unlike `text`, this leaves a stored result standing when the file is edited. */
  has(file: string): boolean {
    return this.provided.has(file) || this.disk.at(file).type === 'file';
  }

  /** Whether the file's text matches. An edit that keeps the answer leaves a stored result standing. */
  matches(file: string, pattern: RegExp): boolean {
    const provided = this.provided.get(file);
    return provided === undefined ? this.disk.matches(file, pattern) : pattern.test(provided);
  }

  text(file: string): string | undefined {
    return (
      this.provided.get(file) ??
      once(this.texts, file, () =>
        unlessUnreadable(() => {
          if (this.disk.file(file).type !== 'file') return undefined;
          // A lone CR ends a line for kustomize and kubectl, but the line finder counts only line feeds.
          return this.disk.readText(file).replace(/\r(?!\n)/g, '\n');
        }),
      )
    );
  }

  /** A file's documents that are not empty. */
  documents(file: string): Traced[] {
    const provided = this.provided.get(file);
    const parse = (): unknown[] =>
      provided === undefined ? this.disk.documents(file) : parseYaml(provided, file);
    return once(this.parsed, file, () =>
      (unlessUnreadable(parse) ?? [])
        .map((value, document): Traced => ({ value, locate: (path) => ({ file, document, path }) }))
        .filter(isSet),
    );
  }

  kustomization(folder: string): Traced | undefined {
    const paths = KUSTOMIZATION_FILES.map((name) => posix.join(folder, name));
    const file = paths.find((path) => this.has(path));
    return file === undefined ? undefined : this.documents(file)[0];
  }

  /** The documents of a field that names a file or holds YAML itself. */
  namedOrInline(holder: Traced): Traced[] {
    const file = String(holder.value).includes('\n') ? undefined : referencedPath(holder);
    return file !== undefined && this.has(file) ? this.documents(file) : embeddedDocuments(holder);
  }
}

/** The file or folder that a field names. Even a transformer's paths start at its kustomization. */
export function referencedPath(reference: Traced, kustomization = reference): string {
  const path = String(reference.value);
  if (posix.isAbsolute(path)) return path;
  return posix.join(posix.dirname(kustomization.locate([]).file), path);
}

export function embeddedDocuments(holder: Traced): Traced[] {
  const text = holder.value;
  if (typeof text !== 'string') return [];
  return (unlessUnreadable(() => parseYaml(text, '')) ?? [])
    .map((value, document): Traced => ({
      value,
      locate: (path) => ({ ...holder.locate([]), embedded: { text, document, path } }),
    }))
    .filter(isSet);
}

/** Only a `|` block keeps its text's lines as they are in the file. */
const LITERAL_BLOCK = /\|[-+\d]*\s*(?:#.*)?$/;

/** The line of a location in its file's text. */
export function lineIn(
  text: string,
  location: Location,
  finder: (yaml: string) => LineFinder,
): number {
  const { document, path, embedded } = location;
  const line = location.line ?? finder(text)(path, document);
  if (!embedded || !LITERAL_BLOCK.test(text.split('\n', line).at(-1) ?? '')) return line;
  return line + finder(embedded.text)(embedded.path, embedded.document);
}

/** A text with its positions takes much memory, and the lines of one unit are asked for together. */
const MAX_PARSED_TEXTS = 100;

/** `lineIn` that keeps the texts that it has parsed lately. The parser with positions loads on first use. */
export function lineReader(): (location: Location, text: string) => Promise<number> {
  const finders = new Map<string, LineFinder>();
  return async (location, text) => {
    const { lineFinder } = await import('@ws-shared/manifests/positions');
    if (finders.size > MAX_PARSED_TEXTS) finders.clear();
    return lineIn(text, location, (yaml) => cached(finders, yaml, () => lineFinder(yaml)));
  };
}
