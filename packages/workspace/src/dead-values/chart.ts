// What a chart and its subcharts declare, and the text that may read their values.
import { entriesAt, field, listAt, parseYaml, textAt } from '@ws-shared/manifests';
import { chartFiles, type ChartFiles } from '../fetch/archive.js';
import { orNothing } from '../files/on-disk.js';

const MAX_DEPTH = 16;

export interface ChartOutline {
  name: string;
  version: string;
  isLibrary: boolean;
  /** The chart's default values, with those of its libraries, and a key for each condition. */
  defaults: unknown;
  schema: () => unknown;
  /**
   * The templates of the chart and its libraries, and its default values, which may be templates
   * too.
   */
  texts: () => Map<string, string>;
  /** The subcharts, by the key that holds their values. */
  subcharts: Map<string, ChartOutline>;
}

const textOf = (files: ChartFiles, path: string): string => files.get(path)?.toString() ?? '';

function documentOf(files: ChartFiles, path: string): unknown {
  return orNothing(() => parseYaml(textOf(files, path), path, 'last-key-wins').find(Boolean));
}

/** Each chart below `charts/`, be it a folder or an archive. */
function heldCharts(files: ChartFiles): ChartFiles[] {
  const held = new Map<string, ChartFiles>();
  for (const [path, bytes] of files) {
    const [, name, inner] = /^charts\/([^/]+)(?:\/(.+))?$/.exec(path) ?? [];
    if (name === undefined) continue;
    if (inner !== undefined) held.set(name, (held.get(name) ?? new Map()).set(inner, bytes));
    else if (name.endsWith('.tgz')) held.set(name, orNothing(() => chartFiles(bytes)) ?? new Map());
  }
  return [...held.values()].filter((chart) => chart.has('Chart.yaml'));
}

/** With `ownsValues` false, the chart's `values.yaml` is not taken for a declaration. */
export function outlineChart(files: ChartFiles, ownsValues = true, depth = 0): ChartOutline {
  const metadata = documentOf(files, 'Chart.yaml');
  const entries = [metadata, documentOf(files, 'requirements.yaml')].flatMap((one) =>
    listAt(one, 'dependencies'),
  );
  const held = depth < MAX_DEPTH ? heldCharts(files) : [];
  const charts = held.map((one) => outlineChart(one, true, depth + 1));
  const libraries = charts.filter(({ isLibrary }) => isLibrary);
  const subcharts = charts.flatMap((chart) => {
    const keys = entries
      .filter((entry) => textAt(entry, 'name') === chart.name)
      .map((entry) => textAt(entry, 'alias') ?? chart.name);
    return (keys.length > 0 ? keys : [chart.name]).map((key) => [key, chart] as const);
  });
  const conditions = entries
    .flatMap((entry) => textAt(entry, 'condition')?.split(',') ?? [])
    .map((path) =>
      path
        .trim()
        .split('.')
        .reduceRight<unknown>((inner, key) => ({ [key]: inner }), true),
    );
  const hasTemplates = [...files.keys()].some((path) => path.startsWith('templates/'));
  const values = documentOf(files, 'values.yaml');
  const subchartKeys = new Set(subcharts.map(([key]) => key));
  const own = entriesAt(values).filter(
    ([key]) => ownsValues || (hasTemplates && !subchartKeys.has(key)),
  );
  const defaults = [...libraries.map((one) => one.defaults), ...conditions].reduce(withKeysOf, {});
  const isRead = (path: string): boolean =>
    /^(?:templates|files|config)\/|^values\.yaml$/.test(path);
  return {
    name: textAt(metadata, 'name') ?? '',
    version: String(field(metadata, 'version') ?? ''),
    isLibrary: field(metadata, 'type') === 'library',
    defaults: withKeysOf(defaults, Object.fromEntries(own)),
    schema: () => orNothing(() => JSON.parse(textOf(files, 'values.schema.json')) as unknown),
    texts: () =>
      new Map([
        ...[...files.keys()].filter(isRead).map((path) => [path, textOf(files, path)] as const),
        ...libraries.flatMap(({ name, texts }) =>
          [...texts()].map(([path, text]) => [`${name}/${path}`, text] as const),
        ),
      ]),
    subcharts: new Map(subcharts),
  };
}

/** Unlike Helm's merge, this keeps a key whose value is null, since that declares it too. */
export function withKeysOf(base: unknown, more: unknown): unknown {
  if (entriesAt(base).length === 0) return more ?? base ?? null;
  const merged = entriesAt(more).map(([key, value]) => [key, withKeysOf(field(base, key), value)]);
  return Object.fromEntries([...entriesAt(base), ...merged]);
}
