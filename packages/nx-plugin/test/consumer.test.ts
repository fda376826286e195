import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  commitAll,
  copyShared,
  createWorld,
  git,
  installPackedWithNx,
  kustomizeBuild,
  npx,
  OTHER_NX,
  pinnedCommit,
  readFiles,
  release,
  writeFiles,
} from '@ws-shared/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { application, route } from '../../validate/test/cluster.js';

const WEB = ['apps/web/overlays/lab', 'apps/web/overlays/local'];
const PLAIN = 'apps/db [1] $x/overlays/prod';
const CHART_VALUES = 'helm/traefik-ingress/values.yaml';
const FILES = {
  'apps/web/base/kustomization.yaml': 'resources: [service.yaml]\n',
  'apps/web/base/service.yaml':
    'apiVersion: v1\nkind: Service\nmetadata: { name: web, namespace: shop }\nspec: { ports: [{ port: 8080 }] }\n',
  [`${PLAIN}/kustomization.yml`]:
    'secretGenerator: [{ name: db, literals: [password=hunter2] }]\nconfigMapGenerator: [{ name: settings, literals: [a=b] }]\n',
};

/** Before 24, Nx cannot match this folder's name, so its targets are never cached. */
const UNCACHED = parseInt(OTHER_NX) < 24 ? ['@environment/prod', PLAIN] : [];

let world;

