// Which deployer owns which objects, before and after a change.
import { cached, groupBy } from '@ws-shared/collections';
import type { Deployed } from '@ws-shared/routing/snapshot';
import type { Unit, Workspace } from '@ws-shared/workspace';
import { isUnused } from '../run/plan.js';
import type { Change } from './change.js';

/** The units of one deployer, which may have several sources, or one unit that has no deployer. */
export interface Owner {
  before: [Unit, ...Unit[]];
  after: Unit[];
}

export async function objectsOf(workspace: Workspace, units: readonly Unit[]): Promise<Deployed[]> {
  await workspace.load(units);
  return units.flatMap((unit) => workspace.output(unit).resources);
}

export class Owners {
  private readonly owners = new Map<Unit, Owner>();
  private readonly laterNames = new Map<string | null, string | null>();
  private readonly clusters = new Map<string, Promise<Deployed[]>>();

  constructor(private readonly change: Change) {
    // A cluster's name may be inferred, and so differ between the sides.
    for (const { before, after } of change.pairs) {
      if (!before || !after || before.isDeployed !== after.isDeployed) continue;
      const [old, now] = [before.destination.cluster, after.destination.cluster];
      if (old === now || !this.laterNames.has(old)) this.laterNames.set(old, now);
    }
    const key = (cluster: string | null, { deployer, id }: Unit): string =>
      JSON.stringify(deployer ? [cluster, deployer.id] : [id]);
    const later = groupBy(change.after.units, (unit) => key(unit.destination.cluster, unit));
    const earlier = groupBy(change.before.units, (unit) => key(this.laterName(unit), unit));
    for (const [name, before] of earlier) {
      const after = (later.get(name) ?? []).filter((unit) => !isUnused(change.after, unit));
      const owner = { before, after };
      for (const unit of before) this.owners.set(unit, owner);
    }
  }

  /** The owner of a unit of the base. */
  of(unit: Unit): Owner {
    return this.owners.get(unit) ?? { before: [unit], after: [] };
  }

  /** The name that a base unit's cluster has after the change. */
  laterName({ destination: { cluster } }: Unit): string | null {
    return this.laterNames.get(cluster) ?? cluster;
  }

  /**
   * The objects in a base unit's cluster, before or after the change. For a unit that is in no
   * cluster, these are only the objects of its owner.
   */
  cluster(side: 'before' | 'after', unit: Unit): Promise<Deployed[]> {
    const workspace = this.change[side];
    const name = side === 'before' ? unit.destination.cluster : this.laterName(unit);
    return cached(this.clusters, JSON.stringify([side, name ?? [unit.id]]), () => {
      // An overlay that has nothing but ConfigMaps is built only if the change reaches it.
      const related = new Set(workspace.related([unit]));
      const matters = (one: Unit): boolean =>
        one.isDeployed ||
        related.has(one) ||
        one.id === unit.id ||
        (side === 'after' && this.change.reasons(one) !== undefined);
      const isMember = (one: Unit): boolean =>
        one.destination.cluster === name && !isUnused(workspace, one) && matters(one);
      const members = name === null ? this.of(unit)[side] : workspace.units.filter(isMember);
      return objectsOf(workspace, members);
    });
  }
}
