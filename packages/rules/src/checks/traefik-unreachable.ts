import { field, listAt, resourceId, textAt } from '@ws-shared/manifests';
import { routesOf, traefiksOf, traefikWorkloads, type TraefikWorkload } from '@ws-shared/routing';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import { nameOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';

const typeOf = ({ resource }: Deployed): string => textAt(resource, 'spec', 'type') ?? 'ClusterIP';

/**
 * Whether clients reach Traefik on the ports that URLs name, only on a node port, or not at all.
 */
function reachOf({ workload, container, services }: TraefikWorkload): 'direct' | 'node' | 'none' {
  const isDirect =
    field(workload.resource, 'spec', 'template', 'spec', 'hostNetwork') === true ||
    listAt(container, 'ports').some((port) => field(port, 'hostPort')) ||
    services.some(
      (one) => typeOf(one) === 'LoadBalancer' || listAt(one.resource, 'spec', 'externalIPs')[0],
    );
  if (isDirect) return 'direct';
  return services.some((one) => typeOf(one) === 'NodePort') ? 'node' : 'none';
}

function lostReach(snapshot: Snapshot, old: TraefikWorkload, now: TraefikWorkload): DraftFinding[] {
  const [was, is] = [reachOf(old), reachOf(now)];
  if (was === is || was === 'none' || is === 'direct') return [];
  const [outer] = old.services;
  const service =
    now.services.find((one) => outer && nameOf(one.resource) === nameOf(outer.resource)) ??
    now.services[0];
  const isOnly = traefiksOf(snapshot).length === 1;
  const { name, namespace } = now.workload.resource.metadata ?? {};
  const routes = routesOf(snapshot).filter(
    ({ traefik }) =>
      traefik && (isOnly || (traefik.name === name && traefik.namespace === namespace)),
  );
  const state = service
    ? `${resourceId(service.resource)} is of type ${typeOf(service)}`
    : `no Service selects ${resourceId(now.workload.resource)}`;
  const isHidden = snapshot.unseen.length > (snapshot.before?.unseen.length ?? 0);
  return [
    {
      subject: service ?? now.workload,
      path: service ? ['spec', 'type'] : ['metadata', 'name'],
      message: `Traefik is ${is === 'node' ? 'now reachable only on ports of the nodes' : 'no longer reachable from outside the cluster'}: ${state}`,
      takesDown: routes,
      ...((is === 'node' || isHidden) && { isUnproven: true }),
    },
  ];
}

export const traefikUnreachable: Rule = {
  id: 'traefik-unreachable',
  severity: 'error',
  needsBase: true,
  summary: 'A change takes Traefik off its load balancer.',
  explanation: `At the base, clients reached Traefik through a Service of type LoadBalancer or NodePort, an external
IP address, or a port on the host. After the change none of these is left, so every site behind
Traefik is down. For example, this happens when a new version of the chart expects the Service's
type under another key of its values.

A move from a load balancer to a NodePort is a warning. The rule runs only with \`--base\`, and only
if Traefik's chart was rendered.`,
  remedy:
    "Restore the Service's type. If a tunnel or proxy inside the cluster now leads to Traefik, accept this finding.",
  acrossOverlays: true,
  check(snapshot) {
    if (snapshot.before === undefined) return [];
    const [earlier, later] = [traefikWorkloads(snapshot.before), traefikWorkloads(snapshot)];
    const id = ({ workload }: TraefikWorkload): string => resourceId(workload.resource);
    return earlier.flatMap((old) => {
      const [only] = earlier.length === 1 && later.length === 1 ? later : [];
      const now = later.find((one) => id(one) === id(old)) ?? only;
      return now ? lostReach(snapshot, old, now) : [];
    });
  },
};
