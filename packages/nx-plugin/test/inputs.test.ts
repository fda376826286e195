import { join } from 'node:path';
import { createRepo, readFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { application, CLUSTER, remoteChart } from '../../validate/test/cluster.js';
import { chart } from '../../validate/test/runner/fixtures.js';
import build from '../src/executors/build.js';
import { createDependencies, createNodes } from '../src/index.js';

async function infer(files) {
  const workspaceRoot = createRepo(files);
  const manifests = Object.keys(readFiles(workspaceRoot)).filter((path) => path.endsWith('.yaml'));
  const projects = (await createNodes[1](manifests, undefined, { workspaceRoot })).flatMap(
    ([, { projects }]) => Object.values(projects),
  );
  return Object.fromEntries(projects.map((project) => [project.name, project]));
}

const filesOf = (target) =>
  target.inputs.flatMap(({ fileset }) => fileset?.replace('{workspaceRoot}/', '') ?? []).sort();

test("a root's inputs are exactly the files that its build reads", async () => {
  const { app, base, part } = await infer({
    'app/kustomization.yaml':
      'resources: [../base]\ncomponents: [../part]\npatches: [{ path: ../patch.yaml }]',
    'app/README.md': '',
    'base/kustomization.yaml': 'configMapGenerator: [{ name: a, envs: [.env] }]',
    'part/kustomization.yaml': 'kind: Component',
  });
  expect(filesOf(app.targets.build)).toEqual([
    'app/kustomization.yaml',
    'base/.env',
    'base/kustomization.yaml',
    'part/kustomization.yaml',
    'patch.yaml',
    'ws-shared.yaml',
  ]);
  expect(app.targets.build.cache).toBe(true);
  expect([base.targets, part.targets]).toEqual([undefined, undefined]);
});

test.each(['https://git.invalid/base?ref=main', '../../outside.yaml'])(
  'with %s as input nothing is cached',
  async (resource) => {
    const { targets } = (await infer({ 'app/kustomization.yaml': `resources: ["${resource}"]` }))
      .app;
    expect([targets.build.cache, targets.validate.cache]).toEqual([false, false]);
  },
);

test('a check of Middleware references also reads the overlays that define one', async () => {
  const projects = await infer({
    'auth/kustomization.yaml': 'resources: [auth.yaml]',
    'auth/auth.yaml': 'kind: Middleware',
    'web/overlays/lab/kustomization.yaml':
      'commonAnnotations: { traefik.ingress.kubernetes.io/router.middlewares: a }',
    'web/overlays/local/kustomization.yaml': '{}',
  });
  expect(filesOf(projects['@environment/lab'].targets.validate)).toContain('auth/auth.yaml');
  expect(filesOf(projects['@environment/local'].targets.validate)).not.toContain('auth/auth.yaml');
});

test('edges follow a project that was renamed', async () => {
  const { app, base } = await infer({
    'app/kustomization.yaml': 'resources: [../base]',
    'base/kustomization.yaml': '{}',
  });
  expect(createDependencies(undefined, { projects: { app, renamed: base } })).toEqual([
    { source: 'app', target: 'renamed', type: 'implicit' },
  ]);
});

test('an Nx too old for these inputs is refused', async () => {
  const files = { 'node_modules/nx/package.json': '{ "version": "20.8.0" }' };
  await expect(infer(files)).rejects.toThrow('needs Nx 21 or later, but this is Nx 20.8.0');
});

test('all that is deployed is a project, whose inputs include its deployer', async () => {
  const files = { ...CLUSTER, 'blog.yaml': remoteChart('blog.example.com') };
  const projects = await infer(files);
  expect(Object.keys(projects).sort()).toEqual([
    '@change',
    '@environment/default',
    'Application/argocd/blog',
    'argocd',
    'blog.yaml',
    'infra',
    'shop',
  ]);
  expect(filesOf(projects.infra.targets.validate)).toEqual([
    'argocd/infra.yaml',
    'argocd/kustomization.yaml',
    'argocd/shop.yaml',
    'infra/*.{yaml,yml,json}',
    'infra/login.yaml',
    'ws-shared.yaml',
  ]);
  expect(createDependencies(undefined, { projects })).toEqual(
    expect.arrayContaining([
      { source: 'infra', target: 'argocd', type: 'implicit' },
      { source: 'Application/argocd/blog', target: 'blog.yaml', type: 'implicit' },
    ]),
  );

  const moved = application('shop', { path: 'shop' }, 'store');
  const edited = await infer({ ...files, 'argocd/shop.yaml': moved });
  expect(edited.infra).toEqual(projects.infra);
  expect(edited.shop.targets.validate).not.toEqual(projects.shop.targets.validate);
});

test('a Middleware in a chart is an input of the environments that refer to one', async () => {
  const projects = await infer({
    'auth/kustomization.yaml': 'helmCharts: [{name: sso}]',
    ...chart('auth/charts/sso', 'kind: Middleware'),
    'web/overlays/lab/kustomization.yaml':
      'commonAnnotations: { traefik.ingress.kubernetes.io/router.middlewares: a }',
  });
  expect(filesOf(projects['@environment/lab'].targets.validate)).toContain('auth/charts/sso/**/*');
});

test('a large app of apps is one input of each folder that it deploys', async () => {
  const names = Array.from({ length: 21 }, (_, index) => `app${index}`);
  const projects = await infer({
    'root.yaml': application('root', { path: 'argocd' }),
    ...Object.fromEntries(
      names.flatMap((name) => [
        [`argocd/${name}.yaml`, application(name, { path: name })],
        [`${name}/kustomization.yaml`, 'configMapGenerator: [{ name: a }]'],
      ]),
    ),
  });
  const inputs = filesOf(projects.app0.targets.build);
  expect(inputs).toEqual(expect.arrayContaining(['app0/kustomization.yaml', 'argocd/*']));
  expect(inputs).not.toContain('argocd/app1.yaml');
});

test('build fails for an overlay that lacks a part, but not for one that deploys another repository', async () => {
  const root = createRepo({
    'part/kustomization.yaml': 'configMapGenerator: [{ name: a }]\ngenerators: [plugin.yaml]',
    'part/plugin.yaml':
      'apiVersion: example.com/v1\nkind: Plugin\nmetadata:\n  name: a\n  annotations:\n    config.kubernetes.io/function: "exec: { path: ./plugin }"',
    'root/kustomization.yaml': 'resources: [app.yaml]',
    'root/app.yaml': application('app', {
      repoURL: 'https://git.example.com/other.git',
      path: 'app',
    }),
  });
  const built = (overlay) => build({ overlay, outputFile: `dist/${overlay}.yaml` }, { root });
  expect([await built('part'), await built('root')]).toEqual([
    { success: false },
    { success: true },
  ]);
  expect(Object.keys(readFiles(join(root, 'dist')))).toEqual(['root.yaml']);
});
