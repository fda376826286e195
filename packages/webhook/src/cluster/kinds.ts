export interface WatchedKind {
  kind: string;
  group: string;
  version: string;
  plural: string;
}

const GATEWAY_API = { group: 'gateway.networking.k8s.io', version: 'v1' };

/** Each kind that can be reviewed, and after it the kinds that decide where its routes are served. */
const WATCHED = {
  Ingress: [{ kind: 'Ingress', group: 'networking.k8s.io', version: 'v1', plural: 'ingresses' }],
  HTTPRoute: [
    { kind: 'HTTPRoute', plural: 'httproutes', ...GATEWAY_API },
    { kind: 'Gateway', plural: 'gateways', ...GATEWAY_API },
    { kind: 'GatewayClass', plural: 'gatewayclasses', ...GATEWAY_API },
  ],
  IngressRoute: [
    { kind: 'IngressRoute', group: 'traefik.io', version: 'v1alpha1', plural: 'ingressroutes' },
  ],
} satisfies Record<string, WatchedKind[]>;

export type ReviewedKind = keyof typeof WATCHED;
export const REVIEWED_KINDS = Object.keys(WATCHED) as ReviewedKind[];

export function watchedKinds(reviewed: readonly ReviewedKind[]): WatchedKind[] {
  return [...new Set(reviewed)].flatMap((kind) => WATCHED[kind]);
}
