import { expiresAt } from '@ws-shared/certificates';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { ClusterView } from '../cluster/watch.js';

export interface Metrics {
  registry: Registry;
  requests: Counter<'code'>;
  reviews: Counter<'result'>;
  findings: Counter<'rule' | 'severity'>;
  duration: Histogram;
}

export function createMetrics(view: ClusterView, certificate: () => string): Metrics {
  const registry = new Registry();
  const named = (
    name: string,
    help: string,
  ): { name: string; help: string; registers: Registry[] } => ({
    name: `ingress_guard_${name}`,
    help,
    registers: [registry],
  });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      ...named(name, help),
      collect() {
        this.set(read());
      },
    });

  collectDefaultMetrics({ register: registry });
  gauge(
    'known_ingresses',
    'Ingresses in the cluster.',
    () => view.known?.idsOf('Ingress').length ?? 0,
  );
  gauge('watch_connected', '1 while the watch is current.', () => Number(view.connected));
  gauge(
    'certificate_expiry_timestamp_seconds',
    'When the serving certificate expires.',
    () => Number(expiresAt(certificate())) / 1000,
  );
  return {
    registry,
    requests: new Counter({ ...named('requests_total', 'HTTPS requests.'), labelNames: ['code'] }),
    reviews: new Counter({ ...named('reviews_total', 'Reviews.'), labelNames: ['result'] }),
    findings: new Counter({
      ...named('findings_total', 'Faults that a review would have added.'),
      labelNames: ['rule', 'severity'],
    }),
    duration: new Histogram({
      ...named('review_duration_seconds', 'Time spent on the rules.'),
      buckets: [0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2],
    }),
  };
}
