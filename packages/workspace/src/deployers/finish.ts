// While deployers are followed, a unit is a draft with a long id. This makes the lasting units.
import { compareText, groupBy, memoized } from '@ws-shared/collections';
import type { Deployer, ObjectField, Source, Unit } from '../unit.js';
import type { Deployment, DeployerFindings } from './deployment.js';

/** What tells the units of one path apart, in the order in which it is tried. */
const DETAILS = [
  ({ deployer }: Unit) => deployer?.id,
  ({ destination }: Unit) => destination.cluster,
  ({ deployer }: Unit) => deployer?.field.join('.'),
  ({ id }: Unit) => id,
];

/** The shortest id that no other unit has, by the id of each draft. */
function shortestIds(drafts: readonly Unit[]): Map<string, string> {
  const ids = new Map<string, string>();
  const name = (group: readonly [Unit, ...Unit[]], level: number, known: string[]): void => {
    const [{ id, path }] = group;
    const detail = DETAILS[level];
    if (group.length === 1 || !detail) {
      ids.set(id, known.length > 0 ? `${path} (${known.join(', ')})` : path);
      return;
    }
    const parts = groupBy(group, detail);
    for (const [value, part] of parts)
      name(part, level + 1, parts.size > 1 && value ? [...known, value] : known);
  };
  for (const group of groupBy(drafts, ({ path }) => path).values()) name(group, 0, []);
  return ids;
}

/** Helm values may come from an object of another unit, which they name by its id. */
function withHolderIds(source: Source, idOf: (draft: string) => string): Source {
  if (source.kind !== 'helm') return source;
  const { values, parameters } = source;
  if (![...values, ...(parameters ?? [])].some(({ at }) => at?.object)) return source;
  const renamed = <Item extends { at?: ObjectField }>(item: Item): Item => {
    const { at } = item;
    if (!at?.object) return item;
    return { ...item, at: { ...at, object: { ...at.object, unit: idOf(at.object.unit) } } };
  };
  return { ...source, values: values.map(renamed), parameters: parameters?.map(renamed) };
}

/** `draftWithId` also knows the drafts that are not to be checked, which others may refer to. */
export function finishUnits(
  drafts: readonly Unit[],
  draftWithId: (id: string) => Unit,
  deployerFindings: ReadonlyMap<string, readonly DeployerFindings[]>,
): Pick<Deployment, 'units' | 'leadingRoots' | 'deployerFindings'> {
  const ids = shortestIds(drafts);
  const leading = new Set<string>();
  const idOf = (draft: string): string => {
    if (!ids.has(draft)) leading.add(draft);
    return ids.get(draft) ?? draft;
  };
  const finishReads = memoized(({ paths, units }: Deployer['reads']) => ({
    paths,
    units: units.map(idOf),
  }));
  const finish = ({ deployer, ...draft }: Unit): Unit => ({
    ...draft,
    id: idOf(draft.id),
    source: withHolderIds(draft.source, idOf),
    ...(deployer && {
      deployer: { ...deployer, unit: idOf(deployer.unit), reads: finishReads(deployer.reads) },
    }),
  });
  const units = drafts.map(finish).sort((a, b) => compareText(a.id, b.id));
  const leadingRoots: Unit[] = [];
  // Finishing one of them may add its own parent to the set.
  for (const id of leading) leadingRoots.push(finish(draftWithId(id)));
  const own = [...deployerFindings].filter(([draft]) => ids.has(draft));
  return {
    units,
    leadingRoots,
    deployerFindings: Object.fromEntries(own.map(([draft, list]) => [idOf(draft), list])),
  };
}
