import type { Route } from '@ws-shared/routing';
import { answer, describeOutcome, nearestHost, type Question } from '@ws-shared/routing/matching';
import { routesOfScope } from '@ws-shared/rules';
import type { NamedScope } from '../run/workspace.js';
import type { ScopeAnswer } from './choose.js';

function caveatsOf(route: Route, { request, semantics }: Question, entrypoint?: string): string[] {
  const { gateway, middlewares, backends, failing } = route;
  const faults = failing ? [failing.fault] : backends.flatMap(({ fault }) => fault ?? []);
  const notes = faults.map(({ message, fix }) => `${message}. ${fix}`);
  if (gateway && gateway.port === undefined) {
    const id = `${gateway.namespace}/${gateway.name}`;
    notes.push(`Gateway ${id} is not in these manifests, so it is taken to admit the route.`);
  }
  if (semantics === 'spec') {
    const isOpen = route.pathType === 'ImplementationSpecific';
    return isOpen
      ? [...notes, 'ImplementationSpecific is up to the controller; read as Prefix.']
      : notes;
  }
  for (const reference of middlewares.flatMap(({ unresolved }) => unresolved)) {
    if (!reference.endsWith('@kubernetescrd')) continue;
    notes.push(
      `Middleware ${reference} is not in these manifests. If the cluster lacks it too, Traefik drops the route, and answers 404 unless another matches.`,
    );
  }
  if (request.scheme === 'https' && route.kind === 'Ingress' && route.scheme === undefined) {
    notes.push(
      `The Ingress does not set router.tls, so this relies on entrypoint ${entrypoint} terminating TLS.`,
    );
  }
  return notes;
}

/** That a Middleware is missing is likely but not proven, so the other answer is given too. */
function ifMiddlewareExists({ scope, result }: ScopeAnswer, question: Question): string[] {
  const faults = result.losers.map(({ route }) => route.dropped);
  const fault = faults.find((one) => one?.code === 'missing-middleware');
  if (fault === undefined) return [];
  const routes = routesOfScope({ ...scope, hasEveryMiddleware: false });
  const outcome = describeOutcome(answer(routes, question, scope.environment));
  if (outcome === describeOutcome(result)) return [];
  return [
    `If the cluster gets that Middleware from elsewhere, the answer is ${outcome}. ${fault.fix}`,
  ];
}

/** What the answer takes on trust, and what else the asker may want to know. */
export function notesOn(
  chosen: ScopeAnswer,
  question: Question,
  scopes: readonly NamedScope[],
): string[] {
  const { result } = chosen;
  const notes = [
    ...ifMiddlewareExists(chosen, question),
    ...result.winners.flatMap((route) => caveatsOf(route, question, result.entrypoint)),
    ...result.elsewhere.map(
      (other) => `On entrypoint ${other.entrypoint} the same URL gets ${describeOutcome(other)}.`,
    ),
  ];
  if (result.winners.length + result.losers.length === 0) {
    const { host } = question.request;
    const guess = nearestHost(host, scopes.flatMap(routesOfScope));
    notes.push(`No route has the host ${host}.${guess ? ` Did you mean ${guess}?` : ''}`);
  }
  return [...new Set(notes)];
}
