import { managedLabelOf } from '@ws-shared/core/transform';
import { resourceId } from '@ws-shared/manifests';
import { discover, findFiles, Graph } from '@ws-shared/workspace';
import { loadConfig } from '@ws-shared/workspace/config';
import { diskTree, Draft, type Plan } from '../files/index.js';
import { chartAttempts } from './chart/attempts.js';
import { applyEdits } from './edits.js';
import { findCandidates } from './find/candidates.js';
import { deployedFolders } from './find/deployed.js';
import { Includes } from './find/includes.js';
import { manifestFiles } from './find/manifest-files.js';
import { readRepository } from './find/repository.js';
import { managedAttempts } from './managed.js';
import type { Candidate, Edit, Reason, Repository, Target } from './model.js';
import { runTrials, type Trial } from './trials.js';
import { withTrialBuilds } from './verify/trial-builds.js';
import { Verifier, type Builder } from './verify/verifier.js';

export { TARGETS, type Target } from './model.js';

export interface MigrationRequest {
  /** Overlays, folders to search or manifest files. Default: the whole repository. */
  paths?: readonly string[];
  target: Target;
  /** The environment that overlays join if they are in none. */
  environment?: string;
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

export interface Migration extends Plan {
  ingresses: IngressOutcome[];
  /** The overlays that were built before and after, to the same resources. */
  verified: string[];
}

const ATTEMPTS = { chart: chartAttempts, managed: managedAttempts, v1: () => [] };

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
  return { message: 'no overlay includes it', fix: 'List it in a kustomization, or delete it.' };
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
    reason: reason ? `${reason.message}. ${reason.fix}` : null,
  };
}

async function planWith(
  graph: Graph,
  { paths = [], target, environment, signal }: MigrationRequest,
  build: Builder,
): Promise<Migration> {
  const tree = diskTree(graph.root);
  const config = loadConfig(graph.root);
  // Ignored overlays are not migrated, but they must not break either.
  const { folders } = discover(graph);
  const yamlFiles = findFiles(graph.root, ['*.yaml', '*.yml']);
  const files = manifestFiles(graph, folders, yamlFiles, paths, config.validate?.ignore ?? []);
  const includes = new Includes(folders.map((folder) => graph.node(folder)));
  const built = (folder: string) => verifier.original(folder);
  const repository = readRepository(tree, config, includes, built, environment);

  const reading = new Draft(tree);
  const candidates = findCandidates(reading, repository, files).filter(
    ({ written, ingress }) => target !== 'v1' || written !== ingress,
  );
  const deployed = new Set(deployedFolders(reading, includes, yamlFiles));
  const verifier: Verifier = new Verifier(
    includes,
    build,
    (folder) => includes.isRoot(folder) || deployed.has(folder) || !!repository.environment(folder),
  );
  await verifier.buildOriginals(verifier.overlaysAbove(candidates.flatMap(({ owners }) => owners)));

  const trials = candidates.map((candidate) => ({
    candidate,
    ...startTrial(candidate, target, repository, verifier),
  }));
  let last: { edits: readonly Edit[]; plan: Plan } | undefined;
  const planEdits = (edits: readonly Edit[]): Plan => {
    if (last?.edits === edits) return last.plan;
    const draft = new Draft(tree);
    applyEdits(draft, repository, edits);
    last = { edits, plan: draft.plan() };
    return last.plan;
  };
  const verify = ({ changes }: Plan): Promise<Reason | undefined> => verifier.objectionTo(changes);
  const { changes, notes } = planEdits(
    await runTrials(trials, { plan: planEdits, verify, signal }),
  );

  const ingresses = trials.map((trial) => describeOutcome(trial.candidate, trial, target));
  notes.push(...reading.plan().notes);
  if (ingresses.some(({ to }) => to === 'chart')) {
    notes.push(
      'overlays with the chart need kustomize build --enable-helm: in Argo CD, set kustomize.buildOptions; for Flux, which has no such flag, use --to managed',
    );
  }
  return { changes, notes, ingresses, verified: [...verifier.affectedBy(changes).keys()].sort() };
}

/** Plans only edits after which real builds give the same resources. Writes nothing. */
export function planMigration(root: string, request: MigrationRequest): Promise<Migration> {
  const graph = new Graph(root);
  return withTrialBuilds(graph.root, request.signal, (build) => planWith(graph, request, build));
}
