import { posix } from 'node:path';
import { counted, UserError } from '@ws-shared/problems';
import type { Draft } from './draft.js';
import { generatedLabel } from './generated.js';
import { walkFolders } from './walk.js';

const MAX_LISTED = 20;

/** A file's text. Undefined if the file is missing, is too large, may not be read or is not text. */
export function readIfText(draft: Draft, file: string): string | undefined {
  try {
    return draft.read(file);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

export function filesUnder(draft: Draft, folder: string, ignored?: ReadonlySet<string>): string[] {
  return [...walkFolders(draft, folder, ignored)]
    .flatMap(([parent, names]) => names.map((name) => posix.join(parent, name)))
    .filter((path) => draft.isFile(path) && !ignored?.has(path));
}

/** Matches any of the texts where it is not part of a longer name. The longest wins. */
export function wholeNames(texts: readonly string[]): RegExp {
  const escaped = texts
    .toSorted((a, b) => b.length - a.length)
    .map((text) => text.replace(/[^\w/-]/g, '\\$&'));
  return new RegExp(`(?<![\\w-])(?:${escaped.join('|')})(?![\\w-]|\\.\\w)`, 'g');
}

export interface Search {
  names: readonly string[];
  /** Names that do not count although they end in one of `names`. */
  except?: readonly string[];
  /** Default: the whole repository. */
  files?: readonly string[];
  ignored?: ReadonlySet<string>;
}

/** The first line of each hand-written file that spells one of the names, as `file:line`. */
export function placesSpelling(
  draft: Draft,
  { names, except = [], files, ignored }: Search,
): string[] {
  if (names.length === 0) return [];
  const pattern = wholeNames([...names, ...except]);
  return (files ?? filesUnder(draft, '.', ignored)).flatMap((file) => {
    const text = readIfText(draft, file) ?? '';
    if (generatedLabel(text) !== undefined) return [];
    const match = [...text.matchAll(pattern)].find(([name]) => names.includes(name));
    return match ? `${file}:${text.slice(0, match.index).split('\n').length}` : [];
  });
}

/** A note with a list below it, if the list has anything. */
export function noteList(draft: Draft, heading: string, items: readonly string[]): void {
  if (items.length === 0) return;
  const rest = items.length - MAX_LISTED;
  const shown = [
    ...items.slice(0, MAX_LISTED),
    ...(rest > 0 ? [`and ${counted(rest, 'other')}`] : []),
  ];
  draft.note(`${heading}:${shown.map((item) => `\n  ${item}`).join('')}`);
}
