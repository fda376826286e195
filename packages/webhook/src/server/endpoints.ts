import type { IncomingMessage } from 'node:http';
import type { ClusterView } from '../cluster/watch.js';
import { log } from '../log.js';
import { admissionResponse, readAdmissionRequest } from '../review/admission.js';
import { reviewChange, type Policy } from '../review/review.js';
import { HttpError, pathOf, readBody, type Reply } from './http.js';
import type { Metrics } from './metrics.js';

export interface ServerState {
  view: ClusterView;
  policy: Policy;
  metrics: Metrics;
  draining: boolean;
}

const NOT_SYNCED = "the cluster's routes have not been listed yet";

export async function answerReview(request: IncomingMessage, state: ServerState): Promise<Reply> {
  const { view, policy, metrics } = state;
  if (pathOf(request) !== '/validate') throw new HttpError(404, 'reviews go to /validate');
  if (request.method !== 'POST') throw new HttpError(405, 'use POST', { allow: 'POST' });
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    throw new HttpError(415, 'the content type must be application/json');
  }
  const admission = readAdmissionRequest(await readBody(request), policy.kinds);
  if ('fault' in admission) throw new HttpError(400, admission.fault);
  if (view.known === undefined) throw new HttpError(503, NOT_SYNCED);

  const stopTimer = metrics.duration.startTimer();
  const findings = admission.change ? reviewChange(admission.change, view.known, policy) : [];
  const review = admissionResponse(admission.uid, findings, policy);
  stopTimer();

  const { allowed, warnings } = review.response;
  const admitted = warnings ? 'warned' : 'allowed';
  metrics.reviews.inc({ result: allowed ? admitted : 'denied' });
  const added = findings.filter(({ isNew }) => isNew);
  for (const { rule, severity } of added) metrics.findings.inc({ rule, severity });
  if (added.some(({ severity }) => severity === 'error')) {
    const { kind, metadata: { namespace, name } = {} } = admission.change?.object ?? {};
    const rules = [...new Set(added.map(({ rule }) => rule))];
    log('info', allowed ? 'would deny' : 'denied', { kind, namespace, name, rules });
  }
  const headers = { 'content-type': 'application/json' };
  return { status: 200, headers, body: JSON.stringify(review) };
}

export async function answerStatus(request: IncomingMessage, state: ServerState): Promise<Reply> {
  const { registry } = state.metrics;
  switch (pathOf(request)) {
    case '/healthz':
      return { status: 200, body: 'ok\n' };
    case '/readyz':
      // A lost watch does not count: every replica loses it at once, and none ready blocks all.
      if (state.draining) throw new HttpError(503, 'shutting down');
      if (state.view.known === undefined) throw new HttpError(503, NOT_SYNCED);
      return { status: 200, body: 'ok\n' };
    case '/metrics': {
      const headers = { 'content-type': registry.contentType };
      return { status: 200, headers, body: await registry.metrics() };
    }
    default:
      throw new HttpError(404, 'there are /healthz, /readyz and /metrics');
  }
}
