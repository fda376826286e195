import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  cliPath,
  commitAll,
  createWorld,
  exampleRepo,
  git,
  installHook,
  release,
  wsShared,
  writeFiles,
} from '@ws-shared/testkit';
import { expect, it } from 'vitest';

it("draws an example's public host, and keeps the terminal format on stdout", async () => {
  const root = exampleRepo('k8s-lab');
  const args = [
    'validate',
    'apps/kargo/overlays/lab',
    '--format',
    'html',
    '--output',
    'out/r.html',
  ];
  expect(await wsShared(root, args)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Passed. No findings. 1 unit checked'),
  });
  const [publicZone] = /class="zone public".*?<\/section>/s.exec(
    readFileSync(join(root, 'out/r.html'), 'utf8').replaceAll('<wbr>', ''),
  );
  expect(publicZone).toMatch(/<span>kargo\.lab\..*\/webhooks.*kargo-external-webhooks-server/s);
  expect(publicZone).not.toContain('.local.');
});

it('fails a slipped pin, and passes the same move made by pin', async () => {
  const world = createWorld((empty) => [release(empty, '1.0.0'), release(empty, '1.1.0')]);
  const { root, shared } = world;
  writeFiles(root, { 'app/kustomization.yaml': 'configMapGenerator: [{ name: a }]\n' });
  const base = commitAll(root, 'Add an overlay');
  const check = () => wsShared(root, ['validate', '--base', base, '--format', 'github']);

  git(shared, 'checkout', '--quiet', 'v1.0.0');
  commitAll(root, 'Something else');
  expect(await check()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^::error file=.gitmodules,line=2,title=pin-regression::/),
  });

  git(root, 'reset', '--quiet', '--hard', '--recurse-submodules', base);
  expect(await wsShared(root, ['pin', 'v1.0.0'])).toMatchObject({ exitCode: 0 });
  expect(await check()).toMatchObject({ exitCode: 0, stderr: '' });
});

it('warns of a slipped pin in the hook of "git commit -a", which stages it elsewhere', () => {
  const { root, shared } = createWorld((empty) => [
    release(empty, '1.0.0'),
    release(empty, '1.1.0'),
  ]);
  writeFiles(root, { 'app/kustomization.yaml': 'configMapGenerator: [{ name: a }]\n' });
  commitAll(root, 'Add an overlay');
  git(shared, 'checkout', '--quiet', 'v1.0.0');
  const validate = `"${process.execPath}" "${cliPath}" validate --affected --base HEAD --offline`;
  installHook(root, 'pre-commit', `${validate} > .git/said`);
  git(root, 'commit', '-am', 'Something else');
  expect(readFileSync(join(root, '.git/said'), 'utf8')).toContain('pin-regression');
});
