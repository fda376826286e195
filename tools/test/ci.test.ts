import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { cliPath, createRepo, git, projectRoot, tempDir, writeFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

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

test("actionlint passes the action's steps, and the manual's use of it", () => {
  const job = (steps) => ({ check: { 'runs-on': 'ubuntu-latest', steps } });
  const inputs = Object.keys(action.inputs).map((name) => [name, { type: 'string' }]);
  const root = createRepo({
    'libs/workspace-shared/action.yml': read('action.yml'),
    '.github/workflows/example.yaml': read('examples/ci/validate.yaml'),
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

test('the action annotates, writes the diff and fills the cache, whatever the base is called', () => {
  const [root, temp] = [consumer(), tempDir()];
  const base = 'a$(touch${IFS}ran)"b';
  git(root, 'branch', base);
  writeFiles(root, { 'web/ingress.yaml': ingress('api') });
  const values = { 'runner.temp': temp, 'inputs.base': base, 'inputs.new-only': 'true' };
  const fill = (text) =>
    text.replace(
      /\$\{\{ (\S+) \}\}/,
      (_, name) => values[name] ?? action.inputs[name.slice(7)].default,
    );
  const summary = join(temp, 'summary.md');

  const [validate, diff] = scripts.map(({ run, env }) => {
    const own = Object.fromEntries(Object.entries(env).map(([name, text]) => [name, fill(text)]));
    return spawnSync('bash', ['-eo', 'pipefail', '-c', run], {
      cwd: root,
      encoding: 'utf8',
      env: { ...process.env, ...own, GITHUB_STEP_SUMMARY: summary },
    });
  });

  expect([validate.status, diff.status]).toEqual([1, 0]);
  expect(validate.stdout).toMatch(/^::error file=web\/ingress\.yaml,line=9/m);
  expect(readFileSync(summary, 'utf8')).toMatch(/^\+.*path: api/m);
  expect(readdirSync(fill(action.runs.steps.at(-1).with.path))).not.toEqual([]);
  expect(existsSync(join(root, 'ran'))).toBe(false);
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
