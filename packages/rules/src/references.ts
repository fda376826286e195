// Turns what `lookUp` says of each reference into findings, and into entries that were not checked.
import { isDeepStrictEqual } from 'node:util';
import { groupBy, memoized } from '@ws-shared/collections';
import { middlewareReference } from '@ws-shared/core/naming';
import { resourceId, type Resource } from '@ws-shared/manifests';
import { nearest } from '@ws-shared/problems';
import { faultsOf, isClusterScoped, routesOf, type Route } from '@ws-shared/routing';
import {
  describeAbsence,
  describeReference,
  lookUp,
  objectsOfKind,
  type Absent,
  type Deployed,
  type Lookup,
  type Reference,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { nameOf, namespaceOf } from './reading.js';
import type { DraftFinding, NoteNotChecked, Place } from './rule.js';
import { onEveryCopy } from './routes.js';

/** A reference, where it is written, and the routes that depend on it. */
export interface Use extends Place {
  reference: Reference;
  lookup: Lookup;
  routes: Route[];
}

/**
 * The references to these kinds on any route's way. Several references from one object to one
 * target are one use.
 */
export function usesByRoutes(snapshot: Snapshot, ...kinds: string[]): Use[] {
  const pairs = [
    ...routesOf(snapshot).flatMap((route) =>
      route.references.map((to) => ({ to, routes: [route] })),
    ),
    // The faults add the references of chains that no route uses.
    ...[...faultsOf(snapshot).keys()].flatMap(({ reference: to }) =>
      to ? { to, routes: [] } : [],
    ),
  ].filter(({ to }) => kinds.includes(to.kind));
  return [...groupBy(pairs, ({ to }) => to.subject)].flatMap(([subject, own]) =>
    [...groupBy(own, ({ to }) => describeReference(to)).values()].map((group): Use => {
      const { kind, name, namespace, path, part, lookup } = group[0].to;
      const routes = [...new Set(group.flatMap((pair) => pair.routes))];
      const reference = { kind, name, namespace, from: subject };
      return { subject, path, part, reference, lookup, routes };
    }),
  );
}

function holderOf({ subject, reference }: Use): string {
  return `${subject.unit} ${resourceId(subject.resource)} ${reference.kind}`;
}

function idOf(use: Use): string {
  return `${holderOf(use)} ${describeReference(use.reference)}`;
}

/** Finds the reference that resolved at the base, and whose place a new one has taken. */
function replacementFinder(
  now: readonly Use[],
  before: readonly Use[],
): (use: Use) => Use | undefined {
  const targets = (uses: readonly Use[]): Set<string> => new Set(uses.map(idOf));
  const [current, earlier] = [targets(before.length > 0 ? now : []), targets(before)];
  const dropped = groupBy(
    before.filter((use) => use.lookup.state === 'found' && !current.has(idOf(use))),
    holderOf,
  );
  return (use) => (earlier.has(idOf(use)) ? undefined : dropped.get(holderOf(use))?.[0]);
}

/** Past this many, looking for a misspelling would cost more than the check. */
const MAX_SPELLING_CANDIDATES = 500;

type Namesake = NonNullable<Absent['namesake']>;

/** The name that the reference was probably meant to be, in the form that it has. */
export function likelyName(
  snapshot: Snapshot,
  reference: Reference,
  namesake?: Pick<Namesake, 'name' | 'namespace'>,
): string | undefined {
  const { kind, name, namespace } = reference;
  const isTraefiks = name.includes('@');
  const spelt = (place: string | undefined, own = ''): string => {
    if (!isTraefiks) return own;
    return place ? middlewareReference(place, own) : `<namespace>${middlewareReference('', own)}`;
  };
  if (namesake) return spelt(namesake.namespace, namesake.name);
  const known = objectsOfKind((isTraefiks && snapshot.elsewhere) || snapshot, kind);
  if (known.length > MAX_SPELLING_CANDIDATES) return undefined;
  const names = known
    .filter(({ resource }) => isTraefiks || (namespaceOf(resource) ?? namespace) === namespace)
    .map(({ resource }) => spelt(namespaceOf(resource), nameOf(resource)));
  // The provider, which they all share, would make any two look alike.
  const bare = (text: string): string => text.replace(/@.*/, '');
  const guess = nearest(bare(name), names.map(bare));
  return names.find((one) => bare(one) === guess);
}

/** What an object of the base was renamed to: the one newcomer beside it that has its content. */
const successorIn = memoized((snapshot: Snapshot) =>
  memoized(({ resource: old }: Deployed) => {
    const beside = (side: Snapshot): Resource[] =>
      objectsOfKind(side, old.kind)
        .map(({ resource }) => resource)
        .filter((one) => namespaceOf(one) === namespaceOf(old));
    const known = new Set(beside(snapshot.before ?? snapshot).map(nameOf));
    const [name, another] = new Set(
      beside(snapshot)
        .filter((one) => !known.has(nameOf(one)))
        .filter((one) => isDeepStrictEqual({ ...one, metadata: old.metadata }, old))
        .map(nameOf),
    );
    return name && !another ? { name, namespace: namespaceOf(old) } : undefined;
  }),
);

function fixFor(
  snapshot: Snapshot,
  reference: Reference,
  { namesake, was, evidence }: Absent,
): string {
  const { kind, name, namespace } = reference;
  const provided =
    'If the cluster gets it from elsewhere, list it under "provided" in ws-shared.yaml.';
  const restore = `Restore ${was ? `${resourceId(was.resource)} in ${was.unit}` : 'it'}`;
  if (namesake?.differs === 'kind') return `Refer to it as a ${namesake.kind}.`;
  if (namesake?.differs === 'namespace' && !name.includes('@')) {
    if (evidence === 'removed')
      return `${restore}. There is one in namespace ${namesake.namespace}.`;
    const hint = kind === 'Service' ? " A chart entry's is its service.namespace." : '';
    return `Put the two in one namespace, ${namespace} or ${namesake.namespace}.${hint} ${provided}`;
  }
  const successor = was?.resource.kind === kind ? successorIn(snapshot)(was) : undefined;
  const meant = likelyName(snapshot, reference, successor ?? namesake);
  if (evidence === 'removed') {
    // A similar name that the base has too belongs to another object, so it is not this object's
    // new name.
    const { before } = snapshot;
    const isNew =
      meant && before && lookUp(before, { ...reference, name: meant }).state !== 'found';
    return `${restore}, or change what refers to it${isNew ? ` to ${meant}` : ''}.`;
  }
  return meant ? `Did you mean ${meant}?` : `Define the ${kind}, or correct the name. ${provided}`;
}

/**
 * The draft for a reference whose object is absent. All references to one object become one
 * finding.
 */
export function draftForAbsence(snapshot: Snapshot, use: Use, absent: Absent): DraftFinding {
  const { subject, path, part, reference, routes } = use;
  // Without a namespace, two units' references to one name may mean two objects.
  const isPlaced =
    reference.namespace || reference.name.includes('@') || isClusterScoped(reference.kind);
  return {
    subject,
    path,
    part,
    message: describeAbsence(reference, absent),
    fix: fixFor(snapshot, reference, absent),
    cause: describeReference(reference) + (isPlaced ? '' : ` in ${subject.unit}`),
    takesDown: routes,
    ...(absent.evidence === 'others' && { isUnproven: true }),
  };
}

/**
 * Reports each reference that does not resolve. `usesIn` lists the references of a snapshot, and is
 * also asked about the base.
 */
export function judgeReferences(
  snapshot: Snapshot,
  usesIn: (snapshot: Snapshot) => readonly Use[],
  notChecked: NoteNotChecked,
): DraftFinding[] {
  const uses = usesIn(snapshot);
  const isWeak = ({ lookup }: Use): boolean | undefined =>
    lookup.state === 'absent'
      ? lookup.evidence === 'others'
      : lookup.state === 'unseen' && lookup.hasNoSupplier;
  // The base can only add to weak evidence, and reading its routes is slow.
  const old = snapshot.before && uses.some(isWeak) ? usesIn(snapshot.before) : undefined;
  const replaced = replacementFinder(uses, old ?? []);
  // An object that the base already relied on is likely to exist, although nothing here makes it.
  const reliedOn = old && new Set(old.map(({ reference }) => describeReference(reference)));
  const drafts = uses.flatMap((use): DraftFinding | [] => {
    const { lookup, reference } = use;
    if (lookup.state === 'found') return [];
    const earlier = isWeak(use) ? replaced(use) : undefined;
    if (earlier) {
      const absent =
        lookup.state === 'absent' ? lookup : ({ state: 'absent', evidence: 'others' } as const);
      const draft = draftForAbsence(snapshot, use, absent);
      const message = `${draft.message}, which this change puts in the place of ${earlier.reference.name}`;
      // Only deployers show that nothing else gives the cluster an object of the new name.
      return { ...draft, message, isUnproven: snapshot.isDeployed ? undefined : true };
    }
    if (lookup.state === 'absent') return draftForAbsence(snapshot, use, lookup);
    if (isWeak(use) && !lookup.isUsual && reliedOn?.has(describeReference(reference)) === false) {
      const draft = draftForAbsence(snapshot, use, { state: 'absent', evidence: 'others' });
      return { ...draft, message: `${draft.message}, which this change is the first to refer to` };
    }
    notChecked({ ...use, reason: `${describeReference(reference)}: ${lookup.reason}` });
    return [];
  });
  return onEveryCopy(snapshot, drafts);
}
