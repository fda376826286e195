import { describeMatch, describeTarget, routesOf, type Route } from '@ws-shared/routing';
import { describeOutcome, nearestHost } from '@ws-shared/routing/matching';
import { resourceId } from '@ws-shared/manifests';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { exposureIn } from '../route-summary.js';
import { chooseAnswer, type Question } from './choose.js';
import type { Candidate, Explanation } from './explanation.js';
import type { LoadedRoutes } from './load.js';

function outcomeOf([first, second]: readonly Route[]): Explanation['outcome'] {
  if (first === undefined) return 'none';
  if (second !== undefined) return 'tie';
  if (first.failing) return 'error';
  return first.redirect ? 'redirect' : 'match';
}

function unknownHost(host: string, snapshots: readonly Snapshot[]): string {
  const guess = nearestHost(host, snapshots.flatMap(routesOf));
  return `No route has the host ${host}.${guess ? ` Did you mean ${guess}?` : ''}`;
}

export async function explainRequest(
  { snapshots, workspace }: Pick<LoadedRoutes, 'snapshots' | 'workspace'>,
  url: string,
  question: Question,
): Promise<Explanation> {
  const { snapshot, result } = chooseAnswer(snapshots, question);

  async function candidateOf(route: Route): Promise<Candidate> {
    const { deployed: subject, resource, field, redirect } = route;
    const backend = redirect ? undefined : route.backends[0];
    return {
      service: backend?.name ?? null,
      namespace: backend?.namespace ?? null,
      port: backend?.port ?? null,
      target: describeTarget(route),
      resource: resourceId(resource),
      host: route.host || '*',
      rule: describeMatch(route),
      overlay: subject.unit,
      ...(await workspace.locate({ subject, path: field })),
      middlewares: route.middlewares.map(({ reference, type, allowList }) => ({
        name: reference,
        type: type ?? null,
        allowList,
      })),
      exposure: exposureIn(snapshot, route),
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
    environment: knowsHost || snapshots.length === 1 ? snapshot.cluster : null,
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
    notes: knowsHost
      ? result.notes
      : [...result.notes, unknownHost(result.request.host, snapshots)],
  };
}
