import type { Resource } from '@ws-shared/manifests';
import { routesOf } from '@ws-shared/routing';
import { snapshotOf } from '@ws-shared/routing/snapshot';
import { checkSnapshot } from '@ws-shared/rules';
import { compare, type Benchmark } from './measure.js';

const GATEWAY_API = 'gateway.networking.k8s.io/v1';
const TRAEFIK_API = 'traefik.io/v1alpha1';

function object(
  apiVersion: string,
  kind: string,
  name: string,
  namespace: string,
  spec: unknown,
  annotations = {},
): Resource {
  return { apiVersion, kind, metadata: { name, namespace, annotations }, spec };
}

/** Five routes on one host: two of an Ingress, two of an IngressRoute and one of an HTTPRoute. */
function application(index: number): Resource[] {
  const [name, namespace] = [`app${index}`, `team${index % 20}`];
  // A fifth share one host, so that no rule can get by on telling hosts apart.
  const [host, base] =
    index % 5 === 0 ? ['shared.example.com', `/${name}`] : [`${name}.example.com`, ''];
  const backend = { service: { name, port: { number: 80 } } };
  const paths = [`${base}/`, `${base}/static`].map((path) => ({
    path,
    pathType: 'Prefix',
    backend,
  }));
  const services = [{ name, port: 80 }];
  const match = (path: string): string => `Host(\`${host}\`) && ${path}`;
  return [
    object('v1', 'Service', name, namespace, { ports: [{ port: 80 }] }),
    object(TRAEFIK_API, 'Middleware', `${name}-sso`, namespace, {
      forwardAuth: { address: 'http://sso.auth' },
    }),
    object(TRAEFIK_API, 'Middleware', `${name}-secure`, namespace, {
      redirectScheme: { scheme: 'https' },
    }),
    object(
      'networking.k8s.io/v1',
      'Ingress',
      name,
      namespace,
      { rules: [{ host, http: { paths } }] },
      {
        'traefik.ingress.kubernetes.io/router.middlewares': `${namespace}-${name}-sso@kubernetescrd`,
      },
    ),
    object(TRAEFIK_API, 'IngressRoute', name, namespace, {
      routes: [
        {
          match: match(`PathPrefix(\`${base}/account\`) && !Method(\`PUT\`)`),
          middlewares: [{ name: `${name}-secure` }],
          services,
        },
        {
          match: match(base ? `Path(\`${base}/orders/latest\`)` : 'PathRegexp(`^/orders/[0-9]+$`)'),
          services,
        },
      ],
    }),
    object(GATEWAY_API, 'HTTPRoute', name, namespace, {
      parentRefs: [{ name: 'edge', namespace: 'traefik' }],
      hostnames: [host],
      rules: [{ matches: [{ path: { value: `${base}/api` } }], backendRefs: services }],
    }),
  ];
}

function timeRules(count: number): number {
  const listeners = [
    { name: 'http', protocol: 'HTTP', port: 8000, allowedRoutes: { namespaces: { from: 'All' } } },
  ];
  const resources = [
    object(GATEWAY_API, 'Gateway', 'edge', 'traefik', { gatewayClassName: 'traefik', listeners }),
    ...Array.from({ length: count / 5 }, (_, index) => application(index)).flat(),
  ];
  const snapshot = snapshotOf(resources, { isDeployed: true });
  const start = performance.now();
  const { findings } = checkSnapshot(snapshot);
  const elapsed = performance.now() - start;
  const isWhole = routesOf(snapshot).filter(({ dropped }) => !dropped).length === count;
  if (!isWhole || !findings.some(({ rule }) => rule === 'authentication-bypass')) {
    throw new Error('The rules did not see the routes that they were given.');
  }
  return elapsed;
}

export const benchmark: Benchmark = () => {
  // Until the code is compiled, the small run would look slow and flatter the ratio.
  for (let round = 0; round < 5; round++) timeRules(1000);
  const [large, small] = compare(
    5,
    () => timeRules(10_000),
    () => timeRules(1000),
  );
  return [
    {
      name: 'The rules over 10,000 routes against 1,000',
      detail: `${large.toFixed(0)} ms against ${small.toFixed(0)} ms`,
      value: large / small,
      unit: '× as long',
      target: { atMost: 12 },
    },
  ];
};
