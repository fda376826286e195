import { roleOfModule } from '../guards/plugins.js';
import {
  ASSUMED_TRAEFIK,
  type Entrypoint,
  type Origin,
  type Provider,
  type Traefik,
} from '../traefik/traefik.js';
import type { StaticConfiguration } from './static-configuration.js';

/** A port that clients use, and the port of the pod that it leads to. */
export interface Exposed {
  port: number;
  target: number;
  isUdp: boolean;
}

/** A Traefik as a workload or as a chart's values describe it. */
export interface Installation extends Pick<
  Traefik,
  'name' | 'namespace' | 'podLabels' | 'chartClasses' | 'fileMiddlewares' | 'origin'
> {
  version: string | undefined;
  /** Missing when it is in a file that we cannot read. */
  configuration: StaticConfiguration | undefined;
  exposed: Exposed[];
}

const PROVIDERS = [
  'kubernetesIngress',
  'kubernetesCRD',
  'kubernetesGateway',
  'kubernetesIngressNGINX',
  'file',
] as const;

/** The release in an image's tag, such as `3.6` in `v3.6@sha256:…`. */
export function versionInTag(tag: string | undefined): string | undefined {
  return /^(?:[a-z]+-)?v?([23](?:\.\d+){0,2})(?![\d.])/.exec(tag ?? '')?.[1];
}

function withoutMissing<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Fields;
}

function readEntrypoint(config: StaticConfiguration, name: string, exposed: Exposed[]): Entrypoint {
  const at = `entryPoints.${name}`;
  const [, digits, udp] =
    /:(\d+)(?:\/tcp|(\/udp))?$/i.exec(config.text(`${at}.address`) ?? '') ?? [];
  const port = digits === undefined ? undefined : Number(digits);
  const isUdp = udp !== undefined;
  const tls = config.isOn(`${at}.http.tls`);
  const redirect = `${at}.http.redirections.entryPoint`;
  const to = config.text(`${redirect}.to`);
  return withoutMissing({
    port,
    exposedPort: exposed.find((item) => item.target === port && item.isUdp === isUdp)?.port,
    isUdp: isUdp || undefined,
    tls,
    tlsOptions: tls ? config.text(`${at}.http.tls.options`) : undefined,
    certResolver: tls ? config.text(`${at}.http.tls.certResolver`) : undefined,
    asDefault: config.flag(`${at}.asDefault`) || undefined,
    middlewares: config.list(`${at}.http.middlewares`),
    redirect:
      to === undefined
        ? undefined
        : withoutMissing({
            to,
            scheme: config.text(`${redirect}.scheme`) ?? 'https',
            permanent: config.flag(`${redirect}.permanent`) ?? true,
            priority: config.number(`${redirect}.priority`),
          }),
    limitsEscapes:
      config
        .namesIn(`${at}.http.encodedCharacters`)
        .some((key) => config.flag(`${at}.http.encodedCharacters.${key}`) === false) || undefined,
    trustedIPs: config.flag(`${at}.forwardedHeaders.insecure`)
      ? ['0.0.0.0/0', '::/0']
      : config.list(`${at}.forwardedHeaders.trustedIPs`),
  });
}

function readEntrypoints(config: StaticConfiguration, exposed: Exposed[]): Traefik['entrypoints'] {
  const entrypoints = Object.fromEntries(
    config.namesIn('entryPoints').map((name) => [name, readEntrypoint(config, name, exposed)]),
  );
  // Traefik adds the entrypoints `http` and `traefik` by itself.
  if (Object.keys(entrypoints).length === 0) entrypoints.http = { port: 80, tls: false };
  const usesOwnPort = (section: string): boolean =>
    config.isOn(section) && (config.text(`${section}.entryPoint`) ?? 'traefik') === 'traefik';
  if (config.flag('api.insecure') || usesOwnPort('ping') || usesOwnPort('metrics.prometheus')) {
    entrypoints.traefik ??= { port: 8080, tls: false };
  }
  return entrypoints;
}

