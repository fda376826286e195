import { keptFields } from '@ws-shared/routing/snapshot';
import { describe, expect, test } from 'vitest';
import {
  checker,
  clusterOf,
  httpRoute,
  ingress,
  ISSUER,
  middleware,
  ROUTER,
  service,
} from '../objects.js';

const object = (apiVersion, kind, name, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'shop', ...metadata },
  ...fields,
});
const PORTS = [{ name: 'http', containerPort: 8080 }];
const workload = ({
  kind = 'Deployment',
  name = 'web',
  labels = { app: 'web' },
  container = {},
  pod = {},
} = {}) =>
  object('apps/v1', kind, name, {
    spec: {
      template: {
        metadata: { labels },
        spec: { containers: [{ ports: PORTS, ...container }], ...pod },
      },
    },
  });
const web = (selector = { app: 'web' }, targetPort = 'http') =>
  service('web', 'shop', { selector, ports: [{ name: 'http', port: 80, targetPort }] });
const ROUTE = ingress('web');
const DEPLOYED = { isDeployed: true };
const since = (resources) => ({ ...DEPLOYED, before: clusterOf(resources, DEPLOYED) });
const verdict = ({ findings, notChecked }) =>
  findings.map(({ severity }) => severity).join() || (notChecked > 0 ? 'unchecked' : 'fine');
const chart = {
  unit: 'chart',
  cause: 'chart',
  reason: 'it was not rendered',
  file: 'c.yaml',
  line: 1,
  namespace: 'shop',
  names: ['redis'],
};

describe('service-without-endpoints', () => {
  const check = checker('service-without-endpoints');
  const leader = web({ app: 'web', role: 'leader' });
  const stranger = workload({ name: 'db', labels: { app: 'db' } });

  test.each([
    ['pods in another unit', { app: [ROUTE, web()], other: [workload()] }, DEPLOYED, 'fine'],
    [
      'a namesake with other labels',
      [ROUTE, web({ app: 'x' }), workload()],
      { unseen: [chart] },
      'error',
    ],
    ["only a stranger's pods", { app: [ROUTE, web()], other: [stranger] }, DEPLOYED, 'warning'],
    ['the same, without a deployer', { app: [ROUTE, web()], other: [stranger] }, {}, 'unchecked'],
    [
      'a chart in the namespace',
      [ROUTE, web(), stranger],
      { ...DEPLOYED, unseen: [chart] },
      'unchecked',
    ],
    [
      "a StatefulSet's leader",
      [ROUTE, leader, workload({ kind: 'StatefulSet' })],
      DEPLOYED,
      'unchecked',
    ],
    ['a lone workload with other keys', [ROUTE, web({ tier: 'web' }), stranger], {}, 'unchecked'],
    ['a Service that no route uses', [web({ app: 'x' }), workload()], DEPLOYED, 'fine'],
  ])('%s', (_, units, options, expected) => expect(verdict(check(units, options))).toBe(expected));

  test("knows a selector that has the workload's own labels, not its pods'", () => {
    const labelled = workload({ name: 'store', labels: { app: 'store' } });
    labelled.metadata.labels = { app: 'web' };
    expect(verdict(check([ROUTE, web(), labelled, stranger], { unseen: [chart] }))).toBe('error');
  });

  test('points at the label, where that is what changed', () => {
    const after = [ROUTE, web(), workload({ labels: { app: 'store' } })];
    expect(check(after, since([ROUTE, web(), workload()])).findings).toMatchObject([
      {
        where: { path: ['spec', 'template', 'metadata', 'labels', 'app'] },
        takesDown: [{ url: expect.stringContaining('shop.example.com') }],
      },
    ]);
  });
});

