// Reads the generated schemas. A type is parsed when an object first reaches it.
//
// A struct is a list of `name:type`, with `!` after a name that OpenAPI calls required. A type is a
// scalar, the name of a struct, `(One|Other)`, a map `{}type` or a list `[keys]type`. The keys tell
// the items apart under server-side apply, and `.` stands for the whole item.
import { cached } from '@ws-shared/collections';
import type { TypeMeta } from '@ws-shared/routing/kinds';
import { KIND_TYPES, TYPES } from './schemas.js';

export type Scalar =
  'text' | 'flag' | 'int32' | 'int64' | 'bytes' | 'time' | 'quantity' | 'intOrText' | 'any';

export type Type =
  | { form: 'scalar'; scalar: Scalar; choices?: string[] }
  | { form: 'list'; item: Type; keys: string[] }
  | { form: 'map'; item: Type }
  | { form: 'struct'; name: string };

export function parseType(text: string): Type {
  if (text.startsWith('{}')) return { form: 'map', item: parseType(text.slice(2)) };
  if (text.startsWith('('))
    return { form: 'scalar', scalar: 'text', choices: text.slice(1, -1).split('|') };
  const [, keys, item] = /^\[(.*?)\](.*)/.exec(text) ?? [];
  if (item) return { form: 'list', item: parseType(item), keys: keys ? keys.split(',') : [] };
  return text in TYPES
    ? { form: 'struct', name: text }
    : { form: 'scalar', scalar: text as Scalar };
}

type Fields = ReadonlyMap<string, { type: Type; isRequired: boolean }>;

const structs = new Map<string, Fields>();

export function fieldsOf(struct: string): Fields {
  return cached(structs, struct, () => {
    const fields = [...(TYPES[struct] ?? '').matchAll(/(\S+?)(!?):(\S+)/g)];
    return new Map(
      fields.map(([, name = '', mark, type = '']) => [
        name,
        { type: parseType(type), isRequired: mark === '!' },
      ]),
    );
  });
}

export function childType(type: Type | undefined, step: string | number): Type | undefined {
  if (type?.form === 'struct') return fieldsOf(type.name).get(String(step))?.type;
  return type?.form === (typeof step === 'number' ? 'list' : 'map') ? type.item : undefined;
}

/** The type of a built-in kind, in a version that Kubernetes serves by default. */
export function typeOfKind({ apiVersion, kind }: TypeMeta): Type | undefined {
  const name = KIND_TYPES[`${apiVersion} ${kind}`];
  return name === undefined ? undefined : { form: 'struct', name };
}
