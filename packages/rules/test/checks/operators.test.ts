// What cert-manager, the operators of Secrets and Traefik's own settings make of a cluster.
import { describe, expect, it } from 'vitest';
import { checkSnapshot } from '../declared.js';
import { clusterOf, ingress, middleware, ROUTER, service } from '../objects.js';

const object = (apiVersion, kind, name, spec, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: kind.startsWith('Cluster') ? undefined : 'shop', ...metadata },
  spec,
});
const workload = (name, container, namespace = 'shop') =>
  object(
    'apps/v1',
    'Deployment',
    name,
    {
      selector: { matchLabels: { app: name } },
      template: {
        metadata: { labels: { app: name } },
        spec: { containers: [{ name, image: name, ...container }] },
      },
    },
    { namespace },
  );
const web = (container = {}, options = {}) => [
  ingress('web', options),
  service('web', 'shop', { selector: { app: 'web' }, ports: [{ name: 'http', port: 80 }] }),
  workload('web', container),
];

/** The findings of all rules, as "severity rule". */
function found(resources, options = {}) {
  const units = Array.isArray(resources)
    ? [object('v1', 'Namespace', 'shop', {}, { namespace: undefined }), ...resources]
    : resources;
  const { findings } = checkSnapshot(clusterOf(units, { isDeployed: true, ...options }));
  return findings.map(({ severity, rule }) => `${severity} ${rule}`);
}

describe('cert-manager', () => {
  const NOT_ISSUED = ['error certificate-not-issued'];
  const issuer = (...solvers) =>
    object('cert-manager.io/v1', 'ClusterIssuer', 'le', { acme: { solvers } });
  const asking = (more = {}, hosts = ['shop.example.com']) => {
    const annotations = Object.fromEntries(
      Object.entries({ 'cluster-issuer': 'le', ...more }).map(([key, value]) => [
        `cert-manager.io/${key}`,
        value,
      ]),
    );
    return web(
      {},
      { annotations, hosts, tls: [{ hosts: ['shop.example.com'], secretName: 'tls' }] },
    );
  };

  it.for([
    [{ dnsZones: ['example.com'] }, []],
    [{ dnsZones: ['ample.com'] }, NOT_ISSUED],
    [{ dnsNames: ['*.example.com'] }, NOT_ISSUED],
    [{ matchLabels: { a: 'b' } }, ['warning certificate-not-issued']],
  ])('a solver for %j', ([selector, expected]) => {
    expect(found([issuer({ selector, dns01: {} }), ...asking()])).toEqual(expected);
  });

  it.for([
    [{ 'private-key-algorithm': 'ECDSA', 'private-key-size': '384', duration: '1h30m' }, []],
    [{ 'private-key-algorithm': 'ecdsa' }, NOT_ISSUED],
    [{ 'private-key-size': '384' }, NOT_ISSUED],
    [{ 'renew-before': '2160h' }, NOT_ISSUED],
    [{ duration: '59m' }, NOT_ISSUED],
    [{ 'secret-template': '{"annotation":{}}' }, NOT_ISSUED],
  ])('the annotations %j', ([annotations, expected]) => {
    expect(found([issuer(), ...asking(annotations)])).toEqual(expected);
  });

  it('counts alt-names', () => {
    const hosts = ['shop.example.com', 'www.example.com'];
    expect(found([issuer(), ...asking({ 'alt-names': hosts[1] }, hosts)])).toEqual([]);
    expect(found([issuer(), ...asking({}, hosts)])).toEqual(['error tls-host-uncovered']);
  });

  it("follows a solver's class", () => {
    const known = object(
      'networking.k8s.io/v1',
      'IngressClass',
      'edge',
      {},
      { namespace: undefined },
    );
    const solver = (ingressClassName) => issuer({ http01: { ingress: { ingressClassName } } });
    expect(found([known, solver('edge'), ...asking()])).toEqual([]);
    expect(found([known, solver('nginx'), ...asking()])).toEqual(['warning class-not-found']);
  });

  it.for([
    ['v1.21.1', '--v=2', NOT_ISSUED],
    ['v1.21.1', '--enable-gateway-api', []],
    ['v1.21.1', '--config=/elsewhere.yaml', []],
    ['v1.21.1', '--feature-gates=ExperimentalGatewayAPISupport=true', NOT_ISSUED],
    ['v1.14.5', '--feature-gates=ExperimentalGatewayAPISupport=true', []],
  ])('%s with %s, and a Gateway', ([tag, arg, expected]) => {
    const listener = {
      name: 'a',
      port: 8443,
      protocol: 'HTTPS',
      hostname: 'a.example.com',
      tls: { certificateRefs: [{ name: 'tls' }] },
    };
    const gateway = object(
      'gateway.networking.k8s.io/v1',
      'Gateway',
      'edge',
      { gatewayClassName: 'traefik', listeners: [listener] },
      { annotations: { 'cert-manager.io/cluster-issuer': 'le' } },
    );
    const controller = workload('cm', { image: `cert-manager-controller:${tag}`, args: [arg] });
    expect(found([issuer(), gateway, controller])).toEqual(expected);
  });
});

