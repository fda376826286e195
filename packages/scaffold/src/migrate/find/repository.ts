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
import type { Includes } from './includes.js';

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
  includes: Includes,
  built: (folder: string) => readonly Resource[],
  joined?: string,
): Repository {
  const { config } = workspace;
  const fluxUnits = workspace.units.filter(({ deployer }) => deployer?.tool === 'flux');
  const original = new Draft(tree);
  const asked = joined === undefined ? undefined : environmentNamed(config, joined);
  const releases = new Map<string, ReturnType<Repository['releases']>>();
  return {
    includes,
    builtByFlux: new Set(
      fluxUnits.flatMap((unit) =>
        workspace.inputs(unit).kustomizations.map(({ folder }) => folder),
      ),
    ),
    hasOnlyLocal: config.environments.length === 1,
    environment: once((folder) => {
      if (includes.node(folder)?.kind !== 'Kustomization') return undefined;
      return environmentAt(config, folder) ?? (includes.isRoot(folder) ? asked : undefined);
    }),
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
