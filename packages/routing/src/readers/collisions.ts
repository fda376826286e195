// Traefik joins a namespace, a name and a port with hyphens, so two Services can get one name.
import { groupBy } from '@ws-shared/collections';
import type { Backend, Fault, Route } from '../route.js';
import { at, fault } from './context.js';

const serviceId = ({ namespace, name }: Backend): string => `${namespace}/${name}`;

/** `routes` are one Traefik's. Gives each backend its namesakes, and its route a fault. */
export function markCollisions(routes: readonly Route[]): void {
  const uses = routes
    .filter(({ hasRouter }) => hasRouter)
    .flatMap((route) =>
      route.backends
        .filter((one) => one.traefikName && !one.fault)
        .map((backend) => ({ route, backend })),
    );
  const faults = new Map<Backend['place'], Fault>();
  for (const [name, group] of groupBy(uses, ({ backend }) => backend.traefikName)) {
    const services = new Map(group.map(({ backend }) => [serviceId(backend), backend]));
    if (services.size === 1) continue;
    for (const { route, backend } of group) {
      backend.namesakes = [...services.values()].filter(
        (other) => serviceId(other) !== serviceId(backend),
      );
      const message = `Traefik gives Service ${serviceId(backend)} and Service ${backend.namesakes.map(serviceId).join(', ')} the one name ${name}, so the routes to either reach only one of them`;
      const made =
        faults.get(backend.place) ??
        fault(
          'name-collision',
          at(backend.place, 'name'),
          message,
          'Rename one of the Services, or refer to one by its port name and the other by its number.',
        );
      faults.set(backend.place, made);
      route.faults = [...route.faults, made];
    }
  }
}
