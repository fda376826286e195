import type { FieldPath, Problem } from '@ws-shared/problems';
import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments } from 'yaml';
import { withoutByteOrderMarks } from './parse.js';

/**
 * Gives the line of a field, or of its nearest ancestor that is written in the file. `document` is
 * an index into `parseYaml`'s result; by default it is the first document that is not empty.
 */
export type LineFinder = (path: FieldPath, document?: number) => number;

/** Parsing with positions is several times slower, so it is kept for when a line is needed. */
export function lineFinder(text: string): LineFinder {
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(withoutByteOrderMarks(text), {
    lineCounter,
    uniqueKeys: false,
  });
  const firstFilled = documents.findIndex(({ contents }) => isMap(contents) || isSeq(contents));

  return (path, index = firstFilled) => {
    const document = documents[index];
    if (document === undefined) return 1;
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
    return lineCounter.linePos(offset).line;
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
