import { closeSync, openSync, readFileSync, readSync, statSync, type Stats } from 'node:fs';
import { cached, memoized } from '@ws-shared/collections';
import { MAX_FILE_BYTES } from '@ws-shared/manifests';
import type { Disk } from '../graph/disk.js';
import type { Inputs } from '../graph/index.js';
import { Facts } from './facts.js';
import { digest, type Store } from './store.js';

/** From here on, searching a file costs more than looking up what an earlier run found. */
const LARGE_FILE_BYTES = 8192;

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'missing';
}

/** A regular file's bytes, unless it is past the limit or may not be read. */
function bytesOf(path: string, stats: Stats): Buffer | undefined {
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  let descriptor: number | undefined;
  try {
    // The size is known, which saves `readFileSync` asking again for each of thousands of files.
    descriptor = openSync(path, 'r');
    const bytes = Buffer.allocUnsafe(stats.size);
    const length = readSync(descriptor, bytes, 0, bytes.length, null);
    return length === bytes.length ? bytes : readFileSync(path);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The bytes as text to search, not to parse. An archive gives what it holds. */
function searchable(bytes: Buffer): string {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
    try {
      const { gunzipSync } = process.getBuiltinModule('node:zlib');
      return gunzipSync(bytes, { maxOutputLength: 4 * MAX_FILE_BYTES }).toString('latin1');
    } catch {
      return '';
    }
  }
  const text = bytes.toString('latin1');
  // UTF-16 has a zero byte beside each letter.
  return bytes[0] === 0xff || bytes[0] === 0xfe ? text.replaceAll('\0', '') : text;
}

function chartFiles(disk: Disk, chart: string): string[] {
  return disk.filesUnder(chart).map(({ path, link }) => link ?? path);
}

interface File {
  bytes?: Buffer;
  stamp: string;
  digest?: string;
  text?: string;
}

/** What the repository's files hold. A file is read once, however many units use it. */
export class Contents {
  private readonly files = new Map<string, File>();
  private readonly charts = new Map<string, string[]>();
  private readonly answers = new Map<string, Map<string, boolean>>();
  private readonly facts: Facts;

  constructor(
    private readonly disk: Disk,
    store: Store,
  ) {
    this.facts = new Facts(store);
  }

  /** Every file of the inputs, those in charts included. */
  readonly paths = memoized(({ files, folders }: Inputs): string[] => [
    ...files.map(({ path }) => path),
    ...folders.flatMap(({ path }) => cached(this.charts, path, () => chartFiles(this.disk, path))),
  ]);

  readonly digest = memoized((inputs: Inputs): string => {
    const links = inputs.links.map(({ link, path }) => [link, path]);
    return digest(JSON.stringify([this.digestOfFiles(this.paths(inputs)), links]));
  });

  digestOfFiles(paths: readonly string[]): string {
    return digest(paths.map((path) => `${path}\0${this.digestOfFile(path)}`).join('\0'));
  }

  /**
   * What `work` makes of a file's content alone, which is worked out only if no run has saved it.
   * It must be plain data without a Secret's value. If it is undefined, nothing is kept.
   */
  fact<Value>(path: string, name: string, work: () => Value): Value {
    const { bytes, stamp } = this.file(path);
    if (bytes === undefined) return work();
    const key = `${name} ${this.digestOfFile(path)}`;
    const known = this.facts.get(key) as Value | undefined;
    if (known !== undefined) return known;
    const value = work();
    if (value !== undefined && this.stat(path).stamp === stamp) this.facts.set(key, value);
    return value;
  }

  saveFacts(): void {
    this.facts.save();
  }

  /** Whether nothing was touched since it was read, so that a build in between belongs to it. */
  isUntouched(inputs: Inputs): boolean {
    const hasSameFiles = ({ path }: { path: string }): boolean =>
      chartFiles(this.disk.reread(), path).join('\0') === this.charts.get(path)?.join('\0');
    return (
      inputs.folders.every(hasSameFiles) &&
      this.paths(inputs).every((path) => this.stat(path).stamp === this.file(path).stamp)
    );
  }

  /** For searching only. Empty if the file cannot be read. */
  text(path: string): string {
    const file = this.file(path);
    return (file.text ??= file.bytes ? searchable(file.bytes) : '');
  }

  /** Whether a file's text matches. The pattern may not have the `g` flag. */
  matches(path: string, pattern: RegExp): boolean {
    return this.matcher(pattern)(path);
  }

  mentions(inputs: Inputs, pattern: RegExp): boolean {
    return this.paths(inputs).some(this.matcher(pattern));
  }

  private matcher(pattern: RegExp): (path: string) => boolean {
    const answers = cached(this.answers, `${pattern}`, () => new Map<string, boolean>());
    const search = (path: string): boolean => {
      const test = (): boolean => pattern.test(this.text(path));
      const isLarge = (this.file(path).bytes?.length ?? 0) > LARGE_FILE_BYTES;
      return isLarge ? this.fact(path, `${pattern}`, test) : test();
    };
    return (path) => answers.get(path) ?? cached(answers, path, () => search(path));
  }

  private digestOfFile(path: string): string {
    const file = this.file(path);
    return (file.digest ??= file.bytes ? digest(file.bytes) : file.stamp);
  }

  private stat(path: string): { stats?: Stats; stamp: string } {
    const stats = statsOf(this.disk.absolute(path));
    return { stats, stamp: stats?.isDirectory() ? 'folder' : stampOf(stats) };
  }

  private file(path: string): File {
    return cached(this.files, path, () => {
      const { stats, stamp } = this.stat(path);
      return { bytes: stats && bytesOf(this.disk.absolute(path), stats), stamp };
    });
  }
}
