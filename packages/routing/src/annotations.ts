// The annotations that Traefik reads on an Ingress and on its Services.
import { entriesAt, type Resource } from '@ws-shared/manifests';
import { nearest } from '@ws-shared/problems';
import { ASSUMED_TRAEFIK, since, type Traefik } from './traefik/traefik.js';

export const ANNOTATION_PREFIX = 'traefik.ingress.kubernetes.io/';

interface ValueType {
  fits: (value: string) => boolean;
  /** What a valid value is, in words that complete "make it". */
  rule: string;
  /** What Traefik makes of another value, if it does not drop the routes. */
  otherwise?: string;
}

const MAX_INT64 = 2n ** 63n - 1n;
/** Traefik keeps the priorities above this for its own routers. */
export const MAX_PRIORITY = MAX_INT64 - 1000n;

function whole(max: bigint): ValueType {
  return {
    fits: (value) =>
      /^[-+]?\d{1,40}$/.test(value) && BigInt(value) <= max && BigInt(value) >= ~MAX_INT64,
    rule: 'a whole number',
  };
}

const TEXT: ValueType = { fits: () => true, rule: 'text' };
const BOOLEAN: ValueType = {
  fits: (value) => /^(?:[01tTfF]|true|True|TRUE|false|False|FALSE)$/.test(value),
  rule: '"true" or "false"',
};
/** Turns a whole section on or off. */
const SWITCH: ValueType = {
  fits: (value) => /^(?:true|false)?$/i.test(value),
  rule: '"true" or "false"',
  otherwise: 'Traefik takes it for "false"',
};
/**
 * Traefik takes a matcher's name as documented, in lower case, in upper case, or with only its
 * first letter a capital.
 */
const MATCHER: ValueType = {
  fits: (value) =>
    /^(?:Path(?:Prefix|Regexp)|[Pp]ath(?:prefix|regexp)?|PATH(?:PREFIX|REGEXP)?)?$/.test(value),
  rule: 'Path, PathPrefix or PathRegexp',
};

/** These keys are not settings, but Traefik's parser passes over them. */
const IDLE_KEYS = /^router\.(?:tls\.domains(?:\.main|\.sans)?|observability\.metadata)$/;

/**
 * The type of each annotation and the release that brought it, by the key after the prefix in lower
 * case. `0` stands for any index.
 */
const KEYS = new Map<string, [type: ValueType, release?: string]>([
  ['router.entrypoints', [TEXT]],
  ['router.middlewares', [TEXT]],
  ['router.priority', [whole(MAX_PRIORITY)]],
  ['router.pathmatcher', [MATCHER]],
  ['router.rulesyntax', [TEXT, '3.1.3']],
  ['router.tls', [SWITCH]],
  ['router.tls.certresolver', [TEXT]],
  ['router.tls.options', [TEXT]],
  ['router.tls.domains.0.main', [TEXT]],
  ['router.tls.domains.0.sans', [TEXT]],
  ['router.observability', [SWITCH, '3.3']],
  ['router.observability.accesslogs', [BOOLEAN, '3.3']],
  ['router.observability.metrics', [BOOLEAN, '3.3']],
  ['router.observability.tracing', [BOOLEAN, '3.3']],
  ['router.observability.traceverbosity', [TEXT, '3.5']],
  ['service.middlewares', [TEXT, '3.7']],
  ['service.nativelb', [BOOLEAN]],
  ['service.nodeportlb', [BOOLEAN, '3.1']],
  ['service.passhostheader', [BOOLEAN]],
  ['service.serversscheme', [TEXT]],
  ['service.serverstransport', [TEXT]],
  ['service.sticky', [SWITCH]],
  ['service.sticky.cookie', [SWITCH]],
  ['service.sticky.cookie.domain', [TEXT, '3.4']],
  ['service.sticky.cookie.httponly', [BOOLEAN]],
  ['service.sticky.cookie.maxage', [whole(MAX_INT64), '3.0']],
  ['service.sticky.cookie.name', [TEXT]],
  ['service.sticky.cookie.path', [TEXT, '3.3']],
  ['service.sticky.cookie.samesite', [TEXT]],
  ['service.sticky.cookie.secure', [BOOLEAN]],
]);

