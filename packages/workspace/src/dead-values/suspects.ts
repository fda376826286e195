// The keys of a release that its chart neither declares nor seems to read. Only these are put to Helm.
import { memoized } from '@ws-shared/collections';
import { entriesAt, field, isRecord } from '@ws-shared/manifests';
import { nearest } from '@ws-shared/problems';
import { withKeysOf, type ChartOutline } from './chart.js';
import { mayRead, readReferences } from './references.js';

export interface Suspect {
  path: string[];
  /** The key that was probably meant. */
  meant?: string[];
  /** Whether the written key differs from the meant key only by a typo. */
  isMisspelt: boolean;
}

/** Helm reads these keys itself, or hands them to every subchart. */
const HELMS_OWN = new Set(['global', 'tags']);

const referencesOf = memoized((chart: ChartOutline) => readReferences(chart.texts()));
const schemaOf = memoized((chart: ChartOutline) => chart.schema());

/** Every declared key, with those of each subchart below its name. */
const declaredBy = memoized((chart: ChartOutline): unknown =>
  withKeysOf(
    Object.fromEntries([...chart.subcharts].map(([key, one]) => [key, declaredBy(one)])),
    chart.defaults,
  ),
);

function isInSchema(chart: ChartOutline, path: readonly string[]): boolean {
  return field(schemaOf(chart), ...path.flatMap((key) => ['properties', key])) !== undefined;
}

function isKnown(chart: ChartOutline, path: readonly string[]): boolean {
  const [first = '', ...rest] = path;
  const subchart = rest.length > 0 ? chart.subcharts.get(first) : undefined;
  return (
    HELMS_OWN.has(first) ||
    isInSchema(chart, path) ||
    mayRead(referencesOf(chart), path) ||
    (subchart !== undefined && isKnown(subchart, rest))
  );
}

/** Below a key whose default is empty, any key may be right. A key without a value does no harm. */
function undeclared(values: unknown, declared: unknown, above: string[] = []): string[][] {
  const known = new Map(entriesAt(declared));
  if (known.size === 0) return [];
  return entriesAt(values).flatMap(([key, value]) => {
    if (known.has(key)) return undeclared(value, known.get(key), [...above, key]);
    const isEmpty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
    return isEmpty || value === '' ? [] : [[...above, key]];
  });
}

function pathsIn(value: unknown, above: string[] = []): string[][] {
  return entriesAt(value).flatMap(([key, inner]) => [
    [...above, key],
    ...pathsIn(inner, [...above, key]),
  ]);
}

/** Whether one letter is missing, added, wrong or swapped, apart from case and separators. */
function isSlip(given: string, wanted: string): boolean {
  const [a = '', b = ''] = [given, wanted].map((key) => key.toLowerCase().replace(/[_-]/g, ''));
  if (a === b) return true;
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  const [x, y] = [a.slice(at < 0 ? a.length : at), b.slice(at < 0 ? a.length : at)];
  const isSwap = x.slice(0, 2) === `${y[1]}${y[0]}` && x.slice(2) === y.slice(2);
  return (
    b.length > 3 && (x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1) || isSwap)
  );
}

function isSubsequence(short: readonly string[], long: readonly string[]): boolean {
  return long.reduce((found, key) => found + Number(key === short[found]), 0) === short.length;
}

/** The one key of that name a level or two further in or out, as after a slip of indentation. */
function movedTo(path: string[], value: unknown, declared: unknown): string[] | undefined {
  const fits = (other: string[]): boolean => {
    const keys = entriesAt(field(declared, ...other)).map(([key]) => key);
    return keys.length === 0 || (isRecord(value) && keys.some((key) => key in value));
  };
  const namesakes = pathsIn(declared).filter(
    (other) => other.at(-1) === path.at(-1) && fits(other),
  );
  // A name of several words that the chart has only once is the same setting, wherever it is.
  if (namesakes.length === 1 && /[a-z][A-Z]/.test(path.at(-1) ?? '')) return namesakes[0];
  const nearby = namesakes.filter((one) => isSubsequence(path, one) || isSubsequence(one, path));
  const [one, ...others] =
    [1, 2]
      .map((levels) => nearby.filter(({ length }) => Math.abs(length - path.length) === levels))
      .find(({ length }) => length > 0) ?? [];
  // Nearly every map has an on/off key, so one in a nearby map is no better a guess than any other.
  return others.length === 0 && path.at(-1) !== 'enabled' ? one : undefined;
}

/** `values` are the user's, merged. Without `isThorough`, only misspelt keys are looked at. */
export function suspectsIn(values: unknown, chart: ChartOutline, isThorough: boolean): Suspect[] {
  const declared = declaredBy(chart);
  let own: ReturnType<typeof readReferences> | undefined;
  return undeclared(values, declared).flatMap((path): Suspect | [] => {
    const [above, key = ''] = [path.slice(0, -1), path.at(-1)];
    const siblings = entriesAt(field(declared, ...above)).map(([name]) => name);
    const slip = siblings.find((name) => isSlip(key, name));
    if ((!isThorough && slip === undefined) || isKnown(chart, path)) return [];
    // A chart may run a value as a template, which can then read any other.
    own ??= readReferences(new Map([['', JSON.stringify(values).replaceAll('\\"', '"')]]));
    if (own.some(({ steps, isRooted }) => isRooted && steps.includes(key))) return [];
    if (slip !== undefined) return { path, meant: [...above, slip], isMisspelt: true };
    // Long names have so many words in common that their distance says little.
    const similar = key.length > 5 && key.length < 16 ? nearest(key, siblings) : undefined;
    const meant =
      movedTo(path, field(values, ...path), declared) ??
      (similar ? [...above, similar] : undefined);
    return { path, meant, isMisspelt: false };
  });
}
