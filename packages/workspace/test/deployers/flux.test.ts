import { join } from 'node:path';
import { startChartRepository } from '@ws-shared/test-cluster';
import { readFiles, tempDir } from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
import { substitute } from '../../src/deployers/flux/substitute.js';
import { configMap, deployed, object, repository, URL, yaml } from './deployed.js';

const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
const kustomization = (name, spec = {}) =>
  object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, {
    spec: { path: `./${name}`, sourceRef, ...spec },
  });
const source = (kind, name, spec) => object('source.toolkit.fluxcd.io/v1', kind, name, { spec });
const release = (name, spec) => object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, { spec });
const secret = (name, stringData) => object('v1', 'Secret', name, { stringData });
const encrypted = (name, ...keys) => ({
  ...secret(name, Object.fromEntries(keys.map((key) => [key, 'ENC[AES256_GCM,data:x,type:str]']))),
  sops: { version: '3.9.0' },
});
const from = (...references) =>
  references.map((reference) => {
    const [kind, name] = reference.split('/');
    return { kind, name };
  });

const CHART = {
  'Chart.yaml': yaml({ apiVersion: 'v2', name: 'web', version: '1.0.0' }),
  'values.yaml': yaml({ a: 'chart' }),
  'values.schema.json': JSON.stringify({ properties: { port: { type: 'integer' } } }),
  'templates/all.yaml': `apiVersion: v1
kind: ConfigMap
metadata: { name: {{ .Release.Name }} }
data: { values: {{ toJson .Values | quote }}, namespace: {{ .Release.Namespace }} }
`,
};
const CHART_FILES = Object.fromEntries(
  Object.entries(CHART).map(([path, text]) => [`charts/web/${path}`, text]),
);
const localChart = { chart: { spec: { chart: './charts/web', sourceRef } } };

/** A cluster that deploys these objects through one Kustomization. */
const clusterWith = (objects, spec = {}) =>
  repository({
    ...CHART_FILES,
    'clusters/lab/apps.yaml': yaml(kustomization('apps', spec)),
    'apps/all.yaml': yaml(...objects),
  });

