import { isIPv4, isIPv6 } from 'node:net';
import { cached, memoized } from '@ws-shared/collections';
import { field, isRecord } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { matchesPattern, patternError } from '@ws-shared/routing/patterns';
import { Ajv, type ValidateFunction } from 'ajv';
import { describeErrors, repeats, type Fault } from './faults.js';
import type { FieldsAt } from './unknown-fields.js';

/** The parts of a CRD's `openAPIV3Schema` that Kubernetes reads otherwise than JSON Schema does. */
export interface Schema {
  type?: string;
  format?: string;
  default?: unknown;
  nullable?: boolean;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-embedded-resource'?: boolean;
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-validations'?: { rule: string; message?: string; fieldPath?: string }[];
}

const OWN_KEYWORDS = `type format enum pattern required minLength maxLength minItems maxItems
  minProperties maxProperties minimum maximum multipleOf oneOf anyOf allOf not`.split(/\s+/);

const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/i;

/** Go's regular expressions, which also run in linear time. */
function goRegExp(pattern: string): { test: (text: string) => boolean; toString: () => string } {
  const error = patternError(pattern);
  if (error !== undefined) throw new Error(error);
  return { test: (text) => matchesPattern(pattern, text), toString: () => pattern };
}

const ajv = new Ajv({
  allErrors: true,
  strict: false,
  validateSchema: false,
  meta: false,
  logger: false,
  code: { regExp: Object.assign(goRegExp, { code: 'goRegExp' }), optimize: false },
  formats: {
    ipv4: isIPv4,
    ipv6: isIPv6,
    byte: BASE64,
    'date-time': DATE_TIME,
    int32: { type: 'number', validate: (value: number) => value === (value | 0) },
  },
});

const compiled = new Map<string, ValidateFunction | undefined>();

/**
 * Checks one value but not its fields or items. Most of these are alike and few are ever needed,
 * where compiling a whole CRD can take seconds. Undefined for keywords that are not valid.
 */
const shallowValidator = memoized((schema: Schema): ValidateFunction | undefined => {
  const own: Record<string, unknown> = Object.fromEntries(
    Object.entries(schema).filter(([key]) => OWN_KEYWORDS.includes(key)),
  );
  if (schema['x-kubernetes-int-or-string']) {
    own.type = ['integer', 'string'];
    delete own.anyOf;
  }
  // OpenAPI 3.0 has a flag where JSON Schema has a bound of its own.
  if (field(schema, 'exclusiveMinimum') === true) own.exclusiveMinimum = own.minimum;
  if (field(schema, 'exclusiveMaximum') === true) own.exclusiveMaximum = own.maximum;
  return cached(compiled, JSON.stringify(own), () => {
    try {
      return ajv.compile(own);
    } catch {
      return undefined;
    }
  });
});

export function childSchema(schema: Schema, step: string | number): Schema | undefined {
  const child =
    typeof step === 'number'
      ? schema.items
      : (field(schema.properties, step) ?? schema.additionalProperties);
  return isRecord(child) ? child : undefined;
}

export function crdFields(root: Schema): FieldsAt {
  return (path) => {
    let schema: Schema | undefined = root;
    let preserves = false;
    for (const step of path) {
      // The items of a list that preserves unknown fields do so too.
      preserves = typeof step === 'number' && !!schema?.['x-kubernetes-preserve-unknown-fields'];
      const isEmbedded: boolean | undefined = schema?.['x-kubernetes-embedded-resource'];
      schema = isEmbedded && step === 'metadata' ? undefined : schema && childSchema(schema, step);
    }
    if (schema?.type !== 'object') return undefined;
    const embedded = schema['x-kubernetes-embedded-resource']
      ? ['apiVersion', 'kind', 'metadata']
      : [];
    return {
      names: [...Object.keys(schema.properties ?? {}), ...embedded],
      takesOthers:
        preserves ||
        Boolean(schema['x-kubernetes-preserve-unknown-fields'] || schema.additionalProperties),
    };
  };
}

/** The value as the API server validates it: without its nulls, and with the schema's defaults. */
export function withDefaults(value: unknown, schema: Schema | undefined): unknown {
  if (schema === undefined) return value;
  if (Array.isArray(value))
    return value.map((item) => withDefaults(item ?? schema.items?.default ?? null, schema.items));
  if (!isRecord(value)) return value;
  const fields = new Map(
    Object.entries(value).filter(
      ([key, inner]) => inner !== null || childSchema(schema, key)?.nullable,
    ),
  );
  for (const [key, property] of Object.entries(schema.properties ?? {})) {
    if (!fields.has(key) && property?.default !== undefined) fields.set(key, property.default);
  }
  return Object.fromEntries(
    [...fields].map(([key, inner]) => [key, withDefaults(inner, childSchema(schema, key))]),
  );
}

/** Each value that the schema describes, with its schema. */
export function* describedValues(
  value: unknown,
  schema: Schema | undefined,
  path: FieldPath = [],
): Iterable<{ value: unknown; schema: Schema; path: FieldPath }> {
  if (schema === undefined || (value === null && schema.nullable)) return;
  yield { value, schema, path };
  const children = Array.isArray(value)
    ? value.entries()
    : isRecord(value) && Object.entries(value);
  for (const [step, inner] of children || []) {
    yield* describedValues(inner, childSchema(schema, step), [...path, step]);
  }
}

function listFaults(value: unknown, schema: Schema, path: FieldPath): Fault[] {
  if (!Array.isArray(value)) return [];
  const type = schema['x-kubernetes-list-type'];
  if (type === 'set') return repeats(value, path, (item) => item);
  const keys = type === 'map' ? schema['x-kubernetes-list-map-keys'] : undefined;
  if (!Array.isArray(keys)) return [];
  return repeats(value, path, (item) => keys.map((key) => field(item, key)), keys.join(' and '));
}

/** What the schema refuses, its CEL rules aside. The object has its defaults. */
export function crdFaults(object: unknown, root: Schema): Fault[] {
  return [...describedValues(object, root)].flatMap(({ value, schema, path }) => {
    const validate = shallowValidator(schema);
    if (!validate || validate(value)) return listFaults(value, schema, path);
    return describeErrors(validate.errors ?? [], value, path);
  });
}
