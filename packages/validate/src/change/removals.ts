// Finds the objects that a change takes from their deployers, and follows each to what goes with it.
import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import { holdsVariable, type Deployed } from '@ws-shared/routing/snapshot';
import { isHook, isBuilt, type Unit } from '@ws-shared/workspace';
import { partsLeftOut } from '../build.js';
import { isUnused } from '../run/plan.js';
import { reachedUnits, type Change } from './change.js';
import { containerTest } from './data-kinds.js';
import { objectsOf, Owners, type Owner } from './owners.js';
import {
  OUTCOMES,
  together,
  whenDeployerGoes,
  whenDropped,
  whenNotGenerated,
  whyReinstalled,
  type DeployedUnit,
  type Fate,
} from './pruning.js';
import { identity, identityWithoutHash } from './resources.js';

/** An object of the base that its deployer gives up, or that goes with another. */
export interface Removal extends Fate {
  object: Deployed;
  unit: Unit;
  /** The deployer, Namespace or CRD whose deletion also deletes this object. */
  cause?: Removal;
  /** The object as it is after the change, if a unit still has it. */
  successor?: Deployed;
  /** Why the removal may not happen after all, as a clause. */
  doubt?: string;
}

const hasDeployer = (unit: Unit | undefined): unit is DeployedUnit => unit?.deployer !== undefined;
const rank = ({ outcome }: Fate): number => OUTCOMES.indexOf(outcome);
const byIdentity = memoized((objects: readonly Deployed[]) =>
  groupBy(objects, ({ resource }) => identity(resource)),
);

/**
 * An object's deletion is no more certain than that of the deployer, Namespace or CRD that causes
 * it.
 */
function following(cause: Removal, object: Deployed, unit: Unit, fate: Fate): Removal {
  const { outcome, why } = rank(cause) < rank(fate) ? cause : fate;
  return { ...fate, object, unit, outcome, why, cause, doubt: cause.doubt };
}

/**
 * Whether the object is deleted with its Namespace or CRD, which no setting of a deployer prevents.
 */
export function isContained({ cause }: Removal): boolean {
  return cause !== undefined && containerTest(cause.object.resource) !== undefined;
}

class Walk {
  readonly owners: Owners;
  readonly found = new Map<string, Removal>();
  /** The units of the base, by the id of their deployer. */
  private readonly children: Map<string, DeployedUnit[]>;
  /** The units of the base that an ApplicationSet generates, by the set's id. */
  private readonly generatedBy: Map<string, DeployedUnit[]>;

  constructor(private readonly change: Change) {
    this.owners = new Owners(change);
    const units = change.before.units.filter(hasDeployer);
    this.children = groupBy(units, ({ deployer }) => deployer.id);
    this.generatedBy = groupBy(
      units.filter(({ deployer }) => deployer.generated),
      ({ deployer }) => resourceId(deployer.resource),
    );
  }

  /** The objects that a deployer which stays no longer has. */
  async dropped({ before: old, after: now }: Owner, elsewhere: Deployed[]): Promise<Removal[]> {
    const { before, after, paths } = this.change;
    const [[first], [next]] = [old, now];
    if (hasDeployer(first) && !hasDeployer(next)) return [];
    const [had, has] = [await objectsOf(before, old), await objectsOf(after, now)];
    const lacking = now.flatMap((unit) => partsLeftOut(after, unit));
    const lacked = old.flatMap((unit) => partsLeftOut(before, unit));
    // A deployer syncs nothing that does not build, and a part that is newly left out hides its objects.
    if (!now.every((unit) => isBuilt(after.output(unit)))) return [];
    if (lacking.length > lacked.length) return [];

    const reinstalled = hasDeployer(first) && hasDeployer(next) && whyReinstalled(first, next);
    const names = new Set(has.map(({ resource }) => identityWithoutHash(resource)));
    const found = hasDeployer(next) && !next.deployer.generated && after.findingsOn(next.deployer);
    const gap = (lacking[0] ?? (found ? found.unseen?.[0] : undefined))?.reason;
    return had.flatMap((object): Removal | [] => {
      const unit = before.unit(object.unit);
      const isStill = names.has(identityWithoutHash(object.resource));
      if ((isStill && !reinstalled) || isHook(unit, object.resource)) return [];
      if (!hasDeployer(unit) || !hasDeployer(next)) {
        const [successor] = byIdentity(elsewhere).get(identity(object.resource)) ?? [];
        const why = 'nothing in this repository prunes it';
        return { object, unit, successor, outcome: 'waits', why };
      }
      if (reinstalled) {
        const { outcome, why } = whenDeployerGoes(unit, object);
        const suffix = outcome === 'deleted' ? `, since its ${reinstalled} changes` : '';
        return { object, unit, outcome, why: why + suffix };
      }
      const fates = [whenDropped(next, object, has.length === 0)];
      // A deployer may see the new files before its own new settings have reached the cluster.
      if (now.some((one) => this.change.reasons(one)?.edits.some((edit) => paths.includes(edit))))
        fates.push(whenDropped(unit, object, has.length === 0));
      const fate = fates.reduce((worst, one) => (rank(one) > rank(worst) ? one : worst));
      const mayBeSame = has.some(
        ({ resource }) =>
          resource.kind === object.resource.kind &&
          holdsVariable(resourceId(resource)) !== holdsVariable(resourceId(object.resource)) &&
          !byIdentity(had).has(identity(resource)),
      );
      const doubt = mayBeSame ? 'only the cluster knows a variable in its name' : gap;
      return { object, unit, ...fate, doubt };
    });
  }

