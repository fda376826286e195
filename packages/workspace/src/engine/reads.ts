// What each piece of work has read of the outside. A read counts for the work that is under way,
// and for all that later use that work's result.
import { AsyncLocalStorage } from 'node:async_hooks';
import { cached } from '@ws-shared/collections';

/** Looks at the outside as they are stored: each question with its arguments, and without any answer. */
export type Looks = [question: string, ...arguments: string[]][];

export class Reads {
  /** The looks that the work took itself, each as its question and then its argument. */
  taken: string[] | undefined;
  /** The reads of the work whose results it used. */
  parts: Set<Reads> | undefined;

  /** A result may be kept only under its own observer's looks. `stored` are those of a stored result. */
  constructor(
    public observer?: object,
    readonly stored?: Looks,
    public isVolatile = false,
  ) {}
}

const underWay = new AsyncLocalStorage<Reads>();

export function noteLook(observer: object, question: string, argument: string): void {
  const reads = underWay.getStore();
  if (reads === undefined) return;
  if ((reads.observer ??= observer) !== observer) reads.isVolatile = true;
  (reads.taken ??= []).push(question, argument);
}

export function noteReads(part: Reads): void {
  const reads = underWay.getStore();
  if (reads) (reads.parts ??= new Set()).add(part);
}

/** Says that the work under way may give another result next time, whatever its looks show. */
export function noteVolatile(): void {
  const reads = underWay.getStore();
  if (reads) reads.isVolatile = true;
}

/** Runs work whose reads go into `reads`, and count for the work under way too. */
export function reading<Result>(reads: Reads, work: () => Result): Result {
  noteReads(reads);
  return underWay.run(reads, work);
}

/**
 * Work that is done when it is first needed. Its reads count for the work that is under way now, and
 * not for whoever asks, so a query that uses the value must have it in its key.
 */
export function deferred<Value>(work: () => Value): () => Value {
  const reads = new Reads();
  noteReads(reads);
  let made: { value: Value } | undefined;
  return () => (made ??= { value: underWay.run(reads, work) }).value;
}

/** Runs work whose reads count for nobody, because the key of the query under way decides its result. */
export function coveredByKey<Result>(work: () => Result): Result {
  return underWay.run(new Reads(), work);
}

/** The arguments of each question behind a result. Undefined if a part is volatile or another observer's. */
export function looksBehind(result: Reads, own: object): Map<string, Set<string>> | undefined {
  const [found, asked] = [new Set([result]), new Map<string, Set<string>>()];
  const argumentsOf = (question: string): Set<string> =>
    asked.get(question) ?? cached(asked, question, () => new Set());
  for (const { isVolatile, observer = own, taken = [], stored = [], parts = [] } of found) {
    if (isVolatile || observer !== own) return undefined;
    for (let at = 0; at < taken.length; at += 2)
      argumentsOf(taken[at] as string).add(taken[at + 1] as string);
    for (const look of stored) {
      const all = argumentsOf(look[0]);
      for (let at = 1; at < look.length; at++) all.add(look[at] as string);
    }
    for (const part of parts) found.add(part);
  }
  return asked;
}

interface Answered<Value> {
  reads: Reads;
  value: Value;
}

/** The results of one query in one run, by key. */
export type Answers<Key, Value> = Map<Key, Answered<Value>>;

/**
 * Works out a value once for each key. Unlike a plain memo, it passes on what the work has read to
 * everyone who asks, so that no stored result misses a file.
 */
export function once<Key, Value>(
  answers: Pick<Answers<Key, Value>, 'get'> & { set(key: Key, answer: Answered<Value>): unknown },
  key: Key,
  work: () => NoInfer<Value>,
): Value {
  const known = answers.get(key);
  if (known) {
    noteReads(known.reads);
    return known.value;
  }
  const reads = new Reads();
  const value = reading(reads, work);
  answers.set(key, { reads, value });
  return value;
}

/** `once` for a function of an object, which must not change afterwards. */
export function onceFor<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const answers = new WeakMap<Key, Answered<Value>>();
  return (key) => once(answers, key, () => work(key));
}
