// The types of Middleware, and the settings from which Traefik cannot build one.
import { isRecord } from '@ws-shared/manifests';
import { firstFew, nearest, type FieldPath } from '@ws-shared/problems';
import { isRange } from '../matchers/addresses.js';
import { patternError } from '../matchers/patterns.js';
import { since, type Traefik } from '../traefik/traefik.js';
import { mapOf, textOf, textsOf, type Fields } from './fields.js';

export interface Refusal {
  /** The path of the wrong field, below `spec`. */
  field: FieldPath;
  reason: string;
  fix?: string;
}

type Check = (settings: Fields) => Refusal | undefined;

const needs =
  (key: string): Check =>
  (settings) =>
    textOf(settings[key])
      ? undefined
      : { field: [], reason: `it has no ${key}`, fix: `Set ${key}.` };

function badPattern(pattern: string | undefined, ...field: FieldPath): Refusal | undefined {
  const error = patternError(pattern?.trim() ?? '');
  if (error === undefined) return undefined;
  const fix = "Write it in Go's syntax, which has no look-around and no back-references.";
  return { field, reason: `Go refuses its regular expression (${error})`, fix };
}

const badRegex: Check = ({ regex }) => badPattern(textOf(regex), 'regex');

const badRanges: Check = ({ sourceRange }) => {
  const ranges = textsOf(sourceRange);
  if (ranges.length === 0) {
    return {
      field: [],
      reason: 'its sourceRange is empty',
      fix: 'List the addresses to let through.',
    };
  }
  const index = ranges.findIndex((range) => !isRange(range));
  if (index < 0) return undefined;
  const reason = `${JSON.stringify(ranges[index])} is no IP address or range`;
  return { field: ['sourceRange', index], reason, fix: 'Give one an item, such as 10.0.0.0/8.' };
};

const setsNoHeader: Check = (settings) =>
  Object.values(settings).some((value) =>
    typeof value === 'object' ? Object.keys(value ?? {}).length : value,
  )
    ? undefined
    : { field: [], reason: 'it sets no header', fix: 'Set one, or remove the Middleware.' };

const TYPES = new Map<string, { check?: Check; release?: string }>([
  ['addPrefix', { check: needs('prefix') }],
  ['basicAuth', { check: needs('secret') }],
  ['buffering', {}],
  ['chain', {}],
  ['circuitBreaker', { check: needs('expression') }],
  ['compress', {}],
  ['contentType', {}],
  ['digestAuth', { check: needs('secret') }],
  ['encodedCharacters', { release: '3.7' }],
  ['errors', {}],
  ['forwardAuth', { check: needs('address') }],
  ['grpcWeb', { release: '3.0' }],
  ['headers', { check: setsNoHeader }],
  ['inFlightReq', {}],
  ['ipAllowList', { check: badRanges, release: '2.11' }],
  ['ipWhiteList', { check: badRanges }],
  ['passTLSClientCert', {}],
  ['plugin', {}],
  ['rateLimit', {}],
  ['redirectRegex', { check: badRegex }],
  ['redirectScheme', { check: needs('scheme') }],
  ['replacePath', {}],
  ['replacePathRegex', { check: badRegex }],
  ['retry', {}],
  ['stripPrefix', {}],
  [
    'stripPrefixRegex',
    {
      check: ({ regex }) =>
        textsOf(regex)
          .map((one, at) => badPattern(one, 'regex', at))
          .find(Boolean),
    },
  ],
]);

/** The API server drops a key that it does not know, and one whose value is null. */
export function middlewareTypes(spec: Fields): string[] {
  return Object.keys(spec).filter((key) => TYPES.has(key) && isRecord(spec[key]));
}

function badPlugin(plugins: string[], { plugins: installed }: Traefik): Refusal | undefined {
  if (plugins.length !== 1)
    return { field: [], reason: `it names ${plugins.length} plugins, not one` };
  const [name = ''] = plugins;
  // Arguments and environment variables lose a name's case.
  if (installed?.some((one) => one.toLowerCase() === name.toLowerCase()) !== false)
    return undefined;
  const fix = `Add it to Traefik's experimental.plugins${installed?.length ? `, or use ${installed.join(' or ')}` : ''}.`;
  return { field: [name], reason: `Traefik has no plugin ${name}`, fix };
}

function withoutType(spec: Fields): Refusal {
  const keys = Object.keys(spec);
  const type = keys.find((key) => TYPES.has(key));
  if (type === undefined) {
    const [key] = keys;
    const guess = key && nearest(key, TYPES.keys());
    const fix = guess && `Did you mean ${guess}?`;
    return { field: key ? [key] : [], reason: 'it has no type that Traefik knows', fix };
  }
  if (spec[type] !== null) {
    const fix = `Write its settings below it as "key: value", without dashes.`;
    return { field: [type], reason: `its ${type} is not a map`, fix };
  }
  const strays = keys.filter((key) => !TYPES.has(key));
  const fix =
    strays.length > 0
      ? `Indent ${firstFew(strays)} to lie below ${type}.`
      : (TYPES.get(type)?.check?.({})?.fix ?? `Give it its settings, or write "${type}: {}".`);
  return { field: [type], reason: `its ${type} is empty`, fix };
}

export function whyUnbuildable(spec: Fields, traefik: Traefik): Refusal | undefined {
  const [type, second] = middlewareTypes(spec);
  if (type === undefined) return withoutType(spec);
  if (second !== undefined) {
    const fix = 'Make a Middleware of each, and join them in a chain.';
    return { field: [second], reason: `it has two types, ${type} and ${second}`, fix };
  }
  const { check, release } = TYPES.get(type) ?? {};
  if (release && !since(traefik, release)) {
    const fix = `Run Traefik ${release} or later.`;
    return { field: [type], reason: `Traefik ${traefik.version} has no ${type}`, fix };
  }
  const settings = mapOf(spec[type]);
  const refusal = type === 'plugin' ? badPlugin(Object.keys(settings), traefik) : check?.(settings);
  return refusal && { ...refusal, field: [type, ...refusal.field] };
}
