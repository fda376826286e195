import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Finding, NotChecked } from '@ws-shared/rules';
import { isBuilt, type Unit, type Workspace } from '@ws-shared/workspace';
import { compareClusters } from '../change/clusters.js';
import type { DeclaredChange, Diff, RouteChange } from '../change/model.js';
import { inOrder } from '../change/routes.js';
import { compare, reachedUnits, type Reached } from '../change/change.js';
import type { ReportedFinding } from '../report.js';
import { pairUnits } from '../change/pairing.js';

import { resourceAt, unitOf } from '../run/findings.js';
import { compareFindings, withoutMasked } from '../change/findings.js';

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

/** What differs between the units that two runs have loaded. */
async function compareRuns(
  before: Run,
  after: Run,
  isClean = false,
): Promise<{ reached: Reached[] } & Pick<Changes, 'routes' | 'declared' | 'warnings'>> {
  const change = compare(before.workspace, after.workspace);
  const pairs = pairUnits([...before.units.values()], [...after.units.values()]);
  const moved = pairs.filter((pair) => pair.before?.isDeployed !== pair.after?.isDeployed);
  const cameOrWent = (await reachedUnits(change, pairs, moved)).filter(
    (one) => !one.before || !one.after,
  );
  const taken = new Set(cameOrWent.map((pair) => pair.before ?? pair.after));
  // A named manifest, or remote input, may differ although no unit of the repository does.
  const rest = pairs
    .filter((pair) => ![pair.before, pair.after].some((unit) => unit && taken.has(unit)))
    .map((pair): Reached => ({ ...pair, because: [] }));
  const reached = [...cameOrWent, ...rest];
  return { reached, ...(await compareClusters(change, reached, { isClean })) };
}

/** Whether the later run is known to have no finding, and nothing not checked, that the earlier lacks. */
function isClean(before: Run, after: Run): boolean {
  if (!after.isCheckedInFull) return false;
  const reported = ({ findings, notChecked }: Run): string[] =>
    [...findings.keys(), ...notChecked].map((one) =>
      [
        one.unit,
        one.rule,
        resourceAt(one.where),
        'reason' in one ? one.reason : one.message,
      ].join(),
    );
  const known = new Set(reported(before));
  return reported(after).every((one) => known.has(one));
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
    const { reached, ...changes } = await compareRuns(this.last, run, isClean(this.last, run));
    const told = new Set([...changes.routes, ...changes.declared].map(outcome));
    for (const [id, breakage] of this.breakages) {
      if (run.units.has(id) && !builds(run, id)) continue;
      this.breakages.delete(id);
      const since = await compareRuns(breakage.lastGood, run);
      const isUntold = (change: RouteChange | DeclaredChange): boolean =>
        !breakage.told.has(outcome(change)) && !told.has(outcome(change));
      changes.routes.push(...since.routes.filter(isUntold));
      changes.declared.push(...since.declared.filter(isUntold));
      for (const change of [...changes.routes, ...changes.declared]) told.add(outcome(change));
    }
    this.noteBreakages(reached, run);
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
    const wasMasked = (finding: Finding): boolean => this.masked.has(finding);
    const unmasked = new Set([
      ...withoutMasked(mended.filter(wasMasked), new Set(findings.keys()), snapshots),
      ...withoutMasked(
        mended.filter((finding) => !wasMasked(finding)),
        added,
        snapshots,
      ),
    ]);
    this.masked = new Set(mended.filter((finding) => !unmasked.has(finding)));
    const isHidden = (finding: Finding): boolean =>
      this.masked.has(finding) ||
      [...this.breakages.values()].some(
        ({ hidden, lastGood }) =>
          doubted.has(about(finding)) ||
          (hidden.has(finding.unit ?? '') &&
            ('subject' in finding.where || lastGood.findings.has(finding))),
      );
    // A file that fails for another reason is the same finding to a branch, but news to its editor.
    const messages = new Set([...this.known.keys()].map(({ message }) => message));
    const isNews = (finding: Finding): boolean =>
      added.has(finding) || (!('subject' in finding.where) && !messages.has(finding.message));
    const gone = new Set(mended);
    const earlier = [...this.known].filter(([finding]) => gone.has(finding));
    this.known = new Map([...findings, ...earlier.filter(([finding]) => isHidden(finding))]);
    return {
      added: [...findings].flatMap(([finding, shown]) => (isNews(finding) ? shown : [])),
      mended: earlier.flatMap(([finding, shown]) => (isHidden(finding) ? [] : shown)),
    };
  }
}
