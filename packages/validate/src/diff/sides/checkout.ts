import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { sharedCheckout, stagedPin } from '@ws-shared/submodule';
import { tryGit } from '@ws-shared/system/git';
import type { Repository } from '@ws-shared/workspace';

/** The working tree is built with the submodule as it is on disk, which may not be the pin. */
export async function checkoutWarnings(repo: Repository): Promise<string[]> {
  const [pin, folder] = [await stagedPin(repo.root), sharedCheckout(repo.root)];
  if (pin === undefined) return [];
  if (folder === undefined) {
    if (!repo.overlays.some((overlay) => repo.graph.inputsOf(overlay).usesSubmodule)) return [];
    throw new Refusal({
      message: `${SUBMODULE_PATH} is not checked out, and overlays need it`,
      fix: 'Run "git submodule update --init".',
    });
  }
  const head = (await tryGit(folder, ['rev-parse', 'HEAD'])).stdout;
  if (head === pin) return [];
  return [
    `${SUBMODULE_PATH} is compared as it is checked out (${head.slice(0, 12)}), not as it is pinned (${pin.slice(0, 12)})`,
  ];
}
