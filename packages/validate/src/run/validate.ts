import { Refusal } from '@ws-shared/problems';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Place } from '@ws-shared/routing';
import { changesSince, type Changes, type Unit, type Workspace } from '@ws-shared/workspace';
import { withAbsentIgnored } from '../checkout.js';
import type { Report } from '../report.js';
import type { Revisions } from '../revisions/revision.js';
import { decide } from '../verdict.js';
import type { ValidateOptions } from './options.js';
import { openSelection, planRun, type Base } from './plan.js';

export interface Validation {
  report: Report;
  /** They also hold the units that were needed only for comparison. */
  snapshots: Snapshot[];
  /** For each of the report's findings, in their order: the fields and routes that it is about. */
  places: Place[][];
  /** The ids of the units that the next run will find in the cache. */
  stored: ReadonlySet<string>;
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
  // The rules are loaded while the builds run.
  const [, { judge }] = await Promise.all([workspace.load(plan.targets), import('./judge.js')]);
  const { report, ...rest } = await judge(workspace, plan, options, base);
  const outputs = plan.targets.map((unit) => [unit.id, workspace.output(unit)] as const);
  const isIdle = plan.targets.length === 0 && selected.length > 0;
  const checkedNothing = !isIdle && outputs.every(([, { skipped }]) => skipped !== undefined);
  const results = { ...report, ...(checkedNothing && { checkedNothing }) };
  const { verdict } = decide(results, options);
  return {
    ...rest,
    report: { verdict, ...results, durationMs: Math.round(performance.now() - start) },
    stored: new Set(outputs.flatMap(([id, { isStored }]) => (isStored ? id : []))),
  };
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
