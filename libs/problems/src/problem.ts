export type FieldPath = readonly (string | number)[];

/** A line of a file, whose path is relative to the repository's root. */
export interface SourceLine {
  file: string;
  line: number;
}

/** One thing that the user must change: where it is, what is wrong and how to fix it. */
export interface Problem extends Partial<SourceLine> {
  message: string;
  fix?: string;
  path?: FieldPath;
}

/** For example `ingresses[0].annotations["a.b/c"]`. */
export function formatFieldPath(path: FieldPath): string {
  return path
    .map((step, index) => {
      if (typeof step === 'number') return `[${step}]`;
      if (!/^[\w-]+$/.test(step)) return `[${JSON.stringify(step)}]`;
      return index === 0 ? step : `.${step}`;
    })
    .join('');
}

export function formatProblem({ message, fix, file, line, path }: Problem): string {
  const place = file !== undefined && line !== undefined ? `${file}:${line}` : file;
  const text = [place, path && formatFieldPath(path), message].filter(Boolean).join(': ');
  return fix === undefined ? text : `${text}\n  fix: ${fix}`;
}

/** A mistake that the user can mend. It is shown without a stack trace. */
export abstract class UserError extends Error {
  abstract readonly exitCode: number;
  readonly problems: readonly Problem[];

  constructor(problems: Problem | readonly Problem[]) {
    const list = [problems].flat();
    super(list.map(formatProblem).join('\n'));
    this.problems = list;
  }
}

/** The input or the repository's state does not allow what was asked. */
export class Refusal extends UserError {
  readonly exitCode = 1;
}

/** Bad arguments or a missing tool. */
export class UsageError extends UserError {
  readonly exitCode = 2;
}
