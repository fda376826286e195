// Finds the changed objects that the API server would create, but refuses as updates of the old
// ones.
import { field, resourceId, textAt } from '@ws-shared/manifests';
import { ignoredRules } from '@ws-shared/routing/ignored';
import { apiGroup, isKind } from '@ws-shared/routing/kinds';
import type { Deployed, SchemaFault, Snapshot } from '@ws-shared/routing/snapshot';
import { updateRefused } from '@ws-shared/rules/descriptions';
import { toFinding, type Finding, type Results } from '@ws-shared/rules/finding';
import { applyMethod, digestOf, isBuilt, type Unit, type Workspace } from '@ws-shared/workspace';
import type { Change } from './change.js';

/** A fault of the object that has this index in its unit's output. */
type Refusal = Pick<SchemaFault, 'path' | 'message' | 'fix' | 'isUnproven'> & { index: number };

/** What the rest of a unit's cluster has to say about its updates. */
interface Surroundings {
  /** The CRDs of the unit's kinds, each under `group/kind`. */
  definitions: Map<string, Deployed>;
  /** The names of the StorageClasses whose claims cannot grow. */
  fixedClasses: string[];
}

const kindKey = ({ resource }: Deployed): string => `${apiGroup(resource)}/${resource.kind}`;

/** Names an object in the cluster of a unit. */
function identity({ destination }: Unit, { resource }: Deployed): string {
  return JSON.stringify([destination.cluster, apiGroup(resource), resourceId(resource)]);
}

/** A class with nothing but its provisioner is most often a patch of one that an operator makes. */
function forbidsExpansion(storageClass: Deployed['resource']): boolean {
  const isWhole = ['parameters', 'reclaimPolicy', 'volumeBindingMode'].some(
    (key) => key in storageClass,
  );
  return (field(storageClass, 'allowVolumeExpansion') ?? !isWhole) === false;
}

function surroundings(own: readonly Deployed[], cluster: readonly Deployed[]): Surroundings {
  const [kinds, found] = [
    new Set(own.map(kindKey)),
    { definitions: new Map(), fixedClasses: [] } as Surroundings,
  ];
  for (const object of cluster) {
    const { resource } = object;
    if (isKind(resource, 'StorageClass') && forbidsExpansion(resource))
      found.fixedClasses.push(resource.metadata?.name ?? '');
    if (!isKind(resource, 'CustomResourceDefinition')) continue;
    const kind = `${textAt(resource, 'spec', 'group')}/${textAt(resource, 'spec', 'names', 'kind')}`;
    if (kinds.has(kind)) found.definitions.set(kind, object);
  }
  return found;
}

/** `sources` are the units of the base that may hold the unit's objects, the likeliest first. */
async function refusalsIn(
  { before, after }: Change,
  unit: Unit,
  sources: readonly Unit[],
  { definitions, fixedClasses }: Surroundings,
): Promise<Refusal[]> {
  const { checkUpdate, checkCustomUpdate } = await import('@ws-shared/rules/api-server/updates');
  const live = new Map<string, { old: Deployed; from: Unit }>();
  for (const from of sources.toReversed()) {
    for (const old of await before.wholeObjects(from)) live.set(identity(unit, old), { old, from });
  }
  const found = (await after.wholeObjects(unit)).map(async (object, index): Promise<Refusal[]> => {
    const { old, from } = live.get(identity(unit, object)) ?? {};
    const method = applyMethod(unit, object.resource);
    // Helm leaves the CRDs of a chart's crds/ folder as they are.
    if (old === undefined || (object.isChartCrd && method.tool === 'helm')) return [];
    // Argo CD also reads Force from the object in the cluster.
    method.recreates ||= method.tool === 'argocd' && applyMethod(unit, old.resource).recreates;
    const definition = definitions.get(kindKey(object));
    const faults = definition
      ? await checkCustomUpdate(old, object, method, () => after.withSchemas(definition))
      : checkUpdate(old, object, method, fixedClasses);
    const isDoubted = !unit.isDeployed || (unit.doubt ?? from?.doubt) !== undefined;
    return faults.map((fault) => ({ ...fault, index, ...(isDoubted && { isUnproven: true }) }));
  });
  return (await Promise.all(found)).flat();
}

function keysOf(workspace: Workspace, units: readonly Unit[]): unknown[] {
  return units.map((unit) => [
    workspace.output(unit).key,
    workspace.fingerprint(unit),
    unit.deployer && digestOf(unit.deployer.resource),
  ]);
}

async function findingsIn(
  change: Change,
  unit: Unit,
  sources: readonly Unit[],
  snapshots: readonly Snapshot[],
): Promise<Finding[]> {
  const { before, after } = change;
  const { resources } = after.output(unit);
  const cluster = snapshots.find(({ units }) => units.includes(unit.id))?.resources ?? [];
  const around = surroundings(resources, cluster);
  const definers = [...around.definitions.values()].map((crd) => after.unit(crd.unit));
  const key = [keysOf(after, [unit, ...definers]), keysOf(before, sources), around.fixedClasses];
  const refusals = await after.repo.engine.query('updates', key, () =>
    refusalsIn(change, unit, sources, around),
  );
  return refusals.flatMap(({ index, path, message, fix, isUnproven }) => {
    const subject = resources[index] as Deployed;
    const reasons = ignoredRules(subject.resource);
    const ignored =
      reasons.has(updateRefused.id) && (reasons.get(updateRefused.id) ?? 'no reason is given');
    const draft = {
      message,
      fix,
      isUnproven,
      where: { subject, path },
      unit: unit.id,
      ...(ignored && { ignored }),
    };
    return toFinding(updateRefused, draft, after.config.validate?.rules);
  });
}

/** What the API server would refuse in the targets that the change reaches. Both sides are loaded. */
export async function updateFindings(
  change: Change,
  targets: readonly Unit[],
  snapshots: readonly Snapshot[],
): Promise<Results> {
  const { before, after } = change;
  const [wanted, loaded] = [new Set(targets), new Set(before.loadedUnits)];
  const reached = change.pairs.filter((pair) => !pair.after || change.reasons(pair.after));
  const earlier = new Set(
    reached.flatMap(({ before: old }) =>
      old && loaded.has(old) && isBuilt(before.output(old)) ? old : [],
    ),
  );
  // An object that moves to another unit of its cluster is still the same one there.
  const homes = new Map(
    [...earlier]
      .filter(({ isDeployed }) => isDeployed)
      .flatMap((old) =>
        before.output(old).resources.map((one) => [identity(old, one), old] as const),
      ),
  );
  const found = reached.map(async ({ before: old, after: unit }) => {
    if (!unit || !wanted.has(unit) || !isBuilt(after.output(unit))) return [];
    const staysPut =
      old?.isDeployed === unit.isDeployed && old.destination.cluster === unit.destination.cluster;
    const movable = unit.isDeployed ? after.output(unit).resources : [];
    const sources = new Set([
      ...(staysPut && earlier.has(old) ? [old] : []),
      ...movable.flatMap((one) => homes.get(identity(unit, one)) ?? []),
    ]);
    return sources.size > 0 ? findingsIn(change, unit, [...sources], snapshots) : [];
  });
  return { findings: (await Promise.all(found)).flat(), notChecked: [] };
}
