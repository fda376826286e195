import { nearest, type Problem } from '@ws-shared/problems';
import { KUSTOMIZATION_KEYS } from '../../graph/fields.js';
import type { Failure } from './places.js';

type Translation = [RegExp, (parts: string[], failure: Failure) => Problem];

/** kustomize writes `Kind.version.group/name.namespace`. */
const ID = String.raw`(\w+|\[noKind\])\.[^/\s]*/([^\s"':]+)\.(?:\[noNs\]|[\w-]+)`;
const pattern = (source: string): RegExp => new RegExp(source.replace('ID', ID));

const TRANSLATIONS: Translation[] = [
  [
    /unknown field "([^"]+)"/,
    ([key = ''], failure) => {
      const guess = nearest(key, KUSTOMIZATION_KEYS);
      return {
        ...failure.lineWith([`${key}:`], ['settings']),
        message: `kustomize does not know the key "${key}" here`,
        fix:
          guess && guess !== key
            ? `Did you mean "${guess}"?`
            : 'Check its spelling and indentation.',
      };
    },
  ],
  [
    /cannot unmarshal (\w+) into Go struct field \S*?(\w+) of type (\S+)/,
    ([found = '', key, type = ''], failure) => {
      const wanted = type.startsWith('[]')
        ? 'a list'
        : { string: 'text', bool: 'true or false' }[type];
      return {
        ...failure.lineWith([`${key}:`]),
        message: `${key} holds ${/^[aeiou]/.test(found) ? 'an' : 'a'} ${found} where kustomize expects ${wanted ?? (/^u?int/.test(type) ? 'a number' : 'a map')}`,
        fix: wanted === 'text' ? 'Put the value in quotes.' : 'Check its dashes and indentation.',
      };
    },
  ],
  [
    /kustomization\.yaml is empty/,
    (_, failure) => ({
      ...failure.lineWith([]),
      message: 'this kustomization is empty',
      fix: 'List its resources, or delete the file.',
    }),
  ],
  [
    /\b(kind|apiVersion) (?:for \w+ )?should be ([^\n"']+)/,
    ([key, wanted], failure) => ({
      ...failure.lineWith([`${key}:`]),
      message: `a kustomization's ${key} is not one that kustomize knows`,
      fix: `Write ${wanted}.`,
    }),
  ],
  [
    /Found multiple kustomization files/,
    (_, failure) => ({
      ...failure.lineWith([]),
      message: 'this folder has more than one kustomization file',
      fix: 'Keep only kustomization.yaml.',
    }),
  ],
  [
    pattern(`from (?:path )?'([^']+)': may not add resource with an already registered id: ID`),
    ([source = '', kind, name], failure) => ({
      ...failure.lineWith([source]),
      message: `${kind} ${name} is included twice, the second time through ${source}`,
      fix: 'Include it once. To change it, list the change under patches.',
    }),
  ],
  [
    pattern(`no (?:resource )?matches (?:strategic merge patch "|for Id )ID`),
    ([kind, name], failure) => ({
      ...failure.lineWith([`name: ${name}`, name], ['patch']),
      message: `this patch is for ${kind} ${name}, which is not among the resources`,
      fix: "Make the patch's apiVersion, kind, name and namespace those of the resource.",
    }),
  ],
  [
    /(\w+) operation does not apply: doc is missing (?:path|key): "?([^\s"]+?)"?:/,
    ([operation, path], failure) => ({
      ...failure.lineWith([path, 'patches:'], ['patch']),
      message: `this patch cannot ${operation} ${path}: its target has no such field`,
      fix: 'Correct the path, or add the field and its parents with `op: add`.',
    }),
  ],
  [
    /unable to parse SM or JSON patch from (?:\[path: "([^"]+)"\])?/,
    ([file], failure) => ({
      ...failure.lineWith([file, 'patch:']),
      message: `${file ?? 'an inline patch'} is neither a strategic merge patch nor a JSON patch`,
      fix: 'Give it an apiVersion, a kind and a metadata.name, or make it a list of operations.',
    }),
  ],
  [
    pattern(`nothing selected by ID`),
    ([kind, name], failure) => ({
      ...failure.lineWith([`name: ${name}`, `kind: ${kind}`], ['settings']),
      message: `a replacement reads from ${kind} ${name}, which is not among the resources`,
      fix: 'Add that resource to the overlay, or correct the source.',
    }),
  ],
  [
    pattern('fieldPath `([^`]+)` is missing for replacement source ID'),
    ([path, kind, name], failure) => ({
      ...failure.lineWith([path], ['settings']),
      message: `a replacement reads ${path} of ${kind} ${name}, which has no such field`,
      fix: `Add the field to ${kind} ${name}, or correct the fieldPath.`,
    }),
  ],
  [
    /unable to find (?:or create )?field "(.+)" in replacement target/,
    ([path], failure) => ({
      ...failure.lineWith([path, 'replacements:'], ['settings']),
      message: `a replacement writes to ${path}, but one of its targets has no such field`,
      fix: 'Correct the path, narrow the selection or set `options.create: true`.',
    }),
  ],
  [
    /Kind:"(\w+)".*Name:"([^"]+)".* does not exist; cannot merge or replace/,
    ([kind, name], failure) => ({
      ...failure.lineWith([`name: ${name}`, name]),
      message: `there is no ${kind} ${name} for this generator to merge into or replace`,
      fix: 'Correct its name and namespace, or remove `behavior`.',
    }),
  ],
  [
    // kustomize's own message repeats every literal, those of Secrets too.
    /invalid literal source/,
    (_, failure) => ({
      ...failure.lineWith(['literals:']),
      message: "one of a generator's literals has no key",
      fix: 'Write each as KEY=value.',
    }),
  ],
  [
    /security; file '([^']+)' is not in or below/,
    ([file = ''], failure) => {
      const reference = failure.inputs.files.find(({ path }) => path === file);
      return {
        ...(reference ? failure.at(reference) : failure.lineWith(['chartHome:'])),
        message: `${file} is outside the kustomization's folder, which the load restrictor forbids`,
        fix: reference
          ? 'Move it into the folder, or include it through a base or a component.'
          : 'Give the release a valuesFile in its own folder, holding at least `{}`.',
      };
    },
  ],
];

/** kustomize's commonest complaints, in plain words. */
export function translatedProblems(failure: Failure): Problem[] {
  for (const [expression, translate] of TRANSLATIONS) {
    const match = expression.exec(failure.stderr);
    if (match) return [translate(match.slice(1), failure)];
  }
  return [];
}
