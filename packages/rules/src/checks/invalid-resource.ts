import { formatFieldPath } from '@ws-shared/problems';
import { isRouteObject, miswrittenKind } from '@ws-shared/routing';
import type { Deployed, SchemaFault, Snapshot } from '@ws-shared/routing/snapshot';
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

/** Flux adds labels of its own to an object, and drops those that are there if one is not text. */
function losesLabels(
  { unit }: Deployed,
  { path, message }: Pick<SchemaFault, 'path' | 'message'>,
  deployers: Snapshot['deployers'] = [],
): boolean {
  return (
    path[0] === 'metadata' &&
    path[1] === 'labels' &&
    message.includes('must be text') &&
    deployers.some((one) => one.unit === unit && one.id.startsWith('Kustomization/'))
  );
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
above 256 KiB. Under a Flux Kustomization, a label that is not text is a warning, because Flux then
applies the object without any of its labels.

A custom resource is checked against its CRD if a unit of the environment holds that CRD. Otherwise
routes, Gateways, Traefik's objects, Certificates and deployers are checked against bundled schemas;
see [Schemas](../schemas.md). Your cluster may run a newer release than the bundled schema
describes, so a value that the schema does not list is only a warning, unless it looks like a typo
of a listed value. For a TCPRoute, TLSRoute or UDPRoute whose CRD is not in the repository, only the
metadata is checked.`,
  remedy: 'Correct the field as the message says.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: ({ resources, deployers }, notChecked) =>
    resources.flatMap(
      (subject) =>
        unknownKind(subject) ??
        (subject.schemaFaults ?? metadataFaults(subject)).flatMap(
          ({ effect, variable, ...fault }) => {
            const { path, message } = fault;
            if (effect === 'unchecked') notChecked({ subject, path, reason: message });
            if (effect !== 'refused') return [];
            const isMended = losesLabels(subject, fault, deployers) && {
              isUnproven: true as const,
            };
            if (!variable || !subject.hasVariables) return { subject, ...fault, ...isMended };
            if (variable === 'unknown')
              notChecked({ subject, path, reason: 'Flux fills in a variable of this value' });
            return [];
          },
        ),
    ),
};
