import { judgeReferences, usesByRoutes } from '../references.js';
import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

const KINDS = ['TLSOption', 'ServersTransport', 'IngressRoute'];

export const traefikObjectNotFound: Rule = {
  id: 'traefik-object-not-found',
  severity: 'error',
  summary: 'A route refers to a TLSOption, ServersTransport or parent IngressRoute that is absent.',
  explanation: `Without its TLSOption, Traefik refuses TLS connections to the whole host. Without its ServersTransport or its
parent, it drops the route. An Ingress names a TLSOption as \`<namespace>-<name>@kubernetescrd\`.

Like any reference, it is an error on evidence, a warning where the object is merely absent, and not checked
where something unseen could supply it.`,
  remedy: 'Define the object, or correct the reference.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...draftsForFaults(snapshot, ['bare-tls-option']),
    ...judgeReferences(snapshot, (one) => usesByRoutes(one, ...KINDS), notChecked),
  ],
};
