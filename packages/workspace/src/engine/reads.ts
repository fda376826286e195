// What each piece of work has read of the outside. A read counts for the work that is under way,
// and for all that later use that work's result.
import { AsyncLocalStorage } from 'node:async_hooks';

/** Looks at the outside as they are stored: each question with its arguments, and without any answer. */
export type Looks = [question: string, ...arguments: string[]][];

/** One look, or all the looks that a stored result rests on. */
export interface Leaf {
  readonly looks: Looks;
  /** The observer that took the looks. A result may be kept only under its own observer's leaves. */
  readonly observer: object;
}

export class Reads {
  readonly direct = new Set<Leaf | Reads>();
  isVolatile = false;
}

const underWay = new AsyncLocalStorage<Reads>();

export function noteRead(read: Leaf | Reads): void {
  underWay.getStore()?.direct.add(read);
}

/** Says that the work under way may give another result next time, whatever its leaves say. */
export function noteVolatile(): void {
  const reads = underWay.getStore();
  if (reads) reads.isVolatile = true;
}

/** Runs work whose reads go into `reads`, and count for the work under way too. */
export function reading<Result>(reads: Reads, work: () => Result): Result {
  noteRead(reads);
  return underWay.run(reads, work);
}

/**
 * Work that is done when it is first needed. Its reads count for the work that is under way now, and
 * not for whoever asks, so a query that uses the value must have it in its key.
 */
export function deferred<Value>(work: () => Value): () => Value {
  const reads = new Reads();
  noteRead(reads);
  let made: { value: Value } | undefined;
  return () => (made ??= { value: underWay.run(reads, work) }).value;
}

/** Runs work whose reads count for nobody, because the key of the query under way decides its result. */
export function coveredByKey<Result>(work: () => Result): Result {
  return underWay.run(new Reads(), work);
}

/** Every leaf behind a result. Undefined if any part of it is volatile. */
export function leavesOf(reads: Reads): Leaf[] | undefined {
  const found = new Set<Leaf | Reads>([reads]);
  const leaves: Leaf[] = [];
  for (const one of found) {
    if (!(one instanceof Reads)) leaves.push(one);
    else if (one.isVolatile) return undefined;
    else for (const part of one.direct) found.add(part);
  }
  return leaves;
}

export interface Answered<Value> {
  reads: Leaf | Reads;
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
    noteRead(known.reads);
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
