// What a migration tells the user of each Ingress, release and copy.
import { resourceId } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import { formatFieldPath } from '@ws-shared/problems';
import type { Draft } from '../files/index.js';
import type { CopyTrial } from './copies/trials.js';
import type { IngressTrial } from './ingresses.js';
import type { Reason, Target } from './model.js';
import type { ReleaseTrial } from './releases.js';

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
  /** The environment whose values the release now takes, or null if it is left alone. */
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

const NEEDS_HELM =
  'overlays with the chart need kustomize build --enable-helm: in Argo CD, set kustomize.buildOptions; for Flux, which has no such flag, use --to managed';
const NEEDS_PRUNING =
  'an Ingress takes the place of each IngressRoute: if your syncs do not prune, delete the old one by hand';

function inWords(reason: Reason | undefined): string | null {
  return reason ? `${reason.message}. ${reason.fix}` : null;
}

export function describeIngress(trial: IngressTrial, target: Target): IngressOutcome {
  const { candidate } = trial;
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

export function describeRelease(
  draft: Draft,
  { release, edit, reasons }: ReleaseTrial,
): ReleaseOutcome {
  const { file } = release.kustomization;
  return {
    release: release.name ?? '',
    file,
    line: lineFinder(draft.read(file) ?? '')(release.path),
    environment: edit?.release?.environment ?? null,
    reason: edit ? null : inWords(reasons.chart),
  };
}

export function describeCopy(draft: Draft, { use, edit, reasons }: CopyTrial): CopyOutcome {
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

/** What the user must see to once Ingresses or IngressRoutes have become entries of the chart. */
export function notesOn(ingresses: readonly IngressOutcome[]): string[] {
  const converted = ingresses.filter(({ to }) => to === 'chart');
  if (converted.length === 0) return [];
  const hasRoutes = converted.some(({ resource }) => resource.startsWith('IngressRoute/'));
  return hasRoutes ? [NEEDS_HELM, NEEDS_PRUNING] : [NEEDS_HELM];
}
