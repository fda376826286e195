// What a route does with a request, in the words of the map.
import { CONFIG_FILE } from '@ws-shared/layout';
import { textAt } from '@ws-shared/manifests';
import {
  accessOf,
  describeBackend,
  entrypointNamed,
  protectionOf,
  reachedBindings,
  servingBindings,
  stepsOn,
  usualEntrypoint,
  type Access,
  type Backend,
  type Middleware,
  type Route,
} from '@ws-shared/routing';
import { describeSecret, servedCertificate } from '@ws-shared/routing/certificates';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { RouteSummary } from '@ws-shared/validate';

export interface Fact {
  kind:
    | 'certificate'
    | 'redirect'
    | 'authentication'
    | 'allow-list'
    | 'plain'
    | 'open'
    | 'doubt'
    | 'note';
  text: string;
  /** The reason for a doubt, which opens on request. Any other fact's is shown on hover. */
  detail?: string;
  /** A middleware's, such as `rateLimit`. */
  type?: string;
}

export interface RouteFacts extends RouteSummary {
  access: Access;
  /** How clients reach it, such as `HTTPS` or `HTTP and HTTPS`. */
  schemes: string;
  /** What becomes of a request without TLS. `none` if the route gets none. */
  plainHttp: 'served' | 'redirected' | 'unknown' | 'none';
  /** Null unless it takes requests over TLS. */
  certificate: Fact | null;
  /** What a request passes, in order. */
  steps: Fact[];
  /** `service` is `namespace/name`. */
  targets: { text: string; service?: string }[];
}

function serviceName({ kind, namespace, name }: Backend): string | undefined {
  return kind === 'Service' && !name.includes('@') ? `${namespace}/${name}` : undefined;
}

export function servicesBehind({ backends }: Route): string[] {
  return backends.flatMap((backend) => serviceName(backend) ?? []);
}

function upgrades({ type, settings }: Middleware): boolean {
  if (type === 'redirectScheme') return settings.scheme === 'https';
  if (type === 'headers') return Boolean(settings.sslRedirect);
  return (
    type === 'redirectRegex' &&
    /^\^?http:/.test(String(settings.regex)) &&
    String(settings.replacement).startsWith('https:')
  );
}

function plainHttp(route: Route, { upgradesOnly }: RouteSummary): RouteFacts['plainHttp'] {
  const { protocol, traefik, tls } = route;
  if (protocol !== 'http' && protocol !== 'grpc') return 'none';
  if (upgradesOnly) return 'redirected';
  if (traefik === undefined) return tls ? (route.gateway ? 'none' : 'unknown') : 'served';
  const plain = reachedBindings(route).filter(({ scheme }) => scheme !== 'https');
  if (plain.length === 0) {
    if (entrypointNamed(traefik, usualEntrypoint(traefik, 'http') ?? '')?.redirect) {
      return 'redirected';
    }
    return 'none';
  }
  const steps = stepsOn(route, plain);
  if (steps.some(upgrades)) return 'redirected';
  // A Middleware that is not here may well be the redirect.
  const isKnown = plain.every(({ scheme }) => scheme) && steps.every(({ type }) => type);
  return isKnown ? 'served' : 'unknown';
}

function certificate(snapshot: Snapshot, route: Route): Fact | null {
  const { tls, traefik, host } = route;
  const secure = reachedBindings(route).filter(({ scheme }) => scheme === 'https');
  if (tls === undefined && secure.length === 0) return null;
  if (tls?.isPassthrough) return { kind: 'certificate', text: 'TLS ends at the Service' };
  const [resolver] = [
    tls?.certResolver,
    ...secure.map(
      ({ entrypoint }) => traefik && entrypointNamed(traefik, entrypoint)?.certResolver,
    ),
  ].filter(Boolean);
  const served = traefik && host ? servedCertificate(snapshot, host) : undefined;
  if (served?.state === 'found') {
    const secrets = [...new Set(served.secrets.map(describeSecret))].join(' or ');
    const text = served.name === host ? 'own certificate' : `certificate ${served.name}`;
    return { kind: 'certificate', text, detail: `In ${secrets}` };
  }
  if (resolver) return { kind: 'certificate', text: `certificate from resolver ${resolver}` };
  if (served?.state === 'absent') {
    const fallback = served.fallback ? describeSecret(served.fallback) : "Traefik's default";
    const detail = `Unless the cluster has one that the repository lacks, clients get ${fallback}.`;
    return { kind: 'doubt', text: 'no certificate here names it', detail };
  }
  const text = tls?.secretName
    ? `Secret ${tls.secretName}: cannot tell its names`
    : 'certificate: cannot tell';
  return { kind: 'doubt', text, detail: served?.reason };
}

