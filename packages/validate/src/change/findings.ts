import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '@ws-shared/collections';
import { field, resourceId } from '@ws-shared/manifests';
import { routesOf, urlOf } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Finding, Where } from '@ws-shared/rules';
import type { Unit } from '@ws-shared/workspace';
import { pairUp } from './pairing.js';
import { resourceAt, unitOf } from '../run/findings.js';
import type { Sides } from './change.js';

/** A finding at one of its places. A finding is new if it has reached a new place. */
interface Occurrence {
  finding: Finding;
  where: Where;
  /** The rule's own name for it, which then tells it apart in place of the message and the value. */
  instance?: string;
}

function occurrences(findings: readonly Finding[]): Occurrence[] {
  return findings.flatMap((finding) =>
    [finding.where, ...(finding.alsoAt ?? [])].flatMap(
      (where): Occurrence[] =>
        finding.instances?.map((instance) => ({ finding, where, instance })) ?? [
          { finding, where },
        ],
    ),
  );
}

/** The field and its value, without the positions in lists that an edit nearby would shift. */
function faultyValue({ finding, where }: Occurrence, unit?: Unit): unknown {
  if (!('subject' in where)) return unit ? [unit.path, where.file] : finding.message;
  const { subject, path, part } = where;
  const value = field(subject.resource, ...path);
  const item = typeof part === 'number' ? String(value).split(',')[part]?.trim() : value;
  return [path.filter((step) => typeof step === 'string'), item];
}

function keyedBy(details: (occurrence: Occurrence) => unknown[]): (one: Occurrence) => string {
  return (one) => JSON.stringify([one.finding.rule, resourceAt(one.where), ...details(one)]);
}

/**
 * Tells the findings that a change brings from those that it finds. A finding stays the same one when its
 * line moves, its object moves within the cluster, or its message is worded otherwise.
 */
export function compareFindings(
  before: readonly Finding[],
  after: readonly Finding[],
  unitWith: (finding: Finding) => Unit | undefined,
): { added: Set<Finding>; mended: Finding[] } {
  const cluster = (finding: Finding): string | undefined => {
    const unit = unitWith(finding);
    return unit?.destination.cluster ?? unit?.path;
  };
  const pairs = pairUp(
    occurrences(before),
    occurrences(after),
    keyedBy(({ finding, instance }) => [finding.unit, instance ?? finding.message]),
    keyedBy(({ finding, instance }) => [cluster(finding), instance ?? finding.message]),
    keyedBy((one) => [
      cluster(one.finding),
      one.instance ?? faultyValue(one, unitWith(one.finding)),
    ]),
  );
  const added = new Set<Finding>();
  const kept = new Set<Finding>();
  for (const { before: old, after: now } of pairs) {
    if (now === null) continue;
    const isGraver = old?.finding.severity === 'warning' && now.finding.severity === 'error';
    const isIgnoredOnOneSide = !old?.finding.ignored !== !now.finding.ignored;
    if (old === null || isGraver || isIgnoredOnOneSide) added.add(now.finding);
    if (old !== null) kept.add(old.finding);
  }
  return { added, mended: before.filter((finding) => !kept.has(finding)) };
}

/** Compares what the two sides of a change say. */
export function compareSides(
  { before, after }: Sides,
  old: readonly Finding[],
  now: readonly Finding[],
): ReturnType<typeof compareFindings> {
  const atBase = new Set(old);
  return compareFindings(old, now, (one) => unitOf(atBase.has(one) ? before : after, one));
}

/**
 * Most rules pass over a route that is not served. So a finding is only masked, and not mended, if its
 * field is as it was and the change takes down a route of its host.
 */
export function withoutMasked(
  gone: readonly Finding[],
  added: ReadonlySet<Finding>,
  snapshots: readonly Snapshot[],
): readonly Finding[] {
  if (gone.length === 0) return gone;
  const outages = [...added].flatMap(({ takesDown = [] }) => takesDown);
  const masks = snapshots.flatMap((snapshot) => {
    const units = new Set(snapshot.units);
    const urls = new Set(
      outages.flatMap(({ subject, url }) => (units.has(subject.unit) ? url : [])),
    );
    if (urls.size === 0) return [];
    const routes = routesOf(snapshot);
    const hosts = new Set(routes.flatMap((route) => (urls.has(urlOf(route)) ? route.host : [])));
    const onHosts = new Set(
      routes.flatMap(({ host, deployed }) => (hosts.has(host) ? deployed : [])),
    );
    const objects = groupBy(
      snapshot.resources,
      ({ unit, resource }) => unit + resourceId(resource),
    );
    return ({ where, takesDown = [] }: Finding): boolean => {
      if (!('subject' in where)) return false;
      const { subject, path } = where;
      const [now] = objects.get(subject.unit + resourceId(subject.resource)) ?? [];
      return (
        now !== undefined &&
        (onHosts.has(now) || takesDown.some(({ url }) => urls.has(url))) &&
        isDeepStrictEqual(field(now.resource, ...path), field(subject.resource, ...path))
      );
    };
  });
  return gone.filter((finding) => !masks.some((isMasked) => isMasked(finding)));
}
