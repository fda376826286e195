import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_FILE_BYTES, toYaml } from '@ws-shared/manifests';
import { commitAll, git, writeFiles } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import {
  application,
  asFiles,
  chart,
  configMap,
  object,
  opened,
  repository,
  URL,
} from '../repositories.js';

const folders = (...names) =>
  Object.fromEntries(names.map((name) => [`${name}/all.yaml`, configMap(name)]));
const guesses = ({ workspace }) =>
  workspace.setAside.map(({ path, reason }) => `${path}: ${reason.split(/[,;] /)[0]}`);
const deployedPaths = ({ workspace }) =>
  workspace.units.flatMap(({ deployer, isDeployed, path }) => (deployer && isDeployed ? path : []));

const gitRepository = (name, spec) =>
  object('source.toolkit.fluxcd.io/v1', 'GitRepository', name, { spec });
const kustomization = (name, path, source = name) =>
  object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, {
    spec: { path, sourceRef: { kind: 'GitRepository', name: source } },
  });

describe('a deployer that cannot be read', () => {
  const text = toYaml(application('shop', 'shop'));
  const set = text.replace('kind: Application', 'kind: ApplicationSet');
  const withBraces = (one) => one.replace('path: shop', "path: '{{team}}'");
  const huge = `${text}#${' '.repeat(MAX_FILE_BYTES)}\n`;

  it('is an error, unless it is a template or large JSON, which are listed', async () => {
    const broken = {
      'bad/braces.yaml': withBraces(text).replace('  name:', '\tname:'),
      'bad/cut.json': JSON.stringify(application('shop', 'shop'), null, 2).slice(0, -3),
      'bad/huge.yaml': huge,
      'bad/kind.yaml': text.replace('kind:', '\tkind:'),
      'bad/set.yaml': withBraces(set).replace('  name:', '\tname:'),
      'bad/unquoted.yaml': set.replace('path: shop', 'path: {{team}}/shop'),
    };
    const result = await opened({
      ...broken,
      'ansible/app.yaml': `{% if on %}\n${text.replace('shop', '{{ name }}-app')}{% endif %}\n`,
      'data.json': huge,
      'empty.yaml': '',
      'root.yaml': text,
      ...folders('shop'),
    });
    expect(result.problems.map(({ file }) => file)).toEqual(Object.keys(broken));
    expect(guesses(result)).toEqual([
      'ansible/app.yaml: it is a template for another tool',
      'data.json: it is JSON that is too large or may not be read',
    ]);
  });
});

describe('a guess from a name', () => {
  const files = {
    'root.yaml': application('a', 'a'),
    '.old/b.yaml': application('b', 'b'),
    'argocd/archive/c.yaml': application('c', 'c'),
    'argocd/archive/gone.yaml': application('gone', 'gone'),
    'application-template.yaml': application('d', 'd'),
    'examples/e.yaml': application('e', 'a'),
    'list/kustomization.yaml': 'resources:\n- all.yaml\n# - f.yaml\n',
    'list/f.yaml': application('f', 'f'),
    'list/g.yaml': application('g', 'g'),
    ...folders(...'abcdfg', 'list'),
  };

  it('is listed, and what a retired deployer or a sample names is checked as not deployed', async () => {
    const result = await opened(files);
    expect(guesses(result)).toEqual([
      '.old: it is hidden',
      'application-template.yaml: its name says that it is a sample',
      'argocd/archive: its name says that it is retired',
      'examples: its name says that it is a sample',
      'list/f.yaml: a kustomization has it commented out',
      'list/g.yaml: a kustomization beside or above it does not list it',
    ]);
    expect(result.clusters).toEqual({
      default: ['a', 'root.yaml'],
      undeployed: ['c', 'd', 'list'],
    });
    expect(result.problems).toEqual([]);
  });

  it('is overruled by validate.roots, and confirmed by validate.ignore', async () => {
    const validate = {
      roots: ['.old', 'argocd/archive/c.yaml', '*-template.yaml', 'list/?.yaml'],
      ignore: ['examples', '**/gone.yaml'],
    };
    const result = await opened({ ...files, 'ws-shared.yaml': { validate } });
    expect([deployedPaths(result), guesses(result)]).toEqual([[...'abcdfg'], []]);
  });

  it('is not made of the only root, or of what a deployer leads to', async () => {
    const result = await opened({
      'examples/root.yaml': application('root', '.apps'),
      '.apps/a.yaml': application('a', 'a'),
      ...folders('a'),
    });
    expect([deployedPaths(result), guesses(result)]).toEqual([['.apps', 'a'], []]);
  });

  it('makes no cluster of a base that no overlay lists', async () => {
    const root = (folder) => ({
      [`argocd/${folder}/kustomization.yaml`]: { resources: ['a.yaml'] },
      [`argocd/${folder}/a.yaml`]: application('a', 'a'),
    });
    const result = await opened({ ...root('base'), ...root('overlays/dev'), ...folders('a') });
    expect(result.clusters).toEqual({
      dev: ['a', 'argocd/overlays/dev'],
      undeployed: ['argocd/base'],
    });
    expect(guesses(result)).toEqual([
      'argocd/base: it is a base that nothing in argocd/overlays/ lists',
    ]);
  });
});

