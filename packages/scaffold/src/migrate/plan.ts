import { memoized } from '@ws-shared/collections';
import { managedLabelOf } from '@ws-shared/core/transform';
import { resourceId, type Resource } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import { formatFieldPath } from '@ws-shared/problems';
import { hideSecrets } from '@ws-shared/system/secrets';
import { discover, filesNamed, openWorkspace, type Workspace } from '@ws-shared/workspace';
import type { Config } from '@ws-shared/workspace/config';
import { diskTree, Draft, type Plan } from '../files/index.js';
import { requireManifests } from '../files/sparse.js';
import type { Release } from '../overlays/releases.js';
import { chartAttempts } from './chart/attempts.js';
import { copyTrials, type CopyTrial } from './copies/trials.js';
import { applyEdits } from './edits.js';
import { findCandidates } from './find/candidates.js';
import { deployedFolders } from './find/deployed.js';
import { Includes } from './find/includes.js';
import { chosenFolders, manifestFiles } from './find/manifest-files.js';
import { readRepository } from './find/repository.js';
import { isIngressRoute } from './ingress-route.js';
import { managedAttempts } from './managed.js';
import type { Candidate, Edit, Reason, Repository, Target } from './model.js';
import { findOwnValuedReleases, releaseAttempt } from './releases.js';
import { runTrials, type Trial } from './trials.js';
import { requestCheck } from './verify/requests.js';
import { trialBuilder } from './verify/trial-builds.js';
import { Verifier, type Builder } from './verify/verifier.js';

export { TARGETS, type Target } from './model.js';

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

export interface IngressOutcome {
  resource: string;
  file: string;
  line: number;
  /** What it became, or null if it is left alone. */
  to: Target | null;
  /** The overlays in which its hosts now follow the environment. */
  derivedIn: string[];
  /** Why it did not become what was asked for, and the next step. */
  reason: string | null;
}

/** A release of the chart that had its environment's values inline. */
export interface ReleaseOutcome {
  release: string;
  file: string;
  line: number;
  /** The one whose values it now takes, or null if it is left alone. */
  environment: string | null;
  reason: string | null;
}

/** A use of the repository's own copy of the shared chart or of a shared component. */
export interface CopyOutcome {
  copy: string;
  file: string;
  line: number;
  /** The folder in the submodule that takes its place, or null if it is left alone. */
  to: string | null;
  /** The values that were written so that the output stays. */
  kept: string[];
  reason: string | null;
}

export interface Migration extends Plan {
  copies: CopyOutcome[];
  ingresses: IngressOutcome[];
  releases: ReleaseOutcome[];
  /** The overlays that were built before and after, to the same resources. */
  verified: string[];
}

const NEEDS_HELM =
  'overlays with the chart need kustomize build --enable-helm: in Argo CD, set kustomize.buildOptions; for Flux, which has no such flag, use --to managed';
const NEEDS_PRUNING =
  'an Ingress takes the place of each IngressRoute: if your syncs do not prune, delete the old one by hand';

function inWords(reason: Reason | undefined): string | null {
  return reason ? `${reason.message}. ${reason.fix}` : null;
}

const ATTEMPTS = {
  chart: chartAttempts,
  managed: managedAttempts,
  v1: () => [],
  submodule: () => [],
};

function whyOnlyUpgradable(
  { ingress }: Candidate,
  overlays: string[],
  target: Target,
): Reason | undefined {
  const label = managedLabelOf(ingress);
  if (label !== undefined) {
    const stays = target === 'managed' && label === 'true';
    return {
      message: 'it already has the managed label',
      fix: stays
        ? 'Run "ws-shared validate" to see that its overlays have the component.'
        : 'To migrate it, write its full hosts and remove the label.',
    };
  }
  if (overlays.length > 0) return undefined;
  return {
    message: 'no overlay includes it',
    fix: 'List it in one; "ws-shared add overlay" does that for a folder of plain manifests.',
  };
}

function startTrial(
  candidate: Candidate,
  target: Target,
  repository: Repository,
  verifier: Verifier,
): Trial {
  const { place, written, ingress, owners } = candidate;
  const overlays = verifier.overlaysAbove(owners);
  const obstacle =
    candidate.obstacle ?? overlays.map((it) => verifier.whyUnverifiable(it)).find(Boolean);
  const reason =
    obstacle ?? (target === 'v1' ? undefined : whyOnlyUpgradable(candidate, overlays, target));
  const attempts = reason
    ? []
    : ATTEMPTS[target](repository, candidate).map((run) => ({ target, run }));
  const upgrade = (): Edit => ({ manifest: { ...place, becomes: ingress }, derivedIn: [] });
  if (!obstacle && written !== ingress) attempts.push({ target: 'v1', run: upgrade });
  return { attempts, reasons: { [target]: reason } };
}

function describeOutcome(candidate: Candidate, trial: Trial, target: Target): IngressOutcome {
  const to = trial.attempts[0]?.target ?? null;
  const reason = to === target ? undefined : trial.reasons[target];
  return {
    resource: resourceId(candidate.written),
    file: candidate.place.file,
    line: candidate.line,
    to,
    derivedIn: trial.edit?.derivedIn ?? [],
    reason: inWords(reason),
  };
}

