import { describe, expect, test } from 'vitest';
import { keptFields, lookUp, wordsIn } from '../../src/snapshot/index.js';

const API = {
  Middleware: 'traefik.io/v1alpha1',
  HTTPRoute: 'gateway.networking.k8s.io/v1',
  Certificate: 'cert-manager.io/v1',
  ClusterIssuer: 'cert-manager.io/v1',
  ExternalSecret: 'external-secrets.io/v1',
  Cluster: 'postgresql.cnpg.io/v1',
  ServiceMonitor: 'monitoring.coreos.com/v1',
};

/** `id` is `Kind/namespace/name`, or `Kind/name`. */
function object(id, fields = {}, unit = 'app') {
  const [kind, ...names] = id.split('/');
  const metadata = { name: names.at(-1), namespace: names.at(-2), ...fields.metadata };
  return { unit, resource: { apiVersion: API[kind] ?? 'v1', kind, ...fields, metadata } };
}
const cluster = (resources, rest = {}) => ({
  cluster: 'lab',
  isDeployed: true,
  units: [],
  resources: resources.map((one) => (typeof one === 'string' ? object(one) : one)),
  unseen: [],
  ...rest,
});
const unseen = (cause, namespace, text, rest = {}) => ({
  unit: `${cause}-unit`,
  cause,
  reason: 'it was not built',
  file: 'x.yaml',
  line: 1,
  namespace,
  names: wordsIn(text),
  ...rest,
});
const from = object('HTTPRoute/shop/web-prod');
const WEB = { kind: 'Service', namespace: 'shop', name: 'web', from };
const LOGIN = { kind: 'Middleware', name: 'shop-login@kubernetescrd', from };
const KEY = { kind: 'Secret', namespace: 'shop', name: 'key', from };

function verdict(snapshot, reference = WEB) {
  const result = lookUp(snapshot, reference);
  return result.evidence ?? result.state;
}

describe('without a base', () => {
  const API_SERVICE = 'Service/shop/api';
  const stranger = object('Service/blog/web', {}, 'blog');
  test.each([
    ['in another unit', [object('Service/shop/web', {}, 'other')], {}, 'found'],
    ['without a namespace, in its own unit', ['Service/web'], {}, 'found'],
    ['without a namespace, in another unit', [object('Service/web', {}, 'other')], {}, 'unseen'],
    ['in another namespace', ['Service/blog/web'], {}, 'namesake'],
    ["with the route's suffix", ['Service/shop/web-prod'], {}, 'namesake'],
    ['with another suffix', ['Service/shop/web-metrics'], {}, 'others'],
    ['where no Service is defined', [], {}, 'unseen'],
    ['where no deployer says what runs', [API_SERVICE, stranger], { isDeployed: false }, 'unseen'],
    ['provided', [API_SERVICE], { provided: [{ kind: 'Service', name: 'w*' }] }, 'found'],
    [
      'provided elsewhere',
      [API_SERVICE],
      { provided: [{ kind: 'Service', name: 'web', namespace: 'blog' }] },
      'others',
    ],
    ["by an operator's resource", [API_SERVICE, 'Cluster/shop/web'], {}, 'unseen'],
    ['by an operator of another namespace', [API_SERVICE, 'Cluster/blog/web'], {}, 'others'],
    ['by a monitor', [API_SERVICE, 'ServiceMonitor/shop/web'], {}, 'others'],
    ['with a variable', [{ ...object('Service/shop/${APP}'), hasVariables: true }], {}, 'unseen'],
  ])('a Service %s', (_, resources, rest, expected) => {
    expect(verdict(cluster(resources, rest))).toBe(expected);
  });

  test.each([
    ['a chart for the namespace', unseen('chart', 'shop', 'redis'), 'unseen'],
    ['a chart for another', unseen('chart', 'blog', 'url: web.shop'), 'others'],
    ['a generator that may go anywhere', unseen('generator', undefined, 'scmProvider'), 'others'],
    ['files that spell it', unseen('build-failed', 'shop', 'kind: Service\nname: web'), 'unseen'],
    [
      'files that spell another',
      unseen('build-failed', 'shop', 'kind: Service\nname: db'),
      'others',
    ],
    ['files of another kind', unseen('skipped', 'shop', 'kind: Deployment\nname: web'), 'others'],
    ['a generator of Secrets', unseen('partial', 'shop', 'web', { kinds: ['Secret'] }), 'others'],
    ['a remote base', unseen('partial', 'shop', '', { hasRemoteInput: true }), 'unseen'],
  ])('a Service beside %s', (_, part, expected) => {
    expect(verdict(cluster([API_SERVICE], { unseen: [part] }))).toBe(expected);
  });

  test("a chart hides a stranger's namesake, but one in the unit only if it spells the name", () => {
    const beside = (text, resource) =>
      verdict(cluster([resource], { unseen: [unseen('chart', 'shop', text)] }));
    expect(beside('redis', stranger)).toBe('unseen');
    expect(beside('redis', 'Service/blog/web')).toBe('namesake');
    expect(beside('web', 'Service/blog/web')).toBe('unseen');
  });

  test.each([
    ['Middleware/shop/login', 'found'],
    ['Middleware/login', 'found'],
    ['Middleware/auth/login', 'namesake'],
    ['Middleware/shop/login-prod', 'namesake'],
    ['Middleware/shop/gzip', 'others'],
  ])("Traefik's name for a Middleware, beside %s", (id, expected) => {
    expect(verdict(cluster([id]), LOGIN)).toBe(expected);
  });

  const reflected = (namespaces) => ({
    metadata: {
      annotations: {
        'reflector.v1.k8s.emberstack.com/reflection-allowed': 'true',
        'reflector.v1.k8s.emberstack.com/reflection-auto-enabled': 'true',
        'reflector.v1.k8s.emberstack.com/reflection-auto-namespaces': namespaces,
      },
    },
  });
  test.each([
    [object('Certificate/shop/a', { spec: { secretName: 'key' } }), 'found'],
    [object('ExternalSecret/shop/key'), 'found'],
    [object('ExternalSecret/shop/key', { spec: { target: { name: 'other' } } }), 'others'],
    [object('Secret/vault/key', reflected('blog, shop')), 'found'],
    [object('Secret/vault/key', reflected('sh.*')), 'found'],
    [object('Secret/vault/key', reflected('blog')), 'namesake'],
    [object('Secret/shop/key-7bg2h5fm9k'), 'namesake'],
  ])('a Secret that something makes (%#)', (maker, expected) => {
    expect(verdict(cluster([maker]), KEY)).toBe(expected);
  });

  test('an Issuer that is a ClusterIssuer', () => {
    const reference = { kind: 'Issuer', namespace: 'shop', name: 'acme' };
    expect(lookUp(cluster(['ClusterIssuer/acme']), reference).namesake.differs).toBe('kind');
  });
});

