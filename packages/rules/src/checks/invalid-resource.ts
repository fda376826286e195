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
  explanation: `kustomize and Helm build such an object without complaint, and then the sync fails: a required
field is missing, a value has the wrong type or is out of range, or fields contradict each other, as
in an HTTPRoute rule with both a redirect and backends.

A built-in kind is also held to what its schema does not say: names and labels, a mount without a volume, ports that
repeat, a request above its limit, a schedule. Some faults depend on the deployer. Server-side apply refuses two variables of
one name, and client-side apply an object above 256 KiB.

A custom resource is checked against its CRD where the cluster's units hold it. Otherwise routes, Gateways,
Traefik's objects, Certificates and deployers are checked against bundled schemas; see
[Schemas](../schemas.md). A value that a bundled schema does not list is a warning, unless it is a
slip for one that it does: your cluster's release may be newer. Of a TCPRoute, TLSRoute or UDPRoute without its
CRD, only the metadata is checked.`,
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
