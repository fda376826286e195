// The arguments that Traefik's Helm chart would write, for the settings that bear on routing.
import { mergeValues } from '@ws-shared/core/merge';
import { entriesAt, field, isRecord, listAt, textAt } from '@ws-shared/manifests';

/** A release of the chart. Without `major`, each spelling that a key ever had is read. */
export class ChartValues {
  readonly values: unknown;

  constructor(
    given: unknown,
    readonly major: number | undefined,
  ) {
    const tls = { tls: { enabled: true } };
    const expose = this.within(27) ? { default: true } : true;
    const defaults = {
      ports: {
        traefik: { port: this.within(33) ? 8080 : 9000 },
        web: { port: 8000, exposedPort: 80, expose },
        websecure: {
          port: 8443,
          exposedPort: 443,
          expose,
          ...(this.within(39) ? { http: tls } : tls),
        },
        metrics: { port: 9100 },
      },
      providers: { kubernetesCRD: { enabled: true }, kubernetesIngress: { enabled: true } },
      ingressClass: { enabled: true, isDefaultClass: true },
      gatewayClass: { enabled: true },
    };
    this.values = mergeValues(defaults, given);
  }

  /** Whether the chart may be of one of these majors. */
  within(first: number, last = Infinity): boolean {
    return this.major === undefined || (this.major >= first && this.major <= last);
  }

  at(path: string): unknown {
    return field(this.values, ...path.split('.'));
  }

  /** `null` takes a default port away. */
  get ports(): [name: string, port: unknown][] {
    return entriesAt(this.values, 'ports').filter(([, port]) => isRecord(port));
  }

  get hasGatewayProvider(): boolean {
    return Boolean(
      (this.within(29) && this.at('providers.kubernetesGateway.enabled')) ||
      (this.within(0, 28) && this.at('experimental.kubernetesGateway.enabled')),
    );
  }
}

/** As in the chart's templates, an empty or false value gives no argument. */
function options(section: string, values: unknown, ...keys: string[]): string[] {
  return keys.flatMap((key) => {
    const value = field(values, key);
    return value && String(value) ? [`--${section}.${key}=${String(value)}`] : [];
  });
}

function redirectArguments(chart: ChartValues, at: string, port: unknown): string[] {
  const old = chart.within(0, 33) ? field(port, 'redirectTo') : undefined;
  const current =
    (chart.within(39) ? field(port, 'http', 'redirections', 'entryPoint') : undefined) ??
    (chart.within(34, 38) ? field(port, 'redirections', 'entryPoint') : undefined);
  const to = textAt(current, 'to') ?? textAt(old, 'port') ?? textAt(old);
  if (to === undefined) return [];
  const section = `${at}.http.redirections.entryPoint`;
  const permanent = field(current, 'permanent') ?? undefined;
  return [
    `--${section}.to=:${String(field(chart.values, 'ports', to, 'exposedPort'))}`,
    ...options(section, current, 'scheme'),
    ...options(section, current ?? old, 'priority'),
    ...(permanent === undefined ? [] : [`--${section}.permanent=${String(permanent)}`]),
  ];
}

function entrypointArguments(chart: ChartValues, name: string, port: unknown): string[] {
  const at = `entryPoints.${name}`;
  // Chart 39 moved these keys below `http`.
  const http = mergeValues(
    chart.within(39) ? field(port, 'http') : {},
    chart.within(0, 38) ? port : {},
  );
  const tls = field(http, 'tls');
  const protocol = (textAt(port, 'protocol') ?? 'tcp').toLowerCase();
  return [
    `--${at}.address=:${String(field(port, 'port'))}/${protocol}`,
    ...options(at, port, 'asDefault'),
    ...options(`${at}.forwardedHeaders`, field(port, 'forwardedHeaders'), 'trustedIPs', 'insecure'),
    ...options(`${at}.http`, http, 'middlewares'),
    ...scalars(`${at}.http.encodedCharacters`, field(port, 'http', 'encodedCharacters')),
    ...redirectArguments(chart, at, port),
    ...(field(tls, 'enabled')
      ? [`--${at}.http.tls=true`, ...options(`${at}.http.tls`, tls, 'options', 'certResolver')]
      : []),
  ];
}

