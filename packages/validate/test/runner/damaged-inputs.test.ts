import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { startChartRepository } from '@ws-shared/test-cluster';
import { createRepo, git, PROPERTY_SEED, tempDir, writeFiles } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { decide } from '../../src/verdict.js';
import { chart, configMap, overlay, reportOf } from './fixtures.js';

const repoURL = 'https://git.example.com/gitops.git';
const destination = { server: 'https://kubernetes.default.svc', namespace: 'default' };
const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
const object = (apiVersion, kind, namespace) => (name, spec) => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  spec,
});
const argo = (kind) => object('argoproj.io/v1alpha1', kind, 'argocd');
const flux = (group, kind) => (name, spec) =>
  object(
    `${group}.toolkit.fluxcd.io/${group === 'helm' ? 'v2' : 'v1'}`,
    kind,
    'flux-system',
  )(name, { interval: '1h', ...spec });
const application = (name, source) =>
  argo('Application')(name, { project: 'default', destination, source: { repoURL, ...source } });
const kustomization = (name, path) =>
  flux('kustomize', 'Kustomization')(name, { prune: true, sourceRef, path });
const RELEASED = configMap('{{ .Release.Name }}').replace(/['"]/g, '');
const CRD = toYaml({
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
        schema: { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object' } } } },
      },
    ],
  },
});

/** A file that something names can be missed. To remove one that is only listed is a plain change. */
const LISTED = ['a dangling link', 'not text', 'oversized', 'unparsable'];
const NAMED = [...LISTED, 'absent', 'a folder'];
const GONE = ['absent', 'a dangling link'];

/** Each part of a repository: its files, how each tool deploys it, and how its inputs can be damaged. */
const PARTS = {
  overlay: {
    files: () => ({
      ...overlay('site/base', { 'page.yaml': configMap('page') }),
      ...overlay(
        'site/lab',
        {},
        {
          namespace: 'default',
          resources: ['../base'],
          patches: [{ path: 'patch.yaml' }],
          configMapGenerator: [{ name: 'made', envs: ['made.env'] }],
        },
      ),
      'site/lab/patch.yaml': configMap('page', 'patched'),
      'site/lab/made.env': 'A=1\n',
    }),
    argo: () => [application('site', { path: 'site/lab' })],
    flux: () => [kustomization('site', 'site/lab')],
    inputs: {
      'site/lab': GONE,
      'site/lab/kustomization.yaml': LISTED,
      'site/base': GONE,
      'site/base/page.yaml': NAMED,
      'site/lab/patch.yaml': NAMED,
      'site/lab/made.env': [...GONE, 'a folder', 'oversized'],
    },
  },
  directory: {
    files: () => ({
      'plain/crd.yaml': CRD,
      'plain/widget.yml': toYaml(object('example.com/v1', 'Widget', 'default')('one', {})),
    }),
    argo: () => [application('plain', { path: 'plain' })],
    flux: () => [kustomization('plain', 'plain')],
    inputs: { plain: GONE, 'plain/crd.yaml': LISTED, 'plain/widget.yml': LISTED },
  },
  localChart: {
    files: () => ({ ...chart('charts/own', RELEASED), 'charts/own/lab-values.yaml': 'a: 1\n' }),
    argo: () => [
      application('own', { path: 'charts/own', helm: { valueFiles: ['lab-values.yaml'] } }),
    ],
    flux: () => [
      flux('helm', 'HelmRelease')('own', {
        chart: {
          spec: { chart: 'charts/own', sourceRef, valuesFiles: ['charts/own/lab-values.yaml'] },
        },
      }),
    ],
    inputs: {
      'charts/own/Chart.yaml': NAMED,
      'charts/own/templates/all.yaml': LISTED,
      'charts/own/lab-values.yaml': NAMED,
    },
  },
  remoteChart: {
    files: () => ({}),
    argo: (url) => [
      application('far', { repoURL: url, chart: 'faraway', targetRevision: '1.0.0' }),
    ],
    flux: (url) => [
      flux('source', 'HelmRepository')('far', { url }),
      flux('helm', 'HelmRelease')('far', {
        chart: {
          spec: {
            chart: 'faraway',
            version: '1.0.0',
            sourceRef: { kind: 'HelmRepository', name: 'far' },
          },
        },
      }),
    ],
    served: { 'index.yaml': 'faraway', 'faraway-1.0.0.tgz': 'faraway' },
  },
  remoteInOverlay: {
    files: (url) => ({
      ...overlay(
        'mixed',
        {},
        {
          namespace: 'default',
          resources: [`${url}/remote.yaml`],
          helmCharts: [
            {
              name: 'faraway',
              repo: url,
              version: '1.0.0',
              releaseName: 'mixed',
              valuesFile: 'mixed-values.yaml',
            },
          ],
        },
      ),
      'mixed/mixed-values.yaml': 'a: 1\n',
    }),
    argo: () => [application('mixed', { path: 'mixed' })],
    inputs: { 'mixed/mixed-values.yaml': NAMED },
    served: { 'remote.yaml': 'remote.yaml', 'faraway-1.0.0.tgz': 'faraway' },
  },
  generated: {
    files: () => ({
      'teams/blue/team.json': '{"folder": "blue"}\n',
      'blue/map.yaml': configMap('blue'),
      'blue/.argocd-source.yaml': 'directory: {recurse: true}\n',
    }),
    argo: () => [
      argo('ApplicationSet')('teams', {
        generators: [
          { git: { repoURL, revision: 'HEAD', files: [{ path: 'teams/*/team.json' }] } },
        ],
        template: {
          metadata: { name: '{{folder}}' },
          spec: application('', { path: '{{folder}}' }).spec,
        },
      }),
    ],
    inputs: {
      'teams/blue/team.json': LISTED,
      'blue/.argocd-source.yaml': LISTED,
      'cluster/generated.yaml': LISTED,
    },
  },
  root: {
    files: () => ({}),
    argo: () => [],
    flux: () => [],
    inputs: { 'cluster/directory.yaml': LISTED, 'start/root.yaml': LISTED },
  },
};

