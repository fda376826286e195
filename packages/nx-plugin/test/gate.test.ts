// Holds `nx affected -t validate` to the verdict of `validate --affected --base`, through real Nx.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  commitAll,
  copyShared,
  createWorld,
  git,
  installPackedWithNx,
  npx,
  PROPERTY_SEED,
  release,
  writeFiles,
} from '@ws-shared/testkit';
import fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { caseCount } from '../../cli/test/deployers/random.js';
import { webOverlay } from '../../cli/test/versions/consumers.js';
import { application, CLUSTER, edit, route, SAMPLE } from '../../validate/test/cluster.js';

const SUBMODULE = 'libs/workspace-shared';
const FILES = {
  ...CLUSTER,
  ...SAMPLE,
  ...webOverlay('web'),
  'web.yaml': application('web', { path: 'web' }),
  // An error that the base has too.
  'legacy.yaml': application('legacy', { path: 'legacy' }),
  'legacy/ingress.yaml': route('legacy', 'legacy.example.com', { path: 'old', through: '' }),
};

let world, root;

const append = (file, text = '# edited\n') =>
  writeFiles(root, { [file]: readFileSync(join(root, file), 'utf8') + text });
const remove = (path) => rmSync(join(root, path), { recursive: true, force: true });
const pin = (version) => git(world.shared, 'checkout', '--quiet', '--detach', version);

const CHANGES = {
  'delete the Middleware': () => remove('infra/login.yaml'),
  'undeploy the Middleware': () => edit(root, 'argocd/kustomization.yaml', '- infra.yaml\n', ''),
  'move its namespace': () => edit(root, 'argocd/infra.yaml', 'namespace: shop', 'namespace: b'),
  'touch a healthy unit': () => append('shop/settings.yaml'),
  'touch the old error': () => append('legacy/ingress.yaml'),
  'touch the undeployed sample': () => append('sample/ingress.yaml'),
  'touch the settings': () => append('ws-shared.yaml'),
  'touch the README': () => append('README.md'),
  'name a port that is missing': () =>
    writeFiles(root, { 'infra/twin.yaml': route('twin', 'shop.example.com').replace('80', '81') }),
  'add a route': () =>
    writeFiles(root, { 'infra/new.yaml': route('new', 'new.example.com', { through: '' }) }),
  'break a build': () => remove('shop/service.yaml'),
  'remove an application': () => ['web', 'web.yaml'].forEach(remove),
  'pin a newer release': () => pin('v1.3.0'),
  'pin a broken release': () => pin('v1.4.0'),
  'pin backwards': () => pin('v1.1.0'),
  'pin what was never pushed': () => commitAll(world.shared, 'Mine', { 'mine.md': '' }),
};

beforeAll(() => {
  // A process for each of Nx's plugins would double the time. The other tests of Nx have them.
  vi.stubEnv('NX_ISOLATE_PLUGINS', 'false');
  world = createWorld((world) => {
    copyShared(world.upstream);
    release(world, '1.1.0');
    release(world, '1.2.0');
  });
  root = world.root;
  release(world, '1.3.0');
  release(world, '1.4.0', { 'helm/traefik-ingress/templates/broken.yaml': '{{ fail "no" }}' });
  git(world.shared, 'fetch', '--quiet', '--tags');
  git(root, 'remote', 'add', 'origin', 'https://git.example.com/gitops.git');
  installPackedWithNx(root);
  remove('nx.json');
  expect(npx(root, 'nx', 'g', 'ws-shared:init').exitCode).toBe(0);
  commitAll(root, 'Deploy', FILES);
  git(root, 'switch', '--quiet', '--create', 'change');
});

function make(names, isCommitted = true) {
  git(root, 'reset', '--quiet', '--hard', 'main');
  git(root, 'clean', '--quiet', '-fd');
  pin('v1.2.0');
  for (const name of names) CHANGES[name]();
  if (isCommitted) commitAll(root, 'Change');
  else git(root, 'add', SUBMODULE);
}

function nx(...args) {
  const { exitCode, stdout, stderr } = npx(root, 'nx', ...args, '--output-style=static');
  return { passes: exitCode === 0, output: stdout + stderr };
}

/** Returns the verdict that both give. */
function expectOneVerdict(flags, runs = ['cold']) {
  const command = npx(root, 'ws-shared', 'validate', '--affected', '--base=main', ...flags);
  expect([0, 1], command.stderr).toContain(command.exitCode);
  const passes = command.exitCode === 0;
  remove('.nx');
  for (const run of runs) {
    const gate = nx('affected', '-t', 'validate', '--base=main', '--nx-bail', ...flags);
    expect(gate.passes, `${run}: ${gate.output}${command.stdout}`).toBe(passes);
  }
  return passes;
}

test('a deleted Middleware fails, where an old error does not', () => {
  make(['delete the Middleware']);
  expect(expectOneVerdict(['--new-only'])).toBe(false);
  make(['touch the old error']);
  expect(expectOneVerdict(['--new-only'])).toBe(true);
});

test('a pin that goes back fails, with the base from NX_BASE', () => {
  make(['pin backwards']);
  vi.stubEnv('NX_BASE', 'HEAD^');
  const { passes, output } = nx('affected', '-t', 'validate');
  vi.stubEnv('NX_BASE', undefined);
  expect([passes, output]).toEqual([false, expect.stringContaining('pin-regression')]);
});

test("a result is cached for the base's commit, not for its name", () => {
  make(['name a port that is missing']);
  const check = () => nx('run', '@environment/default:validate', '--base=topic', '--newOnly');
  git(root, 'branch', '--force', 'topic', 'HEAD');
  expect(check().passes).toBe(true);
  expect(check().output).toMatch(/\[.*cache.*\]/);
  git(root, 'branch', '--force', 'topic', 'main');
  expect(check()).toEqual({ passes: false, output: expect.stringContaining('backend-not-found') });
});

const cases = fc.sample(
  fc.record({
    names: fc.uniqueArray(fc.constantFrom(...Object.keys(CHANGES)), { minLength: 1, maxLength: 2 }),
    isCommitted: fc.boolean(),
    flags: fc.constantFrom([], ['--new-only']),
  }),
  { seed: PROPERTY_SEED, numRuns: caseCount(1) },
);

test.each(cases)('$names (committed: $isCommitted, $flags)', ({ names, isCommitted, flags }) => {
  make(names, isCommitted);
  expectOneVerdict(flags, ['cold', 'from the cache']);
});
