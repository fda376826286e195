import { commitAll, git, readFiles, tempDir } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planOverlay, planRemoveIngress, planRenameIngress, planShare } from '../../src/index.js';
import { addIngress, apply, applyAsync, changedPaths, LAB } from '../consumer.js';

const CHART = { 'libs/workspace-shared/helm/traefik-ingress/Chart.yaml': '' };
const RELEASE = `helmGlobals:
  chartHome: ../../../libs/workspace-shared/helm
helmCharts:
  - name: traefik-ingress # ours
    releaseName: routes
    valuesInline:
      domains: { localDomainSuffix: own.example.com, publicDomainSuffix: example.com }
`;
const BASE = 'resources:\n  - ../../base\n';

/** The text of each overlay of an application; null for overlays that do not exist yet. */
const STARTS = {
  missing: null,
  plain: BASE,
  unended: '# Ours\nresources: [../../base]\nnamespace: shop',
  windows: `\uFEFF${BASE}`.replaceAll('\n', '\r\n'),
  'other-charts': `${BASE}helmCharts:\n- name: vendor\n`,
  'no-list': RELEASE,
  'empty-list': `${RELEASE}      ingresses: []\n`,
  block: `${RELEASE}      ingresses:\n        # The wiki\n        - service: { name: wiki }\n          # more soon\n        # - service: { name: old }\n\nnamespace: shop\n`,
  flow: `${RELEASE}      ingresses: [{ service: { name: wiki } }]\n`,
  bare: BASE,
  shared: BASE,
};

const label = fc.stringMatching(/^x[a-z0-9]{1,8}$/);
const request = fc.record(
  {
    service: label,
    namespace: label,
    port: fc.constantFrom('http', 8080),
    paths: fc.subarray(['/', '/api=api:80', '/docs=:web'], { minLength: 1 }),
    subdomain: label,
    environments: fc.subarray(['local', 'lab'], { minLength: 1 }),
  },
  { requiredKeys: ['service', 'environments'] },
);

test('add and then remove restores every byte', async () => {
  const files = Object.entries(STARTS).flatMap(([app, text]) => [
    [`${app}/base/kustomization.yaml`, 'resources: []\n'],
    ...(text === null
      ? []
      : ['local', 'lab'].map((name) => [`${app}/overlays/${name}/kustomization.yaml`, text])),
  ]);
  const root = tempDir({ 'ws-shared.yaml': LAB, ...CHART, ...Object.fromEntries(files) });
  const environments = ['local', 'lab'];
  apply(root, planOverlay, { overlays: ['bare'], environments });
  addIngress(root, { service: 'wiki', overlays: ['shared'], environments });
  apply(root, planShare, { applications: ['shared'] });
  git(root, 'init', '--quiet');
  commitAll(root, 'Start');
  const before = readFiles(root);
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(STARTS)), request, async (app, asked) => {
      seen.add(app);
      expect(addIngress(root, { ...asked, overlays: [`${app}/overlays`] }).changes).not.toEqual([]);
      await applyAsync(root, planRemoveIngress, { name: asked.service, overlays: [app] });
      expect(readFiles(root)).toEqual(before);
    }),
    { endOnFailure: true },
  );
  expect(seen.size).toBe(Object.keys(STARTS).length);
});

const listing = (...entries) =>
  `${RELEASE}      ingresses:\n${entries.map((entry) => `        ${entry}\n`).join('')}`;

test('an entry goes with its comment, and what still spells its host is named', async () => {
  const root = tempDir({
    'a/overlays/lab/kustomization.yaml': listing(
      '# The wiki',
      '- service: { name: wiki }',
      '# The shop',
      '- service: { name: shop }',
    ),
    'README.md': '# Links\n\nhttp://wiki.own.example.com/\n',
  });
  const { routes, notes } = await applyAsync(root, planRemoveIngress, { name: 'wiki' });
  expect(readFiles(root)['a/overlays/lab/kustomization.yaml']).toBe(
    listing('# The shop', '- service: { name: shop }'),
  );
  expect(routes).toMatchObject([{ url: 'http://wiki.own.example.com/' }]);
  expect(notes).toEqual(['these files still spell its host:\n  README.md:3']);
});

test('a committed overlay stays when its last entry goes, since it still deploys its base', async () => {
  const root = tempDir({ ...CHART, 'a/base/kustomization.yaml': 'resources: []\n' });
  addIngress(root, { service: 'web', overlays: ['a/overlays/local'] });
  git(root, 'init', '--quiet');
  commitAll(root, 'Add web');
  const plan = await applyAsync(root, planRemoveIngress, { name: 'web-ingress' });
  expect(changedPaths(plan)).toHaveLength(2);
  expect(readFiles(root)['a/overlays/local/kustomization.yaml']).toMatch(
    /Kustomization\nresources:\n +- \.\.\/\.\.\/base\n$/,
  );
});

test.each([
  [{ name: 'wikki' }, 'Did you mean "wiki-ingress"?'],
  [{ name: 'wiki' }, '"wiki" is in a and b'],
  [{ name: 'shop' }, 'several entries for "shop" (one, two)'],
  [{ name: 'wiki', overlays: ['c'] }, 'is not a folder'],
])('%j is refused', async (choice, words) => {
  const shops = ['one', 'two'].map(
    (name) => `- { service: { name: shop }, ingress: { name: ${name}, path: /${name} } }`,
  );
  const root = tempDir({
    'a/overlays/lab/kustomization.yaml': listing('- service: { name: wiki }'),
    'b/overlays/lab/kustomization.yaml': listing('- service: { name: wiki }', ...shops),
  });
  await expect(applyAsync(root, planRemoveIngress, choice)).rejects.toThrow(words);
});

test('for a route that is a manifest, the refusal gives its place and what to do', async () => {
  const route = (name, labels = '{}') =>
    `apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: { name: ${name}, labels: ${labels} }\n`;
  const root = tempDir({
    'a/base/all.yaml': `${route('wiki-api')}---\n# The wiki\n${route('wiki')}`,
    'b/ingress.yaml': route('shop-ingress', '{ ingress.ctoaas.co/managed: "true" }'),
    'chart/templates/ingress.yaml': '{{ wiki }}: [',
  });
  const problems = (planner, request) =>
    applyAsync(root, planner, request).catch((error) => error.problems.slice(1));
  expect(await problems(planRemoveIngress, { name: 'wiki' })).toMatchObject([
    { file: 'a/base/all.yaml', line: 6, fix: expect.stringContaining('Delete it there') },
  ]);
  expect(await problems(planRenameIngress, { name: 'shop', newName: 'store' })).toMatchObject([
    { file: 'b/ingress.yaml', line: 1, fix: expect.stringContaining('its short host') },
  ]);
});
