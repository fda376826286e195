import { hash } from 'node:crypto';
import { cached } from '@ws-shared/collections';
import { looseText, MAX_FILE_BYTES } from '@ws-shared/manifests/plain';

export function digest(content: string | Uint8Array): string {
  return hash('sha256', content);
}

/** The digests that have been worked out, or that were stored with their data. */
export const knownDigests = new WeakMap<object, string>();

/** The digest of plain data, which must not change afterwards. */
export function digestOf(data: object): string {
  return knownDigests.get(data) ?? cached(knownDigests, data, () => digest(JSON.stringify(data)));
}

/** Why a path gives no bytes. `special` is a pipe or a device, and reading one might never end. */
export type Obstacle = 'missing' | 'folder' | 'special' | 'too-large' | 'unreadable';

/** A chart's archive is searched like the files in it. */
function unpacked(bytes: Buffer): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    const { gunzipSync } = process.getBuiltinModule('node:zlib');
    return gunzipSync(bytes, { maxOutputLength: 4 * MAX_FILE_BYTES });
  } catch {
    return bytes;
  }
}

/** What a path held when it was read. Sources that agree on a file share one of these. */
export class Content {
  readonly bytes: Buffer | undefined;
  readonly obstacle: Obstacle | undefined;
  private knownDigest: string | undefined;
  private knownText: string | undefined;
  private matched: Map<string, boolean> | undefined;

  /** `stamp` stands in for the digest of a file that is there and has no bytes. */
  constructor(
    held: Buffer | Obstacle,
    readonly isExecutable = false,
    private readonly stamp = '',
  ) {
    [this.bytes, this.obstacle] = typeof held === 'string' ? [undefined, held] : [held, undefined];
  }

  get type(): 'file' | 'folder' | 'special' | 'missing' {
    const { obstacle = 'file' } = this;
    return obstacle === 'too-large' || obstacle === 'unreadable' ? 'file' : obstacle;
  }

  get digest(): string {
    return (this.knownDigest ??= this.bytes ? digest(this.bytes) : this.obstacle + this.stamp);
  }

  /** The text to search, not to parse. It is empty if there are no bytes. */
  get text(): string {
    return (this.knownText ??= this.bytes ? looseText(unpacked(this.bytes)) : '');
  }

  /** The pattern may not have the `g` flag. `name` is the pattern as text. */
  matches(pattern: RegExp, name = `${pattern}`): boolean {
    const matched = (this.matched ??= new Map<string, boolean>());
    let isFound = matched.get(name);
    if (isFound === undefined) matched.set(name, (isFound = pattern.test(this.text)));
    return isFound;
  }
}

export const NO_FILE = new Content('missing');
export const A_FOLDER = new Content('folder');
export const UNREADABLE = new Content('unreadable');
