import { readFileSync } from 'node:fs';
import { memoized } from '@ws-shared/collections';
import { field, isRecord, parseYaml } from '@ws-shared/manifests';
import fc from 'fast-check';

export const SAMPLES = parseYaml(
  readFileSync(new URL('samples.yaml', import.meta.url), 'utf8'),
  'samples',
);

const pathsIn = memoized((sample) => fieldPaths(sample));

function fieldPaths(value, path = []) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const here = [...path, Array.isArray(value) ? Number(key) : key];
    return [here, ...fieldPaths(child, here)];
  });
}

const ODD_VALUES = [
  null,
  '',
  'Not_A Name',
  '/a//b',
  '80',
  'a'.repeat(300),
  0,
  -1,
  70000,
  1.5,
  true,
  [],
  ['x'],
  {},
  { x: 1 },
];

function remove(parent, key) {
  if (Array.isArray(parent)) parent.splice(key, 1);
  else Reflect.deleteProperty(parent, key);
}

/** Each changes the field `key` of `parent`, which is at `path`. `pick` chooses among options. */
const MUTATIONS = {
  remove: ({ parent, key }) => remove(parent, key),
  replace: ({ parent, key, pick }) => (parent[key] = structuredClone(pick(ODD_VALUES))),
  misspell({ parent, key, pick }) {
    if (Array.isArray(parent)) return parent.push(structuredClone(parent[key]));
    parent[pick([`${key}s`, key.toUpperCase(), key.slice(1)])] = parent[key];
    remove(parent, key);
  },
  unindent({ object, parent, key, path }) {
    const above = path.slice(0, -1).map((_, depth) => field(object, ...path.slice(0, depth)));
    const target = above.findLast(isRecord);
    if (Array.isArray(parent) || !target || key in target) return remove(parent, key);
    target[key] = parent[key];
    remove(parent, key);
  },
  /** Takes the value that a field of this name has elsewhere, so that it is plausible. */
  borrow({ samples, parent, key, pick }) {
    const others = samples.flatMap((sample) =>
      pathsIn(sample)
        .filter((path) => path.at(-1) === key)
        .map((path) => field(sample, ...path)),
    );
    parent[key] = structuredClone(pick(others));
  },
  /** Adds a field that a sibling item has, such as backends to a rule that redirects. */
  graft({ samples, object, parent, key, path, pick }) {
    const shape = (steps) => steps.map((step) => (typeof step === 'number' ? 0 : step)).join();
    const donors = samples
      .filter(({ kind }) => kind === object.kind)
      .flatMap((sample) =>
        pathsIn(sample)
          .filter((other) => shape(other.slice(0, -1)) === shape(path.slice(0, -1)))
          .map((other) => [other.at(-1), field(sample, ...other)]),
      );
    const [name, value] = pick(donors) ?? [key, null];
    if (Array.isArray(parent)) parent.push(structuredClone(value));
    else parent[name] = structuredClone(value);
  },
};

/** One of the samples with one mutation, at a field that `isOpen` takes. */
export const mutationsOf = (samples, isOpen, names = Object.keys(MUTATIONS)) =>
  fc
    .tuple(
      fc.constantFrom(...samples),
      fc.constantFrom(...names),
      fc.noBias(fc.nat()),
      fc.noBias(fc.nat()),
    )
    .map(([sample, name, place, choice]) => {
      const object = structuredClone(sample);
      const paths = pathsIn(sample).filter(isOpen);
      const path = paths[place % paths.length];
      const parent = field(object, ...path.slice(0, -1));
      const pick = (options) => options[choice % options.length];
      MUTATIONS[name]({ samples, object, parent, key: path.at(-1), path, pick });
      return { sample, object, change: `${object.kind}: ${name} ${path.join('.')}` };
    });

export const mutated = mutationsOf(
  SAMPLES,
  ([first, second]) => second !== undefined || first === 'spec',
);
