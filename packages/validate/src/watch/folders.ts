import { existsSync, lstatSync, readdirSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@ws-shared/problems';

/** An editor's save is several events, between which the file may be missing or empty. */
const QUIET_MS = 5;
const MAX_WAIT_MS = 1000;
/** In a burst the system may drop events without saying so. */
const BURST_EVENTS = 1000;
const GONE_OR_UNREADABLE = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'];

export function isBelow(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** What goes away is seen from its parent, and what we may not read is no input. */
function ifReadable<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (GONE_OR_UNREADABLE.includes(code)) return undefined;
    if (code !== 'ENOSPC' && code !== 'EMFILE') throw error;
    throw new Refusal({
      message: `the system allows no more folders to be watched (${code})`,
      fix: 'Close other watchers, or on Linux raise fs.inotify.max_user_watches and max_user_instances.',
    });
  }
}

interface Filters {
  /** Left out of a tree, with all below it. */
  isIgnored: (path: string) => boolean;
  /** Which entries count in a folder that is watched without its tree. */
  isWanted: (path: string) => boolean;
}

/**
 * Collects the paths that change. It watches folders, since a rename-save replaces the file, and each
 * by itself, since Node's recursive mode on Linux opens every file and cannot leave a folder out.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, { watcher: FSWatcher; isTree: boolean }>();
  /** Absolute paths, since `take` was last called. */
  readonly pending = new Set<string>();
  private events = 0;
  private wake: (() => void) | undefined;

  constructor(private readonly filters: Filters) {}

  /** Says whether it was not watched yet. For a missing folder it watches the nearest above. */
  add(folder: string, isTree: boolean): boolean {
    const known = this.watchers.get(folder);
    if (known && (known.isTree || !isTree)) return false;
    if (!existsSync(folder)) return dirname(folder) !== folder && this.add(dirname(folder), false);
    const watcher =
      known?.watcher ?? ifReadable(() => watch(folder, (_, name) => this.onEvent(folder, name)));
    if (watcher === undefined) return false;
    if (!known) watcher.on('error', () => this.onEvent(folder, null));
    this.watchers.set(folder, { watcher, isTree });
    if (!isTree) return true;
    for (const entry of ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !this.filters.isIgnored(path)) this.add(path, true);
    }
    return true;
  }

  /** Resolves once something has changed, or the signal has ended the wait. */
  async changed(signal: AbortSignal): Promise<void> {
    if (this.pending.size > 0 || signal.aborted) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        signal.removeEventListener('abort', wake);
        resolve();
      };
      signal.addEventListener('abort', wake);
      this.wake = wake;
    });
  }

  /** Waits for a pause in the changes. The folders that came are watched before it returns. */
  async take(): Promise<string[]> {
    const deadline = performance.now() + MAX_WAIT_MS;
    for (let seen = 0; seen !== this.events && performance.now() < deadline;) {
      seen = this.events;
      await sleep(QUIET_MS);
    }
    const paths = [...this.pending];
    const stale = this.events > BURST_EVENTS ? this.treeTops() : paths;
    this.pending.clear();
    this.events = 0;
    for (const path of stale) this.renew(path);
    return paths;
  }

  close(): void {
    for (const { watcher } of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  private isTree(folder: string): boolean {
    return this.watchers.get(folder)?.isTree === true;
  }

  private treeTops(): string[] {
    return [...this.watchers.keys()].filter((one) => !this.isTree(dirname(one)));
  }

  /** A folder may be another one under the same name, and its watcher would follow the old one. */
  private renew(path: string): void {
    const isTree = this.isTree(path) || this.isTree(dirname(path));
    if (this.watchers.has(path)) {
      for (const [folder, { watcher }] of this.watchers) {
        if (!isBelow(folder, path)) continue;
        watcher.close();
        this.watchers.delete(folder);
      }
    }
    if (isTree && ifReadable(() => lstatSync(path))?.isDirectory()) this.add(path, true);
  }

  private onEvent(folder: string, name: string | null): void {
    const { isIgnored, isWanted } = this.filters;
    const path = join(folder, name ?? '');
    const counts = this.isTree(folder) ? !isIgnored(path) : isWanted(path);
    // A folder's own removal comes under its own name.
    const isItself = name === null || (name === basename(folder) && !this.isTree(dirname(folder)));
    if (!counts && !isItself) return;
    if (counts) this.pending.add(path);
    if (isItself) this.pending.add(folder);
    this.events += 1;
    this.wake?.();
  }
}
