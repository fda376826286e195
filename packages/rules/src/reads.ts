// What each rule reads of a snapshot. This module loads no check, so it is cheap to import.
import {
  kindOf,
  miswrittenKind,
  POLICY_KINDS,
  ROUTING_KINDS,
  type TypeMeta,
} from '@ws-shared/routing/kinds';
import { mayMakeObjects } from '@ws-shared/routing/operators';
import { SCALERS, type Deployed, type Provided, type Snapshot } from '@ws-shared/routing/snapshot';
import type { RuleSettings } from './finding.js';

type KindTest = (type: TypeMeta) => boolean;

/** Takes the kinds in any API group and version, since rules also report the wrong ones. */
function named(...kinds: string[]): KindTest {
  const names = new Set(kinds);
  return ({ kind }) => names.has(kind);
}

function anyOf(...tests: KindTest[]): KindTest {
  return (type) => tests.some((test) => test(type));
}

const routeObjects = anyOf(
  named(...ROUTING_KINDS, 'Certificate', ...POLICY_KINDS.map(({ kind }) => kind)),
  (type) => miswrittenKind(type) !== undefined,
);
const routes = anyOf(
  routeObjects,
  named('Secret', 'Issuer', 'ClusterIssuer'),
  // Traefik's own settings are read from these.
  named('Deployment', 'DaemonSet', 'StatefulSet', 'ConfigMap', 'HelmChart', 'HelmChartConfig'),
  mayMakeObjects,
);

/** The sets of kinds that rules read. */
export const KIND_SETS = {
  /** Routes as they are written, and the objects that they name, without following a reference. */
  routeObjects,
  /** Everything that routes and their certificates are made of. */
  routes,
  /** Routes, and all that the pods behind them need. */
  pods: anyOf(
    routes,
    (type) => kindOf(type)?.podTemplate !== undefined,
    named('SecretStore', 'ClusterSecretStore'),
    named('Endpoints', 'EndpointSlice', 'ServiceAccount', 'PersistentVolumeClaim'),
    named(...SCALERS.keys()),
    named('PersistentVolume', 'StorageClass'),
    ({ kind }) => /Network\w*Policy$/.test(kind),
  ),
  /** Argo CD's objects. A policy of Kyverno may make a project. */
  applications: named('Application', 'ApplicationSet', 'AppProject', 'ClusterPolicy'),
  everything: (): boolean => true,
} satisfies Record<string, KindTest>;

export type KindSet = keyof typeof KIND_SETS;

/**
 * The rules that read each set. A rule's result depends only on the objects of its set, now and at
 * the base, and on the snapshot's other fields. A test holds every rule to that.
 */
export const RULES_READING: Readonly<Record<KindSet, readonly string[]>> = {
  routeObjects: [
    'annotation-as-label',
    'environment-mismatch',
    'managed-shape',
    'managed-unused',
    'placeholder-host',
    'tls-secret-conflict',
  ],
  routes: [
    'authentication-bypass',
    'backend-name-collision',
    'backend-not-found',
    'certificate-name-refused',
    'certificate-not-issued',
    'class-not-found',
    'cross-namespace-reference',
    'duplicate-route',
    'external-name-service',
    'host-without-paths',
    'ignored-nginx-annotation',
    'internal-host-exposed',
    'invalid-middleware',
    'invalid-route',
    'invalid-rule',
    'issuer-not-found',
    'listener-port',
    'middleware-not-found',
    'missing-reference-grant',
    'not-watched-by-traefik',
    'plain-http-not-served',
    'redirect-loop',
    'route-not-admitted',
    'route-removed',
    'shadowed-route',
    'tls-host-ambiguous',
    'tls-host-uncovered',
    'tls-on-plain-entrypoint',
    'tls-secret-not-found',
    'tls-settings-ignored',
    'traefik-object-not-found',
    'traefik-unreachable',
    'unknown-cert-resolver',
    'unknown-entrypoint',
    'unknown-traefik-annotation',
    'unserved-backend',
    'url-not-served',
  ],
  pods: [
    'claim-not-mounted',
    'claim-cannot-bind',
    'excluded-endpoints',
    'invalid-workload',
    'network-policy-blocks-route',
    'no-replicas',
    'pod-reference-not-found',
    'root-under-non-root',
    'secret-not-made',
    'selector-beside-endpoints',
    'service-selects-other-pods',
    'service-without-endpoints',
    'sync-order',
    'target-port-not-found',
  ],
  applications: [
    'branch-not-followed',
    'branch-overwrite',
    'invalid-application',
    'project-not-found',
  ],
  everything: [
    'component-label',
    'flux-api-version',
    'flux-crd-order',
    'flux-dependency-cycle',
    'flux-not-decrypted',
    'flux-reference-not-found',
    'flux-unset-variable',
    'invalid-ingress',
    'invalid-resource',
    'missing-namespace',
    'not-permitted-by-project',
    'not-watched-by-argo-cd',
    'object-without-namespace',
    'removed-api',
    'repeated-object',
    'shared-object',
    'traefik-api-group',
    'unknown-field',
  ],
};

/** The snapshot without the objects that are outside the set, now and at the base. */
export function narrowedTo(set: KindSet, snapshot: Snapshot): Snapshot {
  const { resources, deployers, before } = snapshot;
  const isInSet = ({ resource }: Deployed): boolean => KIND_SETS[set](resource);
  return {
    ...snapshot,
    resources: resources.filter(isInSet),
    deployers: deployers?.map(({ object, ...deployer }) =>
      object && isInSet(object) ? { ...deployer, object } : deployer,
    ),
    ...(before && { before: narrowedTo(set, before) }),
  };
}

/** The kinds whose absence from a route's way each rule reports. */
const SEEKS: Record<string, readonly string[]> = {
  'backend-not-found': ['Service', 'TraefikService'],
  'middleware-not-found': ['Middleware', 'MiddlewareTCP'],
  'traefik-object-not-found': ['TLSOption', 'IngressRoute', 'ServersTransport'],
};

/**
 * Switching such a rule off says that its kinds come from elsewhere. A snapshot lists them as
 * provided, so that `route` and `diff` do not miss them either.
 */
export function takenAsProvided(settings: RuleSettings): Provided[] {
  return Object.entries(SEEKS)
    .filter(([id]) => settings?.[id] === 'off')
    .flatMap(([, kinds]) => kinds.map((kind) => ({ kind, name: '*' })));
}
