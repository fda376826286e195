import { hash } from 'node:crypto';
import { looseText, MAX_FILE_BYTES } from '@ws-shared/manifests/plain';

export function digest(content: string | Uint8Array): string {
  return hash('sha256', content);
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
    if (!matched.has(name)) matched.set(name, pattern.test(this.text));
    return matched.get(name) === true;
  }
}

export const NO_FILE = new Content('missing');
export const A_FOLDER = new Content('folder');
