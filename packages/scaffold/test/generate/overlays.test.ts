import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createRepo, readFiles, tempDir, writeFiles } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import {
  addIngress,
  build,
  changedPaths,
  configMap,
  consumer,
  generate,
  ruleHosts,
  LAB,
} from '../consumer.js';

const VALUES = 'overlays/lab/environment-values.yaml';
const FILE = 'overlays/lab/kustomization.yaml';
const USES_VALUES =
  'helmCharts: [{ name: traefik-ingress, valuesFile: ./environment-values.yaml }]\n';
const USES_COMPONENT =
  'components:\n- ../../libs/workspace-shared/kustomize/components/ingress-management\n';
const rootWith = (files) => tempDir({ 'ws-shared.yaml': LAB, ...files });

describe("an overlay's values file", () => {
  it('follows one edit of the config', async () => {
    const root = consumer();
    addIngress(root, { service: 'web', overlays: ['.'], environments: ['local', 'lab'] });
    writeFiles(root, { 'ws-shared.yaml': LAB.replace('lab.local', 'new') });

    expect(changedPaths(await generate(root))).toEqual([VALUES]);
    expect(ruleHosts(build(root, 'overlays/lab'))).toEqual(['web.new.example.com']);
  });

  it('is not stale when git checked it out with CRLF', async () => {
    const root = rootWith({ [FILE]: USES_VALUES });
    await generate(root);
    writeFiles(root, { [VALUES]: readFiles(root)[VALUES].replaceAll('\n', '\r\n') });
    expect((await generate(root)).changes).toEqual([]);
  });

  it('is left alone, with a note, if it is hand-written', async () => {
    const plan = await generate(rootWith({ [FILE]: USES_VALUES, [VALUES]: 'labels: { a: b }\n' }));
    expect(plan).toMatchObject({
      changes: [],
      files: [],
      notes: [expect.stringContaining('hand-written')],
    });
  });

  it('is removed when nothing reads it any more', async () => {
    const root = rootWith({ [FILE]: USES_VALUES });
    await generate(root);
    writeFiles(root, { [FILE]: 'resources: []\n' });
    expect((await generate(root)).changes).toMatchObject([{ path: VALUES, after: null }]);
  });

  it('does not fall back to local when its environment is taken out', async () => {
    const root = rootWith({ [FILE]: USES_VALUES });
    await generate(root);
    writeFiles(root, { 'ws-shared.yaml': 'version: 1\n' });
    await expect(generate(root)).rejects.toThrow('overlays/lab: is in none of the environments');
  });

  it('says which entry a change breaks', async () => {
    const root = rootWith({});
    addIngress(root, { service: 'web', access: 'public', overlays: ['overlays/lab'] });
    writeFiles(root, {
      'ws-shared.yaml': LAB.replace(', publicDomainSuffix: lab.example.com', ''),
    });
    expect((await generate(root)).notes.join()).toMatch(
      /overlays\/lab will not build: .*kustomization.yaml:\d+/,
    );
  });

  it('says which Ingresses a switch to Gateway API leaves as they are', async () => {
    const root = rootWith({ [FILE]: USES_COMPONENT });
    expect((await generate(root)).notes.join()).not.toContain('Gateway API');
    writeFiles(root, {
      'ws-shared.yaml': LAB.replace(/^( +)domains:/m, '$1gateway: { enabled: true }\n$&'),
    });
    expect((await generate(root)).notes.join()).toContain('still makes Ingresses in overlays/lab');
  });

  it('is not written in a folder that git ignores, or in an ignored sample', async () => {
    const root = createRepo({
      'ws-shared.yaml': `${LAB}validate: { ignore: [docs] }\n`,
      '.gitignore': 'dist\n',
      [`dist/${FILE}`]: USES_VALUES,
      'docs/sample/kustomization.yaml': USES_VALUES,
      [FILE]: USES_VALUES,
    });
    expect((await generate(root)).files).toEqual([VALUES]);
  });

  it("is looked for in the repository's own folders only", async () => {
    const others = ['node_modules/a', 'libs/workspace-shared', 'checkout', 'consumer'];
    const root = rootWith({
      ...Object.fromEntries(others.map((folder) => [`${folder}/${FILE}`, USES_VALUES])),
      'checkout/.git': '',
      'consumer/ws-shared.yaml': '',
      'template/kustomization.yaml': '{{ not: yaml',
    });
    symlinkSync('.', join(root, 'loop'));
    expect((await generate(root)).files).toEqual([]);
  });
});

describe("the component's ConfigMap", () => {
  it('is written and listed for an overlay that uses the component', async () => {
    const root = rootWith({ [FILE]: USES_COMPONENT });
    const { files } = await generate(root);

    expect(files).toEqual(['overlays/lab/ingress-environment-config.yaml']);
    expect(readFiles(root)[files[0]]).toContain('localDomainSuffix: lab.local.example.com');
    expect(readFiles(root)[FILE]).toBe(
      `${USES_COMPONENT}resources:\n- ingress-environment-config.yaml\n`,
    );
  });

  it.each([
    'configMapGenerator: [{ name: ingress-environment-config }]\n',
    'resources: [own.yaml]\n',
  ])('is not written beside %j', async (own) => {
    const root = rootWith({
      [FILE]: USES_COMPONENT + own,
      'overlays/lab/own.yaml': configMap('ingress-environment-config', 'a'),
    });
    expect(await generate(root)).toMatchObject({
      changes: [],
      notes: [expect.stringContaining('of its own')],
    });
  });
});

it('a managed Ingress is confined and signed on through Middlewares that its overlay builds', async () => {
  const access = `      confineInternal: { allowList: [10.0.0.0/8], entrypoints: lan }\n      sso: { address: 'http://auth' }\n`;
  const root = consumer({
    'ws-shared.yaml': LAB + access,
    'web/overlays/lab/kustomization.yaml': `namePrefix: lab-
resources: [ingress.yaml]
components: [../../../libs/workspace-shared/kustomize/components/ingress-management]
`,
    'web/overlays/lab/ingress.yaml': `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: shop
  labels: { ingress.ctoaas.co/managed: 'true' }
  annotations: { ingress.ctoaas.co/sso: 'true' }
spec: { rules: [{ host: web }] }
`,
  });
  await generate(root);
  const [ingress, ...middlewares] = build(root, 'web/overlays/lab');
  expect(middlewares.map(({ spec }) => Object.keys(spec))).toEqual([
    ['ipAllowList'],
    ['forwardAuth'],
  ]);
  expect(ingress.metadata.annotations).toMatchObject({
    'traefik.ingress.kubernetes.io/router.entrypoints': 'lan',
    'traefik.ingress.kubernetes.io/router.middlewares': middlewares
      .map(({ metadata }) => `shop-${metadata.name}@kubernetescrd`)
      .join(),
  });
  expect((await generate(root)).changes).toEqual([]);
});
