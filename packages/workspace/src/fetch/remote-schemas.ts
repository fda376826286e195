// Helm downloads or opens whatever a values schema refers to, on every render.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { orNothing } from '../files/on-disk.js';
import { chartFiles, writeChart } from './archive.js';

const SCHEMA = /(?:^|[/\\])values\.schema\.json$/;
const SUBCHART_ARCHIVE = /(?:^|[/\\])charts[/\\][^/\\]+\.tgz$/;
const MAX_NESTED_ARCHIVES = 16;
/** The drafts of JSON Schema that are built into Helm. */
const BUILT_IN =
  /^https?:\/\/json-schema\.org\/(?:schema$|draft-0[467]\/schema$|draft\/20(?:19-09|20-12)\/)/;
const REFERENCE_KEYS = ['$ref', '$dynamicRef', '$recursiveRef', '$schema'];

function documentAt(reference: unknown, base: string): string | undefined {
  if (typeof reference !== 'string' || !URL.canParse(reference, base)) return undefined;
  return new URL(reference, base).href.replace(/#.*/, '');
}

/** The URLs that a schema refers to, and does not define itself with an `$id`. */
function foreignUrls(schema: unknown): string[] {
  const [defined, wanted] = [new Set<string>(), new Set<string | undefined>()];
  const idKey = /draft-04/.test(`${(schema as { $schema?: unknown } | null)?.$schema}`)
    ? 'id'
    : '$id';
  const pending: [unknown, string][] = [[schema, 'file:///values.schema.json']];
  for (const [value, outer] of pending) {
    if (typeof value !== 'object' || value === null) continue;
    const node = value as Record<string, unknown>;
    const base = documentAt(node[idKey], outer) ?? outer;
    defined.add(base);
    for (const key of REFERENCE_KEYS) wanted.add(documentAt(node[key], base));
    for (const child of Object.values(node)) pending.push([child, base]);
  }
  return [...wanted].flatMap((url) => (url && !defined.has(url) && !BUILT_IN.test(url) ? url : []));
}

export const isOnNetwork = (url: string): boolean => /^https?:/.test(url);

/** Helm starts such a path at the top of the machine, and never in the chart. */
export const fileAt = (url: string): string | undefined =>
  orNothing(() => fileURLToPath(url.replace(/^file:\/\/[^/]*/, 'file://')));

export function mayHoldSchema(path: string): boolean {
  return SCHEMA.test(path) || SUBCHART_ARCHIVE.test(path);
}

/** What the schemas in a file refer to. A schema or an archive that cannot be read is for Helm to refuse. */
export function urlsInSchemas(path: string, bytes: () => Uint8Array, depth = 0): string[] {
  const check = (): string[] => {
    if (SCHEMA.test(path)) return foreignUrls(JSON.parse(new TextDecoder().decode(bytes())));
    if (!SUBCHART_ARCHIVE.test(path)) return [];
    if (depth === MAX_NESTED_ARCHIVES) throw new Error('the archives are nested too deeply');
    return [...chartFiles(bytes())].flatMap(([name, inner]) =>
      urlsInSchemas(name, () => inner, depth + 1),
    );
  };
  return orNothing(check) ?? [];
}

/** Removes the schemas that need the network or a file of this machine from a scratch folder. An archive that holds one is unpacked for it. */
export function dropRemoteSchemas(folder: string): void {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const urls = entry.isDirectory() ? [] : urlsInSchemas(path, () => readFileSync(path));
    if (!urls.some((url) => isOnNetwork(url) || existsSync(fileAt(url) ?? ''))) continue;
    if (SUBCHART_ARCHIVE.test(path)) {
      const unpacked = mkdtempSync(join(dirname(path), 'unpacked-'));
      writeChart(chartFiles(readFileSync(path)), unpacked);
      dropRemoteSchemas(unpacked);
    }
    rmSync(path);
  }
}
