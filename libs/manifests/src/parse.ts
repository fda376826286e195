import { Refusal, type Problem } from '@ws-shared/problems';
import { loadAll, YAMLException } from 'js-yaml';
import { SCHEMAS } from './schemas.js';

export const MAX_DEPTH = 100;
/** How many values a file's aliases may add to what is written out in it. */
const MAX_ALIASED_VALUES = 1_000_000;

/** `last-key-wins` is `kubernetes` as Helm and Argo CD read it: a key may be repeated. */
export type Dialect = keyof typeof SCHEMAS | 'last-key-wins';

/** Aliases share one object, so a bomb parses at once and only explodes when it is walked. */
function refuseRunawayAliases(documents: unknown[], text: string, file: string): void {
  let budget = text.length + MAX_ALIASED_VALUES;
  const walk = (value: unknown, depth: number): void => {
    budget -= typeof value === 'string' ? 1 + (value.length >> 6) : 1;
    if (budget < 0 || depth > MAX_DEPTH) {
      throw new Refusal({
        file,
        message:
          budget < 0
            ? `its aliases expand to more than ${MAX_ALIASED_VALUES} values`
            : `its aliases refer to themselves or nest more than ${MAX_DEPTH} levels deep`,
        fix: 'Use fewer nested anchors and aliases.',
      });
    }
    if (typeof value !== 'object' || value === null) return;
    for (const child of Object.values(value)) walk(child, depth + 1);
  };
  walk(documents, 0);
}

/** Files that were joined keep each one's byte order mark, which would become part of a key. */
export function withoutByteOrderMarks(text: string): string {
  return text.includes('\uFEFF') ? text.replace(/^\uFEFF/gm, '') : text;
}

/** The parser's own words would quote the value, and a password may well start with `*` or `!`. */
function explain(reason: string, isJson: boolean): Pick<Problem, 'message' | 'fix'> {
  const problem = (what: string, fix: string): Problem => ({
    message: `is not valid ${isJson ? 'JSON' : 'YAML'}: ${what}`,
    fix,
  });
  if (reason.startsWith('unidentified alias')) {
    const fix = 'If it is text, put it in quotes. Otherwise define the anchor above it.';
    return problem('a value starts with "*", but is not the alias of any anchor', fix);
  }
  if (/\btag\b/.test(reason)) {
    const fix = 'If it is text, put it in quotes.';
    return problem('a value starts with "!", but not with a tag that fits it', fix);
  }
  if (reason.includes('duplicated')) return problem(reason, 'Keep one of the two keys.');
  return problem(
    reason,
    `Check the ${isJson ? 'commas, brackets' : 'indentation'} and quotes there.`,
  );
}

/** Every document of a stream, in order. An empty one is `null`, so that indexes match the file. */
export function parseYaml(text: string, file: string, dialect: Dialect = 'kubernetes'): unknown[] {
  let documents: unknown[];
  try {
    const json = dialect === 'last-key-wins';
    const options = { schema: SCHEMAS[json ? 'kubernetes' : dialect], maxDepth: MAX_DEPTH, json };
    documents = loadAll(withoutByteOrderMarks(text), null, options).map(
      (document) => document ?? null,
    );
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = error.mark ? error.mark.line + 1 : undefined;
    throw new Refusal({ file, line, ...explain(error.reason, file.endsWith('.json')) });
  }
  if (text.includes('*')) refuseRunawayAliases(documents, text, file);
  return documents;
}

/**
 * A stream in pieces that parse on their own and join to give it again. A piece is one document,
 * with its `---`. A stream with a directive stays whole, as that belongs to the document after it.
 */
export function splitDocuments(text: string): string[] {
  if (/^\uFEFF?%/m.test(text)) return [text];
  const starts = [...text.matchAll(/\n---(?=[ \t\r\n]|$)/g)].map(({ index }) => index + 1);
  return [0, ...starts].map((start, index) => text.slice(start, starts[index]));
}

/** The one document of a file such as a values file; `null` if it has none. */
export function parseYamlValue(text: string, file: string, dialect?: Dialect): unknown {
  const documents = parseYaml(text, file, dialect).filter((document) => document !== null);
  if (documents.length <= 1) return documents[0] ?? null;
  throw new Refusal({
    file,
    message: `has ${documents.length} YAML documents where one is expected`,
    fix: 'Join them, or keep each in a file of its own.',
  });
}
