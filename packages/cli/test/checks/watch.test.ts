import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { toYaml } from '@ws-shared/manifests';
import { cliPath, createRepo, writeFiles, wsShared } from '@ws-shared/testkit';
import { expect, it, onTestFinished } from 'vitest';
import { ingress, overlay } from '../../../validate/test/runner/fixtures.js';
import { refuseWithWatch } from '../../src/commands/checks/watch.js';

const PASSWORD = 'Hunter2_hunter2';

it('prints what each save changes, hides Secret values, and ends on Ctrl-C', async () => {
  const secret = toYaml({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'db', namespace: 'web' },
    stringData: { password: PASSWORD },
  });
  const files = { 'x.yaml': ingress('a', 'a.example.com'), 's.yaml': secret };
  const root = createRepo(overlay('a', files));
  const child = spawn(process.execPath, [cliPath, 'validate', '--watch'], { cwd: root });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const save = async (changed, awaited) => {
    const start = output.length;
    writeFiles(root, changed);
    await expect.poll(() => output.slice(start), { timeout: 60_000 }).toMatch(awaited);
  };
  await save({}, /Watching for changes/);
  await save(
    { 'a/x.yaml': ingress('a', 'b.example.com') },
    /a\/x\.yaml changed\nRoutes removed\n {2}- .*a\.example\.com.*\nRoutes added\n {2}\+ .*b\.example/,
  );
  await save(
    { 'a/x.yaml': ingress('a', 'b.example.com', { middlewares: PASSWORD }) },
    /a\/x\.yaml:\d+: \w+ [\w-]+ \(new\)[^]*1 unit/,
  );
  await save(overlay('a', files), /mended a\/x\.yaml:\d+[^]*1 unit/);
  await save({ 'a/s.yaml': secret.replace(PASSWORD, `[${PASSWORD}`) }, /build-failed[^]*Failed\. /);
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(output).not.toContain(PASSWORD);
});

it('refuses what makes no sense with it', async () => {
  const root = createRepo(overlay('a', { 'x.yaml': ingress('a', 'a.example.com') }));
  expect(await wsShared(root, ['validate', '--watch', '--affected'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--affected cannot be used with --watch'),
  });
  expect((await wsShared(root, ['validate', '--watch', 'missing'])).exitCode).toBe(2);

  const defaults = { cache: true, format: 'terminal' };
  const refused = {
    '--base': { base: 'main' },
    '--new-only': { newOnly: true },
    '--shard': { shard: '1/2' },
    '--strict': { strict: true },
    '--no-cache': { cache: false },
    '--json': { json: true },
    '--format sarif': { format: 'sarif' },
    '--output': { output: 'x' },
  };
  for (const [name, flags] of Object.entries(refused)) {
    expect(() => refuseWithWatch([], { ...defaults, ...flags })).toThrow(`${name} cannot be used`);
  }
  expect(() => refuseWithWatch(['-'], defaults)).toThrow('stdin');
});
