import { compareText, groupBy } from '@ws-shared/collections';
import { Refusal } from '@ws-shared/problems';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Place } from '@ws-shared/rules';
import {
  changesSince,
  isBuilt,
  type Changes,
  type Unit,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import { foldersNotCheckedOut, NOT_CHECKED_OUT, withAbsentIgnored } from '../checkout.js';
import type { Finding, OverlayResult, Report, UnseenPart } from '../report.js';
import type { Revisions } from '../revisions/revision.js';
import { checkPlan, type Checked } from './check.js';
import type { Doubt, Fault } from './faults.js';
import { distinctId, placesOf, toFinding, toUnchecked } from './findings.js';
import { noticesOn } from './notices.js';
import {
  isNamedManifest,
  isUndeployed,
  isUnused,
  namedBy,
  openSelection,
  planRun,
  type Base,
  type Plan,
  type PlanOptions,
} from './plan.js';

/** What a run's findings were made from, so that a later run can be compared with it. */
export interface Located {
  workspace: Workspace;
  findings: ReadonlyMap<Fault, Finding>;
  doubts: readonly Doubt[];
}

export interface ValidateOptions extends PlanOptions, WorkspaceOptions {
  /** The ref to compare with. It tells new findings from old, and switches the pin's checks on. */
  base?: string;
  /** `false` leaves `unchecked` empty, which saves looking for each line. The counts stay. */
  listsUnchecked?: boolean;
  /** An overlay that nothing here deploys counts like any other. */
  keepsSeverities?: boolean;
  /** Says what could not be checked, and why. */
  onNotice?: (notice: string) => void;
  onLocated?: (located: Located) => void;
}

export interface Validation {
  report: Report;
  /** They also hold the units that were needed only for comparison. */
  snapshots: Snapshot[];
  /** For each of the report's findings, in their order: the fields and routes that it is about. */
  places: Place[][];
  /** No unit was built, and not just because none was affected or in this shard. */
  checkedNothing: boolean;
  /** The ids of the units that the next run will find in the cache. */
  stored: ReadonlySet<string>;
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

/** Listed as skipped, so that every format shows what a sparse checkout hides. */
async function sparseResults(workspace: Workspace): Promise<OverlayResult[]> {
  const folders = await foldersNotCheckedOut(workspace);
  return folders.map((path) => ({
    path,
    status: 'skipped',
    cached: false,
    environment: null,
    deployedBy: null,
    built: false,
    durationMs: 0,
    reason: NOT_CHECKED_OUT,
  }));
}

function unseenParts(snapshots: readonly Snapshot[], targets: readonly Unit[]): UnseenPart[] {
  const units = new Map(targets.map((unit) => [unit.id, unit]));
  return snapshots.flatMap(({ cluster: environment, unseen }) =>
    unseen.flatMap(({ unit: id, cause, reason, file, line }) => {
      const unit = units.get(id);
      if (unit === undefined) return [];
      return { environment, overlay: unit.path, ...distinctId(unit), cause, reason, file, line };
    }),
  );
}

function byPlace(a: Pick<Finding, 'overlay' | 'file' | 'line'>, b: typeof a): number {
  return (
    compareText(a.overlay ?? '', b.overlay ?? '') || compareText(a.file, b.file) || a.line - b.line
  );
}

async function reportOn(
  workspace: Workspace,
  { targets, touched }: Plan,
  { faults, doubts, snapshots, added, mended }: Checked,
  options: ValidateOptions,
): Promise<{ report: Omit<Report, 'durationMs'>; places: Place[][] }> {
  const isNamed = namedBy(workspace, options);
  const failed = new Set<Unit | undefined>();
  const places = new Map<Finding, Place[]>();
  const located = new Map<Fault, Finding>();
  for (const fault of faults) {
    const { unit } = fault;
    const finding = await toFinding(workspace, fault);
    if (options.base !== undefined) finding.isNew = added?.has(fault) ?? true;
    // Another repository may deploy it, so it counts in full when somebody is working on it.
    const isAtHand = unit && (isNamed(unit) || touched.has(unit) || added?.has(fault));
    if (unit && !isAtHand && !options.keepsSeverities && isUnused(workspace, unit)) {
      Object.assign(finding, { severity: 'warning', undeployed: true });
    }
    if (finding.severity === 'error') failed.add(unit);
    places.set(finding, placesOf(fault));
    located.set(fault, finding);
  }
  options.onLocated?.({ workspace, findings: located, doubts });
  const findings = [...places.keys()].sort(byPlace);
  const listed = options.listsUnchecked === false ? [] : doubts;
  const unchecked = await Promise.all(listed.map((doubt) => toUnchecked(workspace, doubt)));
  const byRule = groupBy(doubts, ({ rule }) => rule);
  const isWhole = !options.paths?.length && (options.shard?.index ?? 1) === 1;
  const report = {
    overlays: [
      ...targets.map((unit) => overlayResult(workspace, unit, failed.has(unit))),
      ...(isWhole ? await sparseResults(workspace) : []),
    ],
    findings,
    notChecked: Object.fromEntries([...byRule].map(([rule, { length }]) => [rule, length])),
    unchecked: unchecked.sort(byPlace),
    unseen: unseenParts(snapshots, targets),
    ...(mended !== undefined && { mended }),
  };
  return { report, places: findings.map((finding) => places.get(finding) ?? []) };
}

/** A base that cannot be read leaves every finding new, and does not end the run. */
async function openBase(
  workspace: Workspace,
  changes: Changes,
  revisions: Revisions,
  { onNotice }: ValidateOptions,
): Promise<Base> {
  if (changes.paths.length === 0) return { changes, workspace };
  try {
    const revision = await revisions.atBase(changes);
    for (const warning of revision.warnings) onNotice?.(warning);
    return { changes, workspace: revision.workspace };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    onNotice?.(`every finding counts as new, since ${error.problems[0]?.message}`);
    return { changes };
  }
}

/** Checks some units of an open workspace. */
export async function validateUnits(
  workspace: Workspace,
  selected: Unit[],
  options: ValidateOptions,
  base?: Base,
): Promise<Validation> {
  const start = performance.now();
  const plan = planRun(workspace, selected, options, base);
  const checked = await checkPlan(workspace, plan, options, base);
  const { snapshots } = checked;
  if (options.onNotice) {
    for (const notice of await noticesOn(workspace, plan, snapshots)) options.onNotice(notice);
  }
  const { report, places } = await reportOn(workspace, plan, checked, options);
  const isIdle = plan.targets.length === 0 && selected.length > 0;
  return {
    report: { ...report, durationMs: Math.round(performance.now() - start) },
    snapshots,
    places,
    stored: new Set(
      plan.targets.flatMap(({ id }) => (workspace.output({ id }).isStored ? id : [])),
    ),
    checkedNothing: !isIdle && plan.targets.every((unit) => !wasTried(workspace, unit)),
  };
}

function wasTried(workspace: Workspace, unit: Unit): boolean {
  return workspace.output(unit).skipped === undefined;
}

export async function validate(root: string, options: ValidateOptions = {}): Promise<Validation> {
  const start = performance.now();
  // A wrong base is refused before anything is built.
  const changes = options.base === undefined ? undefined : await changesSince(root, options.base);
  const isExact = options.checks === 'own';
  const { workspace, selected } = await openSelection(root, { ...options, isExact });
  if (!options.paths?.length && workspace.units.length === 0) {
    options.onNotice?.(
      'no kustomization was found, and no deployer; to check plain manifests, name their folder',
    );
  }
  const againstBase = async (since: Changes): Promise<Validation> => {
    const { withRevisions } = await import('../revisions/revision.js');
    return withRevisions(workspace, options, async (revisions) => {
      const all = await withAbsentIgnored(workspace, since);
      const base = await openBase(workspace, all, revisions, options);
      return validateUnits(workspace, selected, options, base);
    });
  };
  const validation = await (changes
    ? againstBase(changes)
    : validateUnits(workspace, selected, options));
  validation.report.durationMs = Math.round(performance.now() - start);
  return validation;
}
