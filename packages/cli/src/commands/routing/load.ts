import { findRoot } from '@ws-shared/layout';
import { firstFew, formatProblem, saidOf } from '@ws-shared/problems';
import {
  loadSnapshots,
  rejections,
  type LoadedRoutes,
  type MissingUnit,
} from '@ws-shared/validate/routes';
import { noticeColors, printNotice } from '../../output.js';
import { buildProgress } from '../../progress.js';
import type { LoadOptions } from './options.js';

/** Says what is missing from the result. A failed build that `counts` makes the command exit with 1. */
export async function loadRoutes(
  paths: string[],
  { env, offline, plugins, cache }: LoadOptions,
  counts: (unit: MissingUnit) => boolean = ({ isUnused }) => !isUnused,
): Promise<LoadedRoutes & { hasFailed: boolean }> {
  const cwd = process.cwd();
  const options = {
    paths,
    cwd,
    environment: env,
    offline,
    plugins,
    cache,
    onProgress: buildProgress(),
  };
  const loaded = await loadSnapshots(findRoot(cwd), options);
  const failures = loaded.missing.filter(counts).flatMap(({ problems }) => problems);
  for (const problem of new Set(failures.map(formatProblem))) {
    printNotice(`${noticeColors.red('error:')} ${problem}`);
    process.exitCode = 1;
  }
  const missing = loaded.missing.filter(({ isUnused }) => !isUnused);
  const [reason, ...others] = new Set(missing.map((unit) => unit.reason));
  if (reason !== undefined) {
    const paths = [...new Set(missing.map(({ path }) => path))];
    const why =
      others.length === 0
        ? `, because ${saidOf(paths.length, reason)}`
        : '; "ws-shared validate" says why';
    printNotice(
      `${noticeColors.yellow('warning:')} no routes are known for ${firstFew(paths)}${why}`,
    );
  }
  for (const problem of new Set((await rejections(loaded)).map(formatProblem))) {
    printNotice(`${noticeColors.yellow('warning:')} ${problem}`);
  }
  return { ...loaded, missing, hasFailed: failures.length > 0 };
}
