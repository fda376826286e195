// The one place that reads a repository's files from the disk.
import * as fs from 'node:fs';
import { posix, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { cached } from '@ws-shared/collections';
import { MAX_FILE_BYTES } from '@ws-shared/manifests/plain';
import { listGit } from '@ws-shared/system/git';
import { A_FOLDER, Content, NO_FILE } from './content.js';
import type { FileSource, Listing } from './source.js';

/** The coarsest file times in use. A second write within that span may leave the stamp as it was. */
const CLOCK_STEP_MS = 2000;

interface Reading {
  content: Content;
  stamp: string;
  /** The last change was so long before the reading that any later one changes the stamp. */
  hasSettled: boolean;
}

/** The result of a step, or nothing if the disk refuses it. */
export function orNothing<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

const statsAt = (path: string): fs.Stats | undefined =>
  orNothing(() => fs.statSync(path, { throwIfNoEntry: false }));

/** A stamp holds the time of the last change, which no program can set back. */
const stampOf = (stats: fs.Stats | undefined): string =>
  stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';

function contentOf(path: string, stats: fs.Stats | undefined): Content {
  if (!stats?.isFile())
    return !stats ? NO_FILE : stats.isDirectory() ? A_FOLDER : new Content('special');
  const isExecutable = (stats.mode & 0o100) !== 0;
  if (stats.size > MAX_FILE_BYTES) return new Content('too-large', isExecutable, stampOf(stats));
  return new Content(orNothing(() => fs.readFileSync(path)) ?? 'unreadable', isExecutable);
}

function listingOf(folder: string): Listing | undefined {
  const entries = orNothing(() => fs.readdirSync(folder, { withFileTypes: true }));
  return (
    entries &&
    new Map(
      entries.map((entry) => [
        entry.name,
        entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'file',
      ]),
    )
  );
}

export class FilesOnDisk implements FileSource {
  readonly root: string;
  private readonly readings = new Map<string, Reading>();
  private readonly listings = new Map<string, Listing | undefined>();
  private readonly targets = new Map<string, string>();
  private readonly earlier: ReadonlyMap<string, Reading> | undefined;
  private clonedFiles: Promise<string[]> | undefined;

  /** A watch passes its last source as `earlier`, so that untouched files are not read again. */
  constructor(root: string, earlier?: FilesOnDisk) {
    this.root = orNothing(() => fs.realpathSync.native(root)) ?? resolve(root);
    this.earlier = earlier?.readings;
  }

  list(folder: string): Listing | undefined {
    return cached(this.listings, folder, () => listingOf(this.absolute(folder)));
  }

  read(file: string): Content {
    return cached(this.readings, file, () => {
      const stats = statsAt(this.absolute(file));
      const [stamp, earlier] = [stampOf(stats), this.earlier?.get(file)];
      if (earlier?.hasSettled && earlier.stamp === stamp) return earlier;
      const hasSettled = stats !== undefined && stats.ctimeMs < Date.now() - CLOCK_STEP_MS;
      return { content: contentOf(this.absolute(file), stats), stamp, hasSettled };
    }).content;
  }

  target(link: string): string {
    return cached(this.targets, link, () => this.targetNow(link));
  }

  cloned(): Promise<string[]> {
    return (this.clonedFiles ??= this.askGit().then((listed) =>
      [...new Set(listed.length > 0 ? listed : this.walk('.'))].sort(),
    ));
  }

  isUntouched(path: string): boolean {
    const absolute = this.absolute(path);
    if (this.targets.has(path)) return this.targetNow(path) === this.targets.get(path);
    if (this.listings.has(path)) return isDeepStrictEqual(listingOf(absolute), this.list(path));
    // A path that was never read was missing from its folder's listing.
    return stampOf(statsAt(absolute)) === (this.readings.get(path)?.stamp ?? '');
  }

  /** A folder that only lies inside a repository may be ignored by it as a whole. */
  private async askGit(): Promise<string[]> {
    if (!fs.existsSync(this.absolute('.git'))) return [];
    const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
    return (await listGit(this.root, args)).map((file) => file.replace(/\/$/, ''));
  }

  private walk(folder: string): string[] {
    return [...(this.list(folder) ?? [])].flatMap(([name, type]) => {
      const path = posix.join(folder, name);
      if (type !== 'folder') return path;
      return name === '.git' || name === 'node_modules' ? [] : this.walk(path);
    });
  }

  private targetNow(link: string): string {
    return orNothing(() => fs.readlinkSync(this.absolute(link))) ?? '';
  }

  private absolute(path: string): string {
    return `${this.root}/${path}`;
  }
}
