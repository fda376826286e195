// A run learns of the outside only through its observer. So a result can be kept with all that
// was seen on the way to it, and be used again for as long as a new look shows the same.
import type { Dirent } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { cached } from '@ws-shared/collections';
import { loadGit } from '@ws-shared/system/git';
import { FileState, readFolder, realPath } from './files.js';
import { PROBES, type Probe, type ProbeResult } from './probes.js';
import { digest, type Store } from './store.js';

/** What was seen, as plain data. */
export interface Observations {
  patterns: [source: string, flags: string][];
  /** A file that was only searched has `found`: for each pattern 1, 0, or a space if not asked. */
  files: [path: string, digest: string, found?: string][];
  folders: [path: string, entries: string | null][];
  /** `true` stands for the path itself. */
  realPaths: [path: string, real: string | boolean][];
  probes: [probe: Probe, argument: string, digest: string][];
}

export type Listing = ReadonlyMap<string, Dirent>;

/**
 * One look at the disk. `isObserved` says that this run's result may depend on it. The looks that
 * `confirm` takes count only if it succeeds, since the run may otherwise have no use for them.
 */
interface Look<Found> {
  found: Found;
  isObserved: boolean;
}

/** `matches` is by the index of the pattern. */
type FileLook = Look<FileState> & { matches?: boolean[] };
type Answer = [result: unknown, digest: string];
type FolderLook = Look<Dirent[] | undefined> & { listing?: Listing };

function lookOnce<One extends Look<unknown>>(
  looks: Map<string, One>,
  path: string,
  look: (path: string) => One['found'],
): One {
  let one = looks.get(path);
  if (one === undefined) looks.set(path, (one = { found: look(path), isObserved: false } as One));
  return one;
}

function observed<One extends Look<unknown>>(look: One): One {
  look.isObserved = true;
  return look;
}

function describeEntries(entries: readonly Dirent[] | undefined): string | null {
  const mark = (entry: Dirent): string =>
    entry.isDirectory() ? 'd' : entry.isSymbolicLink() ? 'l' : 'f';
  return entries?.map((entry) => mark(entry) + entry.name).join('/') ?? null;
}

const describeMatch = (isMatch?: boolean): string => (isMatch === undefined ? ' ' : `${+isMatch}`);

/** Looks at each thing once. Every path is absolute. */
export class Observer {
  /** False once the run has used what cannot be looked at again, or what may not be stored. */
  isRepeatable = true;
  private readonly files = new Map<string, FileLook>();
  private readonly folders = new Map<string, FolderLook>();
  private readonly realPaths = new Map<string, Look<string | undefined>>();
  private readonly probes = new Map<string, Promise<Answer>>();
  private readonly probed = new Map<string, Observations['probes'][number]>();
  private readonly patterns = new Map<string, { pattern: RegExp; index: number }>();
  private readonly readFile: (path: string) => FileState;

  /** Probes keep what is slow to find out in the store. `earlier` saves reading untouched files. */
  constructor(
    private readonly store?: Store,
    earlier?: Observer,
  ) {
    this.readFile = Observer.fileReader(earlier?.files);
  }

  /** A closure made in the constructor would hold `earlier`, and so every observer of a watch. */
  private static fileReader(known?: ReadonlyMap<string, FileLook>): (path: string) => FileState {
    return (path) => known?.get(path)?.found.renewed() ?? new FileState(path);
  }

  file(path: string): FileState {
    return observed(this.lookAtFile(path)).found;
  }

  /** Tells whether a file matches. Only that answer is observed, not the rest of the file. */
  searcher(pattern: RegExp, search: (file: FileState) => boolean): (path: string) => boolean {
    const index = this.indexOf(pattern);
    return (path) => {
      const look = this.lookAtFile(path);
      return ((look.matches ??= [])[index] ??= search(look.found));
    };
  }

  listing(path: string): Listing | undefined {
    const look = observed(this.lookAtFolder(path));
    return (look.listing ??= look.found && new Map(look.found.map((one) => [one.name, one])));
  }

  realPath(path: string): string | undefined {
    return observed(this.lookAtPath(path)).found;
  }

  async ask<Name extends Probe>(probe: Name, argument: string): Promise<ProbeResult<Name>> {
    const [result, answer] = await this.probe(probe, argument);
    this.probed.set(`${probe} ${argument}`, [probe, argument, answer]);
    return result as ProbeResult<Name>;
  }

