import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { startChartRepository } from '@ws-shared/test-cluster';
import { createRepo, git, tempDir, writeFiles } from '@ws-shared/testkit';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { validate } from '../../src/index.js';

const REPO_URL = 'https://git.example.com/lab.git';

/** Version 2 reads `service.spec.type` where version 1 read `service.type`. */
const web = (folder, major) => ({
  [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: web\nversion: ${major}.0.0\n`,
  [`${folder}/values.yaml`]: toYaml({
    replicas: 1,
    service: major === 1 ? { type: 'A' } : { spec: { type: 'A' } },
    metrics: { enabled: false, labels: { a: 'b' } },
    settings: { known: 1 },
  }),
  // Neither the helper's name nor its field is the key `service.type`.
  [`${folder}/templates/_helpers.tpl`]: '{{ define "web.service" }}{{ .type }}{{ end }}',
  [`${folder}/templates/all.yaml`]: `apiVersion: v1
kind: ConfigMap
metadata: { name: {{ .Release.Name }} }
data:
  random: {{ randAlphaNum 16 | quote }}
  replicas: {{ .Values.replicas | quote }}
  type: {{ .Values.service.${major === 1 ? '' : 'spec.'}type }}
  computed: {{ index .Values.settings (print "un" "declared") | quote }}
  {{- if .Values.metrics.enabled }}
  interval: {{ .Values.metrics.interval }}
  labels: {{ toYaml .Values.metrics.labels | quote }}
  {{- end }}
`,
});

/** The chart does not declare these, but only `legacy` is dead. */
const STANDING = {
  settings: { undeclared: 'read' },
  metrics: { interval: '5s', labels: { more: 'x' } },
  global: { any: 1 },
  legacy: true,
};

let server;
beforeAll(async () => {
  const folder = tempDir({ ...web('one', 1), ...web('two', 2) });
  server = await startChartRepository(join(folder, 'one'), join(folder, 'two'));
});
afterAll(() => server.stop());

const object = (apiVersion, kind, name, spec) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'argocd' },
  spec,
});
const application = (name, source) =>
  toYaml(
    object('argoproj.io/v1alpha1', 'Application', name, {
      project: 'default',
      source: { repoURL: REPO_URL, ...source },
      destination: { name: 'in-cluster', namespace: name },
    }),
  );

/** One release in each way that there is to give a chart its values. */
const releases = (version, values) => ({
  'root/argo.yaml': application('argo', {
    repoURL: server.url,
    chart: 'web',
    targetRevision: version,
    helm: { values: toYaml(values) },
  }),
  'root/flux.yaml': toYamlStream([
    object('source.toolkit.fluxcd.io/v1', 'HelmRepository', 'all', { url: server.url }),
    object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'flux', {
      chart: {
        spec: { chart: 'web', version, sourceRef: { kind: 'HelmRepository', name: 'all' } },
      },
      values,
    }),
  ]),
  'overlay/kustomization.yaml': toYaml({
    helmCharts: [
      { name: 'web', repo: server.url, version, releaseName: 'k', valuesFile: 'v.yaml' },
    ],
  }),
  'overlay/v.yaml': toYaml(values),
  'umbrella/Chart.yaml': toYaml({
    apiVersion: 'v2',
    name: 'umbrella',
    version: '1.0.0',
    dependencies: [{ name: 'web', alias: 'site', version, repository: server.url }],
  }),
  'umbrella/values.yaml': toYaml({ site: values }),
});
const FILES = ['overlay/v.yaml', 'root/argo.yaml', 'root/flux.yaml', 'umbrella/values.yaml'];

function repository(files) {
  const root = createRepo({
    'root/kustomization.yaml': 'resources: [argo.yaml, flux.yaml, umbrella.yaml]\n',
    'root/umbrella.yaml': application('umbrella', { path: 'umbrella' }),
    ...files,
  });
  git(root, 'remote', 'add', 'origin', REPO_URL);
  return root;
}

/** Each finding with the text of its line, in the order of their files. */
async function unused(root, options = {}) {
  const notices = [];
  const onNotice = (notice) => notices.push(notice);
  const { report, workspace } = await validate(root, { ...options, onNotice });
  const found = report.findings
    .filter(({ rule }) => rule === 'unused-value')
    .map((one) => ({ ...one, text: workspace.textOf(one.file).split('\n')[one.line - 1].trim() }))
    .sort((a, b) => a.file.localeCompare(b.file));
  return { found, notices, verdict: report.verdict };
}

test('a chart upgrade reports the keys that it leaves dead, and counts the old ones', async () => {
  const values = { ...STANDING, service: { type: 'B' } };
  const root = repository(releases('1.0.0', values));
  writeFiles(root, releases('2.0.0', values));
  const { found, notices } = await unused(root, { base: 'HEAD' });
  expect(found).toMatchObject(
    FILES.map((file) => ({
      file,
      text: 'type: B',
      isNew: true,
      message: expect.stringMatching(/service\.type does nothing .* web from 1\.0\.0 to 2\.0\.0$/),
      fix: expect.stringMatching(/^Did you mean (?:site\.)?service\.spec\.type\?/),
    })),
  );
  expect(notices).toContainEqual(expect.stringMatching(/^4 values in the changed releases/));
});

test('a plain run reports misspelt keys, a change its own, and --verbose lists the rest', async () => {
  const root = repository(releases('1.0.0', { legacy: true, replica: 2 }));
  const plain = await unused(root);
  expect(plain.found).toMatchObject(FILES.map((file) => ({ file, text: 'replica: 2' })));

  writeFiles(root, { 'overlay/v.yaml': 'legacy: false\nreplica: 2\nx-port: &port 80\n' });
  const changed = await unused(root, { base: 'HEAD' });
  expect(changed.found.map(({ text, isNew }) => [text, isNew])).toEqual([
    ['legacy: false', true],
    ['replica: 2', false],
  ]);

  const { found } = await unused(root, { verbose: true });
  const listed = found.filter(({ listedOnly }) => listedOnly);
  expect(listed).toMatchObject(
    FILES.map((file) => ({ file, text: expect.stringMatching(/^legacy/) })),
  );
});

test('a file that two charts read is left alone, and a listed key fails no run', async () => {
  const helm = { valueFiles: ['/common.yaml'], parameters: [{ name: 'legacy', value: 'x' }] };
  const root = repository({
    'root/kustomization.yaml': 'resources: [a.yaml, b.yaml]\n',
    'root/umbrella.yaml': '',
    'root/a.yaml': application('a', { path: 'web', helm }),
    'root/b.yaml': application('b', { path: 'other', helm: { valueFiles: helm.valueFiles } }),
    'common.yaml': 'replica: 2\n',
    ...web('web', 1),
    'other/Chart.yaml': 'apiVersion: v2\nname: other\nversion: 1.0.0\n',
    'other/values.yaml': 'replica: 1\n',
    'other/templates/NOTES.txt': '{{ .Values.replica }}\n',
  });
  const { found, verdict } = await unused(root, { verbose: true, strict: true });
  expect(found).toMatchObject([{ file: 'root/a.yaml', text: 'value: x' }]);
  expect(verdict).toBe('pass');
});
