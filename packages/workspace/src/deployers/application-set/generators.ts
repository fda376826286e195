import { mergeValues } from '@ws-shared/core/merge';
import { entriesAt, field, isRecord, listAt, matchesSelector, textAt } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { MAX_UNITS } from '../reader.js';
import { clusterParameters } from './clusters.js';
import {
  flatten,
  InvalidApplicationSet,
  parseField,
  renderDeeply,
  UnknownResult,
  type Expansion,
  type Parameters,
  type Render,
} from './expansion.js';
import { gitParameters } from './git.js';

const FIRST_ROWS = 25;

/** `outer` holds the parameters of a matrix's first generator, if this is its second. */
type Generator = (spec: unknown, expansion: Expansion, outer: Parameters) => Promise<Parameters[]>;

function refuseIfTooMany(count: number): void {
  if (count <= MAX_UNITS) return;
  throw new Refusal({
    message: `its generators give more than ${MAX_UNITS.toLocaleString('en')} Applications`,
    fix: 'Narrow its generators.',
  });
}

const list: Generator = async (spec, { isGoTemplate }) => {
  const elements = listAt(spec, 'elements').map((element) => {
    if (!isRecord(element)) throw new InvalidApplicationSet('an element of its list is no map');
    if (isGoTemplate) return element;
    const { values = {}, ...rest } = element;
    const texts = [...Object.entries(rest), ...entriesAt(values)];
    const wrong = isRecord(values) ? texts.find(([, one]) => typeof one !== 'string') : ['values'];
    if (wrong === undefined) return flatten(element);
    throw new InvalidApplicationSet(
      `"${wrong[0]}" in its list must be text, in quotes, unless goTemplate is on`,
    );
  });
  const more = parseField(textAt(spec, 'elementsYaml') ?? '', 'elementsYaml') ?? [];
  if (Array.isArray(more) && more.every(isRecord)) return [...elements, ...more];
  throw new InvalidApplicationSet('its elementsYaml is not a list of maps');
};

/** The `values` of git and cluster generators are templates over their other parameters. */
function withValues(generator: Generator): Generator {
  return async (spec, expansion, outer) => {
    const values = field(spec, 'values');
    const sets = await generator(spec, expansion, outer);
    if (entriesAt(values).length === 0) return sets;
    return Promise.all(
      sets.map(async (own) => {
        const added = {
          values: await renderDeeply(values, { ...outer, ...own }, expansion.render),
        };
        return { ...own, ...(expansion.isGoTemplate ? added : flatten(added)) };
      }),
    );
  };
}

const clusters: Generator = async (spec, expansion, outer) => {
  const sets = await withValues(clusterParameters)(spec, expansion, outer);
  return field(spec, 'flatList') === true ? [{ clusters: sets }] : sets;
};

function combine(first: Parameters, second: Parameters, { isGoTemplate }: Expansion): Parameters {
  if (isGoTemplate) return mergeValues(second, first) as Parameters;
  const [a, b] = [flatten(first), flatten(second)];
  const clash = Object.keys(a).find((key) => key in b && a[key] !== b[key]);
  if (clash === undefined) return { ...a, ...b };
  throw new InvalidApplicationSet(`both generators of its matrix set "${clash}", and they differ`);
}

const matrix: Generator = async (spec, expansion) => {
  const generators = listAt(spec, 'generators');
  if (generators.length !== 2) {
    throw new InvalidApplicationSet(`a matrix takes two generators, not ${generators.length}`);
  }
  const firsts = await generateNested(generators[0], expansion);
  const row = async (first: Parameters): Promise<Parameters[]> =>
    (await generateNested(generators[1], expansion, first)).map((second) =>
      combine(first, second, expansion),
    );
  // Rows that are made together share a run of Helm. The batches start small, so that too large a matrix is refused early.
  const sets: Parameters[] = [];
  for (let done = 0, size = FIRST_ROWS; done < firsts.length; done += size, size *= 2) {
    for (const made of await Promise.all(firsts.slice(done, done + size).map(row)))
      sets.push(...made);
    refuseIfTooMany(sets.length);
  }
  return sets;
};

const merge: Generator = async (spec, expansion) => {
  const generators = listAt(spec, 'generators');
  const keys = listAt(spec, 'mergeKeys').map(String);
  if (generators.length < 2 || keys.length === 0) {
    throw new InvalidApplicationSet('a merge takes mergeKeys and at least two generators');
  }
  const byKey = async (generator: unknown): Promise<Map<string, Parameters>> => {
    const sets = new Map<string, Parameters>();
    for (const set of await generateNested(generator, expansion)) {
      const key = JSON.stringify(Object.fromEntries(keys.map((one) => [one, set[one] ?? null])));
      if (sets.has(key))
        throw new InvalidApplicationSet(`a generator of its merge gives ${key} twice`);
      sets.set(key, set);
    }
    return sets;
  };
  const [base = [], ...overrides] = await Promise.all(generators.map(byKey));
  return [...base].map(([key, set]) =>
    overrides.reduce(
      (merged, override) => mergeValues(merged, override.get(key)) as Parameters,
      set,
    ),
  );
};

const GENERATORS: Record<string, Generator> = {
  list,
  clusters,
  git: withValues(gitParameters),
  matrix,
  merge,
};

/** Renders a matrix's second generator with the first's parameters. Its `values` are rendered later, since they use its own parameters too. */
async function interpolate(spec: unknown, outer: Parameters, render: Render): Promise<unknown> {
  if (!isRecord(spec) || Object.keys(outer).length === 0) return spec;
  if (!JSON.stringify(spec).includes('{{')) return spec;
  const { values, generators, ...rest } = spec;
  const nested = listAt(generators).map(async (generator) => {
    const entries = entriesAt(generator).map(async ([kind, inner]) => [
      kind,
      await interpolate(inner, outer, render),
    ]);
    return Object.fromEntries(await Promise.all(entries)) as unknown;
  });
  const [own, inner] = await Promise.all([renderDeeply(rest, outer, render), Promise.all(nested)]);
  return { ...(own as object), values, generators: inner };
}

/** The kinds of generator in one item of `generators`: one, unless it is miswritten. */
export function generatorKinds(item: unknown): string[] {
  return entriesAt(item).flatMap(([kind, spec]) => (kind === 'selector' || !spec ? [] : kind));
}

/** The parameters for each Application that one generator of an item gives, after its selector. */
export async function generate(
  item: unknown,
  kind: string,
  expansion: Expansion,
  outer: Parameters = {},
): Promise<Parameters[]> {
  const generator = Object.hasOwn(GENERATORS, kind) ? GENERATORS[kind] : undefined;
  if (generator === undefined) {
    throw new UnknownResult(`its ${kind} generator asks something outside this repository`);
  }
  const spec = await interpolate(field(item, kind), outer, expansion.render);
  const sets = await generator(spec, expansion, outer);
  refuseIfTooMany(sets.length);
  const selector = field(item, 'selector');
  return selector ? sets.filter((set) => matchesSelector(selector, flatten(set))) : sets;
}

function generateNested(
  item: unknown,
  expansion: Expansion,
  outer?: Parameters,
): Promise<Parameters[]> {
  const [kind, ...others] = generatorKinds(item);
  if (kind !== undefined && others.length === 0) return generate(item, kind, expansion, outer);
  throw new InvalidApplicationSet('each item of a matrix or merge must hold exactly one generator');
}
