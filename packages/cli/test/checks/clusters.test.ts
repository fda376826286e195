import { parseYaml, resourceId } from '@ws-shared/manifests';
import { tempDir, writeFiles, wsShared } from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { clusterRepo, edit, remoteChart, route, SAMPLE } from '../../../validate/test/cluster.js';

const SECRET = {
  'infra/secret.yaml':
    'apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: open-sesame}\n',
};

it('builds what the cluster gets, with namespaces and without Secrets', async () => {
  const root = clusterRepo({ ...SAMPLE, ...SECRET });
  const { exitCode, stdout, stderr } = await wsShared(root, ['build']);
  const ids = parseYaml(stdout, 'stdout').map(resourceId);
  expect(exitCode).toBe(0);
  expect(ids.toSorted()).toEqual([
    'Application/argocd/infra',
    'Application/argocd/shop',
    'ConfigMap/shop/settings',
    'Deployment/shop/shop',
    'Ingress/shop/admin',
    'Ingress/shop/shop',
    'Middleware/shop/login',
    'Service/shop/shop',
  ]);
  expect(stderr).toMatch(/1 Secret: Secret\/shop\/db\n.*nothing here deploys: sample/);
  expect(stdout + stderr).not.toContain('open-sesame');

  // The saved output is not taken for a second set of Applications.
  writeFiles(root, { 'blog.yaml': remoteChart('blog.example.com'), 'built.yaml': stdout });
  const partial = await wsShared(root, ['build', '--offline', '--json']);
  expect(partial).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('blog.yaml:') });
  expect(JSON.parse(partial.stdout).map(resourceId).sort()).toEqual(
    [...ids, 'Application/argocd/blog'].sort(),
  );
});

it('fails with --new-only on new findings alone, and folds the rest', async () => {
  const root = clusterRepo({ ...SAMPLE, 'shop/admin.yaml': route('admin', '_.example.com') });
  const run = (...args) => wsShared(root, ['validate', '--base', 'HEAD', '--new-only', ...args]);
  const old = await run('--strict');
  expect(old.exitCode).toBe(0);
  expect(old.stdout).toMatch(
    /^there before: 1 error.*\nnot deployed: 1 warning in sample[^]*\nPassed with --new-only\. /,
  );

  edit(root, 'infra/login.yaml', 'name: login', 'name: sso');
  const { exitCode, stdout } = await run('--verbose');
  expect([exitCode, stdout.match(/^\S+: (?:error|warning) .*/gm)]).toEqual([
    1,
    [
      expect.stringMatching(/error middleware-not-found \(new\)$/),
      'shop/admin.yaml:9: error invalid-ingress (there before)',
      'sample/ingress.yaml:9: warning invalid-ingress (not deployed from here)',
    ],
  ]);
});

it('fails --strict when nothing was checked', async () => {
  const root = tempDir({ 'README.md': '' });
  expect((await wsShared(root, ['validate'])).exitCode).toBe(0);
  expect(await wsShared(root, ['validate', '--strict'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Incomplete, which fails with --strict. Nothing was checked.'),
  });
});

it('fails a diff on what --fail-on names, and leads with the cause', async () => {
  const root = clusterRepo();
  const run = (...args) => wsShared(root, ['diff', '--base', 'HEAD', ...args]);
  edit(root, 'shop/ingress.yaml', /traefik.*/, 'note: open');
  expect((await run('--fail-on', 'broken,public')).exitCode).toBe(0);
  const { exitCode, stdout } = await run('--fail-on', 'lost-protection');
  expect(exitCode).toBe(1);
  expect(stdout.split('\n\n')[1]).toMatch(
    /^Routes that lose protection\n {2}shop\/ingress.yaml:\d+: .*forwardAuth.*\n {4}! http:\/\/shop/,
  );
  expect(await run('--fail-on', 'brokn')).toMatchObject({ exitCode: 2 });
});
