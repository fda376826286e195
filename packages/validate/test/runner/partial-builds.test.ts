import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { tempDir } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { chart, configMap, ingress, overlay, reportOf } from './fixtures.js';
import { fluxKustomization, helmRelease, repository, URL } from './flux.js';

const REMOTE = 'https://files.example.com/remote.yaml';

/** For each unit whose name starts so: its status, then its errors. */
async function outcomes(root, start = '') {
  const { overlays, findings } = await reportOf(root, { offline: true });
  const errorsOf = (path) =>
    findings
      .filter(({ overlay, severity }) => overlay === path && severity === 'error')
      .map(({ file, line, message }) => ` | ${file}:${line} ${message}`);
  return Object.fromEntries(
    overlays
      .filter(({ path }) => path.startsWith(start))
      .map(({ path, status }) => [path.slice(start.length), status + errorsOf(path).join('')]),
  );
}

const matching = (patterns) =>
  Object.fromEntries(
    Object.entries(patterns).map(([name, pattern]) => [name, expect.stringMatching(pattern)]),
  );

it('excuses a partial kustomization only for what its remote input could have given', async () => {
  const map = { 'map.yaml': configMap('map') };
  const badHost = { 'web.yaml': ingress('a', '_.example.com') };
  const board = [{ name: 'board', files: [`board.json=${REMOTE}`] }];
  const patches = [{ patch: 'apiVersion: v1\nkind: Service\nmetadata: {name: other}' }];
  const replacements = [
    { source: { kind: 'Service', name: 'other' }, targets: [{ select: { kind: 'ConfigMap' } }] },
  ];
  const root = tempDir({
    ...overlay('missing', map, { resources: ['gone.yaml', REMOTE] }),
    ...overlay('unparsable', { 'bad.yaml': 'a: [' }, { resources: [REMOTE] }),
    ...overlay('twice', { ...map, 'copy.yaml': configMap('map') }, { resources: [REMOTE] }),
    ...overlay('large', map, { resources: [REMOTE] }),
    ...overlay('component', map, { components: [REMOTE] }),
    ...overlay('component-missing', map, { components: [REMOTE], resources: ['gone.yaml'] }),
    ...overlay('component-large', map, { components: [REMOTE] }),
    ...overlay('generator', badHost, { configMapGenerator: board }),
    ...overlay('generator-missing', map, {
      configMapGenerator: [{ name: 'board', files: [`a=${REMOTE}`, 'gone.json'] }],
    }),
    ...overlay('generator-patch', map, { configMapGenerator: board, patches }),
    ...overlay('generator-source', map, { configMapGenerator: board, replacements }),
    ...overlay('configurations', badHost, { configurations: [REMOTE] }),
    ...overlay('patch', map, { resources: [REMOTE], patches }),
    ...overlay('source', map, { resources: [REMOTE], replacements }),
    ...overlay('base-patch', {}, { resources: [REMOTE, 'base'] }),
    ...overlay('base-patch/base', map, { patches }),
  });
  for (const name of ['large', 'component-large'])
    truncateSync(join(root, name, 'map.yaml'), 2 ** 25);
  expect(await outcomes(root)).toEqual(
    matching({
      missing: /^failed \| missing\/kustomization.yaml:2 missing\/gone.yaml does not exist$/,
      unparsable: /^failed \| unparsable\/bad.yaml:\d .* not valid YAML/,
      twice: /^failed .* ConfigMap map is included twice/,
      large: /^failed \| large\/map.yaml.* larger than the limit/,
      component: /^skipped$/,
      'component-missing': /^failed .*gone.yaml does not exist$/,
      'component-large': /^failed .* larger than the limit/,
      generator: /^failed \| generator\/web.yaml/,
      'generator-missing': /^failed .*gone.json does not exist$/,
      'generator-patch': /^failed .* this patch is for Service other/,
      'generator-source': /^failed .* a replacement reads from Service other/,
      configurations: /^failed \| configurations\/web.yaml/,
      patch: /^passed$/,
      source: /^skipped$/,
      'base-patch': /^failed \| base-patch\/base\/.* this patch is for Service other/,
    }),
  );
});

it('refuses an oversized manifest in a directory that Argo CD reads', async () => {
  const root = repository({
    'root.yaml': toYaml({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'web', namespace: 'argocd' },
      spec: {
        project: 'default',
        source: { repoURL: URL, path: 'web' },
        destination: { server: 'https://kubernetes.default.svc', namespace: 'web' },
      },
    }),
    'web/small.yaml': configMap('small'),
    'web/large.yaml': configMap('large'),
  });
  truncateSync(join(root, 'web/large.yaml'), 2 ** 25);
  expect((await outcomes(root)).web).toMatch(/^failed \| web\/large.yaml.* larger than the limit/);
});