describe('hand-written endpoints', () => {
  const slice = (name) =>
    object(
      'discovery.k8s.io/v1',
      'EndpointSlice',
      'web-1',
      { ports: [{ name }] },
      { labels: { 'kubernetes.io/service-name': 'web' } },
    );

  test('must name the port as the Service does', () => {
    const check = checker('target-port-not-found');
    expect(verdict(check([ROUTE, web({}), slice('http')]))).toBe('fine');
    expect(check([ROUTE, web({}), slice('web')]).messages).toEqual([
      'the endpoints of Service/shop/web have no port named "http"',
    ]);
  });

  test.each([
    ['- {apiGroups: [discovery.k8s.io], kinds: [EndpointSlice]}', 'argocd', {}, 'warning'],
    ['- {kinds: ["*"], clusters: ["*"]}', 'argocd', since([]), 'error'],
    ['- {kinds: [EndpointSlice]}', 'argocd', since([slice('http')]), 'warning'],
    ['- {kinds: [EndpointSlice]}', 'flux', {}, 'fine'],
    ['- {apiGroups: [cilium.io]}', 'argocd', {}, 'fine'],
    ['- {kinds: [EndpointSlice], clusters: ["https://other"]}', 'argocd', {}, 'fine'],
    ['- {', 'argocd', {}, 'fine'],
  ])("under Argo CD's exclusions %s, deployed by %s (%#)", (text, tool, options, expected) => {
    const data = { 'resource.exclusions': text };
    const settings = keptFields(object('v1', 'ConfigMap', 'argocd-cm', { data }));
    const result = checker('excluded-endpoints')([ROUTE, web({}), slice('http'), settings], {
      ...options,
      deployers: [{ unit: 'app', tool }],
    });
    expect(verdict(result)).toBe(expected);
  });

  test('are overwritten beside a selector, or share its requests', () => {
    const check = checker('selector-beside-endpoints');
    expect(verdict(check([ROUTE, web(), object('v1', 'Endpoints', 'web')]))).toBe('error');
    expect(verdict(check([ROUTE, web(), slice('http')]))).toBe('warning');
    expect(verdict(check([ROUTE, web({}), slice('http')]))).toBe('fine');
  });
});

test('a numbered targetPort needs no declaration, but losing one is a warning', () => {
  const check = checker('target-port-not-found');
  const after = [ROUTE, web(undefined, 9000), workload()];
  expect(verdict(check(after))).toBe('fine');
  expect(verdict(check(after, since([ROUTE, web(undefined, 8080), workload()])))).toBe('warning');
});

describe('invalid-workload', () => {
  const check = checker('invalid-workload');
  const selecting = (selector, labels = { app: 'web' }) => {
    const { spec } = workload({ labels });
    return object('apps/v1', 'Deployment', 'web', { spec: { ...spec, selector } });
  };
  const by = (app) => ({ matchLabels: { app } });
  const before = since([selecting(by('web'))]);

  test.each([
    ['pods with more labels', selecting(by('web'), { app: 'web', tier: 'a' }), before, 'fine'],
    ['another value', selecting(by('store')), {}, 'error'],
    [
      'an unmet expression',
      selecting({ matchExpressions: [{ key: 'a', operator: 'Exists' }] }),
      {},
      'error',
    ],
    ["another project's kind", { ...selecting(by('store')), apiVersion: 'a.io/v1' }, {}, 'fine'],
  ])('%s', (_, resource, options, expected) =>
    expect(verdict(check([resource], options))).toBe(expected),
  );

  test('points at the side that changed', () => {
    const place = (resource) => check([resource], before).findings[0].where.path.join('.');
    expect(place(selecting(by('store')))).toBe('spec.selector.matchLabels.app');
    expect(place(selecting(by('web'), { app: 'store' }))).toBe('spec.template.metadata.labels.app');
  });

  test('is the one finding where the Service loses its pods for it', () => {
    const resources = [ROUTE, web(), selecting(by('web'), { app: 'store' })];
    expect(check(resources).findings).toMatchObject([
      { takesDown: [{ url: expect.stringContaining('shop.example.com') }] },
    ]);
    expect(verdict(checker('service-without-endpoints')(resources))).toBe('fine');
  });

  test('does not judge a label that Flux fills in', () => {
    const resource = selecting(by('web'), { app: '${APP}' });
    const resources = [{ unit: 'app', resource, hasVariables: true }];
    expect(verdict(check([], { resources }))).toBe('unchecked');
  });
});

test.each([
  ['a worker shares the labels', 8080, { ports: [] }, 'warning'],
  ['the port is named', 'http', { ports: [] }, 'fine'],
  ['both have the port', 8080, {}, 'fine'],
  ['neither declares it', 9000, { ports: [] }, 'fine'],
])('a Service with two workloads, where %s', (_, target, container, expected) => {
  const resources = [ROUTE, web(undefined, target), workload(), workload({ name: 'b', container })];
  expect(verdict(checker('service-selects-other-pods')(resources))).toBe(expected);
});

