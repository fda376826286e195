import { cached, groupBy } from '@ws-shared/collections';
import type { Resource } from '@ws-shared/manifests';
import type { Workspace } from '@ws-shared/workspace';
import { environmentNamed } from '@ws-shared/workspace/config';
import { Draft, type FileTree } from '../../files/index.js';
import { environmentAt } from '../../overlays/environment.js';
import { readKustomization } from '../../overlays/kustomization.js';
import { useChart } from '../../overlays/use-chart.js';
import { readDocuments } from '../../yaml/documents.js';
import { prepareRelease } from '../edits.js';
import { giveUp, type Built, type Repository } from '../model.js';
import { deploymentTest } from './deployed.js';

function once<Value>(make: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => cached(known, key, () => make(key));
}

function indexBuild(resources: readonly Resource[]): Built {
  const byKind = groupBy(resources, ({ kind }) => kind);
  const byName = groupBy(resources, ({ kind, metadata }) => `${kind}/${metadata?.name}`);
  return {
    named: (kind, name) => byName.get(`${kind}/${name}`) ?? [],
    ofKind: (kind) => byKind.get(kind) ?? [],
  };
}

/** `joined` is the environment that overlays join if they are in none. */
export function readRepository(
  tree: FileTree,
  workspace: Workspace,
  folders: readonly string[],
  built: (folder: string) => readonly Resource[],
  joined?: string,
): Repository {
  const { config, graph } = workspace;
  const fluxUnits = workspace.units.filter(({ deployer }) => deployer?.tool === 'flux');
  const original = new Draft(tree);
  const asked = joined === undefined ? undefined : environmentNamed(config, joined);
  const releases = new Map<string, ReturnType<Repository['releases']>>();
  const nodes = folders.map((folder) => graph.node(folder));
  const buildable = new Set(nodes.flatMap((it) => (it.kind === 'Kustomization' ? it.folder : [])));
  const mentions = groupBy(
    nodes.flatMap(({ folder, edges, inputs }) =>
      [...edges, ...inputs].flatMap((it) => (it.role === 'chart' ? [] : { ...it, folder })),
    ),
    ({ path }) => path,
  );
  const uses = groupBy(
    folders.flatMap((user) =>
      graph.inputsOf(user).kustomizations.map(({ folder }) => ({ folder, user })),
    ),
    ({ folder }) => folder,
  );
  const above = (used: readonly string[]): string[] =>
    [...new Set(used.flatMap((it) => uses.get(it) ?? []).map(({ user }) => user))].sort();
  const isRoot = (folder: string): boolean => buildable.has(folder) && !mentions.has(folder);
  const environment = once((folder) => {
    if (!buildable.has(folder)) return undefined;
    return environmentAt(config, folder) ?? (isRoot(folder) ? asked : undefined);
  });
  const isDeployed = deploymentTest(original, workspace);
  const overlays = new Set(
    [...buildable].filter((it) => isRoot(it) || isDeployed(it) || environment(it)),
  );
  return {
    overlays: [...overlays],
    mentionsOf: (path) => mentions.get(path) ?? [],
    readers: (path) => [...new Set(mentions.get(path)?.map(({ folder }) => folder))],
    isRoot,
    above,
    overlaysAbove: (used) => above(used).filter((folder) => overlays.has(folder)),
    environment,
    builtByFlux: new Set(
      fluxUnits.flatMap((unit) =>
        workspace.inputs(unit).kustomizations.map(({ folder }) => folder),
      ),
    ),
    hasOnlyLocal: config.environments.length === 1,
    kustomization: once(
      (folder) =>
        readKustomization(original, folder) ?? giveUp(`${folder} is gone`, 'Run this again.'),
    ),
    documents: once((file) => {
      const text = original.read(file);
      return text === undefined ? undefined : readDocuments(text, file);
    }),
    built: once((folder) => indexBuild(built(folder))),
    releases: (home) =>
      cached(releases, home.folder, () => {
        const scratch = new Draft(tree);
        prepareRelease(scratch, home);
        return useChart(scratch, home.folder, home.environment);
      }),
  };
}
