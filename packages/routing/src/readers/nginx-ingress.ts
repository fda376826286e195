// An Ingress as Traefik's ingress-nginx provider reads it. Each path is a plain route and a TLS route.
import { memoized } from '@ws-shared/collections';
import { textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { lowerCaseHost } from '../matchers/hosts.js';
import { ANY_PATH, bySegments, type PathMatcher } from '../matchers/matcher.js';
import { patternError, quotePattern } from '../matchers/patterns.js';
import type { Route } from '../route.js';
import { traefiksOf } from '../settings/traefiks.js';
import { objectsOfKind, type Deployed, type Snapshot } from '../snapshot/index.js';
import { since, type Traefik } from '../traefik/traefik.js';
import { assemble, type Contexts } from './assemble.js';
import { bind } from './bindings.js';
import { CLASS_ANNOTATION, CLASS_FIELD } from './classes.js';
import { fault, Trail, type Context } from './context.js';
import { mapOf, mapsOf, textOf, type Fields } from './fields.js';
import { readBackend, readIngress } from './ingress.js';
import { clientCertificate, NginxAnnotations, nginxSteps } from './nginx-annotations.js';
import { isNginxClass, nginxRefusal, unlessNginxRuns } from './nginx-classes.js';
import { sidesOf } from './nginx-schemes.js';

const rulesOf = ({ resource }: Deployed): Fields[] => mapsOf(mapOf(resource.spec).rules);

/** One Ingress with `use-regex` or `rewrite-target` makes patterns of all the prefixes of its hosts. */
const hostsIn = memoized((snapshot: Snapshot) =>
  memoized((traefik: Traefik) => {
    const [all, withPatterns] = [new Set<string>(), new Set<string>()];
    for (const one of objectsOfKind(snapshot, 'Ingress')) {
      const annotations = new NginxAnnotations(traefik, one);
      const isRead = isNginxClass(snapshot, traefik, one) && !nginxRefusal(snapshot, traefik, one);
      if (!isRead || annotations.flag('canary')) continue;
      for (const host of rulesOf(one).map((rule) => textOf(rule.host) ?? '')) {
        all.add(host);
        if (annotations.flag('use-regex') || annotations.text('rewrite-target'))
          withPatterns.add(host);
      }
    }
    return { all, withPatterns };
  }),
);

/** A path of the Ingress, or its default backend for one host. */
interface Location {
  host: string;
  entry: Fields;
  field: FieldPath;
  backendField: FieldPath;
  hostField: FieldPath;
}

function locationsOf(deployed: Deployed): Location[] {
  const backend = mapOf(deployed.resource.spec).defaultBackend;
  const field = ['spec', 'defaultBackend'];
  const fallback = { entry: { backend }, field, backendField: field };
  const rules = rulesOf(deployed);
  if (rules.length === 0) return backend ? [{ ...fallback, host: '', hostField: field }] : [];
  return rules.flatMap((rule, index) => {
    const [host, at] = [textOf(rule.host) ?? '', ['spec', 'rules', index]];
    const hostField = host ? [...at, 'host'] : at;
    const paths = mapsOf(mapOf(rule.http).paths).map((entry, position) => {
      const own = [...at, 'http', 'paths', position];
      return { host, hostField, entry, field: own, backendField: [...own, 'backend'] };
    });
    const isFirst = rules.findIndex((other) => other.host === rule.host) === index;
    return backend && host && isFirst ? [...paths, { ...fallback, host, hostField }] : paths;
  });
}

const call = (name: string, text: string): string => `${name}(${JSON.stringify(text)})`;

/** The length of the rule that the provider writes is the route's priority. */
function rankOf(hosts: string[], { by, value }: PathMatcher, traefik: Traefik): number {
  const either = (rules: string[]): string =>
    rules.length > 1 ? `(${rules.join(' || ')})` : rules.join('');
  const path = {
    whole: [call('Path', value)],
    pattern: [call('PathRegexp', value)],
    text: value ? [call('PathPrefix', value)] : [],
    segments: [call('Path', value), call('PathPrefix', `${value}/`)],
  }[by];
  const named = hosts
    .filter(Boolean)
    .map((host) =>
      host.startsWith('*.') && !since(traefik, '3.7')
        ? call('HostRegexp', `^[a-zA-Z0-9-]+${quotePattern(host.slice(1))}$`)
        : call('Host', host),
    );
  return Buffer.byteLength([either(named), either(path)].filter(Boolean).join(' && '));
}

function readLocation(
  context: Context,
  traefik: Traefik,
  deployed: Deployed,
  location: Location,
): Route[] {
  const { snapshot } = context;
  const { host, entry, field, backendField, hostField } = location;
  const annotations = new NginxAnnotations(traefik, deployed);
  const hosts = hostsIn(snapshot)(traefik);
  const isCurrent = since(traefik, '3.7');
  const path = textOf(entry.path) ?? '';
  const isPattern = isCurrent ? hosts.withPatterns.has(host) : annotations.flag('use-regex');
  let test = path === '' ? ANY_PATH : bySegments(path);
  if (path && entry.pathType === 'Exact') test = { on: 'path', by: 'whole', value: path };
  else if (path && isPattern)
    test = { on: 'path', by: 'pattern', value: `${isCurrent ? '(?i)' : ''}^${path}` };

  const trail = new Trail();
  const place = { subject: deployed, path: field };
  const error = test.by === 'pattern' ? patternError(test.value) : undefined;
  const message = `Go refuses this path as a regular expression (${error}), so Traefik drops the route`;
  const unreadable = fault(
    'invalid-rule',
    place,
    message,
    "Write it in Go's syntax, which has no look-around.",
  );
  const refusal =
    nginxRefusal(snapshot, traefik, deployed) ??
    (error ? unlessNginxRuns(snapshot, unreadable) : undefined);
  const steps = nginxSteps(context, trail, annotations, path);
  const backendPlace = { subject: deployed, path: backendField };
  const { fault: unloaded, ...backend } = readBackend(
    context,
    trail,
    mapOf(entry.backend),
    backendPlace,
    'kubernetesIngressNGINX',
  );
  const isSkipped = !isCurrent || unloaded?.code === 'resource-backend';
  const serving = {
    steps,
    backends: [{ ...backend, traefikName: undefined }],
    failing: unloaded && !isSkipped ? { status: 503, fault: unloaded } : undefined,
    dropped:
      refusal ?? steps.find((step) => step.fault)?.fault ?? (isSkipped ? unloaded : undefined),
  };

  const sides = sidesOf(
    context,
    traefik,
    annotations,
    host,
    serving,
    refusal ?? (isSkipped ? unloaded : undefined),
  );
  const aliases = host
    ? annotations.list('server-alias').filter((one) => !hosts.all.has(lowerCaseHost(one)))
    : [];
  const isDefaultBackend = host === '' && path === '';
  const className =
    textAt(deployed.resource, ...CLASS_FIELD) ?? textAt(deployed.resource, ...CLASS_ANNOTATION);
  return sides.flatMap(({ names, ...side }) => {
    const isSecure = side.scheme === 'https';
    const { bindings, dropped } = bind(context, trail, {
      entrypoints: names.map((name) => ({ name, place })),
      place,
      hasTls: isSecure,
      tlsOptions: isSecure ? clientCertificate(annotations) : undefined,
      likelyScheme: side.scheme ?? 'http',
    });
    return [host, ...aliases].map(lowerCaseHost).map((value) =>
      assemble(context, { className, controller: 'traefik', traefiks: [traefik] }, trail, {
        ...side,
        ...{ deployed, field, hostField, bindings, path, isDefaultBackend },
        provider: 'kubernetesIngressNGINX',
        matcher: {
          host: value
            ? { on: 'host', by: value.startsWith('*.') ? 'label' : 'whole', value }
            : undefined,
          path: test,
          conditions: [],
        },
        rank: isDefaultBackend ? -(2 ** 31) : rankOf([host, ...aliases], test, traefik),
        dropped: side.dropped ?? dropped,
      }),
    );
  });
}

/** The annotations whose routers are not modelled. */
const NOT_SIMULATED = ['canary', 'ssl-passthrough', 'from-to-www-redirect'];

/** Reads an Ingress for the ingress-nginx providers that take it, and for any other controller that does. */
export function readAnyIngress(contexts: Contexts, deployed: Deployed): Route[] {
  const { snapshot } = contexts();
  const takers = traefiksOf(snapshot).filter((one) => isNginxClass(snapshot, one, deployed));
  const others = readIngress(contexts, deployed);
  const own = takers.flatMap((traefik) => {
    const annotations = new NginxAnnotations(traefik, deployed);
    const key = NOT_SIMULATED.find((one) => annotations.flag(one));
    const routes =
      key === 'canary' || key === 'ssl-passthrough'
        ? others.filter((route) => !route.traefik)
        : locationsOf(deployed).flatMap((one) =>
            readLocation(contexts(traefik), traefik, deployed, one),
          );
    return key ? routes.map((route) => ({ ...route, notSimulated: key })) : routes;
  });
  // The provider for Traefik's own Ingresses may take one without a class too.
  const isAlsoTaken = ({ className, traefik, dropped }: Route): boolean =>
    className === undefined && traefik !== undefined && dropped?.code !== 'not-watched';
  return takers.length === 0 ? others : [...own, ...others.filter(isAlsoTaken)];
}
