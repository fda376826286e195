import { groupBy, memoized } from '@ws-shared/collections';
import { field, listAt, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { routesOf } from '@ws-shared/routing';
import { objectsOfKind, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import { usesByForwardAuth } from '../forward-auth.js';
import { nameOf } from '../reading.js';
import { judgeReferences, usesByRoutes, type Use } from '../references.js';
import { draftsForFaults } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

function describePort(port: unknown): string {
  const [name, number] = [textAt(port, 'name'), JSON.stringify(field(port, 'port'))];
  return name === undefined ? number : `${name} (${number})`;
}

function portFix(service: Resource, port: unknown): string {
  const ports = listAt(service, 'spec', 'ports');
  const behind = ports.find((offered) => field(offered, 'targetPort') === port);
  if (behind) return `That is the pods' port. Use the Service's own: ${describePort(behind)}.`;
  if (ports.length === 0) return 'Add the port to the Service.';
  return `Use one of its ports: ${ports.map(describePort).join(', ')}.`;
}

const servicesByHolder = memoized((snapshot: Snapshot) =>
  groupBy(
    routesOf(snapshot).flatMap(({ references }) =>
      references.filter(({ kind }) => kind === 'Service'),
    ),
    ({ subject: deployed, path: field }) =>
      `${resourceId(deployed.resource)} ${field.slice(0, -1).join()}`,
  ),
);

/** Adds what the Service has in its place to the fault of a missing port. */
function withPortsOffered(snapshot: Snapshot, draft: DraftFinding): DraftFinding {
  const { subject, path } = draft;
  const key = `${resourceId(subject.resource)} ${path.slice(0, -1).join()}`;
  const references = servicesByHolder(snapshot).get(key);
  const lookup = (
    references?.find(({ subject: deployed }) => deployed === subject) ?? references?.[0]
  )?.lookup;
  const service = lookup?.state === 'found' ? lookup.object : undefined;
  if (path.at(-1) !== 'port' || service === undefined) return draft;
  const written = field(subject.resource, ...path);
  const port = textAt(written, 'name') ?? field(written, 'number') ?? written;
  return {
    ...draft,
    message: `Service ${nameOf(service.resource)} has no port ${JSON.stringify(port)}`,
    fix: portFix(service.resource, port),
    cause: `${service.unit} ${resourceId(service.resource)} ${JSON.stringify(port)}`,
  };
}

/** An overlay whose own Service no route uses most likely meant that one. */
function routeUses(snapshot: Snapshot): Use[] {
  const uses = usesByRoutes(snapshot, 'Service', 'TraefikService');
  if (snapshot.isDeployed) return uses;
  const id = (object?: Deployed): string | undefined => object && resourceId(object.resource);
  const used = new Set(uses.map(({ lookup }) => lookup.state === 'found' && id(lookup.object)));
  const idle = objectsOfKind(snapshot, 'Service').filter((service) => !used.has(id(service)));
  const units = new Set(idle.map(({ unit }) => unit));
  return uses.map((use) =>
    use.lookup.state === 'unseen' &&
    use.lookup.hasNoSupplier &&
    use.reference.kind === 'Service' &&
    units.has(use.subject.unit)
      ? { ...use, lookup: { state: 'absent', evidence: 'others' } }
      : use,
  );
}

export const backendNotFound: Rule = {
  id: 'backend-not-found',
  severity: 'error',
  summary: "A route's Service is not there, or lacks the port.",
  explanation: `The API server accepts the route, but Traefik answers 404, or 500 for an HTTPRoute. The usual causes
are:

- the Service was renamed;
- an entry of the ingress chart lacks \`service.namespace\`;
- the route names the pods' \`targetPort\` in place of the Service's \`port\`;
- kustomize adds a prefix or suffix to the Service's name. It updates the backends of an Ingress,
  but not those of an HTTPRoute or an IngressRoute.

The rule looks for the Service in all units of the environment, and follows TraefikServices. It
assumes that an object without a namespace lands in the same namespace as the rest of its unit.
[References](../references.md) explains when a missing Service is an error, a warning or not
checked.

The rule also looks for the Service in a \`forwardAuth\` address, such as \`http://login.auth.svc\`,
because every request gets 500 without it. An identity provider may create that Service itself, so
it is not checked if the only evidence is that no unit defines it.`,
  remedy: "Name a port that the Service has, from a route in the Service's namespace.",
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...draftsForFaults(snapshot, ['no-such-port']).map((one) => withPortsOffered(snapshot, one)),
    ...judgeReferences(
      snapshot,
      (one) => [...routeUses(one), ...usesByForwardAuth(one)],
      notChecked,
    ),
  ],
};
