import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { toYaml } from '@ws-shared/manifests';
import {
  cliPath,
  commitAll,
  createRepo,
  git,
  installPackedWithNx,
  npx,
  projectRoot,
  tempDir,
  toolchainBin,
  writeFiles,
} from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { startGithub } from './github.js';

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const action = parse(read('action.yml'));
const scripts = action.runs.steps.filter(({ run }) => run);

const ingress = (path) => `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, namespace: shop }
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - { path: ${path}, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }
`;

function install(root, path, script) {
  writeFiles(root, { [path]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(root, path), 0o755);
}

function consumer() {
  const root = createRepo({
    '.gitignore': 'node_modules\n',
    'package.json': '{}',
    'web/kustomization.yaml': 'resources: [ingress.yaml]\n',
    'web/ingress.yaml': ingress('/'),
  });
  install(root, 'node_modules/.bin/ws-shared', `exec '${process.execPath}' '${cliPath}' "$@"`);
  return root;
}

const fill = (text, values) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => values[name]);

/** Runs shell steps as a runner would. `values` stand for the expressions in their variables. */
function runSteps(steps, cwd, values, runnerEnv = {}) {
  return steps.map(({ run, env = {} }) => {
    const own = Object.entries(env).map(([name, text]) => [name, fill(text, values)]);
    return spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', run], {
      cwd,
      encoding: 'utf8',
      env: { ...process.env, NO_COLOR: '1', ...runnerEnv, ...Object.fromEntries(own) },
    });
  });
}

