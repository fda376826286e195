import { isCollection, isMap, isPair, isScalar, isSeq, type YAMLSeq } from 'yaml';
import * as at from './source.js';
import type { Collection, Source } from './source.js';
import { blockText, columnOf, flowPair, flowText, isBlock } from './style.js';

function addToBlock(source: Source, collection: Collection, addition: unknown): string {
  const { text, style } = source;
  const column = columnOf(collection);
  let offset = at.nextLine(text, at.endOf(collection));
  // Comments that are indented under the last item belong to it.
  const deeperComments = new RegExp(`(?:(?:[ \\t]*\\r?\\n)* {${column + 1},}#.*\\r?\\n)*`, 'y');
  deeperComments.lastIndex = offset;
  offset += deeperComments.exec(text)?.[0].length ?? 0;
  return at.insertLines(source, offset, blockText(addition, column, style));
}

function addToFlow(source: Source, collection: Collection, item: string): string {
  const { text, style } = source;
  const closing = at.endOf(collection) - 1;
  const last = collection.items.at(-1);
  if (last === undefined) return at.splice(text, closing, closing, item);

  const end = at.endOf(last);
  const rest = text.slice(end, closing);
  if (!rest.includes('\n')) return at.splice(text, end, end, `, ${item}`);
  const indent = /^[ \t]*/.exec(text.slice(at.lineStart(text, at.startOf(last))))?.[0] ?? '';
  const trailingComma = /^\s*,/.test(rest);
  const line = `${indent}${item}${trailingComma ? ',' : ''}${style.lineEnd}`;
  const offset = at.nextLine(text, trailingComma ? text.indexOf(',', end) + 1 : end);
  if (offset > closing) return at.splice(text, end, end, `, ${item}`);
  return at.splice(at.splice(text, offset, offset, line), end, end, trailingComma ? '' : ',');
}

export function addItems(source: Source, list: YAMLSeq, values: readonly unknown[]): string {
  if (isBlock(list)) return addToBlock(source, list, values);
  return addToFlow(source, list, values.map((value) => flowText(value, source.style)).join(', '));
}

/** Adds a last item to a list, or the key `step` to a map. */
export function addChild(
  source: Source,
  collection: Collection,
  step: string | number,
  value: unknown,
): string {
  const { style } = source;
  if (isBlock(collection)) {
    return addToBlock(source, collection, isSeq(collection) ? [value] : { [step]: value });
  }
  const item = isSeq(collection) ? flowText(value, style) : flowPair(`${step}`, value, style);
  return addToFlow(source, collection, item);
}

function inlineText(source: Source, old: unknown, value: unknown): string {
  if (typeof value === 'string' && isScalar(old)) {
    if (old.type === 'QUOTE_DOUBLE') return JSON.stringify(value);
    if (old.type === 'QUOTE_SINGLE' && /^[ -&(-~]*$/.test(value)) return `'${value}'`;
  }
  return flowText(value, source.style);
}

/** Replaces the value of an item, keeping its key or dash and a comment after it. */
export function replaceChild(
  source: Source,
  collection: Collection,
  index: number,
  value: unknown,
): string {
  const { text, style } = source;
  const item = collection.items[index];
  const old = at.childOf(collection, index);
  const colon = isPair(item) ? at.afterColon(item) : undefined;
  const inline = inlineText(source, old, value);
  const isFilled = typeof value === 'object' && value !== null && Object.keys(value).length > 0;
  const isEmpty = at.startOf(old) === at.endOf(old);
  // A block scalar's range takes in its last line end.
  const end = text.slice(0, at.endOf(item)).trimEnd().length;

  if (isPair(item) && colon === undefined) return at.splice(text, end, end, `: ${inline}`);
  if (colon !== undefined && isFilled && isBlock(collection)) {
    const indent = Array.isArray(value) && !style.indentSeq ? 0 : style.indent;
    const cleared = isEmpty ? text : at.splice(text, colon, end);
    const lines = blockText(value, columnOf(collection) + indent, style);
    return at.insertLines({ ...source, text: cleared }, at.nextLine(cleared, colon), lines);
  }
  if (colon !== undefined && (isEmpty || isBlock(old))) {
    return at.splice(text, colon, isEmpty ? colon : end, ` ${inline}`);
  }
  if (isEmpty) return at.splice(text, end, end, ` ${inline}`);
  return at.splice(text, at.startOf(old), end, inline);
}

function removeFromFlow({ text }: Source, collection: Collection, index: number): string {
  const item = collection.items[index];
  const [start, end] = [at.startOf(item), at.endOf(item)];
  const comma = /^\s*,[ \t]*/.exec(text.slice(end))?.[0];
  const lineStart = at.lineStart(text, start);
  const ownLine = /^\s*$/.test(text.slice(lineStart, start));
  const lineRest = /^[ \t]*,?[ \t]*(?:#.*)?\r?\n/.exec(text.slice(end))?.[0];
  const previousEnd = at.endOf(collection.items[index - 1]);
  if (!ownLine || lineRest === undefined) {
    return comma ? at.splice(text, start, end + comma.length) : at.splice(text, previousEnd, end);
  }
  const shortened = at.splice(text, lineStart, end + lineRest.length);
  const previousComma = text.indexOf(',', previousEnd);
  return comma ? shortened : at.splice(shortened, previousComma, previousComma + 1);
}

/** Removes an item that is not the only one. Comments on lines of their own around it stay. */
export function removeChild(source: Source, collection: Collection, index: number): string {
  if (!isBlock(collection)) return removeFromFlow(source, collection, index);
  const { text } = source;
  const startOfItem = (position: number): number =>
    isMap(collection)
      ? at.startOf(collection.items[position])
      : at.dashOf(collection as YAMLSeq, position);
  const start = startOfItem(index);
  const lineStart = at.lineStart(text, start);
  // The first key of a list's item shares its line with the dash.
  if (text.slice(lineStart, start).trim() !== '') {
    return at.splice(text, start, startOfItem(index + 1));
  }
  return at.splice(text, lineStart, at.nextLine(text, at.endOf(collection.items[index])));
}

/** `[]` and `{}` in a block are placeholders: what fills them is written as a block. */
export function canDescend(parent: Collection, child: unknown): child is Collection {
  return isCollection(child) && (child.items.length > 0 || !isBlock(parent));
}
