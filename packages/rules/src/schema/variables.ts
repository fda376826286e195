// Lets the rest of an object be checked although its schema refuses a `${VARIABLE}` as written.
import { entriesAt, field, isRecord, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { holdsVariable, replaceVariables } from '@ws-shared/routing/snapshot';
import type { Fault } from './faults.js';

/** What a variable may turn out to be. Two variables get different numbers. */
const STAND_INS: ((number: number) => string | number | boolean)[] = [
  (number) => `v${number}`,
  (number) => `v${number}.example.com`,
  (number) => number,
  () => true,
  (number) => `192.0.2.${number}`,
  (number) => `${number}m`,
];

const keyOf = (path: FieldPath = []): string => path.join('\0');

function pathsOfVariables(value: unknown, path: FieldPath = []): FieldPath[] {
  if (typeof value === 'string') return holdsVariable(value) ? [path] : [];
  const children = Array.isArray(value) ? [...value.entries()] : entriesAt(value);
  return children.flatMap(([step, child]) => pathsOfVariables(child, [...path, step]));
}

const isLoneVariable = (text: string): boolean => replaceVariables(text, () => '') === '';

/** `choices` gives the index of each field's stand-in. */
function withStandIns(resource: Resource, choices: ReadonlyMap<string, number>): Resource {
  const variables: string[] = [];
  const fill = (value: unknown, path: FieldPath): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => fill(item, [...path, index]));
    if (isRecord(value))
      return Object.fromEntries(
        entriesAt(value).map(([key, one]) => [key, fill(one, [...path, key])]),
      );
    const standIn = STAND_INS[choices.get(keyOf(path)) ?? 0];
    if (typeof value !== 'string' || !holdsVariable(value) || !standIn) return value;
    const valueOf = (variable: string): unknown =>
      standIn(variables.indexOf(variable) + 1 || variables.push(variable));
    return isLoneVariable(value)
      ? valueOf(value)
      : replaceVariables(value, (one) => String(valueOf(one)));
  };
  return fill(resource, []) as Resource;
}

/** A rule on a map or a list may read a variable in it: one that lies near, or whose key it names. */
function restsOnVariable(resource: Resource, { path = [], message }: Fault): boolean {
  return pathsOfVariables(field(resource, ...path)).some((below) => {
    const keys = below.filter((step) => typeof step === 'string');
    return keys.length <= 1 || message.toLowerCase().includes(`${keys.at(-1)}`.toLowerCase());
  });
}

/**
 * Marks the faults that a variable may cause. Such a fault keeps later checks from running, so these
 * run again with a stand-in that the field takes.
 */
export async function despiteVariables(
  resource: Resource,
  asWritten: Fault[],
  check: (resource: Resource) => Promise<Fault[]>,
): Promise<Fault[]> {
  if (!asWritten.some((fault) => restsOnVariable(resource, fault))) return asWritten;
  const choices = new Map(pathsOfVariables(resource).map((path) => [keyOf(path), 0]));
  let faults: Fault[] = [];
  for (let next = 1; next <= STAND_INS.length; next++) {
    faults = await check(withStandIns(resource, choices));
    const refused = faults.map(({ path }) => keyOf(path)).filter((key) => choices.has(key));
    if (refused.length === 0) break;
    for (const key of refused) choices.set(key, next);
  }
  const isSettled = !faults.some((fault) => restsOnVariable(resource, fault));
  const marked = asWritten.map((fault): Fault => {
    if (!restsOnVariable(resource, fault)) return fault;
    const value = field(resource, ...(fault.path ?? []));
    const isChecked = isSettled && !(typeof value === 'string' && isLoneVariable(value));
    return { ...fault, variable: isChecked ? 'fits' : 'unknown' };
  });
  const known = new Set(asWritten.map(({ path }) => keyOf(path)));
  const hidden = faults.filter(
    (fault) => !known.has(keyOf(fault.path)) && !restsOnVariable(resource, fault),
  );
  return [...marked, ...hidden];
}
