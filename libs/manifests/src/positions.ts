import type { FieldPath, Problem } from '@ws-shared/problems';
import { isAlias, isCollection, isMap, isNode, isScalar, isSeq } from 'yaml';
import { LineCounter, parseAllDocuments, type Document } from 'yaml';
import { splitDocuments, withoutByteOrderMarks } from './parse.js';

/**
 * Gives the line of a field, or of its nearest ancestor that is written in the file. `document` is
 * an index into `parseYaml`'s result; by default it is the first document that is not empty.
 */
export type LineFinder = (path: FieldPath, document?: number) => number;

/** A document, and the line of each of its offsets. */
interface Positioned {
  document: Document.Parsed;
  lineAt: (offset: number) => number;
}

/** For each piece of a text, how many lines come before it. */
function countLines(pieces: readonly string[]): number[] {
  let count = 0;
  return pieces.map((piece) => {
    const above = count;
    for (let at = piece.indexOf('\n'); at >= 0; at = piece.indexOf('\n', at + 1)) count++;
    return above;
  });
}

/** Gives a stream's documents by their index. Each is parsed when it is first asked for. */
function documentFinder(text: string): (index: number) => Positioned | undefined {
  // After a `...`, a document may start without a `---`.
  const pieces = /^\.\.\./m.test(text) ? [text] : splitDocuments(text);
  const parsed: Positioned[][] = [];
  let linesAbove: number[] | undefined;
  const parse = (at: number): Positioned[] => {
    const lineCounter = new LineCounter();
    const above = at > 0 ? ((linesAbove ??= countLines(pieces))[at] ?? 0) : 0;
    const lineAt = (offset: number): number => above + lineCounter.linePos(offset).line;
    const documents = parseAllDocuments(pieces[at] ?? '', { lineCounter, uniqueKeys: false });
    return [...documents].map((document) => ({ document, lineAt }));
  };
  // Every piece but the first is one document. The first is none if it has only comments.
  const inFirst = pieces.length === 1 ? Infinity : Number(/^[ \t]*[^\s#]/m.test(pieces[0] ?? ''));
  return (index) => {
    const [at, within] = index < inFirst ? [0, index] : [index - inFirst + 1, 0];
    return (parsed[at] ??= parse(at))[within];
  };
}

/** Parsing with positions is several times slower, so it is kept for when a line is needed. */
export function lineFinder(text: string): LineFinder {
  const documentAt = documentFinder(withoutByteOrderMarks(text));
  const firstFilled = (): number => {
    for (let index = 0; ; index++) {
      const { document } = documentAt(index) ?? {};
      if (!document || isCollection(document.contents)) return index;
    }
  };

  return (path, index = firstFilled()) => {
    const found = documentAt(index);
    if (found === undefined) return 1;
    const { document, lineAt } = found;
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(document);
      let marker: unknown;
      if (isMap(node)) {
        const pair = node.items.find(({ key }) => isScalar(key) && `${key.value}` === `${step}`);
        [marker, node] = [pair?.key, pair?.value];
      } else if (isSeq(node)) {
        marker = node = node.items[Number(step)];
      }
      if (!isNode(marker) || !marker.range) break;
      offset = marker.range[0];
    }
    return lineAt(offset);
  };
}

/** Adds the file and line to problems that have only a field path. */
export function locateProblems(
  problems: readonly Problem[],
  text: string,
  file: string,
): Problem[] {
  const lineOf = lineFinder(text);
  return problems.map((problem) => ({ file, line: lineOf(problem.path ?? []), ...problem }));
}
