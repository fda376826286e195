import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { isMap, isNode, isSeq, parseDocument, visit, type Node } from 'yaml';

/** Cuts a stream before each `---`, which no scalar may have at the start of a line. Joins back exactly. */
export function splitDocuments(text: string): string[] {
  // Directives belong to the document that follows them.
  return text.split(/(?<=\n)(?<!^%.*\r?\n)(?=(?:%.*\r?\n)*---(?:\s|$))/m);
}

/** The marker and the comments that open a document, such as Helm's `# Source:`. */
function headerOf(text: string): string {
  const header = /^(?:(?:%.*|(?:---)?[ \t]*(?:#.*)?)\r?\n)*/.exec(text)?.[0] ?? '';
  return text.startsWith('---', header.length) ? `${header}---\n` : header;
}

/** The text of a piece of a stream, with new content. */
export function rewriteDocuments(text: string, documents: readonly unknown[]): string {
  return headerOf(text) + toYamlStream(documents);
}

function hasAnchor(node: Node): boolean {
  let found = false;
  visit(node, { Node: (_, { anchor }) => void (found ||= anchor !== undefined) });
  return found;
}

/**
 * Replaces some items of a list and keeps the text of the rest. Undefined if an anchor may tie one
 * of them to another.
 */
export function rewriteItems(text: string, items: Map<number, unknown>): string | undefined {
  const list = parseDocument(text).get('items', true);
  if (!isSeq(list)) return undefined;
  const parts: string[] = [];
  let copied = 0;
  for (const [index, item] of items) {
    const node = list.items[index];
    if (!isNode(node) || !node.range || hasAnchor(node)) return undefined;
    const [start, end] = node.range;
    const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
    const written =
      isMap(node) && node.flow
        ? JSON.stringify(item)
        : toYaml(item).trimEnd().replaceAll('\n', `\n${indent}`);
    parts.push(text.slice(copied, start), written);
    copied = start + text.slice(start, end).trimEnd().length;
  }
  return parts.join('') + text.slice(copied);
}
