// All of a repository's units: what its deployers deploy, and the overlays that they do not.
import { compareText, groupBy } from '@ws-shared/collections';
import type { Outputs } from '../builds/outputs.js';
import { discover, overlaysOf } from '../graph/index.js';
import { overlayUnit } from '../overlays.js';
import type { Repository } from '../repository.js';
import type { Unit } from '../unit.js';
import { nameClusters } from './clusters.js';
import { Follower } from './follow.js';
import type { Deployment } from './reader.js';
import type { Tree } from './trees.js';
import { repositoryFinder } from './repositories.js';
import { findRootCandidates } from './roots.js';
import { scanForDeployers, type DeployerFile } from './scan.js';

/** Gives each unit the shortest id that no other has. Its first id stays valid too. */
function settleIds(units: readonly Unit[], outputs: Outputs): void {
  const details = [
    ({ deployer }: Unit) => deployer?.id,
    ({ destination }: Unit) => destination.cluster,
    ({ deployer }: Unit) => deployer?.field.join('.'),
    ({ id }: Unit) => id,
  ];
  const settle = (group: readonly Unit[], level: number, known: readonly unknown[]): void => {
    const [first, second] = group;
    const detail = details[level];
    if (first && (!second || !detail)) {
      first.id = known.length > 0 ? `${first.path} (${known.join(', ')})` : first.path;
    } else if (detail) {
      const parts = groupBy(group, detail);
      for (const [value, part] of parts)
        settle(part, level + 1, parts.size > 1 && value ? [...known, value] : known);
    }
  };
  const before = new Map(outputs.units);
  for (const group of groupBy(units, ({ path }) => path).values()) settle(group, 0, []);
  // A root that is no unit any more must still be found, although a unit now has its path as id.
  const kept = new Set(units);
  for (const unit of before.values())
    if (!kept.has(unit) && !unit.deployer) unit.id = `${unit.path} (root)`;
  for (const { deployer } of before.values()) {
    if (deployer === undefined) continue;
    deployer.unit = before.get(deployer.unit)?.id ?? deployer.unit;
    deployer.reads.units = deployer.reads.units.map((id) => before.get(id)?.id ?? id);
  }
  for (const unit of [...before.values(), ...units]) outputs.units.set(unit.id, unit);
}

/**
 * Without deployers of its own, a repository is its overlays, and the charts that those install.
 * A root that does not parse stays too, so that it is reported.
 */
function besideOverlays(
  repo: Repository,
  trees: readonly Tree[],
  scanned: readonly DeployerFile[],
): Unit[] {
  const broken = new Set(scanned.filter(({ isBroken }) => isBroken).map(({ file }) => file));
  return trees.flatMap(({ root, members }) => {
    const isIdle = members.length === 1 && root.source.kind !== 'kustomize';
    if (isIdle && !broken.has(root.path)) return [];
    const { destination } = overlayUnit(repo, root.path);
    return members.map(({ unit }) => {
      unit.isDeployed = false;
      unit.destination.cluster = destination.cluster;
      return unit;
    });
  });
}

export async function findUnits(repo: Repository, outputs: Outputs): Promise<Deployment> {
  const { graph, config, options } = repo;
  const discovery = discover(graph, repo.files, config.validate?.ignore ?? []);
  const overlays = overlaysOf(graph, config, discovery);
  const isFollowing = options.followDeployers !== false;
  const scanned = isFollowing ? await scanForDeployers(repo) : [];
  const candidates = isFollowing ? findRootCandidates(repo, discovery, overlays, scanned) : [];
  const findRepository =
    candidates.length > 0 ? await repositoryFinder(repo, scanned) : () => undefined;
  const follower = new Follower(repo, outputs, findRepository);
  await follower.follow(candidates);

  // A chart that deploys nothing with its own values is only ever given others.
  const trees = follower.trees.filter(
    ({ root, members }) => root.source.kind !== 'helm' || members.length > 1,
  );
  const all = trees.flatMap(({ members }) => members.map(({ unit }) => unit));
  const children = all.filter(({ deployer }) => deployer);
  const usesOwnFiles = (unit: Unit): boolean =>
    unit.source.kind !== 'helm' || repo.contents.paths(outputs.inputs(unit)).length > 0;
  const hasFaults = all.some((unit) =>
    follower.remarks.get(unit)?.some(({ problems }) => problems?.length),
  );
  const hasDeployers =
    children.some(usesOwnFiles) || hasFaults || (trees.length > 0 && overlays.length === 0);
  if (hasDeployers) nameClusters(config, trees);
  const reached = hasDeployers
    ? all.filter((unit) => !follower.adopted.has(unit))
    : besideOverlays(repo, trees, scanned);

  const included = new Set([
    ...reached.flatMap((unit) => outputs.inputs(unit).kustomizations.map(({ folder }) => folder)),
    ...reached.map(({ path }) => path),
    ...[...follower.adopted].map(({ path }) => path),
  ]);
  const roots = new Set(reached.map(({ path }) => path));
  const rest = overlays.filter((folder) => !(hasDeployers ? included : roots).has(folder));
  const units = [...reached, ...rest.map((folder) => overlayUnit(repo, folder))];
  settleIds(units, outputs);
  units.sort((a, b) => compareText(a.id, b.id));
  return { units, folders: discovery.folders, hasDeployers, remarks: follower.remarks };
}
