// From what was found to the report, with a line for everything.
import { compareText, groupBy } from '@ws-shared/collections';
import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Finding } from '@ws-shared/rules';
import { isBuilt, readSettings, type Unit, type Workspace } from '@ws-shared/workspace';
import { acceptedAmong, judgeFindings, type Judged } from '../accept/findings.js';
import { Judge } from '../accept/judge.js';
import { today } from '../accept/today.js';
import type { Diff } from '../change/model.js';
import { settingChanges } from '../change/settings.js';
import { foldersNotCheckedOut, NOT_CHECKED_OUT } from '../checkout.js';
import { markPart, markPath, markUnit } from './marks.js';
import type { ReportedFinding, OverlayResult, Report, UnseenPart } from '../report.js';
import { unreadableFiles } from '../unreadable.js';
import type { Checked } from './check.js';
import { distinctId, lineFinder, reportFinding, reportNotChecked, unitOf } from './findings.js';
import type { ValidateOptions } from './options.js';
import { isNamedManifest, isUndeployed, isUnused, namedBy, type Plan } from './plan.js';

interface Reported {
  report: Omit<Report, 'verdict' | 'durationMs'>;
  shown: Map<Finding, ReportedFinding>;
  judged: Judged[];
}

function overlayResult(workspace: Workspace, unit: Unit, hasErrors: boolean): OverlayResult {
  const output = workspace.output(unit);
  const { skipped, hasBuild, durationMs } = output;
  const built = isBuilt(output);
  const status = hasErrors ? 'failed' : built ? 'passed' : 'skipped';
  return {
    path: unit.path,
    ...distinctId(unit),
    status,
    cached: hasBuild && durationMs === undefined,
    environment: unit.destination.cluster,
    deployedBy: unit.deployer?.id ?? null,
    ...(isUndeployed(workspace, unit) && { undeployed: true }),
    built,
    durationMs: durationMs ?? 0,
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
  { targets, change }: Plan,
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
        ...markPart(change, workspace, unit, part),
      };
    }),
  );
}

function byPlace(a: Pick<ReportedFinding, 'overlay' | 'file' | 'line'>, b: typeof a): number {
  return (
    compareText(a.overlay ?? '', b.overlay ?? '') || compareText(a.file, b.file) || a.line - b.line
  );
}

/** The entries under `accept` that have ended or match nothing. The first shard reports them. */
async function unusedEntries(
  workspace: Workspace,
  { targets, change }: Plan,
  { used }: Judge,
  snapshots: readonly Snapshot[],
  { shard, checks = 'all' }: ValidateOptions,
): Promise<[Finding, ReportedFinding][]> {
  if (!workspace.config.accept?.length || (shard?.index ?? 1) !== 1) return [];
  const checked = new Set(targets);
  const isWhole = checks === 'all' && workspace.units.every((unit) => checked.has(unit));
  const { unusedEntryFindings } = await import('../accept/unused.js');
  const evidence = { used, today: today(), snapshots: isWhole ? snapshots : undefined };
  return unusedEntryFindings(workspace, evidence, change?.settings).map(({ finding, isNew }) => [
    finding,
    { ...reportFinding(workspace, finding, finding.where), ...(change && { isNew }) },
  ]);
}

export async function reportOn(
  workspace: Workspace,
  plan: Plan,
  { findings: all, notChecked, analysis: { snapshots }, earlier, added, mended }: Checked,
  options: ValidateOptions,
  diff?: Diff,
): Promise<Reported> {
  const { targets, change } = plan;
  const isNamed = namedBy(workspace, options);
  const changed = new Set(change?.paths);
  const editsTo = (unit: Unit): string[] => change?.reasons(unit)?.edits ?? [];
  // A server that is down fails only the changes that need it, whatever it did to the base.
  const needsServer = ({ rule }: Finding): boolean =>
    change !== undefined && rule === 'not-fetched';
  const found = all.filter((finding) => {
    const unit = unitOf(workspace, finding);
    return !needsServer(finding) || !unit || editsTo(unit).length > 0;
  });
  const listed = options.listsUnchecked === false ? [] : notChecked;
  const [lineOf, lineOfListed] = [
    await lineFinder(workspace, found),
    await lineFinder(workspace, listed),
  ];
  const reported = found.map((one): [Finding, ReportedFinding] => {
    const unit = unitOf(workspace, one);
    const finding = reportFinding(workspace, one, lineOf(one.where));
    if (options.base !== undefined) finding.isNew = needsServer(one) || (added?.has(one) ?? true);
    if (unit && isUnused(workspace, unit)) {
      // Another repository may deploy it, so it counts in full when somebody is working on it.
      const isAtHand =
        isNamed(unit) || added?.has(one) || editsTo(unit).some((path) => changed.has(path));
      if (!isAtHand && !options.keepsSeverities) {
        Object.assign(finding, { severity: 'warning', undeployed: true });
      }
      if (finding.routes) finding.routesUndeployed = true;
    }
    return [one, finding];
  });
  const judge = new Judge(workspace, today(), change);
  const judged = await judgeFindings(workspace, reported, { judge, snapshots, change });
  if (change && diff && options.failOn?.length) {
    const { judgeOutcomes } = await import('../accept/outcomes.js');
    const rules = { judge, findings: async () => judged, omitsTold: true };
    judged.push(...(await judgeOutcomes(change, diff, options.failOn, rules)));
  }
  const open = judged
    .filter(({ acceptance }) => !acceptance)
    .map(({ found, shown }): [Finding, ReportedFinding] => [found, shown]);
  const bothSides = [...snapshots, ...(earlier?.snapshots ?? [])];
  open.push(...(await unusedEntries(workspace, plan, judge, bothSides, options)));
  const failed = new Set(
    open.flatMap(([{ unit }, { severity }]) => (severity === 'error' ? [unit] : [])),
  );
  // The workspace's own settings lack what the base does not allow, and that is an edit to announce too.
  const changedSettings = change?.paths.includes(CONFIG_FILE)
    ? settingChanges(change.settings, await readSettings(workspace.repo.engine))
    : [];
  const shown = new Map(open.sort(([, a], [, b]) => byPlace(a, b)));
  const findings = [...shown.values()];
  const unchecked = listed.map((one) => reportNotChecked(workspace, one, lineOfListed(one.where)));
  const byRule = groupBy(notChecked, ({ rule }) => rule);
  const isWhole = !options.paths?.length && (options.shard?.index ?? 1) === 1;
  const report = {
    overlays: [
      ...targets.map((unit) => ({
        ...overlayResult(workspace, unit, failed.has(unit.id)),
        ...markUnit(change, unit),
      })),
      ...(await unreadResults(workspace, plan, options)).map((one) => ({
        ...one,
        ...markPath(change, one.path),
      })),
    ],
    findings,
    accepted: acceptedAmong(judged).sort(byPlace),
    ...(changedSettings.length > 0 && { changedSettings }),
    notChecked: Object.fromEntries([...byRule].map(([rule, { length }]) => [rule, length])),
    unchecked: unchecked.sort(byPlace),
    unseen: unseenParts(workspace, snapshots, plan),
    setAside: (isWhole ? workspace.setAside : []).map((one) => ({
      ...one,
      ...markPath(change, one.path),
    })),
    ...(mended !== undefined && { mended }),
  };
  return { report, shown, judged };
}