test("actionlint passes the action's steps, and the manual's use of it", () => {
  const job = (steps) => ({ check: { 'runs-on': 'ubuntu-latest', steps } });
  const inputs = Object.keys(action.inputs).map((name) => [name, { type: 'string' }]);
  const root = createRepo({
    'libs/workspace-shared/action.yml': read('action.yml'),
    '.github/workflows/example.yaml': read('examples/ci/validate.yaml'),
    '.github/workflows/nx.yaml': read('examples/ci/nx.yaml'),
    '.github/workflows/use.yaml': toYaml({
      on: 'pull_request',
      jobs: job(parse(/```yaml\n(.*?)```/s.exec(read('docs/guides/ci.md'))[1])),
    }),
    // actionlint does not look into a composite action's steps.
    '.github/workflows/steps.yaml': toYaml({
      on: { workflow_call: { inputs: Object.fromEntries(inputs) } },
      jobs: job(action.runs.steps),
    }),
  });
  expect(spawnSync('actionlint', { cwd: root, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(scripts.filter(({ run }) => run.includes('${{'))).toEqual([]);
});

test('the action fetches its base, annotates, writes the summary and fills the cache', () => {
  const [origin, temp, home] = [consumer(), tempDir(), tempDir()];
  const base = 'a$(touch${IFS}ran)"b';
  git(origin, 'branch', base);
  commitAll(origin, 'Describe it', { 'README.md': '' });
  commitAll(origin, 'Break it', { 'web/ingress.yaml': ingress('api') });
  const root = tempDir();
  git(root, 'clone', '--quiet', '--depth=1', `file://${origin}`, '.');
  cpSync(join(origin, 'node_modules'), join(root, 'node_modules'), { recursive: true });
  // As on Debian with micromamba: a login has a PATH of its own, and only that has kustomize.
  writeFiles(home, { '.bash_profile': `echo Welcome\nPATH='${toolchainBin}:/usr/bin:/bin'\n` });
  install(temp, 'node/npx', 'shift 3; exec node_modules/.bin/ws-shared "$@"');
  const summary = join(temp, 'summary.md');
  const env = { HOME: home, PATH: `${temp}/node:/usr/bin:/bin`, GITHUB_STEP_SUMMARY: summary };
  const values = {
    ...Object.fromEntries(
      Object.entries(action.inputs).map(([name, input]) => [`inputs.${name}`, input.default]),
    ),
    'runner.temp': temp,
    'inputs.base': `origin/${base}`,
    'inputs.new-only': 'true',
  };

  const [fetch, validate] = runSteps(scripts.slice(0, 2), root, values, env);
  expect(fetch).toMatchObject({ status: 0, stdout: '' });
  expect(validate.status, validate.stderr).toBe(1);
  expect(validate.stdout).toMatch(/^::error file=web\/ingress\.yaml,line=9/m);
  expect(readFileSync(summary, 'utf8')).toMatch(/^\+.*path: api/m);
  expect(readdirSync(fill(action.runs.steps.at(-1).with.path, values))).not.toEqual([]);
  expect(existsSync(join(root, 'ran'))).toBe(false);
  expect(scripts.map(({ shell }) => shell)).toEqual(['bash', 'bash', 'bash']);

  // With the history at hand, the remote is not asked.
  git(root, 'remote', 'set-url', 'origin', join(temp, 'gone'));
  expect(runSteps([scripts[0]], root, values)).toMatchObject([{ stdout: '', stderr: '' }]);
});

test('the action honours fail-on, and keeps one comment where its token allows', async () => {
  const [root, temp, github] = [consumer(), tempDir(), await startGithub()];
  commitAll(root, 'Take it away', {
    'web/ingress.yaml': '{ apiVersion: v1, kind: ConfigMap, metadata: { name: web } }',
  });
  install(temp, 'node/npx', 'shift 3; exec node_modules/.bin/ws-shared "$@"');
  writeFiles(temp, {
    'event.json': JSON.stringify({ pull_request: { number: 7, head: { sha: github.head } } }),
    'push.json': '{}',
  });
  const env = {
    HOME: temp,
    PATH: `${temp}/node:${process.env.PATH}`,
    GITHUB_STEP_SUMMARY: join(temp, 'summary.md'),
    GITHUB_ACTION_PATH: projectRoot,
    GITHUB_API_URL: github.url,
    GITHUB_REPOSITORY: 'acme/gitops',
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
  };
  const values = {
    'runner.temp': temp,
    'inputs.base': 'HEAD~',
    'inputs.comment-key': 'Validate/check',
  };
  const [, validateStep, commentStep] = scripts;
  const validate = (failOn) =>
    runSteps([validateStep], root, { ...values, 'inputs.fail-on': failOn }, env)[0];
  // The stand-in answers from this process, so this step may not block it. It throws if the step fails.
  const comment = async (token, more = {}) => {
    const own = Object.entries(commentStep.env).map(([name, text]) => [
      name,
      fill(text, { ...values, 'inputs.token': token }),
    ]);
    const options = { env: { ...env, ...Object.fromEntries(own), ...more } };
    return (await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', commentStep.run], options))
      .stdout;
  };

  expect(validate('public,removed')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^::error file=web\/ingress\.yaml,line=3,title=removed/m),
  });
  expect(await comment('read')).toMatch(/^::notice::The token may not comment/);
  expect(github.comments).toEqual([]);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toMatch(/^### ❌ Failed/);

  // More than a page of somebody else's comments, which even bear our mark.
  const stranger = {
    user: { login: 'stranger', type: 'User' },
    body: '<!-- ws-shared Validate%2Fcheck -->\nFine',
  };
  github.comments.push(
    ...Array.from({ length: 100 }, (_, index) => ({ id: index + 1, ...stranger })),
  );
  const ours = () =>
    github.comments
      .filter(({ body }) => body !== stranger.body)
      .map(({ body }) => body.split('\n')[1]);
  expect(await comment('write')).toBe('');
  expect(ours()).toEqual([expect.stringContaining('Failed')]);
  expect(validate('public').status).toBe(0);
  await comment('write');
  expect(ours()).toEqual([expect.stringContaining('Passed')]);

  // A run that ends without a report must not leave the earlier pass standing.
  expect(validate('no-such-thing').status).toBe(2);
  await comment('write', { GITHUB_EVENT_PATH: join(temp, 'push.json') });
  expect(ours()).toEqual([expect.stringContaining('Passed')]);
  await comment('write');
  expect(ours()).toEqual([expect.stringContaining('did not finish')]);

  await comment('personal');
  await comment('personal');
  expect(ours()).toHaveLength(2);
  github.head = 'b'.repeat(40);
  expect(await comment('write', { COMMENT_KEY: 'another job' })).toContain('a later commit');
  github.isDown = true;
  expect(await comment('write')).toMatch(/^::warning::.*502/);
  expect([ours().length, github.comments.length]).toEqual([2, 102]);
});

test('the workflow for Nx passes a harmless pull request, and fails one with a new error', () => {
  const root = consumer();
  rmSync(join(root, 'node_modules'), { recursive: true });
  installPackedWithNx(root);
  rmSync(join(root, 'nx.json'));
  expect(npx(root, 'ws-shared', 'init').exitCode).toBe(0);
  git(root, 'update-ref', 'refs/remotes/origin/trunk', commitAll(root, 'Set Nx up'));
  // The packages are installed already, without a registry.
  const steps = parse(read('examples/ci/nx.yaml')).jobs.affected.steps.filter(
    ({ run }) => run && run !== 'npm ci',
  );
  const values = {
    'github.base_ref': 'trunk',
    'steps.programs.outputs.environment-path': dirname(toolchainBin),
  };
  const env = { GITHUB_PATH: join(tempDir(), 'path') };

  commitAll(root, 'Move it', { 'web/ingress.yaml': ingress('/api') });
  expect(runSteps(steps, root, values, env).map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(readFileSync(env.GITHUB_PATH, 'utf8')).toBe(`${toolchainBin}\n`);
  commitAll(root, 'Break it', { 'web/ingress.yaml': ingress('api') });
  expect(runSteps(steps.slice(-1), root, values)).toMatchObject([
    { status: 1, stdout: expect.stringContaining('invalid-ingress (new)') },
  ]);
});

test('the GitLab job passes a harmless merge request, and reports a new error', () => {
  const root = consumer();
  const { script, variables, artifacts } = parse(read('examples/ci/gitlab-ci.yaml')).validate;
  const env = { ...variables, CI_MERGE_REQUEST_DIFF_BASE_SHA: git(root, 'rev-parse', 'HEAD') };
  const job = () => runSteps([{ run: script.join('\n') }], root, {}, env)[0];
  commitAll(root, 'Describe it', { 'README.md': '' });
  expect(job()).toMatchObject({ status: 0 });
  commitAll(root, 'Break it', { 'web/ingress.yaml': ingress('api') });
  expect(job()).toMatchObject({ status: 1 });
  expect(readFileSync(join(root, artifacts.reports.junit), 'utf8')).toContain('invalid-ingress');
  expect(git(root, 'status', '--porcelain', '--ignored')).toContain('!! .ws-shared-cache/');
});

test("the hook's command refuses a commit with a new error, and takes the mended one", () => {
  const root = consumer();
  install(root, '.git/hooks/pre-commit', parse(read('.pre-commit-hooks.yaml'))[0].entry);
  const commit = (path) => {
    writeFiles(root, { 'web/ingress.yaml': ingress(path) });
    execFileSync('git', ['commit', '--all', '--message', path], { cwd: root, stdio: 'pipe' });
  };
  expect(() => commit('api')).toThrow(/web\/ingress\.yaml:9: error invalid-ingress \(new\)/);
  commit('/api');
  expect(git(root, 'log', '--format=%s')).toBe('/api\nStart');
});
