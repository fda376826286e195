// One look at a file or folder. Whatever the disk's error, the thing counts as not there or unreadable.
import * as fs from 'node:fs';
import { MAX_FILE_BYTES } from '@ws-shared/manifests/plain';
import { digest, orNothing } from './store.js';

/** The coarsest file times in use. A second write within that span may leave the stamp as it was. */
const CLOCK_STEP_MS = 2000;

export function realPath(path: string): string | undefined {
  return orNothing(() => fs.realpathSync.native(path));
}

export function readFolder(path: string): fs.Dirent[] | undefined {
  return orNothing(() => fs.readdirSync(path, { withFileTypes: true }));
}

function statsAt(path: string): fs.Stats | undefined {
  return orNothing(() => fs.statSync(path, { throwIfNoEntry: false }));
}

function stampFrom(stats: fs.Stats | undefined): string {
  if (stats === undefined) return 'missing';
  if (stats.isDirectory()) return 'folder';
  return `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

function readBytes(path: string, size: number): Buffer | undefined {
  if (size > MAX_FILE_BYTES) return undefined;
  let descriptor: number | undefined;
  try {
    // The size is known, which saves `readFileSync` asking again for each of thousands of files.
    descriptor = fs.openSync(path, 'r');
    const bytes = Buffer.allocUnsafe(size);
    const length = fs.readSync(descriptor, bytes, 0, size, null);
    return length === size ? bytes : fs.readFileSync(path);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** An archive gives what it holds. */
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

/** What was at a path when it was read. */
export class FileState {
  /** `special` is a pipe or a device, and reading one might never end. */
  readonly type: 'file' | 'folder' | 'special' | 'missing';
  /** Missing unless it is a regular file that is within the limit and may be read. */
  readonly bytes: Buffer | undefined;
  /** It holds the time of the last change, which no program can set back. */
  private readonly stamp: string;
  /** Its last change was so long before the reading that any later one changes the stamp. */
  private readonly hasSettled: boolean;
  private knownDigest: string | undefined;
  private knownText: string | undefined;

  constructor(private readonly path: string) {
    const stats = statsAt(path);
    const isFile = stats?.isFile() === true;
    this.type = isFile ? 'file' : !stats ? 'missing' : stats.isDirectory() ? 'folder' : 'special';
    this.stamp = stampFrom(stats);
    this.hasSettled = isFile && stats.ctimeMs < Date.now() - CLOCK_STEP_MS;
    this.bytes = isFile ? readBytes(path, stats.size) : undefined;
  }

  get digest(): string {
    return (this.knownDigest ??= this.bytes ? digest(this.bytes) : this.stamp);
  }

  /** To search, not to parse. Empty if the file cannot be read. */
  get text(): string {
    return (this.knownText ??= this.bytes ? searchable(this.bytes) : '');
  }

  /** Whether nothing seems to have written to it since. */
  isUntouched(): boolean {
    return stampFrom(statsAt(this.path)) === this.stamp;
  }

  /** The state now, without reading again what cannot have changed. */
  renewed(): FileState {
    return this.hasSettled && this.isUntouched() ? this : new FileState(this.path);
  }
}