function releaseTrial(
  release: Release,
  repository: Repository,
  config: Config,
  verifier: Verifier,
): Trial {
  const overlays = verifier.overlaysAbove([release.kustomization.folder]);
  const obstacle = overlays.map((overlay) => verifier.whyUnverifiable(overlay)).find(Boolean);
  const run = releaseAttempt(repository, config, release);
  return { attempts: obstacle ? [] : [{ target: 'chart', run }], reasons: { chart: obstacle } };
}

function describeRelease(draft: Draft, release: Release, { edit, reasons }: Trial): ReleaseOutcome {
  const { file } = release.kustomization;
  return {
    release: release.name ?? '',
    file,
    line: lineFinder(draft.read(file) ?? '')(release.path),
    environment: edit?.release?.environment ?? null,
    reason: edit ? null : inWords(reasons.chart),
  };
}

function describeCopy(draft: Draft, { use, edit, reasons }: CopyTrial): CopyOutcome {
  const { copy, shared, kustomization, field } = use;
  const kept = edit?.sharedChartIn === undefined ? [] : (edit.settings ?? []);
  return {
    copy,
    file: kustomization.file,
    line: lineFinder(draft.read(kustomization.file) ?? '')(field),
    to: edit ? shared : null,
    kept: kept.map(({ path }) => formatFieldPath(path)),
    reason: edit ? null : inWords(reasons.submodule),
  };
}

async function planWith(
  workspace: Workspace,
  request: MigrationRequest,
  build: Builder,
): Promise<Migration> {
  const { paths = [], target, environment, signal } = request;
  const { graph, config, repo } = workspace;
  const tree = diskTree(workspace.root);
  const reading = new Draft(tree);
  // Ignored overlays are not migrated, but they must not break either.
  const { folders } = discover(graph, repo.files);
  const yamlFiles = filesNamed(repo.files, ['*.yaml', '*.yml']);
  const files = manifestFiles(workspace, folders, yamlFiles, paths);
  const includes = new Includes(folders.map((folder) => graph.node(folder)));
  const built = (folder: string): Resource[] => verifier.original(folder);
  const repository = readRepository(tree, workspace, includes, built, environment);
  const deployed = new Set(deployedFolders(reading, workspace, includes, yamlFiles));
  const verifier: Verifier = new Verifier(
    includes,
    build,
    (folder) => includes.isRoot(folder) || deployed.has(folder) || !!repository.environment(folder),
  );

  const candidates = findCandidates(
    reading,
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
  await verifier.buildOriginals(verifier.overlaysAbove(owners));
  const ingressRoutes = candidates.filter(({ written }) => isIngressRoute(written));
  if (ingressRoutes.length > 0) {
    const whyAnswersChange = await requestCheck(workspace);
    for (const candidate of ingressRoutes) candidate.obstacle ??= whyAnswersChange(candidate);
  }

  const ofIngresses = candidates.map((candidate) => ({
    candidate,
    ...startTrial(candidate, target, repository, verifier),
  }));
  const ofReleases = releases.map((release) => ({
    release,
    ...releaseTrial(release, repository, config, verifier),
  }));
  const plan = memoized((edits: readonly Edit[]): Plan => {
    const draft = new Draft(tree);
    applyEdits(draft, repository, edits);
    return draft.plan();
  });
  const verify = ({ changes }: Plan): Promise<Reason | undefined> => verifier.objectionTo(changes);
  const ofCopies =
    target === 'chart' || target === 'submodule'
      ? await copyTrials(tree, chosen, {
          repository,
          verifier,
          build,
          isAsked: target === 'submodule',
        })
      : [];
  const open = ofCopies.filter(({ isProved }) => !isProved);
  const accepted = await runTrials([...open, ...ofReleases, ...ofIngresses], {
    plan,
    verify,
    signal,
  });
  const proved = ofCopies.flatMap(({ isProved, edit }) => (isProved && edit ? edit : []));
  const { changes, notes } = plan([...accepted, ...proved]);

  const ingresses = ofIngresses.map((trial) => describeOutcome(trial.candidate, trial, target));
  const converted = ingresses.filter(({ to }) => to === 'chart');
  notes.push(...reading.plan().notes);
  if (converted.length > 0) notes.push(NEEDS_HELM);
  if (converted.some(({ resource }) => resource.startsWith('IngressRoute/')))
    notes.push(NEEDS_PRUNING);
  return {
    changes,
    notes,
    copies: ofCopies.map((trial) => describeCopy(reading, trial)),
    ingresses,
    releases: ofReleases.map((trial) => describeRelease(reading, trial.release, trial)),
    verified: [...verifier.affectedBy(changes).keys()]
      .filter((it) => !verifier.whyUnverifiable(it))
      .sort(),
  };
}

/** Plans only edits after which real builds give the same resources. Writes nothing. */
export async function planMigration(root: string, request: MigrationRequest): Promise<Migration> {
  const { signal, offline, plugins } = request;
  // Any file that is not on disk may build on, patch or deploy what would be edited.
  await requireManifests(root);
  // What is deployed where is known without pulling any chart.
  const workspace = await openWorkspace(root, { signal, plugins, offline: true });
  const trials = await openWorkspace(root, {
    signal,
    offline,
    plugins,
    cache: false,
    followDeployers: false,
  });
  const secrets: string[] = [];
  const { changes, ...outcome } = await planWith(workspace, request, trialBuilder(trials, secrets));
  // A reason quotes the field that would differ, and a replacement may have filled that from a Secret.
  return { ...hideSecrets(outcome, secrets), changes };
}
