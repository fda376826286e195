// Free of the schema, so that checks can use these without loading it.

const ROUTER = 'traefik.ingress.kubernetes.io/router.';

export const ANNOTATIONS = {
  entrypoints: `${ROUTER}entrypoints`,
  routerTls: `${ROUTER}tls`,
  middlewares: `${ROUTER}middlewares`,
  priority: `${ROUTER}priority`,
  clusterIssuer: 'cert-manager.io/cluster-issuer',
  issuer: 'cert-manager.io/issuer',
} as const;

export const MANAGED_LABEL = 'ingress.ctoaas.co/managed';
/** With `"true"`, a managed Ingress asks for its environment's single sign-on. */
export const SSO_ANNOTATION = 'ingress.ctoaas.co/sso';

/** `app` and `lab.example.com` give `app-lab-example-tls`. */
export function tlsSecretName(ingressName: string, suffix: string): string {
  return [ingressName, ...suffix.split('.').slice(0, -1), 'tls'].join('-');
}

/** How an annotation names a Middleware. Traefik turns each run of punctuation into one hyphen. */
export function middlewareReference(namespace: string, name: string): string {
  return `${`${namespace}-${name}`.replace(/[^a-zA-Z0-9]+/g, '-')}@kubernetescrd`;
}
