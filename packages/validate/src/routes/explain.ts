import { describeMatch, describeTarget, type Route } from '@ws-shared/routing';
import { describeOutcome } from '@ws-shared/routing/matching';
import { resourceId } from '@ws-shared/manifests';
import type { LoadedScopes } from '../run/scopes.js';
import { chooseAnswer, type Question } from './choose.js';
import type { Candidate, Explanation } from './explanation.js';
import { notesOn } from './notes.js';
import { exposureIn } from './scopes.js';

function outcomeOf([first, second]: readonly Route[]): Explanation['outcome'] {
  if (first === undefined) return 'none';
  if (second !== undefined) return 'tie';
  if (first.failing) return 'error';
  return first.redirect ? 'redirect' : 'match';
}

export async function explainRequest(
  { scopes, sources }: Pick<LoadedScopes, 'scopes' | 'sources'>,
  url: string,
  question: Question,
): Promise<Explanation> {
  const chosen = chooseAnswer(scopes, question);
  const { scope, result } = chosen;
  const subjects = new Map(scope.subjects.map((subject) => [subject.resource, subject]));

  async function candidateOf(route: Route): Promise<Candidate> {
    const { resource, field, redirect } = route;
    const subject = subjects.get(resource) ?? { resource, overlay: '' };
    const backend = redirect ? undefined : route.backends[0];
    return {
      service: backend?.name ?? null,
      namespace: backend?.namespace ?? null,
      port: backend?.port ?? null,
      target: describeTarget(route),
      resource: resourceId(resource),
      host: route.host || '*',
      rule: describeMatch(route),
      overlay: subject.overlay,
      ...(await sources.locate({ subject, path: field })),
      middlewares: route.middlewares.map(({ reference, type, allowList }) => ({
        name: reference,
        type: type ?? null,
        allowList,
      })),
      exposure: exposureIn(scope, route, subject),
      redirect,
    };
  }

  const { otherwise, semantics } = result;
  const outcome = outcomeOf(result.winners);
  const winners = await Promise.all(result.winners.map(candidateOf));
  const knowsHost = winners.length + result.losers.length > 0;
  return {
    url,
    semantics,
    environment: knowsHost || scopes.length === 1 ? scope.name : null,
    entrypoint: result.entrypoint ?? null,
    outcome,
    summary: describeOutcome(result),
    match: outcome === 'match' ? (winners[0] ?? null) : null,
    winners,
    priority: result.priority ?? null,
    losers: await Promise.all(
      result.losers.map(async ({ route, reason }) => ({ ...(await candidateOf(route)), reason })),
    ),
    differs: otherwise
      ? {
          semantics: semantics === 'spec' ? 'traefik' : 'spec',
          summary: describeOutcome(otherwise),
          winners: await Promise.all(otherwise.winners.map(candidateOf)),
        }
      : null,
    notes: notesOn(chosen, scopes),
  };
}
