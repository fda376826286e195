import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { copyShared, hasRealConsumer, tempDir, testData } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { ingress, middleware, overlay, reportOf, rulesOf } from './fixtures.js';

const lab = (app, text) => overlay(`${app}/overlays/lab`, { 'x.yaml': text });

it('counts a Service from outside the build as not checked', async () => {
  const report = await reportOf(tempDir(lab('a', ingress('a', 'a.example.com'))));
  expect(report).toMatchObject({ findings: [], notChecked: { 'backend-not-found': 1 } });
});

it('finds a Middleware in another overlay, even one that was not asked for', async () => {
  const root = tempDir({
    ...lab(
      'a',
      `${ingress('a', 'a.example.com', { middlewares: 'web-sso@kubernetescrd' })}---\n${middleware('zip')}`,
    ),
    ...overlay('platform', { 'x.yaml': middleware('sso') }),
  });
  expect(rulesOf(await reportOf(root, { paths: ['a'] }))).toEqual([]);
  expect(rulesOf(await reportOf(root))).toEqual([]);
});

it('does not miss a Middleware whose overlay was skipped', async () => {
  const root = tempDir({
    ...lab(
      'a',
      `${ingress('a', 'a.example.com', { middlewares: 'web-sso@kubernetescrd' })}---\n${middleware('zip')}`,
    ),
    ...overlay(
      'platform',
      { 'x.yaml': middleware('sso') },
      { components: ['https://git.example.com/nowhere/r.git'] },
    ),
  });
  const report = await reportOf(root, { offline: true });
  expect(report).toMatchObject({ findings: [], notChecked: { 'middleware-not-found': 1 } });
});

it('lets a route repeat on another entrypoint or in another environment', async () => {
  const root = tempDir({
    ...lab('a', ingress('a', 'a.example.com', { entrypoints: 'web' })),
    ...lab('b', ingress('b', 'a.example.com', { entrypoints: 'lan' })),
    ...overlay('b/overlays/prod', { 'x.yaml': ingress('b', 'a.example.com') }),
  });
  expect(rulesOf(await reportOf(root))).toEqual([]);
});

it('leaves a variable to Flux only where Flux substitutes', async () => {
  const files = {
    ...lab('a', ingress('a', 'a.${DOMAIN}', { priority: '${PRIORITY:=1}' })),
    ...lab('b', ingress('b', 'B.example.com')),
  };
  expect(rulesOf(await reportOf(tempDir(files)))).toHaveLength(3);
  const flux = { 'clusters/lab/apps.yaml': 'kind: Kustomization\nspec:\n  postBuild: {}\n' };
  const report = await reportOf(tempDir({ ...files, ...flux }));
  expect(rulesOf(report)).toEqual(['invalid-ingress b/overlays/lab']);
  expect(report.notChecked).toMatchObject({ 'invalid-ingress': 1 });
});

it('checks a patch file through the overlays that apply it', async () => {
  const root = tempDir({
    ...overlay('a', { 'x.yaml': ingress('a', 'a.example.com') }, { patches: [{ path: 'p.yaml' }] }),
    'a/p.yaml': ingress('a', 'a.example.com').replace(/^spec:.*/ms, ''),
  });
  const checked = async (path) => await reportOf(root, { paths: [path] });
  expect(await checked('a/p.yaml')).toMatchObject({ overlays: [{ path: 'a' }], findings: [] });
  expect(await checked('a/x.yaml')).toMatchObject({ overlays: [{ path: 'a/x.yaml' }] });
});

describe('the built-in environment', () => {
  const values = { domains: { localDomainSuffix: 'dev.example.com' } };
  function withValuesIn(file, extra = {}) {
    const helmCharts = [
      {
        name: 'traefik-ingress',
        valuesFile: file,
        valuesInline: { ingresses: [{ service: { name: 'app' } }] },
      },
    ];
    const root = tempDir({
      ...overlay('overlays/local', {}, { helmGlobals: { chartHome: '../../helm' }, helmCharts }),
      [`overlays/local/${file}`]: JSON.stringify(values),
      ...extra,
    });
    copyShared(root);
    return root;
  }

  it('binds only overlays that take their values from it, until it is declared', async () => {
    const mismatch = ['environment-mismatch overlays/local'];
    expect(rulesOf(await reportOf(withValuesIn('own.yaml')))).toEqual([]);
    expect(rulesOf(await reportOf(withValuesIn('environment-values.yaml')))).toEqual(mismatch);
    const declared = { 'ws-shared.yaml': 'environments: {local: {}}' };
    expect(rulesOf(await reportOf(withValuesIn('own.yaml', declared)))).toEqual(mismatch);
  });
});

it('reports the untransformed host of a real consumer, and nothing else', async ({ skip }) => {
  skip(!hasRealConsumer, 'WS_SHARED_TEST_DATA has no consumer');
  const root = tempDir();
  cpSync(join(testData, 'consumer/repo'), root, { recursive: true });
  copyShared(root);
  const { overlays, findings } = await reportOf(root);
  expect(overlays.map(({ status }) => status)).toEqual(['failed', 'passed', 'passed']);
  expect(findings).toMatchObject([
    { rule: 'placeholder-host', file: 'eda/kustomize/camel-karavan/ingress.yaml', line: 14 },
  ]);
});
