// Which failures of a build prove nothing, because the build was not the one that the deployer runs.
import type { Plan, UnitProblem } from '../sources/source.js';
import type { Unit } from '../unit.js';

export interface Outcome {
  /** The problems that the deployer would meet too. */
  problems: UnitProblem[];
  /** Why the unit counts as not built, although it has no such problem. */
  skipped?: string;
}

/** Sets aside each problem that can stem from what the build lacked. */
export function excuse(
  unit: Unit,
  { reasonToSkip }: Plan,
  found: readonly UnitProblem[],
  isEmpty: boolean,
): Outcome {
  if (found.length === 0) return { problems: [], skipped: isEmpty ? reasonToSkip : undefined };
  const reasons = { 'left-out': reasonToSkip, doubt: unit.doubt };
  const judged = found.map(({ excusedBy = [], ...problem }) => ({
    problem,
    reason: excusedBy.map((lack) => reasons[lack]).find(Boolean),
  }));
  const problems = judged.flatMap(({ problem, reason }) => (reason ? [] : problem));
  return { problems, skipped: problems.length > 0 ? undefined : judged[0]?.reason };
}
