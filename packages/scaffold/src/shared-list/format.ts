import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { check, section } from '@ws-shared/core/checking';
import { isRecord, textAt } from '@ws-shared/manifests';
import { locateProblems } from '@ws-shared/manifests/positions';
import { didYouMean, Refusal } from '@ws-shared/problems';
import * as z from 'zod';
import type { Draft } from '../files/index.js';
import { readValue } from '../yaml/index.js';

/** An application's one list of ingresses, in a folder above its overlays. */
export const LIST_FILE = 'ingress-list.yaml';
/** An environment's view of that list. kustomize reads values only from within the overlay. */
export const COPY_FILE = 'shared-ingresses.yaml';

// The entries themselves are checked when they are rendered with an environment's values.
const entry = z.looseObject({});
const listSchema = section({
  ingresses: z.array(entry),
  environments: z.record(
    z.string(),
    z
      .record(z.string(), z.union([entry, z.literal(false)], { error: 'must be a map or false' }))
      .nullable(),
  ),
});

export type SharedList = z.output<typeof listSchema>;

/** The name of the entry's Ingress, which identifies the entry. */
export function entryName(entry: unknown): string {
  return textAt(entry, 'ingress', 'name') || `${textAt(entry, 'service', 'name')}-ingress`;
}

/** The nearest list in or above the folder. */
export function findList(draft: Draft, folder: string): string | undefined {
  for (let current = folder; ; current = posix.dirname(current)) {
    const file = posix.join(current, LIST_FILE);
    if (draft.isFile(file)) return file;
    if (current === '.') return undefined;
  }
}

/** A difference for a misspelt environment or entry would silently do nothing, so it is refused. */
export function readList(draft: Draft, file: string, environments: readonly string[]): SharedList {
  const checked = check(listSchema, readValue(draft, file) ?? {});
  const list = checked.problems ? {} : checked.value;
  const names = (list.ingresses ?? []).map(entryName);
  const problems = [
    ...(checked.problems ?? []),
    ...names.flatMap((name, index) =>
      names.indexOf(name) === index
        ? []
        : {
            path: ['ingresses', index],
            message: `is a second entry named "${name}"`,
            fix: 'Set ingress.name.',
          },
    ),
    ...Object.entries(list.environments ?? {}).flatMap(([environment, differences]) => {
      const path = ['environments', environment];
      if (!environments.includes(environment)) {
        return {
          path,
          message: 'is not an environment',
          fix: didYouMean(environment, environments),
        };
      }
      return Object.entries(differences ?? {})
        .filter(([name, difference]) => !names.includes(name) && entryName(difference) !== name)
        .map(([name]) => ({
          path: [...path, name],
          message: 'is neither the name of an entry in "ingresses" nor a whole entry of that name',
          fix: names.length > 0 ? didYouMean(name, names) : 'Name it after its Ingress.',
        }));
    }),
  ];
  if (problems.length > 0)
    throw new Refusal(locateProblems(problems, draft.read(file) ?? '', file));
  return list;
}

/** Maps merge, and `null` removes a key. With no key to remove it stays, for the chart to read. */
export function patched(shared: unknown, difference: unknown): unknown {
  if (!isRecord(shared) || !isRecord(difference)) return difference;
  const merged = new Map(Object.entries(shared));
  for (const [key, value] of Object.entries(difference)) {
    if (value === null && merged.has(key)) merged.delete(key);
    else merged.set(key, patched(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** What `patched` needs to make `wanted` of `shared`. */
export function differenceFrom(shared: unknown, wanted: unknown): unknown {
  if (!isRecord(shared) || !isRecord(wanted)) return wanted;
  const keys = [...new Set([...Object.keys(wanted), ...Object.keys(shared)])];
  return Object.fromEntries(
    keys
      .filter((key) => !isDeepStrictEqual(shared[key], wanted[key]))
      .map((key) => [key, key in wanted ? differenceFrom(shared[key], wanted[key]) : null]),
  );
}

export function entriesFor(list: SharedList, environment: string): unknown[] {
  const differences = new Map(Object.entries(list.environments?.[environment] ?? {}));
  const shared = (list.ingresses ?? []).flatMap((entry) => {
    const difference = differences.get(entryName(entry)) ?? {};
    differences.delete(entryName(entry));
    return difference === false ? [] : [patched(entry, difference)];
  });
  return [...shared, ...differences.values()];
}
