// The Helm releases of a unit, whether a deployer or a kustomization holds them.
import { posix } from 'node:path';
import { INGRESS_CHART } from '@ws-shared/layout';
import { listAt, textAt } from '@ws-shared/manifests';
import type { ChartFiles } from '../fetch/archive.js';
import { helmReleases } from '../graph/releases.js';
import { releaseValues } from '../locate/charts.js';
import { child, type Traced } from '../locate/traced.js';
import type { AtHand, BuildContext, Plan, Resolved } from '../sources/source.js';
import type { HelmSource } from '../unit.js';

export interface Release {
  /** A kustomization's release is given as the source that renders alike. */
  source: HelmSource;
  chart: AtHand;
  dependencies: readonly Resolved[];
  /** What the user gives the chart, the weakest first. A local chart's own values are the first. */
  layers: Traced[];
}

function ofKustomizations({ repo, unit, inputs, locator }: BuildContext, plan: Plan): Release[] {
  return inputs.kustomizations
    .filter(({ usesHelm }) => usesHelm)
    .flatMap(({ folder }) => locator.files.kustomization(folder) ?? [])
    .flatMap((kustomization) =>
      helmReleases(kustomization.value).flatMap((release): Release | [] => {
        const folder = posix.dirname(kustomization.locate([]).file);
        const { path, type } = repo.disk.locate(folder, release.chart);
        const pulled = plan.charts?.find(({ unpacksTo }) => unpacksTo === path)?.chart;
        const chart = type === 'folder' ? path : pulled;
        if (chart === undefined || release.name === INGRESS_CHART) return [];
        const given = releaseValues(release, kustomization, locator.files);
        const entry = child(kustomization, ...release.field).value;
        const source: HelmSource = {
          kind: 'helm',
          chart: { path },
          releaseName: release.releaseName ?? 'release-name',
          namespace: release.namespace ?? unit.destination.namespace,
          values: given.map(({ value }) => ({ values: value, at: { field: [] } })),
          kubeVersion: textAt(entry, 'kubeVersion'),
          apiVersions: listAt(entry, 'apiVersions').map(String),
        };
        const own = type === 'folder' ? locator.files.documents(`${path}/values.yaml`) : [];
        return { source, chart, dependencies: [], layers: [...own, ...given] };
      }),
    );
}

/** Our own chart refuses the keys that it does not know, and a chart that is missing may read any. */
export function releasesOf(context: BuildContext, plan: Plan): Release[] {
  const { unit, inputs, locator } = context;
  const { source } = unit;
  if (source.kind !== 'helm') return ofKustomizations(context, plan);
  const [{ chart, dependencies = [] } = {}] = plan.charts ?? [];
  const isWhole = dependencies.every((one) => one.chart !== undefined);
  if (chart === undefined || !isWhole || inputs.charts.includes(INGRESS_CHART)) return [];
  // The keys inside a Secret's value are a part of that value.
  const isOpen = ({ at }: { at?: { object?: { resource: { kind: string } } } }): boolean =>
    at?.object?.resource.kind !== 'Secret';
  const open = { ...source, values: source.values.filter(isOpen) };
  return [{ source, chart, dependencies, layers: locator.valueLayers(unit, open) }];
}

/** The files of a release's chart, with its dependencies in place. */
export function filesOf({ repo }: BuildContext, { chart, dependencies }: Release): ChartFiles {
  const { disk, fetcher } = repo;
  const read = (one: AtHand, below: string): [string, Buffer][] =>
    (typeof one === 'string'
      ? disk
          .filesUnder(one)
          .map(({ path, link = path }): [string, Buffer] => [
            posix.relative(one, link),
            Buffer.from(disk.file(path).bytes ?? []),
          ])
      : [...fetcher.files(one)]
    ).map(([path, bytes]) => [posix.join(below, path), bytes]);
  return new Map([
    ...read(chart, '.'),
    ...dependencies.flatMap(({ chart: one, target }) => (one ? read(one, target) : [])),
  ]);
}
