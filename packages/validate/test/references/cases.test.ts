// Small repositories with one fault each: as they are, mended, and with the object supplied otherwise.
import { join } from 'node:path';
import { createRepo, git, readFiles, writeFiles } from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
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

/** The case is committed as it is, and the edits are left in the working tree. */
async function check(name, edits: Edits = {}, base?: string) {
  const files = readFiles(join(import.meta.dirname, 'cases', name));
  const root = createRepo(files);
  git(root, 'remote', 'add', 'origin', REPO);
  writeFiles(root, edited(files, edits));
  const { report } = await validate(root, { offline: true, base });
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
    const mended = readFiles(join(import.meta.dirname, 'cases', name))
      ['all.yaml'].replace('secretName: t', 'secretName: a')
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
