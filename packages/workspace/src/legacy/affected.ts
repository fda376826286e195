import { lstatSync } from 'node:fs';
import { posix } from 'node:path';
import { CONFIG_FILE, isWithin, KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { readKustomization, type Graph } from '../graph/index.js';
import { affectedBy as affectedUnits } from '../affected/affected.js';
import { Workspace } from '../workspace.js';
import type { Repository } from './repository.js';
import type { Changes } from '../affected/changes.js';

export interface Affected {
  path: string;
  /** The changed inputs, as paths, then any other reason, as a sentence. */
  because: string[];
}

function foldersAbove(path: string): string[] {
  const steps = path.split('/');
  return steps.slice(1).map((_, index) => steps.slice(0, index + 1).join('/'));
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

function watchedBy(graph: Graph, folder: string): Watched {
  const { files, folders, links, kustomizations } = graph.inputsOf(folder);
  const inCharts = folders.flatMap(({ path }) => graph.disk.filesUnder(path));
  const linked = inCharts.filter(({ link }) => link);
  const named = [...files, ...folders].map(({ path }) => graph.disk.locate('.', path));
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

/** The overlays whose result may differ because of the changes. */
function affectedOverlays(
  { graph, overlays }: Pick<Repository, 'graph' | 'overlays'>,
  changed: readonly string[],
  { ignored = [], formerKustomizations = new Map() }: Partial<Changes> = {},
): Affected[] {
  const changedAt = pathFinder(changed);
  const ignoredAt = pathFinder(ignored);
  // A link may be one step of a longer way, so any that changed counts for all that use links.
  const changedLinks = changed.filter((path) => isLink(graph, path));
  const released = newlyReleased(graph, formerKustomizations);

  return overlays.flatMap((folder) => {
    const { paths, hasLinks, missing } = watchedBy(graph, folder);
    const because = [
      ...[...paths, CONFIG_FILE].flatMap(changedAt),
      ...(hasLinks ? changedLinks : []),
      // What the link led to may have gone with this change.
      ...missing
        .filter((path) => [...foldersAbove(path), path].some((step) => isLink(graph, step)))
        .map((path) => `${path} is missing behind a symbolic link`),
      ...paths.flatMap(ignoredAt).map((path) => `git ignores ${path}, so it may have changed`),
      ...graph
        .inputsOf(folder)
        .kustomizations.flatMap((node) => node.inputs)
        .filter(({ path }) => !isWithin(path, '.'))
        .map(({ path }) => `${path} is outside the repository, so it may have changed`),
      graph.inputsOf(folder).volatile ?? [],
      released.get(folder) ?? [],
    ].flat();
    return because.length > 0 ? [{ path: folder, because: [...new Set(because)] }] : [];
  });
}

export function affectedBy(
  ...args: Parameters<typeof affectedUnits>
): ReturnType<typeof affectedUnits>;
export function affectedBy(...args: Parameters<typeof affectedOverlays>): Affected[];
export function affectedBy(
  first: Workspace | Pick<Repository, 'graph' | 'overlays'>,
  changed: readonly string[],
  rest?: Partial<Changes>,
): Affected[] {
  return first instanceof Workspace
    ? affectedUnits(first, changed, rest)
    : affectedOverlays(first, changed, rest);
}
