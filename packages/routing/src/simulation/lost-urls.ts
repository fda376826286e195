// The URLs that one state of a cluster serves, and that the next answers with 404.
import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import { describeMatch } from '../describe.js';
import { routesOf } from '../readers/index.js';
import type { Route } from '../route.js';
import { objectsOfKind, type Deployed, type Snapshot } from '../snapshot/index.js';
import { requestUrl, type Request } from './request.js';
import { hasNginxPattern, sampleRequest } from './samples.js';
import { simulate } from './simulate.js';
import { unseenHosts } from './unseen-hosts.js';

export interface LostUrl {
  url: string;
  /** The route that served it at the base. */
  route: Route;
  /** The route that is still written for it. Missing if the route was removed or got another address. */
  successor?: Route;
  /** The Service that answered it, as it is now. Missing if that is gone too. */
  service?: Deployed;
}

const address = ({ host, path }: Route): string => `${host} ${path}`;

/** A key that is equal for routes that take the same requests. */
function signature(route: Route): string {
  const { host, controller, bindings, dropped } = route;
  const entries = bindings.map((one) => [one.entrypoint, one.scheme, !one.dropped]);
  return JSON.stringify([host, describeMatch(route), controller, entries, !dropped]);
}

/** The request by which clients reach the route. Of a route for both schemes, that is the secure one. */
function servedRequest(snapshot: Snapshot, route: Route): Request | undefined {
  const schemes = route.traefik || route.tls ? ['https', 'http'] : ['http'];
  return schemes
    .flatMap((scheme) => sampleRequest(route, scheme) ?? [])
    .find((request) => {
      if (hasNginxPattern(route)) return true;
      const trace = simulate(snapshot, request);
      // The specification's answer comes with copies of the routes.
      const isOwn = trace.route?.resource === route.resource && trace.route.field === route.field;
      return isOwn && trace.response.outcome === 'forwarded';
    });
}

function isUnanswered(snapshot: Snapshot, request: Request): boolean {
  const { response, followed } = simulate(snapshot, request, { follow: true });
  const { outcome } = followed.at(-1)?.response ?? response;
  return outcome === 'none' && unseenHosts(snapshot, request.host).length === 0;
}

function find(before: Snapshot, after: Snapshot): LostUrl[] {
  const [old, now] = [routesOf(before), routesOf(after)];
  const same = new Set(now.map(signature));
  const changed = old.filter(
    (route) => route.protocol === 'http' && !route.dropped && !same.has(signature(route)),
  );
  if (changed.length === 0) return [];
  // A route may still exist if the change only leaves a part of its unit not checked.
  const gaps = new Set(before.unseen.map(({ unit, cause }) => `${unit} ${cause}`));
  const hidden = new Set(
    after.unseen.flatMap(({ unit, cause }) => (gaps.has(`${unit} ${cause}`) ? [] : unit)),
  );
  const [byAddress, byHost] = [groupBy(now, address), groupBy(now, ({ host }) => host)];
  const services = groupBy(objectsOfKind(after, 'Service'), ({ resource }) => resourceId(resource));
  return changed.flatMap((route): LostUrl | [] => {
    const request = hidden.has(route.deployed.unit) ? undefined : servedRequest(before, route);
    if (request === undefined || !isUnanswered(after, request)) return [];
    const isHandedOver = (one: Route): boolean =>
      one.controller !== route.controller &&
      resourceId(one.resource) === resourceId(route.resource);
    const successor =
      byAddress.get(address(route))?.[0] ?? byHost.get(route.host)?.find(isHandedOver);
    // Another controller may read as a pattern what the specification takes as it is written.
    if (successor && !successor.traefik) return [];
    const [service] = route.backends.flatMap(
      (backend) => (backend.service && services.get(resourceId(backend.service.resource))) ?? [],
    );
    return { url: requestUrl(request), route, successor, service };
  });
}

const known = memoized((before: Snapshot) => memoized((after: Snapshot) => find(before, after)));

export function lostUrls(before: Snapshot, after: Snapshot): LostUrl[] {
  return known(before)(after);
}
