import { parseYaml } from '@ws-shared/manifests';
import { UserError, type FieldPath, type Problem } from '@ws-shared/problems';
import { once, type Answers } from '../engine/reads.js';
import type { Graph, Inputs, Reference } from '../graph/index.js';

/** No text without both an anchor and an alias can expand. */
const mayExpand = (text: string): boolean => /&[\w-]+\s/.test(text) && /\*[\w-]/.test(text);
const PAST_A_LIMIT = /its aliases/;

/** The fields of kustomizations and of plugins' settings whose text kustomize reads as YAML. */
const INLINE_YAML = /^(?:patch|jsonOp|paths|generators|transformers|validators)/i;

/** Whether anything else is a fault is for kustomize to say. */
function pastALimit(error: unknown): Problem[] {
  if (!(error instanceof UserError)) return [];
  return error.problems.filter(({ message }) => PAST_A_LIMIT.test(message));
}

function inlineProblems(value: unknown, file: string, path: FieldPath = []): Problem[] {
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value).flatMap(([key, item]) =>
      inlineProblems(item, file, [...path, key]),
    );
  }
  if (typeof value !== 'string' || !INLINE_YAML.test(`${path[0]}`)) return [];
  try {
    const documents = mayExpand(value) ? parseYaml(value, file) : [];
    return documents
      .flatMap((document) => inlineProblems(document, file))
      .map((problem) => ({ ...problem, path }));
  } catch (error) {
    return pastALimit(error).map((problem) => ({ ...problem, path }));
  }
}

async function fileProblems({ disk }: Graph, { path, role }: Reference): Promise<Problem[]> {
  const { type, bytes } = disk.file(path);
  if (type === 'special') {
    return [{ file: path, message: 'is not a regular file', fix: 'Replace it with one.' }];
  }
  if (type !== 'file' || (role === 'data' && bytes)) return [];
  try {
    const text = disk.readText(path);
    if (!mayExpand(text)) return [];
    const { lineFinder } = await import('@ws-shared/manifests/positions');
    return parseYaml(text, path).flatMap((document, index) =>
      inlineProblems(document, path).map(({ path: field = [], ...problem }) => ({
        ...problem,
        line: lineFinder(text)(field, index),
      })),
    );
  } catch (error) {
    // A file without bytes is too large, or may not be read.
    return !bytes && error instanceof UserError ? [...error.problems] : pastALimit(error);
  }
}

/** Finds input that cannot be read, or on which kustomize would hang or run out of memory. Each file is read once. */
export function preflight(graph: Graph): (inputs: Inputs) => Promise<Problem[]> {
  const seen: Answers<string, Promise<Problem[]>> = new Map();
  const check = (file: Reference): Promise<Problem[]> =>
    once(seen, file.path, () => fileProblems(graph, file));
  return async ({ files }) => (await Promise.all(files.map(check))).flat();
}
