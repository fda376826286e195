import picomatch from 'picomatch';
import type { Config } from '../config/model.js';
import { environmentOf } from '../config/environments.js';
import { kustomizationFolders } from './discover.js';
import type { Graph } from './graph.js';

export interface Discovery {
  /** The folders of the repository's own kustomizations and components, sorted. */
  folders: string[];
  /** The kustomizations that nothing includes, components aside. */
  roots: string[];
}

/** Whether a path is, or lies below, one that the globs match. */
export function ignoreMatcher(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs.map((glob) => glob.replace(/^\.?\/|\/+$/g, '') || '.');
  return picomatch([...patterns, ...patterns.map((glob) => `${glob}/**`)], { dot: true });
}

export function discover(
  graph: Graph,
  files: readonly string[],
  ignore: readonly string[] = [],
): Discovery {
  const isIgnored = ignoreMatcher(ignore);
  const all = kustomizationFolders(files).filter((folder) => graph.has(folder));
  const included = new Set<string>();
  for (const folder of all) {
    const ignored = isIgnored(folder);
    for (const { path } of graph.node(folder).edges) {
      // An ignored overlay's base stays a base, but an ignored example hides no overlay.
      if (!ignored || !path.split('/').slice(0, -1).includes('overlays')) included.add(path);
    }
  }

  const folders = all.filter((folder) => !isIgnored(folder));
  const buildable = folders.filter((folder) => graph.node(folder).kind === 'Kustomization');
  const roots = buildable.filter((folder) => !included.has(folder));
  const reach = (folder: string): string[] =>
    graph.inputsOf(folder).kustomizations.map((node) => node.folder);
  const reached = new Set(roots.flatMap(reach));
  // Kustomizations that include each other have no root, and must not go unseen.
  for (const folder of buildable) {
    if (reached.has(folder) || graph.inputsOf(folder).cycle === undefined) continue;
    roots.push(folder);
    for (const member of reach(folder)) reached.add(member);
  }
  return { folders, roots: roots.sort() };
}

/**
 * The roots, and each overlay of a declared environment that no root of that environment includes:
 * `overlays/staging` is deployed even though `overlays/prod` is built on it.
 */
export function overlaysOf(graph: Graph, config: Config, { folders, roots }: Discovery): string[] {
  const overlays = new Set(roots);
  const declared = (folder: string): string | undefined => {
    const settings = environmentOf(config, folder)?.settings;
    return settings?.builtIn === false ? settings.name : undefined;
  };
  const members = folders.filter(
    (folder) => declared(folder) && graph.node(folder).kind === 'Kustomization',
  );
  const covered = new Set(
    members.flatMap((folder) =>
      graph
        .inputsOf(folder)
        .kustomizations.slice(1)
        .map((node) => node.folder)
        .filter((included) => declared(included) === declared(folder)),
    ),
  );
  for (const folder of members) if (!covered.has(folder)) overlays.add(folder);
  return [...overlays].sort();
}
