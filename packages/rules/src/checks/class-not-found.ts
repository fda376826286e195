import { groupBy } from '@ws-shared/collections';
import { listAt, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { routesOf, traefiksOf, type Route } from '@ws-shared/routing';
import {
  lookUp,
  objectsOfKind,
  type Deployed,
  type Lookup,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { issuerUses } from '../issuers.js';
import { nameOf, namespaceOf } from '../reading.js';
import { judgeReferences, type Use } from '../references.js';
import type { Rule } from '../rule.js';

/** Matches the classes that come with a distribution, a cloud or a network plugin. */
const BUNDLED =
  /^(?:traefik|gce(?:-internal)?|gke-.*|alb|azure-.*|.*\.azure\.com|openshift-.*|cilium|istio(?:-.*)?)$/;

function lookUpClass(snapshot: Snapshot, kind: string, name: string, from: Deployed): Lookup {
  const traefiks = traefiksOf(snapshot);
  const fromCharts = traefiks.flatMap(
    ({ chartClasses }) => chartClasses?.[kind === 'IngressClass' ? 'ingress' : 'gateway'] ?? [],
  );
  const isStated = snapshot.environment?.traefikClasses?.includes(name);
  if (fromCharts.includes(name) || isStated) return { state: 'found' };
  const lookup = lookUp(snapshot, { kind, name, from });
  const isMerelyAbsent =
    lookup.state === 'absent'
      ? lookup.evidence === 'others'
      : lookup.state === 'unseen' &&
        lookup.hasNoSupplier &&
        snapshot.isDeployed &&
        fromCharts.length > 0;
  if (!isMerelyAbsent)
    return lookup.state === 'unseen' && BUNDLED.test(name) ? { ...lookup, isUsual: true } : lookup;
  return BUNDLED.test(name)
    ? {
        state: 'unseen',
        reason: 'clusters often come with that class',
        hasNoSupplier: true,
        isUsual: true,
      }
    : { state: 'absent', evidence: 'others' };
}

function usesIn(snapshot: Snapshot): Use[] {
  const use = (subject: Deployed, kind: string, key: FieldPath, routes: Route[]): Use | [] => {
    // The annotation kubernetes.io/ingress.class needs no object.
    const name = textAt(subject.resource, 'spec', ...key);
    if (name === undefined) return [];
    const lookup = lookUpClass(snapshot, kind, name, subject);
    return {
      subject,
      path: ['spec', ...key],
      reference: { kind, name, from: subject },
      lookup,
      routes,
    };
  };
  const routes = routesOf(snapshot);
  const ingresses = groupBy(
    routes.filter(({ kind }) => kind === 'Ingress'),
    ({ deployed }) => deployed,
  );
  const byGateway = groupBy(routes, ({ gateway }) => `${gateway?.namespace}/${gateway?.name}`);
  const issuers = new Set(
    issuerUses(snapshot).flatMap(({ lookup }) => (lookup.state === 'found' && lookup.object) || []),
  );
  return [
    ...[...ingresses].flatMap(([subject, own]) =>
      use(subject, 'IngressClass', ['ingressClassName'], own),
    ),
    ...objectsOfKind(snapshot, 'Gateway').flatMap((subject) => {
      const { resource } = subject;
      const attached = byGateway.get(`${namespaceOf(resource) ?? 'default'}/${nameOf(resource)}`);
      return use(subject, 'GatewayClass', ['gatewayClassName'], attached ?? []);
    }),
    ...[...issuers].flatMap((subject) =>
      listAt(subject.resource, 'spec', 'acme', 'solvers').flatMap((_, index) =>
        use(
          subject,
          'IngressClass',
          ['acme', 'solvers', index, 'http01', 'ingress', 'ingressClassName'],
          [],
        ),
      ),
    ),
  ];
}

export const classNotFound: Rule = {
  id: 'class-not-found',
  severity: 'error',
  summary: 'An Ingress, a Gateway or an ACME solver names a class that the cluster lacks.',
  explanation: `No controller serves an object whose IngressClass or GatewayClass does not exist, and nothing is
logged. If the class is that of an issuer's HTTP solver, you notice only when the next renewal
fails. [References](../references.md) explains when a missing class is an error, a warning or not
checked.

The classes that Traefik's chart creates count as present even if the chart was not rendered, and so
do those in the environment's \`traefikClasses\`. A class that often comes with a distribution or a
cloud, such as \`traefik\`, \`gce\` or \`cilium\`, is reported only if the change removed it.`,
  remedy: 'Use a class that the cluster has, or deploy its controller.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => judgeReferences(snapshot, usesIn, notChecked),
};
