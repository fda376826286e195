// The units that an earlier run found. They hold until a kustomization or a deployer's input changes.
import { holdsCredentials } from '@ws-shared/system/secrets';
import type { Deployment, Remark } from '../deployers/reader.js';
import type { Kustomization } from '../graph/index.js';
import type { Repository } from '../repository.js';
import type { Unit } from '../unit.js';

/** A number is an index in `all`, since one unit may have several ids. */
interface Kept extends Pick<Deployment, 'folders' | 'hasDeployers'> {
  all: Unit[];
  units: number[];
  ids: [string, number][];
  remarks: [number, Remark[]][];
  kustomizations: Kustomization[];
}

const keyFor = (offline = false): unknown => ['units', offline];

/**
 * Only a plain run on a clone keeps its units. A copy of another commit is gone after the run, and
 * a config that the caller hands in is not among the observed files.
 */
function isOwnClone({ options }: Repository): boolean {
  return !options.origin && !options.config && options.followDeployers !== false;
}

/** `byId` is filled with every unit, those too that only lead to others. */
export async function recallDeployment(
  repo: Repository,
  byId: Map<string, Unit>,
): Promise<Deployment | undefined> {
  const kept = isOwnClone(repo) && (await repo.memory.recall<Kept>(keyFor(repo.options.offline)));
  if (!kept) return undefined;
  const unitAt = (index: number): Unit => kept.all[index] as Unit;
  repo.graph.restore(kept.kustomizations);
  for (const [id, index] of kept.ids) byId.set(id, unitAt(index));
  return {
    units: kept.units.map(unitAt),
    folders: kept.folders,
    hasDeployers: kept.hasDeployers,
    remarks: new Map(kept.remarks.map(([index, remarks]) => [unitAt(index), remarks])),
  };
}

export function keepDeployment(
  repo: Repository,
  { units, folders, hasDeployers, remarks }: Deployment,
  byId: ReadonlyMap<string, Unit>,
): void {
  if (!isOwnClone(repo) || !repo.memory.mayWrite) return;
  const all = [...new Set([...units, ...byId.values(), ...remarks.keys()])];
  // A generator's file or a source's overrides may add a password that no build has shown.
  if (holdsCredentials(all)) return;
  const indexes = new Map(all.map((unit, index) => [unit, index]));
  const indexOf = (unit: Unit): number => indexes.get(unit) as number;
  repo.memory.keep(keyFor(repo.options.offline), {
    all,
    units: units.map(indexOf),
    ids: [...byId].map(([id, unit]) => [id, indexOf(unit)]),
    folders,
    hasDeployers,
    remarks: [...remarks].map(([unit, list]) => [indexOf(unit), list]),
    kustomizations: repo.graph.plainNodes,
  } satisfies Kept);
}

export function forgetDeployment({ memory }: Repository): void {
  for (const offline of [true, false]) memory.forget(keyFor(offline));
}