/** The keys after the prefix that the latest Traefik reads. */
export const ANNOTATION_KEYS: ReadonlyMap<string, ValueType> = new Map(
  [...KEYS].map(([key, [type]]) => [key, type]),
);

export interface AnnotationProblem {
  annotation: string;
  /**
   * The problem `drops` the routes, or the annotation is `ignored`, or it is `misplaced` and so
   * probably harmless.
   */
  effect: 'drops' | 'ignored' | 'misplaced';
  message: string;
  fix?: string;
}

export interface TraefikAnnotations {
  /** The annotations that Traefik reads, by the key after the prefix in lower case. */
  values: Map<string, { annotation: string; value: string }>;
  problems: AnnotationProblem[];
}

const DROPPED = {
  'router.': 'Traefik drops every route of the Ingress',
  'service.': 'Traefik drops every route to the Service',
};
type Section = keyof typeof DROPPED;

function problemWith(
  annotation: string,
  value: string,
  section: Section,
  traefik: Pick<Traefik, 'version'>,
): Omit<AnnotationProblem, 'annotation'> | undefined {
  const key = annotation
    .slice(ANNOTATION_PREFIX.length)
    .toLowerCase()
    .replace(/\.\d+\./, '.0.');
  const [type, release] = KEYS.get(key) ?? [];
  const isRead = key.startsWith(section);
  // `commonAnnotations` puts an Ingress's annotations on its Service too, where they do no harm.
  if (!isRead && section === 'service.') return undefined;
  if (type === undefined) {
    const guess = KEYS.has(section + key) ? section + key : nearest(key, KEYS.keys());
    const drops = isRead && !IDLE_KEYS.test(key);
    return {
      effect: drops ? 'drops' : 'ignored',
      message: `${annotation} is not a Traefik annotation, so ${drops ? DROPPED[section] : 'it has no effect'}`,
      fix: guess && `Did you mean ${ANNOTATION_PREFIX}${guess}?`,
    };
  }
  if (!isRead) {
    const message = `${annotation} has no effect on an Ingress`;
    return { effect: 'misplaced', message, fix: 'Move it to the Service.' };
  }
  if (release && !since(traefik, release)) {
    return {
      effect: 'drops',
      message: `${annotation} is unknown to Traefik ${traefik.version}, so ${DROPPED[section]}`,
      fix: `Remove it, or run Traefik ${release} or later.`,
    };
  }
  if (type.fits(value)) return undefined;
  const shown = JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  return {
    effect: type.otherwise ? 'ignored' : 'drops',
    message: `${annotation} is ${shown}, so ${type.otherwise ?? DROPPED[section]}`,
    fix: `Make it ${type.rule}.`,
  };
}

/** What Traefik makes of the annotations of an Ingress or a Service. */
export function traefikAnnotations(
  resource: Resource,
  traefik: Pick<Traefik, 'version'> = ASSUMED_TRAEFIK,
): TraefikAnnotations {
  const section = resource.kind === 'Ingress' ? 'router.' : 'service.';
  const read: TraefikAnnotations = { values: new Map(), problems: [] };
  for (const [annotation, given] of entriesAt(resource, 'metadata', 'annotations')) {
    if (!annotation.startsWith(ANNOTATION_PREFIX)) continue;
    // A value that is not text is the API server's to refuse, so it is read as its author meant it.
    const value = typeof given === 'object' || given === undefined ? '' : String(given);
    read.values.set(annotation.slice(ANNOTATION_PREFIX.length).toLowerCase(), {
      annotation,
      value,
    });
    const problem = problemWith(annotation, value, section, traefik);
    if (problem) read.problems.push({ annotation, ...problem });
  }
  return read;
}