describe('with a base', () => {
  const chart = unseen('chart', 'shop', 'redis');
  const after = (now, earlier) =>
    verdict(
      cluster([], { unseen: now, before: cluster(['Service/shop/web'], { unseen: earlier }) }),
    );

  test('what the change took away is absent, whatever was unseen all along', () => {
    expect(after([], [])).toBe('removed');
    expect(after([chart], [chart])).toBe('removed');
  });

  test('unless the change brings something that may replace it', () => {
    expect(after([chart], [])).toBe('unseen');
    expect(after([unseen('chart', 'shop', 'redis web')], [chart])).toBe('unseen');
  });

  test('or its unit no longer builds', () => {
    expect(after([unseen('build-failed', undefined, '', { unit: 'app' })], [])).toBe('unseen');
  });
});

test("a snapshot keeps a Secret's keys and no value, and none of a pod's literal variables", () => {
  const metadata = { annotations: { 'kubectl.kubernetes.io/last-applied-configuration': 'MARK' } };
  const secret = object('Secret/shop/key', {
    metadata,
    data: { a: 'MARK' },
    stringData: { b: 'MARK' },
  });
  const pod = object('Pod/shop/web', {
    spec: { containers: [{ args: ['MARK'], env: [{ name: 'A', value: 'MARK' }] }] },
  });
  const kept = [secret, pod].map(({ resource }) => keptFields(resource));
  expect(JSON.stringify(kept)).not.toContain('MARK');
  expect(Object.keys(kept[0].data)).toEqual(['a', 'b']);
});

test('a new version of an image spells no new word, but a name that starts with an address does', () => {
  const words = (tag) => wordsIn(`image: shop:${tag}\nsecretName: 10.0.0.1.nip.io-tls`);
  expect(words('v1.2.3')).toEqual(['image', 'shop', 'secretName', '10.0.0.1.nip.io-tls']);
  expect(words('1.3.0-alpine')).toEqual(words('v1.2.3'));
});