describe('variables', () => {
  const shown = configMap('shown', {
    a: '${A}',
    b: '${B}',
    c: 'x${C}',
    d: '${D:=d}',
    e: '${B:=b}',
  });

  test('come from other units, later ones and literals winning; encrypted ones stay', async () => {
    const postBuild = {
      substituteFrom: from('ConfigMap/first', 'ConfigMap/second', 'Secret/hidden'),
      substitute: { D: 'literal' },
    };
    // The settings themselves wait for a Secret that never turns up.
    const settings = { postBuild: { substituteFrom: from('Secret/by-hand') } };
    const root = repository({
      'clusters/lab/all.yaml': yaml(
        kustomization('apps', { postBuild }),
        kustomization('settings', settings),
      ),
      'settings/all.yaml': yaml(
        configMap('first', { A: 'first', D: 'first' }),
        configMap('second', { A: 'second' }),
        encrypted('hidden', 'B'),
      ),
      'apps/shown.yaml': yaml(shown),
    });
    for (const run of ['cold', 'warm']) {
      const { data, errors } = await deployed(root);
      const expected = { a: 'second', b: '${B}', c: 'x', d: 'literal', e: '${B:=b}' };
      expect([data('shown'), errors], run).toEqual([expected, []]);
    }
  });

  test('stay as written, or take their default, if their source is not here', async () => {
    const postBuild = { substituteFrom: from('Secret/by-hand'), substitute: { A: 'a' } };
    const { data, units } = await deployed(clusterWith([shown], { postBuild }));
    expect(data('shown')).toEqual({ a: 'a', b: '${B}', c: 'x${C}', d: 'd', e: 'b' });
    expect(units[0].hasVariables).toBe(true);
  });

  test('may come from the unit that a bootstrapped cluster deploys itself with', async () => {
    const postBuild = { substituteFrom: from('ConfigMap/settings') };
    const { data, errors, units } = await deployed(
      repository({
        ...CHART_FILES,
        'cluster/flux-system/kustomization.yaml': yaml({ resources: ['sync.yaml'] }),
        'cluster/flux-system/sync.yaml': yaml(
          source('GitRepository', 'flux-system', { url: URL }),
          kustomization('flux-system', { path: './cluster', postBuild }),
        ),
        'cluster/settings.yaml': yaml(configMap('settings', { A: 'own' })),
        'cluster/web.yaml': yaml(release('web', { ...localChart, values: { a: '${A}' } })),
      }),
    );
    expect([data('web').values, errors]).toEqual(['{"a":"own"}', []]);
    expect(units.map(({ path }) => path).sort()).toEqual(['charts/web', 'cluster']);
  });

  test.each([
    ['lie beside a loose Kustomization', {}],
    [
      'lie in the folder that a FluxInstance syncs',
      {
        'bootstrap/flux.yaml': yaml(
          object('fluxcd.controlplane.io/v1', 'FluxInstance', 'flux', {
            spec: { sync: { kind: 'GitRepository', url: URL, path: 'clusters/lab' } },
          }),
        ),
      },
    ],
  ])('may %s', async (_, files) => {
    const postBuild = { substituteFrom: from('ConfigMap/settings') };
    const { data, objects, errors, units } = await deployed(
      repository({
        ...files,
        'clusters/lab/apps.yaml': yaml(kustomization('apps', { postBuild })),
        'clusters/lab/config/settings.yaml': yaml(configMap('settings', { A: 'lab' })),
        'clusters/other/settings.yaml': yaml(configMap('settings', { A: 'other' })),
        'apps/shown.yaml': yaml(shown),
      }),
    );
    expect([data('shown').a, errors]).toEqual(['lab', []]);
    expect(objects.filter(({ metadata }) => metadata.name === 'settings')).toHaveLength(1);
    expect(units).toHaveLength(1 + Object.keys(files).length);
  });

  test('from a plain Secret are filled in, and reach no cache', async () => {
    const password = 'correct-horse-battery';
    const root = repository({
      ...CHART_FILES,
      'clusters/lab/all.yaml': yaml(
        secret('plain', { A: password }),
        kustomization('apps', { postBuild: { substituteFrom: from('Secret/plain') } }),
      ),
      'apps/web.yaml': yaml(release('web', { ...localChart, values: { a: '${A}' } })),
    });
    expect((await deployed(root)).data('web').values).toContain(password);
    expect(JSON.stringify(readFiles(join(root, '.git/ws-shared')))).not.toContain(password);
  });

  test('that are unknown never fail a chart', async () => {
    const values = { port: '${PORT}' };
    const postBuild = { substituteFrom: from('Secret/by-hand') };
    const { errors, unseen } = await deployed(
      clusterWith([release('web', { ...localChart, values })], { postBuild }),
    );
    expect(errors).toEqual([]);
    expect(unseen).toEqual([]);
  });

  test('take their defaults with no variable set, if the strategy is Always', async () => {
    const postBuild = { substituteStrategy: 'Always' };
    expect((await deployed(clusterWith([shown], { postBuild }))).data('shown').d).toBe('d');
  });

  test('may be added by a webhook that mutates Kustomizations', async () => {
    const rules = [{ apiGroups: ['kustomize.toolkit.fluxcd.io'], resources: ['kustomizations'] }];
    const webhook = object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', 'a', {
      webhooks: [{ rules }],
    });
    const { data, units } = await deployed(clusterWith([shown, webhook]));
    expect([data('shown').a, units[0].hasVariables]).toEqual(['${A}', true]);
  });

  test('are refused quickly when they nest without end', () => {
    expect(() => substitute('${A:='.repeat(100_000), () => '')).toThrow('cannot read');
  });
});

