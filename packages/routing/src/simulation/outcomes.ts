// The end of a trace, in a few words.
import { groupBy } from '@ws-shared/collections';
import { describeBackend, describeTarget } from '../describe.js';
import type { Course, Trace } from './trace.js';

export function describeResponse({
  response: { outcome, status, location, backend },
}: Course): string {
  if (backend) return describeBackend(backend);
  if (outcome === 'redirect') return `${status} redirect to ${location}`;
  if (outcome === 'error') return `an error ${status}`;
  if (outcome === 'no-handshake') return 'a failed TLS handshake';
  return outcome === 'unknown' ? 'cannot tell' : String(status);
}

/**
 * The end of a trace in words, such as `shop/api:8080`, `301 redirect to
 * https://shop.example.com/`, `403` or `a tie between …`.
 */
export function describeTrace(trace: Trace): string {
  const courses = [trace, ...trace.alternatives];
  const byRoute = groupBy(courses, ({ route }) => route);
  const outcomes = [...byRoute].flatMap(([route, own]) => {
    const isSplit =
      route && route.backends.length > 1 && own.some(({ response }) => response.backend);
    return isSplit ? describeTarget(route) : own.map(describeResponse);
  });
  const distinct = [...new Set(outcomes)];
  const [only = '404'] = distinct;
  if (distinct.length > 1) return `a tie between ${distinct.join(' and ')}`;
  return byRoute.size > 1 && trace.response.backend
    ? `${only}, through either of ${byRoute.size} routes that tie`
    : only;
}
