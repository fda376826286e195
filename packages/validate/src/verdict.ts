// The one place that decides whether a run passes. The exit code and every format ask it.
import { groupBy } from '@ws-shared/collections';
import type { ReportedFinding, OverlayResult, Report, UnseenPart, Verdict } from './report.js';

/** The options that change what counts. */
export interface Gate {
  /** Warnings count as errors do, and an incomplete run exits with 1. */
  strict?: boolean;
  /** A finding that the base has too does not count. */
  newOnly?: boolean;
}

/** A unit, or a part of one, that was not checked. */
export interface Gap {
  /** The unit's name in the report. */
  unit: string;
  cause: UnseenPart['cause'];
  reason: string;
  /** Missing when the reason is about the whole unit. */
  place?: { file: string; line: number };
  /** For a whole unit: the inputs that kept it from being built. */
  parts?: UnseenPart[];
  isChanged?: boolean;
  undeployed?: true;
}

export interface Outcome {
  verdict: Verdict;
  exitCode: 0 | 1;
  /** All that was not checked, but for the failed builds that an error already tells of. */
  gaps: Gap[];
}

type Results = Omit<Report, 'verdict' | 'durationMs'>;

/** A unit's name in a report: its folder, and its deployer too where it has several. */
export function unitName(
  one: { unit?: string } & ({ path: string } | { overlay: string }),
): string {
  return one.unit ?? ('path' in one ? one.path : one.overlay);
}

/** Whether a finding fails the run. */
export function counts(
  { severity, isNew, listedOnly }: Pick<ReportedFinding, 'severity' | 'isNew' | 'listedOnly'>,
  { strict, newOnly }: Gate,
): boolean {
  return !listedOnly && (severity === 'error' || strict === true) && !(newOnly && isNew === false);
}

function gapsIn(result: OverlayResult, unseen: readonly UnseenPart[], hasFailed: boolean): Gap[] {
  const { built, status, reason, isChanged, undeployed } = result;
  const unit = unitName(result);
  const asGap = ({ cause, reason, file, line, isChanged }: UnseenPart): Gap => {
    return { unit, cause, reason, place: { file, line }, isChanged, undeployed };
  };
  if (built) return unseen.map(asGap);
  const parts = unseen.filter(({ cause }) => cause !== 'build-failed' && cause !== 'skipped');
  if (status === 'failed' && hasFailed) return parts.map(asGap);
  const isBroken = reason === undefined || unseen.some(({ cause }) => cause === 'build-failed');
  // A chart's own reason says more than its unit's does.
  if (!isBroken && parts.some(({ cause }) => cause === 'chart')) return parts.map(asGap);
  const cause = isBroken ? 'build-failed' : 'skipped';
  return [{ unit, cause, reason: reason ?? 'it does not build', parts, isChanged, undeployed }];
}

/** What only the network would have given is not the repository's to mend. */
function isOutOfReach({ cause, reason }: Gap): boolean {
  if (cause === 'chart' || cause === 'other-repository') return true;
  return /this run is offline|was not fetched/.test(reason);
}

function failsStrictly(gap: Gap, { newOnly }: Gate): boolean {
  if (isOutOfReach(gap)) return false;
  const isLeftOut = gap.cause === 'skipped' && gap.place === undefined;
  return isLeftOut || (!gap.undeployed && !(newOnly && gap.isChanged === false));
}

export function decide(results: Results, gate: Gate = {}): Outcome {
  const { overlays, findings, unseen, setAside, checkedNothing } = results;
  const counted = findings.filter((finding) => counts(finding, gate));
  const failed = new Set(counted.map(({ unit, overlay }) => unit ?? overlay));
  const partsOf = groupBy(unseen, unitName);
  const gaps = overlays.flatMap((result) => {
    const name = unitName(result);
    return gapsIn(result, partsOf.get(name) ?? [], failed.has(name));
  });
  if (counted.length > 0) return { verdict: 'fail', exitCode: 1, gaps };

  // It is only a guess that nothing deploys what was set aside, so a change to it is not vouched for.
  const isBlind = checkedNothing === true || setAside.some(({ isChanged }) => isChanged);
  if (gate.strict && (isBlind || gaps.some((gap) => failsStrictly(gap, gate)))) {
    return { verdict: 'incomplete', exitCode: 1, gaps };
  }
  const isIncomplete = isBlind || gaps.some(({ undeployed }) => !undeployed);
  return { verdict: isIncomplete ? 'incomplete' : 'pass', exitCode: 0, gaps };
}
