import { toYamlStream } from '@ws-shared/manifests';
import { writeFiles } from '@ws-shared/testkit';
import { beforeAll, expect, test } from 'vitest';
import { reportOf } from './fixtures.js';
import { fluxKustomization, helmRelease, repository, URL } from './flux.js';

const yaml = (...objects) => toYamlStream(objects);
const object = (apiVersion, kind, name, rest = {}, namespace = 'flux-system') => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  ...rest,
});
const configMap = (name, data, namespace?) => object('v1', 'ConfigMap', name, { data }, namespace);
const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
const source = (kind, name, spec) =>
  object('source.toolkit.fluxcd.io/v1', kind, name, { spec: { interval: '1m', ...spec } });
const git = (spec = {}) => source('GitRepository', 'flux-system', { url: URL, ...spec });
const operated = (kind, spec) => object('fluxcd.controlplane.io/v1', kind, 'flux', { spec });
const flux = (version, artifact?, rest = {}) =>
  operated('FluxInstance', {
    distribution: { version, registry: 'example.com', artifact },
    ...rest,
  });
const controller = (tag, ...args) => {
  const labels = { app: 'flux' };
  const containers = [{ name: 'manager', image: `example.com/kustomize-controller:${tag}`, args }];
  const template = { metadata: { labels }, spec: { containers } };
  const spec = { selector: { matchLabels: labels }, template };
  return object('apps/v1', 'Deployment', 'kustomize-controller', { spec });
};
const MANIFESTS = 'oci://example.com/flux-operator-manifests';
const GATE = '--feature-gates=StrictPostBuildSubstitutions';

const apps = (spec = {}, name = 'apps', path = './CASE') => fluxKustomization(name, path, spec);
const other = (name, spec = {}) => apps(spec, name, './plain');
const after = (name, more = {}) => ({ dependsOn: [{ name, ...more }] });
const from = (kind, name, more = {}) => ({
  postBuild: { substituteFrom: [{ kind, name, ...more }] },
});
const substituting = apps({ postBuild: { substitute: { A: 'a' } } });
const unset = { 'all.yaml': yaml(configMap('a', { a: '${A}', b: 'x${B}' })) };
const encrypted = (annotations = {}) => ({
  ...object('v1', 'Secret', 'db', { stringData: { a: 'ENC[x]' }, sops: { mac: 'ENC[x]' } }),
  metadata: { name: 'db', namespace: 'flux-system', annotations },
});
const release = (spec = {}, chart = './chart') => helmRelease('web', chart, spec);
const inWeb = (...objects) => ({ 'all.yaml': yaml(namespace('web'), ...objects) });
const widget = object('example.com/v1', 'Widget', 'one', {}, 'web');
const generator = (...copy) =>
  object('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', 'parts', {
    spec: {
      sources: [{ alias: 'repo', kind: 'GitRepository', name: 'flux-system' }],
      artifacts: [{ name: 'part', copy: copy.map(([from, to]) => ({ from, to })) }],
    },
  });
const fromArtifact = apps(
  { sourceRef: { kind: 'ExternalArtifact', name: 'part' } },
  'apps',
  './app',
);
const withBase = {
  'app/kustomization.yaml': yaml({ resources: ['../base/a.yaml'] }),
  'base/a.yaml': yaml(configMap('a', {})),
};
const withLogo = {
  'kustomization.yaml': yaml({
    namespace: 'flux-system',
    configMapGenerator: [{ name: 'a', files: ['logo.png'] }],
  }),
  'logo.png': 'logo',
};

const SHARED = {
  'plain/kustomization.yaml': yaml({ resources: [], namespace: 'flux-system' }),
  'chart/Chart.yaml': yaml({ apiVersion: 'v2', name: 'web', version: '1.0.0' }),
  'operator/Chart.yaml': yaml({ apiVersion: 'v2', name: 'operator', version: '1.0.0' }),
  'operator/crds/widget.yaml': yaml({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object' } },
        },
      ],
    },
  }),
};

const REFERENCE = 'flux-reference-not-found';
const UNSET = 'flux-unset-variable';

