// The one analysis. Options choose which units it is asked about, and which of its results are shown.
import type { Place } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { joinResults, type Finding, type Results } from '@ws-shared/rules/finding';
import type { Unit, Workspace } from '@ws-shared/workspace';
import { buildFindings } from './builds.js';
import { expectationFindings } from './expectations.js';
import { checkRules } from './rules.js';

export interface Question {
  /** The snapshots of these units are made, with all else that their clusters hold. */
  units: readonly Unit[];
  /** The units whose findings are wanted, as far as those snapshots hold them. Default: `units`. */
  scope?: readonly Unit[];
  /** Leaves the rest of each cluster out, for those who show only what needs one unit's output. */
  isAlone?: boolean;
  /** Whether an environment's expectations are wanted. Default: none are. */
  isExpected?: (environment: string) => boolean;
}

/** What is known of some units of a repository. The findings that an annotation ignores are among it, marked. */
export interface Analysis {
  workspace: Workspace;
  /** They also hold the units that were needed only for comparison. */
  snapshots: readonly Snapshot[];
  /** What went wrong on the way to the units' objects. */
  builds: Results;
  /** What the rules say that need only one unit's output. */
  own: Results;
  /** What the rules that compare units say, and the expectations that are not met. */
  across: Results;
}

export function resultsOf({ builds, own, across }: Analysis): Results {
  return joinResults([builds, own, across]);
}

/** A finding with several places moves to the first of them that is in the scope. */
function inScope({ findings, notChecked }: Results<Place>, scope: ReadonlySet<string>): Results {
  return {
    findings: findings.flatMap((finding): Finding | [] => {
      const places = [finding.where, ...(finding.alsoAt ?? [])];
      const [where, ...alsoAt] = places.filter(({ subject }) => scope.has(subject.unit));
      if (where === undefined || alsoAt.length + 1 === places.length) return where ? finding : [];
      return { ...finding, where, alsoAt, unit: where.subject.unit };
    }),
    notChecked: notChecked.filter(({ where }) => scope.has(where.subject.unit)),
  };
}

/** `withEvidence` may give each snapshot the same cluster at the base. */
export async function analyse(
  workspace: Workspace,
  { units, scope = units, isAlone = false, isExpected = () => false }: Question,
  withEvidence = (snapshots: Snapshot[]): Snapshot[] => snapshots,
): Promise<Analysis> {
  const snapshots = withEvidence(await workspace.snapshots(units, { context: !isAlone }));
  const loaded = new Set(snapshots.flatMap((snapshot) => snapshot.units));
  const wanted = scope.filter(({ id }) => loaded.has(id));
  const ids = new Set(wanted.map(({ id }) => id));
  const found = await Promise.all(
    snapshots.map((snapshot) => checkRules(workspace, snapshot, { keepsIgnored: true })),
  );
  return {
    workspace,
    snapshots,
    builds: buildFindings(workspace, wanted),
    own: joinResults(found.map(({ own }) => inScope(own, ids))),
    across: joinResults([
      ...found.map(({ across }) => inScope(across, ids)),
      await expectationFindings(workspace, units, isExpected),
    ]),
  };
}
