import { isIP } from 'node:net';
import { Environment, type ParseResult } from '@marcbachmann/cel-js';
import { cached } from '@ws-shared/collections';
import { field, isRecord, listAt, textAt } from '@ws-shared/manifests';
import type { FieldPath, Problem } from '@ws-shared/problems';
import { RE2JS } from 're2js';
import { childSchema, describedValues, withDefaults, type Schema } from './crd.js';
import type { Fault } from './faults.js';

const RESERVED = new Set(
  `true false null in as break const continue else for function if import let loop package
  namespace return var void while`.split(/\s+/),
);
const ESCAPES: Record<string, string> = {
  __: '__underscores__',
  '.': '__dot__',
  '-': '__dash__',
  '/': '__slash__',
};

const environment = new Environment({
  enableOptionalTypes: true,
  homogeneousAggregateLiterals: false,
})
  .registerVariable('self', 'dyn')
  .registerVariable('oldSelf', 'dyn')
  .registerFunction('string.matchesInGo(string): bool', (text: string, pattern: string) =>
    RE2JS.compile(pattern).matcher(text).find(),
  )
  .registerFunction('isIP(string): bool', (text: string) => isIP(text) !== 0);

const programs = new Map<string, ParseResult>();

/** A field is known to a rule by its escaped name, and a reserved word by its own too. */
function celNames(key: string): string[] {
  if (RESERVED.has(key)) return [key, `__${key}__`];
  return [key.replace(/__|[./-]/g, (text) => ESCAPES[text] ?? text)];
}

/** CEL tells integers from doubles and times from text, which only the schema can say. */
function toCel(value: unknown, schema: Schema | undefined): unknown {
  if (Number.isInteger(value) && schema?.type !== 'number') return BigInt(value as number);
  if (typeof value === 'string' && schema?.format === 'date-time') return new Date(value);
  if (Array.isArray(value)) return value.map((item) => toCel(item, schema?.items));
  if (!isRecord(value)) return value;
  return new Map(
    Object.entries(value).flatMap(([key, inner]) => {
      const converted = toCel(inner, schema && childSchema(schema, key));
      return (schema?.properties ? celNames(key) : [key]).map((name) => [name, converted] as const);
    }),
  );
}

/** The library's `matches` takes JavaScript's regular expressions, and its `has` takes no index. */
function adapted(rule: string): string {
  return rule
    .replaceAll('.matches(', '.matchesInGo(')
    .replace(/\bhas\(([\w.]+\[[\w.[\]]*)\.(\w+)\)/g, '$1.?$2.hasValue()');
}

/** Whether a CEL rule holds. Undefined if the rule needs a function of Kubernetes' own that we lack. */
function holds(rule: string, self: unknown, oldSelf?: unknown): boolean | undefined {
  try {
    const result: unknown = cached(programs, rule, () => environment.parse(adapted(rule)))({
      self,
      oldSelf,
    });
    return typeof result === 'boolean' ? result : undefined;
  } catch {
    return undefined;
  }
}

function complaint(validation: unknown): string {
  const said = textAt(validation, 'message') ?? textAt(validation, 'rule') ?? '';
  return `breaks a rule of its CRD: ${said.replace(/\s+/g, ' ').trim()}`;
}

/** Runs the rules that compare an object with its older self, on the fields outside lists that both have. */
export function transitionFaults(before: unknown, after: unknown, root: Schema): Fault[] {
  const old = withDefaults(before, root);
  return [...describedValues(withDefaults(after, root), root)].flatMap(
    ({ value, schema, path }) => {
      const was = field(old, ...path);
      if (was === undefined || path.some((step) => typeof step === 'number')) return [];
      return listAt(schema, 'x-kubernetes-validations').flatMap((validation): Fault | [] => {
        const rule = textAt(validation, 'rule') ?? '';
        if (!/\boldSelf\b/.test(rule) || field(validation, 'optionalOldSelf')) return [];
        if (holds(rule, toCel(value, schema), toCel(was, schema)) !== false) return [];
        // A rule on a map may read a field that an operator has set in the cluster.
        return {
          path,
          message: complaint(validation),
          ...(isRecord(value) && { isUnproven: true }),
        };
      });
    },
  );
}

/** Runs the schema's CEL rules on an object that has its defaults. */
export function celFaults(
  object: unknown,
  root: Schema,
): { broken: Problem[]; unevaluated: FieldPath[] } {
  const broken: Problem[] = [];
  const unevaluated: FieldPath[] = [];
  for (const { value, schema, path } of describedValues(object, root)) {
    const validations = listAt(schema, 'x-kubernetes-validations');
    const self = validations.length > 0 ? toCel(value, schema) : undefined;
    for (const validation of validations) {
      const rule = textAt(validation, 'rule');
      // A rule that compares with the old object says nothing about a new one.
      if (rule === undefined || /\boldSelf\b/.test(rule)) continue;
      const verdict = holds(rule, self);
      if (verdict === undefined) unevaluated.push(path);
      if (verdict !== false) continue;
      broken.push({ path, message: complaint(validation) });
    }
  }
  return { broken, unevaluated };
}