/** Each case is a cluster: what is applied by hand, the files of its folder `CASE`, and its findings. */
const CASES = {
  'strict-by-image': [[controller('v1.9.4'), substituting], unset, [`error ${UNSET} all.yaml:8`]],
  'strict-by-range': [[flux('2.x', MANIFESTS), substituting], unset, [`error ${UNSET}`]],
  'strict-by-gate': [
    [controller('v1.5.0', `${GATE}=true`), substituting],
    unset,
    [`error ${UNSET}`],
  ],
  'lax-by-gate': [[controller('v1.9.0', `${GATE}=false`), substituting], unset, []],
  'lax-by-manifests': [[flux('2.x', `${MANIFESTS}:v0.45.0`), substituting], unset, []],
  'unknown-flux': [[substituting], unset, [`warning ${UNSET}`]],
  'secret-by-hand': [[flux('2.9.0'), apps(from('Secret', 'by-hand'))], unset, []],
  'copied-variables': [
    [
      flux('2.9.0'),
      apps(from('ConfigMap', 'copy')),
      {
        ...configMap('copy', { A: 'a' }),
        metadata: {
          name: 'copy',
          namespace: 'flux-system',
          annotations: { 'replicator.v1.mittwald.de/replicate-from': 'a/b' },
        },
      },
    ],
    unset,
    [],
  ],
  'variable-of-the-parent': [
    [flux('2.9.0'), apps(from('Secret', 'by-hand'))],
    {
      'kustomization.yaml': yaml({ resources: ['child.yaml'] }),
      'child.yaml': yaml(
        apps(
          {
            postBuild: { substitute: { A: 'a' } },
            patches: [{ patch: yaml(configMap('a', { b: '${B}' })) }],
          },
          'child',
          './CASE/child',
        ),
      ),
      'child/a.yaml': yaml(configMap('a', {})),
    },
    [],
  ],
  'misspelt-dependency': [[other('infra'), other('b', after('infar'))], {}, [`error ${REFERENCE}`]],
  'absent-dependency': [[other('a'), other('b', after('database'))], {}, [`warning ${REFERENCE}`]],
  suspended: [[other('infra'), other('b', { ...after('infar'), suspend: true })], {}, []],
  'source-elsewhere': [
    [
      git(),
      other('a', { sourceRef: { kind: 'GitRepository', name: 'flux-system', namespace: 'web' } }),
    ],
    {},
    [`error ${REFERENCE}`],
  ],
  'variables-elsewhere': [
    [
      configMap('settings', {}, 'default'),
      other('a', from('ConfigMap', 'settings')),
      other('b', from('ConfigMap', 'settings', { optional: true })),
    ],
    {},
    [`error ${REFERENCE}`],
  ],
  'hashed-values': [
    [apps()],
    {
      ...inWeb(release({ valuesFrom: [{ kind: 'ConfigMap', name: 'web-values' }] })),
      'kustomization.yaml': yaml({
        resources: ['all.yaml'],
        configMapGenerator: [
          { name: 'web-values', namespace: 'web', literals: ['values.yaml={}'] },
        ],
      }),
    },
    [`error ${REFERENCE}`],
  ],
  cycle: [
    [
      other('a', after('b')),
      other('b', after('c')),
      other('c', after('a')),
      other('d', after('a')),
    ],
    {},
    ['error flux-dependency-cycle'],
  ],
  'cycle-by-wait': [
    [apps({ wait: true })],
    { 'all.yaml': yaml(other('child', after('apps'))) },
    ['warning flux-dependency-cycle'],
  ],
  'not-decrypted': [[apps()], { 'a.yaml': yaml(encrypted()) }, ['error flux-not-decrypted']],
  decrypted: [[apps({ decryption: { provider: 'sops' } })], { 'a.yaml': yaml(encrypted()) }, []],
  'left-encrypted': [
    [apps()],
    { 'a.yaml': yaml(encrypted({ 'kustomize.toolkit.fluxcd.io/decrypt': 'Disabled' })) },
    [],
  ],
  'removed-api': [
    [flux('2.8.x'), { ...other('a'), apiVersion: 'kustomize.toolkit.fluxcd.io/v1beta2' }],
    {},
    ['error flux-api-version'],
  ],
  'old-api': [
    [flux('2.7.5'), { ...other('a'), apiVersion: 'kustomize.toolkit.fluxcd.io/v1beta2' }],
    {},
    [],
  ],
  'early-api': [[flux('2.2.0'), apps()], inWeb(release()), ['error flux-api-version']],
  'own-namespace': [
    [apps()],
    { 'all.yaml': yaml(namespace('shop'), release({ install: { createNamespace: true } })) },
    ['warning missing-namespace'],
  ],
  'crd-beside': [[apps()], inWeb(release({}, './operator'), widget), ['warning flux-crd-order']],
  'crd-before': [
    [apps({}, 'a', './CASE/a'), apps(after('a'), 'b', './CASE/b')],
    { 'a/all.yaml': yaml(namespace('web'), release({}, './operator')), 'b/all.yaml': yaml(widget) },
    [],
  ],
  'shared-but-for-labels': [
    ['a', 'b'].map((app) => apps({ commonMetadata: { labels: { app } } }, app)),
    { 'a.yaml': yaml(configMap('a', {})) },
    ['warning shared-object', 'warning shared-object'],
  ],
  'ignored-path': [
    [git({ ignore: '/*\n!/clusters/' }), other('a')],
    {},
    ['error invalid-deployer'],
  ],
  'ignored-base': [
    [git({ ignore: 'base/' }), apps({}, 'a', './CASE/app')],
    withBase,
    ['error build-failed'],
  ],
  'taken-back': [
    [git({ ignore: '/*\n!/CASE/app\n!/CASE/base' }), apps({}, 'a', './CASE/app')],
    withBase,
    [],
  ],
  'ignored-by-default': [[git(), apps()], withLogo, ['error build-failed']],
  'defaults-replaced': [[git({ ignore: '/docs' }), apps()], withLogo, []],
  'sparse-base': [
    [git({ sparseCheckout: ['./CASE/app'] }), apps({}, 'a', './CASE/app')],
    withBase,
    ['error build-failed'],
  ],
  'sparse-chart': [
    [git({ sparseCheckout: ['CASE'] }), apps()],
    inWeb(release()),
    ['error invalid-deployer'],
  ],
  'artifact-whole': [
    [apps({}, 'parts', './CASE/parts'), fromArtifact],
    {
      ...withBase,
      'parts/a.yaml': yaml(
        generator(['@repo/CASE/app/**', '@artifact/app/'], ['@repo/CASE/base/', '@artifact/']),
      ),
    },
    [],
  ],
  'artifact-lacking': [
    [apps({}, 'parts', './CASE/parts'), fromArtifact],
    { ...withBase, 'parts/a.yaml': yaml(generator(['@repo/CASE/app/**', '@artifact/app/'])) },
    ['error build-failed'],
  ],
  'missing-input': [
    [
      operated('ResourceSet', {
        inputs: [{ a: 'a' }],
        resources: [configMap('<< inputs.b >>', {})],
      }),
    ],
    {},
    ['error invalid-deployer'],
  ],
};

