import { posix } from 'node:path';
import { isRecord } from '@ws-shared/manifests';
import type { FieldPath, Problem } from '@ws-shared/problems';
import type { RemoteChart } from '../unit.js';
import { fieldsAt, textAt, textsAt, type Field } from './fields.js';

/** A values file, or without `reference` the values that the field itself holds. */
export interface ValuesLayer {
  field: FieldPath;
  reference?: string;
}

/** A Helm release of a kustomization, with paths as that would write them. */
export interface Release {
  field: FieldPath;
  /** The chart's name. */
  name: string;
  /** The chart's folder. */
  chart: string;
  releaseName?: string;
  /** Its own, or else the kustomization's. */
  namespace?: string;
  /** The values that count, the weakest first. */
  layers: ValuesLayer[];
  /** Every file that it names, even one that `valuesMerge: replace` sets aside. */
  valuesFiles: Required<ValuesLayer>[];
  /** Where the chart is pulled from if its folder does not exist. */
  remote?: RemoteChart;
  /** The fields that Helm gets as the release's name. */
  names: Field<string>[];
}

/** Helm fills in a name as a template, with functions that a chart's own templates lack. */
const READS_THE_MACHINE = /\{\{.*(?:env|getHostByName)/s;

/** Why Helm may not be given this name for a release, if it may not. */
export function releaseNameFault(name: string): Problem | undefined {
  const fix = 'Give a name of lower-case letters, digits and inner hyphens.';
  if (name.startsWith('-'))
    return { message: "Helm would read this release's name as an option", fix };
  if (!READS_THE_MACHINE.test(name)) return undefined;
  return { message: "this release's name would read the machine's environment", fix };
}

const CURRENT_KEYS = {
  name: 'name',
  version: 'version',
  repo: 'repo',
  namespace: 'namespace',
  file: 'valuesFile',
  inline: 'valuesInline',
};
const LEGACY_KEYS = {
  name: 'chartName',
  version: 'chartVersion',
  repo: 'chartRepoUrl',
  namespace: 'releaseNamespace',
  file: 'values',
  inline: 'valuesLocal',
};

function readValues(
  entry: Field,
  keys: typeof CURRENT_KEYS,
): Pick<Release, 'layers' | 'valuesFiles'> {
  const files = (pattern: string): Required<ValuesLayer>[] =>
    textsAt(entry, pattern).map(({ value, path }) => ({ reference: value, field: path }));
  const [main, additional] = [files(keys.file), files('additionalValuesFiles.*')];
  const inline = fieldsAt(entry, keys.inline)
    .filter(({ value }) => value !== null)
    .map(({ path }) => ({ field: path }));
  // kustomize takes an empty map for no inline values.
  const hasInline = fieldsAt(entry, keys.inline).some(
    ({ value }) => Object.keys(value ?? {}).length > 0,
  );
  const mode = hasInline ? textAt(entry, 'valuesMerge') : undefined;
  const first = mode === 'merge' ? [...inline, ...main] : [...main, ...inline];
  return {
    layers: [...(mode === 'replace' ? inline : first), ...additional],
    valuesFiles: [...main, ...additional],
  };
}

function readRelease(entry: Field, homes: readonly Field[], keys = CURRENT_KEYS): Release {
  const setting = (key: string): string | undefined =>
    homes.map((home) => textAt(home, key)).findLast(Boolean);
  const name = textAt(entry, keys.name) ?? '';
  const repository = textAt(entry, keys.repo);
  const version = String(fieldsAt(entry, keys.version)[0]?.value ?? '') || undefined;
  const versionFolder = repository && version ? `${name}-${version}` : '';
  return {
    field: entry.path,
    name,
    chart: posix.join(setting('chartHome') ?? 'charts', versionFolder, name),
    releaseName: textAt(entry, 'releaseName'),
    namespace: textAt(entry, keys.namespace),
    ...readValues(entry, keys),
    remote: repository ? { repository, name, version } : undefined,
    names: [...textsAt(entry, 'releaseName'), ...textsAt(entry, 'nameTemplate')],
  };
}

/** The releases in a kustomization's content. */
export function helmReleases(content: unknown): Release[] {
  const kustomization = { value: content, path: [] };
  const current = fieldsAt(kustomization, 'helmCharts.*');
  const legacy = fieldsAt(kustomization, 'helmChartInflationGenerator.*');
  const globals = fieldsAt(kustomization, 'helmGlobals').filter(({ value }) => isRecord(value));
  // The legacy entries' homes serve all releases, and only where there are no `helmGlobals`.
  const homes = globals.length > 0 ? globals : legacy;
  return [
    ...current.map((entry) => readRelease(entry, homes)),
    ...legacy.map((entry) => readRelease(entry, homes, LEGACY_KEYS)),
  ].map((release) => ({
    ...release,
    namespace: release.namespace ?? textAt(kustomization, 'namespace'),
  }));
}

/** The release of a `HelmChartInflationGenerator` listed under `generators`. */
export function pluginRelease(settings: Field): Release {
  return readRelease(settings, [settings]);
}
