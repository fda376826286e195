import { posix } from 'node:path';
import type { CreateNodes, CreateNodesResultArray, ProjectConfiguration } from '@nx/devkit';
import { environmentOf, loadConfig } from '@ws-shared/workspace/config';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { overlaysOf, discover, Graph } from '@ws-shared/workspace';
import { refuseOldNx } from '../nx-version.js';
import { middlewareSources } from './middlewares.js';
import { environmentProject, kustomizationProject, withRootTargets } from './projects.js';

/** Each project, under the file that it is inferred from. */
function projectsOf(
  files: readonly string[],
  workspaceRoot: string,
): [string, ProjectConfiguration][] {
  refuseOldNx(workspaceRoot);
  const config = loadConfig(workspaceRoot);
  const graph = new Graph(workspaceRoot);
  const discovery = discover(graph, config.validate?.ignore ?? []);
  const roots = new Set(overlaysOf(graph, config, discovery));
  const withMiddlewares = middlewareSources(graph, [...roots]);
  const visibleToNx = new Map(files.map((file) => [posix.dirname(file), file]));

  const projects: [string, ProjectConfiguration][] = [];
  const environments = new Map<string, { file: string; overlays: string[] }>();
  for (const folder of discovery.folders) {
    const file = visibleToNx.get(folder);
    if (file === undefined) continue;
    const project = kustomizationProject(graph.node(folder));
    if (!roots.has(folder)) {
      projects.push([file, project]);
      continue;
    }
    const environment = environmentOf(config, folder)?.name;
    const inputs = graph.inputsOf(folder);
    // An overlay in no environment has no other target to check its references.
    const checked = environment === undefined ? withMiddlewares([inputs]) : [inputs];
    projects.push([file, withRootTargets(project, inputs, checked, environment)]);
    if (environment === undefined) continue;
    const members = environments.get(environment) ?? { file, overlays: [] };
    members.overlays.push(folder);
    environments.set(environment, members);
  }
  for (const [name, { file, overlays }] of environments) {
    const builds = withMiddlewares(overlays.map((folder) => graph.inputsOf(folder)));
    projects.push([file, environmentProject(name, overlays, builds)]);
  }
  return projects;
}

export const createNodes: CreateNodes = [
  `**/{${KUSTOMIZATION_FILES.join(',')}}`,
  (files, _options, { workspaceRoot }): CreateNodesResultArray =>
    projectsOf(files, workspaceRoot).map(([file, project]) => [
      file,
      { projects: { [project.root]: project } },
    ]),
];
