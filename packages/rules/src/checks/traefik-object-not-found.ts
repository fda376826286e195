import { judgeReferences, usesByRoutes } from '../references.js';
import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

const KINDS = ['TLSOption', 'ServersTransport', 'IngressRoute'];

export const traefikObjectNotFound: Rule = {
  id: 'traefik-object-not-found',
  severity: 'error',
  summary: 'A route refers to a TLSOption, ServersTransport or parent IngressRoute that is absent.',
  explanation: `If a route's TLSOption is missing, Traefik refuses TLS connections to the whole host. If its
ServersTransport or its parent IngressRoute is missing, Traefik drops the route. An Ingress must
name a TLSOption as \`<namespace>-<name>@kubernetescrd\`.

The finding is an error if there is evidence of a mistake, for example if the change removed the
object. It is a warning if the only evidence is that no unit defines the object. The reference is
not checked if the object may come from something that could not be read, such as a chart that was
not rendered.`,
  remedy: 'Define the object, or correct the reference.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...draftsForFaults(snapshot, ['bare-tls-option']),
    ...judgeReferences(snapshot, (one) => usesByRoutes(one, ...KINDS), notChecked),
  ],
};
