// The CRDs that Traefik and Argo CD need in order to start.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '@ws-shared/collections';
import { toYamlStream, type Resource } from '@ws-shared/manifests';
import { projectRoot, tempDir, testData } from '@ws-shared/testkit';

/** Each project's API group, by the name of its schema package. */
const GROUPS = {
  'argo-cd': 'argoproj.io',
  'cert-manager': 'cert-manager.io',
  'gateway-api': 'gateway.networking.k8s.io',
  traefik: 'traefik.io',
};

const CLUSTER_WIDE = ['GatewayClass', 'ClusterIssuer'];
const EXPERIMENTAL = ['TCPRoute', 'UDPRoute'];
const EVERY_PATH = { type: 'PathPrefix', value: '/' };

/** The schema packages hold no defaults, and Traefik relies on these being filled in. */
const DEFAULTS: Record<string, Record<string, unknown>> = {
  Gateway: {
    'listeners.*.allowedRoutes': {},
    'listeners.*.allowedRoutes.kinds.*.group': GROUPS['gateway-api'],
    'listeners.*.allowedRoutes.namespaces': {},
    'listeners.*.allowedRoutes.namespaces.from': 'Same',
    'listeners.*.tls.certificateRefs.*.group': '',
    'listeners.*.tls.certificateRefs.*.kind': 'Secret',
    'listeners.*.tls.mode': 'Terminate',
  },
  HTTPRoute: {
    'parentRefs.*.group': GROUPS['gateway-api'],
    'parentRefs.*.kind': 'Gateway',
    rules: [{}],
    'rules.*.backendRefs.*.group': '',
    'rules.*.backendRefs.*.kind': 'Service',
    'rules.*.backendRefs.*.weight': 1,
    'rules.*.filters.*.requestRedirect.statusCode': 302,
    'rules.*.matches': [{}],
    'rules.*.matches.*.headers.*.type': 'Exact',
    'rules.*.matches.*.path': EVERY_PATH,
    'rules.*.matches.*.path.type': EVERY_PATH.type,
    'rules.*.matches.*.path.value': EVERY_PATH.value,
    'rules.*.matches.*.queryParams.*.type': 'Exact',
  },
};

type Default = [path: string[], value: unknown];

/** A schema that takes any field, and fills in the defaults. `*` stands for a list's items. */
function schemaWith(defaults: readonly Default[]): object {
  const own = defaults.find(([path]) => path.length === 0)?.[1];
  const inner = [...groupBy(defaults, ([path]) => path[0])].flatMap(([step, below]) =>
    step ? [[step, schemaWith(below.map(([path, value]) => [path.slice(1), value]))] as const] : [],
  );
  const properties = Object.fromEntries(inner);
  if (properties['*']) return { type: 'array', items: properties['*'], default: own };
  if (own !== undefined && inner.length === 0)
    return { type: typeof own === 'number' ? 'integer' : typeof own, default: own };
  return { type: 'object', properties, 'x-kubernetes-preserve-unknown-fields': true, default: own };
}

function crdFor(group: string, kind: string, versions: readonly string[]): Resource {
  const plural = `${kind.toLowerCase()}s`.replace(/sss$/, 'sses').replace(/cys$/, 'cies');
  const defaults = Object.entries(DEFAULTS[kind] ?? {}).map(([path, value]): Default => [
    ['spec', ...path.split('.')],
    value,
  ]);
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${plural}.${group}`,
      annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' },
    },
    spec: {
      group,
      names: { kind, plural },
      scope: CLUSTER_WIDE.includes(kind) ? 'Cluster' : 'Namespaced',
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        schema: { openAPIV3Schema: schemaWith(defaults) },
        // Argo CD writes the status of these two together with the rest.
        ...(!['Application', 'AppProject'].includes(kind) && { subresources: { status: {} } }),
      })),
    },
  };
}

/**
 * A folder with a project's CRDs: its own from `WS_SHARED_TEST_DATA`, or else ones that serve each
 * kind of its schema package and refuse nothing.
 */
export function crdsOf(project: keyof typeof GROUPS): string {
  if (testData) return join(testData, 'crds', project);
  const group = GROUPS[project];
  const folder = join(projectRoot, 'node_modules/@kubernetes-models', project, group);
  // Only a kind has a list type beside it.
  const served = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .sort()
    .flatMap((file) => {
      const [, version, kind] = /^(\w+)\/(\w+)List\.js$/.exec(file) ?? [];
      return version && kind && !EXPERIMENTAL.includes(kind) ? { version, kind } : [];
    });
  const crds = [...groupBy(served, ({ kind }) => kind)].map(([kind, all]) =>
    crdFor(
      group,
      kind,
      all.map(({ version }) => version),
    ),
  );
  return tempDir({ 'crds.yaml': toYamlStream(crds) });
}
