import { posix } from 'node:path';
import { fieldsAt, textAt, textsAt, type Field } from './fields.js';
import { isExactVersion } from './remote.js';

/** A Helm release, with paths as the kustomization would write them. */
export interface Release {
  field: Field;
  name: string;
  chart: string;
  valuesFiles: Field<string>[];
  /** Where the chart is pulled from if its folder does not exist. */
  source?: { url: string; pinned: boolean };
  hasConfigHome: boolean;
}

const CURRENT = { name: 'name', version: 'version', repo: 'repo', values: 'valuesFile' };
const LEGACY = {
  name: 'chartName',
  version: 'chartVersion',
  repo: 'chartRepoUrl',
  values: 'values',
};

function releaseOf(field: Field, homes: readonly Field[], keys = CURRENT): Release {
  const setting = (key: string): string | undefined =>
    homes.map((home) => textAt(home, key)).findLast(Boolean);
  const name = textAt(field, keys.name) ?? '';
  const repo = textAt(field, keys.repo);
  const version = String(fieldsAt(field, keys.version)[0]?.value ?? '');
  const versionFolder = repo && version ? `${name}-${version}` : '';
  return {
    field,
    name,
    chart: posix.join(setting('chartHome') ?? 'charts', versionFolder, name),
    valuesFiles: [...textsAt(field, keys.values), ...textsAt(field, 'additionalValuesFiles.*')],
    source: repo ? { url: `${repo} ${name}`, pinned: isExactVersion(version) } : undefined,
    hasConfigHome: (setting('configHome') ?? setting('helmHome')) !== undefined,
  };
}

export function releasesOf(kustomization: Field): Release[] {
  const current = fieldsAt(kustomization, 'helmCharts.*');
  const legacy = fieldsAt(kustomization, 'helmChartInflationGenerator.*');
  const globals = fieldsAt(kustomization, 'helmGlobals');
  // The legacy entries' homes serve all releases, and only where there are no `helmGlobals`.
  const homes = globals.length > 0 ? globals : legacy;
  return [
    ...current.map((field) => releaseOf(field, homes)),
    ...legacy.map((field) => releaseOf(field, homes, LEGACY)),
  ];
}

/** The release of a `HelmChartInflationGenerator` listed under `generators`. */
export function releaseOfPlugin(settings: Field): Release {
  return releaseOf(settings, [settings]);
}
