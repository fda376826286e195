import { parseYamlValue, toYaml } from '@ws-shared/manifests';
import { readFiles, writeFiles } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Draft, diskTree, planOverlay, planRemoveIngress, planShare } from '../src/index.js';
import { readKustomization } from '../src/overlays/kustomization.js';
import { readReleases } from '../src/overlays/releases.js';
import {
  addIngress,
  apply,
  applyAsync,
  build,
  changedPaths,
  consumer,
  generate,
  LAB,
  ruleHosts,
} from './consumer.js';

const ENVIRONMENTS = ['local', 'lab', 'edge'];
const CONFIG = `${LAB}  edge:\n    values: { domains: { localDomainSuffix: edge.example.com } }\n`;
const LIST = 'web/ingress-list.yaml';
const listIn = (root) => parseYamlValue(readFiles(root)[LIST], LIST);

const variant = fc.record(
  {
    ingress: fc.record(
      { path: fc.constantFrom('/', '/a'), className: fc.constant('lan') },
      { requiredKeys: [] },
    ),
    annotations: fc.dictionary(fc.constantFrom('a', 'b'), fc.constantFrom('1', '2'), {
      noNullPrototype: true,
    }),
    traefik: fc.record({ router: fc.record({ middlewares: fc.subarray(['sso', 'gzip']) }) }),
  },
  { requiredKeys: [] },
);
/** For each environment, the entry or nothing. Mostly they are the same. */
const copies = fc
  .tuple(
    variant,
    fc.array(fc.oneof(fc.constant('same'), fc.constant('same'), fc.constant('none'), variant), {
      minLength: 3,
      maxLength: 3,
    }),
  )
  .map(([usual, choices]) => choices.map((choice) => (choice === 'same' ? usual : choice)));

function overlay(entries) {
  const release = {
    name: 'traefik-ingress',
    releaseName: 'ingresses',
    valuesFile: 'environment-values.yaml',
  };
  return toYaml({
    helmGlobals: { chartHome: '../../../libs/workspace-shared/helm' },
    helmCharts: [{ ...release, valuesInline: { ingresses: JSON.parse(JSON.stringify(entries)) } }],
  });
}

test('one shared list builds to the same as a copy in each overlay', async () => {
  // A build costs far more than a case, so all the cases are entries of one application.
  const cases = fc.sample(copies, 100);
  const overlays = ENVIRONMENTS.map((name) => `web/overlays/${name}`);
  const files = overlays.map((folder, at) => {
    const entries = cases.flatMap((choices, index) =>
      choices[at] === 'none' ? [] : { service: { name: `app-${index}` }, ...choices[at] },
    );
    return [`${folder}/kustomization.yaml`, overlay(entries)];
  });
  const root = consumer({ 'ws-shared.yaml': CONFIG, ...Object.fromEntries(files) });
  await generate(root);
  const before = overlays.map((folder) => build(root, folder));
  apply(root, planShare, { applications: ['web'] });
  expect(overlays.map((folder) => build(root, folder))).toEqual(before);
  expect(listIn(root).ingresses.length).toBeGreaterThan(60);
  const [release] = readReleases(
    new Draft(diskTree(root)),
    readKustomization(new Draft(diskTree(root)), overlays[0]),
  );
  expect(release.entriesLayer.file).toBe(`${overlays[0]}/shared-ingresses.yaml`);
  expect((await generate(root)).changes).toEqual([]);
  expect(apply(root, planShare, { applications: ['web'] }).changes).toEqual([]);
});

function sharedWeb() {
  const root = consumer({ 'ws-shared.yaml': CONFIG });
  addIngress(root, {
    service: 'web',
    namespace: 'shop',
    overlays: ['web'],
    environments: ['local', 'lab'],
    shared: true,
  });
  return root;
}

test('commands edit the list, and write only what differs for an environment', async () => {
  const root = sharedWeb();
  const web = { service: { name: 'web', namespace: 'shop' } };
  expect(listIn(root)).toEqual({ ingresses: [web] });
  const inLab = { overlays: ['web/overlays/lab'], namespace: 'shop' };
  addIngress(root, { ...inLab, service: 'web', access: 'public', update: true });
  addIngress(root, { ...inLab, service: 'debug' });
  expect(listIn(root)).toEqual({
    ingresses: [web],
    environments: {
      lab: {
        'web-ingress': { ingress: { accessPattern: 'public' } },
        'debug-ingress': { service: { name: 'debug', namespace: 'shop' } },
      },
    },
  });
  apply(root, planOverlay, { overlays: ['web/overlays/edge'] });
  expect(ruleHosts(build(root, 'web/overlays/edge'))).toEqual(['web.edge.example.com']);
  await applyAsync(root, planRemoveIngress, { name: 'web', environments: ['local'] });
  expect(listIn(root).environments.local).toEqual({ 'web-ingress': false });
  expect(build(root, 'web/overlays/local')).toEqual([]);
});

test('generate copies an edit of the list to every overlay', async () => {
  const root = sharedWeb();
  writeFiles(root, { [LIST]: 'ingresses: [{ service: { name: store } }]\n' });
  expect(changedPaths(await generate(root))).toEqual(
    ['lab', 'local'].map((name) => `web/overlays/${name}/shared-ingresses.yaml`),
  );
  expect(ruleHosts(build(root, 'web/overlays/lab'))).toEqual(['store.lab.local.example.com']);
});

test('share carries the comments of entries over', () => {
  const text = overlay([{ service: { name: 'web' } }]).replace(
    '- service',
    '# The shop\n    - service',
  );
  const root = consumer({
    'web/overlays/lab/kustomization.yaml': text,
    'web/overlays/lab/environment-values.yaml': '{}',
  });
  apply(root, planShare, { applications: ['web'] });
  expect(readFiles(root)[LIST]).toMatch(/# The shop\n +- service:/);
  expect(readFiles(root)['web/overlays/lab/kustomization.yaml']).not.toMatch(/shop|valuesInline/);
});

test.each([
  [{ [LIST]: 'environments: { lob: {} }' }, 'Did you mean "lab"?'],
  [
    { [LIST]: 'ingresses: [{ service: { name: web } }]\nenvironments: { lab: { web: false } }' },
    'ingress-list.yaml:2',
  ],
  [{ [LIST]: 'ingress: []' }, 'Did you mean "ingresses"?'],
  [
    {
      'web/overlays/lab/kustomization.yaml': overlay([{ service: { name: 'lost' } }]).replace(
        '  valuesInline',
        '  additionalValuesFiles: [shared-ingresses.yaml]\n  valuesInline',
      ),
    },
    'is not read, because the list in shared-ingresses.yaml replaces it',
  ],
])('generate refuses %j', async (files, words) => {
  const root = sharedWeb();
  writeFiles(root, files);
  await expect(generate(root)).rejects.toThrow(words);
});