describe('pod-reference-not-found', () => {
  const check = checker('pod-reference-not-found');
  const projected = {
    volumes: [
      {
        name: 'files',
        projected: { sources: [{ configMap: { name: 'files', items: [{ key: 'a' }] } }] },
      },
    ],
  };
  const app = [
    ROUTE,
    web(),
    workload({ pod: projected, container: { volumeMounts: [{ name: 'files' }] } }),
  ];
  const files = (data) => object('v1', 'ConfigMap', 'files', { data });

  test('follows a projected volume to its key', () => {
    expect(verdict(check([...app, files({ a: '' })]))).toBe('fine');
    expect(check([...app, files({ b: '' })]).messages).toEqual([
      'ConfigMap/shop/files has no key a',
    ]);
  });

  describe('a volume claim', () => {
    const mounting = (claimName, kind?) =>
      workload({
        kind,
        pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] },
      });
    const claim = (name) => object('v1', 'PersistentVolumeClaim', name);
    const templated = (set) => ({
      ...set,
      spec: { ...set.spec, volumeClaimTemplates: [{ metadata: { name: 'data' } }] },
    });
    const db = templated(workload({ kind: 'StatefulSet', name: 'db', labels: {} }));
    const before = since([ROUTE, web(), mounting('data-db-0'), claim('data-db-0')]);

    test.each([
      ['that the change takes away', [mounting('data-db-0')], before, 'error'],
      ['whose name the change misspells', [mounting('dta'), claim('data-db-0')], before, 'error'],
      ['that a StatefulSet now makes', [mounting('data-db-0'), db], before, 'fine'],
      ['that a template replaces', [templated(mounting('x', 'StatefulSet'))], before, 'fine'],
      ['that was never here', [mounting('by-hand'), claim('other')], DEPLOYED, 'unchecked'],
    ])('%s', (_, resources, options, expected) =>
      expect(verdict(check([ROUTE, web(), ...resources], options))).toBe(expected),
    );
  });

  test("knows kustomize's hash on a name that the reference lacks", () => {
    const hashed = object('v1', 'ConfigMap', 'files-7bg2h5fm9k');
    expect(check([...app, hashed]).findings).toMatchObject([
      { severity: 'error', fix: 'Did you mean files-7bg2h5fm9k?' },
    ]);
  });
});

describe('network-policy-blocks-route', () => {
  const check = checker('network-policy-blocks-route');
  const traefik = workload({
    name: 'traefik',
    labels: { app: 'traefik' },
    container: {
      image: 'traefik:v3.7.1',
      args: ['--entrypoints.web.address=:8000', '--providers.kubernetesingress'],
    },
  });
  traefik.metadata.namespace = 'edge';
  const policy = (spec, metadata?) =>
    object(
      'networking.k8s.io/v1',
      'NetworkPolicy',
      'p',
      { spec: { podSelector: {}, ...spec } },
      metadata,
    );
  const from = (peer, ports?) => policy({ ingress: [{ from: [peer], ports }] });
  const namespace = (name) => ({
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } },
  });
  const pods = (app) => ({ podSelector: { matchLabels: { app } } });

  test.each([
    ['denies all', [policy({})], 'warning'],
    [
      'denies all, beside one that allows all',
      [policy({}), policy({ ingress: [{}] }, { name: 'q' })],
      'fine',
    ],
    ['selects other pods', [policy(pods('db'))], 'fine'],
    ['is for egress alone', [policy({ policyTypes: ['Egress'] })], 'fine'],
    ["allows Traefik's namespace", [from(namespace('edge'))], 'fine'],
    ['allows another namespace', [from(namespace('traefik'))], 'warning'],
    ["allows Traefik's labels, but in its own namespace", [from(pods('traefik'))], 'warning'],
    [
      'allows other pods of that namespace',
      [from({ ...namespace('edge'), ...pods('nginx') })],
      'warning',
    ],
    ["allows the Service's port", [from(namespace('edge'), [{ port: 80 }])], 'warning'],
    ['allows a range of ports', [from(namespace('edge'), [{ port: 8000, endPort: 8100 }])], 'fine'],
    ['allows addresses', [from({ ipBlock: { cidr: '10.0.0.0/8' } })], 'unchecked'],
    [
      'allows labels that no unit shows',
      [from({ namespaceSelector: { matchLabels: { edge: 'yes' } } })],
      'unchecked',
    ],
    [
      "lies beside one of Cilium's",
      [policy({}), object('cilium.io/v2', 'CiliumNetworkPolicy', 'c')],
      'unchecked',
    ],
    ['keeps Traefik in', [policy({ policyTypes: ['Egress'] }, { namespace: 'edge' })], 'warning'],
  ])('a policy that %s', (_, policies, expected) => {
    expect(verdict(check([ROUTE, web(), workload(), traefik, ...policies]))).toBe(expected);
  });
});

