// `validate` for those who need only its report. If nothing has changed, it loads no rule or builder.
import { Memory } from '@ws-shared/workspace/memory';
import type { ValidateOptions } from './run/options.js';
import type { Validation } from './run/validate.js';
import { decide } from './verdict.js';

export { mergeFindings } from './report.js';
export { parseShard } from './run/shard.js';
export { counts, decide, unitName } from './verdict.js';

export type Answer = Pick<Validation, 'report'>;

interface Kept extends Answer {
  notices: string[];
}

/** The report as the next run would give it: what this run has stored is `cached` by then. */
function asCached({ report, stored }: Validation): Validation['report'] {
  const overlays = report.overlays.map((overlay) => ({
    ...overlay,
    cached: stored.has(overlay.unit ?? overlay.path),
    durationMs: 0,
  }));
  return { ...report, overlays };
}

export async function validateOrRecall(
  root: string,
  options: Omit<ValidateOptions, 'followDeployers' | 'onLocated' | 'origin'>,
): Promise<Answer> {
  const start = performance.now();
  const { paths = [], base, cache, config, onNotice } = options;
  const run = async (more?: ValidateOptions): Promise<Validation> =>
    (await import('./run/validate.js')).validate(root, { ...options, ...more });
  // These are not observed: a path may be a pipe, and a base is in git's history.
  if (paths.length > 0 || base !== undefined || config || cache === false) return run();

  const { environment, shard, checks, offline, listsUnchecked, keepsSeverities } = options;
  const question = { environment, shard, checks, offline, listsUnchecked, keepsSeverities };
  const memory = new Memory(root);
  const kept = await memory.recall<Kept>(question);
  if (kept) {
    for (const notice of kept.notices) onNotice?.(notice);
    const durationMs = Math.round(performance.now() - start);
    // The kept answer may be that of a run with or without `--strict`.
    const { verdict } = decide(kept.report, options);
    return { report: { ...kept.report, verdict, durationMs } };
  }

  const notices: string[] = [];
  const validation = await run({
    memory,
    onNotice: (notice) => {
      notices.push(notice);
      onNotice?.(notice);
    },
  });
  memory.keep(question, { report: asCached(validation), notices } satisfies Kept);
  validation.report.durationMs = Math.round(performance.now() - start);
  return validation;
}
