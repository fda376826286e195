// The units that are reached from each root, while deployers are being followed.
import { cached } from '@ws-shared/collections';
import { resourceId, type Resource } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import type { Builds } from '../builds/builds.js';
import type { Graph } from '../graph/index.js';
import type { Repository } from '../repository.js';
import type { Deployer, Unit, UnitObject } from '../unit.js';
import type { DeployerReader, UnitDraft } from './reader.js';

/** A chart of Applications may be nested in itself with other values, but not without end. */
const MAX_REPEATS = 5;
const INSTALLS_DEPLOYER = /\bargocd-cm\b|\bargo-cd\b|\bgotk-components\b|\bFluxInstance\b/;

/** A root and all that is reached from it. */
export interface Tree {
  root: Unit;
  /** The cluster that the root's place names, if it does. */
  name: string | undefined;
  members: Member[];
  /** The keys of the deployers that have been read. */
  deployerKeys: Set<string>;
}

export interface Member {
  unit: Unit;
  tree: Tree;
  parent?: Member;
  /** The `deployerKey` of the deployer that made the unit. */
  key?: string;
  /** The unit's destination, if that is not the root's cluster. */
  remote?: string;
  /** The objects in the unit's output, once it is built. */
  objects?: UnitObject[];
}

/** A deployer that is still to be read. */
export interface Pending {
  member: Member;
  resource: Resource;
  reader: DeployerReader;
  patience?: number;
}

/** Identifies a deployer in its cluster, so that two definitions of it have one key. */
export function deployerKey({ resource: { kind, metadata }, reader, member }: Pending): string {
  const namespace = metadata?.namespace ?? (reader.tool === 'argocd' ? 'argocd' : '');
  return [member.remote, kind, namespace, metadata?.name].join('/');
}

export function childMember(
  pending: Pending,
  draft: UnitDraft,
  reads: Deployer['reads'],
  secrets: readonly string[],
): Member {
  const { member, resource, reader } = pending;
  const {
    source,
    namespace,
    cluster,
    field,
    project,
    remoteProject,
    createsNamespace,
    syncOptions,
    generated,
    deployerId,
    ...rest
  } = draft;
  const id = deployerId ?? resourceId(resource);
  const place = source.kind === 'helm' ? source.chart : source;
  const unit: Unit = {
    ...rest,
    ...(rest.holdsSecrets && { secrets: [...(member.unit.secrets ?? []), ...secrets] }),
    // The lasting id depends on the other units, which are not known yet.
    id: [member.tree.root.path, member.remote, id, ...field].join(' '),
    path: 'path' in place ? place.path : id,
    source,
    destination: { cluster: cluster ?? member.unit.destination.cluster, namespace },
    deployer: {
      unit: member.unit.id,
      resource,
      tool: reader.tool,
      id,
      field,
      project,
      remoteProject,
      createsNamespace,
      syncOptions,
      ...(generated && { generated }),
      reads,
    },
    isDeployed: true,
  };
  return {
    unit,
    tree: member.tree,
    parent: member,
    key: deployerKey(pending),
    remote: cluster ?? member.remote,
  };
}

/** The files and charts that deployed units read, each with the trees that it is in. */
export function reachedFiles(members: readonly Member[], builds: Builds): Map<string, Set<Tree>> {
  const reached = new Map<string, Set<Tree>>();
  for (const { unit, tree } of members.filter(({ parent }) => parent)) {
    const { files, folders } = builds.inputs(unit);
    for (const { path } of [...files, ...folders])
      cached(reached, path, () => new Set<Tree>()).add(tree);
  }
  return reached;
}

/** Whether a deployer deploys what would otherwise be a root. */
export function isReached(
  graph: Graph,
  { source, path }: Pick<Unit, 'source' | 'path'>,
  reached: ReadonlyMap<string, Set<Tree>>,
  counts: (tree: Tree) => boolean = () => true,
): boolean {
  const has = (file: string): boolean => [...(reached.get(file) ?? [])].some(counts);
  if (source.kind !== 'kustomize') return has(path);
  // Argo CD may deploy the same manifests as a directory, and pass over their kustomization.
  const manifests = graph.inputsOf(path).files.filter(({ role }) => role === 'resource');
  return (
    has(graph.node(path).file) || (manifests.length > 0 && manifests.every((one) => has(one.path)))
  );
}

function lineage(member: Member): Member[] {
  return member.parent ? [...lineage(member.parent), member] : [member];
}

const deployerIds = (chain: readonly Member[]): string[] =>
  chain.flatMap(({ unit }) => unit.deployer?.id ?? []);

/**
 * A deployer may deploy itself, and the installation of Argo CD or Flux may hold the deployer that
 * leads to it. Any other cycle is refused, since its deployers cannot be removed or changed safely.
 */
export function refuseCycle(
  pending: Pending,
  { repo, builds }: { repo: Repository; builds: Builds },
): void {
  const { member, resource } = pending;
  const key = deployerKey(pending);
  if (member.key === key || !member.tree.deployerKeys.has(key)) return;
  const chain = lineage(member);
  const start = chain.findIndex((one) => one.key === key);
  const cycle = chain.slice(start);
  const installs = ({ unit }: Member): boolean =>
    repo.disk.mentions(builds.inputs(unit), INSTALLS_DEPLOYER);
  if (start < 0 || cycle.some(installs)) return;
  throw new Refusal({
    file: builds.locator.trace({ unit: member.unit.id, resource }).locate([]).file,
    message: `these deployers form a cycle: ${[...deployerIds(cycle), resourceId(resource)].join(' → ')}`,
    fix: `Move ${resourceId(resource)} out of ${member.unit.path}, to a file that is applied by hand.`,
  });
}

/** Refuses a cycle in which each deployer has a new name. */
export function refuseEndless(member: Member, builds: Builds): Member {
  const files = ({ unit }: Member): string =>
    builds
      .inputs(unit)
      .files.map(({ path }) => path)
      .join();
  const chain = lineage(member);
  const repeats = chain.filter(
    (one) => one.unit.path === member.unit.path && files(one) === files(member),
  );
  if (repeats.length <= MAX_REPEATS) return member;
  throw new Refusal({
    file: member.unit.path,
    message: `its deployers form a cycle that never ends: ${deployerIds(chain).join(' → ')} → …`,
    fix: 'Stop it from deploying itself under a new name each time.',
  });
}
