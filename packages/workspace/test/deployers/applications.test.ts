import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, toYaml } from '@ws-shared/manifests';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { FilesOnDisk } from '../../src/files/on-disk.js';
import {
  application,
  chart,
  configMap,
  ingress,
  INGRESS_TEMPLATE,
  object,
  opened,
} from '../repositories.js';

const BASE = {
  'base/kustomization.yaml': { namePrefix: 'own-', resources: ['all.yaml'] },
  'base/all.yaml': ingress('web', 'base.example.com'),
};
const hostPatch = (value) => ({
  target: { kind: 'Ingress' },
  patch: toYaml([{ op: 'replace', path: '/spec/rules/0/host', value }]),
});
const host = (name) => ({ ingress: { host: `${name}.example.com` } });
const quoted = ({ problems, quote }) =>
  problems.map((problem) => `${quote(problem)} | ${problem.message}`);

describe('kustomize', () => {
  it("applies the Application's overrides in a copy, and finds their lines", async () => {
    const kustomize = {
      namePrefix: 'a-',
      patches: [hostPatch('a.example.com')],
      components: ['../part'],
    };
    const { hosts, hostAt, named, root } = await opened({
      'root.yaml': [application('a', { path: 'base', kustomize }), application('b', 'base')],
      'part/kustomization.yaml': {
        kind: 'Component',
        apiVersion: 'kustomize.config.k8s.io/v1alpha1',
        resources: ['map.yaml'],
      },
      'part/map.yaml': configMap('map'),
      ...BASE,
    });
    expect(hosts).toEqual(['a/a-web a.example.com', 'b/own-web base.example.com']);
    expect(named('ConfigMap', 'a-map')).toBeDefined();
    expect(await hostAt('a-web')).toBe('root.yaml: value: a.example.com');
    expect(await hostAt('own-web')).toBe('base/all.yaml: - host: base.example.com');
    expect(readFileSync(join(root, 'base/kustomization.yaml'), 'utf8')).toBe(
      toYaml(BASE['base/kustomization.yaml']),
    );
  });

  it("reads .argocd-source files, the Application's own last", async () => {
    const { hosts } = await opened({
      'root.yaml': [application('a', 'base'), application('b', 'base')],
      'base/.argocd-source.yaml': { path: 'elsewhere', kustomize: { namePrefix: 'all-' } },
      'base/.argocd-source-b.yaml': { kustomize: { namePrefix: 'b-' } },
      ...BASE,
    });
    expect(hosts).toEqual(['a/all-web base.example.com', 'b/b-web base.example.com']);
  });

  it('blames the Application for its own faults', async () => {
    const result = await opened({
      'root.yaml': [
        application('a', { path: 'base', kustomize: { components: ['../gone'] } }),
        application('b', {
          path: 'base',
          kustomize: { patches: [{ patch: toYaml(configMap('absent')) }] },
        }),
        application('c', '../outside'),
        application('d', {
          path: 'base',
          kustomize: { namePrefix: 'x' },
          helm: { releaseName: 'x' },
        }),
      ],
      ...BASE,
    });
    expect(quoted(result)).toEqual([
      'root.yaml: components: | the component gone of Application a does not exist',
      'root.yaml: kustomize: | this patch is for ConfigMap absent, which is not among the resources',
      'root.yaml: path: ../outside | ../outside leads out of the repository',
      'root.yaml: source: | this source has both kustomize and helm settings',
    ]);
  });

  it.each([
    [undefined, [/Argo CD refuses by default/]],
    [{}, [/builds with Helm switched off/, /load restrictor/]],
    [{ 'kustomize.buildOptions': '--enable-helm' }, [/load restrictor/]],
    [{ 'kustomize.buildOptions': '--enable-helm\n--load-restrictor LoadRestrictionsNone' }, []],
  ])('builds with the options of an argocd-cm with %j', async (data, expected) => {
    const { problems } = await opened({
      'root.yaml': [application('a', 'a'), application('b', 'b')],
      'a/kustomization.yaml': { helmCharts: [{ name: 'c' }] },
      ...chart('a/charts/c', { 'map.yaml': toYaml(configMap('map')) }),
      'b/kustomization.yaml': { resources: ['../map.yaml'] },
      'map.yaml': configMap('map'),
      ...(data && { 'install/cm.yaml': configMap('argocd-cm', data) }),
    });
    expect(problems.map(({ message }) => message)).toEqual(
      expected.map((one) => expect.stringMatching(one)),
    );
  });

  it('builds what a plugin wraps as a guess, and leaves any other plugin unseen', async () => {
    const plugin = { name: 'envsubst' };
    const { hosts, unseen, problems } = await opened({
      'root.yaml': ['base', 'broken', 'cue'].map((path) => application(path, { path, plugin })),
      'broken/kustomization.yaml': { resources: ['made-by-the-plugin.yaml'] },
      'cue/main.cue': '',
      ...BASE,
    });
    expect([hosts.length, problems]).toEqual([1, []]);
    expect(unseen.map(({ unit, cause }) => `${unit} ${cause}`)).toEqual([
      'base partial',
      'broken skipped',
      'root.yaml generator',
    ]);
  });
});

