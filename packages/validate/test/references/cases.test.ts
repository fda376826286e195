// Small repositories with one fault each: as they are, mended, and with the object supplied otherwise.
import { join } from 'node:path';
import { createRepo, git, readFiles, writeFiles } from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { validate } from '../../src/index.js';
import { REPO } from './cluster.js';

/** Replaces text in a file, or adds the file. */
type Edits = Record<string, string | [from: string | RegExp, to: string]>;

function edited(files, edits: Edits) {
  const changed = Object.entries(edits).map(([file, edit]) => {
    if (typeof edit === 'string') return [file, edit];
    expect(files[file]).toMatch(edit[0]);
    return [file, files[file].replace(...edit)];
  });
  return { ...files, ...Object.fromEntries(changed) };
}

/** The case is committed with `committed`, and the edits are left in the working tree. */
function checkout(name, edits: Edits, committed: Edits) {
  const files = edited(readFiles(join(import.meta.dirname, 'cases', name)), committed);
  const root = createRepo(files);
  git(root, 'remote', 'add', 'origin', REPO);
  writeFiles(root, edited(files, edits));
  return root;
}

async function check(name, edits: Edits = {}, base?: string, committed: Edits = {}) {
  const { report } = await validate(checkout(name, edits, committed), { offline: true, base });
  const found = report.findings.map(
    ({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`,
  );
  return { found, unchecked: report.unchecked.map(({ rule, reason }) => `${rule}: ${reason}`) };
}

const application = (name, source) =>
  ({
    'argocd/kustomization.yaml': ['- shop.yaml', `- shop.yaml\n  - ${name}.yaml`],
    [`argocd/${name}.yaml`]: `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ${name}, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  source: ${source}
`,
  }) as Edits;
const unit = (content): Edits => ({
  ...application('extra', `{repoURL: "${REPO}", targetRevision: main, path: extra}`),
  'extra/all.yaml': content,
});
// Offline, so nothing is pulled.
const CHART = application(
  'extra',
  '{repoURL: "http://127.0.0.1:1", chart: extra, targetRevision: 1.0.0}',
);
const OPERATOR = unit('apiVersion: example.com/v1\nkind: Storefront\nmetadata: {name: shop}\n');
const provided = (kind, name): Edits => ({
  'ws-shared.yaml': `provided: [{kind: ${kind}, name: ${name}}]\n`,
});
const unlisted = (file): Edits => ({ 'app/kustomization.yaml': [`  - ${file}\n`, ''] });
const SHOP = readFiles(join(import.meta.dirname, 'cases/argo-shop'));

describe('an application that Argo CD deploys', () => {
  const NO_SETTINGS = unlisted('settings.yaml');
  const RENAMED: Edits = { 'app/service.yaml': ['name: shop,', 'name: store,'] };
  const NO_PODS = unlisted('deployment.yaml');
  const NO_LOGIN = unlisted('middleware.yaml');

  test('is healthy', async () => {
    expect(await check('argo-shop')).toEqual({ found: [], unchecked: [] });
  });

  test.for([
    [NO_SETTINGS, 'warning', 'pod-reference-not-found app/deployment.yaml:13'],
    [RENAMED, 'warning', 'backend-not-found app/ingress.yaml:18'],
    [
      { 'app/service.yaml': ['targetPort: http', 'targetPort: web'] },
      'error',
      'target-port-not-found app/service.yaml:6',
    ],
  ])(
    'a fault is an error against the base, and is found without one (%#)',
    async ([edits, severity, finding]) => {
      expect((await check('argo-shop', edits)).found).toEqual([`${severity} ${finding}`]);
      expect((await check('argo-shop', edits, 'HEAD')).found).toEqual([`error ${finding}`]);
    },
  );

  test.for([
    ['ConfigMap', NO_SETTINGS, 'settings', 'shop-settings'],
    ['Service', RENAMED, 'service', 'shop'],
    ['Pod', NO_PODS, 'deployment', 'shop'],
    ['Middleware', NO_LOGIN, 'middleware', 'login'],
  ])(
    'a %s may move to another unit, a chart, an operator or the cluster',
    async ([kind, edits, file, name]) => {
      const twin = (supply) => check('argo-shop', { ...edits, ...supply }, 'HEAD');
      expect((await twin({})).found).toEqual([expect.stringMatching(/^error /)]);
      expect(await twin(unit(SHOP[`app/${file}.yaml`]))).toEqual({ found: [], unchecked: [] });
      expect(await twin(provided(kind, name))).toEqual({ found: [], unchecked: [] });
      expect(await twin(CHART)).toEqual({
        found: [],
        unchecked: [expect.stringContaining('argocd/extra.yaml may supply')],
      });
      if (kind === 'Middleware') return;
      expect(await twin(OPERATOR)).toEqual({
        found: [],
        unchecked: [expect.stringContaining('the operator of Storefront/shop/shop')],
      });
    },
  );
});

describe("with Traefik's chart not rendered", () => {
  const traefik = (values) =>
    application(
      'traefik',
      `{repoURL: "http://127.0.0.1:1", chart: traefik, targetRevision: 39.0.0, helm: {valuesObject: ${values}}}`,
    );

  test('a misspelt Middleware in its namespace is found, unless its values write that one', async () => {
    const typo: Edits = { 'app/ingress.yaml': ['shop-login', 'shop-logon'] };
    expect((await check('argo-shop', typo, 'HEAD', traefik('{}'))).found).toEqual([
      'error middleware-not-found app/ingress.yaml:8',
    ]);
    const written = traefik('{extraObjects: [{kind: Middleware, metadata: {name: logon}}]}');
    expect((await check('argo-shop', typo, 'HEAD', written)).found).toEqual([]);
  });

  test('a setting that drops routes is one finding, and diff calls them broken', async () => {
    const route = (name) => `apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: ${name}, namespace: default}
spec:
  routes: [{match: "Host(\`${name}.example.com\`)", services: [{name: shop, namespace: shop, port: 80}]}]
`;
    const committed = {
      ...traefik('{providers: {kubernetesCRD: {allowCrossNamespace: true}}}'),
      'app/kustomization.yaml': [/$/, '  - routes.yaml\n'],
      'app/routes.yaml': ['a', 'b'].map(route).join('---\n'),
    } as Edits;
    const off: Edits = { 'argocd/traefik.yaml': ['true', 'false'] };
    expect((await check('argo-shop', off, 'HEAD', committed)).found).toEqual([
      'error cross-namespace-reference app/routes.yaml:5',
    ]);
    const root = checkout('argo-shop', off, committed);
    const { routes } = await diff(root, { base: 'HEAD' }, { offline: true });
    expect(routes.map(({ after, broken }) => [after.host, broken])).toEqual([
      ['a.example.com', true],
      ['b.example.com', true],
    ]);
  });
});

describe("a forwardAuth's Service", () => {
  const asking = (host): Edits => ({
    'app/middleware.yaml': ['login.example.com', host],
    ...unit('apiVersion: v1\nkind: Service\nmetadata: {name: sso}\nspec: {ports: [{port: 80}]}\n'),
  });
  const RENAMED: Edits = { 'extra/all.yaml': ['sso', 'idp'] };

  test.for(['sso.shop.svc.cluster.local:80', 'sso.shop'])(
    'may not be taken away (%s)',
    async (host) => {
      expect((await check('argo-shop', RENAMED, 'HEAD', asking(host))).found).toEqual([
        'error backend-not-found app/middleware.yaml:5',
      ]);
    },
  );

  test('is not checked where it is merely absent, and a host elsewhere is none', async () => {
    expect(await check('argo-shop', asking('outpost.shop.svc'))).toEqual({
      found: [],
      unchecked: [expect.stringContaining('an identity provider may make it')],
    });
    expect(await check('argo-shop', asking('sso.example'))).toEqual({ found: [], unchecked: [] });
  });
});

test('a values file that is not YAML fails a chart that was not rendered', async () => {
  const found = async (values) => {
    const sources = `[{repoURL: "http://127.0.0.1:1", chart: extra, targetRevision: 1.0.0, helm: {valueFiles: [$own/values.yaml]}}, {repoURL: "${REPO}", ref: own}]`;
    const chart = application('extra', sources);
    chart['argocd/extra.yaml'] = String(chart['argocd/extra.yaml']).replace('source:', 'sources:');
    return (await check('argo-shop', { ...chart, 'values.yaml': values })).found;
  };
  expect(await found('a: 1\n b: 2\n')).toEqual(['error build-failed values.yaml:2']);
  // Helm takes the last of two equal keys.
  expect(await found('a: 1\na: 2\n')).toEqual([]);
});

test("a listener on 443 is not checked where Traefik's ports are assumed, unless the change brings it", async () => {
  const gateway = (port) =>
    unit(`apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: traefik
  listeners: [{name: https, port: ${port}, protocol: HTTPS, tls: {certificateRefs: [{name: shop-tls}]}}]
`);
  const standing = await check('argo-shop', {}, undefined, gateway(443));
  expect(standing.found).toEqual([]);
  expect(standing.unchecked).toContainEqual(expect.stringMatching(/^listener-port/));
  const moved: Edits = { 'extra/all.yaml': ['8443', '443'] };
  expect((await check('argo-shop', moved, 'HEAD', gateway(8443))).found).toEqual([
    'warning listener-port extra/all.yaml:6',
  ]);
});

test('a kind in the wrong case is refused', async () => {
  const typo: Edits = { 'app/issuer.yaml': ['kind: ClusterIssuer', 'kind: Clusterissuer'] };
  expect((await check('argo-shop', typo)).found).toEqual([
    'error invalid-resource app/issuer.yaml:2',
  ]);
});

test('a chart may add a namespace that is named after it', async () => {
  const found = async (namespace) => {
    const chart = application(
      'mesh',
      `{repoURL: "http://127.0.0.1:1", chart: mesh, targetRevision: 1.0.0, helm: {values: "in: ${namespace}"}}`,
    );
    const moved: Edits = {
      'app/settings.yaml': [
        /$/,
        `---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: ${namespace}}\n`,
      ],
    };
    return (await check('argo-shop', { ...chart, ...moved })).found;
  };
  expect(await found('mesh-secrets')).toEqual([]);
  expect(await found('other-secrets')).toEqual([
    expect.stringContaining('warning missing-namespace'),
  ]);
});

test('an Application in a unit that does not build may create a namespace', async () => {
  const found = async (option) => {
    const apps = {
      ...unit(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: blog}
spec: {destination: {namespace: blog}, syncPolicy: {syncOptions: [${option}]}}
`),
      'extra/kustomization.yaml': 'resources: [all.yaml, gone.yaml]\n',
      'app/settings.yaml': [
        /$/,
        '---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: blog}\n',
      ],
    } as Edits;
    return (await check('argo-shop', apps)).found.map((one) => one.split(' ')[1]).sort();
  };
  expect(await found('CreateNamespace=true')).toEqual(['build-failed']);
  expect(await found('Prune=true')).toEqual(['build-failed', 'missing-namespace']);
});

