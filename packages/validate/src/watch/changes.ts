import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Finding, NotChecked } from '@ws-shared/rules';
import { isBuilt, type Unit, type Workspace } from '@ws-shared/workspace';
import { compareClusters } from '../diff/clusters.js';
import type { DeclaredChange, Diff, OverlayChange, RouteChange } from '../diff/model.js';
import { inOrder } from '../diff/routes.js';
import { reachedUnits, type Reached } from '../diff/units.js';
import type { ReportedFinding } from '../report.js';
import { pairUnits } from '../revisions/pairing.js';
import { resourceAt } from '../run/faults.js';
import { unitOf } from '../run/findings.js';
import { compareFindings, withoutMasked } from '../run/history.js';

/** What is kept of a run, to compare a later one with. */
export interface Run {
  workspace: Workspace;
  snapshots: readonly Snapshot[];
  /** The units that it loaded, by id. */
  units: ReadonlyMap<string, Unit>;
  findings: ReadonlyMap<Finding, ReportedFinding>;
  notChecked: readonly NotChecked[];
  /** Every rule reported on every unit, which `--checks` or a path prevents. */
  isCheckedInFull: boolean;
}

export interface Changes extends Pick<Diff, 'routes' | 'declared' | 'warnings'> {
  added: ReportedFinding[];
  /** Their lines are those of the run that last had them. */
  mended: ReportedFinding[];
}

/** A unit that stopped building. What it hides is neither mended nor removed. */
interface Breakage {
  lastGood: Run;
  /** The ids of the unit and of those that it deploys. */
  hidden: Set<string>;
  /** The route changes that were told meanwhile. */
  told: Set<string>;
}

function builds({ workspace, units }: Run, id: string): boolean {
  return units.has(id) && isBuilt(workspace.output({ id }));
}

/** Every unit that either run loaded. `compareClusters` passes over those with the same output. */
async function compareUnits(before: Run, after: Run): Promise<Map<Reached, OverlayChange>> {
  const sides = { before: before.workspace, after: after.workspace };
  const cameOrWent = (await reachedUnits(sides)).filter((pair) =>
    pair.before ? !pair.after && before.units.has(pair.before.id) : after.units.has(pair.after.id),
  );
  const taken = new Set(cameOrWent.map((pair) => pair.before ?? pair.after));
  const rest = pairUnits([...before.units.values()], [...after.units.values()])
    .filter((pair) => ![pair.before, pair.after].some((unit) => unit && taken.has(unit)))
    .map((pair): Reached => ({ ...pair, because: [] }));
  return new Map(
    [...cameOrWent, ...rest].map((pair) => {
      const { path, destination, deployer } = pair.after ?? pair.before;
      const isOneSided =
        pair.before &&
        pair.after &&
        builds(before, pair.before.id) !== builds(after, pair.after.id);
      const status = pair.hiddenBy || isOneSided ? 'not-compared' : 'changed';
      const place = { path, environment: destination.cluster, deployedBy: deployer?.id ?? null };
      return [pair, { ...place, status, resources: [], problems: [] }];
    }),
  );
}

/** Whether the later run is known to have no finding or doubt that the earlier lacks. */
function isClean(before: Run, after: Run): boolean {
  if (!after.isCheckedInFull) return false;
  const remarks = ({ findings, notChecked }: Run): string[] =>
    [...findings.keys(), ...notChecked].map((one) =>
      [
        one.unit,
        one.rule,
        resourceAt(one.where),
        'reason' in one ? one.reason : one.message,
      ].join(),
    );
  const known = new Set(remarks(before));
  return remarks(after).every((remark) => known.has(remark));
}

function outcome(change: RouteChange | DeclaredChange): string {
  const what = 'host' in change ? change.host : (change.after ?? change.before);
  return JSON.stringify([change.environment, change.change === 'removed', what]);
}

/** Tells what each run changes, with the comparisons of `validate --base` and `diff`. */
export class History {
  private readonly breakages = new Map<string, Breakage>();
  /** The last run's findings, and those that a breakage or an outage hides. */
  private known: ReadonlyMap<Finding, ReportedFinding>;
  private masked = new Set<Finding>();
  private readonly units = new WeakMap<Finding, Unit | undefined>();

