// The usual ways in which controllers other than Traefik authenticate clients and limit addresses.
import { field, listAt, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';

export const NGINX_PREFIX = 'nginx.ingress.kubernetes.io/';

/** `ipAllowList` limits addresses, `plugin` may do anything, and every other type authenticates. */
export interface GuardAnnotation {
  key: string;
  type: string;
  /** Another annotation's key, and the values of it that switch this one off. */
  unless?: [key: string, values: RegExp];
}

export interface IngressController {
  /** Matches the `controller` of its IngressClass, and the usual names of that class. */
  name: RegExp;
  annotations: GuardAnnotation[];
}

function under(prefix: string, types: Record<string, string>): GuardAnnotation[] {
  return Object.entries(types).map(([key, type]) => ({ key: prefix + key, type }));
}

export const INGRESS_CONTROLLERS: readonly IngressController[] = [
  {
    name: /^(?!nginx\.org).*nginx/,
    annotations: [
      ...under(NGINX_PREFIX, {
        'auth-url': 'forwardAuth',
        'auth-type': 'basicAuth',
        'allowlist-source-range': 'ipAllowList',
        'whitelist-source-range': 'ipAllowList',
        'configuration-snippet': 'plugin',
        'server-snippet': 'plugin',
      }),
      {
        key: `${NGINX_PREFIX}auth-tls-secret`,
        type: 'clientAuth',
        unless: [`${NGINX_PREFIX}auth-tls-verify-client`, /^(?:off|optional)/],
      },
    ],
  },
  {
    name: /^(?!k8s\.io).*nginx/,
    annotations: [
      ...under('nginx.org/', { 'basic-auth-secret': 'basicAuth', 'location-snippets': 'plugin' }),
      ...under('nginx.com/', { 'jwt-key': 'jwt' }),
    ],
  },
  {
    name: /haproxy/,
    annotations: [
      ...under('haproxy.org/', {
        'auth-type': 'basicAuth',
        'allow-list': 'ipAllowList',
        whitelist: 'ipAllowList',
      }),
      ...under('haproxy-ingress.github.io/', {
        'auth-url': 'forwardAuth',
        'auth-secret': 'basicAuth',
        oauth: 'oidc',
        'allowlist-source-range': 'ipAllowList',
        'whitelist-source-range': 'ipAllowList',
      }),
    ],
  },
  {
    name: /\balb\b/,
    annotations: under('alb.ingress.kubernetes.io/', {
      'auth-type': 'oidc',
      'inbound-cidrs': 'ipAllowList',
    }),
  },
  { name: /kong/, annotations: under('konghq.com/', { plugins: 'plugin' }) },
  {
    name: /apisix/,
    annotations: under('k8s.apisix.apache.org/', {
      'auth-type': 'basicAuth',
      'auth-uri': 'forwardAuth',
      'allowlist-source-range': 'ipAllowList',
      'plugin-config-name': 'plugin',
    }),
  },
];

/** A field of a policy's `spec` that guards the routes which the policy targets. */
export interface GuardField {
  path: FieldPath;
  type: string;
  /** Whether the field's value turns anyone away. By default any value does. */
  holds?: (value: unknown) => boolean;
  /** The addresses that an `ipAllowList` lets through. */
  ranges?: (value: unknown) => unknown[];
}

export interface PolicyKind {
  group: string;
  kind: string;
  /** Only the policy with the narrowest target counts, unless it has a `mergeType`. */
  overrides: boolean;
  fields: GuardField[];
}

const isRequired = (value: unknown): boolean => field(value, 'optional') !== true;
const isEnabled = (value: unknown): boolean => field(value, 'disable') === undefined;
const allowing = (authorization: unknown): unknown[] =>
  listAt(authorization, 'rules').filter((rule) => textAt(rule, 'action') === 'Allow');

export const POLICY_KINDS: readonly PolicyKind[] = [
  {
    group: 'gateway.envoyproxy.io',
    kind: 'SecurityPolicy',
    overrides: true,
    fields: [
      { path: ['basicAuth'], type: 'basicAuth' },
      { path: ['oidc'], type: 'oidc' },
      { path: ['extAuth'], type: 'forwardAuth' },
      { path: ['apiKeyAuth'], type: 'apiKey' },
      { path: ['jwt'], type: 'jwt', holds: isRequired },
      {
        path: ['authorization'],
        type: 'ipAllowList',
        holds: (value) =>
          textAt(value, 'defaultAction') !== 'Allow' &&
          allowing(value).every((rule) => field(rule, 'principal', 'clientCIDRs')),
        ranges: (value) =>
          allowing(value).flatMap((rule) => listAt(rule, 'principal', 'clientCIDRs')),
      },
    ],
  },
  {
    group: 'gateway.envoyproxy.io',
    kind: 'ClientTrafficPolicy',
    overrides: true,
    fields: [{ path: ['tls', 'clientValidation'], type: 'clientAuth', holds: isRequired }],
  },
  {
    group: 'gateway.kgateway.dev',
    kind: 'TrafficPolicy',
    overrides: false,
    fields: [
      { path: ['basicAuth'], type: 'basicAuth', holds: isEnabled },
      { path: ['extAuth'], type: 'forwardAuth', holds: isEnabled },
      { path: ['oauth2'], type: 'oidc', holds: isEnabled },
    ],
  },
  {
    group: 'kuadrant.io',
    kind: 'AuthPolicy',
    overrides: true,
    fields: [[], ['defaults'], ['overrides']].map((section) => ({
      path: [...section, 'rules', 'authentication'],
      type: 'forwardAuth',
      holds: (methods) => !JSON.stringify(methods).includes('"anonymous"'),
    })),
  },
  {
    // Istio's rules are not read, so such a policy is only named beside the route.
    group: 'security.istio.io',
    kind: 'AuthorizationPolicy',
    overrides: false,
    fields: [{ path: ['rules'], type: 'plugin' }],
  },
];

/** The filters of an HTTPRoute that authenticate, by their type or by the kind that they refer to. */
export const AUTHENTICATING_FILTERS: readonly unknown[] = ['ExternalAuth', 'AuthenticationFilter'];
