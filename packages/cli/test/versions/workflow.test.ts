import { join } from 'node:path';
import { run } from '@ws-shared/system';
import {
  commitAll,
  createRepo,
  git,
  kustomizeBuild,
  pinnedCommit,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { realWorld, setChartVersions, useTask, webOverlay } from './consumers.js';

const MESSAGE = 'Add a "marker" to `traefik-ingress`, it\'s $(free)';
const MARKER = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: marker\n';

/** Each step as the CLI's arguments and as a task. */
const STEPS = {
  test: [['dev', 'test'], ['dev:test']],
  commit: [
    ['dev', 'commit', '-m', MESSAGE],
    ['dev:commit', `MSG=${MESSAGE}`],
  ],
  push: [['dev', 'push'], ['dev:push']],
  tag: [
    ['tag', 'v1.3.0'],
    ['release:tag', 'VERSION=v1.3.0'],
  ],
  sync: [['sync'], ['sync']],
  list: [['list-versions'], ['list-versions']],
  update: [['update'], ['update']],
  pin: [
    ['pin', 'v1.3.0'],
    ['pin', 'VERSION=v1.3.0'],
  ],
  status: [['status'], ['status']],
};

test.each(['the CLI', 'task'])('the typical development workflow, through %s', async (driver) => {
  const succeeding = ({ exitCode, stdout, stderr }) => {
    expect(exitCode, stdout + stderr).toBe(0);
    return stdout;
  };
  const take = async (cwd: string, step: keyof typeof STEPS) => {
    const [args, [task, ...variables]] = STEPS[step];
    return succeeding(
      await (driver === 'task'
        ? run('task', [`workspace-shared:${task}`, ...variables], { cwd })
        : wsShared(cwd, args)),
    );
  };
  const { root: lab, shared, remote } = realWorld();
  const eda = createRepo(webOverlay('mesh/overlays/lab'));
  for (const root of [lab, eda]) useTask(root);
  const labHead = commitAll(lab, 'Add an overlay', webOverlay());
  commitAll(eda, 'Use the tasks');
  succeeding(
    await (driver === 'task'
      ? run('task', ['workspace-shared:submodule:setup', `REPO_PATH=${eda}`], { cwd: lab })
      : wsShared(lab, ['setup', remote, '-C', eda])),
  );
  expect(git(eda, 'show', '--name-only', '--format=%s')).toBe(
    'Add workspace-shared at v1.2.0\n\n.gitmodules\nlibs/workspace-shared\nws-shared.yaml',
  );

  writeFiles(shared, { 'helm/traefik-ingress/templates/marker.yaml': MARKER });
  setChartVersions(shared, '1.3.0');
  expect(await take(lab, 'test')).toContain('helm lint libs/workspace-shared/helm/traefik-ingress');
  await take(lab, 'commit');
  await take(lab, 'push');
  await take(lab, 'tag');
  expect(await take(lab, 'sync')).toContain('npx ws-shared pin v1.3.0\n');
  // The task is a whole release, so it adds the changelog's commit.
  expect(git(remote, 'log', '--format=%s', 'v1.2.0..v1.3.0')).toBe(
    driver === 'task' ? `Release v1.3.0\n${MESSAGE}` : MESSAGE,
  );
  expect([git(lab, 'rev-parse', 'HEAD'), git(lab, 'tag')]).toEqual([labHead, '']);

  expect(await take(eda, 'list')).toMatch(/^ {2}v1\.3\.0 [^]*marker.*\n\* v1\.2\.0 /);
  expect(await take(eda, 'update')).toContain('Pinned workspace-shared to v1.3.0 (was v1.2.0)');
  expect(await take(eda, 'status')).toMatch(/^Pinned: +v1\.3\.0/);
  await take(join(lab, 'apps/web'), 'pin');
  for (const root of [lab, eda]) {
    expect(pinnedCommit(root)).toBe(git(remote, 'rev-parse', 'main'));
    expect(git(root, 'status', '--porcelain')).toBe('');
  }
  expect(kustomizeBuild(join(eda, 'mesh/overlays/lab'))).toContain('name: marker');
});
