import { textAt } from '@ws-shared/manifests';
import { routesOf } from '@ws-shared/routing';
import { holdsVariable, lookUp, type Snapshot } from '@ws-shared/routing/snapshot';
import { judgeReferences, likelyName, usesByRoutes } from '../references.js';
import { draftsForFaults } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

/** Suggests the full name for an item of the annotation that lacks its `@kubernetescrd`. */
function withLikelyName(snapshot: Snapshot, draft: DraftFinding): DraftFinding {
  const { subject, path, part, fix } = draft;
  const listed = textAt(subject.resource, ...path)?.split(',');
  const written = listed?.[Number(part)]?.trim();
  const reference = { kind: 'Middleware', name: `${written}@kubernetescrd`, from: subject };
  const lookup = written ? lookUp(snapshot, reference) : undefined;
  const meant =
    lookup &&
    likelyName(snapshot, reference, lookup.state === 'absent' ? lookup.namesake : undefined);
  return {
    ...draft,
    fix: meant ? `Did you mean ${meant}?` : fix,
    // Without a deployer, nothing says that Traefik is what reads the annotation.
    isUnproven: snapshot.isDeployed ? undefined : true,
  };
}

export const middlewareNotFound: Rule = {
  id: 'middleware-not-found',
  severity: 'error',
  summary: 'A route uses a Middleware that is not there.',
  explanation: `Traefik drops a route whose Middleware is missing, and answers 404. An annotation must name a
Middleware as \`<namespace>-<name>@kubernetescrd\`. For example, the Middleware \`login\` in the
namespace \`shop\` is \`shop-login@kubernetescrd\`, and Traefik never finds it as \`shop-login\`.

Besides the annotation of an Ingress, the rule follows an IngressRoute's \`middlewares\`, an
HTTPRoute's ExtensionRef filters, a Service's annotation and the members of a chain. A Middleware
whose manifest has no namespace counts as present in every namespace.

The finding is a warning if the only evidence is that no unit defines the Middleware.
[References](../references.md) explains when it is an error or not checked.

A name such as \`auth@file\` is checked only if all files of Traefik's file provider are in its
chart's values or in a ConfigMap. A Middleware from any other provider is not checked.`,
  remedy: 'Define the Middleware, or refer to one as <namespace>-<name>@kubernetescrd.',
  acrossOverlays: true,
  check(snapshot, notChecked) {
    for (const { place, reference } of new Set(
      routesOf(snapshot).flatMap((route) => route.middlewares),
    )) {
      if (!place?.subject.hasVariables || reference.includes('@') || !holdsVariable(reference))
        continue;
      const reason = `Middleware ${reference}: Flux fills in a variable of its name`;
      notChecked({ subject: place.subject, path: place.path, part: place.part, reason });
    }
    return [
      ...judgeReferences(
        snapshot,
        (one) => usesByRoutes(one, 'Middleware', 'MiddlewareTCP'),
        notChecked,
      ),
      ...draftsForFaults(snapshot, ['missing-file-middleware']),
      ...draftsForFaults(snapshot, ['bare-middleware']).map((one) => withLikelyName(snapshot, one)),
    ];
  },
};