describe('a HelmRelease', () => {
  /** Each case is a chart of its own, with a release in a file of its own. */
  function releases(cases) {
    const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'by-hand' }] };
    const files = Object.entries(cases).map(([name, { template = '', files = {}, ...spec }]) => ({
      ...chart(`charts/${name}`, template),
      ...Object.fromEntries(
        Object.entries(files).map(([file, text]) => [`charts/${name}/${file}`, text]),
      ),
      [`apps/${name}.yaml`]: toYaml(helmRelease(name, `charts/${name}`, spec)),
    }));
    const cluster = toYamlStream([fluxKustomization('apps', 'apps', { postBuild })]);
    const root = repository(Object.assign({ 'clusters/lab/apps.yaml': cluster }, ...files));
    return outcomes(root, 'charts/');
  }

  const schema = (properties, more = {}) => JSON.stringify({ properties, ...more });
  const typed = {
    'values.schema.json': schema({
      port: { type: 'integer' },
      size: { type: 'integer' },
      either: { oneOf: [{ type: 'string' }, { properties: { on: { type: 'boolean' } } }] },
    }),
  };
  const removed = '{{ if .Values.redirectTo }}{{ fail "redirectTo was removed" }}{{ end }}';
  const dnsName = '{{ if not (regexMatch "^[a-z.]+$" .Values.host) }}{{ fail "bad" }}{{ end }}';
  const badHost = ingress('a', '_.example.com');

  it('is excused only for what a variable causes, and the rest of it is checked', async () => {
    const host = 'shop.${DOMAIN}';
    const found = await releases({
      other: { template: removed, values: { host, redirectTo: 'https' } },
      text: { template: `${dnsName}\n${badHost}`, values: { host } },
      restored: {
        template: `${dnsName}\n${ingress('b', 'HOST').replace('HOST', '_{{ .Values.host }}')}`,
        values: { host },
      },
      behind: {
        template: dnsName.replace('"bad"', '"bad host"') + removed,
        values: { host, redirectTo: 'https' },
      },
      number: {
        template: '{{ if lt (int .Values.count) 2 }}{{ fail "too few" }}{{ end }}',
        values: { count: '${COUNT}' },
      },
      choice: {
        template: '{{ if ne (toString .Values.mode) "ha" }}{{ fail "mode must be ha" }}{{ end }}',
        values: { mode: '${MODE}' },
      },
      schema: { files: typed, values: { port: '${PORT}', either: { on: '${ON}' } } },
      'schema-rest': { files: typed, template: badHost, values: { port: '${PORT}' } },
      'schema-other': { files: typed, values: { port: '${PORT}', size: 'big' } },
    });
    expect(found).toEqual(
      matching({
        other: /^failed \| apps\/other.yaml:9 .*redirectTo was removed$/,
        text: /^failed .*_\.example\.com/,
        restored: /^passed$/,
        behind: /^failed .*redirectTo was removed$/,
        number: /^skipped$/,
        choice: /^skipped$/,
        schema: /^passed$/,
        'schema-rest': /^failed [^|]*\|[^|]*_\.example\.com/,
        'schema-other': /^failed \| apps\/schema-other.yaml:9 size: got string, want integer$/,
      }),
    );
  });

  it('with values that we lack is excused only for what those could mend', async () => {
    const valuesFrom = [{ kind: 'Secret', name: 'by-hand' }];
    const closed = { 'values.schema.json': schema({}, { additionalProperties: false }) };
    const found = await releases({
      required: { valuesFrom, template: '{{ required "a password" .Values.password }}' },
      syntax: { valuesFrom, template: '{{ if }}' },
      unknown: { valuesFrom, files: closed, values: { typo: 1 } },
    });
    expect(found).toEqual(
      matching({ required: /^skipped$/, syntax: /^failed .*parse error/, unknown: /typo: addit/ }),
    );
  });

  it('has an error in its values at their line, for a subchart too', async () => {
    const subchart = (outer, name, files) => ({
      'Chart.yaml': toYaml({
        apiVersion: 'v2',
        name: outer,
        version: '1.0.0',
        dependencies: [{ name: 'sub', version: '1.0.0', alias: name }],
      }),
      'charts/sub/Chart.yaml': 'apiVersion: v2\nname: sub\nversion: 1.0.0\n',
      ...Object.fromEntries(
        Object.entries(files).map(([file, text]) => [`charts/sub/${file}`, text]),
      ),
    });
    const found = await releases({
      alias: { files: subchart('alias', 'db', typed), values: { port: 1, db: { port: 'x' } } },
      twin: { files: subchart('twin', 'twin', typed), values: { a: 1, twin: { port: 'x' } } },
      read: {
        files: subchart('read', 'db', { 'templates/a.yaml': '{{ .Values.auth.user }}' }),
        values: { a: 1, db: { auth: 'x' } },
      },
      broken: { files: { 'own.yaml': 'a: 1\nb: c: d\n' }, valuesFiles: ['charts/broken/own.yaml'] },
      list: { files: { 'own.yaml': '- a\n' }, valuesFiles: ['charts/list/own.yaml'] },
    });
    expect(found).toEqual(
      matching({
        alias: /^failed \| apps\/alias.yaml:10 db.port: got string, want integer$/,
        twin: /^failed \| apps\/twin.yaml:10 twin.port: got string, want integer$/,
        read: /^failed \| apps\/read.yaml:10 /,
        broken: /^failed \| charts\/broken\/own.yaml:2 .* not valid YAML/,
        list: /^failed \| charts\/list\/own.yaml:1 .* no map of values$/,
      }),
    );
  });
});

it('names the values file of a release that kustomize renders, and not its copy', async () => {
  const root = tempDir({
    'a/kustomization.yaml': 'helmCharts: [{name: c, valuesFile: own.yaml}]',
    'a/own.yaml': '- a\n',
    ...chart('a/charts/c', ''),
  });
  expect(await outcomes(root)).toEqual({ a: 'failed | a/own.yaml:1 own.yaml is no map of values' });
});
