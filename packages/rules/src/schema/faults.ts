import { field } from '@ws-shared/manifests';
import { nearest, type FieldPath, type Problem } from '@ws-shared/problems';
import type { SchemaFault } from '@ws-shared/routing/snapshot';
import type { ErrorObject } from 'ajv';
import { wrongType } from '../api-server/decode.js';
import { quoted, required } from '../ingress/formats.js';

export interface Fault extends Problem {
  /** A newer schema than ours may allow it. */
  isUnproven?: true;
  variable?: SchemaFault['variable'];
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  object: 'a map',
  array: 'a list',
  integer: 'a whole number',
  number: 'a number',
};

/** An error of these keywords only repeats or sums up the errors of their branches. */
const COMBINATORS = ['oneOf', 'anyOf'];

function shown(value: unknown): string {
  return typeof value === 'string' ? quoted(value) : JSON.stringify(value);
}

function pathInto(value: unknown, pointer: string): FieldPath {
  const path: (string | number)[] = [];
  for (const step of pointer.split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    path.push(Array.isArray(field(value, ...path)) ? Number(key) : key);
  }
  return path;
}

function describe(
  { keyword, params, message }: ErrorObject,
  value: unknown,
  path: FieldPath,
): Fault[] {
  const wrong = (rule: string): Fault[] => {
    const given = typeof value === 'object' ? '' : `, but is ${shown(value)}`;
    return [{ path, message: rule + given }];
  };
  switch (keyword) {
    case 'required':
      return required([...path, String(params.missingProperty)]);
    case 'type': {
      const names = String(params.type)
        .split(',')
        .map((type) => TYPE_NAMES[type] ?? type);
      if (value === null) return [{ path, message: 'is empty', fix: 'Fill it in, or remove it.' }];
      return wrongType(value, names.join(' or '), path);
    }
    case 'enum': {
      const choices = (params.allowedValues as unknown[]).filter((it) => it !== null).map(String);
      const guess = typeof value === 'string' ? nearest(value, choices) : undefined;
      // A value that differs only in a number, such as a year, is no slip of the finger.
      const isSlip =
        guess !== undefined && guess.replace(/\d/g, '') !== String(value).replace(/\d/g, '');
      const [fault] = wrong(`must be one of ${choices.join(', ')}`) as [Fault];
      return [isSlip ? { ...fault, fix: `Did you mean "${guess}"?` } : fault];
    }
    case 'pattern':
      return wrong(`must match ${params.pattern}`);
    case 'format':
      return wrong(`must have the format ${params.format}`);
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
    case 'exclusiveMaximum':
      return wrong(`must be ${params.comparison} ${params.limit}`);
    case 'oneOf':
    case 'anyOf':
      return wrong('must have one of the forms that its schema allows');
    default:
      return [{ path, message: (message ?? 'is not valid').replace('NOT', 'not') }];
  }
}

/** Puts a JSON Schema validator's errors for `value`, which is at `at`, in our words. */
export function describeErrors(
  errors: readonly ErrorObject[],
  value: unknown,
  at: FieldPath = [],
): Fault[] {
  const summaries = errors.filter(({ keyword }) => COMBINATORS.includes(keyword));
  const isSummed = (error: ErrorObject): boolean =>
    !summaries.includes(error) &&
    summaries.some(
      ({ schemaPath, instancePath }) =>
        error.schemaPath.startsWith(`${schemaPath}/`) &&
        error.instancePath.startsWith(instancePath),
    );
  const faults = errors
    .filter((error) => !isSummed(error))
    .flatMap((error) => {
      const path = pathInto(value, error.instancePath);
      return describe(error, field(value, ...path), [...at, ...path]);
    });
  // A value of the wrong type is also none of the allowed ones, which must not give a second
  // finding.
  return [
    ...new Map(faults.toReversed().map((it) => [it.path?.join('\0'), it])).values(),
  ].reverse();
}

/** The items of a list that repeat an earlier one's identity. */
export function repeats(
  items: readonly unknown[],
  path: FieldPath,
  identity: (item: unknown) => unknown,
  what = 'item',
): Fault[] {
  const firsts = new Map<string, number>();
  return items.flatMap((item, index) => {
    const key = JSON.stringify(identity(item));
    const first = firsts.get(key);
    if (first === undefined) firsts.set(key, index);
    if (first === undefined || key === undefined) return [];
    const message =
      what === 'item' ? `repeats item ${first}` : `has the same ${what} as item ${first}`;
    return { path: [...path, index], message, fix: 'Change or remove one of the two.' };
  });
}
