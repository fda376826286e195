import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { covers, isSignedBy, matchesKey } from '@ws-shared/certificates';
import { parseYaml, toYaml, toYamlStream } from '@ws-shared/manifests';
import { exampleRepo, git, readFiles, writeFiles, wsShared } from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { ingress } from '../../../routing/test/manifests.js';
import { repoWith } from './repository.js';

const FOLDER = '.ws-shared/certs/local';

function secured(name, hosts, annotations = {}) {
  const resource = ingress(
    name,
    hosts.map((host) => [host, 'Prefix', '/', name]),
    { tls: [{ hosts, secretName: `${name}-example-tls` }] },
  );
  return { ...resource, metadata: { ...resource.metadata, annotations } };
}

const web = secured('web', ['web.example.com', '*.web.example.com']);
const issued = secured('issued', ['issued.example.com'], { 'cert-manager.io/issuer': 'acme' });
const byHand = ingress('by-hand', [['hand.example.com', 'Prefix', '/', 'web']], {
  tls: [{ secretName: 'company-example-tls' }],
});
const SELF_SIGNED = toYaml({
  version: 1,
  environments: {
    local: {
      values: {
        domains: { localDomainSuffix: 'example.com' },
        tls: { enabled: true, selfSigned: true },
      },
    },
  },
});
const newRepo = () => repoWith({ 'overlays/local': [web, issued, byHand] }, SELF_SIGNED);
const certs = (repo, ...args) => wsShared(repo, ['certs', '--json', ...args]);

it('makes a CA and Secrets that only their owner can read and that git does not see', async () => {
  const repo = newRepo();
  await certs(repo, '--dry-run');
  expect(Object.keys(readFiles(repo)).filter((path) => path.startsWith(FOLDER))).toEqual([]);

  expect((await certs(repo)).exitCode).toBe(0);
  const files = readFiles(join(repo, FOLDER));
  const [secret, ...others] = parseYaml(files['secrets.yaml'], 'secrets');
  expect(others).toEqual([]);
  expect(secret).toMatchObject({
    type: 'kubernetes.io/tls',
    metadata: { name: 'web-example-tls', namespace: 'shop' },
  });
  const [cert, key] = ['tls.crt', 'tls.key'].map((name) => atob(secret.data[name]));
  expect(isSignedBy(cert, files['ca.crt']) && matchesKey({ cert, key })).toBe(true);
  const hosts = ['web', 'a.web', 'issued'].map((name) => covers(cert, `${name}.example.com`));
  expect(hosts).toEqual([true, true, false]);
  for (const name of ['ca.key', 'secrets.yaml'])
    expect(statSync(join(repo, FOLDER, name)).mode & 0o777).toBe(0o600);
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

it('keeps the CA and what still serves, and closes a key that was opened up', async () => {
  const repo = newRepo();
  await certs(repo);
  const before = readFiles(join(repo, FOLDER));
  chmodSync(join(repo, FOLDER, 'ca.key'), 0o644);
  writeFiles(repo, {
    'overlays/local/all.yaml': toYamlStream([web, secured('own', ['new.example.com'])]),
  });
  expect(JSON.parse((await certs(repo)).stdout)).toMatchObject({
    ca: { status: 'kept' },
    secrets: [
      { name: 'own-example-tls', status: 'made' },
      { name: 'web-example-tls', status: 'kept' },
    ],
  });
  expect(readFileSync(join(repo, FOLDER, 'ca.key'), 'utf8')).toBe(before['ca.key']);
  expect(statSync(join(repo, FOLDER, 'ca.key')).mode & 0o777).toBe(0o600);
});

it('writes into no folder that holds other files or that git tracks', async () => {
  const repo = newRepo();
  await certs(repo);
  git(repo, 'add', '--force', FOLDER);
  const before = readFiles(repo);
  expect(await certs(repo)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/tracked by git/),
  });
  expect(await certs(repo, '--output', '.')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/did not make/),
  });
  expect(readFiles(repo)).toEqual(before);
});

it('makes a Secret that nothing marks as self-signed only when it is included', async () => {
  const repo = repoWith({ 'overlays/local': [web, issued] });
  expect(await certs(repo)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/could replace a real certificate[^]*--include shop\//),
  });
  expect(JSON.parse((await certs(repo, '--include', 'shop/web-example-tls')).stdout)).toMatchObject(
    {
      secrets: [{ name: 'web-example-tls' }],
      leftOut: [{ name: 'issued-example-tls' }],
    },
  );
});

it("follows each chart entry's own TLS mode, whatever its Secret is called", async () => {
  const repo = exampleRepo('k8s-lab');
  const entry = (name, tls) => ({ service: { name, namespace: 'shop' }, tls });
  const ingresses = [
    entry('plain', {}),
    entry('named', { secretName: 'chosen' }),
    entry('patched', {}),
    entry('bought', { selfSigned: false, existingSecret: 'bought-ingress-example-tls' }),
  ];
  const domains = { localDomainSuffix: 'example.com' };
  const patch = toYaml([{ op: 'replace', path: '/spec/tls/0/secretName', value: 'real' }]);
  writeFiles(repo, {
    'ws-shared.yaml': SELF_SIGNED,
    'shop/overlays/local/values.yaml': toYaml({
      domains,
      tls: { enabled: true, selfSigned: true },
    }),
    'shop/overlays/local/kustomization.yaml': toYaml({
      helmGlobals: { chartHome: '../../../libs/workspace-shared/helm' },
      helmCharts: [
        {
          name: 'traefik-ingress',
          releaseName: 'shop',
          valuesFile: 'values.yaml',
          valuesInline: { ingresses },
        },
      ],
      patches: [{ target: { name: 'patched-ingress' }, patch }],
    }),
  });
  const { secrets, leftOut } = JSON.parse((await certs(repo, 'shop')).stdout);
  expect(secrets.map(({ name }) => name)).toEqual(['chosen', 'plain-ingress-example-tls']);
  expect(leftOut.map(({ name }) => name)).toEqual(['bought-ingress-example-tls', 'real']);
});

it('refuses in a sparse checkout that may lack routes of the environment', async () => {
  const overlays = {
    'a/overlays/local': [web],
    'a/overlays/lab': [web],
    'b/overlays/local': [issued],
  };
  const repo = repoWith(overlays, SELF_SIGNED);
  git(repo, 'sparse-checkout', 'set', 'a');
  const { exitCode, stdout, stderr } = await certs(repo);
  expect(exitCode).toBe(1);
  expect(stdout + stderr).toContain('sparse checkout lacks b/overlays/local,');
  git(repo, 'sparse-checkout', 'set', 'a/overlays/local', 'b');
  expect((await certs(repo, '--dry-run')).exitCode).toBe(0);
});
