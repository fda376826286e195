import { field, listAt, resourceId, textAt } from '@ws-shared/manifests';
import type { PodTemplate, Snapshot } from '@ws-shared/routing/snapshot';
import type { DraftFinding, Place, Rule } from '../rule.js';
import {
  atBase,
  declaredPorts,
  declaresTarget,
  routedServices,
  type RoutedPort,
  type RoutedService,
} from '../services.js';

function offer(pod: PodTemplate): string {
  const ports = declaredPorts(pod).map(({ name, number, protocol = 'TCP' }) => {
    const full = protocol === 'TCP' ? String(number) : `${number}/${protocol}`;
    return name === undefined ? full : `${name} (${full})`;
  });
  const id = resourceId(pod.workload.resource);
  if (ports.length === 0)
    return `${id} declares no ports. Name one there, or give targetPort a number.`;
  return `Use one of the ports of ${id}: ${ports.join(', ')}.`;
}

const targetOf = (port: unknown): unknown => field(port, 'targetPort') || field(port, 'port');

function isDeclared({ pods }: RoutedService, port: unknown): boolean {
  return pods.some((pod) => declaresTarget(pod, port));
}

function againstPods(
  snapshot: Snapshot,
  routed: RoutedService,
  { port, index, routes }: RoutedPort,
): DraftFinding[] {
  const { service, pods } = routed;
  const [pod] = pods;
  if (!pod || isDeclared(routed, port)) return [];
  const target = targetOf(port);
  const earlier = atBase(snapshot, routed);
  const earlierPort = earlier?.ports.find(
    (one) => field(one.port, 'port') === field(port, 'port'),
  )?.port;
  const wasDeclared = earlier && earlierPort !== undefined && isDeclared(earlier, earlierPort);
  const declared = declaredPorts(pod);
  // A container may listen on a port that it does not declare.
  if (typeof target === 'number' && !(wasDeclared && declared.length > 0)) return [];

  const [formerly] = wasDeclared && targetOf(earlierPort) === target ? earlier.pods : [];
  const former =
    formerly && declaredPorts(formerly).find(({ name, number }) => [name, number].includes(target));
  const edited = former && declared.find(({ path }) => path.join() === former.path.join());
  const place: Place = edited
    ? {
        subject: edited.subject,
        path: [...edited.path, typeof target === 'number' ? 'containerPort' : 'name'],
      }
    : { subject: service, path: ['spec', 'ports', index, 'targetPort'] };
  const id = resourceId(service.resource);
  if (typeof target === 'number') {
    const message = `${id} sends to port ${target}, which since this change no container declares`;
    return [{ ...place, message, fix: offer(pod), isUnproven: true }];
  }
  const message = `no container behind ${id} has the port ${JSON.stringify(target)}`;
  return [{ ...place, message, fix: offer(pod), takesDown: routes }];
}

/** Hand-written endpoints are tied to a Service's port by its name alone. */
function againstEndpoints(
  { service, endpoints, lookup }: RoutedService,
  { port, index, routes }: RoutedPort,
): DraftFinding[] {
  const offered = endpoints.flatMap(({ resource }) =>
    [resource, ...listAt(resource, 'subsets')].flatMap((holder) => listAt(holder, 'ports')),
  );
  const name = textAt(port, 'name');
  if (lookup || offered.length === 0 || offered.some((one) => textAt(one, 'name') === name))
    return [];
  const wanted = name === undefined ? 'without a name' : `named "${name}"`;
  return [
    {
      subject: service,
      path: ['spec', 'ports', index],
      message: `the endpoints of ${resourceId(service.resource)} have no port ${wanted}`,
      fix: 'Give the port the same name in the Service and in its endpoints.',
      takesDown: routes,
    },
  ];
}

export const targetPortNotFound: Rule = {
  id: 'target-port-not-found',
  severity: 'error',
  summary: "A route's Service sends to a port that none of its pods has.",
  explanation: `If a Service's \`targetPort\` is a name, a container or sidecar of its pods must have a port with that
name and the same protocol. Otherwise the Service gets no endpoints for that port, and Traefik
answers 503 or 404. In hand-written endpoints, the port must have the same name as in the Service.

A \`targetPort\` that is a number works whether or not a container declares it. It gets a warning only
if a container declared it at \`--base\`, and the containers now declare other ports.

The rule checks only the ports that a route uses.`,
  remedy: 'Name the port in the container, or set targetPort to its number.',
  acrossOverlays: true,
  check: (snapshot) =>
    routedServices(snapshot).flatMap((routed) =>
      routed.ports.flatMap((port) => [
        ...againstPods(snapshot, routed, port),
        ...againstEndpoints(routed, port),
      ]),
    ),
};