  /** All that has been seen so far. */
  observations(): Observations {
    const seen: Observations = {
      patterns: [...this.patterns.values()].map(({ pattern }) => [pattern.source, pattern.flags]),
      files: [],
      folders: [],
      realPaths: [],
      probes: [...this.probed.values()],
    };
    const nearest = new Set<string>();
    const isNamed = (path: string, exists: unknown): boolean =>
      !!exists || this.observeAbsence(path, nearest);
    this.files.forEach(({ found, isObserved, matches }, path) => {
      if (!(isObserved || matches) || !isNamed(path, found.type !== 'missing')) return;
      if (isObserved || !matches) seen.files.push([path, found.digest]);
      else seen.files.push([path, found.digest, Array.from(matches, describeMatch).join('')]);
    });
    this.realPaths.forEach(({ found, isObserved }, path) => {
      if (!isObserved || !isNamed(path, found)) return;
      seen.realPaths.push([path, found === path || (found ?? false)]);
    });
    const folders = [...this.folders].filter(
      ([path, { found, isObserved }]) => isObserved && isNamed(path, found),
    );
    for (const path of new Set([...folders.map(([name]) => name), ...nearest])) {
      seen.folders.push([path, describeEntries(this.lookAtFolder(path).found)]);
    }
    return seen;
  }

  /** Whether all is as an earlier run saw it. If so, this run has now seen the same. */
  async confirm(seen: Observations): Promise<boolean> {
    const patterns = seen.patterns.map(([source, flags]) => new RegExp(source, flags));
    const answers = seen.probes.map(([probe, argument, answer]) =>
      this.probe(probe, argument).then(
        (now) => now[1] === answer,
        () => false,
      ),
    );
    // Reading blocks this thread, so git is started first and works meanwhile.
    await loadGit();
    await nextTurn();
    const isSameFile = ([path, content, matches]: Observations['files'][number]): boolean => {
      const file = this.lookAtFile(path).found;
      const isAsBefore = (mark: string, index: number): boolean =>
        mark === ' ' || mark === describeMatch(patterns[index]?.test(file.text));
      return file.digest === content || (matches !== undefined && [...matches].every(isAsBefore));
    };
    const isSame =
      seen.files.every(isSameFile) &&
      seen.folders.every(([path, old]) => describeEntries(this.lookAtFolder(path).found) === old) &&
      seen.realPaths.every(
        ([path, old]) => (this.lookAtPath(path).found ?? false) === (old === true ? path : old),
      ) &&
      (await Promise.all(answers)).every(Boolean);
    if (isSame) this.adopt(seen, patterns);
    return isSame;
  }

  private adopt({ files, folders, realPaths, probes }: Observations, patterns: RegExp[]): void {
    const indexes = patterns.map((pattern) => this.indexOf(pattern));
    for (const [path, , matches] of files) {
      const look = this.lookAtFile(path);
      if (matches === undefined) look.isObserved = true;
      else {
        indexes.forEach((index, at) => {
          if ((matches[at] ?? ' ') !== ' ') (look.matches ??= [])[index] = matches[at] === '1';
        });
      }
    }
    for (const [path] of folders) observed(this.lookAtFolder(path));
    for (const [path] of realPaths) observed(this.lookAtPath(path));
    for (const entry of probes) this.probed.set(`${entry[0]} ${entry[1]}`, entry);
  }

  /**
   * A path that does not exist is not stored: it may be an address with a password, or an inline
   * patch, that was tried as a path. The nearest folder's listing shows its absence, so that folder
   * is added to `folders`. Returns whether the path has an entry on disk, and so may be stored.
   */
  private observeAbsence(path: string, folders: Set<string>): boolean {
    let step = path;
    while (dirname(step) !== step && !this.lookAtFolder(dirname(step)).found) step = dirname(step);
    const name = basename(step);
    const isOnDisk = this.lookAtFolder(dirname(step)).found?.some((entry) => entry.name === name);
    // One that is on disk is a dangling link, a file, or a folder that may not be read.
    folders.add(isOnDisk ? step : dirname(step));
    return step === path && isOnDisk === true;
  }

  private indexOf(pattern: RegExp): number {
    const { patterns } = this;
    return cached(patterns, `${pattern}`, () => ({ pattern, index: patterns.size })).index;
  }

  private lookAtFile(path: string): FileLook {
    return lookOnce(this.files, path, this.readFile);
  }

  private lookAtFolder(path: string): FolderLook {
    return lookOnce(this.folders, path, readFolder);
  }

  private lookAtPath(path: string): Look<string | undefined> {
    return lookOnce(this.realPaths, path, realPath);
  }

  private probe(probe: Probe, argument: string): Promise<Answer> {
    return cached(this.probes, `${probe} ${argument}`, async (): Promise<Answer> => {
      const result = await PROBES[probe](argument, this.store);
      return [result, digest(JSON.stringify([result]))];
    });
  }
}