describe('ignored-nginx-annotation', () => {
  const check = checker('ignored-nginx-annotation');
  const route = (given, options = {}) => {
    const annotations = Object.entries(given).map(([key, value]) => [
      key.includes('/') ? key : `nginx.ingress.kubernetes.io/${key}`,
      value,
    ]);
    return ingress('web', {
      className: 'traefik',
      annotations: Object.fromEntries(annotations),
      ...options,
    });
  };
  const LOGIN = { 'auth-type': 'basic', 'auth-secret': 'users' };
  const behind = (name) => ({ ...LOGIN, [`${ROUTER}middlewares`]: name });

  test('gives the Middleware to write', () => {
    expect(check([route(LOGIN)]).fixes).toEqual([
      expect.stringContaining(
        'web-auth with the spec {"basicAuth":{"secret":"users"}}, and add shop-web-auth@kubernetescrd',
      ),
    ]);
  });

  test.each([
    ['a client certificate', route({ 'auth-tls-secret': 'shop/ca' }), 'error'],
    ['a login that a Middleware replaces', route(behind('shop-sso@kubernetescrd')), 'fine'],
    ['a login beside an unknown middleware', route(behind('sso@file')), 'unchecked'],
    ["nginx's class", route(LOGIN, { className: 'nginx' }), 'fine'],
    ['no class', route(LOGIN, { className: undefined }), 'unchecked'],
    [
      'two that change the answer',
      route({ 'rewrite-target': '/$1', 'backend-protocol': 'HTTPS' }),
      'warning',
    ],
    ['one that asks for nothing', route({ 'ssl-redirect': 'false' }), 'fine'],
  ])('%s', (_, resource, expected) => {
    const sso = middleware('sso', 'shop', { forwardAuth: { address: 'http://sso' } });
    expect(verdict(check([resource, sso]))).toBe(expected);
  });
});

test('spec.tls on a plain entrypoint is left alone beside a route for HTTPS', () => {
  const check = checker('tls-on-plain-entrypoint');
  const tls = [{ hosts: ['shop.example.com'], secretName: 'tls' }];
  const plain = ingress('plain', { entrypoints: 'web', tls });
  expect(verdict(check([plain]))).toBe('warning');
  expect(verdict(check([plain, ingress('secure', { entrypoints: 'websecure' })]))).toBe('fine');
});

test.each([
  [{ labels: ISSUER }, 'warning'],
  [{ labels: { [`${ROUTER}tls`]: 'true' } }, 'warning'],
  [{ labels: ISSUER, annotations: ISSUER }, 'fine'],
  [{ labels: { 'cert-manager.io/team': 'a' } }, 'fine'],
])('an annotation under labels: %j', (options, expected) => {
  expect(verdict(checker('annotation-as-label')([ingress('web', options)]))).toBe(expected);
});

test('a route without a schema still has its metadata checked', () => {
  const check = (shared) =>
    checker('invalid-resource')([
      object('gateway.networking.k8s.io/v1alpha2', 'TCPRoute', 'db', {}, { labels: { shared } }),
    ]).messages;
  expect(check(true)).toEqual([expect.stringContaining('metadata.labels.shared must be')]);
  expect(check('true')).toEqual([]);
});

test('a host without paths is left alone where another route serves it', () => {
  const check = checker('host-without-paths');
  const bare = { ...ingress('bare'), spec: { rules: [{ host: 'shop.example.com' }] } };
  expect(verdict(check([bare]))).toBe('error');
  expect(verdict(check([bare, ROUTE]))).toBe('fine');
});

