import { field, isRecord } from '@ws-shared/manifests';
import { didYouMean, type FieldPath, type Problem } from '@ws-shared/problems';
import * as z from 'zod';

type Optional<Shape extends z.ZodRawShape> = {
  [Key in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Key]>>;
};

/** Makes every field optional. A key with nothing after it (`null`) counts as absent. */
export function optional<Shape extends Record<string, z.ZodType>>(shape: Shape): Optional<Shape> {
  const fields = Object.entries(shape).map(([key, field]) => [
    key,
    field.description ? field.nullish().describe(field.description) : field.nullish(),
  ]);
  return Object.fromEntries(fields) as Optional<Shape>;
}

/** A map of optional fields that refuses unknown keys. */
export function section<Shape extends Record<string, z.ZodType>>(
  shape: Shape,
): z.ZodObject<Optional<Shape>, z.core.$strict> {
  return z.strictObject(optional(shape));
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  object: 'a map',
  record: 'a map',
  array: 'a list',
  int: 'a whole number',
  number: 'a number',
};

const QUOTE_IT = 'Put it in quotes.';

function show(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'a map';
  const text = JSON.stringify(value);
  return text.length > 90 ? `${text.slice(0, 90)}…` : text;
}

function limit(issue: z.core.$ZodIssueTooBig | z.core.$ZodIssueTooSmall): string {
  const bound = issue.code === 'too_big' ? `at most ${issue.maximum}` : `at least ${issue.minimum}`;
  if (issue.origin === 'string') return `must have ${bound} characters`;
  return issue.origin === 'array' ? `must have ${bound} items` : `must be ${bound}`;
}

function typeFix(expected: string, input: unknown, path: FieldPath): string | undefined {
  const text = String(input);
  if (expected === 'string') return /number|boolean/.test(typeof input) ? QUOTE_IT : undefined;
  if (expected === 'number' && /^\d+$/.test(text)) return 'Remove the quotes.';
  if (expected === 'boolean') return 'Write true or false, without quotes.';
  if (expected !== 'object' || !/port$/i.test(String(path.at(-1)))) return undefined;
  return /^\d+$/.test(text) ? `Write { number: ${text} }.` : 'Write { name: … } or { number: … }.';
}

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  const path = issue.path as FieldPath;
  const { input } = issue;
  if (issue.code === 'custom') return [{ path, message: issue.message }];
  if (input === undefined) return [{ path, message: 'is required', fix: 'Add it.' }];
  const wrong = (rule: string, fix?: string): Problem[] => [
    { path, message: `${rule}, but is ${show(input)}`, fix },
  ];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => ({
        path: [...path, key],
        message: 'is not a known key',
        fix: didYouMean(key, issue.message.split(' ')),
      }));
    case 'invalid_value': {
      const choices = issue.values.map(String);
      const listed = choices.map((choice) => choice || '""').join(', ');
      const isQuoted = typeof input === 'string' && choices.includes(input);
      const fix = isQuoted ? 'Remove the quotes.' : didYouMean(String(input), choices);
      return wrong(`must be one of ${listed}`, fix);
    }
    case 'invalid_type':
      return wrong(
        `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`,
        typeFix(issue.expected, input, path),
      );
    case 'invalid_key':
      return [{ path, message: `this key ${issue.issues[0]?.message ?? 'is not valid'}` }];
    case 'too_big':
    case 'too_small':
      return wrong(limit(issue));
    default:
      return wrong(issue.message, typeof input === 'number' ? QUOTE_IT : undefined);
  }
}

/** An unknown key's issue does not name the known ones, so they travel in its message. */
function knownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys' || !(issue.inst instanceof z.ZodObject)) return undefined;
  return Object.keys(issue.inst.shape).join(' ');
}

/** Whether a key that the schema lacks is one that a newer chart has. */
export type IsNewerKey = (path: FieldPath) => boolean;

/** Tests paths against a chart's values.schema.json, which is read only when one is asked about. */
export function declaredIn(readSchema: () => unknown): IsNewerKey {
  return (path) => {
    let schema = readSchema();
    for (const step of path) {
      schema =
        typeof step === 'number'
          ? field(schema, 'items')
          : (field(schema, 'properties', step) ?? field(schema, 'additionalProperties'));
    }
    return isRecord(schema);
  };
}

/** The typed value, or every problem with it, each with its field path. Newer keys pass unchecked. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  isNewerKey?: IsNewerKey,
): { value: z.output<Schema>; problems?: undefined } | { problems: Problem[] } {
  const result = schema.safeParse(input, { reportInput: true, error: knownKeys });
  if (result.success) return { value: result.data };
  const newer = result.error.issues
    .flatMap((issue) => (issue.code === 'unrecognized_keys' ? problemsOf(issue) : []))
    .flatMap(({ path = [] }) => (isNewerKey?.(path) ? [path] : []));
  if (newer.length === 0) return { problems: result.error.issues.flatMap(problemsOf) };

  const holder = (value: unknown, path: FieldPath): object =>
    field(value, ...path.slice(0, -1)) as object;
  const known: unknown = structuredClone(input);
  for (const path of newer) Reflect.deleteProperty(holder(known, path), path.at(-1) ?? '');
  const checked = check(schema, known);
  if (checked.problems) return checked;
  for (const path of newer)
    Reflect.set(holder(checked.value, path), path.at(-1) ?? '', field(input, ...path));
  return checked;
}
