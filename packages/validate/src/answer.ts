// `validate` for those who need only its report. If nothing has changed, it loads no rule or builder.
import type { Base } from '@ws-shared/workspace/commit';
import { Engine } from '@ws-shared/workspace/engine';
import { today } from './accept/today.js';
import type { ValidateOptions } from './run/options.js';
import type { Validation } from './run/validate.js';
import { decide } from './verdict.js';

export { ROUTE_TRAITS } from './change/model.js';
export { mergeFindings } from './report.js';
export { parseShard } from './run/shard.js';
export { counts, decide, unitName } from './verdict.js';

export type Answer = Pick<Validation, 'report' | 'secrets' | 'diff'>;

/** The answer as a later run would give it: what this run has built is `cached` by then. */
function forLater({ report, secrets, workspace }: Validation): Answer {
  const built = new Set(
    workspace.loadedUnits.flatMap((unit) => (workspace.output(unit).hasBuild ? unit.id : [])),
  );
  const overlays = report.overlays.map((overlay) => ({
    ...overlay,
    cached: built.has(overlay.unit ?? overlay.path),
    durationMs: 0,
  }));
  return { report: { ...report, overlays }, secrets };
}

export async function validateOrRecall(
  root: string,
  options: Omit<ValidateOptions, 'followDeployers'>,
): Promise<Answer> {
  const start = performance.now();
  const { paths = [], base, config, onNotice } = options;
  const engine = options.engine ?? Engine.open(root, options);
  const run = async (more?: ValidateOptions, reading?: Promise<Base>): Promise<Validation> =>
    (await import('./run/validate.js')).validate(root, { ...options, engine, ...more }, reading);
  // These are no leaves of the engine: a path may be a pipe, and a base is in git's history.
  if (base !== undefined) {
    const { readBase } = await import('@ws-shared/workspace/commit');
    const reading = readBase(root, base);
    // Loading the checks blocks this thread, so git is started first and works meanwhile.
    reading.catch(() => undefined);
    engine.observer.prepare('files');
    engine.observer.prepare('remoteUrls');
    return run({}, reading);
  }
  if (paths.length > 0 || config) return run();

  const { environment, shard, checks, offline, listsUnchecked, keepsSeverities } = options;
  const plugins = options.plugins !== false;
  const question = {
    plugins,
    environment,
    shard,
    checks,
    offline,
    listsUnchecked,
    keepsSeverities,
    verbose: options.verbose === true,
  };
  let fresh: Answer | undefined;
  // An entry under `accept` may end overnight.
  const kept = await engine.query('validate', [question, today()], async () => {
    const notices: string[] = [];
    const validation = await run({ onNotice: (notice) => notices.push(notice) });
    fresh = validation;
    return { ...forLater(validation), notices };
  });
  for (const notice of kept.notices) onNotice?.(notice);
  const { report, secrets } = fresh ?? kept;
  // The kept answer may be that of a run with or without `--strict`.
  const { verdict } = decide(report, options);
  const durationMs = Math.round(performance.now() - start);
  return { report: { ...report, verdict, durationMs }, secrets };
}
