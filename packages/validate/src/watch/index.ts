import { basename, dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { rootRelative } from '@ws-shared/layout';
import { UsageError, UserError } from '@ws-shared/problems';
import { gitDirAt, MissingProgram, realPath, systemProblem } from '@ws-shared/system';
import { hideSecrets } from '@ws-shared/system/secrets';
import { cacheFolder } from '@ws-shared/workspace';
import { Engine } from '@ws-shared/workspace/engine';
import { resultsOf } from '../analysis/analysis.js';
import type { Report } from '../report.js';
import type { ValidateOptions } from '../run/options.js';
import { validate } from '../run/validate.js';
import { History, type Changes, type Run } from './changes.js';
import { FolderWatcher, isBelow } from './folders.js';
import { InputPaths } from './inputs.js';

export type { Changes } from './changes.js';

export interface WatchOptions extends Omit<
  ValidateOptions,
  'base' | 'affected' | 'shard' | 'cache' | 'onNotice'
> {
  /** Ends the watch. */
  signal: AbortSignal;
}

/** The report is that of a fresh run. The first has no `changes`. */
export type Update = { saved: string[] } & (
  { report: Report; changes?: Changes; notices: string[]; secrets: string[] } | { error: UserError }
);

/** A file that is rewritten without pause must not keep every result back. */
const MAX_DROPPED_RUNS = 3;

type Attempt = { run: Run; report: Report; notices: string[] } | { thrown: unknown };

async function attempt(root: string, options: WatchOptions): Promise<Attempt> {
  const notices: string[] = [];
  try {
    const validation = await validate(root, {
      ...options,
      onNotice: (notice) => notices.push(notice),
    });
    const { report, shown, workspace, snapshots } = validation;
    const { notChecked } = resultsOf(validation);
    const units = new Map(
      snapshots.flatMap((one) => one.units).map((id) => [id, workspace.unit(id)]),
    );
    // A finding gets graver when its overlay gains a deployer, although the rule says the same.
    const findings = new Map(
      [...shown].map(([found, one]) => [{ ...found, severity: one.severity }, one]),
    );
    const isCheckedInFull = (options.checks ?? 'all') === 'all' && !options.paths?.length;
    const run = { workspace, snapshots, units, findings, notChecked, isCheckedInFull };
    return { run, report, notices };
  } catch (thrown) {
    return { thrown };
  }
}

/** All but the figures that differ between any two runs. */
function verdict(result: Attempt): string {
  if ('thrown' in result) return String(result.thrown);
  const { report, notices } = result;
  const overlays = report.overlays.map((one) => ({ ...one, durationMs: 0, cached: false }));
  return JSON.stringify([{ ...report, overlays, durationMs: 0 }, notices]);
}

/**
 * Validates, and again after each change. Events only say when to run: the cache decides by content
 * what is built, so a result never depends on which events arrived.
 */
export async function* watch(start: string, options: WatchOptions): AsyncGenerator<Update, void> {
  const { signal } = options;
  const root = realPath(start);
  const [cache, gitDir] = [cacheFolder(root), gitDirAt(root)];
  // These decide which files a clone would have.
  const gitLists = gitDir ? [join(gitDir, 'index'), join(gitDir, 'info', 'exclude')] : [];
  let inputs = new InputPaths(root);
  const watcher = new FolderWatcher({
    isIgnored: (path) => ['.git', 'node_modules'].includes(basename(path)) || isBelow(path, cache),
    isWanted: (path) => gitLists.includes(path) || inputs.has(path),
  });
  const isSource = (path: string): boolean => /\.ya?ml$/.test(path) || inputs.has(path);
  const watchInputs = (): boolean =>
    [
      ...[root, ...inputs.trees].map((tree) => watcher.add(tree, true)),
      ...[...inputs.folders, ...gitLists.map(dirname)].map((one) => watcher.add(one, false)),
    ].includes(true);

  let engine: Engine | undefined;
  /** A mended finding may hold a value that only an earlier run knew to be a Secret's. */
  const secrets = new Set<string>();
  let history: History | undefined;
  let told: string | undefined;
  let saved = new Set<string>();
  let dropped = 0;
  try {
    watchInputs();
    while (!signal.aborted) {
      const paths = await watcher.take();
      for (const path of paths.filter(isSource)) saved.add(path);
      engine = Engine.open(root, { earlier: engine });
      const result = await attempt(root, { ...options, engine });
      if ('run' in result) {
        const { workspace, units } = result.run;
        inputs = new InputPaths(root, workspace, [
          ...new Set([...workspace.units, ...units.values()]),
        ]);
      }
      // The events of the run's last moments arrive only when the loop has turned.
      await nextTurn();
      await nextTurn();
      if (signal.aborted) return;
      // An input in a folder that was not watched may have changed since it was read.
      if (watchInputs()) continue;
      if ([...watcher.pending].some(isSource) && dropped++ < MAX_DROPPED_RUNS) continue;

      const names = [...saved].map((path) => rootRelative(root, path)).sort();
      const latest = verdict(result);
      const [isFirst, isSame] = [told === undefined, told === latest];
      [told, saved, dropped] = [latest, new Set(), 0];
      // Silence about other files keeps a log in the repository from feeding itself.
      const isWorthTelling = !isSame || names.length > 0;
      if ('thrown' in result) {
        const error = systemProblem(result.thrown) ?? result.thrown;
        const isMisuse = error instanceof UsageError || error instanceof MissingProgram;
        if (!(error instanceof UserError) || (isFirst && isMisuse)) throw error;
        if (isWorthTelling) yield { saved: names, error };
      } else {
        const { run, report, notices } = result;
        for (const secret of run.workspace.secrets) secrets.add(secret);
        const changes = hideSecrets(await history?.advance(run), [...secrets]);
        history ??= new History(run);
        if (isWorthTelling || changes?.routes.length || changes?.declared.length) {
          yield { saved: names, report, changes, notices, secrets: [...secrets] };
        }
      }
      await watcher.changed(signal);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    watcher.close();
  }
}
