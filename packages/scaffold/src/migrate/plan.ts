import { hideSecrets } from '@ws-shared/system/secrets';
import { discover, openWorkspace } from '@ws-shared/workspace';
import { diskTree, Draft, type Plan } from '../files/index.js';
import { requireManifests } from '../files/sparse.js';
import { copyTrials } from './copies/trials.js';
import { applyEdits } from './edits.js';
import { findCandidates } from './find/candidates.js';
import { chosenFolders, manifestFiles } from './find/manifest-files.js';
import { readRepository } from './find/repository.js';
import { isIngressRoute } from './ingress-route.js';
import { ingressTrial } from './ingresses.js';
import type { Edit, Target } from './model.js';
import {
  describeCopy,
  describeIngress,
  describeRelease,
  notesOn,
  type CopyOutcome,
  type IngressOutcome,
  type ReleaseOutcome,
} from './outcomes.js';
import { findOwnValuedReleases, releaseTrial } from './releases.js';
import { runTrials } from './trials.js';
import { requestCheck } from './verify/requests.js';
import { Verifier } from './verify/verifier.js';

export { TARGETS, type Target } from './model.js';
export type { CopyOutcome, IngressOutcome, ReleaseOutcome };

export interface MigrationRequest {
  /** Overlays, folders to search or manifest files. Default: the whole repository. */
  paths?: readonly string[];
  target: Target;
  /** The environment that overlays join if they are in none. */
  environment?: string;
  /** Build nothing that needs the network. */
  offline?: boolean;
  /** `false` runs no kustomize plugin. */
  plugins?: boolean;
  signal?: AbortSignal;
}

export interface Migration extends Plan {
  copies: CopyOutcome[];
  ingresses: IngressOutcome[];
  releases: ReleaseOutcome[];
  /** The overlays that were built before and after, to the same resources. */
  verified: string[];
}

/** Plans only edits after which real builds give the same resources. Writes nothing. */
export async function planMigration(root: string, request: MigrationRequest): Promise<Migration> {
  const { paths = [], target, environment, signal, offline, plugins } = request;
  // Any file that is not on disk may build on, patch or deploy what would be edited.
  await requireManifests(root);
  // What is deployed where is known without pulling any chart.
  const workspace = await openWorkspace(root, { signal, plugins, offline: true });
  const { graph, config, repo } = workspace;
  const tree = diskTree(workspace.root);
  const reading = new Draft(tree);
  // Ignored overlays are not migrated, but they must not break either.
  const { folders } = discover(graph, repo.files);
  const files = manifestFiles(workspace, folders, paths);
  const repository = readRepository(
    tree,
    workspace,
    folders,
    (it) => verifier.original(it),
    environment,
  );
  const verifier: Verifier = new Verifier(
    await openWorkspace(root, { signal, offline, plugins, cache: false, followDeployers: false }),
    repository.overlays,
  );
  const tools = { repository, verifier };

  const candidates = findCandidates(
    reading,
    graph,
    repository,
    target === 'submodule' ? [] : files,
  ).filter(({ written, ingress }) =>
    isIngressRoute(written) ? target === 'chart' : target !== 'v1' || written !== ingress,
  );
  const chosen = chosenFolders(workspace, folders, paths);
  const releases = target === 'chart' ? findOwnValuedReleases(reading, chosen) : [];
  const owners = [
    ...candidates.flatMap((it) => it.owners),
    ...releases.map((it) => it.kustomization.folder),
  ];
  await verifier.buildOriginals(repository.overlaysAbove(owners));
  const ingressRoutes = candidates.filter(({ written }) => isIngressRoute(written));
  if (ingressRoutes.length > 0) {
    const whyAnswersChange = await requestCheck(workspace);
    for (const candidate of ingressRoutes) candidate.obstacle ??= whyAnswersChange(candidate);
  }

  const ofIngresses = candidates.map((candidate) => ingressTrial(candidate, target, tools));
  const ofReleases = releases.map((release) => releaseTrial(release, config, tools));
  const ofCopies =
    target === 'chart' || target === 'submodule'
      ? await copyTrials(tree, chosen, { ...tools, isAsked: target === 'submodule' })
      : [];
  const plan = (edits: readonly Edit[]): Plan => {
    const draft = new Draft(tree);
    applyEdits(draft, repository, edits);
    return draft.plan();
  };
  const open = [...ofCopies.filter(({ isProved }) => !isProved), ...ofReleases, ...ofIngresses];
  const accepted = await runTrials(open, { plan, verifier, signal });
  const proved = ofCopies.flatMap(({ isProved, edit }) => (isProved && edit ? edit : []));
  const { changes, notes } = plan([...accepted, ...proved]);

  const ingresses = ofIngresses.map((trial) => describeIngress(trial, target));
  const [reached] = await verifier.reachedBy(changes);
  const outcome = {
    notes: [...notes, ...reading.plan().notes, ...notesOn(ingresses)],
    copies: ofCopies.map((trial) => describeCopy(reading, trial)),
    ingresses,
    releases: ofReleases.map((trial) => describeRelease(reading, trial)),
    verified: reached.filter((overlay) => !verifier.whyUnverifiable([overlay])),
  };
  // A reason quotes the field that would differ, and a replacement may have filled that from a Secret.
  return { ...hideSecrets(outcome, verifier.secrets), changes };
}
