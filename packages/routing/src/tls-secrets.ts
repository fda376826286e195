import { ANNOTATIONS } from '@ws-shared/core/naming';
import { mapOf, textOf } from './readers/fields.js';
import type { Route } from './route.js';

export interface TlsSecret<R extends Route = Route> {
  name: string;
  /** Absent when the Ingress names none. */
  namespace?: string;
  /** What its certificate must cover, sorted. */
  hosts: string[];
  /** An Ingress asks cert-manager to fill it. */
  isIssued: boolean;
  routes: R[];
}

function asksIssuer({ kind, resource }: Route): boolean {
  const annotations = mapOf(resource.metadata?.annotations);
  const keys = [ANNOTATIONS.clusterIssuer, ANNOTATIONS.issuer];
  return kind === 'Ingress' && keys.some((key) => textOf(annotations[key]));
}

/** The Secrets that the routes' certificates come from. */
export function tlsSecretsOf<R extends Route>(routes: readonly R[]): TlsSecret<R>[] {
  const secrets = new Map<string, TlsSecret<R>>();
  for (const route of routes) {
    const { tls, gateway, host, resource } = route;
    if (tls?.secretName === undefined) continue;
    const namespace = tls.secretNamespace ?? textOf(resource.metadata?.namespace);
    const key = `${namespace}/${tls.secretName}`;
    const secret = secrets.get(key) ?? {
      name: tls.secretName,
      namespace,
      hosts: [],
      isIssued: false,
      routes: [],
    };
    // A listener's wildcard covers one label in a certificate, so deeper hosts need their own names.
    secret.hosts.push(host, gateway?.hostname ?? '');
    secret.isIssued ||= asksIssuer(route);
    secret.routes.push(route);
    secrets.set(key, secret);
  }
  return [...secrets.values()]
    .map((secret) => ({ ...secret, hosts: [...new Set(secret.hosts)].filter(Boolean).sort() }))
    .filter(({ hosts }) => hosts.length > 0);
}
