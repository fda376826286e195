import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAuthority } from '@ws-shared/certificates';
import { parseYaml } from '@ws-shared/manifests';
import { run } from '@ws-shared/system';
import { copyShared, HELMS, kustomizeBuild, projectRoot, tempDir } from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
import { CHART, ofKind, render, SELF_SIGNED } from './support/chart.js';

const authority = await createAuthority('own', { days: 1 });
const existingSecret = { name: 'own', caBundle: authority.cert };
const OWN = { certManager: { create: false }, existingSecret };
const registration = (resources) => ofKind(resources, 'ValidatingWebhookConfiguration')[0];
const pod = (resources) => ofKind(resources, 'Deployment')[0].spec.template.spec;
const fromCertManager = ({ apiVersion }) => apiVersion.startsWith('cert-manager.io/');

test('fails closed, exempts itself and kube-system, and runs two replicas', async () => {
  const resources = await render({ webhooks: { exemptNamespaces: ['123', 'guard'] } });
  expect(registration(resources).webhooks).toMatchObject([
    {
      failurePolicy: 'Fail',
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
      rules: [{ resources: ['ingresses'], operations: ['CREATE', 'UPDATE'] }],
      namespaceSelector: {
        matchExpressions: [{ operator: 'NotIn', values: ['guard', 'kube-system', '123'] }],
      },
    },
  ]);
  expect(ofKind(resources, 'Deployment')[0].spec.replicas).toBe(2);
  expect(ofKind(resources, 'PodDisruptionBudget')).toHaveLength(1);
  expect(ofKind(resources, 'NetworkPolicy')).toEqual([]);
});

test.each(HELMS)('%s lints it strictly, with no values', async (helm) => {
  const { exitCode, stderr } = await run(helm, ['lint', '--strict', CHART]);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
});

test('runs the image that the docs build, unless given another', async () => {
  const image = async (values) => pod(await render(values)).containers[0].image;
  const { version } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  expect(await image({})).toBe(`ws-shared-webhook:${version}`);
  expect(await image({ image: { repository: 'example.com/a', tag: 'b' } })).toBe('example.com/a:b');
});

test('by default, cert-manager fills the mounted Secret and injects its authority', async () => {
  const resources = await render({});
  const named = (kind, name) => ofKind(resources, kind).find((each) => each.metadata.name === name);
  const { metadata, webhooks } = registration(resources);
  const [namespace, name] = metadata.annotations['cert-manager.io/inject-ca-from'].split('/');
  const serving = named('Certificate', name);
  const issuer = named('Issuer', serving.spec.issuerRef.name);
  const ca = ofKind(resources, 'Certificate').find(({ spec }) => spec.isCA);

  expect(serving.metadata.namespace).toBe(namespace);
  expect(serving.spec.secretName).toBe(pod(resources).volumes[0].secret.secretName);
  expect(serving.spec.dnsNames).toEqual([`${webhooks[0].clientConfig.service.name}.guard.svc`]);
  expect(issuer.spec.ca.secretName).toBe(ca.spec.secretName);
  expect(named('Issuer', ca.spec.issuerRef.name).spec).toEqual({ selfSigned: {} });
  expect(webhooks[0].clientConfig).not.toHaveProperty('caBundle');
  expect(ofKind(resources, 'Job')).toEqual([]);
});

test('the bootstrap brings nothing of cert-manager, and its pods get no reviews', async () => {
  const resources = await render({ webhooks: SELF_SIGNED });
  expect(JSON.stringify(resources)).not.toContain('cert-manager');
  const [{ spec: service }] = ofKind(resources, 'Service');
  expect(ofKind(resources, 'Deployment')[0].spec.template.metadata.labels).toMatchObject(
    service.selector,
  );
  expect(ofKind(resources, 'Job')).toHaveLength(2);
  for (const job of ofKind(resources, 'Job')) {
    expect(job.spec.template.metadata.labels).not.toMatchObject(service.selector);
  }
});

test("the user's own Secret is mounted and trusted, and nothing makes another", async () => {
  const resources = await render({ webhooks: OWN });
  expect(pod(resources).volumes[0].secret.secretName).toBe('own');
  expect(atob(registration(resources).webhooks[0].clientConfig.caBundle)).toBe(authority.cert);
  expect([...resources.filter(fromCertManager), ...ofKind(resources, 'Job')]).toEqual([]);
});

test("an injector's annotation stands in for caBundle", async () => {
  const annotations = { 'cert-manager.io/inject-ca-from-secret': 'guard/own' };
  const webhooks = { ...OWN, existingSecret: { name: 'own' }, annotations };
  expect(registration(await render({ webhooks })).metadata.annotations).toMatchObject(annotations);
});

test('passes the policy to the server, reading an unquoted off as "off"', async () => {
  const rules = { 'duplicate-route': 'warning', 'tls-secret-conflict': false };
  expect(pod(await render({ warnOnly: true, rules })).containers[0].args.slice(2)).toEqual([
    '--warn-only',
    '--rule=duplicate-route=warning',
    '--rule=tls-secret-conflict=off',
  ]);
});

test('renders nothing when disabled, and takes global values', async () => {
  const values = { webhooks: { enabled: false }, global: { a: 1 } };
  expect(await render(values)).toEqual([]);
});

test('kustomize renders it, hooks included, from the submodule', () => {
  const root = tempDir({
    'guard/values.yaml': JSON.stringify({ webhooks: SELF_SIGNED }),
    'guard/kustomization.yaml': `
      helmGlobals: { chartHome: ../libs/workspace-shared/helm }
      helmCharts:
        - { name: ingress-guard, releaseName: ingress-guard, namespace: guard, valuesFile: values.yaml }`,
  });
  copyShared(join(root, 'libs/workspace-shared'));
  expect(ofKind(parseYaml(kustomizeBuild(join(root, 'guard')), 'guard'), 'Job')).toHaveLength(2);
});

test.each([{}, SELF_SIGNED, OWN])('Helm 3 and 4 render path %# alike', async (webhooks) => {
  const [four, three] = await Promise.all(HELMS.map((helm) => render({ webhooks }, { helm })));
  expect(new Set(three)).toEqual(new Set(four));
});

describe.each(HELMS)('%s refuses', (helm) => {
  const off = { certManager: { create: false } };
  test.each([
    [
      /exclude.*bootstrap instead, add --set webhooks.certManager.create=false/,
      { selfSigned: { bootstrap: true } },
    ],
    [
      /exclude.*Secret.name instead, add --set webhooks.certManager.create=false/,
      { existingSecret },
    ],
    ['bootstrap and webhooks.existingSecret.name exclude', { ...SELF_SIGNED, existingSecret }],
    ['has no certificate', off],
    ['would not trust', { ...off, existingSecret: { name: 'own' } }],
    ['has no use without', { existingSecret: { caBundle: authority.cert } }],
    [
      'PEM certificates alone',
      { ...off, existingSecret: { name: 'own', caBundle: btoa(authority.cert) } },
    ],
    ['would renew on every run', { ...off, selfSigned: { bootstrap: true, validityDays: 90 } }],
    ['selfsigned', { selfsigned: { bootstrap: true } }],
    ['timeoutSeconds', { timeoutSeconds: 31 }],
  ])('%s', async (message, webhooks) => {
    await expect(render({ webhooks }, { helm })).rejects.toThrow(message);
  });

  test('with all problems at once', async () => {
    const refusal = render({ rules: { 'duplicate-routes': 'off' }, webhooks: off }, { helm });
    await expect(refusal).rejects.toThrow(
      /rules.duplicate-routes is not a rule.* duplicate-route,.*has no certificate/s,
    );
  });
});