test('a removed Service is taken for renamed only to a name that is new', async () => {
  const fix = async (committed: Edits, edits: Edits) => {
    const root = checkout('argo-shop', edits, committed);
    return (await validate(root, { offline: true, base: 'HEAD' })).report.findings[0].fix;
  };
  const neighbour = unit(SHOP['app/service.yaml'].replace('name: shop,', 'name: shops,'));
  expect(await fix(neighbour, unlisted('service.yaml'))).toMatch(/refers to it\.$/);
  expect(await fix({}, { 'app/service.yaml': ['name: shop,', 'name: shops,'] })).toMatch(
    /to shops\.$/,
  );
});

const BASE = 'apps/shop/base';
const PROD = 'apps/shop/overlays/prod';

test.for([
  [
    'host-without-paths',
    `error host-without-paths ${PROD}/host.yaml:7`,
    {
      [`${PROD}/host.yaml`]: [
        /$/,
        '      http:\n        paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]\n',
      ],
    },
  ],
  [
    'name-suffix-httproute',
    `error backend-not-found ${BASE}/route.yaml:12`,
    { [`${BASE}/route.yaml`]: ['- name: web', '- name: web-prod'] },
  ],
  [
    'nginx-allow-list-ignored',
    `error ignored-nginx-annotation ${BASE}/ingress.yaml:6`,
    {
      [`${BASE}/ingress.yaml`]: [
        'annotations:',
        'annotations:\n    traefik.ingress.kubernetes.io/router.middlewares: shop-web-allow-list@kubernetescrd',
      ],
      [`${BASE}/service.yaml`]: [
        /$/,
        '---\napiVersion: traefik.io/v1alpha1\nkind: Middleware\nmetadata: {name: web-allow-list}\nspec: {ipAllowList: {sourceRange: [192.0.2.0/24]}}\n',
      ],
    },
  ],
  [
    'selector-matches-no-pod',
    `error service-without-endpoints ${BASE}/service.yaml:7`,
    { [`${BASE}/service.yaml`]: [/app: .*/, 'app: web'] },
  ],
])('%s is found, and silent once mended', async ([name, finding, mend]) => {
  expect((await check(name)).found).toEqual([finding]);
  expect((await check(name, mend)).found).toEqual([]);
});

