import { resolve } from 'node:path';
import { readText } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { cached } from '@ws-shared/collections';

export interface SourceLine {
  number: number;
  text: string;
}

/** The lines around one line of a file; none if the file cannot be read or is not YAML. */
export type ExcerptReader = (file: string, line: number, around: number) => SourceLine[];

const MAX_LINE_LENGTH = 200;
const YAML_FILE = /(?:\.ya?ml|(?:^|\/)Kustomization)$/;
/** What charts' values call their secrets. */
const CREDENTIAL_KEY = /(?:password|token|api_?key|secret_?key|client_?secret)["']?\s*:/i;
/** Where Secrets and their generators keep values. ConfigMaps use the same keys. */
const PAYLOAD_KEY = /(?:^|[\s{,])["']?(?:data|stringData|literals)["']?\s*:/;
const MENTIONS_SECRET = /\bSecret\b|secretGenerator|stringData/;

/** Reports get uploaded and shared, so values that merely sit near a finding stay out of them. */
function hideSensitiveValues(lines: readonly string[]): string[] {
  const hasSecret = lines.some((line) => MENTIONS_SECRET.test(line));
  let keyColumn: number | undefined;
  return lines.map((line) => {
    const column = line.search(/\S/);
    if (column < 0) return line;
    const isInside =
      keyColumn !== undefined &&
      (column > keyColumn || (column === keyColumn && /^- /.test(line.slice(column))));
    if (isInside) return `${line.slice(0, column)}(hidden)`;
    if (line[column] === '#') return line;
    const key = (hasSecret ? PAYLOAD_KEY.exec(line) : null) ?? CREDENTIAL_KEY.exec(line);
    keyColumn = key ? line.search(/[^\s-]/) : undefined;
    if (key === null) return line;
    const end = key.index + key[0].length;
    return line.slice(end).trim() === '' ? line : `${line.slice(0, end)} (hidden)`;
  });
}

function readLines(root: string, file: string): string[] {
  if (!YAML_FILE.test(file)) return [];
  try {
    const text = readText(resolve(root, file), file);
    return hideSensitiveValues(text.trimEnd().split(/\r\n|\n|\r/));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

export function excerptReader(root: string): ExcerptReader {
  const files = new Map<string, string[]>();
  return (file, line, around) => {
    const lines = cached(files, file, () => readLines(root, file));
    if (line < 1 || line > lines.length) return [];
    const first = Math.max(1, line - around);
    return lines.slice(first - 1, line + around).map((text, index) => ({
      number: first + index,
      text: text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text,
    }));
  };
}
