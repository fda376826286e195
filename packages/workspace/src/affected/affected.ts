import { lstatSync } from 'node:fs';
import { posix } from 'node:path';
import { memoized } from '@ws-shared/collections';
import { CONFIG_FILE, isWithin, KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { readKustomization, type Graph, type Inputs } from '../graph/index.js';
import { foldersAbove } from '../repository.js';
import { MANIFEST_NAME } from '../sources/manifests.js';
import type { Unit } from '../unit.js';
import { unitIdentity, type Workspace } from '../workspace.js';
import type { Changes } from './changes.js';

export interface Affected {
  unit: Unit;
  path: string;
  /** The changed inputs, as paths, then any other reason, as a sentence. */
  because: string[];
  /** The reasons that are edits to its own files or its deployer, and not just what may differ. */
  changes: string[];
}

/** Gives the listed paths that are an input, lie below it or contain it. */
function pathFinder(paths: readonly string[]): (input: string) => string[] {
  const exact = new Set(paths);
  const below = new Map<string, string[]>();
  for (const path of paths) {
    for (const folder of foldersAbove(path)) {
      if (!below.get(folder)?.push(path)) below.set(folder, [path]);
    }
  }
  return (input) => [
    ...[...foldersAbove(input), input].filter((path) => exact.has(path)),
    ...(input === '.' ? paths : (below.get(input) ?? [])),
  ];
}

interface Watched {
  paths: string[];
  hasLinks: boolean;
  missing: string[];
}

function watchedBy(graph: Graph, { files, folders, links, kustomizations }: Inputs): Watched {
  const inCharts = folders.flatMap(({ path }) => graph.disk.filesUnder(path));
  const linked = inCharts.filter(({ link }) => link);
  const named = [...files, ...folders].map(({ path }) => graph.disk.at(path));
  const paths = [
    ...[...named, ...linked].map(({ path }) => path),
    ...kustomizations.flatMap((node) => [
      ...KUSTOMIZATION_FILES.map((name) => posix.join(node.folder, name)),
      ...node.remotes.flatMap(({ chart }) => chart?.unpacksTo ?? []),
    ]),
  ];
  const missing = [...named, ...inCharts]
    .filter(({ type }) => type === 'missing')
    .map(({ path }) => path);
  return { paths, hasLinks: links.length + linked.length > 0, missing };
}

function isLink(graph: Graph, path: string): boolean {
  try {
    return lstatSync(graph.disk.absolute(path)).isSymbolicLink();
  } catch {
    return false;
  }
}

/** A base that nothing includes any more is built from now on, although it did not change. */
function newlyReleased(graph: Graph, former: Changes['formerKustomizations']): Map<string, string> {
  const released = new Map<string, string>();
  for (const [folder, text] of former) {
    const kept = graph.has(folder) ? graph.node(folder).edges.map(({ path }) => path) : [];
    for (const { path } of readKustomization(graph.disk, folder, text).edges) {
      if (kept.includes(path)) continue;
      for (const node of graph.inputsOf(path).kustomizations) {
        released.set(node.folder, `${folder} no longer includes it`);
      }
    }
  }
  return released;
}

export interface Comparison extends Partial<Changes> {
  /** The repository before the changes. It shows exactly which units their deployers changed. */
  before?: Workspace;
  /** Default: all of the workspace's. */
  units?: readonly Unit[];
}

/** Tells why a unit's own files may give another output. */
function inputChanges(
  workspace: Workspace,
  changed: readonly string[],
  ignored: readonly string[],
): (unit: Unit) => string[] {
  const { graph } = workspace;
  const changedAt = pathFinder(changed);
  const ignoredAt = pathFinder(ignored);
  // A link may be one step of a longer way, so any that changed counts for all that use links.
  const changedLinks = changed.filter((path) => isLink(graph, path));
  return memoized((unit: Unit) => {
    const inputs = workspace.inputs(unit);
    const { paths, hasLinks, missing } = watchedBy(graph, inputs);
    const removed = (inputs.listed ?? []).flatMap(({ path, recurse }) =>
      changedAt(path).filter((file) => {
        const isInside = MANIFEST_NAME.test(file) && (recurse || posix.dirname(file) === path);
        return (
          graph.disk.at(path).type === 'missing' ||
          (isInside && graph.disk.at(file).type === 'missing')
        );
      }),
    );
    return [
      ...[...paths, CONFIG_FILE].flatMap(changedAt),
      ...removed,
      ...(hasLinks ? changedLinks : []),
      // What the link led to may have gone with this change.
      ...missing
        .filter((path) => [...foldersAbove(path), path].some((step) => isLink(graph, step)))
        .map((path) => `${path} is missing behind a symbolic link`),
      ...paths.flatMap(ignoredAt).map((path) => `git ignores ${path}, so it may have changed`),
      ...[...inputs.files, ...inputs.folders]
        .filter(({ path }) => !isWithin(path, '.'))
        .map(({ path }) => `${path} is outside the repository, so it may have changed`),
      ...(inputs.volatile === undefined ? [] : [inputs.volatile]),
    ];
  });
}

/** The units whose result may differ because of the changes. */
export function affectedBy(
  workspace: Workspace,
  changed: readonly string[],
  {
    ignored = [],
    formerKustomizations = new Map(),
    before,
    units = workspace.units,
  }: Comparison = {},
): Affected[] {
  const ownChanges = inputChanges(workspace, changed, ignored);
  const changedAt = pathFinder(changed);
  const released = newlyReleased(workspace.graph, formerKustomizations);
  const former = new Map(before?.units.map((unit) => [unitIdentity(unit), unit]));

  // The units of one ApplicationSet share their reads, which may be thousands of paths.
  const changedReads = memoized((paths: readonly string[]) => paths.flatMap(changedAt));

  const deployerChanges = (unit: Unit): string[] => {
    if (before === undefined) {
      const deciders = workspace.deciders(unit);
      const asked = [unit, ...deciders].flatMap(({ deployer }) =>
        deployer ? changedReads(deployer.reads.paths) : [],
      );
      return [...deciders.flatMap(ownChanges), ...asked];
    }
    if (
      !workspace.hasDeployers &&
      !before.hasDeployers &&
      !unit.deployer &&
      !workspace.inputs(unit).usesHelm
    )
      return [];
    const old = former.get(unitIdentity(unit));
    if (old === undefined)
      return [unit.deployer ? `${unit.deployer.id} now deploys it` : 'it is now checked by itself'];
    // A file that it no longer reads may be gone, and so be among the inputs of neither.
    const dropped = before.inputs(old).files.flatMap(({ path }) => changedAt(path));
    const isSame = before.fingerprint(old) === workspace.fingerprint(unit);
    return [
      ...dropped,
      ...(isSame ? [] : [`${unit.deployer?.id ?? 'the way that it is deployed'} changed`]),
    ];
  };
  const edited = new Set(changed.filter((path) => path !== CONFIG_FILE));
  return units.flatMap((unit) => {
    const own = ownChanges(unit);
    const others = [
      deployerChanges(unit),
      (!unit.deployer && released.get(unit.path)) || [],
    ].flat();
    const because = [...new Set([...own, ...others])];
    const changes = [...own.filter((path) => edited.has(path)), ...others];
    return because.length > 0 ? [{ unit, path: unit.path, because, changes }] : [];
  });
}