function run(program, ...args) {
  const result = npx(world.root, program, ...args);
  expect(result.exitCode, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}

const projects = (...args) => JSON.parse(run('nx', 'show', 'projects', '--json', ...args)).sort();
const affected = (base) => projects('--affected', '--base', base, '--with-target', 'validate');

/** The projects whose `validate` was no cache hit. */
function validateMisses() {
  const output = run('nx', 'run-many', '-t', 'validate', '--output-style=static');
  const tasks = [...output.matchAll(/^> nx run (?!@change)(.*):validate(.*)$/gm)];
  expect(tasks).toHaveLength(6);
  return tasks
    .filter(([, , note]) => !note.includes('cache'))
    .map(([, name]) => name)
    .sort();
}

// Each test starts from where the one before it left the consumer.
describe('a consumer with the packed product and real Nx', { sequential: true }, () => {
  beforeAll(() => {
    world = createWorld((world) => {
      copyShared(world.upstream);
      release(world, '1.2.0', {
        'tools/project.json': '{ "name": "shared-tools" }',
        'examples/a/kustomization.yaml': '{}',
      });
    });
    installPackedWithNx(world.root);
    commitAll(world.root, 'Install', FILES);
  });

  test('a scaffolded ingress builds in both environments, and a dry run writes nothing', () => {
    run('nx', 'g', 'ws-shared:init');
    run(
      'nx',
      'g',
      'ws-shared:environment',
      'lab',
      '--domain=lab.example.com',
      '--issuer=letsencrypt',
    );
    const ingress = [
      'g',
      'ws-shared:ingress',
      'web',
      '--overlay=apps/web',
      '--env=local,lab',
      '--port=8080',
      '--path=/',
      '--path=/api',
    ];
    const before = readFiles(join(world.root, 'apps'));
    expect(run('nx', ...ingress, '--dry-run')).toContain(`CREATE ${WEB[0]}/kustomization.yaml`);
    expect(readFiles(join(world.root, 'apps'))).toEqual(before);
    run('nx', ...ingress);
    expect(kustomizeBuild(join(world.root, WEB[0]))).toMatch(
      /host: web\.lab\.example\.com[^]*path: \/api[^]*secretName/,
    );
    expect(kustomizeBuild(join(world.root, WEB[1]))).toContain('host: web.127.0.0.1.nip.io');
    commitAll(world.root, 'Scaffold');
  });

  test('the generators that share, rename and remove show their changes in a dry run', () => {
    for (const [generator, shown] of [
      ['share apps/web', 'CREATE apps/web/ingress-list.yaml'],
      ['rename-ingress web store', 'UPDATE apps/web/base/service.yaml'],
      ['remove-ingress web --env=lab', 'no longer served: https://web.lab.example.com/api'],
      ['remove-environment lab', `DELETE ${WEB[0]}/kustomization.yaml`],
    ]) {
      expect(run('nx', 'g', ...`ws-shared:${generator} --dry-run`.split(' '))).toContain(shown);
    }
    expect(git(world.root, 'status', '--porcelain')).toBe('');
  });

  test("each kustomization is a project with edges, and the submodule's own are not", () => {
    // Nx 21.0 passes over --print, and starts a server.
    const print = OTHER_NX ? '--file=stdout' : '--print';
    const { nodes, dependencies } = JSON.parse(run('nx', 'graph', print)).graph;
    expect(Object.keys(nodes).sort()).toEqual([
      '@change',
      '@environment/lab',
      '@environment/local',
      '@environment/prod',
      PLAIN,
      'apps/web/base',
      ...WEB,
    ]);
    expect(dependencies[WEB[0]].map(({ target }) => target)).toEqual(['apps/web/base']);
  });

  test('all validate, and a second run is all cache hits', () => {
    expect(validateMisses()).toHaveLength(6);
    expect(validateMisses()).toEqual(UNCACHED);
  });

  const WEB_AND_ITS_ENVIRONMENTS = ['@environment/lab', '@environment/local', ...WEB];

  test('editing a base affects only its overlays', () => {
    appendFileSync(join(world.root, 'apps/web/base/service.yaml'), '# edited\n');
    expect(affected('HEAD')).toEqual(['@change', ...WEB_AND_ITS_ENVIRONMENTS]);
    git(world.root, 'checkout', '.');
  });

  test('an uncommitted edit inside the submodule is a miss for those that use it', () => {
    appendFileSync(join(world.shared, CHART_VALUES), '# edited\n');
    expect(validateMisses()).toEqual([...WEB_AND_ITS_ENVIRONMENTS, ...UNCACHED].sort());
    git(world.shared, 'checkout', '.');
  });

  test('a pin affects only those that use shared files', () => {
    const commit = release(world, '1.3.0', { [CHART_VALUES]: 'ingresses: []\n' });
    run('ws-shared', 'pin', 'v1.3.0');
    expect(pinnedCommit(world.root)).toBe(commit);
    expect(affected('HEAD~1')).toEqual(['@change', ...WEB_AND_ITS_ENVIRONMENTS]);
  });

  test('build writes the manifests without their Secrets', () => {
    run('nx', 'run', `${PLAIN}:build`);
    const built = readFileSync(join(world.root, 'dist/manifests', PLAIN, 'resources.yaml'), 'utf8');
    expect(built).toMatch(/kind: ConfigMap[^]*# Left out: "Secret\/db-/);
    expect(built).not.toContain(btoa('hunter2'));
  });

  test("a route taken twice fails the environment's target", () => {
    run('nx', 'g', 'ws-shared:overlay', 'apps/twin/overlays/lab');
    run(
      'ws-shared',
      'add',
      'ingress',
      'twin',
      '--overlay',
      'apps/twin/overlays/lab',
      '--host-name',
      'web',
    );
    const { exitCode, stdout } = npx(
      world.root,
      'nx',
      'affected',
      '-t',
      'validate',
      '--base',
      'HEAD',
    );
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/> nx run @environment\/lab:validate\n[^>]* error duplicate-route/);
  });

  test('sync:check catches stale files, and sync mends them', () => {
    const config = readFileSync(join(world.root, 'ws-shared.yaml'), 'utf8');
    writeFiles(world.root, {
      'ws-shared.yaml': config.replaceAll('lab.example.com', 'lab.example.org'),
    });
    expect(npx(world.root, 'nx', 'sync:check')).toMatchObject({ exitCode: 1 });
    run('nx', 'sync');
    expect(kustomizeBuild(join(world.root, WEB[0]))).toContain('host: web.lab.example.org');
  });

  test('a folder that an Application deploys is built and checked as its cluster gets it', () => {
    commitAll(world.root, 'Deploy a folder', {
      'blog.yaml': application('blog', { path: 'blog' }, 'press'),
      'blog/ingress.yaml': route('blog', 'blog.example.com', { through: '' }),
    });
    run('nx', 'run-many', '-t', 'build', 'validate', '-p', 'blog', 'blog.yaml');
    expect(readFileSync(join(world.root, 'dist/manifests/blog/resources.yaml'), 'utf8')).toContain(
      'namespace: press',
    );
    writeFiles(world.root, { 'blog.yaml': application('blog', { path: 'blog' }, 'news') });
    expect(affected('HEAD')).toEqual(['@change', '@environment/default', 'blog', 'blog.yaml']);
  });
});