  /** The Application that a set which stays no longer generates. */
  async notGenerated({ before: [unit], after: now }: Owner): Promise<Removal[]> {
    const { deployer } = unit;
    if (!deployer?.generated) return [];
    const setId = identity(deployer.resource);
    if (now.some((one) => one.deployer && identity(one.deployer.resource) === setId)) return [];
    const { before, after } = this.change;
    const holder = before.unit(deployer.unit);
    const near = await this.owners.cluster('after', before.units.includes(holder) ? holder : unit);
    const [set] = byIdentity(near).get(setId) ?? [];
    if (set === undefined) return [];
    // The Application may only have become one that does not work, or that we cannot follow.
    const { problems = [], unseen = [] } = after.findingsOn(set) ?? {};
    const name = deployer.generated.metadata?.name ?? '';
    const isHidden =
      unseen.length > (before.findingsOn(deployer)?.unseen?.length ?? 0) ||
      unseen.some(({ names }) => names?.includes(name));
    if (problems.length > 0 || isHidden) return [];
    const object = { unit: holder.id, resource: deployer.generated };
    return [{ object, unit: holder, ...whenNotGenerated(set.resource, false) }];
  }

  /** Notes a removal and all that follows from it, unless the object has as bad a fate already. */
  async add(given: Removal): Promise<void> {
    const { object, unit } = given;
    const id = identity(object.resource);
    const [successor = given.successor] =
      byIdentity(await this.owners.cluster('after', unit)).get(id) ?? [];
    const removal = { ...given, successor };
    if (successor && (!unit.deployer || given.outcome === 'kept')) {
      if (successor.unit === unit.id) return;
      removal.outcome = 'kept';
    } else if (successor && !isContained(given)) {
      const sharers = byIdentity(await this.owners.cluster('before', unit)).get(id) ?? [];
      const other = sharers.find((one) => one.unit !== unit.id && one.unit === successor.unit);
      if (other) removal.doubt ??= `${other.unit} has it too, and may be the one that owns it`;
    }
    const key = `${unit.id} ${id}`;
    const known = this.found.get(key);
    const weight = (one: Removal): number => 2 * rank(one) + Number(one.doubt === undefined);
    if (known && weight(known) >= weight(removal)) return;
    this.found.set(key, removal);
    if (removal.outcome === 'kept' && successor) return;
    for (const next of await this.takenAlong(removal)) await this.add(next);
  }

  private async takenAlong(cause: Removal): Promise<Removal[]> {
    const { before } = this.change;
    const { resource, unit: holder } = cause.object;
    const id = resourceId(resource);
    const contains = containerTest(resource);
    if (contains) {
      const all = cause.outcome === 'kept' ? [] : await this.owners.cluster('before', cause.unit);
      const fate = { outcome: 'deleted', why: `it goes with ${id}` } as const;
      return all
        .filter((one) => contains(one.resource))
        .map((one) => following(cause, one, before.unit(one.unit), fate));
    }
    // A root that deploys itself is no unit, and the unit that replaces it holds its deployers.
    const isHeld = ({ deployer, destination }: DeployedUnit): boolean =>
      deployer.unit === holder ||
      (destination.cluster === cause.unit.destination.cluster &&
        !before.units.includes(before.unit(deployer.unit)));
    const units = (this.children.get(id) ?? []).filter(isHeld);
    const generated = (this.generatedBy.get(id) ?? []).filter(isHeld).flatMap(({ deployer }) => {
      const application = deployer.generated && { unit: holder, resource: deployer.generated };
      return application
        ? following(cause, application, cause.unit, whenNotGenerated(resource, true))
        : [];
    });
    await before.load(units);
    const deployed = units.flatMap((unit) =>
      before
        .output(unit)
        .resources.filter((one) => !isHook(unit, one.resource))
        .map((one) => following(cause, one, unit, whenDeployerGoes(unit, one))),
    );
    return [...generated, ...together(deployed)];
  }
}

export async function removalsIn(change: Change): Promise<{ removals: Removal[]; owners: Owners }> {
  const { before, after } = change;
  const walk = new Walk(change);
  const reached = (before === after ? [] : await reachedUnits(change)).filter(
    ({ hiddenBy }) => !hiddenBy,
  );
  const units = reached
    .flatMap((pair) => pair.before ?? [])
    .filter((one) => !isUnused(before, one));
  // An overlay outside any cluster that is renamed or split up gives its objects to new units.
  const added = reached.flatMap((pair) => (pair.before ? [] : pair.after));
  const elsewhere = await objectsOf(after, added);
  for (const owner of new Set(units.map((unit) => walk.owners.of(unit)))) {
    const seeds = [
      ...together(await walk.dropped(owner, elsewhere)),
      ...(await walk.notGenerated(owner)),
    ];
    for (const seed of seeds) await walk.add(seed);
  }
  return { removals: [...walk.found.values()], owners: walk.owners };
}
