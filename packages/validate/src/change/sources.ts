import { unknownSource } from '@ws-shared/rules/descriptions';
import { toFinding, type Results } from '@ws-shared/rules/finding';
import type { Unit, Workspace } from '@ws-shared/workspace';
import type { Analysis } from '../analysis/analysis.js';

/** The git URLs and revisions that a change brings into the targets, and that the clone does not know. */
export async function changedSourceFindings(
  workspace: Workspace,
  targets: readonly Unit[],
  { workspace: before, snapshots: earlier }: Analysis,
): Promise<Results> {
  const found = await workspace.unknownSources(
    targets.flatMap((unit) => workspace.output(unit).resources),
    [
      ...earlier.flatMap(({ resources }) => resources.map(({ resource }) => resource)),
      ...before.units.flatMap(({ deployer }) => deployer?.resource ?? []),
    ],
  );
  const settings = workspace.config.validate?.rules;
  const findings = found.flatMap(({ message, ...where }) =>
    toFinding(unknownSource, { message, where, unit: where.subject.unit }, settings),
  );
  return { findings, notChecked: [] };
}