describe('Helm', () => {
  const CHART = {
    ...chart('web', { 'ingress.yaml': INGRESS_TEMPLATE }),
    'web/values.yaml': host('chart'),
  };

  it('lets each way to give values win in turn, and finds it', async () => {
    const valueFiles = ['$own/values/file.yaml'];
    const settings = {
      chart: {},
      file: { valueFiles },
      glob: { valueFiles: ['/values/*.yaml', 'absent.yaml'], ignoreMissingValueFiles: true },
      text: { valueFiles, values: toYaml(host('text')) },
      object: { values: toYaml(host('unused')), valuesObject: host('object') },
      set: {
        valuesObject: host('unused'),
        parameters: [{ name: 'ingress.host', value: '$ARGOCD_APP_NAME.example.com' }],
      },
    };
    const { hosts, hostAt } = await opened({
      'root.yaml': Object.entries(settings).map(([name, helm]) =>
        application(name, [{ path: 'web', helm }, { ref: 'own' }]),
      ),
      'values/file.yaml': host('file'),
      'values/glob.yaml': host('glob'),
      ...CHART,
    });
    const names = Object.keys(settings);
    expect(hosts).toEqual(names.toSorted().map((name) => `${name}/${name} ${name}.example.com`));
    expect(await Promise.all(names.map(hostAt))).toEqual([
      'web/values.yaml: host: chart.example.com',
      'values/file.yaml: host: file.example.com',
      'values/glob.yaml: host: glob.example.com',
      'root.yaml: host: text.example.com',
      'root.yaml: host: object.example.com',
      'root.yaml: value: $ARGOCD_APP_NAME.example.com',
    ]);
  });

  it('renders a local dependency, and points into a template for what that spells', async () => {
    const dependencies = [
      { name: 'web', version: '1.0.0', repository: 'file://../web', alias: 'front' },
    ];
    const { hosts, hostAt, root } = await opened({
      'root.yaml': application('shop', 'umbrella'),
      ...chart(
        'umbrella',
        { 'own.yaml': toYaml(ingress('own', 'own.example.com')) },
        { dependencies },
      ),
      'umbrella/values.yaml': { front: host('front') },
      ...CHART,
    });
    expect(hosts.toSorted()).toEqual(['shop/own own.example.com', 'shop/shop front.example.com']);
    expect(await hostAt('own')).toBe('umbrella/templates/own.yaml: - host: own.example.com');
    expect(await hostAt('shop')).toBe('umbrella/values.yaml: host: front.example.com');
    expect(readdirSync(join(root, 'umbrella'))).not.toContain('charts');
  });

  it('reports a missing values file, an unknown ref and a refused value at their lines', async () => {
    const schema = { properties: { replicas: { type: 'integer' } } };
    const result = await opened({
      'root.yaml': [
        application('a', { path: 'web', helm: { valueFiles: ['valeus.yaml'] } }),
        application('b', { path: 'web', helm: { valueFiles: ['$nope/values.yaml'] } }),
        application('c', { path: 'web', helm: { valuesObject: { replicas: 'two' } } }),
      ],
      'web/values.schema.json': JSON.stringify(schema),
      ...CHART,
    });
    expect(quoted(result)).toEqual([
      'root.yaml: - $nope/values.yaml | no source has "ref: nope"',
      'root.yaml: - valeus.yaml | the values file web/valeus.yaml of Application a does not exist',
      expect.stringMatching(/^root.yaml: replicas: two \| replicas: .*integer/),
    ]);
  });

  it('cannot tell whether a chart fails that demands a custom API', async () => {
    const demand =
      '{{ if not (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1") }}{{ fail "Deploy monitoring.coreos.com/v1 first" }}{{ end }}';
    const { problems, unseen } = await opened({
      'root.yaml': application('a', 'a'),
      ...chart('a', { 'monitor.yaml': demand }),
    });
    expect(problems).toEqual([]);
    expect(unseen).toMatchObject([
      { reason: expect.stringContaining('demands monitoring.coreos.com/v1') },
    ]);
  });

  it('tells a chart the kinds that the cluster has', async () => {
    const asked = [
      'networking.k8s.io/v1/Ingress',
      'traefik.io/v1alpha1/Middleware',
      'cert-manager.io/v1',
      'example.com/v1',
    ];
    const lines = asked.map(
      (version, index) => `  k${index}: "{{ .Capabilities.APIVersions.Has "${version}" }}"\n`,
    );
    const { workspace } = await opened({
      'root.yaml': [application('a', 'a/overlays/lab'), application('more', 'more')],
      ...chart('a/overlays/lab', {
        'map.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: map}\ndata:\n${lines.join('')}`,
      }),
      'more/middleware.yaml': object('traefik.io/v1alpha1', 'Middleware', 'zip'),
      'ws-shared.yaml': { environments: { lab: { apiVersions: ['example.com/v1'] } } },
    });
    const [{ text }] = (await workspace.fullOutput([workspace.unit('a/overlays/lab')])).values();
    expect(parseYaml(text, '')).toEqual([
      configMap('map', { k0: 'true', k1: 'true', k2: 'false', k3: 'true' }, { namespace: 'a' }),
    ]);
  });
});

