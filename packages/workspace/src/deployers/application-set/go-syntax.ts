// Helm and Argo CD share Go's template engine and Sprig, but differ in a few functions and in what
// a missing key does. These rewrites make Helm behave as Argo CD would.
import { InvalidApplicationSet } from './expansion.js';

/** What Argo CD does with a missing key: `goTemplateOptions`' `missingkey`. */
export type MissingKey = 'default' | 'zero' | 'error';

const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'/.source;
const ACTION = new RegExp(
  String.raw`\{\{(?:-\s)?/\*[^]*?\*/(?:\s-)?\}\}|\{\{((?:${STRING}|[^"'\x60])*?)\}\}`,
  'g',
);
const NAME = /[\p{L}_][\p{L}\p{N}_]*/u.source;
const TOKEN = new RegExp(
  [
    STRING,
    String.raw`\.?\d[\w.]*`,
    String.raw`\)(?:\.${NAME})+`,
    String.raw`(?<variable>\$[\p{L}\p{N}_]*)?(?<fields>(?:\.${NAME})+)`,
    String.raw`\$[\p{L}\p{N}_]*`,
    String.raw`slugify\b(?:\s+(?<length>\d+)(?:\s+(?<isByWord>true|false))?)?`,
    `(?<word>${NAME})(?:\\.${NAME})*`,
  ].join('|'),
  'gu',
);

/** Argo CD has none of these. Without them a template reaches no file, variable, host or cluster. */
const NOT_IN_ARGO_CD =
  /^(?:env|expandenv|getHostByName|lookup|include|tpl|required|fromJsonArray|toYamlPretty|mustToYaml|(?:mustTo|to|from)Toml)$/;

const NORMALIZED = 'regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-."';

function slugifyDefinition(length: number, isByWord: boolean): string {
  const words = (text: string): string => `regexReplaceAll "[-.]+" ${text} "-" | trimAll "-"`;
  if (!isByWord) return `{{ ${words(`(${NORMALIZED} | trunc ${length})`)} }}`;
  return [
    `{{ $slug := ${words(`(${NORMALIZED})`)} }}`,
    `{{ if le (len $slug) ${length} }}{{ $slug }}`,
    `{{ else }}{{ regexReplaceAll "-[^-]*$" (trunc ${length + 1} $slug) "" | trunc ${length} }}`,
    '{{ end }}',
  ].join('');
}

function fieldAccess(variable: string, fields: string, missingKey: MissingKey): string {
  if (missingKey === 'zero') return variable + fields;
  return fields
    .slice(1)
    .split('.')
    .reduce((receiver, name) => {
      // A capital may be a method or a struct's field, as in `$version.Major`.
      if (/^[A-Z]/.test(name)) return `${receiver}.${name}`;
      // Parentheses let a chain go on past a missing key; `index` of an empty list fails.
      if (missingKey === 'default') return `(${receiver}.${name})`;
      return `(index (values (pick ${receiver || '.'} "${name}")) 0)`;
    }, variable);
}

/** The key that a failure of `fieldAccess` was about, from Helm's message. */
export function missingKeyIn(message: string): string | undefined {
  return /"([^"]+)"\)\) 0>:\s+error calling index/.exec(message)?.[1];
}

/** The template for Helm. Argo CD's own functions become named templates, added to `definitions`. */
export function rewriteForHelm(
  template: string,
  missingKey: MissingKey,
  definitions: Map<string, string>,
): string {
  const call = (name: string, body: string): string => {
    definitions.set(name, body);
    return `include "${name}"`;
  };
  const rewriteToken = (token: string, ...match: unknown[]): string => {
    const groups = match.at(-1) as Record<string, string | undefined>;
    const { variable = '', fields, word, length = '50', isByWord = 'true' } = groups;
    if (fields !== undefined) return fieldAccess(variable, fields, missingKey);
    if (word === 'normalize') return call('argo-cd.normalize', `{{ ${NORMALIZED} }}`);
    if (word === undefined && token.startsWith('slugify')) {
      const body = slugifyDefinition(Number(length), isByWord === 'true');
      return call(`argo-cd.slugify-${length}-${isByWord}`, body);
    }
    if (NOT_IN_ARGO_CD.test(word ?? '')) {
      throw new InvalidApplicationSet(`Argo CD's templates have no function "${word}"`);
    }
    return token;
  };
  return template.replace(ACTION, (action, code?: string) => {
    if (code === undefined) return action;
    // A cluster's labels are a map of text, in which a missing key is empty.
    const lookups = code.replace(/\bindex(?= \.metadata\.(?:labels|annotations) ")/g, 'get');
    return `{{${lookups.replace(TOKEN, rewriteToken)}}}`;
  });
}
