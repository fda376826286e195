import { isDeepStrictEqual } from 'node:util';
import { CONFIG_FILE } from '@ws-shared/layout';
import { field, isRecord, listAt, parseYamlValue } from '@ws-shared/manifests';
import { locateProblems } from '@ws-shared/manifests/positions';
import { Refusal, type FieldPath, type Problem } from '@ws-shared/problems';
import { isCollection } from 'yaml';
import type { Draft } from '../files/index.js';
import * as at from './source.js';
import { addChild, canDescend, removeChild, replaceChild } from './splices.js';
import { blockText, flowText } from './style.js';
import { withValueAt } from './values.js';

/** Nx allows comments in its JSON. With them blanked it is YAML, at the same offsets. */
function parseable(text: string, file: string): string {
  if (!file.endsWith('.json')) return text;
  return text.replace(/"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\/|\t/g, (match) =>
    match.startsWith('"') ? match : match.replace(/[^\r\n]/g, ' '),
  );
}

export function parseFile(text: string, file: string): unknown {
  const dialect = file === CONFIG_FILE ? 'yaml-1.2' : 'kubernetes';
  return parseYamlValue(parseable(text, file), file, dialect);
}

/** Changes the least text that makes the document `wanted`, which differs from it at `path`. */
function rewrite(source: at.Source, path: FieldPath, wanted: unknown, removing: boolean): string {
  const { text, root, style } = source;
  if (!isCollection(root)) return at.insertLines(source, text.length, blockText(wanted, 0, style));
  let collection: at.Collection = root;
  for (const [depth, step] of path.entries()) {
    const here = path.slice(0, depth + 1);
    const index = at.indexIn(collection, step);
    // This also overrides a key that comes from a `<<` merge.
    if (index < 0) return addChild(source, collection, step, field(wanted, ...here));
    const child = at.childOf(collection, index);
    const left = path.length - here.length;
    if (left === 0 && removing) {
      if (collection.items.length > 1) return removeChild(source, collection, index);
      break;
    }
    const empties = removing && left === 1 && isCollection(child) && child.items.length === 1;
    // An alias is written out, so that the edit does not reach the anchor's other users.
    if (left === 0 || empties || !canDescend(collection, child)) {
      return replaceChild(source, collection, index, field(wanted, ...here));
    }
    collection = child;
  }
  return at.splice(text, at.startOf(root), at.endOf(root), flowText(wanted, style));
}

function wrongShape(content: unknown, path: FieldPath): Problem | undefined {
  for (const [depth, step] of path.entries()) {
    const parent = field(content, ...path.slice(0, depth));
    const isList = typeof step === 'number';
    if (parent == null || (isList ? Array.isArray(parent) : isRecord(parent))) continue;
    const message = `must be ${isList ? 'a list' : 'a map'}`;
    return { path: path.slice(0, depth), message, fix: 'Correct it and run this again.' };
  }
  return undefined;
}

export function readsAs(text: string, file: string, wanted: unknown): boolean {
  try {
    return isDeepStrictEqual(parseFile(text, file), wanted);
  } catch {
    return false;
  }
}

/** The text with `value` at the path, or without that field if `value` is undefined. */
export function editText(text: string, file: string, path: FieldPath, value: unknown): string {
  const content = parseFile(text, file);
  const problem = wrongShape(content, path);
  if (problem) throw new Refusal(locateProblems([problem], text, file));
  if (isDeepStrictEqual(field(content, ...path), value)) return text;

  const wanted = withValueAt(content, path, value);
  const source = at.parseSource(text, parseable(text, file));
  const edited = rewrite(source, path, wanted, value === undefined);
  if (readsAs(edited, file, wanted)) return edited;
  const unsafe = {
    path,
    message: 'cannot be edited without changing something else in the file',
    fix: 'If an anchor shares this part, write it out in full. Otherwise make the change by hand.',
  };
  throw new Refusal(locateProblems([unsafe], text, file));
}

/** The value of a file with one document; null if it is empty or missing. */
export function readValue(draft: Draft, file: string): unknown {
  return parseFile(draft.read(file) ?? '', file);
}

/** Sets a field, and creates the file and the field's parents as needed. */
export function setIn(draft: Draft, file: string, path: FieldPath, value: unknown): void {
  draft.write(file, editText(draft.read(file) ?? '', file, path, value));
}

export function removeIn(draft: Draft, file: string, path: FieldPath): void {
  if (draft.isFile(file)) setIn(draft, file, path, undefined);
}

/** Appends an item, unless the list has an equal one. */
export function appendIn(draft: Draft, file: string, path: FieldPath, item: unknown): void {
  const items = listAt(readValue(draft, file), ...path);
  if (items.some((present) => isDeepStrictEqual(present, item))) return;
  setIn(draft, file, [...path, items.length], item);
}

/** Makes the value at the path `wanted` by editing only the fields that differ. */
export function updateIn(draft: Draft, file: string, path: FieldPath, wanted: unknown): void {
  const present = field(readValue(draft, file), ...path);
  if (!isRecord(present) || !isRecord(wanted)) return setIn(draft, file, path, wanted);
  for (const key of new Set([...Object.keys(wanted), ...Object.keys(present)])) {
    if (isDeepStrictEqual(present[key], wanted[key])) continue;
    updateIn(draft, file, [...path, key], wanted[key]);
  }
}

/** Removes the field, and the maps above it that this leaves empty. */
export function removeWithParents(draft: Draft, file: string, path: FieldPath): void {
  const content = readValue(draft, file);
  if (field(content, ...path) === undefined) return;
  let depth = path.length;
  while (depth > 1 && Object.keys(field(content, ...path.slice(0, depth - 1)) ?? {}).length === 1)
    depth -= 1;
  removeIn(draft, file, path.slice(0, depth));
}
