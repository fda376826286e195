import { resourceId } from '@ws-shared/manifests';
import { describeMatch, placeOf, type Route } from '@ws-shared/routing';
import { hasNginxPattern, lostUrls, type LostUrl } from '@ws-shared/routing/matching';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { DraftFinding, Rule } from '../rule.js';
import { invalidIngress } from './invalid-ingress.js';

function lostSinceBase(snapshot: Snapshot): LostUrl[] {
  const { before } = snapshot;
  const lost = before ? lostUrls(before, snapshot) : [];
  if (!before || lost.length === 0) return [];
  // An Ingress that the API server refused served nothing.
  const resources = [...new Set(lost.map(({ route }) => route.deployed))];
  const refusals = invalidIngress.check({ ...before, resources }, () => undefined);
  const refused = new Set(refusals.flatMap((one) => (one.isUnproven ? [] : one.subject)));
  return lost.filter(({ route }) => !refused.has(route.deployed));
}

function missedBy(successor: Route, { url, route }: LostUrl): DraftFinding {
  const draft = { ...placeOf(successor), takesDown: [successor] };
  const start = `${url} was served, and now gets 404`;
  if (!hasNginxPattern(route)) {
    const message = `${start}: ${describeMatch(successor)} of ${resourceId(successor.resource)} no longer takes it`;
    return { ...draft, message, isUnproven: true };
  }
  // Without a class of Traefik's own, ingress-nginx or Traefik's provider for it may read the path.
  const isSure = successor.className !== undefined && !successor.className.includes('nginx');
  return {
    ...draft,
    message: `${start}: ingress-nginx read ${route.path} as a pattern, and Traefik does not`,
    fix: 'Write a plain prefix. A stripPrefix or replacePathRegex Middleware does the job of rewrite-target.',
    ...(!isSure && { isUnproven: true }),
  };
}

export const urlNotServed: Rule = {
  id: 'url-not-served',
  severity: 'error',
  needsBase: true,
  summary: 'A URL that was served gets 404, although its route is still there.',
  explanation: `For each route that the change alters, the rule follows one request through the environment, before
and after the change.

The finding is an error if an Ingress moves from ingress-nginx to Traefik with a pattern as its
path, such as \`/api(/|$)(.*)\`, because Traefik reads that path as literal text. It is a warning if
the route now demands more of a request, such as a header or another scheme, because that may be
deliberate.

The rule runs only with \`--base\`. If Traefik drops the route altogether, the rule for that cause
reports it instead.`,
  remedy: '`ws-shared route <url>` shows why each route is ruled out.',
  acrossOverlays: true,
  check: (snapshot) =>
    lostSinceBase(snapshot).flatMap((lost) => {
      const { successor } = lost;
      return successor && successor.faults.length === 0 && !successor.dropped
        ? missedBy(successor, lost)
        : [];
    }),
};

export const routeRemoved: Rule = {
  id: 'route-removed',
  severity: 'warning',
  needsBase: true,
  summary: 'A change takes a URL away from an application that stays.',
  explanation: `The change removes a route, or gives it another host or path, while its Service is still deployed.
Links to the old URL then get 404. A typo in a chart's values is a common cause.

The rule runs only with \`--base\`. It does not report a URL that another route now serves or
redirects, or one whose Service is removed along with it.`,
  remedy: 'Restore the route, or redirect the old URL. If it is meant to go, accept this finding.',
  acrossOverlays: true,
  check: (snapshot) =>
    lostSinceBase(snapshot).flatMap(({ url, route, successor, service }): DraftFinding | [] => {
      if (successor || !service) return [];
      const [id, source] = [resourceId(service.resource), resourceId(route.resource)];
      return {
        subject: service,
        path: ['metadata', 'name'],
        message: `${url} now gets 404, although ${id} stays: ${source} no longer routes it`,
        cause: `${service.unit} ${id} ${route.host}`,
      };
    }),
};
