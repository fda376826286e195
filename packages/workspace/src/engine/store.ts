// Each entry is encrypted under a digest of all that it was worked out from, and that digest is
// stored nowhere. So the cache tells nothing to someone who does not have the files already.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { digest } from '../files/content.js';
import { orNothing } from '../files/on-disk.js';

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];
const MIN_ENTRIES_KEPT = 4000;
/** Enough to switch between a few branches that differ in a shared base. */
const ENTRIES_PER_UNIT = 30;
/** Listing the entries is slow, so only the one write in 256 whose key starts so makes a run count them. */
const PRUNING_KEY = '00';
const ENTRY_NAME = /^[\da-f]{64}\.entry/;

/** Inside git's own folder the cache needs no ignore rule, and goes when the clone goes. */
export function cacheFolder(root: string): string {
  const { WS_SHARED_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  if (WS_SHARED_CACHE_DIR) return resolve(root, WS_SHARED_CACHE_DIR);
  const gitFolder = join(root, '.git');
  if (orNothing(() => fs.statSync(gitFolder).isDirectory()))
    return join(gitFolder, 'ws-shared/cache');
  return join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'ws-shared', digest(root).slice(0, 16));
}

function sealed(key: string, json: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, 'hex'), nonce);
  const body = [cipher.update(json), cipher.final()];
  return Buffer.concat([nonce, cipher.getAuthTag(), ...body]);
}

/** Throws if the entry is damaged. */
function unsealed(key: string, entry: Buffer): string {
  const cipher = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), entry.subarray(0, NONCE_BYTES), {
    authTagLength: TAG_BYTES,
  });
  cipher.setAuthTag(entry.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
  const json = cipher.update(entry.subarray(NONCE_BYTES + TAG_BYTES)).toString();
  cipher.final();
  return json;
}

const fileName = (key: string): string => `${digest(key)}.entry`;

/**
 * JSON values by key, which is a digest. A cache must never be why a run fails, so the disk's errors
 * only make it forget.
 */
export class Store {
  /** The entries that this run has used. Both sides of a comparison get the same objects. */
  private readonly used = new Map<string, unknown>();
  private readonly earlier: ReadonlyMap<string, unknown> | undefined;
  private hasGrown = false;
  private isPruningDue = false;

  /** One that is not `isOnDisk` lasts for its run. What `earlier` used is not read again. */
  constructor(
    readonly folder: string,
    readonly isOnDisk = true,
    earlier?: Store,
  ) {
    this.earlier = earlier?.used;
  }

  read(key: string): unknown {
    const value = this.used.get(key) ?? this.earlier?.get(key) ?? this.readEntry(key);
    if (value !== undefined) this.used.set(key, value);
    return value;
  }

  /** Returns the value as every later run will get it. */
  write<Value>(key: string, value: Value): Value {
    const json = JSON.stringify(value);
    const plain = JSON.parse(json) as Value;
    this.used.set(key, plain);
    if (!this.isOnDisk) return plain;
    const path = this.pathOf(key);
    const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}`;
    orNothing(() => {
      if (!this.hasGrown) fs.mkdirSync(this.folder, { recursive: true });
      this.hasGrown = true;
      this.isPruningDue ||= key.startsWith(PRUNING_KEY);
      fs.writeFileSync(draft, sealed(key, json));
      fs.renameSync(draft, path);
    });
    return plain;
  }

  /** Lets a value leave memory, if it can be read from the disk again. Says whether it can. */
  release(key: string): boolean {
    const isReadable = this.isOnDisk && fs.existsSync(this.pathOf(key));
    if (isReadable) this.used.set(key, undefined);
    return isReadable;
  }

  /** Removes the oldest entries that this run did not use, if there are too many. */
  prune(units: number): void {
    const limit = Math.max(MIN_ENTRIES_KEPT, units * ENTRIES_PER_UNIT);
    if (!this.isPruningDue) return;
    this.isPruningDue = false;
    const all = orNothing(() => fs.readdirSync(this.folder)) ?? [];
    if (all.length <= limit) return;
    const names = all.filter((name) => ENTRY_NAME.test(name));
    const used = new Set([...this.used.keys()].map(fileName));
    // Some more go, or else every run of a full cache would have to date all its entries.
    const excess = Math.max(0, names.length - Math.floor(limit * 0.9));
    names
      .filter((name) => !used.has(name))
      .map((name) => join(this.folder, name))
      .map((path) => ({ path, written: orNothing(() => fs.statSync(path).mtimeMs) ?? 0 }))
      .sort((a, b) => a.written - b.written)
      .slice(0, excess)
      .forEach(({ path }) => orNothing(() => fs.rmSync(path)));
  }

  private pathOf(key: string): string {
    return `${this.folder}/${fileName(key)}`;
  }

  private readEntry(key: string): unknown {
    const path = this.pathOf(key);
    // Most misses are absent files, and an exception for each would be slow.
    if (!this.isOnDisk || !fs.existsSync(path)) return undefined;
    return orNothing((): unknown => JSON.parse(unsealed(key, fs.readFileSync(path))));
  }
}
