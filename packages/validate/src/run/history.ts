import { field } from '@ws-shared/manifests';
import { pairUp } from '../revisions/pairing.js';
import { resourceAt, type Fault, type Where } from './faults.js';

/** A fault at one of its places. A fault is new if it has reached a new place. */
interface Occurrence {
  fault: Fault;
  where: Where;
  /** The rule's own name for it, which then tells it apart in place of the message and the value. */
  instance?: string;
}

function occurrences(faults: readonly Fault[]): Occurrence[] {
  return faults.flatMap((fault) =>
    [fault.where, ...(fault.alsoAt ?? [])].flatMap(
      (where): Occurrence[] =>
        fault.instances?.map((instance) => ({ fault, where, instance })) ?? [{ fault, where }],
    ),
  );
}

/** The field and its value, without the positions in lists that an edit nearby would shift. */
function faultyValue({ fault, where }: Occurrence): unknown {
  if (!('subject' in where)) return fault.unit ? [fault.unit.path, where.file] : fault.message;
  const { subject, path, part } = where;
  const value = field(subject.resource, ...path);
  const item = typeof part === 'number' ? String(value).split(',')[part]?.trim() : value;
  return [path.filter((step) => typeof step === 'string'), item];
}

function keyedBy(details: (occurrence: Occurrence) => unknown[]): (one: Occurrence) => string {
  return (one) => JSON.stringify([one.fault.rule, resourceAt(one.where), ...details(one)]);
}

function cluster({ unit }: Fault): string | undefined {
  return unit?.destination.cluster ?? unit?.path;
}

/**
 * Tells the faults that a change brings from those that it finds. A fault stays the same one when its
 * line moves, its object moves within the cluster, or its message is worded otherwise.
 */
export function compareFaults(
  before: readonly Fault[],
  after: readonly Fault[],
): { added: Set<Fault>; mended: Fault[] } {
  const pairs = pairUp(
    occurrences(before),
    occurrences(after),
    keyedBy(({ fault, instance }) => [fault.unit?.id, instance ?? fault.message]),
    keyedBy(({ fault, instance }) => [cluster(fault), instance ?? fault.message]),
    keyedBy((one) => [cluster(one.fault), one.instance ?? faultyValue(one)]),
  );
  const added = new Set<Fault>();
  const kept = new Set<Fault>();
  for (const { before: old, after: now } of pairs) {
    if (now === null) continue;
    const isGraver = old?.fault.severity === 'warning' && now.fault.severity === 'error';
    if (old === null || isGraver) added.add(now.fault);
    if (old !== null) kept.add(old.fault);
  }
  return { added, mended: before.filter((fault) => !kept.has(fault)) };
}
