// Helm downloads whatever a values schema refers to, on every render.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

/** Whether a reference leads to a URL that the schema does not define itself with an `$id`. */
function refersToNetwork(schema: unknown): boolean {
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
  return [...wanted].some(
    (url = '') => /^https?:/.test(url) && !defined.has(url) && !BUILT_IN.test(url),
  );
}

export function mayHoldSchema(path: string): boolean {
  return SCHEMA.test(path) || SUBCHART_ARCHIVE.test(path);
}

/** A schema or an archive that cannot be read is for Helm to refuse. */
export function needsNetwork(path: string, bytes: () => Uint8Array, depth = 0): boolean {
  const check = (): boolean => {
    if (SCHEMA.test(path)) return refersToNetwork(JSON.parse(new TextDecoder().decode(bytes())));
    if (!SUBCHART_ARCHIVE.test(path)) return false;
    if (depth === MAX_NESTED_ARCHIVES) throw new Error('the archives are nested too deeply');
    return [...chartFiles(bytes())].some(([name, inner]) =>
      needsNetwork(name, () => inner, depth + 1),
    );
  };
  return orNothing(check) ?? false;
}

/** Removes the schemas that need the network from a scratch folder. An archive that holds one is unpacked for it. */
export function dropRemoteSchemas(folder: string): void {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isDirectory() || !needsNetwork(path, () => readFileSync(path))) continue;
    if (SUBCHART_ARCHIVE.test(path)) {
      const unpacked = mkdtempSync(join(dirname(path), 'unpacked-'));
      writeChart(chartFiles(readFileSync(path)), unpacked);
      dropRemoteSchemas(unpacked);
    }
    rmSync(path);
  }
}
