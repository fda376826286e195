// The first step of the API server: it reads an object into Go's types.
import { isRecord } from '@ws-shared/manifests';
import type { FieldPath, Problem } from '@ws-shared/problems';
import { quantityOf } from './quantity.js';
import { childType, fieldsOf, type Scalar, type Type } from './types.js';

/** Stands for a value that is filled in later or was reported already, so that no check judges it. */
export const UNKNOWN = Symbol('unknown');

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)$/;

const isText = (value: unknown): value is string => typeof value === 'string';

function isWhole(value: unknown, bits: number): boolean {
  const limit = 2 ** (bits - 1);
  return (
    typeof value === 'number' && Number.isInteger(value) && value >= -limit && value <= limit - 1
  );
}

function isBase64(value: unknown): boolean {
  const text = isText(value) ? value.replace(/[\r\n]/g, '') : '!';
  return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
}

const SCALARS: Record<Scalar, { name: string; fits: (value: unknown) => boolean }> = {
  text: { name: 'text', fits: isText },
  flag: { name: 'true or false', fits: (value) => typeof value === 'boolean' },
  int32: { name: 'a whole number', fits: (value) => isWhole(value, 32) },
  int64: { name: 'a whole number', fits: (value) => isWhole(value, 64) },
  bytes: { name: 'base64', fits: isBase64 },
  time: {
    name: 'a time such as 2025-01-31T12:00:00Z',
    fits: (value) => isText(value) && TIMESTAMP.test(value) && !Number.isNaN(Date.parse(value)),
  },
  quantity: {
    name: 'a quantity such as 250m, 512Mi or 2Gi',
    fits: (value) => quantityOf(value) !== undefined,
  },
  intOrText: {
    name: 'a whole number or text',
    fits: (value) => isText(value) || isWhole(value, 32),
  },
  any: { name: 'anything', fits: () => true },
};

/** With `isSecret`, the message does not repeat the value. */
export function wrongType(
  value: unknown,
  wanted: string,
  path: FieldPath,
  isSecret = false,
): Problem[] {
  const isScalar = typeof value !== 'object';
  let given = Array.isArray(value) ? 'a list' : 'a map';
  if (isScalar) given = isText(value) ? JSON.stringify(value) : String(value);
  if (isScalar && (isSecret || given.length > 200)) given = 'not';
  let fix = `Write it as ${wanted}.`;
  if (isScalar && wanted === 'text') fix = 'Put it in quotes.';
  else if (isScalar && path.at(-1) === 'port' && wanted === 'a map') {
    fix = `Write "port: { ${typeof value === 'number' ? 'number' : 'name'}: ${value} }".`;
  }
  return [{ path, message: `must be ${wanted}, but is ${given}`, fix }];
}

export interface Decoded {
  /** The object without its nulls and unknown fields, and with `UNKNOWN` for what cannot be read. */
  value: unknown;
  misfits: Problem[];
  /** The fields that the schema lacks, each with those that it has there. */
  strays: { path: FieldPath; known: string[]; isNull: boolean }[];
}

interface DecodeOptions {
  at?: FieldPath;
  /** Whether a text is replaced before the API server sees it. */
  isFilledIn?: (text: string) => boolean;
  isSecret?: boolean;
}

export function decode(object: unknown, root: Type, options: DecodeOptions = {}): Decoded {
  const { at = [], isFilledIn = () => false, isSecret } = options;
  const [misfits, strays]: [Decoded['misfits'], Decoded['strays']] = [[], []];

  function read(value: unknown, type: Type, path: FieldPath): unknown {
    if (isText(value) && isFilledIn(value)) return UNKNOWN;
    const refuse = (wanted: string): symbol => {
      misfits.push(...wrongType(value, wanted, path, isSecret && path[0] !== 'metadata'));
      return UNKNOWN;
    };
    // Go reads a null in a list or a map as the type's zero value.
    if (value === null || value === undefined) {
      if (type.form !== 'scalar') return type.form === 'list' ? [] : {};
      return type.scalar === 'text' || type.scalar === 'bytes' ? '' : UNKNOWN;
    }
    if (type.form === 'scalar') {
      const { name, fits } = SCALARS[type.scalar];
      return fits(value) ? value : refuse(name);
    }
    if (type.form === 'list') {
      if (!Array.isArray(value)) return refuse('a list');
      return value.map((item, index) => read(item, type.item, [...path, index]));
    }
    if (!isRecord(value)) return refuse('a map');
    const entries: [string, unknown][] = [];
    for (const [key, inner] of Object.entries(value)) {
      const child = childType(type, key);
      const isNull = inner === null || inner === undefined;
      if (child && !(isNull && type.form === 'struct')) {
        entries.push([key, read(inner, child, [...path, key])]);
      } else if (!child && type.form === 'struct' && !isFilledIn(key)) {
        strays.push({ path: [...path, key], known: [...fieldsOf(type.name).keys()], isNull });
      }
    }
    return Object.fromEntries(entries);
  }

  return { value: read(object, root, at), misfits, strays };
}
