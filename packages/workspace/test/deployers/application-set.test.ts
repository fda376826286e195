import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { configMap, deployed, object, repository, URL, yaml } from './deployed.js';

const list = (...elements) => ({ list: { elements } });

function applicationSet(generators, { name = '{{ .name }}', path = 'app', ...spec } = {}) {
  const template = {
    metadata: { name },
    spec: {
      project: 'default',
      source: { repoURL: URL, path },
      destination: { name: 'in-cluster', namespace: 'shop' },
    },
  };
  const whole = { spec: { goTemplate: true, generators, template, ...spec } };
  return object('argoproj.io/v1alpha1', 'ApplicationSet', 'set', whole, 'argocd');
}

const withSet = (...objects) =>
  repository({ 'argocd/set.yaml': yaml(...objects), 'app/a.yaml': yaml(configMap('a', {})) });
const names = ({ units }) => units.map(({ deployer }) => deployer.id.split('/').at(-1)).sort();

test('a generator that asks the outside is unseen, and the others are expanded', async () => {
  const result = await deployed(
    withSet(
      applicationSet([
        list({ name: 'one' }),
        { matrix: { generators: [list({ a: 'b' }), { pullRequest: { github: {} } }] } },
        { git: { repoURL: 'https://git.example.com/other.git', directories: [{ path: 'x/*' }] } },
        { clusters: { selector: { matchLabels: { stage: 'prod' } } } },
      ]),
    ),
  );
  expect([names(result), result.errors]).toEqual([['one'], []]);
  expect(result.unseen).toEqual([
    expect.stringMatching(/^argocd\/set.yaml:12 .*its pullRequest generator/),
    expect.stringMatching(/^argocd\/set.yaml:19 .*other.git/),
    expect.stringMatching(/^argocd\/set.yaml:23 .*no cluster Secret/),
  ]);
});

test("clusters come from the Secrets in the repository, with Argo CD's own", async () => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'edge', labels: { 'argocd.argoproj.io/secret-type': 'cluster' } },
    data: { name: btoa('Edge_1'), server: btoa('https://edge.example.com') },
  };
  const each = applicationSet([{ clusters: {} }], { name: '{{ .nameNormalized }}' });
  expect(names(await deployed(withSet(each, secret)))).toEqual(['edge-1', 'in-cluster']);
  const flat = applicationSet([{ clusters: { flatList: true } }], { name: 'n{{ len .clusters }}' });
  expect(names(await deployed(withSet(flat, secret)))).toEqual(['n2']);
});

test.each([
  'env "HOME"',
  'expandenv "$HOME"',
  'getHostByName "localhost"',
  'lookup "v1" "Secret" "" ""',
  '"{{ 1 }}" | tpl',
  '(include "x" .)',
])('a template cannot call %s', async (call) => {
  const set = applicationSet([list({ a: 'b' })], { name: `{{ ${call} }}` });
  const result = await deployed(withSet(set));
  expect(names(result)).toEqual([]);
  expect(result.errors).toEqual([expect.stringContaining("Argo CD's templates have no function")]);
});

test('a parameter is text, and is never run as a template', async () => {
  const set = applicationSet([list({ name: 'a{{ env "HOME" }}' })], {
    name: '{{ .name | lower }}',
  });
  expect((await deployed(withSet(set))).errors).toEqual([
    expect.stringContaining('the name "a{{ env "home" }}", which Kubernetes refuses'),
  ]);
});

test('a fault in a generated Application is shown in the template', async () => {
  const set = applicationSet([list({ name: 'one' })], { path: 'apps/{{ .name }}' });
  const { errors } = await deployed(withSet(set));
  expect(errors).toEqual([
    expect.stringMatching(/^argocd\/set.yaml:19 .*apps\/one.* does not exist/),
  ]);
});

test('templates are evaluated once, and a new folder is seen by a warm run', async () => {
  const folders = { git: { repoURL: URL, directories: [{ path: 'apps/*' }] } };
  const set = applicationSet([folders], {
    name: '{{ .path.basename | upper | lower }}',
    path: '{{ .path.path }}',
  });
  const root = repository({
    'argocd/set.yaml': yaml(set),
    'apps/a/a.yaml': yaml(configMap('a', {})),
  });
  const entries = () => readdirSync(join(root, '.git/ws-shared/cache'));
  expect(names(await deployed(root))).toEqual(['a']);
  const before = entries();
  expect([names(await deployed(root)), entries()]).toEqual([['a'], before]);

  writeFiles(root, { 'apps/b/b.yaml': yaml(configMap('b', {})) });
  expect(names(await deployed(root))).toEqual(['a', 'b']);
});

test('a matrix past the limit is refused before it is expanded', async () => {
  const many = (key) => list(...Array.from({ length: 500 }, (_, index) => ({ [key]: `${index}` })));
  const set = applicationSet([{ matrix: { generators: [many('a'), many('b')] } }]);
  const { errors } = await deployed(withSet(set));
  expect(errors).toEqual([expect.stringContaining('more than 10,000 Applications')]);
});
