import { toYamlStream } from '@ws-shared/manifests';
import { createRepo, git, writeFiles } from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { reportOf } from './fixtures.js';

const URL = 'https://git.example.com/me/gitops.git';
const object = (apiVersion, kind, name, namespace, rest) => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  ...rest,
});
const application = (name, source = {}) =>
  object('argoproj.io/v1alpha1', 'Application', name, 'argocd', {
    spec: {
      project: 'default',
      source: { repoURL: URL, path: name, ...source },
      destination: { name: 'in-cluster', namespace: 'default' },
    },
  });
const gitRepository = (name, spec) =>
  object('source.toolkit.fluxcd.io/v1', 'GitRepository', name, 'flux-system', {
    spec: { interval: '1m', url: URL, ...spec },
  });
const yaml = (...objects) => toYamlStream(objects);
const map = (name, namespace = 'default') => yaml(object('v1', 'ConfigMap', name, namespace));

function repository(files) {
  const root = createRepo(files);
  git(root, 'remote', 'add', 'origin', URL);
  return root;
}

it('warns of a URL or revision that the change brings and the clone does not know', async () => {
  const standing = application('a', { targetRevision: 'unfetched' });
  const root = repository({
    'root.yaml': yaml(standing, ...[...'bcde'].map((name) => application(name))),
    ...Object.fromEntries([...'abcde'].map((name) => [`${name}/map.yaml`, map(name)])),
  });
  git(root, 'tag', 'v1');
  writeFiles(root, {
    'root.yaml': yaml(
      standing,
      application('b', { targetRevision: 'mian' }),
      application('c', { targetRevision: 'v1' }),
      application('d', { repoURL: 'https://git.example.com/me/gitop.git' }),
      application('e', { targetRevision: git(root, 'rev-parse', 'HEAD').trim() }),
      gitRepository('known', { ref: { name: 'refs/heads/main' } }),
      gitRepository('range', { ref: { semver: '2' } }),
      gitRepository('slip', { ref: { branch: 'main', tag: 'v2' } }),
    ),
  });
  const warnings = async (options) =>
    (await reportOf(root, { offline: true, ...options })).findings
      .filter(({ rule }) => rule === 'unknown-source')
      .map(({ severity, isNew, message }) => `${severity} ${isNew} ${message}`);
  expect(await warnings({ base: 'HEAD', affected: true })).toEqual([
    'warning true this clone has no branch, tag or commit mian',
    'warning true https://git.example.com/me/gitop.git is no remote of this clone, and no deployer named it before',
    'warning true this clone has no branch, tag or commit v2',
  ]);
  expect(await warnings({})).toEqual([]);
});

it('reports a change that breaks an Application below archive/', async () => {
  const ingress = (number) => {
    const backend = { service: { name: 'shop', port: { number } } };
    const paths = [{ path: '/', pathType: 'Prefix', backend }];
    const spec = { rules: [{ host: 'shop.example.com', http: { paths } }] };
    return yaml(object('networking.k8s.io/v1', 'Ingress', 'shop', 'default', { spec }));
  };
  const spec = { ports: [{ port: 80 }] };
  const root = repository({
    'argocd/notes.yaml': yaml(application('notes')),
    'argocd/archive/shop.yaml': yaml(application('shop')),
    'notes/map.yaml': map('notes'),
    'shop/service.yaml': yaml(object('v1', 'Service', 'shop', 'default', { spec })),
    'shop/ingress.yaml': ingress(80),
  });
  writeFiles(root, { 'shop/ingress.yaml': ingress(81) });
  const { findings } = await reportOf(root, { offline: true, base: 'HEAD', affected: true });
  expect(findings.filter(({ isNew }) => isNew)).toMatchObject([
    { rule: 'backend-not-found', file: 'shop/ingress.yaml' },
  ]);
});

it('does not check what SOPS encrypted whole, and gives Flux no advice for Argo CD', async () => {
  const hidden = 'ENC[AES256_GCM,data:YQ==,iv:aXY=,tag:dGFn,type:str]';
  const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
  const kustomization = (name) =>
    object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, 'flux-system', {
      spec: { interval: '1m', prune: true, path: name, sourceRef },
    });
  const root = repository({
    'clusters/one/all.yaml': yaml(kustomization('apps'), kustomization('secrets')),
    'apps/namespace.yaml': yaml(object('v1', 'Namespace', 'web')),
    'apps/map.yaml': map('map', 'wbe'),
    'secrets/token.yaml': yaml(object(hidden, hidden, hidden, hidden, { sops: { mac: hidden } })),
  });
  const { findings, unseen } = await reportOf(root, { offline: true });
  expect(findings.map(({ message, fix }) => `${message}. ${fix}`)).toEqual([
    'nothing creates the namespace wbe. Add the Namespace, or list it under `provided` in ws-shared.yaml.',
  ]);
  expect(unseen).toMatchObject([{ overlay: 'secrets', reason: expect.stringContaining('SOPS') }]);
});