describe('sources', () => {
  test('of another repository are unseen, and a missing path is an error', async () => {
    const elsewhere = { sourceRef: { kind: 'GitRepository', name: 'other' } };
    const { errors, unseen } = await deployed(
      repository({
        'clusters/lab/a.yaml': yaml(kustomization('gone')),
        'clusters/lab/b.yaml': yaml(
          kustomization('deploy', elsewhere),
          source('GitRepository', 'other', { url: 'https://git.example.com/other.git' }),
        ),
      }),
    );
    expect(errors).toEqual([expect.stringMatching(/^clusters\/lab\/a.yaml:7 .*gone/)]);
    expect(unseen).toContain(
      'clusters/lab/b.yaml:7 ./deploy comes from https://git.example.com/other.git',
    );
  });

  test.each([
    [{}, {}, ['a', 'b']],
    [{ '.sourceignore': '.sops.yaml\n/apps/b.yaml\n' }, {}, ['a']],
    [{ '.sourceignore': '*.yaml\n', 'apps/.sourceignore': '!b.yaml\n' }, {}, ['b']],
    [{}, { ignore: '/*\n!/apps/\n.sops.yaml\na.yaml\n' }, ['b']],
  ])('leave out what %j and %j ignore', async (files, spec, expected) => {
    const { data, errors } = await deployed(
      repository({
        ...files,
        'clusters/lab/all.yaml': yaml(
          source('GitRepository', 'flux-system', { url: URL, ...spec }),
          kustomization('apps'),
        ),
        'apps/.sops.yaml': 'creation_rules: []\n',
        'apps/a.yaml': yaml(configMap('a', {})),
        'apps/b.yaml': yaml(configMap('b', {})),
      }),
    );
    expect([['a', 'b'].filter(data), errors]).toEqual([expected, []]);
  });

  test('may be an artifact of the folder that holds the root, whose patches then apply', async () => {
    const sourceRef = { kind: 'OCIRepository', name: 'flux-system' };
    const patches = [{ patch: yaml(configMap('a', { patched: 'yes' })) }];
    const { data, unseen } = await deployed(
      repository({
        'kubernetes/clusters/lab/apps.yaml': yaml(kustomization('apps', { sourceRef, patches })),
        'kubernetes/apps/a.yaml': yaml(configMap('a', {})),
      }),
    );
    expect([data('a'), unseen]).toEqual([{ patched: 'yes' }, []]);
  });

  test.each([true, false])('need recurseSubmodules for a submodule: %s', async (isOn) => {
    const { errors } = await deployed(
      repository({
        '.gitmodules': '[submodule "base"]\n\tpath = vendor/base\n\turl = ../base\n',
        'clusters/lab/all.yaml': yaml(
          source('GitRepository', 'flux-system', { url: URL, recurseSubmodules: isOn }),
          kustomization('apps'),
        ),
        'apps/kustomization.yaml': yaml({ resources: ['../vendor/base/a.yaml'] }),
        'vendor/base/a.yaml': yaml(configMap('a', {})),
      }),
    );
    expect(errors).toEqual(isOn ? [] : [expect.stringContaining('the submodule vendor/base')]);
  });
});

test('an application that the overlay does not pick is no root', async () => {
  const application = (name) => ({
    [`base/${name}/ks.yaml`]: yaml(kustomization(name, { path: `./base/${name}/app` })),
    [`base/${name}/app/a.yaml`]: yaml(configMap(name, {})),
  });
  const { data } = await deployed(
    repository({
      'clusters/lab/apps.yaml': yaml(kustomization('apps')),
      'apps/kustomization.yaml': yaml({ resources: ['../base/shop/ks.yaml'] }),
      ...application('shop'),
      ...application('old'),
    }),
  );
  expect(['shop', 'old'].filter(data)).toEqual(['shop']);
});

