import { loadConfig } from '@ws-shared/workspace/config';
import { diskTree } from '@ws-shared/scaffold/files';
import { planMigration, type Migration, type Target } from '@ws-shared/scaffold/migrate';
import { discover, findFiles, Graph } from '@ws-shared/workspace';
import { manifestFiles } from './manifest-files.js';
import { withTrialBuilds } from './trial-builds.js';

/** Gives the planner the repository's kustomizations and real builds. */
export function planRepository(
  root: string,
  paths: readonly string[],
  options: { target: Target; environment?: string },
): Promise<Migration> {
  const graph = new Graph(root);
  // Ignored overlays are not migrated, but they must not break either.
  const { folders } = discover(graph);
  const ignore = loadConfig(root).validate?.ignore ?? [];
  const yamlFiles = findFiles(graph.root, ['*.yaml', '*.yml']);
  const files = manifestFiles(graph, folders, yamlFiles, paths, ignore);
  const kustomizations = folders.map((folder) => graph.node(folder));
  return withTrialBuilds(graph.root, (build) =>
    planMigration(diskTree(graph.root), { ...options, files, yamlFiles, kustomizations, build }),
  );
}
