import { cached, memoized } from '@ws-shared/collections';
import { field, isRecord, listAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { ErrorObject } from 'ajv';
import { describeErrors, type Fault } from '../faults.js';
import type { FieldsAt } from '../unknown-fields.js';

/** A class of `@kubernetes-models`. Its schema exists only as the compiled `validate`. */
export interface Model {
  prototype: { validate: (this: unknown) => void };
}

function validationErrors(model: Model, object: unknown): ErrorObject[] {
  try {
    model.prototype.validate.call(object);
    return [];
  } catch (error) {
    if (!Array.isArray(field(error, 'errors'))) throw error;
    return listAt(error, 'errors') as ErrorObject[];
  }
}

/**
 * The validators accept unknown fields, and list no known ones. So we validate an object that has
 * an empty map at the path, and watch which of its fields the validator asks for.
 */
function probe(model: Model, path: FieldPath): ReturnType<FieldsAt> {
  const names = new Set<string>();
  let takesOthers = false;
  const watched = new Proxy(
    {},
    {
      get: (_, name) => void (typeof name === 'string' && names.add(name)),
      ownKeys: () => ((takesOthers = true), []),
    },
  );
  const object = path.reduceRight<unknown>(
    (inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }),
    watched,
  );
  validationErrors(model, object);
  return names.size > 0 || takesOthers ? { names: [...names], takesOthers } : undefined;
}

export const modelFields = memoized((model: Model): FieldsAt => {
  const known = new Map<string, ReturnType<FieldsAt>>();
  return (path) => {
    const key = JSON.stringify(path.map((step) => (typeof step === 'number' ? 0 : step)));
    return cached(known, key, () => probe(model, path));
  };
});

/** The API server drops a field that is null before it validates. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) =>
      inner === null ? [] : [[key, withoutNulls(inner)]],
    ),
  );
}

export function modelFaults(model: Model, object: unknown): Fault[] {
  return describeErrors(validationErrors(model, object), object).map((fault) =>
    // A later release may have added the value, unless it is a slip for a known one.
    fault.message.startsWith('must be one of') && fault.fix === undefined
      ? { ...fault, isUnproven: true }
      : fault,
  );
}
