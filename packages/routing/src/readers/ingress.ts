import { memoized } from '@ws-shared/collections';
import type { FieldPath } from '@ws-shared/problems';
import { traefikAnnotations, type TraefikAnnotations } from '../annotations.js';
import { RuleError } from '../matchers/grammar.js';
import { lowerCaseHost } from '../matchers/hosts.js';
import { ANY_PATH, bySegments, type HostMatcher } from '../matchers/matcher.js';
import type { Backend, Fault, PathType, Place, Route, TlsOptions } from '../route.js';
import type { Deployed } from '../snapshot/index.js';
import { ASSUMED_TRAEFIK, ruleSyntax, type ProviderName } from '../traefik/traefik.js';
import { assemble, markReplaced, readForEach, type Contexts } from './assemble.js';
import { bind, followTlsOptions, unknownResolver } from './bindings.js';
import { ingressOwnership, type Ownership } from './classes.js';
import { at, crossingFault, fault, Trail, type Context } from './context.js';
import {
  mapOf,
  mapsOf,
  namespaceOf,
  numberOf,
  textOf,
  textsOf,
  writtenNamespace,
  type Fields,
} from './fields.js';
import { annotatedMiddlewares } from './middlewares.js';
import { notAService, readService, unreadableAnnotation } from './services.js';
import { ruleText, pathMatcher } from './ingress-rules.js';

/**
 * Finds a host's entry in `spec.tls`: the first that covers it, or else the first without hosts.
 * The entries are indexed, as there may be thousands.
 */
export const certificatesOf = memoized((deployed: Deployed): ((host: string) => Route['tls']) => {
  const entries = mapsOf(mapOf(deployed.resource.spec).tls);
  const unnamed = entries.findIndex(({ hosts }) => textsOf(hosts).length === 0);
  const firstByName = new Map<string, number>();
  for (const [index, { hosts }] of entries.entries()) {
    for (const name of textsOf(hosts)) if (!firstByName.has(name)) firstByName.set(name, index);
  }

  return (host) => {
    const covering = [host, host.replace(/^[^.]+\./, '*.')];
    const first = Math.min(...covering.map((name) => firstByName.get(name) ?? Infinity));
    const index = first === Infinity ? unnamed : first;
    const place = { subject: deployed, path: ['spec', 'tls', index, 'secretName'] };
    return entries[index] && { secretName: textOf(entries[index].secretName), place };
  };
});

function annotatedTlsOptions(
  context: Context,
  trail: Trail,
  name: string,
  place: Place,
): TlsOptions | undefined {
  if (context.traefik === undefined || name === '' || name === 'default') return undefined;
  const forbidden = crossingFault(context, { kind: 'TLSOption', name }, place, 'kubernetesIngress');
  if (name.includes('@') && !forbidden) return followTlsOptions(context, trail, { name }, place);
  const message = `the TLS options "${name}" name no provider, so Traefik refuses connections to the host`;
  const bare = fault(
    'bare-tls-option',
    place,
    message,
    'Write them as <namespace>-<name>@kubernetescrd.',
  );
  return { name, verifiesClient: false, fault: trail.note(forbidden ?? bare) };
}

/** What the `router.*` annotations give every path. */
interface Router {
  shared: Pick<Route, 'deployed' | 'entrypoints' | 'bindings' | 'steps' | 'scheme'>;
  certResolver?: string;
  priority?: number;
  matcherName: string;
  syntax?: string;
  dropped?: Fault;
}

function readRouter(
  context: Context,
  deployed: Deployed,
  { values }: TraefikAnnotations,
  trail: Trail,
): Router {
  const value = (key: string): string | undefined => values.get(`router.${key}`)?.value;
  const placeOf = (key: string): Place => ({
    subject: deployed,
    path: ['metadata', 'annotations', values.get(`router.${key}`)?.annotation ?? ''],
  });
  const tls = value('tls');
  // An empty value switches TLS on too, and "1" or "yes" do not.
  const hasTls =
    tls === undefined
      ? [...values.keys()].some((key) => key.startsWith('router.tls.'))
      : /^(?:true)?$/i.test(tls);
  const entrypoints = value('entrypoints')
    ? (value('entrypoints') ?? '').split(',').map((name) => name.trim())
    : [];
  const certResolver = hasTls ? value('tls.certresolver') : undefined;
  const unreadable = trail.note(unreadableAnnotation(context, deployed));
  trail.note(unknownResolver(context, certResolver, placeOf('tls.certresolver')));
  const steps = annotatedMiddlewares(context, trail, deployed, values.get('router.middlewares'));
  const { bindings, dropped } = bind(context, trail, {
    entrypoints: entrypoints.map((name, part) => ({
      name,
      place: { ...placeOf('entrypoints'), part },
    })),
    place: { subject: deployed, path: ['metadata', 'name'] },
    hasTls,
    tlsOptions: hasTls
      ? annotatedTlsOptions(context, trail, value('tls.options') ?? '', placeOf('tls.options'))
      : undefined,
    likelyScheme: mapsOf(mapOf(deployed.resource.spec).tls).length > 0 ? 'https' : 'http',
  });
  return {
    shared: {
      deployed,
      entrypoints: entrypoints.filter(Boolean),
      bindings,
      steps,
      scheme: hasTls ? ('https' as const) : undefined,
    },
    certResolver,
    priority: Number(value('priority')) || undefined,
    matcherName: value('pathmatcher') || 'PathPrefix',
    syntax: value('rulesyntax'),
    dropped: unreadable ?? steps.find((step) => step.fault)?.fault ?? dropped,
  };
}

