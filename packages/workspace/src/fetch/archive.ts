// A chart's archive as files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar/parse';

/** Helm refuses a chart that unpacks to more than 100 MiB. The rest is room for tar's headers. */
const MAX_UNPACKED_BYTES = 128 * 2 ** 20;

/** Each file by its path below the chart's folder. */
export type ChartFiles = Map<string, Buffer>;

/** Throws if the bytes are no archive, are too many, or name a path outside the chart. */
export function chartFiles(archive: Uint8Array): ChartFiles {
  const entries: [path: string, chunks: Buffer[]][] = [];
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      if (entry.type.endsWith('File')) entries.push([entry.path, chunks]);
      entry.on('data', (chunk: Buffer) => chunks.push(chunk));
    },
  });
  // The parser is synchronous when it is given all its input at once.
  parser.end(gunzipSync(archive, { maxOutputLength: MAX_UNPACKED_BYTES }));
  const files: ChartFiles = new Map();
  for (const [written, chunks] of entries) {
    const path = posix.normalize(written.split(/[/\\]/).slice(1).join('/'));
    if (/^(?:\/|\.\.(?:\/|$))/.test(path)) throw new Error(`${written} is outside the chart`);
    if (path !== '.') files.set(path, Buffer.concat(chunks));
  }
  return files;
}

export function writeChart(files: ChartFiles, folder: string): void {
  for (const [path, bytes] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
}