function readNginxProvider(config: StaticConfiguration, at: string): Provider {
  const texts = [
    'ingressClass',
    'controllerClass',
    'httpEntryPoint',
    'httpsEntryPoint',
    'globalAuthURL',
  ];
  const flags = ['ingressClassByName', 'watchIngressWithoutClass', 'allowSnippetAnnotations'];
  return withoutMissing({
    ...Object.fromEntries(texts.map((key) => [key, config.text(`${at}.${key}`)])),
    ...Object.fromEntries(flags.map((key) => [key, config.flag(`${at}.${key}`) || undefined])),
    namespaces: config.list(`${at}.watchNamespace`),
    allowCrossNamespace: config.flag(`${at}.allowCrossNamespaceResources`) || undefined,
    takesAnyPath: config.flag(`${at}.strictValidatePathType`) === false || undefined,
  });
}

function readProvider(config: StaticConfiguration, name: string): Provider {
  if (name === 'file') return {};
  const at = `providers.${name}`;
  if (name === 'kubernetesIngressNGINX') return readNginxProvider(config, at);
  return withoutMissing({
    ingressClass: config.text(`${at}.ingressClass`),
    namespaces: config.list(`${at}.namespaces`),
    labelSelector: config.text(`${at}.labelSelector`),
    allowCrossNamespace: config.flag(`${at}.allowCrossNamespace`) || undefined,
    allowExternalNameServices: config.flag(`${at}.allowExternalNameServices`) || undefined,
    strictPrefixMatching: config.flag(`${at}.strictPrefixMatching`) || undefined,
    ignoresClasses:
      (name === 'kubernetesIngress' &&
        (config.flag(`${at}.disableClusterScopeResources`) ||
          config.flag(`${at}.disableIngressClassLookup`))) ||
      undefined,
    isStandardChannel:
      (name === 'kubernetesGateway' &&
        !config.flag(`${at}.experimentalChannel`) &&
        !config.hasVariableIn(at)) ||
      undefined,
    crossProviderNamespaces: config.list(`${at}.crossProviderNamespaces`),
  });
}

/**
 * Drops the settings that hold a variable, since a value that is not known yet must not keep a
 * route from Traefik.
 */
function withoutVariables(provider: Provider): Provider {
  return Object.fromEntries(
    Object.entries(provider).filter(([, value]) => !/\$[({]/.test(String(value))),
  );
}

function readRoles(config: StaticConfiguration): Pick<Traefik, 'roles'> {
  const roles = ['experimental.plugins', 'experimental.localPlugins'].flatMap((section) =>
    config.namesIn(section).flatMap((name) => {
      const role = roleOfModule(config.text(`${section}.${name}.moduleName`) ?? '');
      return role ? [[name.toLowerCase(), role] as const] : [];
    }),
  );
  return roles.length > 0 ? { roles: Object.fromEntries(roles) } : {};
}

export function readTraefik({
  configuration: config,
  exposed,
  version,
  ...identity
}: Installation): Traefik {
  const assumed: Origin = { from: 'assumed' };
  const known = { ...withoutMissing(identity), version: version ?? ASSUMED_TRAEFIK.version };
  if (config === undefined) {
    const origins = version === undefined ? {} : { version: identity.origin };
    return { ...ASSUMED_TRAEFIK, ...known, origin: assumed, origins };
  }
  const providers = PROVIDERS.filter((name) => config.isOn(`providers.${name}`));
  const syntax = config.text('core.defaultRuleSyntax');
  const hasVariables = providers.some(
    (name) => name !== 'file' && config.hasVariableIn(`providers.${name}`),
  );
  return {
    ...known,
    providers: Object.fromEntries(
      providers.map((name) => [name, withoutVariables(readProvider(config, name))]),
    ),
    classes: [],
    entrypoints: readEntrypoints(config, exposed),
    hasEveryEntrypoint: true,
    ...((syntax === 'v2' || syntax === 'v3') && { defaultRuleSyntax: syntax }),
    precedence: config.list('providers.precedence')?.map((name) => name.toLowerCase()) ?? [],
    certResolvers: config.namesIn('certificatesResolvers').sort(),
    plugins: ['plugins', 'localPlugins']
      .flatMap((key) => config.namesIn(`experimental.${key}`))
      .sort(),
    ...readRoles(config),
    origins: {
      ...(version === undefined && { version: assumed }),
      ...(hasVariables && {
        classes: assumed,
        allowCrossNamespace: assumed,
        allowExternalNameServices: assumed,
        strictPrefixMatching: assumed,
      }),
    },
  };
}
