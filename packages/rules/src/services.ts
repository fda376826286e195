// The Services that routes lead to, and the pods behind them.
import { groupBy, memoized } from '@ws-shared/collections';
import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { routesOf, type Route } from '@ws-shared/routing';
import {
  containerPort,
  containersOf,
  objectsOfKind,
  podsOf,
  type Deployed,
  type PodLookup,
  type PodTemplate,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { nameOf, namespaceOf } from './reading.js';
import type { Place } from './rule.js';

export interface RoutedPort {
  /** The item of the Service's `spec.ports`. */
  port: unknown;
  index: number;
  routes: Route[];
}

export interface RoutedService {
  service: Deployed;
  routes: Route[];
  /** The Service's ports that a route names. */
  ports: RoutedPort[];
  /** Missing for a Service without a selector. */
  lookup?: PodLookup;
  pods: PodTemplate[];
  /** The Endpoints and EndpointSlices that a unit writes for it. */
  endpoints: Deployed[];
}

/** Where a route's port name or number is among the Service's ports, or -1. */
function indexOfPort(service: Resource, wanted: unknown, isUdp = false): number {
  const ports = listAt(service, 'spec', 'ports');
  const fits = (port: unknown): boolean =>
    field(port, typeof wanted === 'number' ? 'port' : 'name') === wanted;
  const exact = ports.findIndex(
    (port) => fits(port) && (field(port, 'protocol') === 'UDP') === isUdp,
  );
  return exact >= 0 ? exact : ports.findIndex(fits);
}

/** The namespace and name of the Service that the object is, or is for. */
function serviceKey({ resource }: Deployed): string {
  const name =
    resource.kind === 'EndpointSlice'
      ? textAt(resource, 'metadata', 'labels', 'kubernetes.io/service-name')
      : nameOf(resource);
  return `${namespaceOf(resource)}/${name}`;
}

/** An ExternalName Service is left out: it has neither pods nor endpoints. */
export const routedServices = memoized((snapshot: Snapshot): RoutedService[] => {
  const written = ['Endpoints', 'EndpointSlice'].flatMap((kind) => objectsOfKind(snapshot, kind));
  const endpoints = groupBy(written, serviceKey);
  const uses = routesOf(snapshot).flatMap((route) =>
    route.backends.flatMap(({ service, port }) => {
      if (!service || textAt(service.resource, 'spec', 'type') === 'ExternalName') return [];
      return {
        route,
        service,
        index: indexOfPort(service.resource, port, route.protocol === 'udp'),
      };
    }),
  );
  const distinctRoutes = (group: typeof uses): Route[] => [
    ...new Set(group.map(({ route }) => route)),
  ];
  return [...groupBy(uses, ({ service }) => service)].map(([service, own]) => {
    const { resource } = service;
    const hasSelector = entriesAt(resource, 'spec', 'selector').length > 0;
    const lookup = hasSelector ? podsOf(snapshot, service) : undefined;
    const ports = [...groupBy(own, ({ index }) => index)]
      .filter(([index]) => index >= 0)
      .map(([index, group]) => ({
        index,
        port: field(resource, 'spec', 'ports', index),
        routes: distinctRoutes(group),
      }));
    return {
      service,
      routes: distinctRoutes(own),
      ports,
      lookup,
      pods: lookup?.state === 'found' ? lookup.pods : [],
      endpoints: endpoints.get(serviceKey(service)) ?? [],
    };
  });
});

const byName = memoized((snapshot: Snapshot) =>
  groupBy(routedServices(snapshot), ({ service }) => serviceKey(service)),
);

/** Finds this Service at the base, if a route led to it there. */
export function atBase(
  { before }: Snapshot,
  { service }: RoutedService,
): RoutedService | undefined {
  const namesakes = before && byName(before).get(serviceKey(service));
  return namesakes?.find((other) => other.service.unit === service.unit) ?? namesakes?.[0];
}

export function declaredPorts(
  pod: PodTemplate,
): (Place & { name?: string; number: unknown; protocol?: string })[] {
  return containersOf(pod).flatMap(({ container, path, keepsRunning }) =>
    (keepsRunning ? listAt(container, 'ports') : []).map((port, index) => ({
      subject: pod.workload,
      path: [...path, 'ports', index],
      name: textAt(port, 'name'),
      number: field(port, 'containerPort'),
      protocol: textAt(port, 'protocol'),
    })),
  );
}

/** Whether a container declares the port that this one of a Service's ports sends to. */
export function declaresTarget(pod: PodTemplate, servicePort: unknown): boolean {
  return declaredPorts(pod).some(({ number }) => number === containerPort(pod, servicePort));
}

/** The routes that lead to each workload's pods. */
export const routesByPod = memoized((snapshot: Snapshot): Map<PodTemplate, Route[]> => {
  const behind = routedServices(snapshot).flatMap(({ pods, routes }) =>
    pods.map((pod) => ({ pod, routes })),
  );
  const groups = [...groupBy(behind, ({ pod }) => pod)];
  return new Map(
    groups.map(([pod, own]) => [pod, [...new Set(own.flatMap(({ routes }) => routes))]]),
  );
});