test('an overlay that is not built whole hides only the names that it spells', async () => {
  const renamed: Edits = { 'infra/middleware.yaml': ['name: login', 'name: sso'] };
  const finding = `middleware-not-found ${PROD}/all.yaml:7`;
  expect((await check('middleware-rename-masked')).found).toEqual([]);
  expect((await check('middleware-rename-masked', renamed)).found).toEqual([`warning ${finding}`]);
  expect((await check('middleware-rename-masked', renamed, 'HEAD')).found).toEqual([
    `error ${finding}`,
  ]);
});

describe('certificates', () => {
  test.for([
    [
      'issuer-kind',
      [`error issuer-not-found ${BASE}/ingress.yaml:8`],
      { [`${BASE}/ingress.yaml`]: ['/issuer:', '/cluster-issuer:'] },
    ],
    [
      'tls-certificate-lacks-host',
      ['error tls-host-uncovered all.yaml:22'],
      { 'all.yaml': ['- a.lack', '- b.lack'] },
    ],
  ])('%s is found, and silent once mended', async ([name, findings, mend]) => {
    expect((await check(name)).found).toEqual(findings);
    expect((await check(name, mend)).found).toEqual([]);
  });

  test('each request that cert-manager passes over is found, and silent once mended', async () => {
    const name = 'certmanager-secret-twice';
    const files = readFiles(join(import.meta.dirname, 'cases', name));
    const mended = files['all.yaml']
      .replace('secretName: t', 'secretName: a')
      .replace('    cert-manager.io/issuer: ca\n', '')
      .replace('- d.example.com\n', '$&      secretName: d\n')
      .replace(
        /( {2}rules:\s+- host: (e.example.com))/,
        '  tls: [{hosts: [$2], secretName: e}]\n$1',
      );
    expect((await check(name)).found).toEqual(
      [15, 45, 72, 92].map((line) => `error certificate-not-issued all.yaml:${line}`),
    );
    expect((await check(name, { 'all.yaml': mended })).found).toEqual([]);
  });

  test('a wildcard serves a host that spec.tls does not list', async () => {
    expect((await check('tls-wildcard-secret')).found).toEqual([]);
    const narrowed = await check('tls-wildcard-secret', { 'all.yaml': ['*.wild', 'a.wild'] });
    expect(narrowed.found).toEqual([expect.stringMatching(/^error tls-host-uncovered/)]);
  });

  const NO_ANNOTATION: Edits = { 'app/ingress.yaml': [/ +cert-manager.*\n/, ''] };
  const SEALED =
    'apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: shop-tls}\nspec: {encryptedData: {}}\n';

  test.for([
    ['Secret', 'shop-tls', NO_ANNOTATION, SEALED, 'tls-secret-not-found'],
    ['ClusterIssuer', 'acme', unlisted('issuer.yaml'), SHOP['app/issuer.yaml'], 'issuer-not-found'],
  ])(
    'a %s may move to another unit, a chart or the cluster',
    async ([kind, name, edits, manifest, rule]) => {
      const twin = async (supply) =>
        (await check('argo-shop', { ...edits, ...supply }, 'HEAD')).found;
      expect(await twin({})).toEqual([expect.stringContaining(`error ${rule} app/ingress.yaml`)]);
      const chart = application(
        'extra',
        `{repoURL: "http://127.0.0.1:1", chart: extra, targetRevision: 1.0.0, helm: {values: "name: ${name}"}}`,
      );
      for (const supply of [unit(manifest), provided(kind, name), chart])
        expect(await twin(supply)).toEqual([]);
    },
  );
});

