// Rules that report what the route readers found, so that `validate` and `route` cannot disagree.
import { resourceId, textAt } from '@ws-shared/manifests';
import { traefiksOf, type FaultCode } from '@ws-shared/routing';
import { apiGroup, OLD_TRAEFIK_GROUP, TRAEFIK_GROUP } from '@ws-shared/routing/kinds';
import { objectsOfKind, type Snapshot } from '@ws-shared/routing/snapshot';
import type { RuleDescription } from '../finding.js';
import { draftsForFaults } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

function reporting(codes: FaultCode[], description: RuleDescription): Rule {
  return {
    ...description,
    acrossOverlays: true,
    check: (snapshot, notChecked) => draftsForFaults(snapshot, codes, notChecked),
  };
}

export const invalidRoute = reporting(['invalid-route'], {
  id: 'invalid-route',
  severity: 'error',
  summary: 'Traefik cannot build an IngressRoute or a TraefikService.',
  explanation: `The API server accepts the following, but Traefik drops the routes:

- an IngressRoute with \`parentRefs\` that also sets \`tls\`, \`entryPoints\` or \`observability\`, or whose
  parents are not reached from any entrypoint;
- an IngressRoute that has both services and child routes;
- a service name such as \`api@internal\` without \`kind: TraefikService\`;
- a \`healthCheck\` on a Service that is not of type ExternalName;
- a \`scheme\` other than \`http\`, \`https\` or \`h2c\`;
- a TraefikService that has no type, or that contains itself;
- a reference to a TLSOption named \`default\`;
- under the ingress-nginx provider, a snippet that is not allowed, or special characters in a path
  whose type is not ImplementationSpecific;
- one of the 1,000 highest possible priorities, which Traefik reserves for itself.`,
  remedy: 'Correct the field as the message says.',
});

/** Traefik's CRDs have had only the new group since version 3. */
function hasOnlyNewCrds(snapshot: Snapshot): boolean {
  const groups = objectsOfKind(snapshot, 'CustomResourceDefinition').map(({ resource }) =>
    textAt(resource, 'spec', 'group'),
  );
  return groups.includes(TRAEFIK_GROUP) && !groups.includes(OLD_TRAEFIK_GROUP);
}

export const traefikApiGroup: Rule = {
  id: 'traefik-api-group',
  severity: 'error',
  summary: 'An object uses traefik.containo.us, which Traefik 3 does not read.',
  explanation: `The CRDs of the old API group often stay in a cluster after an upgrade, so the sync succeeds.
Traefik 3 then ignores the object, and drops every route that refers to it. Traefik 2.10 and 2.11
read both the old group and \`traefik.io\`.

The finding is a warning if Traefik's version is not known and has to be assumed. It is still an
error if the repository installs Traefik's CRDs without the old group, because those are the CRDs of
Traefik 3, and a new cluster would refuse the object.`,
  remedy: 'Write "apiVersion: traefik.io/v1alpha1".',
  acrossOverlays: true,
  check(snapshot, notChecked) {
    // This rule runs after any edit, and reading the routes is costly.
    if (!snapshot.resources.some(({ resource }) => apiGroup(resource) === OLD_TRAEFIK_GROUP))
      return [];
    const drafts = draftsForFaults(snapshot, ['old-api-group'], notChecked);
    return hasOnlyNewCrds(snapshot)
      ? drafts.map((draft) => ({ ...draft, isUnproven: undefined }))
      : drafts;
  },
};

export const notWatchedByTraefik = reporting(['not-watched'], {
  id: 'not-watched-by-traefik',
  severity: 'error',
  summary: "An object is meant for Traefik, but no Traefik's settings let it read it.",
  explanation: `Traefik reads each kind of object through a provider. The object is ignored if that provider is
switched off, watches only other namespaces, has a label selector that the object does not match, or
is set to another class. In Traefik's Helm chart, the Gateway provider is off by default.

If the provider has no \`ingressClass\` setting, the annotation \`kubernetes.io/ingress.class\` works
only with the value \`traefik\`, whichever IngressClasses exist. \`spec.ingressClassName\` may name any
IngressClass that belongs to Traefik.

The finding is a warning if Traefik's settings are not known and have to be assumed. It is also a
warning for a name that ends in \`@file\` while the file provider is off.`,
  remedy: "Change the object's class, namespace or labels, or the provider's settings.",
});