  constructor(private last: Run) {
    this.known = last.findings;
    this.noteUnits(last);
  }

  private noteUnits({ workspace, findings }: Run): void {
    for (const finding of findings.keys()) this.units.set(finding, unitOf(workspace, finding));
  }

  async advance(run: Run): Promise<Changes> {
    const compared = await compareUnits(this.last, run);
    const sides = { before: this.last.workspace, after: run.workspace };
    const changes = await compareClusters(sides, compared, isClean(this.last, run));
    const told = new Set([...changes.routes, ...changes.declared].map(outcome));
    for (const [id, breakage] of this.breakages) {
      if (run.units.has(id) && !builds(run, id)) continue;
      this.breakages.delete(id);
      const { lastGood } = breakage;
      const since = await compareClusters(
        { before: lastGood.workspace, after: run.workspace },
        await compareUnits(lastGood, run),
      );
      const isUntold = (change: RouteChange | DeclaredChange): boolean =>
        !breakage.told.has(outcome(change)) && !told.has(outcome(change));
      changes.routes.push(...since.routes.filter(isUntold));
      changes.declared.push(...since.declared.filter(isUntold));
      for (const change of [...changes.routes, ...changes.declared]) told.add(outcome(change));
    }
    this.noteBreakages(compared.keys(), run);
    for (const breakage of this.breakages.values()) for (const one of told) breakage.told.add(one);
    this.last = run;
    this.noteUnits(run);
    return { ...changes, routes: inOrder(changes.routes), ...this.compareFindings(run) };
  }

  private noteBreakages(pairs: Iterable<Reached>, run: Run): void {
    for (const { before, after, hiddenBy } of pairs) {
      const id = (hiddenBy ?? after)?.id;
      if (!before || id === undefined || builds(run, id) || !builds(this.last, before.id)) continue;
      const breakage = this.breakages.get(id) ?? {
        lastGood: this.last,
        hidden: new Set(),
        told: new Set(),
      };
      breakage.hidden.add(before.id);
      this.breakages.set(id, breakage);
    }
  }

  private compareFindings({
    findings,
    notChecked,
    snapshots,
  }: Run): Pick<Changes, 'added' | 'mended'> {
    const { added, mended } = compareFindings(
      [...this.known.keys()],
      [...findings.keys()],
      (finding) => this.units.get(finding),
    );
    const about = ({ rule, where }: Finding | NotChecked): string => `${rule} ${resourceAt(where)}`;
    const doubted = new Set(notChecked.map(about));
    // What an outage has masked stays so for as long as any outage of its host lasts.
    const wasMasked = (fault: Finding): boolean => this.masked.has(fault);
    const unmasked = new Set([
      ...withoutMasked(mended.filter(wasMasked), new Set(findings.keys()), snapshots),
      ...withoutMasked(
        mended.filter((fault) => !wasMasked(fault)),
        added,
        snapshots,
      ),
    ]);
    this.masked = new Set(mended.filter((fault) => !unmasked.has(fault)));
    const isHidden = (fault: Finding): boolean =>
      this.masked.has(fault) ||
      [...this.breakages.values()].some(
        ({ hidden, lastGood }) =>
          doubted.has(about(fault)) ||
          (hidden.has(fault.unit ?? '') &&
            ('subject' in fault.where || lastGood.findings.has(fault))),
      );
    // A file that fails for another reason is the same fault to a branch, but news to its editor.
    const messages = new Set([...this.known.keys()].map(({ message }) => message));
    const isNews = (fault: Finding): boolean =>
      added.has(fault) || (!('subject' in fault.where) && !messages.has(fault.message));
    const gone = new Set(mended);
    const earlier = [...this.known].filter(([fault]) => gone.has(fault));
    this.known = new Map([...findings, ...earlier.filter(([fault]) => isHidden(fault))]);
    return {
      added: [...findings].flatMap(([fault, finding]) => (isNews(fault) ? finding : [])),
      mended: earlier.flatMap(([fault, finding]) => (isHidden(fault) ? [] : finding)),
    };
  }
}
