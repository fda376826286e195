// The values that cert-manager refuses, in an object's annotations and in a Certificate.
import { isIP } from 'node:net';
import { isRecord } from '@ws-shared/manifests';

const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/g;
const DURATION = new RegExp(`^\\+?(?:0|(?:${DURATION_PART.source})+)$`);
const MINUTES: Record<string, number | undefined> = { h: 60, m: 1, s: 1 / 60 };
const DEFAULT_DURATION = '2160h';

/** The length of a duration in Go's syntax, or NaN for any other text. */
function minutesIn(text: string): number {
  if (!DURATION.test(text)) return NaN;
  return [...text.matchAll(DURATION_PART)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (MINUTES[unit] ?? 0),
    0,
  );
}

/** The map in the annotation `secret-template`, or undefined if cert-manager cannot read it. */
export function secretTemplate(text: string | undefined): Record<string, unknown> | undefined {
  try {
    const template: unknown = JSON.parse(text ?? '{}');
    const isValid =
      isRecord(template) &&
      Object.keys(template).every((key) => /^(?:annotations|labels)$/i.test(key));
    return isValid ? template : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** The settings of one request, by their annotations' names after `cert-manager.io/`. */
type Settings = (name: string) => string | undefined;

interface Demand {
  name: string;
  /** The field of a Certificate's `spec` that cert-manager's webhook holds to the same demand. */
  field?: string;
  fits: (value: string, settings: Settings) => boolean;
  /** What the value must be, in words that complete "is not". */
  what: string;
  fix: string;
}

function oneOf(name: string, ...values: string[]): Demand {
  const fix = `Write ${values.join(' or ')}, in that case.`;
  return { name, fits: (value) => values.includes(value), what: `a known ${name}`, fix };
}

const durations = (what: string, fix: string, fits: Demand['fits']): Demand[] => [
  { name: 'duration', field: 'duration', what, fix, fits },
  { name: 'renew-before', field: 'renewBefore', what, fix, fits },
];

export const DEMANDS: readonly Demand[] = [
  ...durations('a duration', 'Write it in hours, such as 2160h.', (value) => minutesIn(value) >= 0),
  {
    name: 'duration',
    field: 'duration',
    fits: (value) => minutesIn(value) >= 60,
    what: 'an hour or longer',
    fix: 'Make it at least 1h.',
  },
  {
    name: 'renew-before',
    field: 'renewBefore',
    fits: (value, settings) =>
      minutesIn(value) >= 5 &&
      !(minutesIn(value) >= minutesIn(settings('duration') ?? DEFAULT_DURATION)),
    what: 'at least 5m and shorter than the duration',
    fix: `Shorten it, or lengthen the duration, which is ${DEFAULT_DURATION} by default.`,
  },
  {
    name: 'renew-before-percentage',
    field: 'renewBeforePercentage',
    fits: (value, settings) => /^[1-9]\d?$/.test(value) && !settings('renew-before'),
    what: 'a percentage from 1 to 99 that stands without renewBefore',
    fix: 'Give either a percentage or a time.',
  },
  oneOf('private-key-algorithm', 'RSA', 'ECDSA', 'Ed25519'),
  oneOf('private-key-encoding', 'PKCS1', 'PKCS8'),
  oneOf('private-key-rotation-policy', 'Never', 'Always'),
  {
    name: 'private-key-size',
    fits: (value, settings) => {
      const [algorithm = 'RSA', size] = [settings('private-key-algorithm'), Number(value)];
      if (algorithm === 'ECDSA') return [256, 384, 521].includes(size);
      return algorithm === 'RSA' ? size >= 2048 && size <= 8192 : Number.isInteger(size);
    },
    what: 'a key size of its algorithm',
    fix: 'Use 2048 to 8192 for RSA, and 256, 384 or 521 for ECDSA.',
  },
  {
    name: 'revision-history-limit',
    fits: (value) => /^\+?\d+$/.test(value) && Number(value) > 0,
    what: 'a positive number',
    fix: 'Make it 1 or more.',
  },
  {
    name: 'common-name',
    field: 'commonName',
    fits: (value) => Buffer.byteLength(value) <= 64,
    what: 'within the 64 bytes of a common name',
    fix: 'Leave the common name out.',
  },
  {
    name: 'ip-sans',
    fits: (value) => value.split(',').every((address) => isIP(address.trim())),
    what: 'a list of IP addresses',
    fix: 'Separate the addresses with commas.',
  },
  {
    name: 'secret-template',
    fits: (value) => secretTemplate(value) !== undefined,
    what: 'JSON with only annotations and labels',
    fix: 'Write it as {"annotations": {…}, "labels": {…}}.',
  },
];
