// Renders a release whose values hold a Flux variable that only the cluster knows.
import { entriesAt, isRecord, parseYaml, splitDocuments, toYaml } from '@ws-shared/manifests';
import { holdsVariable, replaceVariables } from '@ws-shared/routing/snapshot';
import { headOf } from '../builds/chart-crds.js';
import { schemaComplaints } from '../builds/failures/helm-complaints.js';
import type { HelmSource } from '../unit.js';

export const SKIPPED_VARIABLE = 'its values hold a variable that only the cluster knows';
/** Letters alone fit the most patterns, and no chart spells these. */
const MARK = 'zqvar';
const MARKED = new RegExp(`${MARK}([a-j]+)z`, 'gi');

/** Why Helm refused a release, with no temporary name in its words. */
export interface Refused {
  said: string;
  mayPass: boolean;
  timedOut: boolean;
}

export type Attempt = { text: string } | Refused;

type Fill = (text: string) => unknown;

function filled(value: unknown, fill: Fill, fillKey = (key: string): string => key): unknown {
  if (typeof value === 'string') return fill(value);
  if (Array.isArray(value))
    return value.map((item) => filled(item, fill, fillKey)).filter((item) => item !== undefined);
  if (!isRecord(value)) return value;
  const entries = entriesAt(value).map(([key, one]) => [fillKey(key), filled(one, fill, fillKey)]);
  return Object.fromEntries(entries.filter(([, one]) => one !== undefined));
}

/** Gives each variable a word of its own, and finds the variable for the word again. */
class Words {
  private readonly variables: string[] = [];

  readonly put = (text: string): string =>
    replaceVariables(text, (variable) => {
      if (!this.variables.includes(variable)) this.variables.push(variable);
      const digits = String(this.variables.indexOf(variable));
      return `${MARK}${digits.replace(/\d/g, (digit) => 'abcdefghij'.charAt(Number(digit)))}z`;
    });

  private readonly takeBack = (text: string): string =>
    text.replace(MARKED, (word, letters: string) => {
      const digits = letters.replace(/./g, (letter) => String(parseInt(letter, 20) - 10));
      return this.variables[Number(digits)] ?? word;
    });

  /** A variable may need quotes where a word does not, so the documents are written anew. */
  restore(output: string): string {
    const restored = (document: string): string =>
      parseYaml(document, 'the output', 'last-key-wins')
        .map(
          (value) => `${headOf(document)}\n${toYaml(filled(value, this.takeBack, this.takeBack))}`,
        )
        .join('');
    return splitDocuments(output)
      .map((document) => (document.search(MARKED) < 0 ? document : restored(document)))
      .join('');
  }
}

/** The release with a word in each name that holds a variable, and `fill` for each such value. */
function withStandIns(source: HelmSource, words: Words, fill: Fill): HelmSource {
  const standIn: Fill = (text) => (holdsVariable(text) ? fill(text) : text);
  return {
    ...source,
    releaseName: words.put(source.releaseName),
    namespace: source.namespace && words.put(source.namespace),
    values: source.values.map((layer) =>
      'file' in layer ? layer : { ...layer, values: filled(layer.values, standIn, words.put) },
    ),
    parameters: source.parameters?.map((one) => ({
      ...one,
      value: String(standIn(one.value) ?? null),
    })),
  };
}

/** The innermost key above each variable. */
function keysWithVariables(value: unknown, key = ''): string[] {
  if (typeof value === 'string') return holdsVariable(value) ? [key] : [];
  if (Array.isArray(value)) return value.flatMap((item) => keysWithVariables(item, key));
  return entriesAt(value).flatMap(([name, one]) => keysWithVariables(one, name));
}

/** Whether a complaint spells a variable, its stand-in or its key. The names of templates aside. */
function speaksOfVariable(said: string, values: unknown): boolean {
  const complaint = said
    .replace(/\n*Use --debug flag[^]*/, '')
    .replace(/^[^]*(?:execution error at \([^)]*\):|executing "[^"]*")/, '');
  const words = new Set(complaint.toLowerCase().split(/[^\w-]+/));
  return (
    holdsVariable(said) ||
    said.search(MARKED) >= 0 ||
    keysWithVariables(values).some((key) => words.has(key.toLowerCase()))
  );
}

/**
 * A variable may turn out to be any text, a number or a boolean. So a template's failure counts only
 * if the chart fails for a stand-in of each sort, and alike for all of which it does not speak.
 * `values` are the release's values, merged.
 */
export async function despiteVariables(
  source: HelmSource,
  values: unknown,
  asWritten: Refused,
  template: (source: HelmSource) => Promise<Attempt>,
): Promise<Attempt | { skipped: string }> {
  const complaints = schemaComplaints(asWritten.said, values);
  if (complaints.some(({ isAboutVariable }) => !isAboutVariable)) return asWritten;
  const lenient = { ...source, skipSchemaValidation: true };
  const first = complaints.length > 0 ? await template(lenient) : asWritten;
  if ('text' in first) return first;

  const words = new Words();
  const asWord = await template(withStandIns(lenient, words, words.put));
  if ('text' in asWord) return { text: words.restore(asWord.text) };
  const failures = [first, asWord];
  const alone = (value: unknown): Fill => {
    return (text) => (replaceVariables(text, () => '') ? replaceVariables(text, () => '3') : value);
  };
  const asDomain: Fill = (text) => replaceVariables(text, () => `${MARK}az.example.com`);
  for (const fill of [asDomain, alone(3), alone(false), () => undefined]) {
    const attempt = await template(withStandIns(lenient, words, fill));
    // Its objects would hold a value that we made up, and could not be told from the user's.
    if ('text' in attempt) return { skipped: SKIPPED_VARIABLE };
    failures.push(attempt);
  }
  const mishap = failures.find(({ timedOut }) => timedOut);
  if (mishap) return mishap;
  const [one, ...others] = failures.filter(({ said }) => !speaksOfVariable(said, values));
  const isProven = one && others.length > 0 && others.every(({ said }) => said === one.said);
  return isProven ? one : { skipped: SKIPPED_VARIABLE };
}
