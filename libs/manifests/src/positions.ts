import type { FieldPath, Problem } from '@ws-shared/problems';
import { loadAll, YAMLException, type EventType, type State } from 'js-yaml';
import { splitDocuments, withoutByteOrderMarks } from './parse.js';
import { SCHEMAS } from './schemas.js';

/**
 * Gives the line of a field, or of its nearest ancestor that is written in the file. `document` is
 * an index into `parseYaml`'s result; by default it is the first document that is not empty.
 */
export type LineFinder = (path: FieldPath, document?: number) => number;

/** A value as the parser reports it. Lines count from 0. */
interface Parsed {
  line: number;
  start: number;
  children: Parsed[];
  value?: unknown;
  /** Its text, if it is a key. */
  key?: string;
}

/** The line of a key or an item, and the value there. */
type Member = Pick<Parsed, 'line' | 'value'>;

/** The members of each map and list. An alias gives its anchor's object, and so its anchor's lines. */
const members = new WeakMap<object, Map<string, Member>>();

const isCollection = (value: unknown): value is object =>
  typeof value === 'object' && value !== null;

function membersOf({ value, children }: Parsed): Map<string, Member> {
  const found = new Map<string, Member>();
  if (Array.isArray(value)) {
    const items = children.filter((_, at) => children[at - 1]?.key === undefined);
    // The parser reports nothing of an item that is only a hyphen.
    value.forEach((item, index) => {
      if (items[0] && (item !== null || items[0].value === null))
        found.set(`${index}`, items.shift() as Parsed);
    });
    return found;
  }
  children.forEach(({ key, line, value: name }, at) => {
    // No path leads through a key that is itself a map or a list.
    if (key === undefined || isCollection(name)) return;
    // A key such as `on` is text in one dialect of YAML and a boolean in another.
    for (const step of [key, String(name)])
      found.set(step, { line, value: children[at + 1]?.value });
  });
  return found;
}

const COLON = /[ \t]*:/y;

/** The documents of a text. One that does not parse has only its first line. */
function documentsIn(text: string): Parsed[] {
  const open: Parsed[] = [{ line: 0, start: 0, children: [] }];
  const listener = (event: EventType, { line, position, input, result }: State): void => {
    if (event === 'open') {
      const node = { line, start: position, children: [] };
      open.at(-1)?.children.push(node);
      open.push(node);
      return;
    }
    const node = Object.assign(open.pop() as Parsed, { value: result as unknown });
    COLON.lastIndex = position;
    // The colon of a key that is written after a `?` is on another line, if there is one.
    if (COLON.test(input) || input[node.start - 1] === '?')
      node.key = input.slice(node.start, position).trim();
    if (isCollection(node.value) && !members.has(node.value))
      members.set(node.value, membersOf(node));
    node.children = [];
  };
  try {
    loadAll(text, null, { schema: SCHEMAS.kubernetes, json: true, listener });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
  }
  return open[0]?.children ?? [];
}

/** Gives a stream's documents by their index. Each is parsed when it is first asked for. */
function documentFinder(text: string): (index: number) => (Member & { above: number }) | undefined {
  // After a `...`, a document may start without a `---`.
  const pieces = /^\.\.\./m.test(text) ? [text] : splitDocuments(text);
  let lines = 0;
  const linesAbove = pieces.map(
    (_, at) => (lines += (pieces[at - 1] ?? '').split('\n').length - 1),
  );
  // Every piece but the first is one document. The first is none if it has only comments.
  const inFirst = pieces.length === 1 ? Infinity : Number(/^[ \t]*[^\s#]/m.test(pieces[0] ?? ''));
  const parsed: Parsed[][] = [];
  return (index) => {
    const [at, within] = index < inFirst ? [0, index] : [index - inFirst + 1, 0];
    if (at >= pieces.length) return undefined;
    const document = (parsed[at] ??= documentsIn(pieces[at] ?? ''))[within];
    return document && { ...document, above: linesAbove[at] ?? 0 };
  };
}

/** Only a text of which a line is needed is parsed with its positions, since that is slower. */
export function lineFinder(text: string): LineFinder {
  const documentAt = documentFinder(withoutByteOrderMarks(text));
  const firstFilled = (): number => {
    let index = 0;
    while (documentAt(index)?.value === null) index++;
    return index;
  };
  return (path, index = firstFilled()) => {
    const document = documentAt(index);
    let member: Member = document ?? { line: 0 };
    for (const step of path) {
      const next = members.get(member.value as object)?.get(`${step}`);
      if (next === undefined) break;
      member = next;
    }
    return (document?.above ?? 0) + member.line + 1;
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
