// What an answer takes on trust.
import { resourceId } from '@ws-shared/manifests';
import { describeMatcher, looksAt } from '../matchers/matcher.js';
import { lineage, stepsOn } from '../protection.js';
import type { FaultCode, Route } from '../route.js';
import { entrypointNamed } from '../traefik/entrypoints.js';
import { isAssumed } from '../traefik/traefik.js';
import { bindingOn, describeOutcome } from './decision.js';
import type { Trace } from './trace.js';

/** A route with one of these faults is still served, so the answer only notes them. */
const NOTED: readonly FaultCode[] = [
  'name-collision',
  'unknown-cert-resolver',
  'listener-port',
  'unknown-entrypoint',
];

function notesOnWinner(route: Route, { request, semantics, entrypoint, traefik }: Trace): string[] {
  const { gateway, backends, failing, pathType, kind, scheme } = route;
  const faults = failing ? [failing.fault] : backends.flatMap(({ fault }) => fault ?? []);
  const harmless = route.faults.filter(({ code }) => NOTED.includes(code));
  const notes = [...faults, ...harmless].map(({ message, fix }) => `${message}. ${fix}`);
  if (gateway && gateway.port === undefined) {
    notes.push(
      `Gateway ${gateway.namespace}/${gateway.name} is not in these manifests, so it is taken to admit the route.`,
    );
  }
  if (semantics === 'spec' || traefik === undefined || entrypoint === undefined) {
    const isOpen = pathType === 'ImplementationSpecific';
    return isOpen
      ? [...notes, 'ImplementationSpecific is up to the controller; read as Prefix.']
      : notes;
  }
  const binding = bindingOn(route, entrypoint);
  for (const { reference, type, settings } of stepsOn(route, binding ? [binding] : [])) {
    if (type === 'plugin')
      notes.push(
        `The plugin ${Object.keys(settings).join()} of ${reference} is not simulated, and may change the answer.`,
      );
    if (type !== undefined || !reference.endsWith('@kubernetescrd')) continue;
    notes.push(
      `Middleware ${reference} is not in these manifests. If the cluster lacks it too, Traefik drops the route, and answers 404 unless another matches.`,
    );
  }
  const options = binding?.tlsOptions;
  if (options && !options.deployed && !options.fault) {
    notes.push(
      `The TLS options ${options.name} are not in these manifests. If the cluster lacks them too, Traefik refuses connections to the host.`,
    );
  }
  const own = entrypointNamed(traefik, entrypoint);
  if (
    request.scheme === 'https' &&
    kind !== 'HTTPRoute' &&
    scheme === undefined &&
    (own?.tls === undefined || isAssumed(traefik, 'entrypoints'))
  ) {
    const setting = kind === 'Ingress' ? 'router.tls' : 'spec.tls';
    notes.push(
      `The ${kind} does not set ${setting}, so this relies on entrypoint ${entrypoint} terminating TLS.`,
    );
  }
  return notes;
}

function notesOnLoser(route: Route, { request }: Trace): string[] {
  const { dropped, matcher, resource } = route;
  if (dropped?.isUnproven && !dropped.reference)
    return [`${resourceId(resource)}: ${dropped.message}. ${dropped.fix}`];
  const byAddress = matcher.conditions.find((condition) => looksAt(condition, 'address'));
  if (byAddress === undefined || request.from !== undefined) return [];
  return [
    `${resourceId(resource)} needs ${describeMatcher(byAddress)}. The client is taken to be in no range, unless --from gives its address.`,
  ];
}

export function notesOn(trace: Trace): string[] {
  const { winners, losers, elsewhere, route } = trace;
  const taking = new Set([...winners, ...(route ? lineage(route) : [])]);
  return [
    ...[...taking].flatMap((one) => notesOnWinner(one, trace)),
    ...[...taking, ...losers.map((loser) => loser.route)].flatMap((one) =>
      trace.semantics === 'spec' ? [] : notesOnLoser(one, trace),
    ),
    ...elsewhere.map((other) => {
      const owner = other.traefik === trace.traefik ? '' : ` of Traefik ${other.traefik?.name}`;
      return `On entrypoint ${other.entrypoint}${owner} the same URL gets ${describeOutcome(other)}.`;
    }),
  ];
}