describe('directories', () => {
  const FILES = {
    'app/a.yaml': configMap('a'),
    'app/b.json': JSON.stringify(configMap('b')),
    'app/deep/c.yml': object('v1', 'List', undefined, { items: [configMap('c')] }),
    'app/.hidden/d.yaml': configMap('d'),
    'app/values.yaml': 'replicas: [',
    'app/skipped.yaml': `# +argocd:skip-file-rendering\n${toYaml(configMap('skipped'))}`,
    'app/local.yaml': configMap('ignored'),
    '.gitignore': 'local.yaml',
  };

  it.each([
    [{}, 'a b'],
    [{ recurse: true }, 'd a b c'],
    [{ recurse: true, include: '*.yml' }, 'c'],
    [{ recurse: true, exclude: '{deep/*,?.json}' }, 'd a'],
  ])('reads %j', async (directory, names) => {
    const { workspace } = await opened({
      'root.yaml': application('a', { path: 'app', directory }),
      ...FILES,
    });
    const { resources } = workspace.output({ id: 'app' });
    expect(resources.map(({ resource }) => resource.metadata.name).join(' ')).toBe(names);
  });

  it('fails on a folder that may not be read', async () => {
    // Tests may run as root, whom no file mode stops.
    const { list } = FilesOnDisk.prototype;
    const spy = vi.spyOn(FilesOnDisk.prototype, 'list').mockImplementation(function (folder) {
      return folder === 'app/deep' ? undefined : list.call(this, folder);
    });
    onTestFinished(() => spy.mockRestore());
    const { workspace } = await opened({
      'root.yaml': application('a', { path: 'app', directory: { recurse: true } }),
      ...FILES,
    });
    expect(workspace.output({ id: 'app' }).problems).toMatchObject([
      { file: 'app/deep', message: 'may not be read' },
    ]);
  });

  it('fills in namespaces, but not for cluster-wide kinds', async () => {
    const crd = { spec: { group: 'example.com', scope: 'Cluster', names: { kind: 'Planet' } } };
    const { workspace } = await opened({
      'root.yaml': application('shop', 'app'),
      'app/all.yaml': [
        configMap('plain'),
        configMap('placed', {}, { namespace: 'other' }),
        object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'role', {}, { namespace: 'other' }),
        object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'planets.example.com', crd),
        object('example.com/v1', 'Planet', 'mars'),
      ],
    });
    const namespaces = workspace
      .output({ id: 'app' })
      .resources.map(({ resource }) => resource.metadata.namespace);
    expect(namespaces).toEqual(['shop', 'other', undefined, undefined, undefined]);
  });

  it('refuses a broken manifest, and says that jsonnet is unseen', async () => {
    const { problems, unseen } = await opened({
      'root.yaml': [application('a', 'a'), application('b', 'b')],
      'a/broken.yaml': `${toYaml(configMap('a'))}  - x\n`,
      'b/main.jsonnet': '[]',
    });
    expect(problems).toMatchObject([
      { file: 'a/broken.yaml', message: expect.stringContaining('not valid YAML') },
    ]);
    expect(unseen).toMatchObject([
      { cause: 'build-failed' },
      { cause: 'generator', file: 'b/main.jsonnet' },
    ]);
  });
});
