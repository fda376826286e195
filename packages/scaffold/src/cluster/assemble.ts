import { posix } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import { isResource, parseYaml, resourceId, toYaml } from '@ws-shared/manifests';
import type { FieldPath, Problem } from '@ws-shared/problems';
import { tidyPath, type Draft } from '../files/index.js';
import { KUSTOMIZATION_HEAD, kustomizationFiles } from '../overlays/kustomization.js';
import { compact } from '../yaml/index.js';
import { objectKey } from './manifests.js';
import { filesUnder } from '../files/search.js';
import { isClusterFile, type Cluster } from './output.js';
import { sortedEntries } from './packages.js';
import type { ClusterFile, RenderedPackage } from './render.js';

interface Part extends ClusterFile {
  /** The place in the config that the file comes from. */
  origin: FieldPath;
}

function namespaceParts({ environment }: Cluster): Part[] {
  return sortedEntries(environment.namespaces)
    .filter(([, settings]) => settings?.create !== false)
    .map(([name, settings]) => {
      const labels = Object.fromEntries(sortedEntries(settings?.labels));
      const annotations = Object.fromEntries(sortedEntries(settings?.annotations));
      const metadata = compact({ name, labels, annotations }) as { name: string };
      const resource = { apiVersion: 'v1', kind: 'Namespace', metadata };
      const origin = ['environments', environment.name, 'namespaces', name];
      return { resource, text: toYaml(resource), name: `${name}/namespace.yaml`, origin };
    });
}

function duplicateProblems(parts: Part[]): Problem[] {
  const firsts = new Map(parts.toReversed().map((part) => [objectKey(part.resource), part]));
  return parts.flatMap((part) => {
    const first = firsts.get(objectKey(part.resource)) ?? part;
    if (first === part) return [];
    const isOurs = first.name.endsWith('/namespace.yaml');
    return {
      path: part.origin,
      message: `makes ${resourceId(part.resource)}, which is also in ${posix.dirname(first.name)}`,
      fix: isOurs ? 'Set "create: false" on that namespace.' : 'Switch it off in one of them.',
    };
  });
}

function handWrittenPaths({ environment, output }: Cluster): string[] {
  return (environment.resources ?? []).map((path) => tidyPath(posix.join(output, path)));
}

function resourceProblems(draft: Draft, cluster: Cluster): Problem[] {
  return handWrittenPaths(cluster).flatMap((path, index) => {
    const isUsable = draft.isFile(path)
      ? isWithin(path, cluster.output) && !isClusterFile(draft, path)
      : !isWithin(cluster.output, path) && kustomizationFiles(draft, path).length > 0;
    if (isUsable) return [];
    return {
      path: ['environments', cluster.environment.name, 'resources', index],
      message: `${path} is neither a hand-written file in ${cluster.output} nor another kustomization's folder`,
      fix: `Write the path as seen from ${cluster.output}.`,
    };
  });
}

/** A hand-written object takes the place of a rendered one, which would overwrite it in the cluster. */
function withoutHandWritten(draft: Draft, cluster: Cluster, parts: Part[]): Part[] {
  const files = new Map(
    handWrittenPaths(cluster).flatMap((path) =>
      parseYaml(draft.read(path) ?? '', path)
        .filter(isResource)
        .map((resource) => [objectKey(resource), path] as const),
    ),
  );
  return parts.filter(({ resource }) => {
    const file = files.get(objectKey(resource));
    if (file) draft.note(`${resourceId(resource)} is not generated, because ${file} has it`);
    return file === undefined;
  });
}

function noteUnlisted(draft: Draft, cluster: Cluster, files: Map<string, string>): void {
  const listed = handWrittenPaths(cluster);
  for (const path of filesUnder(draft, cluster.output)) {
    if (!/\.ya?ml$/.test(path) || listed.some((entry) => isWithin(path, entry))) continue;
    if (files.has(path) || isClusterFile(draft, path)) continue;
    draft.note(
      `${path} is not part of the cluster until the "resources" of ${cluster.environment.name} list it`,
    );
  }
}

/** Every file of a cluster: text by root-relative path. */
export function assembleCluster(
  draft: Draft,
  cluster: Cluster,
  packages: readonly RenderedPackage[],
): { files: Map<string, string>; problems: Problem[] } {
  const problems = resourceProblems(draft, cluster);
  if (problems.length > 0) return { files: new Map(), problems };
  const parts = withoutHandWritten(draft, cluster, [
    ...namespaceParts(cluster),
    ...packages.flatMap(({ pkg, files }) => files.map((file) => ({ ...file, origin: pkg.path }))),
  ]);
  const resources = [...parts.map(({ name }) => name), ...(cluster.environment.resources ?? [])];
  const index = { name: 'kustomization.yaml', text: toYaml({ ...KUSTOMIZATION_HEAD, resources }) };
  const files = new Map(
    [index, ...parts].map(({ name, text }) => [`${cluster.output}/${name}`, text]),
  );
  noteUnlisted(draft, cluster, files);
  return { files, problems: duplicateProblems(parts) };
}
