import { isRecord } from '@ws-shared/manifests';
import { Document, isCollection, isMap, isSeq, visit, type Node } from 'yaml';

/** How a file is written, so that what is added to it looks the same. */
export interface Style {
  lineEnd: string;
  indent: number;
  /** Whether a list's dashes are indented under its key. */
  indentSeq: boolean;
  json: boolean;
}

export function detectLineEnd(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

export function isBlock(node: unknown): boolean {
  return isCollection(node) && !node.flow;
}

/** The column of a block map's keys or a block list's dashes. */
export function columnOf({ srcToken }: Node): number {
  return srcToken && 'indent' in srcToken ? srcToken.indent : 0;
}

export function detectStyle(text: string, document?: Document): Style {
  let mapIndent: number | undefined;
  let seqIndent: number | undefined;
  visit(document ?? null, {
    Map(_, map) {
      for (const { value } of map.items) {
        if (!isBlock(value)) continue;
        if (isMap(value)) mapIndent ??= columnOf(value) - columnOf(map);
        if (isSeq(value)) seqIndent ??= columnOf(value) - columnOf(map);
      }
    },
  });
  return {
    lineEnd: detectLineEnd(text),
    indent: Math.max(2, mapIndent ?? seqIndent ?? 2),
    indentSeq: seqIndent !== 0,
    json: /^\s*\{\s*["}]/.test(text),
  };
}

/** Text that reads back from a `|` block whatever its column and whatever follows it. */
const PLAIN_LINES = /^\S[^\r]*\S\n?$/;

/** A value as lines that start at a column, without a final line end. */
export function blockText(value: unknown, column: number, style: Style): string {
  const options = {
    indent: style.indent,
    indentSeq: style.indentSeq,
    lineWidth: 0,
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
    compat: 'yaml-1.1',
  };
  const document = new Document(value, options);
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value !== 'string' || !node.value.includes('\n')) return;
      node.type = PLAIN_LINES.test(node.value) ? 'BLOCK_LITERAL' : 'QUOTE_DOUBLE';
    },
  });
  const lines = document.toString(options).trimEnd().split('\n');
  return lines.map((line) => line && ' '.repeat(column) + line).join(style.lineEnd);
}

const SAFE_UNQUOTED = /^(?!(?:y|n|yes|no|on|off|true|false|null)$)(?:[a-z/]|\.\.?\/)[\w./-]*$/i;

/** A value as one line that is valid anywhere, also inside brackets. */
export function flowText(value: unknown, style: Style): string {
  if (Array.isArray(value)) return `[${value.map((item) => flowText(item, style)).join(', ')}]`;
  if (isRecord(value)) {
    const pairs = Object.entries(value).map(([key, field]) => flowPair(key, field, style));
    return pairs.length === 0 ? '{}' : `{ ${pairs.join(', ')} }`;
  }
  const plain = typeof value === 'string' && !style.json && SAFE_UNQUOTED.test(value);
  return plain ? value : JSON.stringify(value);
}

export function flowPair(key: string, value: unknown, style: Style): string {
  return `${flowText(key, style)}: ${flowText(value, style)}`;
}