const ROOTS = {
  argo: [application('root', { path: 'cluster' })],
  flux: [
    flux('source', 'GitRepository')('flux-system', { url: repoURL, ref: { branch: 'main' } }),
    kustomization('root', 'cluster'),
  ],
};

function filesOf({ tool, parts, isKustomized }, url) {
  const names = [...new Set(['directory', ...parts])]
    .filter((name) => name !== 'root' && PARTS[name][tool])
    .sort();
  const deployers = Object.fromEntries(
    names.map((name) => [`${name}.yaml`, toYamlStream(PARTS[name][tool](url))]),
  );
  const cluster = overlay('cluster', deployers);
  if (!isKustomized) delete cluster['cluster/kustomization.yaml'];
  return Object.assign(
    { 'start/root.yaml': toYamlStream(ROOTS[tool]) },
    cluster,
    ...names.map((name) => PARTS[name].files(url)),
  );
}

const NOT_TEXT = Buffer.from([0x1f, 0x8b, 0x08, 0x00, 0xff, 0xc0, 0x00, 0x80]);
const PADDING = `#${' '.repeat(1022)}\n`.repeat(16 * 1024);

const DAMAGES = {
  absent: () => undefined,
  'a folder': (path) => mkdirSync(path),
  'a dangling link': (path) => symlinkSync('nowhere', path),
  'not text': (path) => writeFileSync(path, NOT_TEXT),
  oversized: (path, text) => writeFileSync(path, text + PADDING),
  unparsable: (path, text) => writeFileSync(path, `${text}\tkey: [\n`),
};
/** The status that the server answers with in place of a file. */
const REFUSALS = { absent: 404, unreachable: 403, unparsable: undefined };

const CASES = Object.entries(PARTS).flatMap(([part, { inputs = {}, served = {}, ...tools }]) =>
  ['argo', 'flux']
    .filter((tool) => tools[tool])
    .flatMap((tool) => [
      ...Object.entries(inputs).flatMap(([input, damages]) =>
        damages.map((damage) => ({ tool, part, input, damage })),
      ),
      ...Object.entries(served).flatMap(([input, name]) =>
        Object.keys(REFUSALS).map((damage) => ({ tool, part, input, damage, name })),
      ),
    ]),
);

/** Every case is tried, each among other parts that the seed picks. */
const anyLayout = fc.record({
  parts: fc.subarray(Object.keys(PARTS), { maxLength: 2 }),
  isKustomized: fc.boolean(),
});

it('never passes with a damaged input, and names it', { timeout: 600_000 }, async () => {
  const server = await startChartRepository(join(tempDir(chart('faraway', RELEASED)), 'faraway'));
  onTestFinished(server.stop);
  writeFiles(server.folder, { 'remote.yaml': configMap('remote') });
  const served = Object.fromEntries(
    readdirSync(server.folder).map((file) => [file, readFileSync(join(server.folder, file))]),
  );
  // All cases share one cache, so that a healthy result can be wrongly served.
  const root = createRepo();
  git(root, 'remote', 'add', 'origin', repoURL);
  let written = [];
  const layOut = (files) => {
    for (const folder of written) rmSync(join(root, folder), { recursive: true, force: true });
    written = [...new Set(Object.keys(files).map((path) => path.split('/')[0]))];
    writeFiles(root, files);
  };

  for (const tool of ['argo', 'flux']) {
    for (const isKustomized of [false, true]) {
      layOut(filesOf({ tool, parts: Object.keys(PARTS), isKustomized }, server.url));
      expect(await reportOf(root)).toMatchObject({
        verdict: 'pass',
        findings: [],
        unseen: [],
        setAside: [],
      });
    }
  }

  const layouts = fc.sample(anyLayout, { seed: PROPERTY_SEED, numRuns: CASES.length });
  const misses = [];
  for (const [index, { tool, part, input, damage, name }] of CASES.entries()) {
    const label = `${tool}: ${input} is ${damage}`;
    const { parts, isKustomized } = layouts[index];
    // A chart that is stored needs no server, so a refusal is met under an address of its own.
    const prefix = name ? `/${index}` : '';
    const files = filesOf({ tool, parts: [part, ...parts], isKustomized }, server.url + prefix);
    layOut(files);
    server.refuse = ({ url }) =>
      name && url === `${prefix}/${input}` ? REFUSALS[damage] : undefined;
    writeFiles(server.folder, served);
    if (name && damage === 'unparsable') DAMAGES.unparsable(join(server.folder, input), 'a: 1\n');
    if (!name) {
      rmSync(join(root, input), { recursive: true });
      DAMAGES[damage](join(root, input), files[input]);
    }

    const report = await reportOf(root);
    const errors = report.findings.filter(({ severity }) => severity === 'error');
    const said = JSON.stringify([
      errors.map(({ file, message }) => [file, message]),
      decide(report).gaps,
      report.setAside,
    ]);
    // Helm names a file from within its chart.
    const isNamed = said.includes(name ?? (part === 'localChart' ? basename(input) : input));
    if (report.verdict === 'pass' || !isNamed) misses.push(`${label}: ${report.verdict} ${said}`);
  }
  expect(misses).toEqual([]);
});
