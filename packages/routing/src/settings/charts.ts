// The Traefiks of charts that were not rendered, read from their values.
import { mergeValues } from '@ws-shared/core/merge';
import { entriesAt, field, isRecord, parseYamlValue, textAt } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { objectsOfKind } from '../snapshot/objects.js';
import type { Deployed } from '../snapshot/deployed.js';
import type { Release, Snapshot } from '../snapshot/snapshot.js';
import type { Origin } from '../traefik/traefik.js';
import { chartArguments, ChartValues } from './chart-arguments.js';
import { chartRelease } from './chart-versions.js';
import { fileMiddlewares } from './dynamic-files.js';
import { versionInTag, type Exposed, type Installation } from './installation.js';
import { StaticConfiguration } from './static-configuration.js';
import { exposedPorts } from './workloads.js';

export interface TraefikRelease extends Release {
  namespace?: string;
  origin: Origin;
}

const shortened = (name: string): string => name.slice(0, 63).replace(/-$/, '');

function exposedByChart(chart: ChartValues): Exposed[] {
  const isExposed = (port: unknown): boolean => {
    const expose = field(port, 'expose');
    const services = isRecord(expose) ? entriesAt(expose) : [['default', expose] as const];
    return services.some(([name, isOn]) => {
      const service =
        name === 'default'
          ? (chart.at('service') ?? {})
          : field(chart.values, 'service', 'additionalServices', name);
      return isOn && isRecord(service) && service.enabled !== false;
    });
  };
  return exposedPorts(
    chart.ports
      .filter(([, port]) => isExposed(port))
      .map(([name, port]) => ({
        port: field(port, 'exposedPort') || field(port, 'port'),
        targetPort: field(port, 'targetPort') || name,
        protocol: field(port, 'protocol'),
      })),
    chart.ports.map(([name, port]) => ({
      name,
      containerPort: field(port, 'containerPort') || field(port, 'port'),
      hostPort: field(port, 'hostPort'),
      protocol: field(port, 'protocol'),
    })),
  );
}

function imageVersion(chart: ChartValues, ofChart: string | undefined): string | undefined {
  const given = chart.at('versionOverride') || chart.at('image.tag');
  if (chart.at('hub.token')) return undefined;
  return given ? versionInTag(String(given)) : ofChart;
}

export function chartInstallation(release: TraefikRelease): Installation {
  const { major, traefik } = chartRelease(release.version);
  const chart = new ChartValues(release.values, major);
  const text = (path: string): string | undefined => textAt(chart.at(path));
  const namespace = (chart.within(28) && text('namespaceOverride')) || release.namespace;
  const chartName = text('nameOverride') ?? 'traefik';
  const name = shortened(
    text('fullnameOverride') ??
      (release.name.includes(chartName) ? release.name : `${release.name}-${chartName}`),
  );
  const args = StaticConfiguration.fromArguments(chartArguments(chart, namespace ?? 'default'));
  const hasOwnFile =
    chart.at('providers.file.enabled') &&
    !release.isPartial &&
    args.namesIn('providers.file').every((option) => option === 'watch') &&
    !JSON.stringify([chart.at('volumes'), chart.at('additionalVolumeMounts')]).includes(
      '/etc/traefik',
    );
  const hasGatewayClass = chart.hasGatewayProvider && chart.at('gatewayClass.enabled');
  return {
    name,
    namespace,
    podLabels: {
      'app.kubernetes.io/name': shortened(chartName),
      'app.kubernetes.io/instance': shortened(
        text('instanceLabelOverride') ??
          `${release.name}-${(chart.within(34) ? namespace : release.namespace) ?? 'default'}`,
      ),
      ...Object.fromEntries(
        [
          ...entriesAt(chart.at('commonLabels')),
          ...entriesAt(chart.at('deployment.podLabels')),
        ].map(([key, value]) => [key, String(value)]),
      ),
    },
    version: imageVersion(chart, traefik),
    // A file takes the place of every argument.
    configuration: args.text('configFile') === undefined ? args : undefined,
    fileMiddlewares: hasOwnFile ? fileMiddlewares([text('providers.file.content')]) : undefined,
    exposed: exposedByChart(chart),
    chartClasses: {
      ...(Boolean(chart.at('ingressClass.enabled')) && {
        ingress: text('ingressClass.name') ?? name,
        isDefault: String(chart.at('ingressClass.isDefaultClass')) === 'true',
      }),
      ...(Boolean(hasGatewayClass) && { gateway: text('gatewayClass.name') ?? 'traefik' }),
    },
    origin: release.isPartial
      ? { ...release.origin, from: 'assumed', source: `a part of ${release.origin.source}` }
      : release.origin,
  };
}

/** k3s and RKE2 install the chart themselves, in a version that the repository does not tell. */
function bundledRelease(config: Deployed): TraefikRelease[] {
  const { resource } = config;
  const name = resource.metadata?.name ?? '';
  if (!/^(?:rke2-)?traefik$/.test(name)) return [];
  const namespace = resource.metadata?.namespace ?? 'kube-system';
  const origin: Origin = {
    from: 'read',
    source: `the values of HelmChartConfig ${namespace}/${name}`,
    deployed: config,
  };
  const release = { chart: 'traefik', name, namespace, origin };
  try {
    const content = parseYamlValue(textAt(resource, 'spec', 'valuesContent') ?? '', name);
    const values = mergeValues(content ?? {}, field(resource, 'spec', 'values') ?? {});
    const isPartial = field(resource, 'spec', 'valuesSecrets') !== undefined;
    return [{ ...release, values, ...(isPartial && { isPartial }) }];
  } catch (error) {
    if (error instanceof UserError) return [{ ...release, values: {}, isPartial: true }];
    throw error;
  }
}

export function traefikReleases(
  snapshot: Pick<Snapshot, 'resources' | 'unseen'>,
): TraefikRelease[] {
  const releases = snapshot.unseen.flatMap(
    ({ release, namespace, file, line }): TraefikRelease[] => {
      if (release?.chart !== 'traefik') return [];
      const source = `the values of the chart traefik ${release.version ?? ''}`.trim();
      return [{ ...release, namespace, origin: { from: 'read', source, file, line } }];
    },
  );
  // Beside a HelmChart of the repository's own, a HelmChartConfig only adds to that one's values.
  const charts = objectsOfKind(snapshot, 'HelmChart').map(
    ({ resource }) => resource.metadata?.name,
  );
  const bundled = objectsOfKind(snapshot, 'HelmChartConfig').flatMap(bundledRelease);
  return [...releases, ...bundled.filter(({ name }) => !charts.includes(name))];
}
