import type { Resource } from '@ws-shared/manifests';
import type { Place } from '@ws-shared/routing';
import { snapshotOf, type Deployed } from '@ws-shared/routing/snapshot';
import {
  conflictKeys,
  checkSnapshot,
  RULES,
  type RuleSettings,
  type Finding,
} from '@ws-shared/rules';
import type { ReviewedKind } from '../cluster/kinds.js';
import type { KnownRoutes } from './known-routes.js';
import { byMessage, byValue, newFindings } from './novelty.js';

export interface Policy {
  /** Default: Ingress alone. */
  kinds?: readonly ReviewedKind[];
  settings?: RuleSettings;
  warnOnly?: boolean;
}

export interface Change {
  object: Resource;
  /** Present for an update. */
  oldObject?: Resource;
}

export interface ReviewedFinding extends Finding<Place> {
  /** False if the object had this fault before the change. */
  isNew: boolean;
}

// The rules that `conflictKeys` speaks for. Any other sees the object alone.
const CONFLICT_RULES = RULES.filter(({ id }) =>
  ['duplicate-route', 'tls-secret-conflict'].includes(id),
);
// Each group of rivals costs a pass over the object's claims. This bounds their product.
const CLAIM_BUDGET = 256;

// These ask whether another certificate or route serves the host, and here an object is seen alone.
const SETTINGS: RuleSettings = {
  'certificate-not-issued': 'warning',
  'host-without-paths': 'off',
  'tls-on-plain-entrypoint': 'off',
};

function findingsOn(resource: Resource, rivals: Resource[], policy: Policy): Finding<Place>[] {
  const settings = { ...SETTINGS, ...policy.settings };
  const snapshot = snapshotOf([resource, ...rivals]);
  const rules = rivals.length > 0 ? CONFLICT_RULES : RULES;
  const reportOn = (subject: Deployed): boolean => subject === snapshot.resources[0];
  return checkSnapshot(snapshot, { settings, rules, reportOn }).findings;
}

/** A rule names one rival for each route. Taking them apart shows a new one behind an old one. */
function inGroups(rivals: Resource[], claims: number): Resource[][] {
  const size = Math.ceil(rivals.length / Math.ceil(CLAIM_BUDGET / claims));
  const groups: Resource[][] = [];
  for (let at = 0; at < rivals.length; at += size) groups.push(rivals.slice(at, at + size));
  return groups;
}

function holdsAny(rivals: Resource[], keys: ReadonlySet<string>): boolean {
  return keys.size > 0 && rivals.flatMap(conflictKeys).some((key) => keys.has(key));
}

function marked(
  all: readonly Finding<Place>[],
  added: readonly Finding<Place>[],
): ReviewedFinding[] {
  const isAdded = new Set(added);
  return all.map((finding) => ({ ...finding, isNew: isAdded.has(finding) }));
}

export function reviewChange(
  change: Change,
  known: KnownRoutes,
  policy: Policy,
): ReviewedFinding[] {
  const { object, oldObject } = change;
  const own = findingsOn(object, [], policy);
  const oldOwn = oldObject && own.length > 0 ? findingsOn(oldObject, [], policy) : [];
  const keys = conflictKeys(object);
  const addedKeys = new Set(keys);
  for (const key of oldObject ? conflictKeys(oldObject) : []) addedKeys.delete(key);

  const conflictsWith = (rivals: Resource[]): ReviewedFinding[] => {
    const others = [...rivals, ...known.gatewaysOf([object, oldObject ?? object, ...rivals])];
    // A route that the object lists twice is reported whoever the rivals are, and is in `own`.
    const now = newFindings(findingsOn(object, others, policy), own, [byMessage]);
    if (oldObject === undefined || now.length === 0) return marked(now, now);
    // A conflict is reported at the host, whose value stays the same when the path changes.
    const likenesses = holdsAny(rivals, addedKeys) ? [byMessage] : [byMessage, byValue];
    return marked(now, newFindings(now, findingsOn(oldObject, others, policy), likenesses));
  };

  return [
    ...marked(own, newFindings(own, oldOwn, [byMessage, byValue])),
    ...inGroups(known.rivalsOf(object, keys), keys.length).flatMap(conflictsWith),
  ];
}
