// What Gateway API demands of a route's fields together. The bundled schemas check single fields.
import { field, listAt, textAt } from '@ws-shared/manifests';
import { quoted } from '../../ingress/formats.js';
import type { Fault } from '../faults.js';
import { child, faultIf, has, items, repeated, type Part } from './parts.js';

const MAX_MATCHES = 128;
const URL_PATH = /^\/(?:[-\w/.~!$&'()*+,;=:@]|%[0-9a-f]{2})*$/i;
const UNCLEAN_PATH = /\/\/|\/\.\.?(?:\/|$)|%2f/i;
const MILLISECONDS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** The field that holds the settings of each type of filter. */
const FILTER_FIELDS = {
  RequestHeaderModifier: 'requestHeaderModifier',
  ResponseHeaderModifier: 'responseHeaderModifier',
  RequestRedirect: 'requestRedirect',
  URLRewrite: 'urlRewrite',
  CORS: 'cors',
  RequestMirror: 'requestMirror',
  ExtensionRef: 'extensionRef',
};
const REPEATABLE_FILTERS = ['RequestMirror', 'ExtensionRef'];
const PATH_FIELDS = {
  ReplaceFullPath: 'replaceFullPath',
  ReplacePrefixMatch: 'replacePrefixMatch',
};

/** A map with a `type` has the field of that type, and none of another. */
function unionFaults(part: Part, fields: Record<string, string>): Fault[] {
  if (part.value === undefined) return [];
  const type = textAt(part.value, 'type');
  return Object.entries(fields).flatMap(([owner, key]) =>
    owner === type
      ? faultIf(!has(part, key), part, `has the type ${type}, but no ${key}`, 'Add it.')
      : faultIf(has(part, key), child(part, key), `goes with the type ${owner}, not ${type}`),
  );
}

function filterFaults(filter: Part): Fault[] {
  const mirror = child(filter, 'requestMirror');
  const [numerator, denominator = 100] = ['numerator', 'denominator'].map((key) =>
    field(mirror.value, 'fraction', key),
  );
  const corsLists = ['allowHeaders', 'allowMethods', 'allowOrigins'].map((key) =>
    child(filter, 'cors', key),
  );
  return [
    ...unionFaults(filter, FILTER_FIELDS),
    ...['requestRedirect', 'urlRewrite'].flatMap((key) =>
      unionFaults(child(filter, key, 'path'), PATH_FIELDS),
    ),
    ...['requestHeaderModifier', 'responseHeaderModifier'].flatMap((key) => [
      ...repeated(child(filter, key, 'add'), 'name'),
      ...repeated(child(filter, key, 'set'), 'name'),
      ...repeated(child(filter, key, 'remove')),
    ]),
    ...[...corsLists, child(filter, 'cors', 'exposeHeaders')].flatMap((list) => repeated(list)),
    ...corsLists.flatMap((list) => {
      const names = listAt(list.value);
      return faultIf(names.includes('*') && names.length > 1, list, 'has other items beside "*"');
    }),
    ...faultIf(
      has(mirror, 'percent') && has(mirror, 'fraction'),
      mirror,
      'has both percent and fraction',
      'Keep one.',
    ),
    ...faultIf(
      Number(numerator) > Number(denominator),
      child(mirror, 'fraction'),
      'is more than the whole',
    ),
    ...(has(mirror, 'backendRef') ? portFaults(child(mirror, 'backendRef')) : []),
  ];
}

function filterListFaults(owner: Part): Fault[] {
  const list = child(owner, 'filters');
  const types = listAt(list.value).map((filter) => textAt(filter, 'type'));
  return [
    ...items(list).flatMap(filterFaults),
    ...repeated(list, 'type', (filter) => {
      const type = textAt(filter, 'type') ?? '';
      return REPEATABLE_FILTERS.includes(type) ? undefined : type;
    }),
    ...faultIf(
      types.includes('RequestRedirect') && types.includes('URLRewrite'),
      list,
      'has both a RequestRedirect and a URLRewrite',
      'Keep one. A redirect can change the path too.',
    ),
  ];
}

function portFaults(backend: Part): Fault[] {
  const isService =
    !field(backend.value, 'group') && (textAt(backend.value, 'kind') ?? 'Service') === 'Service';
  return faultIf(
    isService && !has(backend, 'port'),
    backend,
    'names a Service, but no port',
    "Add the Service's port number.",
  );
}

function matchFaults(match: Part): Fault[] {
  const type = textAt(match.value, 'path', 'type');
  const path = child(match, 'path', 'value');
  const text = String(path.value ?? '/');
  return [
    ...faultIf(
      type !== 'RegularExpression' && (!URL_PATH.test(text) || UNCLEAN_PATH.test(text)),
      path,
      `must start with "/" and be valid in a URL, without "//", "%2F" or a "." or ".." segment, but is ${quoted(text)}`,
    ),
    ...repeated(child(match, 'headers'), 'name'),
    ...repeated(child(match, 'queryParams'), 'name'),
  ];
}

function milliseconds(duration: unknown): number {
  const parts = [...String(duration).matchAll(/(\d+)(ms|h|m|s)/g)];
  return parts.reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (MILLISECONDS[unit] ?? 0),
    0,
  );
}

function prefixFaults(rule: Part): Fault[] {
  const matches = has(rule, 'matches') ? listAt(rule.value, 'matches') : [{}];
  const hasOnePrefix =
    matches.length === 1 && (textAt(matches[0], 'path', 'type') ?? 'PathPrefix') === 'PathPrefix';
  return [rule, ...items(rule, 'backendRefs')]
    .flatMap((owner) => items(owner, 'filters'))
    .flatMap((filter) =>
      ['requestRedirect', 'urlRewrite'].map((key) =>
        child(filter, key, 'path', 'replacePrefixMatch'),
      ),
    )
    .flatMap((prefix) =>
      faultIf(
        prefix.value !== undefined && !hasOnePrefix,
        prefix,
        'needs its rule to have exactly one match, of the type PathPrefix',
        'Give each prefix a rule of its own.',
      ),
    );
}

function ruleFaults(rule: Part): Fault[] {
  const backends = items(rule, 'backendRefs');
  const redirects = items(rule, 'filters').some((filter) => has(filter, 'requestRedirect'));
  const whole = milliseconds(field(rule.value, 'timeouts', 'request'));
  const perBackend = child(rule, 'timeouts', 'backendRequest');
  return [
    ...faultIf(
      redirects && backends.length > 0,
      child(rule, 'backendRefs'),
      'cannot stand beside a RequestRedirect filter',
      'Remove backendRefs: a rule that redirects sends nothing to a backend.',
    ),
    ...[rule, ...backends].flatMap(filterListFaults),
    ...backends.flatMap(portFaults),
    ...items(rule, 'matches').flatMap(matchFaults),
    ...prefixFaults(rule),
    ...faultIf(
      whole > 0 && milliseconds(perBackend.value) > whole,
      perBackend,
      'is longer than timeouts.request',
    ),
  ];
}

/** Several references to one parent must each name a listener of its own. */
function parentFaults(spec: Part): Fault[] {
  const parents = items(spec, 'parentRefs');
  const identity = ({ value }: Part): string =>
    [
      field(value, 'group') ?? 'gateway.networking.k8s.io',
      field(value, 'kind') ?? 'Gateway',
      field(value, 'namespace'),
      field(value, 'name'),
    ].join('/');
  return parents.flatMap((parent, index) => {
    const section = textAt(parent.value, 'sectionName');
    const clashes = parents.slice(0, index).some((other) => {
      const otherSection = textAt(other.value, 'sectionName');
      const isApart = section && otherSection && section !== otherSection;
      return identity(other) === identity(parent) && !isApart;
    });
    const fix = 'Give each a sectionName of its own, or remove one.';
    const faults = faultIf(clashes, parent, 'names the same parent as an earlier item', fix);
    // The experimental channel also tells references to one parent apart by port.
    return has(parent, 'port')
      ? faults.map((it) => ({ ...it, isUnproven: true as const }))
      : faults;
  });
}

export function routeFaults(value: unknown): Fault[] {
  const spec = child({ value, path: [] }, 'spec');
  const rules = items(spec, 'rules');
  const matches = rules.reduce(
    (sum, rule) => sum + (has(rule, 'matches') ? items(rule, 'matches').length : 1),
    0,
  );
  return [
    ...parentFaults(spec),
    ...rules.flatMap(ruleFaults),
    ...faultIf(
      matches > MAX_MATCHES,
      child(spec, 'rules'),
      `have more than ${MAX_MATCHES} matches in all`,
      'Split the route.',
    ),
  ];
}
