// Applies the policy for free-form values to parsed data.
import { isRecord, parseYaml, toYaml } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { Hidden, mapValues } from './hidden.js';
import { KnownSecrets } from './known.js';
import { hideSecretLines } from './lines.js';
import { isOpen } from './policy.js';

/** A callback that receives each text that gets hidden, with its key. */
export type Witness = (key: string, text: string) => void;

/** Parses a text into its YAML documents, or gives undefined if it is not YAML. */
function documentsIn(text: string): unknown[] | undefined {
  try {
    return parseYaml(text, '', 'last-key-wins');
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Every text in a Secret's value, if that is YAML. */
export const textsInYaml = (value: string): string[] => textsIn(documentsIn(value));

/** Below this key, a chart's values are the data of a Secret. No name makes one of them open. */
const SECRET_DATA = 'stringData';

/** A copy in which each value that the policy does not show is `Hidden`. Keys stay. */
export function concealValues(value: unknown, witness: Witness, key = ''): unknown {
  if (value instanceof Hidden) return value.fields ? value : value.whole();
  if (Array.isArray(value)) return value.map((item) => concealValues(item, witness, key));
  if (isRecord(value)) {
    // A Helm parameter, a variable or a header has its key in `name`.
    const name = typeof value.name === 'string' ? value.name.replace(/.*(?<!\\)\./, '') : key;
    return mapValues(value, (child, own) => {
      if (key === SECRET_DATA) return concealValues(child, witness, 'password');
      // A reference to a Secret names one of its keys.
      const isReference = own === 'key' && ('secretName' in value || /Ref$/.test(key));
      return concealValues(child, witness, isReference ? 'name' : own === 'value' ? name : own);
    });
  }
  if ((typeof value !== 'string' && typeof value !== 'number') || isOpen(key, `${value}`)) {
    return value;
  }
  witness(key, `${value}`);
  return new Hidden(value);
}

/** Hides the secret lines of a text that may not parse, such as a template or a patch. */
export function concealLines(text: string): unknown {
  const shown = hideSecretLines(text.split('\n')).join('\n');
  return shown === text ? text : new Hidden(text, shown);
}

/** Values that are given as YAML text. What is shown of them is YAML too, without its comments. */
export function concealValuesText(text: string, witness: Witness, key: string): unknown {
  const documents = documentsIn(text);
  if (documents === undefined) return concealLines(text);
  const [values] = documents;
  if (!isRecord(values) || documents.length > 1) return concealValues(text, witness, key);
  const fields = concealValues(values, witness);
  return new Hidden(text, toYaml(new KnownSecrets().mask(fields)), fields);
}
