import type { TargetConfiguration } from '@nx/devkit';
import { CONFIG_FILE, isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import type { Inputs } from '@ws-shared/workspace';

type NxInput = NonNullable<TargetConfiguration['inputs']>[number];

function literal(path: string): string {
  return path.replace(/[\\*?[\]{}()!|]/g, '\\$&');
}

/**
 * Read from disk, because Nx's own file list lacks the submodule's files and ignored ones such as
 * a generator's `.env`. So an uncommitted edit in the submodule is a cache miss.
 */
function onDisk(glob: string): NxInput {
  return { fileset: `{workspaceRoot}/${glob}`, includeIgnored: true };
}

/** The cache settings of a target that builds these overlays. */
export function cachingOf(
  builds: readonly Inputs[],
): Pick<TargetConfiguration, 'cache' | 'inputs'> {
  const globs = new Set([CONFIG_FILE]);
  for (const { files, folders, links } of builds) {
    for (const { path } of files) globs.add(literal(path));
    for (const { path } of folders) globs.add(`${literal(path)}/**/*`);
    for (const { link } of links) if (link !== undefined) globs.add(literal(link));
  }
  const inside = [...globs].filter((glob) => isWithin(glob, '.'));
  const inputs: NxInput[] = [...inside.map(onDisk), { runtime: 'kustomize version' }];
  if (builds.some(({ usesHelm }) => usesHelm)) inputs.push({ runtime: 'helm version --short' });
  // To git, and so to `nx affected`, a pin changes this one path.
  if (builds.some(({ usesSubmodule }) => usesSubmodule))
    inputs.push(`{workspaceRoot}/${SUBMODULE_PATH}`);
  const isDetermined = inside.length === globs.size && builds.every(({ volatile }) => !volatile);
  return { cache: isDetermined, inputs };
}