describe('a HelmRelease', () => {
  test('takes values in order, and is post-rendered', async () => {
    const patch = yaml(configMap('any', { patched: 'yes' }));
    const { objects, errors } = await deployed(
      clusterWith([
        configMap('values', { 'values.yaml': 'a: map\nb: map\nc: map', port: '80', id: '"7"' }),
        release('web', {
          ...localChart,
          targetNamespace: 'shop',
          valuesFrom: [
            { kind: 'ConfigMap', name: 'values' },
            { kind: 'ConfigMap', name: 'values', valuesKey: 'port', targetPath: 'port' },
            { kind: 'ConfigMap', name: 'values', valuesKey: 'id', targetPath: 'c' },
            { kind: 'ConfigMap', name: 'values', valuesKey: 'gone', optional: true },
          ],
          values: { b: 'inline' },
          postRenderers: [{ kustomize: { patches: [{ target: { kind: 'ConfigMap' }, patch }] } }],
          commonMetadata: { labels: { team: 'shop' } },
        }),
      ]),
    );
    expect(errors).toEqual([]);
    expect(objects.find(({ metadata }) => metadata.name === 'shop-web')).toMatchObject({
      metadata: { namespace: 'shop', labels: { team: 'shop' } },
      data: { values: '{"a":"map","b":"inline","c":"7","port":80}', patched: 'yes' },
    });
  });

  test('lets a target path win only where Flux does, and drops the defaults for valuesFiles', async () => {
    const at = (targetPath, more = {}) => ({
      kind: 'ConfigMap',
      name: 'one',
      valuesKey: 'text',
      targetPath,
      ...more,
    });
    const layer = { kind: 'ConfigMap', name: 'one' };
    const values = { top: 'inline', map: { key: 'inline' } };
    const spec = { ...localChart.chart.spec, valuesFiles: ['./charts/web/gone.yaml'] };
    const { data, errors } = await deployed(
      clusterWith([
        configMap('one', { text: 'set', commas: '{a, b}\\', 'values.yaml': 'map: { key: layer }' }),
        release('first', { ...localChart, values, valuesFrom: [at('map.key'), at('top')] }),
        release('second', { ...localChart, values, valuesFrom: [at('a'), at('map.key')] }),
        release('copied', { ...localChart, values, valuesFrom: [layer, at('map.key')] }),
        release('later', { ...localChart, valuesFrom: [at('map.key'), layer] }),
        release('literal', {
          chart: { spec: { ...spec, ignoreMissingValuesFiles: true } },
          valuesFrom: [at('b', { valuesKey: 'commas', literal: true })],
        }),
      ]),
    );
    const names = ['first', 'second', 'copied', 'later', 'literal'];
    expect([errors, ...names.map((name) => JSON.parse(data(name).values))]).toEqual([
      [],
      { a: 'chart', top: 'inline', map: { key: 'set' } },
      { a: 'set', ...values },
      { a: 'chart', ...values },
      { a: 'chart', map: { key: 'layer' } },
      { b: '{a, b}\\' },
    ]);
  });

  test('is partial with encrypted values, and fails on a key that is missing', async () => {
    const { data, errors, unseen } = await deployed(
      clusterWith([
        encrypted('hidden', 'values.yaml'),
        configMap('empty', {}),
        release('partial', { ...localChart, valuesFrom: from('Secret/hidden') }),
        release('wrong', { ...localChart, valuesFrom: from('ConfigMap/empty') }),
      ]),
    );
    expect(data('partial').values).toBe('{"a":"chart"}');
    expect(unseen.join()).toContain('the Secret hidden, which is encrypted');
    expect(errors).toEqual([expect.stringContaining('the ConfigMap empty has no key values.yaml')]);
  });

  test('names its chart through each kind of source', async () => {
    const chartRef = (kind, name) => ({ chartRef: { kind, name } });
    const spec = {
      chart: 'web',
      version: '1.x',
      sourceRef: { kind: 'HelmRepository', name: 'oci' },
    };
    const { units } = await deployed(
      clusterWith([
        source('HelmRepository', 'oci', { type: 'oci', url: 'oci://example.com/charts' }),
        source('OCIRepository', 'one', { url: 'oci://example.com/a/web', ref: { tag: '2.0.0' } }),
        source('HelmChart', 'two', spec),
        release('a', chartRef('OCIRepository', 'one')),
        release('b', chartRef('HelmChart', 'two')),
        release('c'.repeat(60), { chart: { spec } }),
      ]),
    );
    const inRepository = { repository: 'oci://example.com/charts', name: 'web', version: '1.x' };
    expect(units.filter((unit) => unit.source.chart).map((unit) => unit.source)).toMatchObject([
      { chart: { repository: 'oci://example.com/a', name: 'web', version: '2.0.0' } },
      { chart: inRepository },
      { chart: inRepository, releaseName: expect.stringMatching(/^c{40}-[\da-f]{12}$/) },
    ]);
  });
});

