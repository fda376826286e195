import {
  commitAll,
  createWorld,
  release,
  snapshot,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import { beforeAll, describe, expect, it } from 'vitest';

const settings = (level) => ({
  'base/kustomization.yaml': `configMapGenerator:\n- name: settings\n  literals: [level=${level}]\n`,
});

let world;

beforeAll(() => {
  world = createWorld((empty) => release(empty, '1.0.0', settings('info')));
  release(world, '1.1.0', settings('debug'));
  commitAll(world.root, 'Add an overlay', {
    'app/kustomization.yaml': 'resources: [../libs/workspace-shared/base]\n',
  });
});

describe('ws-shared diff', () => {
  it('previews a version that is not fetched yet, and pins nothing', async () => {
    const before = snapshot(world);
    const offline = await wsShared(world.root, ['diff', '--pin', 'v1.1.0', '--offline']);
    expect(offline).toMatchObject({ exitCode: 1, stdout: '' });
    const { exitCode, stdout } = await wsShared(world.shared, [
      'diff',
      '--pin',
      'v1.1.0',
      '--json',
    ]);
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout).overlays[0].resources[0].fields).toContainEqual({
      field: 'data.level',
      before: 'info',
      after: 'debug',
    });
    expect(snapshot(world)).toEqual(before);
  });

  it('exits with 1 for a broken build, and for a difference only on request', async () => {
    const run = (...args) => wsShared(world.root, ['diff', '--base', ...args]);
    expect(await run('HEAD', '--exit-code')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('No unit is affected.'),
    });
    expect(await run('HEAD~', '--exit-code', '--format', 'markdown')).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('<code>app</code> added: 1 resource'),
    });
    writeFiles(world.root, { 'other/kustomization.yaml': 'resources: [missing.yaml]\n' });
    expect(await run('HEAD')).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('other would not build'),
    });
  });

  it.each([
    [[], 'needs something to compare with'],
    [['--base', 'main', '--pin', 'v1.1.0'], 'cannot be used with'],
    [['--base=--output=x'], 'is not a commit'],
  ])('refuses %j as bad usage', async (args, message) => {
    expect(await wsShared(world.root, ['diff', ...args])).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