describe('a URL that looks like ours', () => {
  const twin = 'https://git.example.com/me/gitops-private.git';
  const mirror = 'http://gitea.gitea:3000/ops/gitops';

  it.each([
    [twin, 'a', undefined, ['a'], 'another'],
    [twin, 'a', {}, ['a', 'a'], undefined],
    [twin, 'b', undefined, ['a', 'b'], 'this'],
    [twin, 'b', { external: true }, ['a'], undefined],
    [mirror, 'a', undefined, ['a', 'a'], 'this'],
  ])('%s with the path %s and the setting %j', async (url, path, setting, paths, guess) => {
    const result = await opened({
      'own.yaml': application('own', 'a'),
      'second.yaml': application('second', { repoURL: url, path }),
      'ws-shared.yaml': { repositories: setting ? [{ url, ...setting }] : [] },
      ...folders('a', 'b'),
    });
    expect(deployedPaths(result)).toEqual(paths);
    expect(guesses(result)).toEqual(guess ? [`${url}: it is taken to be ${guess} repository`] : []);
  });

  it('cannot be both external and checked out', async () => {
    const repositories = [{ url: twin, path: '../twin', external: true }];
    await expect(opened({ 'ws-shared.yaml': { repositories } })).rejects.toThrow('cannot go with');
  });
});

it('does not check a path that only a pinned revision has, and fails on any other', async () => {
  const root = repository({ ...folders('old'), 'old/values.yml': {}, ...chart('web', {}) });
  commitAll(root, 'Start');
  git(root, 'tag', 'stable');
  const commit = git(root, 'rev-parse', 'HEAD').trim();
  rmSync(join(root, 'old'), { recursive: true });
  const pinned = (name, targetRevision, path = 'old') =>
    application(name, { path, targetRevision });
  const helm = { valueFiles: ['/old/values.yml'] };
  writeFiles(
    root,
    asFiles({
      'root.yaml': [
        pinned('tag', 'stable'),
        pinned('commit', commit),
        pinned('unfetched', 'v2.0.0'),
        pinned('branch', 'main'),
        pinned('never', 'stable', 'never'),
        application('values', { path: 'web', targetRevision: 'stable', helm }),
        gitRepository('flux', { url: URL, ref: { tag: 'stable' } }),
        kustomization('flux', './old'),
      ],
    }),
  );
  const { problems, unseen } = await opened(root);
  expect(problems.map(({ message }) => message)).toEqual([
    'the path never of Application never does not exist',
    'the path old of Application branch does not exist',
  ]);
  const reasons = unseen.filter(({ cause }) => cause !== 'build-failed');
  expect(reasons.map(({ reason }) => reason.replace(/, which its .*/, ''))).toEqual([
    'old is only in stable',
    `old is only in ${commit}`,
    'old is not in the working tree, and this clone lacks v2.0.0',
    'old is only in stable',
    'old/values.yml is only in stable',
  ]);
});

it('finds no cycle where a Kustomization deploys the FluxInstance that syncs it', async () => {
  const sync = { url: URL, path: 'flux' };
  const result = await opened({
    'flux/sync.yaml': kustomization('apps', 'apps', 'flux-system'),
    'apps/flux.yaml': object('fluxcd.controlplane.io/v1', 'FluxInstance', 'flux', {
      spec: { sync },
    }),
  });
  expect(deployedPaths(result)).toEqual(['apps', 'flux']);
});

it('keeps what a root that deploys itself could not check', async () => {
  const other = { repoURL: 'https://git.example.com/other/apps', path: 'x' };
  const { unseen } = await opened({ 'apps/root.yaml': application('root', ['apps', other]) });
  expect(unseen).toMatchObject([{ cause: 'other-repository', file: 'apps/root.yaml' }]);
});
