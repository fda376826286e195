import type { Config, Environment } from '@ws-shared/workspace/config';
import { isWithin } from '@ws-shared/layout';
import type { Problem } from '@ws-shared/problems';
import {
  generatedLabel,
  tidyPath,
  whyOffLimits,
  writeGenerated,
  type Draft,
} from '../files/index.js';
import { filesUnder } from '../files/search.js';
import { kustomizationFiles } from '../overlays/kustomization.js';

export interface Cluster {
  environment: Environment;
  output: string;
}

export function declaredClusters({ environments }: Config): Cluster[] {
  return environments.flatMap((environment) =>
    environment.namespaces && environment.output
      ? [{ environment, output: tidyPath(environment.output) }]
      : [],
  );
}

export function outputProblems(cluster: Cluster, all: readonly Cluster[]): Problem[] {
  const { environment, output } = cluster;
  const other = all.find(
    (candidate) =>
      candidate !== cluster && isWithin(output.toLowerCase(), candidate.output.toLowerCase()),
  );
  const fault =
    (output === '.' ? "is the repository's root" : whyOffLimits(output)) ??
    (other && `overlaps the output of "${other.environment.name}"`);
  if (!fault) return [];
  const fix = `Give the cluster a folder of its own, such as clusters/${environment.name}.`;
  return [{ path: ['environments', environment.name, 'output'], message: fault, fix }];
}

/** A file names its own path, so a copy that someone made of it is theirs and is never removed. */
export function isClusterFile(draft: Draft, path: string): boolean {
  return path.endsWith('.yaml') && generatedLabel(draft.read(path)) === `file: ${path}`;
}

/** Makes `files` (text by root-relative path) the only generated ones in the folder. */
export function replaceCluster(
  draft: Draft,
  output: string,
  files: Map<string, string>,
): Problem[] {
  const inTheWay = [...new Set([...files.keys(), ...kustomizationFiles(draft, output)])].filter(
    (path) => draft.isFile(path) && generatedLabel(draft.read(path)) === undefined,
  );
  for (const path of filesUnder(draft, output)) {
    if (!files.has(path) && isClusterFile(draft, path)) draft.delete(path);
  }
  for (const [path, text] of files) writeGenerated(draft, path, `file: ${path}`, text);
  return inTheWay.map((file) => ({
    file,
    message: 'is hand-written, and a generated file would take its place',
    fix: 'Move it, and list its new name in the environment\'s "resources" if the cluster needs it.',
  }));
}