export function readBackend(
  context: Context,
  trail: Trail,
  fields: Fields,
  place: Place,
  provider: ProviderName = 'kubernetesIngress',
): Backend {
  const { resource } = place.subject;
  const { kind, name: given, port } = mapOf(fields.resource ?? fields.service);
  const name = textOf(given) ?? '';
  if (!fields.resource) {
    const number =
      textOf(mapOf(port).name) ?? numberOf(mapOf(port).number) ?? textOf(mapOf(port).number);
    const use = {
      name,
      namespace: writtenNamespace(resource),
      port: number,
      place: at(place, 'service'),
    };
    return readService(context, trail, { ...use, provider });
  }
  const other = {
    kind: textOf(kind) ?? 'resource',
    name,
    namespace: namespaceOf(resource),
    place: at(place, 'resource'),
  };
  return {
    ...other,
    weight: 1,
    middlewares: [],
    fault: context.traefik && trail.note(notAService(other, other.place)),
  };
}

function read(context: Context, owner: Ownership, deployed: Deployed): Route[] {
  const traefik = context.traefik ?? ASSUMED_TRAEFIK;
  const spec = mapOf(deployed.resource.spec);
  const common = new Trail();
  const router = readRouter(
    context,
    deployed,
    traefikAnnotations(deployed.resource, traefik),
    common,
  );
  const syntax = ruleSyntax(traefik, router.syntax);
  const certificateFor = certificatesOf(deployed);

  const routeTo = (
    given: unknown,
    field: FieldPath,
    own: Fault | undefined,
    parts: Pick<Route, 'field' | 'matcher' | 'rank'> & Partial<Route>,
  ): Route => {
    const trail = new Trail(common);
    const { fault: unloaded, ...backend } = readBackend(context, trail, mapOf(given), {
      subject: deployed,
      path: field,
    });
    const { scheme } = router.shared;
    const certificate = certificateFor(parts.matcher.host?.value ?? '') ?? (scheme && {});
    return assemble(context, owner, trail, {
      ...router.shared,
      ...parts,
      tls: certificate && { ...certificate, certResolver: router.certResolver },
      backends: [parts.isDefaultBackend ? { ...backend, traefikName: undefined } : backend],
      dropped: trail.note(context.traefik && own) ?? router.dropped ?? unloaded,
    });
  };

  const rules = mapsOf(spec.rules);
  const entries = rules.flatMap((rule, ruleIndex) =>
    mapsOf(mapOf(rule.http).paths).map((entry, pathIndex) => {
      const place = {
        subject: deployed,
        path: ['spec', 'rules', ruleIndex, 'http', 'paths', pathIndex],
      };
      const [host, path] = [lowerCaseHost(textOf(rule.host) ?? ''), textOf(entry.path) ?? ''];
      const pathType: PathType =
        entry.pathType === 'Exact' || entry.pathType === 'Prefix'
          ? entry.pathType
          : 'ImplementationSpecific';
      const name = {
        Exact: 'Path',
        Prefix: 'PathPrefix',
        ImplementationSpecific: router.matcherName,
      }[pathType];
      const tested = pathMatcher(name, path, syntax, traefik);
      const hostMatcher: HostMatcher = {
        on: 'host',
        by: host.startsWith('*.') ? 'label' : 'whole',
        value: host,
      };
      const matcher = {
        host: host ? hostMatcher : undefined,
        path: tested instanceof RuleError ? { ...ANY_PATH, value: path } : tested,
        conditions: [],
      };
      let own: Fault | undefined;
      if (host === '' && path === '') {
        own = fault(
          'matches-nothing',
          place,
          'Traefik ignores a rule that has neither a host nor a path',
          'Give it the path "/".',
        );
      } else if (tested instanceof RuleError && path.startsWith('/')) {
        own = fault(
          'invalid-rule',
          at(place, 'path'),
          `the rule that Traefik writes for this path ${tested.message}`,
          tested.fix ?? 'Correct the path.',
        );
      }
      const text = ruleText(host, name, matcher.path, path, syntax, traefik);
      const route = routeTo(entry.backend, [...place.path, 'backend'], own, {
        field: place.path,
        hostField: host ? ['spec', 'rules', ruleIndex, 'host'] : place.path,
        matcher,
        path,
        pathType,
        priority: router.priority,
        rank: router.priority ?? Buffer.byteLength(text),
      });
      return { rule: text, routes: [route] };
    }),
  );
  const routes = markReplaced(entries);
  if (!spec.defaultBackend) return routes;

  const field = ['spec', 'defaultBackend'];
  const ignored = fault(
    'default-backend-ignored',
    { subject: deployed, path: field },
    'Traefik ignores the defaultBackend of an Ingress that has rules',
    'Add a Prefix path "/" for that backend, or give it an Ingress without rules.',
  );
  const fallback = routeTo(spec.defaultBackend, field, rules.length > 0 ? ignored : undefined, {
    field,
    matcher: { path: bySegments('/'), conditions: [] },
    isDefaultBackend: true,
    priority: -(2 ** 31),
    rank: -(2 ** 31),
  });
  return [...routes, fallback];
}

export function readIngress(contexts: Contexts, deployed: Deployed): Route[] {
  const owner = ingressOwnership(contexts().snapshot, deployed);
  return readForEach(contexts, owner, (context) => read(context, owner, deployed));
}
