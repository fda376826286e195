import {
  isRecord,
  isResource,
  parseYaml,
  resourceId,
  withoutByteOrderMarks,
} from '@ws-shared/manifests';
import { lineFinder, type LineFinder } from '@ws-shared/manifests/positions';
import { Refusal, type FieldPath, type Problem } from '@ws-shared/problems';
import { transformWithMiddlewares, type Change, type Environment } from './ingress.js';
import type { ManagedSettings } from './settings.js';
import { rewriteDocuments, rewriteItems, splitDocuments } from './documents.js';

export { splitDocuments };

export interface TransformedStream {
  text: string;
  /** Without the empty ones. */
  documents: unknown[];
  changes: (Change & { resource: string })[];
}

/** A KRM function's `ResourceList`, or the `List` that kubectl prints. */
function itemsOf(document: unknown): unknown[] | undefined {
  const isList = isRecord(document) && /^(?:Resource|Ingress)?List$/.test(String(document.kind));
  return isList && Array.isArray(document.items) ? document.items : undefined;
}

function rewritePiece(text: string, before: unknown[], after: unknown[]): string {
  if (after.every((document, index) => document === before[index])) return text;
  const old =
    after.length === 1 && itemsOf(before[0])?.length === itemsOf(after[0])?.length
      ? itemsOf(before[0])
      : undefined;
  const changed = [...(itemsOf(after[0]) ?? []).entries()].filter(
    ([at, item]) => item !== old?.[at],
  );
  return (old && rewriteItems(text, new Map(changed))) ?? rewriteDocuments(text, after);
}

/** Only managed Ingresses are written anew: the rest keeps its text. Refuses with every problem. */
export function transformStream(
  text: string,
  file: string,
  settings: ManagedSettings,
  environment: Environment = { values: {} },
): TransformedStream {
  if (text.includes('\r') && !text.includes('\n')) {
    const transformed = transformStream(text.replaceAll('\r', '\n'), file, settings, environment);
    return { ...transformed, text: transformed.text.replaceAll('\n', '\r') };
  }

  const result: TransformedStream = { text: '', documents: [], changes: [] };
  const problems: Problem[] = [];
  let firstLine = 1;
  for (const piece of splitDocuments(withoutByteOrderMarks(text))) {
    let lineOf: LineFinder | undefined;
    const transform = (
      value: unknown,
      document: number,
      at: FieldPath,
      added: unknown[],
    ): unknown => {
      const items = itemsOf(value);
      if (items) {
        const more: unknown[] = [];
        const next = items.map((item, index) =>
          transform(item, document, [...at, 'items', index], more),
        );
        const isSame = next.every((item, index) => item === items[index]);
        return isSame ? value : { ...(value as object), items: [...next, ...more] };
      }
      if (!isResource(value)) return value;
      const outcome = transformWithMiddlewares(value, settings, environment);
      const resource = resourceId(value);
      for (const { path = [], message, fix } of outcome.problems) {
        const line = firstLine - 1 + (lineOf ??= lineFinder(piece))([...at, ...path], document);
        problems.push({ file, line, path, message: `${message} (${resource})`, fix });
      }
      result.changes.push(...outcome.changes.map((change) => ({ resource, ...change })));
      added.push(...outcome.middlewares);
      return outcome.resource;
    };
    const before = parsePiece(piece, file, firstLine);
    const added: unknown[] = [];
    const after = [
      ...before.map((document, index) => transform(document, index, [], added)),
      ...added,
    ];
    result.text += rewritePiece(piece, before, after);
    result.documents.push(...after.filter((document) => document !== null));
    firstLine += piece.split('\n').length - 1;
  }
  if (problems.length > 0) throw new Refusal(problems);
  return result;
}

function parsePiece(piece: string, file: string, firstLine: number): unknown[] {
  try {
    return parseYaml(piece, file);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(
      error.problems.map((problem) => ({ ...problem, line: (problem.line ?? 1) + firstLine - 1 })),
    );
  }
}