const PROVIDER_KEYS = {
  kubernetesCRD: ['ingressClass', 'allowCrossNamespace', 'allowExternalNameServices'],
  kubernetesIngress: ['ingressClass', 'allowExternalNameServices'],
  kubernetesGateway: ['experimentalChannel'],
};

function providerArguments(chart: ChartValues, namespace: string): string[] {
  const isNamespaced = chart.at('rbac.enabled') !== false && chart.at('rbac.namespaced');
  return Object.entries(PROVIDER_KEYS).flatMap(([name, keys]) => {
    const at = `providers.${name}`;
    const isGateway = name === 'kubernetesGateway';
    if (!(isGateway ? chart.hasGatewayProvider : chart.at(`${at}.enabled`))) return [];
    if (isGateway && !chart.within(29)) return [`--${at}`];
    const namespaces = options(at, chart.at(at), 'namespaces');
    return [
      `--${at}`,
      ...options(at, chart.at(at), 'labelSelector', ...keys),
      ...(name === 'kubernetesIngress' && chart.within(28) && chart.at('rbac.namespaced')
        ? [`--${at}.disableClusterScopeResources`]
        : []),
      ...(chart.within(37) ? options(at, chart.at(at), 'strictPrefixMatching') : []),
      ...(chart.within(41) ? options(at, chart.at(at), 'crossProviderNamespaces') : []),
      ...(namespaces.length === 0 && isNamespaced
        ? [`--${at}.namespaces=${namespace}`]
        : namespaces),
    ];
  });
}

/** Each scalar of a map as an argument, `false` included. */
function scalars(section: string, values: unknown): string[] {
  return entriesAt(values)
    .filter(([key, value]) => key !== 'enabled' && typeof value !== 'object' && value !== '')
    .map(([key, value]) => `--${section}.${key}=${String(value)}`);
}

function nginxArguments(chart: ChartValues): string[] {
  const at = 'providers.kubernetesIngressNGINX';
  const values = [chart.at(at), chart.at('providers.kubernetesIngressNginx')].find((one) =>
    field(one, 'enabled'),
  );
  if (values === undefined || !chart.within(37)) return [];
  const usual = chart.within(41) ? { httpEntryPoint: 'web', httpsEntryPoint: 'websecure' } : {};
  return [`--${at}`, ...scalars(at, mergeValues(usual, values))];
}

export function chartArguments(chart: ChartValues, namespace: string): string[] {
  const named = (section: string, path: string): string[] =>
    entriesAt(chart.at(path))
      .filter(([, value]) => isRecord(value))
      .flatMap(([name, value]) => [
        `--${section}.${name}`,
        ...options(`${section}.${name}`, value, 'moduleName'),
      ]);
  return [
    ...(chart.within(0, 35) ? listAt(chart.values, 'globalArguments').map(String) : []),
    ...chart.ports.flatMap(([name, port]) => entrypointArguments(chart, name, port)),
    '--ping',
    ...options('core', chart.at('core'), 'defaultRuleSyntax'),
    ...named('experimental.plugins', 'experimental.plugins'),
    ...named('experimental.localPlugins', 'experimental.localPlugins'),
    ...(chart.within(40) ? options('providers', chart.at('providers'), 'precedence') : []),
    ...providerArguments(chart, namespace),
    ...(chart.at('providers.file.enabled') ? ['--providers.file'] : []),
    ...nginxArguments(chart),
    ...(chart.within(0, 32) ? named('certificatesResolvers', 'certResolvers') : []),
    ...(chart.within(33) ? named('certificatesResolvers', 'certificatesResolvers') : []),
    ...listAt(chart.values, 'additionalArguments').map(String),
  ];
}
