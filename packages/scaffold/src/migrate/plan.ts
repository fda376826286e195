import { environmentNamed, parseConfig } from '@ws-shared/workspace/config';
import { managedLabelOf } from '@ws-shared/core/transform';
import { CONFIG_FILE } from '@ws-shared/layout';
import { resourceId } from '@ws-shared/manifests';
import { Draft, type FileTree, type Plan } from '../files/index.js';
import { chartAttempts } from './chart/attempts.js';
import { Staged } from './checking/staged.js';
import { Verifier, type Builder } from './checking/verifier.js';
import { managedAttempts } from './managed.js';
import type { Candidate, Survey, Target } from './model.js';
import { candidatesIn } from './sources/candidates.js';
import { deployedFolders } from './sources/deployed.js';
import { environmentAt } from './sources/homes.js';
import { Layout, type KustomizationNode } from './sources/layout.js';
import { editDocument } from './text/documents.js';
import { runTrials, type Trial } from './trials.js';

export interface MigrationRequest {
  /** The manifests to look for Ingresses in. */
  files: readonly string[];
  /** All of the repository's: any may hold an Application that deploys a base. */
  yamlFiles: readonly string[];
  target: Target;
  /** The environment that overlays join if they are in none. */
  environment?: string;
  /** Every kustomization of the repository: any of them may use those files. */
  kustomizations: readonly KustomizationNode[];
  build: Builder;
}

export interface IngressOutcome {
  resource: string;
  file: string;
  line: number;
  /** What it became, or null if it is left alone. */
  to: Target | null;
  /** The overlays in which its hosts now follow the environment. */
  derivedIn: string[];
  /** Why it did not become what was asked for. */
  reason: string | null;
}

export interface Migration extends Plan {
  ingresses: IngressOutcome[];
  /** The overlays that were built before and after, to the same resources. */
  verified: string[];
}

const ATTEMPTS = { chart: chartAttempts, managed: managedAttempts, v1: () => [] };

function whyOnlyUpgradable({ ingress, owners }: Candidate, verifier: Verifier): string | undefined {
  if (managedLabelOf(ingress) !== undefined) return 'it already has the managed label';
  if (verifier.overlaysAbove(owners).length === 0) return 'no overlay includes it';
  return undefined;
}

function trialOf(candidate: Candidate, target: Target, survey: Survey, verifier: Verifier): Trial {
  const { file, written, ingress, owners } = candidate;
  const obstacle =
    candidate.obstacle ??
    verifier
      .overlaysAbove(owners)
      .map((overlay) => verifier.whyUnverifiable(overlay))
      .find(Boolean);
  const reason = obstacle ?? (target === 'v1' ? undefined : whyOnlyUpgradable(candidate, verifier));
  const attempts = reason
    ? []
    : ATTEMPTS[target](survey, candidate).map((run) => ({ target, run }));
  const upgrade = (draft: Draft): string[] => {
    editDocument(draft, file, written, ingress);
    return [];
  };
  if (!obstacle && written !== ingress) attempts.push({ target: 'v1', run: upgrade });
  return { attempts, reasons: { [target]: reason }, derivedIn: [] };
}

/** Plans only edits after which real builds give the same resources. Writes nothing. */
export async function planMigration(tree: FileTree, request: MigrationRequest): Promise<Migration> {
  const { files, target, environment } = request;
  const draft = new Draft(tree);
  const config = parseConfig(draft.read(CONFIG_FILE) ?? '');
  if (environment !== undefined) environmentNamed(config, environment);
  const layout = new Layout(request.kustomizations);
  const candidates = files
    .flatMap((file) => candidatesIn(draft, file, layout))
    .filter(({ written, ingress }) => target !== 'v1' || written !== ingress);

  const survey: Survey = {
    layout,
    config,
    environment,
    built: (folder) => verifier.original(folder),
  };
  const deployed = new Set(deployedFolders(draft, layout, request.yamlFiles));
  const verifier: Verifier = new Verifier(
    layout,
    request.build,
    (folder) => layout.isRoot(folder) || deployed.has(folder) || !!environmentAt(survey, folder),
  );
  await verifier.buildOriginals(verifier.overlaysAbove(candidates.flatMap(({ owners }) => owners)));

  const trials = candidates.map((candidate) => ({
    candidate,
    ...trialOf(candidate, target, survey, verifier),
  }));
  const plan = (await runTrials(new Staged(tree), trials, verifier)).plan();
  const ingresses = trials.map(
    ({ candidate: { written, file, line }, attempts, reasons, derivedIn }) => {
      const to = attempts[0]?.target ?? null;
      const reason = to === target ? null : (reasons[target] ?? null);
      return { resource: resourceId(written), file, line, to, derivedIn, reason };
    },
  );
  plan.notes.push(...draft.plan().notes);
  if (ingresses.some(({ to }) => to === 'chart')) {
    plan.notes.push(
      'overlays with the chart need kustomize build --enable-helm: in Argo CD, set kustomize.buildOptions; for Flux, which has no such flag, use --to managed',
    );
  }
  return { ...plan, ingresses, verified: [...verifier.affectedBy(plan.changes).keys()].sort() };
}
