// Where an Application has an object twice, in one source or in two, Argo CD applies the last.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import { apiGroup } from '@ws-shared/routing/kinds';
import type { Deployed } from '@ws-shared/routing/snapshot';
import type { Unit, UnitObject } from '../../unit.js';

/** The sources of one Application, which Argo CD syncs as one, share this key. */
export function applicationKey({ id, deployer }: Unit): string {
  return deployer?.tool === 'argocd' ? `${deployer.unit}\n${deployer.id}` : id;
}

function sourceIndex({ deployer }: Unit): number {
  return deployer?.field.find((step) => typeof step === 'number') ?? 0;
}

/** The objects that their deployers apply. One that hides another of its own unit is marked. */
export function withoutOverridden<Item extends UnitObject & Pick<Deployed, 'isRepeated'>>(
  objects: readonly Item[],
  units: readonly Unit[],
): Item[] {
  const sources = new Map(
    units
      .filter(({ deployer }) => deployer?.tool === 'argocd')
      .map((unit) => [unit.id, { key: applicationKey(unit), index: sourceIndex(unit) }]),
  );
  const namesakes = groupBy(
    objects.filter(({ unit, resource }) => sources.has(unit) && resource.metadata?.name),
    ({ unit, resource }) =>
      `${sources.get(unit)?.key} ${apiGroup(resource)} ${resourceId(resource)}`,
  );
  const position = ({ unit }: Item): number => sources.get(unit)?.index ?? 0;
  const replacements = new Map<Item, Item[]>();
  for (const copies of namesakes.values()) {
    if (copies.length === 1) continue;
    const last = copies.reduce((one, next) => (position(next) < position(one) ? one : next));
    const isRepeated = copies.some(
      ({ unit, resource }) => unit === last.unit && !isDeepStrictEqual(resource, last.resource),
    );
    for (const copy of copies) replacements.set(copy, []);
    replacements.set(last, [isRepeated ? { ...last, isRepeated } : last]);
  }
  return objects.flatMap((object) => replacements.get(object) ?? object);
}
