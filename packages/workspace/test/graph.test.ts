import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { createRepo, tempDir, writeFiles } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { discover, Graph, openWorkspace } from '../src/index.js';
import { asFiles, chart as chartFiles } from './repositories.js';

const chart = (folder, template) => asFiles(chartFiles(folder, { 'all.yaml': template }));
const overlay = (folder, files, { resources = [], ...rest } = {}) =>
  asFiles({
    [`${folder}/kustomization.yaml`]: { resources: [...resources, ...Object.keys(files)], ...rest },
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text])),
  });

const inputsOf = (content, files = {}) =>
  new Graph(
    tempDir({
      'a/kustomization.yaml': typeof content === 'string' ? content : toYaml(content),
      ...files,
    }),
  ).inputsOf('a');
const paths = (references) =>
  references.map(({ path }) => path).filter((path) => path !== 'a/kustomization.yaml');
const builtin = (kind, settings) =>
  toYaml({ apiVersion: 'builtin', kind, metadata: { name: 'p' }, ...settings });

describe('inputs', () => {
  it.each([
    { resources: ['x'] },
    { Resources: ['./x'] },
    { bases: ['../a/x'] },
    { patches: [{ path: 'x' }, { patch: 'kind: A' }] },
    { patchesStrategicMerge: ['x', 'kind: A\nmetadata: {}\n'] },
    { patchesJson6902: [{ path: 'x' }] },
    { replacements: [{ path: 'x' }] },
    { configurations: ['x'] },
    { crds: ['x'] },
    { openapi: { path: 'x' } },
    { configMapGenerator: [{ files: ['key=x'] }] },
    { configMapGenerator: [{ env: 'x' }] },
    { secretGenerator: [{ envs: ['x'] }] },
    { transformers: [builtin('PatchTransformer', { path: 'x' })] },
    { transformers: [builtin('PatchStrategicMergeTransformer', { paths: ['x'] })] },
    { transformers: [builtin('ReplacementTransformer', { replacements: [{ path: 'x' }] })] },
    { generators: [builtin('SecretGenerator', { files: ['x'] })] },
  ])('finds the file in %j', (content) => {
    const { files, volatile } = inputsOf(content);
    expect(paths(files)).toEqual(['a/x']);
    expect(volatile).toBeUndefined();
  });

  it("starts a plugin's paths at the kustomization that uses it", () => {
    const plugins = overlay('plugins', { 'p.yaml': builtin('PatchTransformer', { path: 'x' }) });
    expect(paths(inputsOf({ transformers: ['../plugins'] }, plugins).files)).toEqual([
      'a/x',
      'plugins/kustomization.yaml',
      'plugins/p.yaml',
    ]);
  });

  it.each([
    { helmGlobals: { chartHome: '../helm' }, helmCharts: [{ name: 'c', valuesFile: 'v' }] },
    {
      helmGlobals: { chartHome: '../helm' },
      helmCharts: [{ name: 'c', repo: 'oci://example.com', additionalValuesFiles: ['v'] }],
    },
    { helmChartInflationGenerator: [{ chartName: 'c', chartHome: '../helm', values: 'v' }] },
    {
      generators: [
        builtin('HelmChartInflationGenerator', {
          name: 'c',
          chartHome: '../helm',
          valuesFile: 'v',
        }),
      ],
    },
  ])('finds the local chart and its values in %j', (content) => {
    const inputs = inputsOf(content, chart('helm/c', ''));
    expect([paths(inputs.folders), paths(inputs.files), inputs.remotes]).toEqual([
      ['helm/c'],
      ['a/v'],
      [],
    ]);
  });

  it.each([
    [{ resources: [`https://example.com/o/r//p?ref=${'a'.repeat(40)}`] }, true],
    [{ resources: ['git@example.com:o/r.git//p?ref=v1.2.3'] }, true],
    [{ resources: ['https://example.com/download/v1.2.3/install.yaml'] }, true],
    [{ helmCharts: [{ name: 'c', repo: 'https://example.com', version: '1.2.3' }] }, true],
    [{ resources: ['github.com/o/r/p?ref=main'] }, false],
    [{ resources: ['https://example.com/o/r//v1.2.3/p'] }, false],
    [{ components: ['https://example.com/o/r?ref=v1'] }, false],
    [{ patches: [{ path: 'https://example.com/latest/p.yaml' }] }, false],
    [{ helmCharts: [{ name: 'c', repo: 'https://example.com', version: '^1.2.3' }] }, false],
    [
      { helmChartInflationGenerator: [{ chartName: 'c', chartRepoUrl: 'https://example.com' }] },
      false,
    ],
  ])('sees the remote in %j as pinned: %s', (content, pinned) => {
    const { remotes, volatile } = inputsOf(content);
    expect(remotes).toMatchObject([{ pinned }]);
    expect(volatile === undefined).toBe(pinned);
  });

  it.each([
    'futureFiles: [x]\n',
    'resources: [a\n',
    'generators:\n- |\n  apiVersion: example.com/v1\n  kind: G\n',
  ])('does not claim to know the inputs of %j', (text) =>
    expect(inputsOf(text).volatile).toBeDefined(),
  );

  it('follows a linked base from where it really is', () => {
    const root = tempDir({
      ...overlay('a', {}, { resources: ['link'] }),
      ...overlay('deep/base', {}, { resources: ['../x'] }),
    });
    symlinkSync('../deep/base', join(root, 'a/link'));
    expect(paths(new Graph(root).inputsOf('a').files)).toEqual([
      'deep/base/kustomization.yaml',
      'deep/x',
    ]);
  });
});