test.each([
  ['nginx', 'warning'],
  ['internal', 'fine'],
  ['traefik', 'unchecked'],
])('the class %s, in a cluster that defines "internal"', (className, expected) => {
  const internal = object(
    'networking.k8s.io/v1',
    'IngressClass',
    'internal',
    {},
    { namespace: undefined },
  );
  expect(
    verdict(checker('class-not-found')([ingress('web', { className }), internal], DEPLOYED)),
  ).toBe(expected);
});

test('a missing ReferenceGrant is an error once the change has taken it away', () => {
  const check = checker('missing-reference-grant');
  const route = httpRoute('web', {
    rule: { backendRefs: [{ name: 'pay', namespace: 'bank', port: 80 }] },
  });
  const spec = {
    from: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', namespace: 'shop' }],
    to: [{ kind: 'Service' }],
  };
  const grant = object(
    'gateway.networking.k8s.io/v1',
    'ReferenceGrant',
    'a',
    { spec },
    { namespace: 'bank' },
  );
  expect(verdict(check([route], since([route])))).toBe('warning');
  expect(verdict(check([route], since([route, grant])))).toBe('error');
});

describe('missing-namespace', () => {
  const namespace = (name) => object('v1', 'Namespace', name, {}, { namespace: undefined });
  const deployedWith = (option, createdNamespace?) => {
    const spec = { destination: { namespace: 'shop' }, syncPolicy: { syncOptions: [option] } };
    const resource = object(
      'argoproj.io/v1alpha1',
      'Application',
      'a',
      { spec },
      { namespace: 'argocd' },
    );
    const deployer = {
      unit: 'app',
      id: 'Application/argocd/a',
      object: { resource },
      createdNamespace,
    };
    return { ...DEPLOYED, deployers: [deployer] };
  };
  const resources = [web(), namespace('other')];
  const check = (options) => checker('missing-namespace')(resources, options);

  test('believes CreateNamespace=false, unless the change takes away what made it', () => {
    const declining = deployedWith('CreateNamespace=false');
    const creating = clusterOf(resources, deployedWith('CreateNamespace=true', 'shop'));
    expect(verdict(check(deployedWith('Prune=true')))).toBe('warning');
    expect(verdict(check(declining))).toBe('unchecked');
    expect(verdict(check({ ...declining, before: creating }))).toBe('warning');
    expect(verdict(check({ ...declining, ...since([namespace('shop')]) }))).toBe('error');
  });

  test('does not advise an option that is set', () => {
    expect(check(deployedWith('CreateNamespace=true', 'store')).fixes).toEqual([
      expect.stringMatching(/^Application.argocd.a creates only its destination, store/),
    ]);
  });
});

describe('one cause', () => {
  const check = checker('middleware-not-found');
  const user = (name, reference = 'auth-login@kubernetescrd') =>
    ingress(name, {
      hosts: [`${name}.example.com`],
      annotations: { [`${ROUTER}middlewares`]: reference },
    });
  const users = Array.from({ length: 50 }, (_, index) => user(`app${index}`));

  test('is one finding, with the routes that it takes down', () => {
    const [finding, ...rest] = check(
      users,
      since([...users, middleware('login', 'auth')]),
    ).findings;
    expect(rest).toEqual([]);
    expect(finding.severity).toBe('error');
    expect(finding.takesDown).toHaveLength(50);
  });

  test('is all that two Applications share', () => {
    const deployers = ['a', 'b'].map((unit) => ({ unit, id: unit, tool: 'argocd' }));
    expect(checker('shared-object')({ a: users, b: users }, { deployers }).messages).toEqual(
      Array(2).fill('Ingress/shop/app0 is deployed by both a and b, along with 49 more objects'),
    );
  });

  test('is never a variable that Flux fills in', () => {
    const resources = [
      user('a', 'auth-${LOGIN}@kubernetescrd'),
      user('b', '${MIDDLEWARES}'),
      middleware('login', 'auth'),
    ];
    const deployed = resources.map((resource) => ({ unit: 'app', resource, hasVariables: true }));
    expect(check([], { ...DEPLOYED, resources: deployed })).toMatchObject({
      messages: [],
      notChecked: 2,
    });
  });
});
