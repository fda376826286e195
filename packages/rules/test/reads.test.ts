import { KINDS } from '@ws-shared/routing/kinds';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RULES } from '../src/index.js';
import { RULES_READING } from '../src/reads.js';
import { checkSnapshot } from './declared.js';
import { clusterOf, httpRoute, ingress, ISSUER, middleware, ROUTER, service } from './objects.js';

test('every rule declares one set of kinds', () => {
  expect(Object.values(RULES_READING).flat().sort()).toEqual(RULES.map(({ id }) => id).sort());
});

const object = (apiVersion, kind, spec = {}, name = 'web', namespace = 'shop') => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  spec,
});
const workload = (apiVersion, kind, spec, labels = { app: 'web' }, name = 'web') =>
  object(
    apiVersion,
    kind,
    { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    name,
  );
const generating = (kind) =>
  object('kyverno.io/v1', 'ClusterPolicy', { rules: [{ generate: { kind, name: 'web' } }] }, kind);

const needy = {
  serviceAccountName: 'web',
  containers: [{ envFrom: [{ configMapRef: { name: 'web' } }, { secretRef: { name: 'web' } }] }],
  volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'web' } }],
};
const traefik = {
  containers: [
    {
      image: 'traefik:v3.5.0',
      args: ['--providers.kubernetesingress', '--entrypoints.lan.address=:80'],
    },
  ],
};

/** The objects refer to each other, and all else is called `web`, so that any kind can meet a reference. */
const POOL = [
  ingress('web', {
    className: 'web',
    tls: [{ hosts: ['shop.example.com'], secretName: 'web' }],
    annotations: { [`${ROUTER}middlewares`]: 'shop-web@kubernetescrd' },
  }),
  ingress('web', {
    hosts: ['a.example.com'],
    entrypoints: 'websecure',
    annotations: ISSUER,
    tls: [{ hosts: ['a.example.com'], secretName: 'a' }],
  }),
  httpRoute('web', { parent: { name: 'web', namespace: 'shop', sectionName: undefined } }),
  service('web', 'shop', {
    selector: { app: 'web' },
    ports: [{ name: 'http', port: 80, targetPort: 'http' }],
  }),
  service('web', 'shop'),
  service('other', 'shop'),
  middleware('web', 'shop', { basicAuth: { secret: 'web' } }),
  middleware('web', 'shop', { forwardAuth: { address: 'http://web.shop.svc' } }),
  workload('apps/v1', 'Deployment', needy),
  workload('batch/v1', 'Job', needy),
  workload('argoproj.io/v1alpha1', 'Rollout', needy),
  workload('apps/v1', 'DaemonSet', traefik, { app: 'traefik' }, 'traefik'),
  object('networking.k8s.io/v1', 'NetworkPolicy', { podSelector: {}, policyTypes: ['Ingress'] }),
  object('cilium.io/v2', 'CiliumNetworkPolicy'),
  object('cert-manager.io/v1', 'Certificate', {
    secretName: 'web',
    dnsNames: ['b.example.com'],
    issuerRef: { name: 'web' },
  }),
  object('cert-manager.io/v1', 'ClusterIssuer', {}, 'letsencrypt'),
  object('external-secrets.io/v1', 'ExternalSecret'),
  object('postgresql.cnpg.io/v1', 'Cluster'),
  object('helm.cattle.io/v1', 'HelmChart', { chart: 'traefik' }),
  object(
    'helm.cattle.io/v1',
    'HelmChartConfig',
    { valuesContent: 'ports: { web: null }' },
    'traefik',
    'kube-system',
  ),
  object('argoproj.io/v1alpha1', 'AppProject'),
  object('networking.k8s.io/v1beta1', 'Ingress'),
  object('traefik.io/v1alpha1', 'Ingressroute'),
  {
    ...ingress('bare', { hosts: ['bare'] }),
    metadata: { name: 'bare', namespace: 'shop', labels: { 'ingress.ctoaas.co/managed': 'true' } },
  },
  ...['AppProject', 'Secret', 'Service', 'Middleware'].map(generating),
];
const EVERY_KIND = KINDS.map(({ group, kind, versions: [version = 'v1'] }) =>
  object(group ? `${group}/${version}` : version, kind),
);

const application = { unit: 'root', resource: object('argoproj.io/v1alpha1', 'Application') };
const anyCluster = fc
  .record({
    app: fc.subarray(POOL, { minLength: 10 }),
    other: fc.subarray(EVERY_KIND, { maxLength: 30 }),
    isDeployed: fc.boolean(),
  })
  .map(({ isDeployed, ...units }) => {
    const deployers = Object.keys(units).map((unit) => ({
      unit,
      id: unit,
      tool: 'argocd',
      project: 'web',
      object: application,
    }));
    return clusterOf(units, { isDeployed, ...(isDeployed && { deployers }) });
  });

test('a rule says the same of a generated cluster without the kinds that it does not declare', () => {
  const speaking = new Set();
  fc.assert(
    fc.property(
      anyCluster,
      fc.option(anyCluster, { nil: undefined, freq: 2 }),
      (cluster, before) => {
        const { findings, notChecked } = checkSnapshot({ ...cluster, before });
        for (const { rule } of [...findings, ...notChecked]) speaking.add(rule);
      },
    ),
  );
  // The comparison is empty for a set whose rules have nothing to say.
  for (const ids of Object.values(RULES_READING))
    expect(ids.filter((id) => speaking.has(id))).not.toEqual([]);
});