function filesOf(name, byHand, files) {
  const all = [
    [`clusters/${name}/all.yaml`, yaml(...byHand)],
    ...Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]),
  ];
  return Object.fromEntries(all.map(([path, text]) => [path, text.replaceAll('CASE', name)]));
}

let report;
beforeAll(async () => {
  const cases = Object.entries(CASES).map(([name, [byHand, files]]) =>
    filesOf(name, byHand, files),
  );
  report = await reportOf(repository(Object.assign({}, SHARED, ...cases)), { offline: true });
}, 120_000);

test.each(Object.entries(CASES))('%s', (name, [, , expected]) => {
  const found = report.findings
    .filter(({ file }) => file.split('/').includes(name))
    .map(
      ({ severity, rule, file, line, message }) =>
        `${severity} ${rule} ${file.split('/').at(-1)}:${line} ${message}`,
    );
  expect(found).toEqual(expected.map((start) => expect.stringContaining(start)));
});

test('what a change takes away or brings is proven', async () => {
  const root = repository({
    ...SHARED,
    ...filesOf(
      'lab',
      [flux('2.8.0'), substituting, other('b', after('database')), other('database')],
      unset,
    ),
  });
  writeFiles(
    root,
    filesOf('lab', [flux('2.9.0'), substituting, other('b', after('database'))], {
      'more.yaml': yaml(namespace('web'), release({}, './operator'), widget),
    }),
  );
  const { findings } = await reportOf(root, { offline: true, base: 'HEAD' });
  expect(
    findings.map(({ severity, rule, isNew }) => `${severity} ${rule} ${isNew}`).sort(),
  ).toEqual(['error flux-crd-order true', `error ${REFERENCE} true`, `error ${UNSET} true`]);
});
