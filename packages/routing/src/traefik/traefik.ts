// How a Traefik is run: its static configuration, which no route tells.
import { cached } from '@ws-shared/collections';
import type { Syntax } from '../matchers/matcher.js';
import type { Role } from '../guards/plugins.js';
import type { Deployed } from '../snapshot/deployed.js';

/** Where a setting came from. A finding that rests on an assumed one is a warning. */
export interface Origin {
  from: 'stated' | 'read' | 'assumed';
  /** The source in words, such as `the arguments of Deployment traefik/traefik`. */
  source?: string;
  file?: string;
  line?: number;
  /** The object that says so, in place of a file. */
  deployed?: Deployed;
}

export interface Entrypoint {
  /** The port that Traefik listens on, which Gateway listeners name. */
  port?: number;
  /** The port of its Service, which URLs name. */
  exposedPort?: number;
  isUdp?: boolean;
  /** It terminates TLS for all its routes. Missing when that is not known. */
  tls?: boolean;
  /** Traefik's name for the TLS options of routes that have no TLS settings of their own. */
  tlsOptions?: string;
  certResolver?: string;
  asDefault?: boolean;
  /** Its middlewares by Traefik's names, such as `traefik-login@kubernetescrd`. */
  middlewares?: readonly string[];
  /** `to` is an entrypoint or `:port`. By default it is to https, permanent, and before all routes. */
  redirect?: { to: string; scheme?: string; permanent?: boolean; priority?: number };
  /** Its `encodedCharacters` refuse some escapes in a path. */
  limitsEscapes?: boolean;
  /** The peers whose X-Forwarded headers it keeps. `insecure` is `0.0.0.0/0` and `::/0`. */
  trustedIPs?: readonly string[];
  /**
   * Where this entrypoint's settings came from. The default is the origin of the setting
   * `entrypoints`.
   */
  origin?: Origin;
}

export interface Provider {
  ingressClass?: string;
  /** The namespaces that the provider watches. Missing or empty for all. */
  namespaces?: readonly string[];
  /** A selector as on the command line, such as `tier=edge,team in (a,b)`. */
  labelSelector?: string;
  allowCrossNamespace?: boolean;
  allowExternalNameServices?: boolean;
  strictPrefixMatching?: boolean;
  /** It may not read IngressClasses, and so ignores every Ingress with an `ingressClassName`. */
  ignoresClasses?: boolean;
  /** It is known to run without `experimentalChannel`. */
  isStandardChannel?: boolean;
  /** The namespaces that may refer to another provider's objects. Missing for all. */
  crossProviderNamespaces?: readonly string[];

  // Only the ingress-nginx provider has these.
  controllerClass?: string;
  ingressClassByName?: boolean;
  watchIngressWithoutClass?: boolean;
  httpEntryPoint?: string;
  httpsEntryPoint?: string;
  globalAuthURL?: string;
  allowSnippetAnnotations?: boolean;
  /** Its `strictValidatePathType` is off. */
  takesAnyPath?: boolean;
}

export type ProviderName =
  'kubernetesIngress' | 'kubernetesCRD' | 'kubernetesGateway' | 'kubernetesIngressNGINX';

export type SettingName =
  | 'version'
  | 'providers'
  | 'classes'
  | 'entrypoints'
  | 'allowCrossNamespace'
  | 'allowExternalNameServices'
  | 'strictPrefixMatching'
  | 'defaultRuleSyntax'
  | 'precedence'
  | 'certResolvers'
  | 'plugins';

export interface Traefik {
  /** The name is unique in its cluster. */
  name: string;
  namespace?: string;
  /** The labels of its pods, where they are known. */
  podLabels?: Record<string, string>;
  /** The release, such as `3.7.1` or `2.11`. */
  version: string;
  /** The providers that are switched on. */
  providers: Partial<Record<ProviderName | 'file', Provider>>;
  /** Classes that it is said to serve, whatever their names and its providers' `ingressClass`. */
  classes: readonly string[];
  /** The IngressClass and GatewayClass that its chart makes, if the chart was not rendered. */
  chartClasses?: { ingress?: string; isDefault?: boolean; gateway?: string };
  entrypoints: Readonly<Record<string, Entrypoint>>;
  /** It has no other entrypoints. Otherwise one that a route names is taken to exist. */
  hasEveryEntrypoint: boolean;
  defaultRuleSyntax?: 'v2' | 'v3';
  /** Providers in lower case, the first of which wins at equal priority. Empty leaves it to chance. */
  precedence: readonly string[];
  /** Missing when they are not known. */
  certResolvers?: readonly string[];
  /** Missing when they are not known. */
  plugins?: readonly string[];
  /** The middlewares of its file provider by name. Missing unless all of its files were read. */
  fileMiddlewares?: Readonly<Record<string, unknown>>;
  /** What its plugins are for, by their names in lower case, and its middlewares by Traefik's names. */
  roles?: Readonly<Record<string, Role>>;
  /** Where each setting that `origins` does not name came from. */
  origin: Origin;
  origins: Partial<Record<SettingName, Origin>>;
}

/** Traefik as its Helm chart runs it, with the Gateway provider switched on. */
export const ASSUMED_TRAEFIK: Traefik = {
  name: 'traefik',
  version: '3.7.1',
  providers: { kubernetesIngress: {}, kubernetesCRD: {}, kubernetesGateway: {} },
  classes: [],
  entrypoints: {
    web: { port: 8000, exposedPort: 80, tls: false },
    websecure: { port: 8443, exposedPort: 443, tls: true },
  },
  hasEveryEntrypoint: false,
  precedence: [],
  origin: { from: 'assumed' },
  origins: {},
};

export function originOf(traefik: Traefik, setting: SettingName): Origin {
  return traefik.origins[setting] ?? traefik.origin;
}

export function isAssumed(traefik: Traefik, setting: SettingName): boolean {
  return originOf(traefik, setting).from === 'assumed';
}

const versions = new Map<string, ReturnType<typeof numbersIn>>();
const released = new Map<string, number[]>();

/** A version without a patch number, as in the image tag `v3.6`, is that line's latest. */
function numbersIn(version: string): [major: number, minor: number, patch: number] {
  const [major = 3, minor = 999, patch = 999] =
    /\d+(?:\.\d+){0,2}/.exec(version)?.[0].split('.').map(Number) ?? [];
  return [major, minor, patch];
}

/**
 * Whether its version has something that came with the last of `releases`. The others are older
 * lines that got it too, as in `since(traefik, '2.11.43', '3.6.14')`.
 */
export function since({ version }: Pick<Traefik, 'version'>, ...releases: string[]): boolean {
  const [major, minor, patch] = cached(versions, version, () => numbersIn(version));
  return releases.some((release, index) => {
    const [a = 0, b = 0, c = 0] = cached(released, release, () => release.split('.').map(Number));
    if (major === a && minor === b) return patch >= c;
    return index === releases.length - 1 && (major > a || (major === a && minor > b));
  });
}

/** The syntax in which it reads a rule, for which a route may ask for `v2` or `v3`. */
export function ruleSyntax(traefik: Traefik, asked?: string): Syntax {
  const isOld = !since(traefik, '3.0') || (asked || traefik.defaultRuleSyntax) === 'v2';
  return { name: isOld ? 'v2' : 'v3', hasWildcards: !isOld && since(traefik, '3.7') };
}
