import { field, isRecord, parseYaml } from '@ws-shared/manifests';
import { Refusal, UserError, type FieldPath, type Problem } from '@ws-shared/problems';
import type { HelmParameter, HelmValues } from '../unit.js';
import { mayGainKeys, readData } from './data.js';
import type { ReaderContext } from './reader.js';

/** A key of a ConfigMap or Secret that holds Helm values. */
export interface ValuesReference {
  kind: string;
  name: string;
  namespace?: string;
  key: string;
  /** The key holds only the one value at this path. */
  targetPath?: string;
  /** That value is text, whatever commas and braces it holds. */
  isLiteral?: boolean;
  isOptional: boolean;
  /** Where the deployer names it. */
  field: FieldPath;
}

export interface ReferencedValues {
  values: HelmValues[];
  /** `layersBefore` counts the `values` that were named before the parameter. */
  parameters: (HelmParameter & { layersBefore: number })[];
  problems: Problem[];
  holdsSecrets?: boolean;
  doubt?: string;
  isWaiting?: boolean;
}

/** Values that are given as YAML text. `path` is the deployer's field to show a problem at. */
export function parseValues(text: string, name: string, path: FieldPath): unknown {
  let problem: Problem | undefined;
  try {
    const values = parseYaml(text, '', 'last-key-wins').find(Boolean) ?? {};
    if (isRecord(values)) return values;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    [problem] = error.problems;
  }
  const { message = 'is no map of values', fix = 'Write them as in a values file.' } =
    problem ?? {};
  throw new Refusal({ path, message: `${name} ${message}`, fix });
}

function asParameter(text: string, isLiteral = false): Pick<HelmParameter, 'flag' | 'value'> {
  if (isLiteral) return { flag: 'set-string', value: text.replace(/[\\,[\]{}]/g, '\\$&') };
  if (!/^(["'])[^]*\1$/.test(text)) return { flag: 'set', value: text };
  return { flag: 'set-string', value: text.replace(/^["']+|["']+$/g, '') };
}

/** An object that no unit shows may still be in the cluster, so its values count as not checked. */
export async function readReferencedValues(
  references: readonly ValuesReference[],
  context: ReaderContext,
): Promise<ReferencedValues> {
  const result: ReferencedValues = { values: [], parameters: [], problems: [] };
  for (const reference of references) {
    const { kind, name, namespace, key, targetPath, isOptional, field: path } = reference;
    const object = context.find(kind, namespace, name);
    const whole = object && (await context.whole(object));
    const text = whole && new Map(Object.entries(readData(whole))).get(key);
    if (whole === undefined || text === null || (text === undefined && mayGainKeys(whole))) {
      const lack = text === null ? 'is encrypted' : 'is filled in by the cluster';
      const state = whole ? lack : 'is not in this repository';
      result.doubt ??= `it takes values from the ${kind} ${name}, which ${state}`;
      result.isWaiting ||= whole === undefined && !context.isFinal;
    } else if (text !== undefined) {
      result.holdsSecrets ||= kind === 'Secret';
      const holder = field(whole, 'stringData', key) === undefined ? 'data' : 'stringData';
      const at = { object, field: [holder, key] };
      if (targetPath === undefined)
        result.values.push({
          values: await context.remember('values', text, () =>
            parseValues(text, `${key} of the ${kind} ${name}`, path),
          ),
          at,
        });
      else
        result.parameters.push({
          ...asParameter(text, reference.isLiteral),
          name: targetPath,
          at,
          layersBefore: result.values.length,
        });
    } else if (!isOptional) {
      const message = `the ${kind} ${name} has no key ${key}`;
      result.problems.push({ path, message, fix: 'Add the key, or name one that it has.' });
    }
  }
  return result;
}
