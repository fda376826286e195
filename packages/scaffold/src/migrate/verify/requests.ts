import { UserError } from '@ws-shared/problems';
import { describeBackend, isRouteObject, routesOf, type Route } from '@ws-shared/routing';
import { requestFor, simulate, type Trace } from '@ws-shared/routing/matching';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import type { Workspace } from '@ws-shared/workspace';
import { asIngress, isIngressRoute } from '../ingress-route.js';
import type { Candidate, Reason } from '../model.js';

/** All that a client or a backend could notice. */
function answer({ winners, response, steps }: Trace): string {
  const { outcome, status, location, path, backend } = response;
  const middlewares = steps
    .filter(({ kind }) => kind === 'middleware')
    .map(({ type, effect }) => [type, effect]);
  const owners = new Set(
    winners.map(({ namespace, resource }) => `${namespace}/${resource.metadata?.name}`),
  );
  return JSON.stringify([
    [...owners].sort(),
    outcome,
    status,
    location,
    path,
    backend && describeBackend(backend),
    middlewares,
  ]);
}

/** The URLs on and just beside each path that any route has for these hosts. */
function probes(own: readonly Route[], rivals: readonly Route[]): string[] {
  const paths = new Set([
    '/',
    ...rivals
      .filter(({ pathType }) => pathType !== 'RegularExpression')
      .map(({ path }) => path || '/'),
  ]);
  const beside = [...paths].flatMap((path) => [
    path,
    `${path}x`,
    `${path.replace(/\/$/, '')}/x`,
    path.replace(/\/$/, ''),
  ]);
  const hosts = new Set(own.map(({ host }) => host));
  return [...hosts].flatMap((host) =>
    [...new Set(beside)].flatMap((path) =>
      ['https', 'http'].map((scheme) => `${scheme}://${host}${path}`),
    ),
  );
}

function changedRequest(cluster: Snapshot, subject: Deployed): string | undefined {
  const all = routesOf(cluster);
  const own = all.filter(({ deployed }) => deployed === subject);
  const mayCompete = ({ host }: Route): boolean =>
    own.some(
      (route) => route.host === host || (!/^[^*]/.test(host) && route.host.endsWith(host.slice(1))),
    );
  const rivals = all.filter(mayCompete);
  // Without the routes of other hosts, the cost does not grow with the cluster.
  const involved = new Set(rivals.map(({ deployed }) => deployed));
  const resources = cluster.resources.filter(
    (it) => involved.has(it) || !isRouteObject(it.resource),
  );
  const converted = { ...subject, resource: asIngress(subject.resource) };
  const before = { ...cluster, resources };
  const after = { ...cluster, resources: resources.map((it) => (it === subject ? converted : it)) };
  const entrypoints = new Set(
    own.flatMap(({ bindings }) => bindings.map(({ entrypoint }) => entrypoint)),
  );
  return probes(own, rivals).find((url) =>
    [undefined, ...entrypoints].some((entrypoint) => {
      const [was, is] = [before, after].map((snapshot) =>
        answer(simulate(snapshot, requestFor(url), { entrypoint })),
      );
      return was !== is;
    }),
  );
}

/**
 * Traefik ranks an Ingress otherwise than an IngressRoute, and may not read Ingresses at all. So
 * each cluster must answer the same with one in place of the other.
 */
export async function requestCheck(
  workspace: Workspace,
): Promise<(candidate: Candidate) => Reason | undefined> {
  const clusters = await workspace.snapshots(workspace.units);
  const routes = clusters.flatMap((cluster) =>
    cluster.resources
      .filter(({ resource }) => isIngressRoute(resource))
      .map((subject) => ({ cluster, subject })),
  );
  return ({ written, place }) => {
    for (const { cluster, subject } of routes) {
      const isSame =
        subject.resource.metadata?.name?.includes(written.metadata?.name ?? '') &&
        workspace
          .inputs(workspace.unit(subject.unit))
          .files.some(({ path }) => path === place.file);
      try {
        const url = isSame ? changedRequest(cluster, subject) : undefined;
        if (url === undefined) continue;
        return {
          message: `as an Ingress in ${subject.unit}, it would change the answer to ${url}`,
          fix: `See why with "ws-shared route ${url}". A priority of its own keeps its rank.`,
        };
      } catch (error) {
        // The attempts give the reason why it cannot become an Ingress.
        if (!(error instanceof UserError)) throw error;
      }
    }
    return undefined;
  };
}
