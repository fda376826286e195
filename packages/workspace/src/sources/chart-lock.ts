// Whether a `Chart.lock` still matches its `Chart.yaml`, as `helm dependency build` decides it.
import { field, isRecord, listAt, textAt } from '@ws-shared/manifests';
import { digest } from '../files/content.js';
import { aliasIn } from '../fetch/helm-settings.js';

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, withSortedKeys(value[key])]),
  );
}

/** An entry with the fields of Helm's own type, in their order, and without the empty ones. */
function asHelmHasIt(entry: unknown): Record<string, unknown> {
  const text = (...path: (string | number)[]): string =>
    String(field(entry, ...path) ?? '').replace(/\s/g, ' ');
  const tags = listAt(entry, 'tags').map((_, index) => text('tags', index));
  const imports = listAt(entry, 'import-values');
  return {
    name: text('name'),
    version: text('version') || undefined,
    repository: text('repository'),
    condition: text('condition') || undefined,
    tags: tags.length > 0 ? tags : undefined,
    enabled: /^(?:true|yes|y|on)$/i.test(text('enabled')) || undefined,
    'import-values': imports.length > 0 ? withSortedKeys(imports) : undefined,
    alias: text('alias') || undefined,
  };
}

/** Go's JSON escapes the characters that matter in HTML. */
function helmDigest(value: unknown): string {
  const escape = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `sha256:${digest(JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, escape))}`;
}

/** `isLegacy` is for a chart with `apiVersion: v1`, whose lock Helm 2 may have written. */
export function matchesLock(
  entries: readonly unknown[],
  lock: unknown,
  isLegacy: boolean,
): boolean {
  const [wanted, locked] = [
    entries.map(asHelmHasIt),
    listAt(lock, 'dependencies').map(asHelmHasIt),
  ];
  // Helm puts an alias's address in its place first. The lock has the address that it stood for.
  const resolved = wanted.map((entry, index) =>
    aliasIn(`${entry.repository}`) ? { ...entry, repository: locked[index]?.repository } : entry,
  );
  const digests = [[resolved, locked], ...(isLegacy ? [{ dependencies: wanted }] : [])];
  return digests.map(helmDigest).includes(textAt(lock, 'digest') ?? '');
}
