// Each function here parses the file a fixed number of times, however many items it adds or removes.
import { listAt } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import type { FieldPath } from '@ws-shared/problems';
import { isCollection, isSeq, type YAMLSeq } from 'yaml';
import type { Draft } from '../files/index.js';
import { commentsAbove, commentsIn, lostComments } from './comments.js';
import { editText, parseFile, readsAs } from './edit.js';
import {
  dashOf,
  endOf,
  lineStart,
  nextLine,
  parseSource,
  splice,
  startOf,
  type Source,
} from './source.js';
import { addItems, removeChild } from './splices.js';
import { withValueAt } from './values.js';

export interface CommentedItem<Value = unknown> {
  value: Value;
  /** The comments to write above the item. */
  comments?: readonly string[];
}

/** The list at the path. Undefined if it is not written out there, as when an alias stands for it. */
function findList(text: string, path: FieldPath): { source: Source; list: YAMLSeq } | undefined {
  const source = parseSource(text, text);
  const list = isCollection(source.root) ? source.root.getIn(path, true) : undefined;
  return isSeq(list) ? { source, list } : undefined;
}

/** Appends items to a list, which is created if it is missing. */
export function appendItems(
  draft: Draft,
  file: string,
  path: FieldPath,
  items: readonly CommentedItem[],
): void {
  if (items.length === 0) return;
  const before = draft.read(file) ?? '';
  const content = parseFile(before, file);
  const present = listAt(content, ...path);
  const values = items.map(({ value }) => value);
  const all = [...present, ...values];
  const found = present.length > 0 ? findList(before, path) : undefined;
  const spliced = found && addItems(found.source, found.list, values);
  const text =
    spliced !== undefined && readsAs(spliced, file, withValueAt(content, path, all))
      ? spliced
      : editText(before, file, path, all);
  const lineOf = lineFinder(text);
  const comments = items.flatMap(({ comments = [] }, index): [number, readonly string[]][] =>
    comments.length > 0 ? [[lineOf([...path, present.length + index]), comments]] : [],
  );
  draft.write(file, commentsAbove(text, comments));
}

/** Takes out items from the last to the first, so that the positions of one parse stay right. */
function spliceOut(
  text: string,
  path: FieldPath,
  descending: readonly number[],
  comments: Map<number, string[]>,
): string {
  const found = findList(text, path);
  if (!found) return text;
  let edited = text;
  for (const index of descending) {
    const item = found.list.items[index];
    const [start, end] = [lineStart(edited, startOf(item)), nextLine(edited, endOf(item))];
    const next = removeChild({ ...found.source, text: edited }, found.list, index);
    const left = next.slice(start, end - (edited.length - next.length));
    comments.set(index, lostComments(edited.slice(start, end), left));
    edited = next;
  }
  return edited;
}

/**
 * Removes items of a list, and returns the comments that went with each. A list that is left empty
 * goes too, unless `keepEmpty` is set.
 */
export function removeItems(
  draft: Draft,
  file: string,
  path: FieldPath,
  indexes: ReadonlySet<number>,
  { keepEmpty = false } = {},
): Map<number, string[]> {
  let text = draft.read(file) ?? '';
  const content = parseFile(text, file);
  const items = listAt(content, ...path);
  const comments = new Map<number, string[]>();
  const removeAlone = (index: number, field: FieldPath): void => {
    const next = editText(text, file, field, undefined);
    comments.set(index, lostComments(text, next));
    text = next;
  };

  const empties = indexes.size === items.length;
  const descending = [...indexes].filter((index) => index > 0 || !empties).sort((a, b) => b - a);
  const kept = items.filter((_, index) => !indexes.has(index) || (index === 0 && empties));
  const spliced = spliceOut(text, path, descending, comments);
  if (readsAs(spliced, file, withValueAt(content, path, kept))) text = spliced;
  else for (const index of descending) removeAlone(index, [...path, index]);
  if (empties) removeAlone(0, keepEmpty ? [...path, 0] : path);
  draft.write(file, text);
  return comments;
}

/** The comments of each item: those within it, and those between it and the one before. */
export function itemComments(text: string, path: FieldPath): string[][] {
  const found = findList(text, path);
  if (!found) return [];
  const { items } = found.list;
  const before = /(?:^[ \t]*(?:#.*)?\r?\n)*(?![^])/m.exec(
    text.slice(0, lineStart(text, startOf(found.list))),
  );
  return items.map((item, index) => {
    const start = index === 0 ? (before?.index ?? 0) : nextLine(text, endOf(items[index - 1]));
    return commentsIn(text.slice(start, nextLine(text, endOf(item))));
  });
}

/** Removes an item with the comments straight above it. An empty list stays, as `[]`. */
export function removeCommentedItem(
  draft: Draft,
  file: string,
  path: FieldPath,
  index: number,
): void {
  let text = draft.read(file) ?? '';
  const list = findList(text, path)?.list;
  if (list && !list.flow) {
    const dash = dashOf(list, index);
    const end = lineStart(text, dash);
    let start = end;
    while (start > 0 && text.startsWith(`${text.slice(end, dash)}#`, lineStart(text, start - 1))) {
      start = lineStart(text, start - 1);
    }
    text = splice(text, start, end);
  }
  draft.write(file, editText(text, file, [...path, index], undefined));
}
