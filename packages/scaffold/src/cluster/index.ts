import { availableParallelism } from 'node:os';
import { posix } from 'node:path';
import type { Config } from '@ws-shared/workspace/config';
import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import pLimit from 'p-limit';
import type { Draft } from '../files/index.js';
import type { Job } from '../generate/job.js';
import { assembleCluster } from './assemble.js';
import {
  clustersOf,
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

/** Undefined if a package fails; the job then has its problems. */
async function renderPackages(
  { draft, config, problems }: Job,
  { environment, output }: Cluster,
): Promise<RenderedPackage[] | undefined> {
  const charts = chartFolders(draft, config);
  const results = await Promise.allSettled(
    enabledPackages(environment).map(async (pkg) => {
      const folder = charts.get(pkg.chart);
      const faults = folder ? ingressProblems(pkg) : [missingChart(draft, config, pkg)];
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

async function writeCluster(job: Job, cluster: Cluster): Promise<OmittedSecret[]> {
  const packages = await renderPackages(job, cluster);
  if (packages === undefined) return [];
  for (const note of packages.flatMap(({ notes }) => notes)) job.draft.note(note);
  const { files, problems } = assembleCluster(job.draft, cluster, packages);
  job.problems.push(...problems, ...replaceCluster(job.draft, cluster.output, files));
  job.files.push(...files.keys());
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
  const outputs = clustersOf(config).map(({ output }) => output);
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

export async function writeClusters(job: Job): Promise<OmittedSecret[]> {
  const all = clustersOf(job.config);
  const faults = all.flatMap((cluster) => outputProblems(cluster, all));
  job.problems.push(...faults);
  if (faults.length > 0) return [];

  if (job.only === undefined) removeAbandoned(job.draft, job.config, job.kustomizations);
  const secrets: OmittedSecret[] = [];
  for (const cluster of all) {
    if (job.only?.includes(cluster.environment.name) === false) continue;
    secrets.push(...(await writeCluster(job, cluster)));
  }
  return secrets;
}