function schemes(route: Route, { url }: RouteSummary): string {
  const serving = servingBindings(route);
  const known = (serving.length > 0 ? serving : reachedBindings(route)).flatMap(
    ({ scheme }) => scheme ?? [],
  );
  const all = known.length > 0 ? known : url.split(':', 1);
  return [...new Set(all)]
    .sort()
    .join(' and ')
    .replace(/\b(?!and\b)\w+/g, (word) => word.toUpperCase());
}

function steps(route: Route): Fact[] {
  const { authentication, allowLists, unknown } = protectionOf(route);
  const describe = (step: Middleware): Fact => {
    const { type, reference, deployed, allowList } = step;
    const name =
      textAt(deployed?.resource, 'metadata', 'name') ?? reference.replace(/@kubernetescrd$/, '');
    if (unknown.includes(step) && type) {
      const detail = `${reference} may protect the route. Say what it is for under traefik.roles in ${CONFIG_FILE}.`;
      return { kind: 'doubt', text: `unknown plugin ${name}`, detail };
    }
    if (unknown.includes(step)) {
      const detail = `${reference} is not in what was built. It may authenticate.`;
      return { kind: 'doubt', text: `cannot tell: ${name}`, detail };
    }
    const detail = `${type}: ${allowList?.join(', ') ?? reference}`;
    if (authentication.includes(step))
      return { kind: 'authentication', text: `${type} ${name}`, detail };
    return { kind: allowLists.includes(step) ? 'allow-list' : 'note', text: name, detail, type };
  };
  // A client certificate and another controller's guards are no middlewares, and come before those.
  const middlewares = route.traefik ? stepsOn(route) : [];
  const guards = [...authentication, ...allowLists, ...unknown].filter(
    (one) => !middlewares.includes(one),
  );
  const foreign: Fact = {
    kind: 'doubt',
    text: route.className ? `class ${route.className}` : 'another controller',
    detail:
      'Only Traefik is simulated. Of other controllers, the usual ways to authenticate are read.',
  };
  return [
    ...(route.traefik ? [] : [foreign]),
    ...[...new Set([...guards, ...middlewares])].map(describe),
  ];
}

function targets({ backends, children }: Route, { backend }: RouteSummary): RouteFacts['targets'] {
  if (backends.length === 0 || children.length > 0) return [{ text: backend }];
  const total = backends.reduce((sum, { weight }) => sum + weight, 0);
  return backends.map((one) => {
    const share = backends.length > 1 ? ` (${Math.round((100 * one.weight) / total)}%)` : '';
    return { text: describeBackend(one) + share, service: serviceName(one) };
  });
}

export function routeFacts(snapshot: Snapshot, route: Route, summary: RouteSummary): RouteFacts {
  return {
    ...summary,
    access: accessOf(route),
    schemes: schemes(route, summary),
    plainHttp: plainHttp(route, summary),
    certificate: summary.upgradesOnly ? null : certificate(snapshot, route),
    steps: steps(route),
    targets: targets(route, summary),
  };
}

/** It gets only plain HTTP, and sends all of that on to HTTPS. */
export function onlyUpgrades({ plainHttp, certificate }: RouteFacts): boolean {
  return plainHttp === 'redirected' && certificate === null;
}

/** What holds for a host, from all of its routes. */
export function hostFacts(routes: readonly RouteFacts[]): Fact[] {
  const certificates = new Map(
    routes.flatMap(({ certificate }) => (certificate ? [[certificate.text, certificate]] : [])),
  );
  const has = (state: RouteFacts['plainHttp']): boolean =>
    routes.some(({ plainHttp }) => plainHttp === state);
  const facts = [...certificates.values()];
  const isSecure = facts.length > 0;
  if (has('served')) {
    const mixed = has('redirected') ? 'some paths' : 'also';
    facts.push({ kind: 'plain', text: isSecure ? `${mixed} over plain HTTP` : 'no TLS' });
  } else if (has('unknown')) {
    facts.push({ kind: 'doubt', text: 'plain HTTP: cannot tell' });
  } else if (has('redirected')) {
    facts.push(
      isSecure
        ? { kind: 'redirect', text: 'HTTP redirects to HTTPS' }
        : { kind: 'doubt', text: 'HTTP redirects to HTTPS, which no route here serves' },
    );
  }
  return facts;
}
