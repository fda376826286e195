import { groupBy } from '@ws-shared/collections';
import { ANNOTATIONS, middlewareReference } from '@ws-shared/core/naming';
import { entriesAt, textAt } from '@ws-shared/manifests';
import { honoursNginx, isAssumed, protectionOf, routesOf, type Route } from '@ws-shared/routing';
import { annotationPath, nameOf, namespaceOf } from '../reading.js';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, NoteNotChecked, Rule } from '../rule.js';

const PREFIX = 'nginx.ingress.kubernetes.io/';

type Annotations = ReadonlyMap<string, string>;

interface Guard {
  /** The lost protection, in words that complete "so the route has no". */
  what: string;
  /** The protection of Traefik's that does the same job. */
  kind: 'authentication' | 'allowLists';
  /** The `spec` of the Middleware to write. */
  spec: (value: string, all: Annotations) => object;
}

const ALLOW_LIST: Guard = {
  what: 'allow-list',
  kind: 'allowLists',
  spec: (ranges) => ({
    ipAllowList: { sourceRange: ranges.split(',').map((range) => range.trim()) },
  }),
};

const GUARDS = new Map<string, Guard>([
  ['whitelist-source-range', ALLOW_LIST],
  ['allowlist-source-range', ALLOW_LIST],
  [
    'auth-url',
    {
      what: 'authentication',
      kind: 'authentication',
      // A user and password in the address are not repeated.
      spec: (url) => ({ forwardAuth: { address: url.replace(/\/\/[^/@]*@/, '//') } }),
    },
  ],
  [
    'auth-type',
    {
      what: 'authentication',
      kind: 'authentication',
      spec: (type, all) => ({
        [type === 'digest' ? 'digestAuth' : 'basicAuth']: {
          secret: all.get('auth-secret')?.replace(/.*\//, '') ?? '<Secret>',
        },
      }),
    },
  ],
]);

/** What does the job of the annotations that change how a request is answered. */
const COUNTERPARTS = new Map([
  ['rewrite-target', 'a stripPrefix or replacePathRegex Middleware'],
  ['use-regex', 'the annotation router.pathmatcher: PathRegexp'],
  ['app-root', 'a redirectRegex Middleware'],
  ['permanent-redirect', 'a redirectRegex Middleware'],
  ['temporal-redirect', 'a redirectRegex Middleware'],
  ['from-to-www-redirect', 'a redirectRegex Middleware'],
  ['force-ssl-redirect', 'a redirectScheme Middleware'],
  ['ssl-redirect', 'a redirectScheme Middleware'],
  ['backend-protocol', "the Service's annotation service.serversscheme"],
  ['ssl-passthrough', 'an IngressRouteTCP with tls.passthrough'],
  ['affinity', "the Service's annotation service.sticky.cookie"],
  ['enable-cors', 'a headers Middleware'],
  ['upstream-vhost', 'a headers Middleware'],
  ['limit-rps', 'a rateLimit Middleware'],
  ['limit-rpm', 'a rateLimit Middleware'],
  ['limit-connections', 'an inFlightReq Middleware'],
  ['denylist-source-range', 'an ipAllowList Middleware'],
  ['canary', 'a weighted TraefikService'],
  ['configuration-snippet', 'Middlewares'],
  ['server-snippet', 'Middlewares'],
  ['server-alias', 'a rule for each host'],
]);

/** Whether Traefik, as it is run, already does what the annotation asks. */
function isMoot(key: string, value: string, routes: readonly Route[]): boolean {
  if (
    /^(?:false|http|)$/i.test(value) ||
    (key === 'rewrite-target' && value === '/' && routes.every(({ path }) => path === '/'))
  )
    return true;
  if (key.endsWith('ssl-redirect')) {
    return routes.every(
      ({ bindings, traefik, middlewares }) =>
        middlewares.length > 0 ||
        bindings.every(
          ({ scheme, entrypoint }) =>
            scheme !== 'http' || traefik?.entrypoints[entrypoint]?.redirect,
        ),
    );
  }
  return key === 'use-regex' && routes.every(({ path }) => /^[\w/-]*$/.test(path));
}

function lostGuards(
  route: Route,
  annotations: Annotations,
  notChecked: NoteNotChecked,
): Omit<DraftFinding, 'subject'>[] {
  const protection = protectionOf(route);
  const faults = [...annotations].flatMap(([key, value]) => {
    const guard = GUARDS.get(key);
    const isOpenAnyway = value === '' || (guard === ALLOW_LIST && value.includes('0.0.0.0/0'));
    if (!guard || isOpenAnyway || protection[guard.kind].length > 0) return [];
    const path = annotationPath(PREFIX + key);
    const [unknown] = protection.unknown;
    if (unknown) {
      notChecked({
        subject: route.deployed,
        path,
        reason: `the middleware ${unknown.reference} may do its job`,
      });
      return [];
    }
    const name = `${nameOf(route.resource)}-${guard === ALLOW_LIST ? 'allow-list' : 'auth'}`;
    const reference = middlewareReference(namespaceOf(route.resource) ?? route.namespace, name);
    return {
      path,
      message: `Traefik ignores ${PREFIX}${key}, so the route has no ${guard.what}`,
      fix: `Write a Middleware ${name} with the spec ${JSON.stringify(guard.spec(value, annotations))}, and add ${reference} to the annotation ${ANNOTATIONS.middlewares}.`,
    };
  });
  const asksForCertificate =
    annotations.has('auth-tls-secret') &&
    !/^(?:off|optional)/.test(annotations.get('auth-tls-verify-client') ?? '');
  if (
    asksForCertificate &&
    !route.bindings.some(
      ({ tlsOptions }) => tlsOptions && (tlsOptions.verifiesClient || !tlsOptions.deployed),
    )
  ) {
    faults.push({
      path: annotationPath(`${PREFIX}auth-tls-secret`),
      message: `Traefik ignores ${PREFIX}auth-tls-secret, so the route asks for no client certificate`,
      fix: 'Write a TLSOption with clientAuth, and name it in the annotation traefik.ingress.kubernetes.io/router.tls.options.',
    });
  }
  return faults;
}

function lostFeatures(
  routes: readonly Route[],
  annotations: Annotations,
): Omit<DraftFinding, 'subject'>[] {
  const keys = [...annotations]
    .filter(([key, value]) => COUNTERPARTS.has(key) && !isMoot(key, value, routes))
    .map(([key]) => key);
  if (keys[0] === undefined) return [];
  return [
    {
      path: annotationPath(PREFIX + keys[0]),
      message: `Traefik ignores the ingress-nginx annotation${keys.length > 1 ? 's' : ''} ${keys.join(', ')}`,
      fix: `Use ${keys.map((key) => `${COUNTERPARTS.get(key)} for ${key}`).join(', and ')}; or remove what is no longer needed.`,
      isUnproven: true,
    },
  ];
}

function lostMiddlewares({ resource }: Route): Omit<DraftFinding, 'subject'>[] {
  const path = annotationPath(ANNOTATIONS.middlewares);
  if (!textAt(resource, ...path)) return [];
  const message = `Traefik's ingress-nginx provider ignores ${ANNOTATIONS.middlewares}`;
  const fix = "Give the Ingress Traefik's own class, or use the annotations of ingress-nginx.";
  return [{ path, message, fix, isUnproven: true }];
}

export const ignoredNginxAnnotation: Rule = {
  id: 'ignored-nginx-annotation',
  severity: 'error',
  summary: 'An Ingress that Traefik serves relies on an annotation of ingress-nginx.',
  explanation: `Traefik ignores every \`${PREFIX}*\` annotation. The finding depends on what the annotation did:

- If it set up authentication, an allow-list or a demand for a client certificate, the site is now
  open to everyone. This is an error, and the finding shows what to write in its place. It is not
  reported if the route already has the same protection from Traefik.
- If it changed how requests are answered, as \`rewrite-target\` and \`backend-protocol\` do, the
  Ingress gets one warning for all such annotations.
- If it only tuned nginx, as \`proxy-body-size\` and the timeouts do, it is not reported.

If [Traefik's ingress-nginx provider](../traefik.md#the-ingress-nginx-provider) serves the Ingress,
the rule reports only the annotations that this provider ignores. Before Traefik 3.7, those include
the allow-lists.

An Ingress without a class is not checked unless the environment is known to run Traefik.`,
  remedy: 'Replace the annotation with a Traefik Middleware.',
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot, notChecked) {
    const served = routesOf(snapshot).filter(
      ({ kind, controller }) => kind === 'Ingress' && controller === 'traefik',
    );
    const drafts = [...groupBy(served, ({ deployed }) => deployed)].flatMap(([subject, routes]) => {
      const annotations = new Map(
        entriesAt(subject.resource, 'metadata', 'annotations')
          .filter(([key]) => key.startsWith(PREFIX))
          .map(([key, value]) => [key.slice(PREFIX.length), String(value ?? '')]),
      );
      const [route] = routes;
      const { provider, traefik } = route;
      for (const key of annotations.keys())
        if (provider && traefik && honoursNginx(traefik, key)) annotations.delete(key);
      if (annotations.size === 0 && !provider) return [];
      const faults = [
        ...(provider ? lostMiddlewares(route) : []),
        ...lostGuards(route, annotations, notChecked),
        ...lostFeatures(routes, annotations),
      ];
      if (
        faults[0] &&
        route.className === undefined &&
        (!route.traefik || isAssumed(route.traefik, 'providers'))
      ) {
        notChecked({
          subject,
          path: faults[0].path,
          reason: 'it has no class, so ingress-nginx may serve it',
        });
        return [];
      }
      return faults.map((fault) => ({ subject, ...fault }));
    });
    return onEveryCopy(snapshot, drafts);
  },
};
