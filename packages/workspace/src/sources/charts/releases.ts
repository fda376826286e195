import { textAt } from '@ws-shared/manifests';
import { referencedPath, type SourceFiles } from '../files.js';
import { child, isSet, items, merged, pinnedTo, type Traced } from '../traced.js';

export interface Release {
  chart: string | undefined;
  namespace: string | undefined;
  /** All that the user gives the chart, merged. */
  values: Traced;
}

const CURRENT_KEYS = {
  list: 'helmCharts',
  chart: 'name',
  namespace: 'namespace',
  file: 'valuesFile',
  inline: 'valuesInline',
};

const LEGACY_KEYS: typeof CURRENT_KEYS = {
  list: 'helmChartInflationGenerator',
  chart: 'chartName',
  namespace: 'releaseNamespace',
  file: 'values',
  inline: 'valuesLocal',
};

function valuesOf(entry: Traced, keys: typeof CURRENT_KEYS, files: SourceFiles): Traced {
  const read = (reference: Traced): Traced[] =>
    isSet(reference) ? files.documents(referencedPath(reference)) : [];
  const file = read(child(entry, keys.file));
  const inline = [child(entry, keys.inline)].filter(isSet);
  const mode = inline.length > 0 ? textAt(entry.value, 'valuesMerge') : undefined;
  const layers = [
    ...(mode === 'merge' || mode === 'replace' ? [] : file),
    ...inline,
    ...(mode === 'merge' ? file : []),
    ...items(entry, 'additionalValuesFiles').flatMap(read),
  ];
  return layers.reduce(merged, pinnedTo(entry, {}));
}

export function releasesOf(kustomization: Traced, files: SourceFiles): Release[] {
  return [CURRENT_KEYS, LEGACY_KEYS].flatMap((keys) =>
    items(kustomization, keys.list).map((entry) => ({
      chart: textAt(entry.value, keys.chart),
      namespace: textAt(entry.value, keys.namespace) ?? textAt(kustomization.value, 'namespace'),
      values: valuesOf(entry, keys, files),
    })),
  );
}
