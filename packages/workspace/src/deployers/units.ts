// All of a repository's units: what its deployers deploy, and the overlays that they do not.
import { compareText } from '@ws-shared/collections';
import type { Builds } from '../builds/builds.js';
import { discover, overlaysOf } from '../graph/index.js';
import { overlayUnit } from '../overlays.js';
import type { Repository } from '../repository.js';
import type { Unit } from '../unit.js';
import { inNamedClusters } from './clusters.js';
import type { Deployment } from './deployment.js';
import { finishUnits } from './finish.js';
import { Follower } from './follow.js';
import { repositoryFinder } from './repositories.js';
import { findRootCandidates } from './roots.js';
import { scanForDeployers, type DeployerFile } from './scan.js';
import { unitsSetAside } from './set-aside.js';
import { isReached, reachedFiles, type Tree } from './trees.js';

/**
 * Without deployers of its own, a repository is its overlays, and the charts that those install.
 * A root that does not parse stays too, so that it is reported.
 */
function besideOverlays(
  repo: Repository,
  trees: readonly Tree[],
  scanned: readonly DeployerFile[],
): Unit[] {
  const broken = new Set(scanned.filter(({ flaw }) => flaw).map(({ file }) => file));
  return trees.flatMap(({ root, members }) => {
    const isIdle = members.length === 1 && root.source.kind !== 'kustomize';
    if (isIdle && !broken.has(root.path)) return [];
    const { cluster } = overlayUnit(repo, root.path).destination;
    return members.map(({ unit }) => ({
      ...unit,
      destination: { ...unit.destination, cluster },
      isDeployed: false,
    }));
  });
}

/** `builds` builds the drafts that hold deployers. It knows none of them afterwards. */
export async function findUnits(repo: Repository, builds: Builds): Promise<Deployment> {
  const { graph, config, options } = repo;
  const discovery = discover(graph, repo.files, config.validate?.ignore ?? []);
  const overlays = overlaysOf(graph, config, discovery);
  const isFollowing = options.followDeployers !== false;
  const scanned = isFollowing ? await scanForDeployers(repo) : [];
  const { candidates, guessed } = isFollowing
    ? findRootCandidates(repo, discovery, overlays, scanned)
    : { candidates: [], guessed: [] };
  const repositories = candidates.length > 0 ? await repositoryFinder(repo, scanned) : undefined;
  const follower = new Follower(repo, builds, repositories?.find ?? (() => undefined));
  await follower.follow(candidates);

  // A chart that deploys nothing with its own values is only ever given others.
  const trees = follower.trees.filter(
    ({ root, members }) => root.source.kind !== 'helm' || members.length > 1,
  );
  const all = trees.flatMap(({ members }) => members.map(({ unit }) => unit));
  const children = all.filter(({ deployer }) => deployer);
  const usesOwnFiles = (unit: Unit): boolean =>
    !['helm', 'generated'].includes(unit.source.kind) ||
    repo.disk.paths(builds.inputs(unit)).length > 0;
  // A deployer that does not work, or whose path was not checked, was meant for this repository too.
  const hasFailedDeployers = all.some(({ id }) =>
    follower.deployerFindings
      .get(id)
      ?.some(
        ({ problems, unseen }) =>
          problems?.length || unseen?.some(({ cause }) => cause === 'skipped'),
      ),
  );
  const hasDeployers =
    children.some(usesOwnFiles) ||
    hasFailedDeployers ||
    (trees.length > 0 && overlays.length === 0);
  const reached = hasDeployers
    ? inNamedClusters(config, trees).filter(({ id }) => !follower.adopted.has(id))
    : besideOverlays(repo, trees, scanned);

  const included = new Set([
    ...reached.flatMap((unit) => builds.inputs(unit).kustomizations.map(({ folder }) => folder)),
    ...reached.map(({ path }) => path),
    ...[...follower.adopted].map((id) => builds.unit(id).path),
  ]);
  const roots = new Set(reached.map(({ path }) => path));
  const rest = overlays.filter((folder) => !(hasDeployers ? included : roots).has(folder));

  const files = reachedFiles(
    guessed.length > 0 ? trees.flatMap(({ members }) => members) : [],
    builds,
  );
  const unreached = guessed.filter(({ candidate }) => !isReached(graph, candidate, files));
  const guesses = [
    ...new Map(unreached.map(({ guess }) => [guess.path, guess])).values(),
    ...(repositories?.guesses.values() ?? []),
  ].sort((a, b) => compareText(a.path, b.path) || compareText(a.reason, b.reason));
  const covered = new Set([...included, ...discovery.folders]);
  const drafts = [
    ...reached,
    ...rest.map((folder) => overlayUnit(repo, folder)),
    ...(hasDeployers ? await unitsSetAside(follower, unreached, covered) : []),
  ];
  const finished = finishUnits(drafts, (id) => builds.unit(id), follower.deployerFindings);
  builds.units.clear();
  return { ...finished, folders: discovery.folders, hasDeployers, setAside: guesses };
}
