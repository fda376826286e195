import { splitSecretLines, type SplitLine } from './lines.js';
import { hideLogins, MASK } from './policy.js';

/** A file that a build reads. */
export interface SourceFile {
  /** Absolute. */
  path: string;
  text: string;
  /** True for what a `secretGenerator` reads: all of it is secret. */
  isSecret?: boolean;
}

/** Where a build may have got secret values from, besides the Secrets in its output. */
export interface SecretOrigins {
  /** Its files: a Secret that only feeds a replacement may be left out of the output. */
  sources?: readonly SourceFile[];
  /** The secret values that its deployers give it, as Flux does for `valuesFrom`. */
  handedOn?: readonly string[];
}

/** Shorter words are too common to be told from a message's own. */
const MIN_WORD_LENGTH = 4;
const WORD = /[\p{L}\p{N}_+-]+/gu;
const CUT_WORD = /[\p{L}\p{N}_+-]{4,}(?=…|\.{3})/gu;

function readSources(files: readonly SourceFile[], chartValues: boolean): SplitLine[] {
  return files.flatMap(({ text, isSecret }) => {
    // kustomize also reads a document in UTF-16 that follows one in UTF-8.
    const lines = text.replaceAll('\0', '').split(/\r\n|\n|\r/);
    return isSecret
      ? lines.map((secret) => ({ shown: '', secret }))
      : splitSecretLines(lines, { chartValues });
  });
}

function fromBase64(text: string): string[] {
  if (!/^[A-Za-z\d+/]{8,}={0,2}$/.test(text)) return [];
  const decoded = Buffer.from(text, 'base64').toString();
  return decoded.includes('\uFFFD') ? [] : [decoded.trim()];
}

/** The value of a line such as `key: "value"`, `- KEY=value` or `KEY=value`. */
function valueIn(secret: string): string {
  const unquote = (text: string): string => text.trim().replace(/^(["'])(.*)\1,?$/, '$2');
  const text = unquote(secret.trim().replace(/^- /, ''));
  return unquote(text.replace(/^["']?[\w./-]+["']?(?::\s|=(?!=*$))/, ''));
}

/** The Secret values that the files spell and that they spell nowhere in the open. */
export function valuesWrittenIn(files: readonly SourceFile[]): string[] {
  const lines = readSources(files, false);
  const open = lines.map(({ shown }) => shown).join('\n');
  return lines
    .map(({ secret }) => valueIn(secret))
    .flatMap((value) => [value, ...fromBase64(value)])
    .filter((value) => !open.includes(value));
}

/** What kustomize, Helm and their YAML libraries print of the input that they choke on. */
const DUMPS: [RegExp, string][] = [
  [/line \[[\d ]*\] has invalid utf8 bytes[^]*/, 'a line is not UTF-8 text'],
  [/map\[(?:string|interface \{\})\]interface \{\}\{(?:[^]*\}(?=: )|[^]*)/, MASK],
  [/\[(?:\d{1,3} ){3,}\d{1,3}\]|\[\]byte\{[^}]*\}?/g, MASK],
  [/(unknown anchor )'[^']*'/g, `$1${MASK}`],
  [/(cannot (?:decode|unmarshal) !\S+ )`[^`]*`/g, `$1${MASK}`],
];

/**
 * Takes a word out of a program's complaint if the files spell it in a secret place, or a value
 * that was handed on has it, and the files spell it nowhere else.
 */
export function hideQuotedSecrets(
  complaint: string,
  { sources: files = [], handedOn = [] }: SecretOrigins,
): string {
  const lines = readSources(files, true);
  const wordsOf = (texts: string[]): string[] => texts.flatMap((text) => text.match(WORD) ?? []);
  const open = new Set(wordsOf([...lines.map(({ shown }) => shown), ...files.map((f) => f.path)]));
  const secrets = lines.map(({ secret }) => secret).filter((secret) => secret.trim() !== '');
  // A comment's words are prose. Only its quotation as a whole is taken out.
  const comments = secrets.filter((secret) => /^\s*#.{8}/.test(secret));
  const values = secrets.filter((secret) => !/^\s*#/.test(secret)).map(valueIn);
  const words = new Set(
    wordsOf([...handedOn, ...values, ...values.flatMap(fromBase64)]).filter(
      (word) => word.length >= MIN_WORD_LENGTH && !open.has(word),
    ),
  );
  const longWords = [...words].filter((word) => word.length >= 2 * MIN_WORD_LENGTH);
  const isSecret = (word: string): boolean =>
    words.has(word) || (!open.has(word) && longWords.some((long) => word.includes(long)));

  let text = hideLogins(complaint);
  for (const [dump, replacement] of DUMPS) text = text.replace(dump, replacement);
  for (const comment of comments) text = text.replaceAll(comment.trim(), MASK);
  return (
    text
      .replace(/[A-Za-z\d+/]{8,}={0,2}/g, (run) =>
        wordsOf(fromBase64(run)).some(isSecret) ? MASK : run,
      )
      // A message that was cut short may end in the start of one.
      .replace(CUT_WORD, (start) =>
        longWords.some((long) => long.startsWith(start)) ? MASK : start,
      )
      .replace(WORD, (word) => (isSecret(word) ? MASK : word))
  );
}
