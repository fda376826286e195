import {
  describeMatch,
  describeTarget,
  routesOf,
  type Place,
  type Route,
} from '@ws-shared/routing';
import { describeSecret, servedCertificate } from '@ws-shared/routing/certificates';
import {
  describeOutcome,
  describeResponse,
  describeTrace,
  hostPrecision,
  nearestHost,
  unseenHosts,
  type Trace,
} from '@ws-shared/routing/matching';
import { resourceId } from '@ws-shared/manifests';
import { idleWorkload, type Snapshot } from '@ws-shared/routing/snapshot';
import { checkPods } from '../analysis/rules.js';
import { exposureIn } from '../route-summary.js';
import { chooseAnswer, NAMED, type Question } from './choose.js';
import type { Candidate, Explanation } from './explanation.js';
import type { LoadedRoutes } from './load.js';
import { locatePlace, showTrace } from './trace.js';
import { showTraefik } from './traefiks.js';

function outcomeOf(trace: Trace): Explanation['outcome'] {
  const { winners, response, route, alternatives } = trace;
  if (response.outcome === 'unknown') return 'unknown';
  const mayDiffer = alternatives.some(
    (other) => other.route !== route && describeResponse(other) !== describeResponse(trace),
  );
  if (winners.length > 1 || mayDiffer) return 'tie';
  if (response.outcome === 'none' || response.outcome === 'redirect') return response.outcome;
  // One failing share of weighted backends is a note, and not the whole route's error.
  const isServed = [trace, ...alternatives].some(
    ({ response: { outcome, status = 200 } }) => outcome !== 'no-handshake' && status < 400,
  );
  return isServed ? 'match' : 'error';
}

/** A route that we do not have may be the one, unless a known one names the host or Traefik redirects first. */
function withoutVerdict(snapshot: Snapshot, trace: Trace): Trace {
  const isSettled =
    trace.isRedirected || trace.winners.some((route) => hostPrecision(route) >= NAMED);
  const followed = trace.followed.map((next) => withoutVerdict(snapshot, next));
  if (isSettled || unseenHosts(snapshot, trace.request.host).length === 0)
    return { ...trace, followed };
  const steps = trace.steps.filter(({ kind }) => kind === 'entrypoint').slice(0, 1);
  const reason = 'it gets the request only if no route that was not seen takes it';
  const losers = [...trace.winners.map((route) => ({ route, reason })), ...trace.losers];
  const nothing = {
    winners: [],
    alternatives: [],
    followed: [],
    isLoop: false,
    route: undefined,
    otherwise: undefined,
    priority: undefined,
  };
  return { ...trace, ...nothing, steps, losers, response: { outcome: 'unknown' } };
}

/** Why no pod answers the request, where that is certain. */
async function podFailure(
  workspace: LoadedRoutes['workspace'],
  snapshot: Snapshot,
  { route, response, alternatives }: Trace,
): Promise<string | undefined> {
  const service = response.backend?.service;
  if (!route || !service || alternatives.length > 0) return undefined;
  const idle = idleWorkload(snapshot, service);
  if (idle) return `${resourceId(idle.resource)} has no replicas`;
  const { findings } = await checkPods(workspace, snapshot);
  const isOwn = ({ subject, path }: Place): boolean =>
    subject === route.deployed && path.join() === route.field.join();
  return findings.find(({ severity, takesDown }) => severity === 'error' && takesDown?.some(isOwn))
    ?.message;
}

function certificateOf(snapshot: Snapshot, { request, route, traefik }: Trace): string | null {
  if (request.scheme !== 'https' || !route || !traefik) return null;
  const served = servedCertificate(snapshot, request.host);
  if (served.state !== 'found') return null;
  const [secret] = served.secrets;
  return `${served.name} in ${describeSecret(secret)}${secret.issued ? `, from ${resourceId(secret.issued.by.resource)}` : ''}`;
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
  const { snapshot, result: simulated } = chooseAnswer(snapshots, question);
  const result = withoutVerdict(snapshot, simulated);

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
  const failure = await podFailure(workspace, snapshot, result);
  const outcome = failure === undefined ? outcomeOf(result) : 'error';
  const winners = await Promise.all(result.winners.map(candidateOf));
  const hosts = new Set([result, ...result.followed].map(({ request }) => request.host));
  const unseen = await Promise.all(
    [...hosts]
      .flatMap((host) => unseenHosts(snapshot, host))
      .map(async ({ reason, where }) => ({
        ...('file' in where ? where : await locatePlace(workspace, where)),
        reason,
      })),
  );
  const knowsHost =
    winners.length + result.losers.length + unseen.length > 0 || outcome === 'unknown';
  const notes = [result, ...result.followed].flatMap((trace) => trace.notes);
  if (!knowsHost) notes.push(unknownHost(result.request.host, snapshots));
  else if (workspace.hasDeployers && !snapshot.isDeployed)
    notes.push('No deployer in this repository deploys these routes.');
  return {
    url,
    semantics,
    environment: knowsHost || snapshots.length === 1 ? snapshot.cluster : null,
    entrypoint: result.entrypoint ?? null,
    outcome,
    summary: result.isLoop
      ? 'a redirect loop'
      : failure === undefined
        ? describeTrace(result)
        : `no pod answers: ${failure}`,
    match:
      outcome === 'match' && result.route && result.response.outcome !== 'answered'
        ? await candidateOf(result.route)
        : null,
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
    trace: await showTrace(workspace, snapshot, result),
    traefik:
      semantics === 'traefik' && result.traefik
        ? await showTraefik(workspace, result.traefik)
        : null,
    certificate: certificateOf(snapshot, result),
    unseen,
    notes: [...new Set(notes)],
  };
}
