import { isCollection, isMap, isNode, isPair, isScalar, isSeq, parseAllDocuments } from 'yaml';
import type { Pair, ParsedNode, YAMLMap, YAMLSeq } from 'yaml';
import { isBlock, detectStyle, type Style } from './style.js';

export type Collection = YAMLMap | YAMLSeq;

/** A file's text with the positions of its nodes. */
export interface Source {
  text: string;
  root: ParsedNode | null;
  style: Style;
}

/** `parsed` is the text that is read for positions; it is as long as `text`. */
export function parseSource(text: string, parsed: string): Source {
  const options = { keepSourceTokens: true, uniqueKeys: false };
  const documents = parseAllDocuments(parsed, options);
  const document = documents.find(({ contents }) => isCollection(contents)) ?? documents[0];
  return { text, root: document?.contents ?? null, style: detectStyle(parsed, document) };
}

export function indexIn(collection: Collection, step: string | number): number {
  if (isSeq(collection)) return Number(step) < collection.items.length ? Number(step) : -1;
  return collection.items.findIndex(({ key }) => isScalar(key) && `${key.value}` === `${step}`);
}

export function childOf(collection: Collection, index: number): unknown {
  return isMap(collection) ? collection.items[index]?.value : collection.items[index];
}

export function startOf(item: unknown): number {
  if (isPair(item)) return startOf(item.key);
  return isNode(item) ? (item.range?.[0] ?? 0) : 0;
}

/** Where the written value ends. The parser's own range may take in comments that follow. */
export function endOf(item: unknown): number {
  if (isPair(item)) return Math.max(endOf(item.key), endOf(item.value));
  if (isCollection(item) && isBlock(item)) return endOf(item.items.at(-1));
  return isNode(item) ? (item.range?.[1] ?? 0) : 0;
}

/** The offset just after a pair's colon, or undefined for a key that stands alone in braces. */
export function afterColon({ srcToken }: Pair): number | undefined {
  const colon = srcToken?.sep?.find(({ type }) => type === 'map-value-ind');
  return colon && colon.offset + 1;
}

export function dashOf({ srcToken }: YAMLSeq, index: number): number {
  const items = srcToken?.type === 'block-seq' ? srcToken.items : [];
  const dashes = items.flatMap(({ start }) => start).filter(({ type }) => type === 'seq-item-ind');
  return dashes[index]?.offset ?? 0;
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the line after the one in which a value ends at `end`. */
export function nextLine(text: string, end: number): number {
  return text.indexOf('\n', end - 1) + 1 || text.length;
}

export function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** Puts whole lines at the start of a line or at the end of the file. */
export function insertLines({ text, style }: Source, offset: number, lines: string): string {
  const opening = offset > 0 && text[offset - 1] !== '\n' ? style.lineEnd : '';
  return splice(text, offset, offset, opening + lines + style.lineEnd);
}
