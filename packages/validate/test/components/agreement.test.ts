import { isDeepStrictEqual } from 'node:util';
import { managedSettings, transformResource } from '@ws-shared/core/transform';
import { PROPERTY_SEED } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { build, buildAndCheck, ingress, ingressOverlay } from './overlays.js';

const SUFFIX = 'lab.local.example.com';
const label = fc.constantFrom('web', 'api', 'my-app', '123', 'true', 'placeholder', 'local');
const placeholder = (lengths) =>
  fc.array(label, lengths).map((all) => `${all.join('.')}.placeholder.local`);
const supportedHost = fc.oneof(
  label,
  placeholder({ minLength: 1, maxLength: 4 }).filter(
    (host) => !/\.placeholder\..*placeholder/.test(host),
  ),
  fc.constantFrom(`full.${SUFFIX}`, '*.web.placeholder.local', '*'),
);
const anyHost = fc.oneof(
  { weight: 4, arbitrary: supportedHost },
  placeholder({ minLength: 1, maxLength: 6 }),
  fc.constantFrom('web.example.org', 'api.web', undefined),
);
const annotations = fc.constantFrom(
  undefined,
  null,
  { 'example.com/a': '1.10', 'example.com/b': '', 'example.com/c': 'on' },
  { 'cert-manager.io/cluster-issuer': 'staging' },
  { 'cert-manager.io/issuer': 'team', 'managed-by': 'someone' },
);
const ownTls = fc.constantFrom(
  undefined,
  undefined,
  [],
  [{ hosts: ['web'], secretName: 'own' }],
  [{ hosts: [`*.${SUFFIX}`], secretName: 'own' }],
  [{ hosts: [`*.${SUFFIX}`] }],
  [{ secretName: 'own' }],
);
const common = { annotations, ingressClassName: fc.constantFrom(undefined, 'nginx') };
const shape = fc.oneof(
  fc.record({
    ...common,
    isSupported: fc.constant(true),
    hosts: supportedHost.map((host) => [host, host]),
  }),
  fc.record({ ...common, tls: ownTls, hosts: fc.array(anyHost, { minLength: 1, maxLength: 3 }) }),
);

/** A host outside the suffix, or a placeholder that the component cannot complete. */
const failsBuild = ({ spec }) =>
  spec.rules.some(({ host = '' }) =>
    /^(?:web\.example\.org|api\.web)$|^(?:[^.]+\.){5,}placeholder\.local$|\.placeholder\.(?:.*\.)?placeholder\./.test(
      host,
    ),
  );

// **Feature: ingress-management, Property 55: The component agrees with transform, or validate stops it**
test.each([
  ['a ClusterIssuer', { tls: { enabled: true, issuer: 'letsencrypt-prod' } }],
  ['no TLS', {}],
  ['an Issuer', { tls: { enabled: true, namespacedIssuer: 'local-ca' } }],
  [
    'one secret and no class',
    { tls: { enabled: true, existingSecret: 'all' }, defaultIngress: { className: '' } },
  ],
  ['self-signed secrets', { tls: { enabled: true, selfSigned: true } }],
])('the component agrees with transform, or is stopped, with %s', async (title, values) => {
  const settings = managedSettings({ ...values, domains: { localDomainSuffix: SUFFIX } });
  const shapes = fc.sample(shape, { numRuns: 40, seed: PROPERTY_SEED + title.length });
  const inputs = shapes.map(({ hosts, tls, annotations, ingressClassName }, index) => {
    const spec = { rules: hosts.map((host) => ({ host })), tls, ingressClassName };
    return JSON.parse(JSON.stringify(ingress(`i${index}`, spec, { annotations })));
  });
  // One host that fails the build would hide the other cases, so those are built apart.
  const [refused] = inputs.filter(failsBuild);
  expect(() => build(ingressOverlay([refused], settings))).toThrow('a host of a managed Ingress');
  const others = inputs.filter((input) => !failsBuild(input));
  const { built, said } = await buildAndCheck(ingressOverlay(others, settings));

  for (const [index, input] of inputs.entries()) {
    if (failsBuild(input)) continue;
    const { name } = input.metadata;
    const { resource, problems } = transformResource(input, settings);
    const agrees = problems.length === 0 && isDeepStrictEqual(built[name], resource);
    const isStopped = said(name).some((line) => line.startsWith('error'));
    const story = JSON.stringify({ input, built: built[name], said: said(name) });
    expect(isStopped, story).toBe(!agrees);
    if (shapes[index].isSupported) expect(agrees, story).toBe(true);
  }
});