describe('the operators of Secrets', () => {
  const needing = web({ envFrom: [{ secretRef: { name: 'db' } }] });
  const store = object('external-secrets.io/v1', 'ClusterSecretStore', 'vault', {});
  const external = (spec, metadata?) =>
    object(
      'external-secrets.io/v1',
      'ExternalSecret',
      'db',
      { secretStoreRef: { name: 'vault', kind: store.kind }, ...spec },
      metadata,
    );
  const reflected = (more) => ({
    namespace: 'default',
    annotations: Object.fromEntries(
      Object.entries({ 'auto-enabled': 'true', 'auto-namespaces': 'shop', ...more }).map(
        ([key, value]) => [`reflector.v1.k8s.emberstack.com/reflection-${key}`, value],
      ),
    ),
  });
  const sealed = (metadata) =>
    object('bitnami.com/v1alpha1', 'SealedSecret', 'db', { template: { metadata } });
  const UNCOPIED = ['error pod-reference-not-found'];

  it.for([
    ['a store of the right kind', external({}), []],
    [
      'a store without its kind',
      external({ secretStoreRef: { name: 'vault' } }),
      ['error secret-not-made'],
    ],
    [
      'a merge into nothing',
      external({ target: { creationPolicy: 'Merge' } }),
      ['warning secret-not-made'],
    ],
    ['a reflection', external({}, reflected({ allowed: 'true' })), []],
    ['a reflection that is not allowed', external({}, reflected({})), UNCOPIED],
    [
      'a reflection that is allowed elsewhere',
      external({}, reflected({ allowed: 'true', 'allowed-namespaces': 'blog' })),
      UNCOPIED,
    ],
    [
      'a template, which hides the annotations',
      external({ target: { template: {} } }, reflected({ allowed: 'true' })),
      UNCOPIED,
    ],
    ['a moved SealedSecret', sealed({ namespace: 'old' }), ['warning secret-not-made']],
    [
      'a cluster-wide SealedSecret',
      sealed({
        namespace: 'old',
        annotations: { 'sealedsecrets.bitnami.com/cluster-wide': 'true' },
      }),
      [],
    ],
  ])('%s', ([, maker, expected]) => {
    expect(found([store, maker, ...needing])).toEqual(expected);
  });
});

describe("Traefik's settings", () => {
  const chart = (values) => ({
    unseen: [
      {
        unit: 'traefik',
        cause: 'chart',
        file: 'a.yaml',
        line: 1,
        reason: 'not rendered',
        namespace: 'traefik',
        names: [],
        release: { name: 'traefik', chart: 'traefik', version: '39.0.0', values },
      },
    ],
  });
  const through = (middlewares) =>
    web({}, { annotations: { [`${ROUTER}middlewares`]: middlewares } });

  it('ignores a class under rbac.namespaced', () => {
    const values = {
      rbac: { namespaced: true },
      providers: { kubernetesIngress: { namespaces: ['shop'] } },
    };
    expect(found(web({}, { className: 'traefik' }), chart(values))).toEqual([
      'error not-watched-by-traefik',
    ]);
  });

  it.for([
    ['login@file', []],
    ['logn@file', ['error middleware-not-found']],
    ['broken@file', ['error middleware-not-found']],
    ['circle@file', []],
    ['shop-first@kubernetescrd', ['warning middleware-not-found']],
  ])('knows the middleware %s', ([name, expected]) => {
    const middlewares = {
      login: { forwardAuth: {} },
      broken: { chain: { middlewares: ['gone'] } },
      circle: { chain: { middlewares: ['circle'] } },
    };
    const file = { enabled: true, content: JSON.stringify({ http: { middlewares } }, null, 1) };
    expect(found(through(name), chart({ providers: { file } }))).toEqual(expected);
  });

  it('warns of a TLS route on web, unless something else answers there', () => {
    const site = web(
      {},
      { entrypoints: 'web,websecure', annotations: { [`${ROUTER}tls`]: 'true' } },
    );
    const redirect = {
      ports: { web: { http: { redirections: { entryPoint: { to: 'websecure' } } } } },
    };
    expect(found(site)).toEqual(['warning plain-http-not-served']);
    expect(found(site, chart(redirect))).toEqual([]);
    expect(found([...site, ingress('plain', { service: 'web', entrypoints: 'web' })])).toEqual([]);
  });

  it.for([
    [
      'https://github.com/kubernetes-sigs/metrics-server/releases/latest/download/components.yaml',
      ['warning middleware-not-found'],
    ],
    ['https://git.example.com/platform.git//auth', []],
  ])('lets %s excuse only what it could hold', ([url, expected]) => {
    const remote = {
      unit: 'system',
      cause: 'partial',
      file: 'k.yaml',
      line: 1,
      reason: 'not fetched',
      names: ['auth', 'sso'],
      hasRemoteInput: true,
      remotes: [url],
    };
    const resources = [...through('auth-sso@kubernetescrd'), middleware('zip', 'shop')];
    expect(found(resources, { unseen: [remote] })).toEqual(expected);
  });
});

describe('how sure a finding is', () => {
  const loose = { isDeployed: false };
  const route = ingress('web', { service: 'front' });

  it('takes a declared environment for the cluster of a namesake', () => {
    const units = { app: [route], other: [service('front', 'blog')] };
    expect(found(units, loose)).toEqual([]);
    expect(found(units, { ...loose, values: {} })).toEqual(['error backend-not-found']);
  });

  it("warns where no route uses the overlay's own Service", () => {
    expect(found([route, service('web', 'shop')], loose)).toEqual(['warning backend-not-found']);
  });

  it('warns of the first reference to something absent', () => {
    const before = (resources) => ({ ...loose, before: clusterOf(resources) });
    expect(found([route], before([]))).toEqual(['warning backend-not-found']);
    expect(found([route], before([route]))).toEqual([]);
  });
});
