import { groupBy, memoized } from '@ws-shared/collections';
import { field, resourceId } from '@ws-shared/manifests';
import { placeOf, routesOf, type Place, type Route } from '@ws-shared/routing';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import type { Finding } from '@ws-shared/rules/finding';
import type { Workspace } from '@ws-shared/workspace';
import { checkRules } from '../analysis/rules.js';
import type { RouteSummary } from '../route-summary.js';
import type { Cause } from './model.js';
import type { Sides } from './change.js';

/** A reason why a route is not served, or is likely not to be. */
export interface Outage {
  /** It is equal on both sides of a change that leaves the outage's reason as it is. */
  identity: string;
  isProven: boolean;
  message: string;
  place: Place;
  /** The object whose removal is the reason. */
  removed?: Deployed;
}

function identify(reason: string, { subject: deployed, path }: Place): string {
  const value = field(deployed.resource, ...path);
  const name = typeof value === 'object' ? field(value, 'name') : value;
  return JSON.stringify([reason, resourceId(deployed.resource), name]);
}

/** What Traefik itself makes of the route. */
function ownOutage(route: Route, message: string): Outage {
  const fault =
    route.dropped ?? route.failing?.fault ?? route.backends.find((one) => one.fault)?.fault;
  if (fault === undefined)
    return { identity: 'hidden', isProven: true, message, place: placeOf(route) };
  const { code, isUnproven, reference } = fault;
  return {
    identity: reference ? `${code} ${reference.name}` : identify(code, fault),
    isProven: !isUnproven,
    message,
    place: fault,
    removed: reference?.lookup.state === 'absent' ? reference.lookup.was : undefined,
  };
}

function reportedOutage({ rule, severity, message, where: place }: Finding<Place>): Outage {
  return { identity: identify(rule, place), isProven: severity === 'error', message, place };
}

const objectsIn = memoized(
  ({ where, alsoAt = [] }: Finding<Place>) =>
    new Set([where, ...alsoAt].map(({ subject }) => subject)),
);

/** A route is also not served when the rules find that no pod can answer it. */
export async function outageFinder(
  workspace: Workspace,
  snapshot: Snapshot,
): Promise<(route: Route, summary: RouteSummary) => Outage[]> {
  const { own, across } = await checkRules(workspace, snapshot);
  const found = [...own.findings, ...across.findings];
  const reported = groupBy(
    found.flatMap((finding) => {
      const outage = reportedOutage(finding);
      return (finding.takesDown ?? []).map(({ index }) => ({
        route: routesOf(snapshot)[index],
        outage,
        finding,
      }));
    }),
    ({ route }) => route,
  );
  return (route, { fault }) => {
    const findings = reported.get(route) ?? [];
    const outages = findings.map(({ outage }) => outage);
    if (fault === null) return outages;
    const own = ownOutage(route, fault);
    // Where a rule has traced this fault and others to one cause, every route names that one.
    const shared = findings.find(
      ({ finding, outage }) =>
        outage.isProven === own.isProven &&
        finding.cause !== undefined &&
        objectsIn(finding).has(own.place.subject),
    );
    if (!shared || own.removed) return [own, ...outages];
    return [{ ...own, message: shared.outage.message, place: shared.outage.place }, ...outages];
  };
}

/** The reason that the change brings to a route that had no proven one. A proven one leads. */
export function newOutage(before: readonly Outage[], after: readonly Outage[]): Outage | undefined {
  const known = new Set(before.map(({ identity }) => identity));
  const fresh = after.filter(({ identity, isProven }) => isProven || !known.has(identity));
  return fresh.find(({ isProven }) => isProven) ?? fresh[0];
}

export async function causeAt(workspace: Workspace, place: Place, message: string): Promise<Cause> {
  const { file, line } = await workspace.locate(place);
  return { message, file, line };
}

/** An object that was taken away is shown where it was. */
export function causeOfOutage(sides: Sides, { removed, place, message }: Outage): Promise<Cause> {
  return removed
    ? causeAt(sides.before, { subject: removed, path: ['metadata', 'name'] }, message)
    : causeAt(sides.after, place, message);
}
