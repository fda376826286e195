// The cases in which Traefik's answer is not modelled, so that the honest answer is "cannot tell".
import { groupBy, memoized } from '@ws-shared/collections';
import { field, listAt, resourceId } from '@ws-shared/manifests';
import type { Backend, Route } from '../route.js';
import { entrypointNamed } from '../traefik/entrypoints.js';
import { since, type Traefik } from '../traefik/traefik.js';
import type { Request } from './request.js';
import type { Course, Decision } from './trace.js';

interface Situation extends Pick<Decision, 'entrypoint'> {
  traefik: Traefik;
  /** Every route of the cluster. */
  routes: readonly Route[];
  request: Request;
  courses: readonly Course[];
}

/** Whether a weighted list holds the backend. The members of all lists share one definition by name. */
function isMember({ place: { subject, path } }: Backend): boolean {
  const isListed = listAt(subject.resource, ...path.slice(0, -1)).length > 1;
  const { kind } = subject.resource;
  return kind === 'TraefikService' || (kind === 'IngressRoute' && isListed);
}

const membersByName = memoized((routes: readonly Route[]) =>
  groupBy(
    routes.flatMap(({ backends }) => backends.filter(isMember)),
    ({ traefikName }) => traefikName,
  ),
);

function settingsOf({ place: { subject, path }, middlewares }: Backend): string {
  const transport = field(subject.resource, ...path, 'serversTransport');
  return JSON.stringify([transport, middlewares.map(({ reference }) => reference)]);
}

const hasStep = ({ courses }: Situation, pattern: RegExp): boolean =>
  courses.some(({ steps }) => steps.some(({ type = '' }) => pattern.test(type)));

/** Each function tests for one case that is not modelled, and describes it in a whole sentence. */
const LIMITS: readonly ((situation: Situation) => string | false | undefined)[] = [
  ({ routes, request }) => {
    const bare = (host: string): string => host.replace(/^www\./, '');
    const route = routes.find(({ notSimulated, host, path }) =>
      notSimulated === 'from-to-www-redirect'
        ? host !== request.host && bare(host) === bare(request.host)
        : notSimulated && host === request.host && request.path.startsWith(path),
    );
    return (
      route &&
      `${resourceId(route.resource)} has the annotation ${route.notSimulated}, which is not simulated.`
    );
  },
  ({ traefik, routes }) => {
    const isCircle = ({ code, subject, message }: Route['faults'][number]): boolean =>
      code === 'invalid-route' &&
      subject.resource.kind === 'TraefikService' &&
      message.includes('contains itself');
    return (
      !since(traefik, '3.0') &&
      routes.some((route) => route.traefik === traefik && route.faults.some(isCircle)) &&
      'A TraefikService contains itself, and Traefik 2 may then never finish loading any route.'
    );
  },
  ({ traefik, courses }) =>
    !since(traefik, '3.2') &&
    courses.some(({ route }) => route?.kind === 'HTTPRoute') &&
    `Traefik ${traefik.version} has an early form of Gateway API, which is not simulated.`,
  (situation) =>
    !since(situation.traefik, '3.0') &&
    /%2F/i.test(situation.request.escapedPath) &&
    hasStep(situation, /^(?:strip|add)Prefix|^replacePath/) &&
    'How Traefik 2 rewrites a path that holds %2F is not simulated.',
  (situation) => {
    const { traefik, entrypoint = '', request } = situation;
    // These releases refuse such escapes unless they are told otherwise.
    const refusesByDefault =
      since(traefik, '2.11.32', '3.6.4') && !since(traefik, '2.11.35', '3.6.7');
    const mayRefuse =
      refusesByDefault ||
      entrypointNamed(traefik, entrypoint)?.limitsEscapes ||
      hasStep(situation, /^encodedCharacters$/);
    return (
      mayRefuse &&
      /%(?:2F|5C|00|3B|25|3F|23)/i.test(request.escapedPath) &&
      "Traefik's encodedCharacters settings may refuse an escape in this path, and are not simulated."
    );
  },
  ({ routes, courses }) => {
    const contested = courses
      .flatMap(({ route }) => route?.backends.filter(isMember) ?? [])
      .find((backend) => {
        const members = backend.traefikName ? membersByName(routes).get(backend.traefikName) : [];
        return members?.some((other) => settingsOf(other) !== settingsOf(backend));
      });
    return (
      contested &&
      `Weighted lists give Service ${contested.name} different middlewares or transports, and Traefik picks one by chance.`
    );
  },
];

export function beyondLimits(situation: Situation): string | undefined {
  return LIMITS.map((limit) => limit(situation)).find(Boolean) || undefined;
}
