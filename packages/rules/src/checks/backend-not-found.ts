import { groupBy } from '@ws-shared/collections';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { describeAbsence, lookUp, type Absent, type Reference } from '@ws-shared/routing/snapshot';
import { serviceReferences, type ServiceReference } from '../references/backends.js';
import type { Diagnostic, Rule } from '../rule.js';

type Fault = Omit<Diagnostic, 'subject'>;

function describePort(port: unknown): string {
  const [name, number] = [textAt(port, 'name'), JSON.stringify(field(port, 'port'))];
  return name === undefined ? number : `${name} (${number})`;
}

function portFault(service: Resource, { name, port, path }: ServiceReference): Fault | undefined {
  const ports = listAt(service, 'spec', 'ports');
  // The AWS load balancer controller reads this port name as a pointer to an annotation.
  const isPort =
    typeof port === 'number' || (typeof port === 'string' && port !== 'use-annotation');
  const isAlias = ports.length === 0 && textAt(service, 'spec', 'type') === 'ExternalName';
  const key = typeof port === 'number' ? 'port' : 'name';
  if (!isPort || isAlias || ports.some((offered) => field(offered, key) === port)) return undefined;
  const behind = ports.find((offered) => field(offered, 'targetPort') === port);
  let fix = `Use one of its ports: ${ports.map(describePort).join(', ')}.`;
  if (behind) fix = `That is the pods' port. Use the Service's own: ${describePort(behind)}.`;
  else if (ports.length === 0) fix = 'Add the port to the Service.';
  const message = `Service ${name} has no port ${JSON.stringify(port)}`;
  return { path: [...path, 'port'], message, fix };
}

function absenceFault(
  { name, namespace }: ServiceReference,
  reference: Reference,
  absent: Absent,
): Omit<Fault, 'path'> {
  const actual = absent.namesake?.differs === 'namespace' && absent.namesake.namespace;
  if (absent.evidence !== 'namesake' || !actual) {
    return {
      message: describeAbsence(reference, absent),
      ...(absent.evidence === 'others' && { isUnproven: true }),
    };
  }
  return {
    message: `Service ${name} is in namespace ${actual}, but the route looks for it in ${namespace}`,
    fix: `Put the route in namespace ${actual} (in the chart's values, service.namespace), or the Service in ${namespace}.`,
  };
}

export const backendNotFound: Rule = {
  id: 'backend-not-found',
  severity: 'error',
  summary: "A route's Service is in the same build, but in another namespace or without that port.",
  explanation: `The cluster accepts the route, and Traefik answers 404 for an Ingress or 500 for an HTTPRoute. The
usual causes are a chart entry without \`service.namespace\`, and the pods' \`targetPort\` in place of
the Service's \`port\`.

A Service that the overlay does not build is counted as not checked, because a chart or an operator
may provide it. So is a route without a namespace when several namespaces have a Service of that name.
An object without a namespace is taken to land beside the other. An ExternalName Service that lists
no ports is left alone.`,
  remedy: "Name a port that the Service has, from a route in the Service's namespace.",
  check: (snapshot, notChecked) =>
    snapshot.resources.flatMap((subject) => {
      const references = groupBy(serviceReferences(subject.resource), ({ namespace, name, port }) =>
        JSON.stringify([namespace, name, port]),
      );
      return [...references.values()].flatMap(([use]) => {
        const { name, namespace, path } = use;
        const reference = { kind: 'Service', name, namespace, from: subject };
        const result = lookUp(snapshot, reference);
        const at = { subject, path: [...path, 'name'] };
        if (result.state === 'unseen')
          notChecked({ ...at, reason: `Service ${name}: ${result.reason}` });
        if (result.state === 'absent') return { ...at, ...absenceFault(use, reference, result) };
        const fault =
          result.state === 'found' && result.object && portFault(result.object.resource, use);
        return fault ? { subject, ...fault } : [];
      });
    }),
};
