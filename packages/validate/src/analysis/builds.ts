import { posix } from 'node:path';
import type { Problem, SourceLine } from '@ws-shared/problems';
import * as descriptions from '@ws-shared/rules/descriptions';
import { toFinding, type Results } from '@ws-shared/rules/finding';
import type { BuildDraft, Unit, Workspace } from '@ws-shared/workspace';

/** Many a problem is worded to follow its file's name, which a finding shows elsewhere. */
function withFileName(message: string, file: string): string {
  const name = posix.basename(file);
  if (message.startsWith('its ')) return `${name}: ${message}`;
  return /^(?:is|has|did|does|may) /.test(message) ? `${name} ${message}` : message;
}

/** Why a unit that was loaded does not build, each problem with a place. */
export function buildProblems(workspace: Workspace, unit: Unit): (Problem & SourceLine)[] {
  return workspace.output(unit).problems.map((problem) => {
    const { file = unit.path, line = 1, message } = problem;
    return { ...problem, file, line, message: withFileName(message, file) };
  });
}

/** What went wrong on the way to the units' objects: in a build, or in following a deployer. */
export function buildFindings(workspace: Workspace, units: readonly Unit[]): Results {
  const drafts = units.flatMap((unit) =>
    [
      ...buildProblems(workspace, unit).map((problem): BuildDraft => ({
        ...problem,
        rule: 'build-failed',
      })),
      ...workspace.output(unit).findings,
    ].map((draft) => ({ ...draft, unit: unit.id })),
  );
  const findings = drafts.flatMap(
    ({ rule, message, fix, isUnproven, unit, file, line, resource }) =>
      toFinding(
        Object.values(descriptions).find(({ id }) => id === rule) ?? descriptions.buildFailed,
        { message, fix, isUnproven, unit, where: { file, line, resource } },
        workspace.config.validate?.rules,
      ),
  );
  return { findings, notChecked: [] };
}
