import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { differingFiles } from '@ws-shared/submodule';
import { affectedBy, copyInputs, openRepository, type Repository } from '@ws-shared/workspace';
import { clusterNotices } from '../../run/clusters.js';
import { checkoutWarnings } from './checkout.js';
import { exportCommit } from './export.js';
import type { Sides } from './side.js';

export interface CandidatePin {
  /** The submodule must have it already. */
  commit: string;
  label: string;
}

/** The working tree against a copy of it, below `scratch`, that has another shared version. */
export async function sidesOfPin(
  repo: Repository,
  { commit, label }: CandidatePin,
  scratch: string,
): Promise<Sides> {
  const submodule = join(repo.root, SUBMODULE_PATH);
  const overlays = affectedBy(repo, await differingFiles(submodule, commit))
    .map(({ path }) => path)
    .filter((path) => repo.graph.inputsOf(path).usesSubmodule);
  const [copy] = overlays.map((path) =>
    copyInputs(repo.graph, repo.graph.inputsOf(path), join(scratch, 'files')),
  );
  if (copy !== undefined) {
    rmSync(join(copy, SUBMODULE_PATH), { recursive: true, force: true });
    await exportCommit(submodule, commit, join(copy, SUBMODULE_PATH), scratch);
  }
  return {
    before: { label: 'the working tree', repo, overlays },
    after: {
      label: `${SUBMODULE_PATH} at ${label}`,
      repo: copy === undefined ? repo : openRepository(copy, repo.config),
      overlays,
    },
    workingTree: repo,
    warnings: [...(await checkoutWarnings(repo)), ...(await clusterNotices(repo.root, commit))],
  };
}
