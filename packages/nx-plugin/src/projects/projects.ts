import type { ProjectConfiguration } from '@nx/devkit';
import type { Inputs, Kustomization } from '@ws-shared/workspace';
import { cachingOf } from './inputs.js';

/** The key under which a project's metadata lists the folders that it depends on. */
export const INCLUDES = 'kustomizeIncludes';

export function kustomizationProject({ folder, kind, edges }: Kustomization): ProjectConfiguration {
  return {
    root: folder,
    name: folder === '.' ? 'root-kustomization' : folder,
    projectType: 'library',
    tags: [kind === 'Component' ? 'kustomize:component' : 'kustomize:base'],
    metadata: { technologies: ['kustomize'], [INCLUDES]: edges.map(({ path }) => path) },
  };
}

export function withRootTargets(
  project: ProjectConfiguration,
  built: Inputs,
  checked: readonly Inputs[],
  environment?: string,
): ProjectConfiguration {
  const overlay = project.root;
  return {
    ...project,
    projectType: 'application',
    tags: [
      'kustomize:overlay',
      ...(environment === undefined ? [] : [`environment:${environment}`]),
    ],
    targets: {
      build: {
        executor: 'ws-shared:build',
        options: {
          overlay,
          outputFile: `dist/manifests/${overlay === '.' ? '' : `${overlay}/`}resources.yaml`,
        },
        outputs: ['{options.outputFile}'],
        ...cachingOf([built]),
        metadata: { description: 'Builds the overlay with kustomize' },
      },
      validate: {
        executor: 'ws-shared:validate',
        options: { overlay, checks: environment === undefined ? 'all' : 'own' },
        outputs: [],
        ...cachingOf(checked),
        metadata: { description: "Checks the overlay's own resources" },
      },
    },
  };
}

/** It has no folder: Nx needs only a root that no other project has. */
export function environmentProject(
  environment: string,
  overlays: string[],
  builds: readonly Inputs[],
): ProjectConfiguration {
  return {
    root: `.ws-shared/environments/${environment}`,
    name: `@environment/${environment}`,
    projectType: 'application',
    tags: ['kustomize:environment', `environment:${environment}`],
    metadata: { technologies: ['kustomize'], [INCLUDES]: overlays },
    targets: {
      validate: {
        executor: 'ws-shared:validate',
        options: { env: environment, checks: 'across' },
        outputs: [],
        ...cachingOf(builds),
        metadata: { description: "Checks the environment's overlays against each other" },
      },
    },
  };
}
