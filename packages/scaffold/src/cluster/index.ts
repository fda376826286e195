import { availableParallelism } from 'node:os';
import { posix } from 'node:path';
import type { Config } from '@ws-shared/workspace/config';
import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import pLimit from 'p-limit';
import type { Draft } from '../files/index.js';
import type { Generation } from '../generate/generation.js';
import { assembleCluster } from './assemble.js';
import {
  declaredClusters,
  isClusterFile,
  outputProblems,
  replaceCluster,
  type Cluster,
} from './output.js';
import { chartFolders, enabledPackages, ingressProblems, missingChart } from './packages.js';
import { renderPackage, type RenderedPackage } from './render.js';

export interface OmittedSecret {
  environment: string;
  package: string;
  namespace?: string;
  name?: string;
}

const limit = pLimit(availableParallelism());

/** Renders a cluster's packages. If one fails, the result is undefined and the generation has its problems. */
async function renderPackages(
  { draft, config, problems }: Generation,
  { environment, output }: Cluster,
): Promise<RenderedPackage[] | undefined> {
  const charts = chartFolders(draft, config);
  const results = await Promise.allSettled(
    enabledPackages(environment).map(async (pkg) => {
      const folder = charts.get(pkg.chart);
      const faults = folder ? ingressProblems(pkg, draft) : [missingChart(draft, config, pkg)];
      if (folder === undefined || faults.length > 0) throw new Refusal(faults);
      return limit(() => renderPackage(draft, output, pkg, folder));
    }),
  );
  const rendered = results.flatMap((result) => {
    if (result.status === 'fulfilled') return [result.value];
    if (!(result.reason instanceof Refusal)) throw result.reason;
    problems.push(...result.reason.problems);
    return [];
  });
  return rendered.length === results.length ? rendered : undefined;
}

async function writeCluster(generation: Generation, cluster: Cluster): Promise<OmittedSecret[]> {
  const packages = await renderPackages(generation, cluster);
  if (packages === undefined) return [];
  for (const note of packages.flatMap(({ notes }) => notes)) generation.draft.note(note);
  const { files, problems } = assembleCluster(generation.draft, cluster, packages);
  generation.problems.push(...problems, ...replaceCluster(generation.draft, cluster.output, files));
  generation.files.push(...files.keys());
  return packages.flatMap(({ pkg, secrets }) =>
    secrets.map(({ metadata }) => ({
      environment: cluster.environment.name,
      package: pkg.name,
      namespace: metadata?.namespace,
      name: metadata?.name,
    })),
  );
}

/** Removes what was generated for a cluster that has since been moved or taken out of the config. */
function removeAbandoned(draft: Draft, config: Config, folders: readonly string[]): void {
  const outputs = declaredClusters(config).map(({ output }) => output);
  for (const folder of folders) {
    if (outputs.some((output) => isWithin(folder, output))) continue;
    if (!isClusterFile(draft, posix.join(folder, 'kustomization.yaml'))) continue;
    if (!draft.isFile(CONFIG_FILE)) {
      const fix = `Restore it, or remove ${folder} by hand.`;
      throw new Refusal({
        file: CONFIG_FILE,
        message: `is missing, but ${folder} came from it`,
        fix,
      });
    }
    draft.note(`no environment writes to ${folder} any more, so its generated files are removed`);
    replaceCluster(draft, folder, new Map());
  }
}

export async function writeClusters(generation: Generation): Promise<OmittedSecret[]> {
  const all = declaredClusters(generation.config);
  const faults = all.flatMap((cluster) => outputProblems(cluster, all));
  generation.problems.push(...faults);
  if (faults.length > 0) return [];

  if (generation.only === undefined)
    removeAbandoned(generation.draft, generation.config, generation.kustomizations);
  const secrets: OmittedSecret[] = [];
  for (const cluster of all) {
    if (generation.only?.includes(cluster.environment.name) === false) continue;
    secrets.push(...(await writeCluster(generation, cluster)));
  }
  return secrets;
}
