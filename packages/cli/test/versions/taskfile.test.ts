import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '@ws-shared/system';
import { copyShared, tempDir } from '@ws-shared/testkit';
import { beforeAll, expect, test } from 'vitest';
import { useTask } from './consumers.js';

const AWKWARD = `-a "b" 'c' \`echo d\` $(echo e) $HOME; \\ * é\nsecond line`;
let root: string;

beforeAll(() => {
  root = tempDir();
  copyShared(join(root, 'libs/workspace-shared'));
  useTask(root, String.raw`printf '%s\0' "$@"; exit "${'${STATUS:-0}'}"`);
});

test.each([
  [
    ['pin', `VERSION=${AWKWARD}`],
    ['pin', '--', AWKWARD],
  ],
  [
    ['pin', '--', '--dry-run'],
    ['pin', '--dry-run', '--', 'main'],
  ],
  [
    ['dev:commit', `MSG=${AWKWARD}`],
    ['dev', 'commit', `--message=${AWKWARD}`],
  ],
  [['dev:commit'], ['dev', 'commit', '--message=Update workspace-shared components']],
  [
    ['dev:push', '--', '--branch', AWKWARD],
    ['dev', 'push', '--branch', AWKWARD],
  ],
  [
    ['release:tag', `VERSION=${AWKWARD}`],
    ['tag', '--', AWKWARD],
  ],
  [
    ['submodule:setup', `URL=${AWKWARD}`, `REPO_PATH=${AWKWARD}`, `VERSION=${AWKWARD}`],
    ['setup', '-C', AWKWARD, `--pin=${AWKWARD}`, '--', AWKWARD],
  ],
  [['helm:lint'], ['dev', 'test', '--only', 'charts']],
  [['kustomize:build'], ['validate']],
  [['test:ingress'], ['validate']],
  [['doctor'], ['doctor']],
])('%j reaches the CLI as text', async ([task, ...rest], expected) => {
  const { stdout, stderr } = await run('task', [`workspace-shared:${task}`, ...rest], {
    cwd: root,
  });
  expect(stdout.split('\0').slice(0, -1), stderr).toEqual(expected);
});

test('a message from the environment may hold a template', async () => {
  const options = { cwd: root, env: { MSG: 'Quote {{ .name }}' } };
  const { stdout } = await run('task', ['workspace-shared:dev:commit'], options);
  expect(stdout).toContain('--message=Quote {{ .name }}\0');
});

test('a refusal fails the task, and a tag needs its version', async () => {
  const refused = await run('task', ['workspace-shared:update'], {
    cwd: root,
    env: { STATUS: '1' },
  });
  expect(refused.exitCode).not.toBe(0);
  const unnamed = await run('task', ['workspace-shared:release:tag'], { cwd: root });
  expect(unnamed).toMatchObject({ stdout: '', stderr: expect.stringContaining('VERSION') });
});

test("docs:taskfile lists the consumer's tasks afresh, for a task that then appends its own text", async () => {
  appendFileSync(
    join(root, 'Taskfile.yaml'),
    `tasks:
  docs:
    desc: 'Write: a | b $(echo c)'
    cmds: [{ task: 'workspace-shared:docs:taskfile' }, echo Ours >> .kiro/steering/taskfile.md]
`,
  );
  for (const cwd of [root, join(root, 'libs')]) {
    expect(await run('task', ['docs'], { cwd })).toMatchObject({ exitCode: 0 });
  }
  const text = readFileSync(join(root, '.kiro/steering/taskfile.md'), 'utf8');
  expect(text).toContain('| --- | --- |\n| docs | Write: a \\| b $(echo c) |\n');
  expect(text).toMatch(/^\| workspace-shared:pin \| Pin VERSION.* \|$/m);
  expect(text.match(/Ours/g)).toHaveLength(1);
});
