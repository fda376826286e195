import { createAuthority } from '@ws-shared/certificates';
import { run } from '@ws-shared/system';
import { crdsOf, startCluster, startDaemon, waitFor } from '@ws-shared/test-cluster';
import { HELMS } from '@ws-shared/testkit';
import { afterAll, expect, test } from 'vitest';
import {
  CHART,
  namespaceObject,
  ofKind,
  render,
  SELF_SIGNED,
  valuesFile,
} from './support/chart.js';
import { loopbackService, runJob } from './support/node.js';

const cluster = await startCluster();
afterAll(cluster.stop);
const service = await loopbackService(cluster);
const values = { webhooks: SELF_SIGNED, service };
const WEBHOOK =
  '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/ingress-guard';
const SECRET = '/api/v1/namespaces/guard/secrets/ingress-guard-self-signed';
const get = async (path) => (await cluster.request('GET', path)).body;
const caBundle = async () => (await get(WEBHOOK)).webhooks[0].clientConfig.caBundle;

async function expectAccepted(webhooks, release) {
  // The API server warns about every pod template that this level would refuse.
  const restricted = namespaceObject('1234');
  restricted.metadata.labels = { 'pod-security.kubernetes.io/warn': 'restricted' };
  await cluster.apply(restricted);
  const everything = {
    webhooks,
    networkPolicy: { enabled: true, webhookFrom: [{ ipBlock: { cidr: '192.0.2.0/24' } }] },
    imagePullSecrets: [{ name: 'pull' }],
    nodeSelector: { pool: 'system' },
    tolerations: [{ operator: 'Exists' }],
    podAnnotations: { 'prometheus.io/port': '8081' },
  };
  const resources = await render(everything, { release, namespace: '1234' });
  expect(ofKind(resources, 'NetworkPolicy')).toHaveLength(1);
  for (const resource of resources) {
    const { status, warnings, body } = await cluster.create(resource, { dryRun: true });
    expect({ status, warnings }, `${resource.kind}: ${body.message}`).toEqual({
      status: 201,
      warnings: [],
    });
  }
}

test("the cert-manager path's manifests are accepted", async () => {
  await cluster.installCrds(crdsOf('cert-manager'));
  await expectAccepted({}, 'guard');
});

test("the bootstrap path's manifests are accepted, under the most awkward name", async () => {
  await expectAccepted(SELF_SIGNED, `1.ingress-guard-${'x'.repeat(37)}`);
});

test("the own-Secret path's manifests are accepted", async () => {
  const existingSecret = {
    name: 'own',
    caBundle: (await createAuthority('own', { days: 1 })).cert,
  };
  await expectAccepted({ certManager: { create: false }, existingSecret }, 'guard');
});

async function complete(job) {
  const now = new Date().toISOString();
  const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
  const status = { startTime: now, completionTime: now, succeeded: 1, conditions };
  const path = `/apis/batch/v1/namespaces/guard/jobs/${job.metadata.name}/status`;
  expect((await cluster.request('PATCH', path, { status })).status).toBe(200);
}

/** Runs Helm, and each Job that it waits for. Returns what the Jobs reported. */
async function helmWithJobs(helm, ...args) {
  const flags = ['--namespace=guard', `--kubeconfig=${cluster.kubeconfig}`];
  // As a daemon, so that it does not go on waiting for a Job after the test has failed.
  const daemon = startDaemon(helm, [...args, ...flags]);
  let hasEnded = false;
  void daemon.ended.then(() => (hasEnded = true));

  const reports = [];
  await waitFor(helm, async () => {
    const { items } = await get('/apis/batch/v1/namespaces/guard/jobs');
    for (const job of items.filter(({ status }) => !status.succeeded)) {
      const { secret, caBundle } = await runJob(cluster, job);
      reports.push(`${secret}, ${caBundle}`);
      await complete(job);
    }
    return hasEnded;
  });
  expect(await daemon.ended, daemon.log()).toBe(0);
  return reports;
}

test.each(HELMS)('%s installs it, and an upgrade keeps caBundle', async (helm) => {
  // The schema check would download the cluster's whole OpenAPI document; the tests above cover it.
  const release = [
    'ingress-guard',
    CHART,
    '--disable-openapi-validation',
    '-f',
    valuesFile(values),
  ];
  expect(await helmWithJobs(helm, 'install', ...release)).toEqual([
    'created, skipped',
    'unchanged, patched',
  ]);
  const trusted = await caBundle();
  expect(trusted).toBe((await get(SECRET)).data['ca.crt']);

  const upgrade = await helmWithJobs(
    helm,
    'upgrade',
    ...release,
    '--set=webhooks.timeoutSeconds=7',
  );
  expect(upgrade).toEqual(['unchanged, unchanged', 'unchanged, unchanged']);
  expect((await get(WEBHOOK)).webhooks).toMatchObject([
    { timeoutSeconds: 7, clientConfig: { caBundle: trusted } },
  ]);
  const { items: roles } = await get(
    '/apis/rbac.authorization.k8s.io/v1/clusterroles?labelSelector=app.kubernetes.io/name',
  );
  expect(roles.map(({ metadata }) => metadata.name)).toEqual(['ingress-guard']);

  await helmWithJobs(helm, 'uninstall', 'ingress-guard');
  expect((await get(WEBHOOK)).reason).toBe('NotFound');
  await cluster.request('DELETE', SECRET);
});

test("in Argo CD's order of phases and waves, each step finds what it needs", async () => {
  const rank = ({ metadata: { annotations = {} } }) =>
    (annotations['argocd.argoproj.io/hook'] === 'PreSync' ? -100 : 0) +
    Number(annotations['argocd.argoproj.io/sync-wave'] ?? 0);
  const resources = (await render(values)).toSorted((a, b) => rank(a) - rank(b));
  const steps = ['Job', 'Deployment', 'ValidatingWebhookConfiguration'];
  const ordered = resources.filter(({ kind }) => steps.includes(kind));
  expect(ordered.map(({ kind }) => kind)).toEqual([...steps, 'Job']);
  expect(new Set(ordered.map(rank)).size).toBe(4);

  const reports = [];
  for (const resource of resources) {
    if (resource.kind === 'Job') reports.push(await runJob(cluster, resource));
    else await cluster.apply(resource);
  }
  expect(reports).toMatchObject([{ secret: 'created' }, { caBundle: 'patched' }]);

  // A later sync applies the same object again, by either of its two methods.
  const trusted = await caBundle();
  await cluster.apply(ordered[2]);
  const input = JSON.stringify(ordered[2]);
  const kubectl = [
    'apply',
    '-f-',
    '--validate=false',
    '--cache-dir=',
    `--kubeconfig=${cluster.kubeconfig}`,
  ];
  expect((await run('kubectl', kubectl, { input })).exitCode).toBe(0);
  expect(await caBundle()).toBe(trusted);
});
