import { isRecord } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { Role } from './model.js';

export interface Field<Value = unknown> {
  value: Value;
  path: FieldPath;
}

/** Go takes a few letters, such as the long s, for others when it ignores their case. */
const folded = (key: string): string => key.toUpperCase().toLowerCase();

/** Whether a map has two keys that kustomize takes for one. It may use another than we do. */
export function hasTwinKeys({ value }: Field): boolean {
  const keys = isRecord(value) ? Object.keys(value) : [];
  return new Set(keys.map(folded)).size < keys.length;
}

/** Go's YAML has more line breaks than ours, and lets a merge key override the keys before it. */
export const READ_OTHERWISE_BY_GO = /[\u0085\u2028\u2029]|<<["']?\s*:|\?\s+<<|merge>|!\w*!merge/;

const patterns = new Map<string, string[]>();

function stepsOf(pattern: string): string[] {
  const steps = patterns.get(pattern) ?? pattern.toLowerCase().split('.');
  patterns.set(pattern, steps);
  return steps;
}

/**
 * The values at a pattern such as `patches.*.path`, in which `*` is every item of a list.
 * kustomize reads keys whatever their case, so this does too.
 */
export function fieldsAt(start: Field, pattern: string): Field[] {
  let found = [start];
  for (const step of stepsOf(pattern)) {
    if (found.length === 0) break;
    const next: Field[] = [];
    for (const { value, path } of found) {
      if (step === '*' && Array.isArray(value)) {
        value.forEach((item, index) => next.push({ value: item, path: [...path, index] }));
      } else if (isRecord(value)) {
        for (const key in value) {
          if (key.length !== step.length || folded(key) !== step) continue;
          next.push({ value: value[key], path: [...path, key] });
        }
      }
    }
    found = next;
  }
  return found;
}

export function textsAt(start: Field, pattern: string): Field<string>[] {
  return fieldsAt(start, pattern).filter(
    (field): field is Field<string> => typeof field.value === 'string' && field.value !== '',
  );
}

export function textAt(start: Field, pattern: string): string | undefined {
  return textsAt(start, pattern)[0]?.value;
}

export type PathFields = Record<string, Role>;

const generator = (prefix: string): PathFields => ({
  [`${prefix}files.*`]: 'data',
  [`${prefix}envs.*`]: 'data',
  [`${prefix}env`]: 'data',
});

/** The fields of a kustomization that name files or folders. Helm's are in `releases.ts`. */
export const KUSTOMIZATION_PATHS: PathFields = {
  'resources.*': 'resource',
  'bases.*': 'resource',
  'components.*': 'component',
  'generators.*': 'plugin',
  'transformers.*': 'plugin',
  'validators.*': 'plugin',
  'patches.*': 'patch',
  'patches.*.path': 'patch',
  'patchesStrategicMerge.*': 'patch',
  'patchesJson6902.*.path': 'patch',
  'replacements.*.path': 'settings',
  'configurations.*': 'settings',
  'crds.*': 'settings',
  'openapi.path': 'settings',
  ...generator('configMapGenerator.*.'),
  ...generator('secretGenerator.*.'),
};

/** The fields that name files in the settings of kustomize's own plugins, by kind. */
export const BUILTIN_PLUGIN_PATHS: Record<string, PathFields> = {
  PatchTransformer: { path: 'patch' },
  PatchJson6902Transformer: { path: 'patch' },
  PatchStrategicMergeTransformer: { 'paths.*': 'patch' },
  ReplacementTransformer: { 'replacements.*.path': 'settings' },
  ValueAddTransformer: { targetFilePath: 'settings' },
  ConfigMapGenerator: generator(''),
  SecretGenerator: generator(''),
};

const OTHER_KEYS = `apiVersion kind metadata namePrefix nameSuffix namespace commonLabels labels
  commonAnnotations images imageTags replicas vars sortOptions generatorOptions buildMetadata
  helmGlobals helmCharts helmChartInflationGenerator`;

export const KUSTOMIZATION_KEYS = [
  ...OTHER_KEYS.split(/\s+/),
  ...Object.keys(KUSTOMIZATION_PATHS).map((pattern) => pattern.replace(/\..*/, '')),
];
const KNOWN_KEYS = new Set(KUSTOMIZATION_KEYS.map((key) => key.toLowerCase()));

/** A later kustomize may read files through a key that is not known here. */
export function unknownKey(content: Record<string, unknown>): string | undefined {
  return Object.keys(content).find((key) => !KNOWN_KEYS.has(key.toLowerCase()));
}

/** Whether a field that may name a file holds YAML instead. */
export function isInline(text: string): boolean {
  return /\n|^\s*\{.*:.*\}\s*$/.test(text);
}

/** Each file, folder or address that a kustomization names, Helm's aside. Some may be inline. */
export function pathsNamed(
  content: unknown,
  fields: PathFields = KUSTOMIZATION_PATHS,
): { reference: string; role: Role; field: FieldPath }[] {
  return Object.entries(fields).flatMap(([pattern, role]) =>
    textsAt({ value: content, path: [] }, pattern).map(({ value, path }) => ({
      // A generator's file may be written `key=path`.
      reference: pattern.endsWith('files.*') ? value.replace(/^[^=]*=/, '') : value,
      role,
      field: path,
    })),
  );
}
