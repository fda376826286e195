import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepo, installPacked, projectRoot, writeFiles, wsShared } from '@ws-shared/testkit';
import { beforeAll, expect, test } from 'vitest';

const examples = [
  ...readFileSync(join(projectRoot, 'docs/library.md'), 'utf8').matchAll(
    /```ts\n([^]*?)```\n\n```text\n([^]*?)```/g,
  ),
].map(([, code, output], index) => ({ name: `example-${index}`, code, output }));

const MISSPELT = `import { render } from 'ws-shared';
render({ ingresses: [{ service: { name: 'web' }, ingress: { pathTyp: 'Exact' } }] });
`;
const LOG_LOADS = `import { appendFileSync } from 'node:fs';
export function load(url, context, next) {
  appendFileSync('loaded.txt', url + '\\n');
  return next(url, context);
}
`;

const node = (...args) => spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
let root;
let typeErrors;

beforeAll(async () => {
  root = createRepo({
    'package.json': '{ "private": true, "type": "module" }\n',
    'apps/blog/overlays/local/kustomization.yaml': 'configMapGenerator: [{ name: blog }]\n',
    'apps/web/overlays/local/kustomization.yaml': 'configMapGenerator: [{ name: web }]\n',
    'apps/web/overlays/lab/kustomization.yaml': 'resources: [missing.yaml]\n',
  });
  installPacked(root);
  const report = (await wsShared(root, ['validate', '--json', '--base', 'HEAD'])).stdout;
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [] };
  writeFiles(root, {
    ...Object.fromEntries(examples.map(({ name, code }) => [`${name}.ts`, code])),
    'misspelt.ts': MISSPELT,
    // A field that the type lacks is an excess property here.
    'report.ts': `export const report: import('ws-shared').Report = ${report};`,
    'tsconfig.json': JSON.stringify({ compilerOptions, include: ['*.ts'] }),
  });
  typeErrors = node(join(projectRoot, 'node_modules/typescript/bin/tsc')).stdout;
});

test('with no other package installed, only the misspelt key fails tsc', () => {
  expect(typeErrors.trim().split('\n')).toEqual([
    expect.stringMatching(/^misspelt\.ts.*'pathTyp'/),
  ]);
});

test('each example of the manual prints what it says', () => {
  expect(examples).toHaveLength(4);
  for (const { name, output } of examples) {
    expect(node(`${name}.js`)).toMatchObject({ status: 0, stdout: output, stderr: '' });
  }
});

test('it exports three functions, to require() too', () => {
  const { stdout } = node(
    '--input-type=commonjs',
    '-p',
    "Object.keys(require('ws-shared')).join()",
  );
  expect(stdout).toBe('render,transform,validate\n');
});

test('render loads no git or CLI code, and validate loads its own', () => {
  writeFiles(root, {
    'hooks.js': LOG_LOADS,
    'register.js': "(await import('node:module')).register('./hooks.js', import.meta.url);",
  });
  const loadedBy = (script) => {
    writeFiles(root, { 'loaded.txt': '' });
    node('--import', './register.js', script);
    const urls = readFileSync(join(root, 'loaded.txt'), 'utf8').trim().split('\n');
    return urls.map((url) => (url.startsWith('file:') ? readFileSync(new URL(url), 'utf8') : url));
  };
  const rendering = loadedBy('example-0.js').join('\n');
  expect(rendering).toContain('localDomainSuffix');
  expect(rendering.match(/child_process|rev-parse|commander\./g)).toBeNull();
  expect(loadedBy('example-3.js').join('\n')).toContain('child_process');
});
