import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, toYaml } from '@ws-shared/manifests';
import { testData } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { traefiksOf } from '../../src/settings/traefiks.js';
import { keptFields, snapshotOf } from '../../src/snapshot/index.js';

const folder = testData && join(testData, 'charts');
const versions = (folder && existsSync(folder) ? readdirSync(folder) : []).flatMap(
  (file) => /^traefik-(.*)\.tgz$/.exec(file)?.[1] ?? [],
);

/** Values that between them use every key that is read, spelt as that major spells it. */
function valuesFor(major) {
  const http = (keys) => (major >= 39 ? { http: keys } : keys);
  const redirect = (more) =>
    major >= 34
      ? http({ redirections: { entryPoint: { to: 'websecure', scheme: 'https', ...more } } })
      : { redirectTo: { port: 'websecure', priority: more.priority } };
  const gateway =
    major >= 29
      ? { providers: { kubernetesGateway: { enabled: true } } }
      : { experimental: { kubernetesGateway: { enabled: true } } };
  const acme = { email: 'a@example.com', storage: '/data/acme.json' };
  return [
    {},
    gateway,
    {
      ports: {
        web: {
          ...redirect({ permanent: false, priority: 10 }),
          forwardedHeaders: { insecure: true },
        },
        websecure: {
          port: 9443,
          exposedPort: 4443,
          forwardedHeaders: { trustedIPs: ['10.0.0.0/8', 'fd00::/8'] },
          ...(major >= 28 && { asDefault: true }),
          ...http({
            middlewares: ['a-b@kubernetescrd', 'c@file'],
            tls: { options: 'a-strict@kubernetescrd', certResolver: 'le' },
          }),
        },
        internal: {
          port: 8444,
          expose: { inner: true },
          exposedPort: 443,
          ...http({ tls: { enabled: true } }),
        },
        dns: { port: 5353, expose: { default: true }, exposedPort: 53, protocol: 'UDP' },
        hidden: { port: 7000, hostPort: 70 },
      },
      service: {
        additionalServices: {
          inner: major >= 40 ? { spec: { type: 'ClusterIP' } } : { type: 'ClusterIP' },
        },
      },
      providers: {
        kubernetesCRD: {
          ingressClass: 'edge',
          allowCrossNamespace: true,
          labelSelector: 'tier=edge',
          namespaces: ['a', 'b'],
        },
        kubernetesIngress: {
          ingressClass: 'edge',
          allowExternalNameServices: true,
          ...(major >= 37 && { strictPrefixMatching: true }),
        },
        ...(major >= 40 && { precedence: ['kubernetescrd', 'kubernetes'] }),
      },
      ...(major >= 33
        ? { certificatesResolvers: { le: { acme } } }
        : { certResolvers: { le: acme } }),
      experimental: { plugins: { geoBlock: { moduleName: 'example.com/geo', version: 'v1.0.0' } } },
      ingressClass: { name: 'edge', isDefaultClass: false },
      deployment: { kind: 'DaemonSet', podLabels: { tier: 'edge' } },
    },
    {
      // The schema of chart 39 forbids it.
      ...(major !== 39 && { fullnameOverride: 'front' }),
      image: { tag: major >= 28 ? 'v3.6.12' : 'v2.11.2' },
      ...(major >= 28 && { core: { defaultRuleSyntax: 'v2' }, namespaceOverride: 'front' }),
      rbac: { namespaced: true },
      ports: {
        web: redirect({}),
        websecure: { targetPort: 'web', ...http({ tls: { enabled: false } }) },
      },
      providers: { kubernetesIngress: { enabled: false } },
      ingressClass: { enabled: false },
      additionalArguments: [
        '--entrypoints.postgres.address=:5432/tcp',
        '--providers.kubernetescrd.allowCrossNamespace',
        '--providers.file.filename=/x.yaml',
      ],
    },
  ];
}

if (versions.length === 0) test.skip("Traefik's charts: WS_SHARED_TEST_DATA has none");

test.each(versions)('chart %s gives the same settings rendered and from its values', (version) => {
  const seen = new Set();
  for (const values of valuesFor(parseInt(version))) {
    const chart = join(folder, `traefik-${version}.tgz`);
    const text = execFileSync('helm', ['template', 'edge', chart, '-n', 'ingress', '-f', '-'], {
      input: toYaml(values),
      encoding: 'utf8',
    });
    const resources = parseYaml(text, chart).filter(Boolean).map(keptFields);
    const release = { name: 'edge', chart: 'traefik', version, values };
    const unseen = [
      { unit: 'x', cause: 'chart', file: 'x.yaml', line: 1, namespace: 'ingress', release },
    ];

    const [rendered, ...others] = traefiksOf(snapshotOf(resources));
    const [{ chartClasses, podLabels, origin, ...read }] = traefiksOf(snapshotOf([], { unseen }));
    expect(others).toEqual([]);
    expect({ ...rendered, podLabels: undefined, origin: undefined }).toEqual(read);
    expect(rendered.podLabels).toMatchObject(podLabels);
    expect([rendered.origin.from, origin.from]).toEqual(['read', 'read']);
    const named = (kind) => resources.find((resource) => resource.kind === kind)?.metadata;
    const marked =
      named('IngressClass')?.annotations['ingressclass.kubernetes.io/is-default-class'];
    expect(chartClasses).toEqual({
      ingress: named('IngressClass')?.name,
      isDefault: marked && marked === 'true',
      gateway: named('GatewayClass')?.name,
    });
    seen.add(JSON.stringify(read));
  }
  expect(seen.size).toBe(4);
});
