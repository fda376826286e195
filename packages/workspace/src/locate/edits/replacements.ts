import { field, listAt, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { Reader } from '../files.js';
import { edited, type Origin } from '../origin.js';
import { child, isSet, items, pinnedTo, withField, type Traced } from '../traced.js';
import { selects } from './selectors.js';

/** The fields that a path such as `spec.rules.*.host` or `ports.[name=http].port` stands for. */
function expand(value: unknown, fieldPath: string): FieldPath[] {
  const steps = fieldPath.match(/\[[^\]]*\]|(?:\\\.|[^.])+/g) ?? [];
  return steps.reduce<FieldPath[]>(
    (paths, written) =>
      paths.flatMap((path) => {
        const step = written.replace(/^\[(.*)\]$/, '$1').replaceAll('\\.', '.');
        const [, key, wanted] = /^\[([^=]+)=(.*)\]$/.exec(written) ?? [];
        if (step !== '*' && key === undefined) return [[...path, step]];
        return listAt(value, ...path).flatMap((item, index) =>
          key === undefined || `${field(item, key)}` === wanted ? [[...path, index]] : [],
        );
      }),
    [[]],
  );
}

function sourceOf(replacement: Traced, origins: Origin[]): Traced | undefined {
  const literal = child(replacement, 'sourceValue');
  if (isSet(literal)) return literal;
  const selector = field(replacement.value, 'source');
  const origin = origins.find((candidate) => !candidate.standIn && selects(selector, candidate));
  const [path] = expand(origin?.value, textAt(selector, 'fieldPath') ?? 'metadata.name');
  const source = origin && path && child(origin, ...path);
  return source && isSet(source) ? source : undefined;
}

function replaced(target: Traced, at: FieldPath, source: Traced, options: unknown): Traced {
  const old = child(target, ...at);
  if (!isSet(old) && field(options, 'create') !== true) return target;
  const delimiter = textAt(options, 'delimiter');
  if (delimiter === undefined) {
    return withField(target, at, { ...source, value: source.value ?? old.value });
  }
  const parts = String(old.value).split(delimiter);
  const index = Number(field(options, 'index') ?? 0);
  const value = parts.toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, String(source.value));
  // What it puts behind a host's first part is that host's suffix; the rest stays the manifest's.
  const locate: Traced['locate'] = (path) =>
    (path[0] === 'suffix') === index > 0 ? source.locate([]) : old.locate(path);
  return withField(target, at, { value: value.join(delimiter), locate });
}

function applyTarget(origin: Origin, target: Traced, source: Traced | undefined): Origin {
  const taken =
    selects(field(target.value, 'select'), origin) &&
    !listAt(target.value, 'reject').some((rejected) => selects(rejected, origin));
  if (!taken) return origin;
  let result: Traced = origin;
  for (const fieldPath of items(target, 'fieldPaths')) {
    for (const at of expand(result.value, String(fieldPath.value))) {
      const options = field(target.value, 'options');
      result = replaced(result, at, source ?? pinnedTo(fieldPath, undefined), options);
    }
  }
  return edited(origin, result);
}

/** A replaced field is put down to the value that was copied, or else to the replacement. */
export function applyReplacements(origins: Origin[], holder: Traced, read: Reader): Origin[] {
  const replacements = items(holder, 'replacements').flatMap((entry) => {
    const path = child(entry, 'path');
    if (!isSet(path)) return entry;
    return read(path).flatMap((document) =>
      Array.isArray(document.value) ? items(document) : document,
    );
  });
  return replacements.reduce<Origin[]>((current, replacement) => {
    const source = sourceOf(replacement, current);
    return current.map((origin) =>
      items(replacement, 'targets').reduce<Origin>(
        (next, to) => applyTarget(next, to, source),
        origin,
      ),
    );
  }, origins);
}
