// From units that are built to their report.
import { compareText, groupBy } from '@ws-shared/collections';
import { isWithin } from '@ws-shared/layout';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Place } from '@ws-shared/routing';
import type { Finding } from '@ws-shared/rules';
import { isBuilt, type Unit, type Workspace } from '@ws-shared/workspace';
import { foldersNotCheckedOut, NOT_CHECKED_OUT } from '../checkout.js';
import { markPart, markPath, markUnit } from '../reach.js';
import type { ReportedFinding, OverlayResult, Report, UnseenPart } from '../report.js';
import { unreadableFiles } from '../unreadable.js';
import { checkPlan, type Checked } from './check.js';
import { distinctId, placesOf, reportFinding, reportNotChecked, unitOf } from './findings.js';
import { noticesOn } from './notices.js';
import type { ValidateOptions } from './options.js';
import { isNamedManifest, isUndeployed, isUnused, namedBy, type Base, type Plan } from './plan.js';

interface Judged {
  report: Omit<Report, 'verdict' | 'durationMs'>;
  places: Place[][];
  snapshots: Snapshot[];
}

function overlayResult(workspace: Workspace, unit: Unit, hasErrors: boolean): OverlayResult {
  const output = workspace.output(unit);
  const { skipped, cached, durationMs } = output;
  const built = isBuilt(output);
  const status = hasErrors ? 'failed' : built ? 'passed' : 'skipped';
  return {
    path: unit.path,
    ...distinctId(unit),
    status,
    cached,
    environment: unit.destination.cluster,
    deployedBy: unit.deployer?.id ?? null,
    ...(isUndeployed(workspace, unit) && { undeployed: true }),
    built,
    durationMs,
    ...(status === 'skipped' && { reason: skipped ?? 'it does not build' }),
    ...(isNamedManifest(unit) && { manifest: true }),
  };
}

/** What could not be read, and may hold a unit or be part of one, is listed as a unit would be. */
async function unreadResults(
  workspace: Workspace,
  { whole: { targets } }: Plan,
  { paths = [], shard }: ValidateOptions,
): Promise<OverlayResult[]> {
  if ((shard?.index ?? 1) !== 1) return [];
  const isWhole = paths.length === 0;
  const folders = isWhole ? await foldersNotCheckedOut(workspace) : [];
  const files = unreadableFiles(workspace).filter(
    ({ path }) => isWhole || targets.some((unit) => isWithin(path, unit.path)),
  );
  const unread = [...folders.map((path) => ({ path, reason: NOT_CHECKED_OUT })), ...files];
  return unread.map(({ path, reason }) => ({
    path,
    status: 'skipped',
    cached: false,
    environment: null,
    deployedBy: null,
    built: false,
    durationMs: 0,
    reason,
  }));
}

function unseenParts(
  workspace: Workspace,
  snapshots: readonly Snapshot[],
  { targets, reach }: Plan,
): UnseenPart[] {
  const units = new Map(targets.map((unit) => [unit.id, unit]));
  return snapshots.flatMap(({ cluster: environment, unseen }) =>
    unseen.flatMap((part) => {
      const { unit: id, cause, reason, file, line } = part;
      const unit = units.get(id);
      if (unit === undefined) return [];
      return {
        environment,
        overlay: unit.path,
        ...distinctId(unit),
        cause,
        reason,
        file,
        line,
        ...markPart(reach, workspace, unit, part),
      };
    }),
  );
}

function byPlace(a: Pick<ReportedFinding, 'overlay' | 'file' | 'line'>, b: typeof a): number {
  return (
    compareText(a.overlay ?? '', b.overlay ?? '') || compareText(a.file, b.file) || a.line - b.line
  );
}

async function reportOn(
  workspace: Workspace,
  plan: Plan,
  { findings: found, notChecked, snapshots, added, mended }: Checked,
  options: ValidateOptions,
): Promise<Judged> {
  const { targets, touched, reach } = plan;
  const isNamed = namedBy(workspace, options);
  const failed = new Set<Unit | undefined>();
  const places = new Map<ReportedFinding, Place[]>();
  const located = new Map<Finding, ReportedFinding>();
  for (const fault of found) {
    const unit = unitOf(workspace, fault);
    // A server that is down fails only the changes that need it, whatever it did to the base.
    const needsServer = reach !== undefined && fault.rule === 'not-fetched';
    if (needsServer && unit && !reach.units.has(unit)) continue;
    const finding = await reportFinding(workspace, fault);
    if (options.base !== undefined) finding.isNew = needsServer || (added?.has(fault) ?? true);
    // Another repository may deploy it, so it counts in full when somebody is working on it.
    const isAtHand = unit && (isNamed(unit) || touched.has(unit) || added?.has(fault));
    if (unit && !isAtHand && !options.keepsSeverities && isUnused(workspace, unit)) {
      Object.assign(finding, { severity: 'warning', undeployed: true });
    }
    if (unit && finding.routes && isUnused(workspace, unit)) finding.routesUndeployed = true;
    if (finding.severity === 'error') failed.add(unit);
    places.set(finding, placesOf(fault));
    located.set(fault, finding);
  }
  options.onLocated?.({ workspace, findings: located, notChecked });
  const findings = [...places.keys()].sort(byPlace);
  const listed = options.listsUnchecked === false ? [] : notChecked;
  const unchecked = await Promise.all(listed.map((doubt) => reportNotChecked(workspace, doubt)));
  const byRule = groupBy(notChecked, ({ rule }) => rule);
  const isWhole = !options.paths?.length && (options.shard?.index ?? 1) === 1;
  const report = {
    overlays: [
      ...targets.map((unit) => ({
        ...overlayResult(workspace, unit, failed.has(unit)),
        ...markUnit(reach, unit),
      })),
      ...(await unreadResults(workspace, plan, options)).map((one) => ({
        ...one,
        ...markPath(reach, one.path),
      })),
    ],
    findings,
    notChecked: Object.fromEntries([...byRule].map(([rule, { length }]) => [rule, length])),
    unchecked: unchecked.sort(byPlace),
    unseen: unseenParts(workspace, snapshots, plan),
    setAside: (isWhole ? workspace.setAside : []).map((one) => ({
      ...one,
      ...markPath(reach, one.path),
    })),
    ...(mended !== undefined && { mended }),
  };
  return { report, snapshots, places: findings.map((finding) => places.get(finding) ?? []) };
}

export async function judge(
  workspace: Workspace,
  plan: Plan,
  options: ValidateOptions,
  base?: Base,
): Promise<Judged> {
  const checked = await checkPlan(workspace, plan, options, base);
  if (options.onNotice) {
    const notices = await noticesOn(workspace, plan, checked.snapshots);
    for (const notice of notices) options.onNotice(notice);
  }
  return reportOn(workspace, plan, checked, options);
}
