// Small repositories whose deployers make of a folder something else than the folder shows.
import { cpSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, copyShared, git, projectRoot, tempDir, wsShared } from '@ws-shared/testkit';
import { expect, it } from 'vitest';

function repository(name) {
  const root = tempDir();
  cpSync(join(import.meta.dirname, 'cases', name), root, { recursive: true });
  const ignore = join(root, 'dot.gitignore');
  if (existsSync(ignore)) renameSync(ignore, join(root, '.gitignore'));
  if (['chart-default-namespace', 'flux-helmcharts'].includes(name)) {
    copyShared(join(root, 'libs/workspace-shared'));
  }
  git(root, 'init', '--quiet');
  git(root, 'remote', 'add', 'origin', 'https://git.example.com/gitops.git');
  git(root, 'remote', 'add', 'mirror', 'https://git.example.com/me/repo.git');
  commitAll(root, 'Start');
  const run = async (...args) => {
    const { exitCode, stdout } = await wsShared(root, [...args, '--offline', '--json']);
    const result = JSON.parse(stdout);
    return Array.isArray(result) ? result : { exitCode, ...result };
  };
  return {
    root,
    run,
    edit: (file, from, to) =>
      writeFileSync(join(root, file), readFileSync(join(root, file), 'utf8').replace(from, to)),
    findings: async (...args) =>
      (await run('validate', ...args)).findings.map(
        ({ severity, rule, file }) => `${severity} ${rule} ${file}`,
      ),
  };
}

it.each([
  ['argo-deploys-a-base', ['error unknown-traefik-annotation apps/shop/base/all.yaml']],
  ['argo-destination-allowlist', []],
  [
    'argo-destination-namespace',
    ['blog', 'shop'].map((app) => `error duplicate-route apps/${app}/overlays/lab/all.yaml`),
  ],
  ['argo-helm-api-versions', []],
  ['argo-kustomize-patches', []],
  [
    'chart-default-namespace',
    ['error chart-namespace app/kustomization.yaml', 'error backend-not-found app/values.yaml'],
  ],
  ['flux-helmcharts', ['error build-failed clusters/lab/shop.yaml']],
  ['ignored-input', ['error ignored-input app/kustomization.yaml']],
  ['undeployed-sample-wins', []],
])('validates %s', async (name, expected) => {
  expect(await repository(name).findings()).toEqual(expected);
});

it.each([
  ['argo-directory-source', 'apps', 'apps/blog/ingress.yaml'],
  ['flux-generated-kustomization', 'apps/lab', 'apps/lab/blog.yaml'],
])(
  'reads the plain manifests of %s, also when their folder is named',
  async (name, folder, file) => {
    const { findings } = repository(name);
    const all = await findings();
    expect(all).toContainEqual(expect.stringMatching(`^error .* ${file}$`));
    expect(await findings(folder)).toEqual(all);
  },
);

it('shows a changed host in the values of a chart that is not rendered', async () => {
  const { run, edit } = repository('argo-helm-values-unseen');
  edit('values/shop.yaml', 'shop.example', 'shpo.example');
  expect(JSON.stringify((await run('diff', '--base', 'HEAD')).declared)).toMatch(
    /shop\.example.*shpo\.example|shpo\.example.*shop\.example/,
  );
});

it('reports a path that was moved from under its Application', async () => {
  const { root, run } = repository('argo-path');
  git(root, 'mv', 'app', 'store');
  const message = 'the path app of Application shop does not exist';
  expect(await run('validate')).toMatchObject({
    exitCode: 1,
    findings: [{ file: 'argocd/shop.yaml', line: 7, message }],
  });
  const diff = await run('diff', '--base', 'HEAD');
  expect([diff.exitCode, JSON.stringify(diff.overlays)]).toEqual([
    1,
    expect.stringContaining(message),
  ]);
});

it('takes an overlay that another includes as deployed, and its subfolder as no cluster', async () => {
  const { overlays, findings } = await repository('deployed-overlay-taken-for-base').run(
    'validate',
  );
  const deployed = overlays.filter(({ undeployed }) => !undeployed);
  expect(new Set(deployed.map(({ environment }) => environment))).toEqual(new Set(['main']));
  expect(
    findings.filter(({ rule }) => rule === 'duplicate-route').map(({ overlay }) => overlay),
  ).toEqual(['apps/overlays/main', 'infra/overlays/main']);
});

it("fills in Flux's variables", async () => {
  const { run, findings } = repository('flux-postbuild');
  expect(await findings()).toEqual([]);
  expect(await run('route', 'http://a.example.com/')).toMatchObject({ outcome: 'match' });
});

it('cannot tell where a host of a HelmRelease goes, and names its line', async () => {
  const answer = await repository('helmrelease-404').run('route', 'https://shop.example.com/');
  expect(JSON.stringify(answer)).toMatch(/"outcome":"unknown".*app\/release\.yaml/);
});

it.each([
  ['ksops-hides-routes', 'shop.example.com'],
  ['referencegrant-false-warning', 'https://shop.example.com'],
  ['umbrella-chart-unseen', 'shop.example.com'],
])('lists the route of %s, and finds nothing wrong', async (name, url) => {
  const { run, findings } = repository(name);
  expect(JSON.stringify((await run('routes')).routes)).toContain(url);
  expect(await findings()).toEqual([]);
});

it('passes a diff although an overlay that nothing deploys is broken', async () => {
  const { run, edit } = repository('undeployed-breaks-every-diff');
  edit('app/settings.yaml', 'A: b', 'A: c');
  expect(await run('diff', '--base', 'HEAD')).toMatchObject({
    exitCode: 0,
    overlays: [
      { path: 'app', status: 'changed' },
      { path: 'old', status: 'not-compared', undeployed: true },
    ],
  });
});

it('answers from the deployed overlay, not from a sample', async () => {
  const answer = JSON.stringify(
    await repository('undeployed-sample-wins').run('route', 'https://shop.example.com/'),
  );
  expect(answer).toContain('apps/shop/overlays/prod');
  expect(answer).not.toContain('.notes');
});

it('finds the host that both repositories of the example claim', async () => {
  const folder = tempDir();
  cpSync(join(projectRoot, 'examples/two-repositories'), folder, { recursive: true });
  const { exitCode, stdout } = await wsShared(join(folder, 'platform'), [
    'validate',
    '--offline',
    '--json',
  ]);
  expect([
    exitCode,
    JSON.parse(stdout).findings.map(({ rule, file }) => `${rule} ${file}`),
  ]).toEqual([
    1,
    ['duplicate-route ../shop/deploy/ingress.yaml', 'duplicate-route status/ingress.yaml'],
  ]);
});