describe('discovery', () => {
  const rootsOf = async (root, ignore = []) =>
    discover(new Graph(root), await new Graph(root).disk.observer.ask('files'), ignore).roots;
  const app = {
    ...overlay('base', {}),
    ...overlay('overlays/lab', {}, { resources: ['../../base'] }),
  };

  it("takes tracked and new roots, but not ignored or deleted ones, components or the submodule's", async () => {
    const root = createRepo({
      ...app,
      ...overlay('deleted', {}),
      ...overlay('component', {}, { kind: 'Component' }),
      ...overlay('libs/workspace-shared/examples/a', {}),
      '.gitignore': 'ignored\n',
    });
    rmSync(join(root, 'deleted'), { recursive: true });
    writeFiles(root, {
      ...overlay('ignored', {}),
      'new é/kustomization.yml': '{}',
      'old/Kustomization': '{}',
    });
    expect(await rootsOf(root)).toEqual(['new é', 'old', 'overlays/lab']);
  });

  it('keeps a base a base when its overlay is ignored or has a syntax error', async () => {
    expect(await rootsOf(tempDir(app), ['overlays'])).toEqual([]);
    const broken = { 'overlays/lab/kustomization.yaml': 'resources:\n  - ../../base\n x: [' };
    expect(await rootsOf(tempDir({ ...app, ...broken }))).toEqual(['overlays/lab']);
  });

  it('lets no ignored example hide an overlay', async () => {
    const root = tempDir({ ...app, ...overlay('docs', {}, { resources: ['../overlays/lab'] }) });
    expect(await rootsOf(root, ['docs/**'])).toEqual(['overlays/lab']);
  });

  it("builds a declared environment's overlay that only another environment includes", async () => {
    const root = tempDir({
      ...app,
      ...overlay('overlays/prod', {}, { resources: ['../lab', '../common'] }),
      ...overlay('overlays/common', {}),
      'ws-shared.yaml': 'environments: {lab: {}, prod: {}}',
    });
    expect((await openWorkspace(root)).units.map(({ id }) => id)).toEqual([
      'overlays/lab',
      'overlays/prod',
    ]);
  });
});
