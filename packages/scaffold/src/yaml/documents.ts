import { isDeepStrictEqual } from 'node:util';
import { splitDocuments } from '@ws-shared/core/transform/stream';
import { isRecord, parseYaml } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import type { FieldPath } from '@ws-shared/problems';
import { commentsAbove, lostComments } from './comments.js';
import { editText } from './edit.js';

/** A document of a file, with the comments and blank lines up to the next. */
export interface YamlDocument {
  text: string;
  /** The value is null if the document has only comments. */
  value: unknown;
}

export function readDocuments(text: string, file: string): YamlDocument[] {
  return splitDocuments(text).map((piece) => {
    const values = parseYaml(piece, file).filter((value) => value !== null);
    return { text: piece, value: values.length > 1 ? values : (values[0] ?? null) };
  });
}

/** For each document, the line of the file on which its content starts. */
export function contentLines(documents: readonly YamlDocument[]): number[] {
  let start = 1;
  return documents.map(({ text }) => {
    const lines = text.split('\n');
    const first = lines.findIndex((line) => !/^\s*(?:---\s*)?(?:#.*\s*)?$/.test(line));
    const line = start + Math.max(0, first);
    start += lines.length - 1;
    return line;
  });
}

/** The smallest edits that turn one value into the other. Removals come last, so that no map is left empty. */
function editsBetween(from: unknown, to: unknown, path: FieldPath): [FieldPath, unknown][] {
  if (isDeepStrictEqual(from, to)) return [];
  // A list is edited from its end, because an alias must be written out before its anchor changes.
  if (Array.isArray(from) && Array.isArray(to) && from.length === to.length) {
    return to
      .map((item, at) => editsBetween(from[at], item, [...path, at]))
      .reverse()
      .flat();
  }
  if (!isRecord(from) || !isRecord(to)) return [[path, to]];
  const keys = [...Object.keys(to).reverse(), ...Object.keys(from).filter((key) => !(key in to))];
  return keys.flatMap((key) => editsBetween(from[key], to[key], [...path, key]));
}

/** The document's text with a new value. A comment whose field goes moves to its top. */
export function rewriteDocument(document: YamlDocument, file: string, wanted: unknown): string {
  let { text } = document;
  for (const [path, value] of editsBetween(document.value, wanted, [])) {
    text = editText(text, file, path, value);
  }
  return commentsAbove(text, [[lineFinder(text)([]), lostComments(document.text, text)]]);
}
