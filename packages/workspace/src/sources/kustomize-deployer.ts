// What stops Argo CD or Flux before it runs kustomize.
import { posix } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import type { KustomizeSource } from '../unit.js';
import { missingPath, type BuildContext, type UnitProblem } from './source.js';

/** What would stop the deployer before it runs kustomize. */
export function deployerProblems(source: KustomizeSource, context: BuildContext): UnitProblem[] {
  const { path, edits, options, editsAt = [] } = source;
  const { repo, inputs, unit } = context;
  if (unit.deployer === undefined) return [];
  const missing = missingPath(context, path, 'path');
  if (missing.length > 0) return missing;
  if (!repo.graph.has(path) && !edits?.resources) {
    return [{ message: `${path} has no kustomization.yaml`, fix: 'Add one, or correct the path.' }];
  }
  const submodule = source.unfetchedSubmodules?.find((folder) =>
    inputs.files.some((file) => isWithin(file.path, folder)),
  );
  if (submodule !== undefined) {
    const message = `${path} reads the submodule ${submodule}, which Flux does not fetch`;
    return [{ message, fix: 'Set recurseSubmodules: true in the GitRepository.' }];
  }
  const withHelm = inputs.kustomizations.find(({ usesHelm }) => usesHelm);
  if (withHelm && options?.enableHelm === false) {
    const isFlux = unit.deployer.tool === 'flux';
    const message = `${withHelm.file} has helmCharts, but ${isFlux ? 'Flux' : 'this Argo CD'} builds with Helm switched off`;
    const fix = isFlux
      ? 'Deploy the chart with a HelmRelease, or commit what it renders to.'
      : 'Add --enable-helm to kustomize.buildOptions in argocd-cm.';
    return [{ message, fix }];
  }
  return (edits?.components ?? []).flatMap((component) =>
    component.includes('://')
      ? []
      : missingPath(context, posix.join(path, component), 'component', {
          field: [...editsAt, 'components'],
        }),
  );
}

/** Flux builds from an artifact, which may lack a file that the repository has. */
export async function artifactProblems(
  { artifact, path }: KustomizeSource,
  { repo, inputs }: BuildContext,
): Promise<UnitProblem[]> {
  if (artifact === undefined) return [];
  const { IGNORE_FILE, lackingFile } = await import('../deployers/flux/artifact-files.js');
  const { disk } = repo.graph;
  // Flux writes a kustomization if the folder's own is left out.
  const own = repo.graph.has(path) ? repo.graph.node(path).file : undefined;
  return lackingFile(
    inputs.files.map((file) => file.path).filter((file) => file !== own),
    artifact,
    (file) => (disk.at(file).type === 'file' ? disk.readText(file) : undefined),
    () => repo.files.some((file) => posix.basename(file) === IGNORE_FILE),
  );
}
