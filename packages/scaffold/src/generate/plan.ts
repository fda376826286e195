import { writeClusters, type OmittedSecret } from '../cluster/index.js';
import { Draft, type FileTree, type Plan } from '../files/index.js';
import { requireWholeEnvironments } from '../overlays/environment.js';
import { ignoredFolders, noteIgnoredFiles } from './ignored.js';
import { refuseIfFailed, startGeneration } from './generation.js';
import { refreshOverlays } from './overlays.js';

export interface GeneratePlan extends Plan {
  /** Every generated file, changed or not. */
  files: string[];
  /** The rendered Secrets that were left out. */
  secrets: OmittedSecret[];
}

/** All that derives from `ws-shared.yaml`. Helm is run for clusters only. */
export async function planGenerate(
  tree: FileTree,
  { environments }: { environments?: readonly string[] } = {},
): Promise<GeneratePlan> {
  const generation = startGeneration(new Draft(tree), environments, await ignoredFolders(tree));
  await requireWholeEnvironments(generation.draft, generation.only);
  refreshOverlays(generation);
  const secrets = await writeClusters(generation);
  refuseIfFailed(generation);
  await noteIgnoredFiles(generation.draft, generation.files);
  return { ...generation.draft.plan(), files: generation.files.sort(), secrets };
}
