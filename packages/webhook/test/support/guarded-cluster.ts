import { startCluster, waitFor } from '@ws-shared/test-cluster';
import { afterAll } from 'vitest';
import { ofKind, render, SELF_SIGNED } from './chart.js';
import { ingress, MISSPELT } from './ingresses.js';
import { loopbackService, runDeployment, runJob } from './node.js';

/** A cluster with the chart's bootstrap path applied and its server running. */
export async function startGuardedCluster(existing = [], { crds = [], webhooks } = {}) {
  const cluster = await startCluster();
  afterAll(cluster.stop);
  if (crds.length > 0) await cluster.installCrds(...crds);
  await cluster.apply(...existing);
  const service = await loopbackService(cluster);
  // The longest allowed, so that a busy machine does not turn a review into a failure.
  const resources = await render({
    webhooks: { ...SELF_SIGNED, timeoutSeconds: 30, ...webhooks },
    service,
  });
  await cluster.apply(...resources);
  const job = ofKind(resources, 'Job').find(({ metadata }) => metadata.name.includes('post'));
  const firstRun = await runJob(cluster, job);
  const server = await runDeployment(cluster, ofKind(resources, 'Deployment')[0], service.port);
  afterAll(() => server.stop());

  const tryCreate = (resource) => cluster.create(resource, { dryRun: true });
  const probe = ingress('probe', { annotations: MISSPELT });
  const enforcing = () => waitFor('a denial', async () => (await tryCreate(probe)).status === 403);
  await enforcing();
  return { cluster, server, job, firstRun, tryCreate, enforcing };
}
