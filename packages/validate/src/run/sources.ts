import type { Snapshot } from '@ws-shared/routing/snapshot';
import { toFinding, unknownSource, type Results } from '@ws-shared/rules';
import type { Unit, Workspace } from '@ws-shared/workspace';

/** The git URLs and revisions that a change brings into the targets, and that the clone does not know. */
export async function changedSourceFindings(
  workspace: Workspace,
  targets: readonly Unit[],
  before: Workspace,
  earlier: readonly Snapshot[],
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
