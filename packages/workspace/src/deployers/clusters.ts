// Which units share a cluster, and what it is called.
import { posix } from 'node:path';
import { cached, groupBy } from '@ws-shared/collections';
import type { Config } from '../config/model.js';
import { environmentOf } from '../config/environments.js';
import type { Unit } from '../unit.js';
import type { Tree } from './trees.js';

/** The environment that `ws-shared.yaml` puts a path in. */
function declaredEnvironment(config: Config, path: string): string | undefined {
  const settings = environmentOf(config, path)?.settings;
  return settings?.builtIn === false ? settings.name : undefined;
}

/** The `<name>` of the innermost `overlays/<name>` or `clusters/<name>` that a folder lies under. */
function nameInPath(folder: string): string | undefined {
  const steps = folder.split('/');
  const index = steps
    .slice(0, -1)
    .findLastIndex((step) => step === 'overlays' || step === 'clusters');
  return index < 0 ? undefined : steps[index + 1];
}

export function rootName(
  config: Config,
  { path, source }: Pick<Unit, 'path' | 'source'>,
): string | undefined {
  const folder = source.kind === 'manifest' ? posix.dirname(path) : path;
  return (
    declaredEnvironment(config, path) ?? declaredEnvironment(config, folder) ?? nameInPath(folder)
  );
}

function sharedSteps(a: string, b: string): number {
  const others = b.split('/');
  const index = a.split('/').findIndex((step, at) => step !== others[at]);
  return index < 0 ? others.length : index;
}

/** The keys of the deployers in each group, which a tree is compared with before it joins. */
type GroupKeys = Map<Tree[], Set<string>>;

/** Adds a tree to the nearest of the groups that define none of its deployers, or starts a group. */
function join(groups: Tree[][], tree: Tree, groupKeys: GroupKeys): void {
  const keys = [...tree.deployerKeys];
  const fitting = groups.filter((group) => !keys.some((key) => groupKeys.get(group)?.has(key)));
  const nearness = (group: Tree[]): number =>
    Math.max(...group.map(({ root }) => sharedSteps(root.path, tree.root.path)));
  const [nearest] =
    fitting.length > 1 ? fitting.toSorted((a, b) => nearness(b) - nearness(a)) : fitting;
  const group = nearest ?? [];
  if (!nearest) groups.push(group);
  group.push(tree);
  for (const key of keys) cached(groupKeys, group, () => new Set<string>()).add(key);
}

/** Roots share a cluster unless they have different names or define the same deployer. */
export function groupTrees(trees: readonly Tree[]): Tree[][] {
  const keys: GroupKeys = new Map();
  const byName = groupBy(trees, ({ name }) => name);
  const named = [...byName].flatMap(([name, sharing]) => {
    const groups: Tree[][] = [];
    for (const tree of name === undefined ? [] : sharing) join(groups, tree, keys);
    return groups;
  });
  // With several named clusters, nothing says which of them another root belongs to.
  const open = named.length === 1 ? [...named] : [];
  for (const tree of byName.get(undefined) ?? []) join(open, tree, keys);
  return [...new Set([...named, ...open])];
}

function theOnly(names: readonly (string | undefined)[]): string | undefined {
  const distinct = new Set(names.filter((name) => name !== undefined));
  return distinct.size === 1 ? [...distinct][0] : undefined;
}

/** The first step of the root's path that tells it from its alternatives. */
function distinguishingName(path: string, others: readonly string[]): string {
  const shared = Math.max(0, ...others.map((other) => sharedSteps(path, other)));
  return (path.split('/')[shared] ?? posix.basename(path)).replace(/\.(?:ya?ml|json)$/, '');
}

/** The units of the trees, each with the name of its cluster. */
export function inNamedClusters(config: Config, trees: readonly Tree[]): Unit[] {
  const named: Unit[] = [];
  const groups = groupTrees(trees);
  const taken = new Set(trees.map(({ name }) => name));
  const claim = (...names: (string | undefined)[]): string => {
    const options = names.filter((name) => name !== undefined);
    let free = options.find((name) => !taken.has(name));
    for (let count = 2; free === undefined; count += 1) {
      if (!taken.has(`${options.at(-1)}-${count}`)) free = `${options.at(-1)}-${count}`;
    }
    taken.add(free);
    return free;
  };
  for (const group of groups) {
    const { name: folderName, root } = group[0] as Tree;
    const members = group.flatMap((tree) => tree.members);
    // `overlays/local/lab` is the environment lab if it has rivals in `local`, or deploys overlays for lab.
    const leaf = environmentOf(config, root.path)?.name;
    const rivals = groups
      .filter((other) => other !== group && other[0]?.name === folderName)
      .map((other) => other[0]?.root.path ?? '');
    const isLeafMeant =
      leaf !== folderName && members.some(({ unit }) => nameInPath(unit.path) === leaf);
    const isRenamed =
      folderName !== undefined &&
      !declaredEnvironment(config, root.path) &&
      (rivals.length > 0 || (leaf !== undefined && isLeafMeant));
    const given = isRenamed
      ? claim(rivals.length > 0 ? distinguishingName(root.path, rivals) : leaf)
      : folderName;
    const remotes = members.filter(({ unit }) => unit.deployer).map(({ remote }) => remote);
    // If a named root sends every unit to one destination, the root and that destination are one cluster.
    const isOneCluster = given !== undefined && new Set(remotes).size === 1;
    const otherRoots = groups
      .filter((other) => other !== group)
      .map((other) => other[0]?.root.path ?? '');
    for (const [remote, sharing] of groupBy(members, (member) =>
      isOneCluster ? undefined : member.remote,
    )) {
      const units = sharing.map(({ unit }) => unit);
      const inferred =
        theOnly(units.map(({ path }) => declaredEnvironment(config, path))) ??
        theOnly(units.map(({ path }) => nameInPath(path)));
      const isAddress = remote?.includes('://') === true;
      const destination = remote?.replace(/^\w+:\/\/|\/+$/g, '');
      const name =
        remote === undefined
          ? (given ??
            claim(
              inferred,
              otherRoots.length > 0 ? distinguishingName(root.path, otherRoots) : 'default',
            ))
          : claim(
              isAddress ? inferred : undefined,
              destination,
              given && `${given}-${destination}`,
            );
      for (const unit of units) {
        const cluster = declaredEnvironment(config, unit.path) ?? name;
        named.push({ ...unit, destination: { ...unit.destination, cluster } });
      }
    }
  }
  return named;
}
