import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeConfig } from '@kubernetes/client-node';
import { watchedKinds } from '../cluster/kinds.js';
import { watchCluster, type ClusterView } from '../cluster/watch.js';
import { log } from '../log.js';
import type { Policy } from '../review/review.js';
import { readCertificate, watchCertificate } from './certificate.js';
import { answerReview, answerStatus, type ServerState } from './endpoints.js';
import { listen, listener } from './http.js';
import { createMetrics } from './metrics.js';

export interface ServeOptions {
  certDir: string;
  address?: string;
  port: number;
  statusPort: number;
  drainSeconds: number;
  policy: Policy;
}

// Longer than the API server's 90 s, so that it never sends on a connection that we are closing.
const KEEP_ALIVE_MS = 120_000;
// The longest that the API server waits for a webhook.
const REQUEST_TIMEOUT_MS = 30_000;
// With the default drain, within the 30 s that a pod is given to stop.
const LAST_REQUESTS_MS = 20_000;

function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => process.once('SIGTERM', resolve).once('SIGINT', resolve));
}

/** Resolves once it has been told to stop and has answered its last request. */
export async function serve(config: KubeConfig, options: ServeOptions): Promise<void> {
  let certificate = readCertificate(options.certDir);
  const view: ClusterView = { connected: false };
  const metrics = createMetrics(view, () => certificate.cert);
  const state: ServerState = { view, metrics, policy: options.policy, draining: false };

  const reviews = createHttpsServer(
    { ...certificate, keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: REQUEST_TIMEOUT_MS },
    listener(
      (request) => answerReview(request, state),
      (reply, response) => {
        metrics.requests.inc({ code: reply.status });
        if (state.draining) response.setHeader('connection', 'close');
      },
    ),
  );
  const status = createHttpServer(listener((request) => answerStatus(request, state)));
  const stopped = stopSignal();
  const port = await listen(reviews, options.port, options.address);
  const statusPort = await listen(status, options.statusPort, options.address).catch((error) => {
    reviews.close();
    throw error;
  });
  log('info', 'listening', { port, statusPort, cluster: config.getCurrentCluster()?.server });

  watchCertificate(options.certDir, certificate, (pair) => {
    reviews.setSecureContext(pair);
    certificate = pair;
  });
  watchCluster(config, watchedKinds(options.policy.kinds ?? ['Ingress']), view);

  const signal = await stopped;
  state.draining = true;
  log('info', 'draining', { signal });
  // Requests keep coming until the Service has dropped this pod.
  if (signal === 'SIGTERM') await sleep(options.drainSeconds * 1000);
  await Promise.race([new Promise((done) => reviews.close(done)), sleep(LAST_REQUESTS_MS)]);
  log('info', 'stopped');
}
