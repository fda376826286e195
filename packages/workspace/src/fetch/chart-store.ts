// Pulled charts on disk. An archive is named by its digest, and a record says which archive a
// version or a range led to. Warm runs load this file, so it imports no parser.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../files/content.js';
import { orNothing } from '../files/on-disk.js';
import type { RemoteChart } from '../unit.js';

export interface StoredChart {
  version: string;
  /** The SHA-256 of its archive. */
  digest: string;
  /** A digest of the versions that the index offered. A range gives the same chart while it holds. */
  offer?: string;
}

export function chartFolder(cacheFolder: string): string {
  return join(cacheFolder, 'charts');
}

/** The record's name is a digest, because an address may hold a password. */
export function recordPath(folder: string, { repository, name, version }: RemoteChart): string {
  const key = digest(JSON.stringify([repository.replace(/\/+$/, ''), name, version ?? '']));
  return join(folder, `${key}.json`);
}

/** Undefined if the archive is missing or has changed. */
export function readArchive(folder: string, wanted: string): Buffer | undefined {
  const bytes = orNothing(() => readFileSync(join(folder, `${wanted}.tgz`)));
  return bytes && digest(bytes) === wanted ? bytes : undefined;
}

/** The chart that a record names, if its archive is intact. It never uses the network. */
export function storedChart(record: string): StoredChart | undefined {
  return orNothing(() => {
    const chart = JSON.parse(readFileSync(record, 'utf8')) as StoredChart;
    return readArchive(dirname(record), chart.digest) && chart;
  });
}

function swapIn(path: string, content: string | Buffer): void {
  const draft = `${path}.${randomUUID()}`;
  writeFileSync(draft, content);
  renameSync(draft, path);
}

/** Returns whether the folder could be written. */
export function storeChart(record: string, chart: StoredChart, archive: Buffer): boolean {
  const write = (): boolean => {
    mkdirSync(dirname(record), { recursive: true });
    swapIn(join(dirname(record), `${chart.digest}.tgz`), archive);
    swapIn(record, JSON.stringify(chart));
    return true;
  };
  return orNothing(write) ?? false;
}