describe('a case is healthy once Argo CD deploys what it lacks', () => {
  const SERVICE =
    'apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{name: http, port: 80}]}\n';
  const PODS = `apiVersion: apps/v1
kind: Deployment
metadata: {name: storefront}
spec:
  selector: {matchLabels: {app: storefront}}
  template:
    metadata: {labels: {app: storefront}}
    spec: {containers: [{name: web, image: web, ports: [{name: http, containerPort: 8080}]}]}
`;
  const ISSUER =
    'apiVersion: cert-manager.io/v1\nkind: Issuer\nmetadata: {name: company-ca}\nspec: {selfSigned: {}}\n';

  test.for([
    ['name-suffix-httproute', 'backend-not-found', 'web', SERVICE, true],
    ['selector-matches-no-pod', 'service-without-endpoints', 'storefront', PODS, true],
    ['issuer-kind', 'issuer-not-found', 'company-ca', ISSUER, false],
  ])('%s', async ([name, rule, sought, manifest, mayBeOperated]) => {
    const files = readFiles(join(import.meta.dirname, 'cases', name));
    const deploy = (id, source) => ({
      [`argocd/${id}.yaml`]: application(id, source)[`argocd/${id}.yaml`],
    });
    const folder = (id, path) => deploy(id, `{repoURL: "${REPO}", path: ${path}}`);
    const overlays = Object.keys(files)
      .filter((file) => file.endsWith('/prod/kustomization.yaml'))
      .map((file, index) => folder(`own${index}`, file.replace('/kustomization.yaml', '')));
    const twin = async (supply) =>
      (await check(name, Object.assign({}, ...overlays, supply))).found;
    const holding = (content) => ({ ...folder('extra', 'extra'), 'extra/all.yaml': content });

    expect(await twin({})).toEqual([expect.stringContaining(`error ${rule}`)]);
    const supplies = [
      holding(manifest),
      deploy(
        'extra',
        `{repoURL: "http://127.0.0.1:1", chart: extra, targetRevision: 1.0.0, helm: {values: "name: ${sought}"}}`,
      ),
      ...(mayBeOperated
        ? [holding(`apiVersion: example.com/v1\nkind: Site\nmetadata: {name: ${sought}}\n`)]
        : []),
    ];
    for (const supply of supplies) expect(await twin(supply), JSON.stringify(supply)).toEqual([]);
  });
});
