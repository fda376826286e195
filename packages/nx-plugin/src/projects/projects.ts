import type { ProjectConfiguration } from '@nx/devkit';
import { groupBy } from '@ws-shared/collections';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import type { Kustomization, Unit, Workspace } from '@ws-shared/workspace';
import { BASE_VARIABLE } from '../base.js';
import { cachedTarget } from './inputs.js';

/** The key under which a project's metadata lists the roots of the projects that it depends on. */
export const INCLUDES = 'kustomizeIncludes';

const VALIDATE = { executor: 'ws-shared:validate', inputs: [{ env: BASE_VARIABLE }], outputs: [] };

/**
 * Runs `validate --affected --base` whole. It sees what belongs to no project that is left, such
 * as a deleted unit or the pin. It is not cached, because it reads commits and asks the remote.
 */
export const CHANGE_PROJECT: ProjectConfiguration = {
  root: '.ws-shared/change',
  name: '@change',
  projectType: 'application',
  tags: ['kustomize:change'],
  targets: {
    validate: {
      ...VALIDATE,
      options: { change: true },
      cache: false,
      inputs: ['{workspaceRoot}/**/*', `{workspaceRoot}/${SUBMODULE_PATH}`],
      metadata: { description: 'Checks all that changed since the base, and the pin' },
    },
  },
};

/** A remote chart or a single file has no folder. Nx needs only a root that no other project has. */
function projectRoot({ graph }: Workspace, { path }: Unit): string {
  const isFolder = isWithin(path, '.') && graph.disk.at(path).type === 'folder';
  return isFolder ? path : `.ws-shared/units/${path.replaceAll('../', '')}`;
}

function projectName(path: string): string {
  return path === '.' ? 'root-kustomization' : path;
}

function kustomizationProject({ folder, kind, edges }: Kustomization): ProjectConfiguration {
  return {
    root: folder,
    name: projectName(folder),
    projectType: 'library',
    tags: [kind === 'Component' ? 'kustomize:component' : 'kustomize:base'],
    metadata: { technologies: ['kustomize'], [INCLUDES]: edges.map(({ path }) => path) },
  };
}

/** One project has all the deployments of a folder. */
async function unitProject(
  workspace: Workspace,
  units: [Unit, ...Unit[]],
): Promise<ProjectConfiguration> {
  const [{ path: overlay, source }] = units;
  const root = projectRoot(workspace, units[0]);
  const clusters = [...new Set(units.map(({ destination }) => destination.cluster))];
  // An overlay in no environment has no other target to check its references.
  const checks = clusters.includes(null) ? 'all' : 'own';
  const named = workspace.hasDeployers
    ? await workspace.select({ paths: [`./${overlay}`], isExact: checks === 'own' })
    : units;
  const checked = checks === 'all' ? [...named, ...workspace.context(named)] : named;
  const includes = units.flatMap((unit) => [
    ...(workspace.inputs(unit).kustomizations[0]?.edges ?? []).map(({ path }) => path),
    ...workspace.deciders(unit).map((decider) => projectRoot(workspace, decider)),
  ]);
  const undeployed = workspace.hasDeployers && units.some(({ isDeployed }) => !isDeployed);
  const outputFolder = root === '.' ? '' : `${root.replace('.ws-shared/units/', '')}/`;
  return {
    root,
    name: projectName(overlay),
    projectType: 'application',
    tags: ['kustomize:overlay', ...clusters.flatMap((name) => (name ? `environment:${name}` : []))],
    metadata: {
      technologies: [source.kind === 'helm' ? 'helm' : 'kustomize'],
      [INCLUDES]: [...new Set(includes)],
    },
    targets: {
      build: cachedTarget(workspace, units, {
        executor: 'ws-shared:build',
        options: { overlay, outputFile: `dist/manifests/${outputFolder}resources.yaml` },
        outputs: ['{options.outputFile}'],
        metadata: { description: 'Builds the overlay as its cluster gets it' },
      }),
      validate: cachedTarget(workspace, checked, {
        ...VALIDATE,
        options: { overlay, checks, ...(undeployed && { undeployed }) },
        metadata: { description: "Checks the overlay's own resources" },
      }),
    },
  };
}

function environmentProject(
  workspace: Workspace,
  name: string,
  units: readonly Unit[],
): ProjectConfiguration {
  const members = new Set(units.map((unit) => projectRoot(workspace, unit)));
  return {
    root: `.ws-shared/environments/${name}`,
    name: `@environment/${name}`,
    projectType: 'application',
    tags: ['kustomize:environment', `environment:${name}`],
    metadata: { technologies: ['kustomize'], [INCLUDES]: [...members] },
    targets: {
      validate: cachedTarget(workspace, [...units, ...workspace.context(units)], {
        ...VALIDATE,
        options: { env: name, checks: 'across' },
        metadata: { description: "Checks the environment's overlays against each other" },
      }),
    },
  };
}

/** Each project, with a file that it is inferred from. A kustomization that Nx ignores gives none. */
export async function inferProjects(
  workspace: Workspace,
  files: readonly string[],
): Promise<[string, ProjectConfiguration][]> {
  const { graph } = workspace;
  const visible = new Set(files);
  const fileFor = (unit: Unit): string | undefined =>
    [unit, ...workspace.deciders(unit)]
      .flatMap((one) => {
        const { kustomizations, files: read } = workspace.inputs(one);
        return kustomizations[0]?.file ?? read.map(({ path }) => path);
      })
      .find((file) => visible.has(file));

  const projects: [string, ProjectConfiguration][] = [];
  const byPath = groupBy(workspace.units, ({ path }) => path);
  for (const node of workspace.folders.map((folder) => graph.node(folder))) {
    if (byPath.has(node.folder) || !visible.has(node.file)) continue;
    projects.push([node.file, kustomizationProject(node)]);
  }
  for (const units of byPath.values()) {
    const file = fileFor(units[0]);
    if (file !== undefined) projects.push([file, await unitProject(workspace, units)]);
  }
  for (const [name, units] of groupBy(workspace.units, ({ destination }) => destination.cluster)) {
    const file = units.map(fileFor).find(Boolean);
    if (name !== null && file) projects.push([file, environmentProject(workspace, name, units)]);
  }
  return projects;
}
