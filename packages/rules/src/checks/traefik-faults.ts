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
  explanation: `The API server accepts these, and Traefik drops the routes:

- \`tls\`, \`entryPoints\` or \`observability\` on an IngressRoute that has \`parentRefs\`, services on one that has children too, or parents that no entrypoint leads to;
- a name such as \`api@internal\` without \`kind: TraefikService\`;
- a \`healthCheck\` on a Service that is no ExternalName, or a \`scheme\` other than http, https and h2c;
- a TraefikService that has no type or contains itself;
- a reference to a TLSOption named \`default\`;
- under the ingress-nginx provider, a snippet that is not allowed, or special characters in a path that is not ImplementationSpecific;
- a priority among the highest 1,000, which Traefik keeps for itself.`,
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
  explanation: `The old CRDs often stay in a cluster after an upgrade, so the sync succeeds. Traefik 3 then ignores the
object, and drops every route that refers to it. Traefik 2.10 and 2.11 read both groups.

It is a warning where Traefik's version is only assumed. But if the repository installs Traefik's CRDs without the old
group, it is an error all the same: those are the CRDs of Traefik 3, and a new cluster refuses the object.`,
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
  explanation: `A provider passes over an object when it is switched off, watches other namespaces, has a label selector
that the object fails, or wants another class. The Gateway provider is off in Traefik's Helm chart.

Without \`ingressClass\`, a provider takes the \`kubernetes.io/ingress.class\` annotation only if it is
\`traefik\`, whatever IngressClasses exist. \`spec.ingressClassName\` may name any IngressClass of Traefik's.

It is a warning where the settings are only assumed, and for a name ending in \`@file\` when the file provider is off.`,
  remedy: "Change the object's class, namespace or labels, or the provider's settings.",
});

export const unknownCertResolver = reporting(['unknown-cert-resolver'], {
  id: 'unknown-cert-resolver',
  severity: 'error',
  summary: 'A route names a certificate resolver that its Traefik lacks.',
  explanation: `Traefik still serves the route, but asks for no certificate. Unless another one covers the host, browsers
get its self-signed default. The rule needs Traefik's resolvers, which are read from the cluster's units or
stated in \`ws-shared.yaml\`.`,
  remedy: 'Name a resolver that Traefik has, or remove the setting.',
});

function allowsCrossing(snapshot: Snapshot): boolean {
  return traefiksOf(snapshot).some(({ providers }) => providers.kubernetesCRD?.allowCrossNamespace);
}

export const crossNamespaceReference: Rule = {
  id: 'cross-namespace-reference',
  severity: 'error',
  summary: "One of Traefik's objects refers into another namespace, which this Traefik forbids.",
  explanation: `\`allowCrossNamespace\` is off unless it is switched on. An IngressRoute or TraefikService may then use only the
Services, Middlewares, TLSOptions and parents of its own namespace, and none as \`<name>@kubernetescrd\`. The same
holds for the links of a chain from Traefik 2.11.43 and 3.6.14. Traefik drops the routes.

An Ingress annotation may name any namespace's Middleware, unless \`crossProviderNamespaces\` leaves its
namespace out. It is a warning where the setting is only assumed.`,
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
  explanation: `The Ingress and CRD providers each need \`allowExternalNameServices\`; without it the route is dropped. In
Gateway API, Traefik never takes one, and answers 500. It is a warning where the setting is only assumed.`,
  remedy:
    'Allow such Services in that provider, or use a Service without a selector and an EndpointSlice.',
});

export const listenerPort: Rule = {
  id: 'listener-port',
  severity: 'error',
  summary: "A Gateway's listener is on a port that no entrypoint of Traefik has.",
  explanation: `A listener must name the port that Traefik's container listens on, which is 8000 and 8443 in its Helm chart,
not the 80 and 443 of its Service. An HTTP listener cannot use an entrypoint that terminates TLS. Traefik
does not open such a listener, so its routes answer 404.

Where the ports are only assumed, 80 and 443 are not checked, or get a warning if the change since \`--base\` brings
them. Any other port is taken to exist.`,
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
  explanation: `Traefik names a backend \`<namespace>-<service>-<port>\`. Service \`staging-web\` in namespace \`shop\` and Service
\`web\` in namespace \`shop-staging\` are then both \`shop-staging-web-80\`, and one of them gets the requests of both.
Nothing is logged. Each provider has its own names, so an Ingress and an HTTPRoute never collide.`,
  remedy: 'Rename one of the Services.',
});