test('a ResourceSet deploys its templates for each input, and names what it cannot know', async () => {
  const operated = (kind, name, spec) => object('fluxcd.controlplane.io/v1', kind, name, { spec });
  const { data, objects, errors, unseen } = await deployed(
    repository({
      'clusters/lab/apps.yaml': yaml(kustomization('apps')),
      'apps/all.yaml': yaml(
        operated('ResourceSetInputProvider', 'fixed', {
          type: 'Static',
          defaultValues: { name: 'blog', sizes: [3] },
        }),
        operated('ResourceSetInputProvider', 'branches', { type: 'GitHubBranch' }),
        operated('ResourceSet', 'all-pairs', {
          inputStrategy: { name: 'Permute' },
          inputs: [{ name: 'pair' }],
          inputsFrom: [{ name: 'fixed' }],
          resources: [configMap('<< inputs.all_pairs.name >>-<< inputs.fixed.name >>', {})],
        }),
        operated('ResourceSet', 'sites', {
          inputs: [{ name: 'shop', sizes: [1, 2] }],
          inputsFrom: [{ name: 'fixed' }, { name: 'branches' }],
          resources: [
            kustomization('<< inputs.name >>'),
            configMap('once', { by: '<< inputs.provider.name >>', helm: '{{ .a }}' }),
          ],
          resourcesTemplate: `<<- range $size := inputs.sizes >>
---
apiVersion: v1
kind: ConfigMap
metadata: { name: << inputs.name >>-<< $size >>, namespace: flux-system }
data: { size: << $size | quote >> }
<<- end >>`,
        }),
      ),
      'shop/a.yaml': yaml(configMap('shop', {})),
      'blog/a.yaml': yaml(configMap('blog', {})),
    }),
  );
  const names = objects.filter(({ kind }) => kind === 'ConfigMap').map((one) => one.metadata.name);
  expect(names.sort()).toEqual(['blog', 'blog-3', 'once', 'pair-blog', 'shop', 'shop-1', 'shop-2']);
  expect([data('once'), data('shop-2'), errors]).toEqual([
    { by: 'sites', helm: '{{ .a }}' },
    { size: '2' },
    [],
  ]);
  expect(unseen).toEqual([
    expect.stringContaining('only the cluster knows what its providers give'),
  ]);
});

test("a HelmRelease and k3s's HelmChart are rendered from a chart repository", async ({
  onTestFinished,
}) => {
  const charts = await startChartRepository(tempDir({ ...CHART, 'prod.yaml': 'b: prod' }));
  onTestFinished(charts.stop);
  const k3s = (kind, spec) => object('helm.cattle.io/v1', kind, 'k3s', { spec }, 'kube-system');
  const chart = { chart: 'web', version: '1.0.0' };
  const root = clusterWith([
    source('HelmRepository', 'charts', { url: charts.url }),
    release('flux', { chart: { spec: { ...chart, sourceRef: from('HelmRepository/charts')[0] } } }),
    release('prod', {
      chart: {
        spec: { ...chart, sourceRef: from('HelmRepository/charts')[0], valuesFiles: ['prod.yaml'] },
      },
    }),
    k3s('HelmChart', {
      ...chart,
      repo: charts.url,
      valuesContent: 'a: own\nb: own\nc: own\n',
      set: { c: 'x,1', d: 'true', port: 80 },
    }),
    k3s('HelmChartConfig', { valuesContent: 'b: config\nc: config\n' }),
  ]);
  const { data } = await deployed(root, { offline: false });
  expect(data('flux')).toEqual({ values: '{"a":"chart"}', namespace: 'flux-system' });
  expect(data('prod').values).toBe('{"b":"prod"}');
  expect(data('k3s')).toEqual({
    values: '{"a":"own","b":"config","c":"x,1","d":true,"port":80}',
    namespace: 'kube-system',
  });
});