export const unknownCertResolver = reporting(['unknown-cert-resolver'], {
  id: 'unknown-cert-resolver',
  severity: 'error',
  summary: 'A route names a certificate resolver that its Traefik lacks.',
  explanation: `Traefik still serves the route, but requests no certificate for it. Unless another certificate
covers the host, browsers get Traefik's self-signed default certificate.

The rule applies only if Traefik's resolvers are known. They are read from the environment's units,
or you can state them in \`ws-shared.yaml\`.`,
  remedy: 'Name a resolver that Traefik has, or remove the setting.',
});

function allowsCrossing(snapshot: Snapshot): boolean {
  return traefiksOf(snapshot).some(({ providers }) => providers.kubernetesCRD?.allowCrossNamespace);
}

export const crossNamespaceReference: Rule = {
  id: 'cross-namespace-reference',
  severity: 'error',
  summary: "One of Traefik's objects refers into another namespace, which this Traefik forbids.",
  explanation: `Traefik's setting \`allowCrossNamespace\` is off by default. While it is off, an IngressRoute or a
TraefikService may use only the Services, Middlewares, TLSOptions and parent routes of its own
namespace, and may not name any of them as \`<name>@kubernetescrd\`. From Traefik 2.11.43 and 3.6.14,
the same applies to the members of a chain. Traefik drops a route that breaks this limit.

The annotation of an Ingress may name a Middleware in any namespace, unless
\`crossProviderNamespaces\` is set and does not list the namespace of the Ingress.

The finding is a warning if Traefik's setting is not known and has to be assumed.`,
  remedy:
    'Put both objects in one namespace, or switch on providers.kubernetesCRD.allowCrossNamespace.',
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const drafts = draftsForFaults(snapshot, ['cross-namespace'], notChecked);
    const { before } = snapshot;
    if (!before || !allowsCrossing(before) || allowsCrossing(snapshot)) return drafts;
    const cause = 'this change switches off allowCrossNamespace';
    return drafts.map((one) =>
      one.message.includes('allowCrossNamespace')
        ? {
            ...one,
            cause,
            message: `${cause}, so Traefik drops the routes that refer into another namespace`,
          }
        : one,
    );
  },
};

export const externalNameService = reporting(['external-name'], {
  id: 'external-name-service',
  severity: 'error',
  summary: 'A backend is an ExternalName Service, which this Traefik refuses.',
  explanation: `Traefik drops an Ingress or IngressRoute route to an ExternalName Service, unless
\`allowExternalNameServices\` is on. The Ingress provider and the CRD provider each have their own
copy of that setting. For a Gateway API route, Traefik never accepts such a Service, and answers 500.

The finding is a warning if Traefik's setting is not known and has to be assumed.`,
  remedy:
    'Allow such Services in that provider, or use a Service without a selector and an EndpointSlice.',
});

export const listenerPort: Rule = {
  id: 'listener-port',
  severity: 'error',
  summary: "A Gateway's listener is on a port that no entrypoint of Traefik has.",
  explanation: `A listener must name the port that Traefik's container listens on, and not the port of Traefik's
Service. With Traefik's Helm chart, that means 8000 and 8443 rather than 80 and 443. An HTTP
listener also cannot use an entrypoint that terminates TLS. In both cases Traefik does not open the
listener, so its routes answer 404.

If Traefik's ports are not known, a listener on 80 or 443 gets a warning when the change since
\`--base\` introduces it, and is otherwise not checked. Any other port is then assumed to exist.`,
  remedy: "Use the port of one of Traefik's entrypoints.",
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const { before } = snapshot;
    const key = ({ subject, message }: DraftFinding): string =>
      `${resourceId(subject.resource)} ${message}`;
    const old = before && new Set(draftsForFaults(before, ['listener-port']).map(key));
    return draftsForFaults(snapshot, ['listener-port'], notChecked).flatMap((one) => {
      // Many a Traefik does listen on 80 and 443, and nothing here says that this one does not.
      const isGuess = one.isUnproven && one.path.at(-1) === 'port';
      if (!isGuess || old?.has(key(one)) === false) return one;
      notChecked({ ...one, reason: `${one.message}, and Traefik's own ports are not known` });
      return [];
    });
  },
};

export const backendNameCollision = reporting(['name-collision'], {
  id: 'backend-name-collision',
  severity: 'error',
  summary: 'Traefik gives two different Services one name, so routes reach the wrong one.',
  explanation: `Traefik names a backend \`<namespace>-<service>-<port>\`. For example, the Service \`staging-web\` in
the namespace \`shop\` and the Service \`web\` in the namespace \`shop-staging\` both become
\`shop-staging-web-80\`. One of them then gets the requests for both, and nothing is logged.

Each of Traefik's providers keeps its own names, so the backend of an Ingress never collides with
that of an HTTPRoute.`,
  remedy: 'Rename one of the Services.',
});
