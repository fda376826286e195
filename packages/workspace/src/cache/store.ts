import { hash, randomUUID } from 'node:crypto';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';

/** A digest of this program's sources and version, filled in by the bundler. */
declare const WS_SHARED_BUILD: string | undefined;

const MIN_ENTRIES_KEPT = 1000;
/** Enough to switch between a few branches that differ in a shared base. */
const ENTRIES_PER_UNIT = 12;
const ENTRY_NAME = /^[\da-f]{64}\.entry/;

export function digest(content: string | Uint8Array): string {
  return hash('sha256', content);
}

/** The name for a key of any form. It differs for each build of this program, as the value might. */
export function entryName(...key: unknown[]): string {
  const build = typeof WS_SHARED_BUILD === 'string' ? WS_SHARED_BUILD : 'sources';
  return digest(JSON.stringify([build, key]));
}

/** A cache must never be why a run fails, so the disk's errors only make it forget. */
export function orNothing<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/** Inside git's own folder it needs no ignore rule, and goes when the clone goes. */
export function cacheFolder(root: string): string {
  const { WS_SHARED_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  if (WS_SHARED_CACHE_DIR) return resolve(root, WS_SHARED_CACHE_DIR);
  const gitFolder = join(root, '.git');
  if (orNothing(() => statSync(gitFolder).isDirectory())) return join(gitFolder, 'ws-shared/cache');
  return join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'ws-shared', digest(root).slice(0, 16));
}

/** JSON values by key, a file each. An entry is swapped in whole and carries its checksum. */
export class Store {
  /** The keys that this run has used, with the values that it read. */
  private readonly used = new Map<string, unknown>();
  private readonly earlier: Map<string, unknown>;

  /** One that is not enabled reads and writes nothing. What `earlier` used is not read again. */
  constructor(
    readonly folder: string,
    readonly isEnabled = true,
    earlier?: Store,
  ) {
    this.earlier = new Map(earlier?.used);
  }

  read(key: string): unknown {
    if (!this.isEnabled) return undefined;
    const value = this.earlier.get(key) ?? this.readEntry(key);
    this.used.set(key, value);
    return value;
  }

  write(key: string, value: unknown): void {
    if (!this.isEnabled) return;
    const json = JSON.stringify(value);
    const path = this.pathOf(key);
    this.used.set(key, undefined);
    this.earlier.delete(key);
    const draft = `${path}.${randomUUID()}`;
    orNothing(() => {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(draft, `${digest(key + json)}\n${json}`);
      renameSync(draft, path);
    });
  }

  /** The value for a key of any form, which is computed only if no run has stored it. */
  async remember<Value>(
    key: unknown,
    compute: () => Value | Promise<Value>,
    mayKeep = (): boolean => true,
  ): Promise<Value> {
    const name = entryName(key);
    const known = this.read(name) as [Value] | undefined;
    if (known) return known[0];
    const value = await compute();
    if (mayKeep()) this.write(name, value === undefined ? [] : [value]);
    return value;
  }

  remove(key: string): void {
    this.used.delete(key);
    this.earlier.delete(key);
    orNothing(() => rmSync(this.pathOf(key)));
  }

  /** Removes the oldest entries that this run did not use, once there are too many. */
  prune(units: number): void {
    const limit = Math.max(MIN_ENTRIES_KEPT, units * ENTRIES_PER_UNIT);
    const all = orNothing(() => readdirSync(this.folder)) ?? [];
    if (all.length <= limit) return;
    const names = all.filter((name) => ENTRY_NAME.test(name));
    // Some more go, or else every run of a full cache would have to date all its entries.
    const excess = Math.max(0, names.length - Math.floor(limit * 0.9));
    names
      .filter((name) => !this.used.has(name.replace(/\.entry$/, '')))
      .map((name) => join(this.folder, name))
      .map((path) => ({ path, written: orNothing(() => statSync(path).mtimeMs) ?? 0 }))
      .sort((a, b) => a.written - b.written)
      .slice(0, excess)
      .forEach(({ path }) => orNothing(() => rmSync(path)));
  }

  private readEntry(key: string): unknown {
    const text = orNothing(() => readFileSync(this.pathOf(key), 'utf8')) ?? '';
    const [checksum, json] = [text.slice(0, 64), text.slice(65)];
    return checksum === digest(key + json) ? JSON.parse(json) : undefined;
  }

  private pathOf(key: string): string {
    return `${this.folder}${sep}${key}.entry`;
  }
}
