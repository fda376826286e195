import type { Place } from '@ws-shared/routing';
import type { Finding } from '@ws-shared/rules/finding';
import { hideSecrets } from '@ws-shared/system/secrets';
import type { Unit, Workspace } from '@ws-shared/workspace';
import { readBase, type Base } from '@ws-shared/workspace/commit';
import type { Judged } from '../accept/findings.js';
import type { Analysis } from '../analysis/analysis.js';
import { allowedByBase } from '../change/allowances.js';
import { changeSince, type ChangeSinceBase } from '../change/base.js';
import { secretsOf } from '../change/change.js';
import type { Diff } from '../change/model.js';
import type { Report, ReportedFinding } from '../report.js';
import { decide } from '../verdict.js';
import { checkPlan } from './check.js';
import { placesOf } from './findings.js';
import { noticesOn } from './notices.js';
import type { ValidateOptions } from './options.js';
import { openSelection, planRun } from './plan.js';
import { reportOn } from './reporting.js';

export interface Validation extends Analysis {
  report: Report;
  /** The Secret values that other objects repeat. The report is without them; source lines are not. */
  secrets: string[];
  /** Each finding that the report shows, in the report's order, with what it is shown as. */
  shown: ReadonlyMap<Finding, ReportedFinding>;
  /** Every finding, the accepted ones too. */
  judged: readonly Judged[];
  /** What the change does, if the options ask. Without `resources`, it lists no unit that was built. */
  diff?: Diff;
  /** For each of the report's findings: the fields and routes that it is about. */
  places: Place[][];
}

/** Checks some units of an open workspace. */
export async function validateUnits(
  workspace: Workspace,
  selected: Unit[],
  options: ValidateOptions,
  change?: ChangeSinceBase,
): Promise<Validation> {
  const start = performance.now();
  const plan = planRun(workspace, selected, options, change);
  const checked = await checkPlan(workspace, plan, options);
  const { analysis } = checked;
  if (options.onNotice) {
    const notices = await noticesOn(workspace, plan, analysis.snapshots);
    for (const notice of notices) options.onNotice(notice);
  }
  const isDescribed = change && !change.refusal && (options.describes ?? options.failOn?.length);
  const diff = isDescribed
    ? await (await import('./effects.js')).describePlan(change, plan, options)
    : undefined;
  const { report, shown, judged } = await reportOn(workspace, plan, checked, options, diff);
  const isIdle = plan.targets.length === 0 && selected.length > 0;
  const checkedNothing =
    !isIdle && plan.targets.every((unit) => workspace.output(unit).skipped !== undefined);
  const secrets = change ? secretsOf(change) : workspace.secrets;
  const results = hideSecrets({ ...report, ...(checkedNothing && { checkedNothing }) }, secrets);
  const { verdict } = decide(results, options);
  return {
    ...analysis,
    report: { verdict, ...results, durationMs: Math.round(performance.now() - start) },
    secrets,
    shown,
    judged,
    diff,
    places: [...shown.keys()].map(placesOf),
  };
}

/** `reading` is the base of the options, if the caller has begun to read it. */
export async function validate(
  root: string,
  options: ValidateOptions = {},
  reading?: Promise<Base>,
): Promise<Validation> {
  const start = performance.now();
  const { onNotice } = options;
  // A wrong base is refused before anything is built.
  const base =
    options.base === undefined ? undefined : await (reading ?? readBase(root, options.base));
  const isExact = options.checks === 'own';
  const allowed = await allowedByBase(root, base, { ...options, isExact });
  for (const notice of allowed.notices) onNotice?.(notice);
  const { workspace, selected } = await openSelection(root, allowed.options);
  if (!options.paths?.length && workspace.units.length === 0) {
    onNotice?.(
      'no kustomization was found, and no deployer; to check plain manifests, name their folder',
    );
  }
  const change = base && (await changeSince(workspace, base));
  if (change?.refusal && options.failOn?.length) throw change.refusal;
  // A base that cannot be read leaves every finding new, and does not end the run.
  if (change?.refusal) {
    onNotice?.(`every finding counts as new, since ${change.refusal.problems[0]?.message}`);
  } else for (const warning of change?.warnings ?? []) onNotice?.(warning);
  const validation = await validateUnits(workspace, selected, options, change);
  const durationMs = Math.round(performance.now() - start);
  return { ...validation, report: { ...validation.report, durationMs } };
}
