import { formatFieldPath } from '@ws-shared/problems';
import { isRouteObject, miswrittenKind } from '@ws-shared/routing';
import type { Deployed, SchemaFault } from '@ws-shared/routing/snapshot';
import { metadataShapeProblems } from '../ingress/shape.js';
import type { DraftFinding, Rule } from '../rule.js';

/**
 * An object whose kind is in the wrong case has no schema, and its routes would vanish without a
 * word.
 */
function unknownKind(subject: Deployed): DraftFinding | undefined {
  const { apiVersion, kind } = subject.resource;
  const meant = miswrittenKind(subject.resource);
  // The rule invalid-ingress reports a miswritten Ingress.
  if (meant === undefined || meant === 'Ingress') return undefined;
  const message = `${apiVersion} has no kind ${kind}`;
  return { subject, path: ['kind'], message, fix: `Did you mean ${meant}?` };
}

/** No schema is bundled for these kinds, but metadata has one shape in every kind. */
const WITHOUT_SCHEMA = new Set(['TCPRoute', 'TLSRoute', 'UDPRoute']);

function metadataFaults({ resource }: Deployed): SchemaFault[] {
  if (!WITHOUT_SCHEMA.has(resource.kind) || !isRouteObject(resource)) return [];
  return metadataShapeProblems(resource.metadata).map(({ path = [], message, fix }) => ({
    effect: 'refused',
    path,
    message: `${formatFieldPath(path)} ${message}`,
    fix,
  }));
}

export const invalidResource: Rule = {
  id: 'invalid-resource',
  severity: 'error',
  summary: 'The API server would refuse an object.',
  explanation: `kustomize and Helm build such an object without complaint, and then the sync fails. A required field
is missing, a value has the wrong type or is out of range, or two fields contradict each other, as
in an HTTPRoute rule with both a redirect and backends.

For Kubernetes' built-in kinds, the rule also makes checks that go beyond the schema. It reports
invalid names, labels and schedules, a mount without a volume, a repeated port, and a resource
request above its limit. Some findings depend on how the deployer applies the object: server-side
apply refuses two environment variables with the same name, and client-side apply refuses an object
above 256 KiB.

A custom resource is checked against its CRD if a unit of the environment holds that CRD. Otherwise
routes, Gateways, Traefik's objects, Certificates and deployers are checked against bundled schemas;
see [Schemas](../schemas.md). Your cluster may run a newer release than the bundled schema
describes, so a value that the schema does not list is only a warning, unless it looks like a typo
of a listed value. For a TCPRoute, TLSRoute or UDPRoute whose CRD is not in the repository, only the
metadata is checked.`,
  remedy: 'Correct the field as the message says.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: ({ resources }, notChecked) =>
    resources.flatMap(
      (subject) =>
        unknownKind(subject) ??
        (subject.schemaFaults ?? metadataFaults(subject)).flatMap(
          ({ effect, variable, ...fault }) => {
            const { path, message } = fault;
            if (effect === 'unchecked') notChecked({ subject, path, reason: message });
            if (effect !== 'refused') return [];
            if (!variable || !subject.hasVariables) return { subject, ...fault };
            if (variable === 'unknown')
              notChecked({ subject, path, reason: 'Flux fills in a variable of this value' });
            return [];
          },
        ),
    ),
};
