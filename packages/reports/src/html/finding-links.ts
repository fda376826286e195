// Gives each finding a lasting id, and ties it to the routes, hosts and Services that it is about.
import { createHash } from 'node:crypto';
import { compareText, groupBy } from '@ws-shared/collections';
import type { FieldPath } from '@ws-shared/problems';
import { urlOf, type Place, type Route } from '@ws-shared/routing';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import { mergeFindings, type ReportedFinding, type MergedFinding } from '@ws-shared/validate';
import { servicesBehind } from './route-facts.js';

export interface PageFinding extends MergedFinding {
  id: string;
  environments: string[];
  hosts: string[];
  urls: string[];
  /** As `namespace/name`. */
  services: string[];
}

/** It leaves out line numbers, the severity and the overlays, which unrelated edits change. */
function lastingId({ rule, file, resource, message }: MergedFinding): string {
  const [headline = ''] = message.trim().split('\n');
  const identity = [file, resource, headline.replace(/(\.ya?ml:|\bline )\d+/g, '$1')];
  const digest = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
  return `${rule}-${digest.slice(0, 8)}`;
}

/** How far two paths agree, up to the last list item that both are in. */
function sharedDepth(a: FieldPath, b: FieldPath): number {
  const end = a.findIndex((step, index) => step !== b[index]);
  return (end < 0 ? a : a.slice(0, end)).findLastIndex((step) => typeof step === 'number') + 1;
}

/** A field within one path or rule concerns only that. Any other concerns the whole object. */
function nearestRoutes(routes: readonly Route[], path: FieldPath): Route[] {
  const depths = routes.map(({ field }) => sharedDepth(field, path));
  const deepest = depths.reduce((a, b) => Math.max(a, b), 0);
  return routes.filter((_, index) => depths[index] === deepest);
}

function objectsBehind({ references }: Route): Deployed[] {
  return references.flatMap(({ lookup }) =>
    lookup.state === 'found' ? (lookup.object ?? lookup.madeBy ?? []) : [],
  );
}

function spotOf({
  rule,
  severity,
  undeployed,
  file,
  line,
  resource,
  message,
}: Omit<ReportedFinding, 'overlay'>): string {
  return JSON.stringify([rule, severity, undeployed, file, line, resource, message]);
}

export function linkFindings(
  found: readonly ReportedFinding[],
  places: readonly (readonly Place[])[],
  page: {
    routes: ReadonlyMap<Route, Snapshot>;
    hosts: ReadonlySet<string>;
    environmentOf: ReadonlyMap<string, string>;
  },
): { findings: PageFinding[]; findingsOn: Map<Route, PageFinding[]> } {
  const written = groupBy(page.routes.keys(), ({ deployed }) => deployed);
  // A route that is not deployed may use an object of any cluster, whose findings are not its own.
  const leading = groupBy(
    [...page.routes].flatMap(([route, { units }]) =>
      objectsBehind(route).flatMap((object) =>
        units.includes(object.unit) ? { route, object } : [],
      ),
    ),
    ({ object }) => object,
  );
  const routesAt = ({ subject, path }: Place): Route[] =>
    written.has(subject)
      ? nearestRoutes(written.get(subject) ?? [], path)
      : (leading.get(subject) ?? []).map(({ route }) => route);
  const spots = groupBy(found.entries(), ([, finding]) => spotOf(finding));
  const uses = new Map<string, number>();

  const linked = mergeFindings(found).map((merged) => {
    const near = (spots.get(spotOf(merged)) ?? [])
      .flatMap(([index]) => places[index] ?? [])
      .flatMap(routesAt)
      .filter((route) => merged.routes?.includes(urlOf(route)) ?? true);
    const named = merged.message
      .split(/[^\w*.-]+/)
      .map((word) => word.replace(/\.$/, ''))
      .filter((word) => word.includes('.') && page.hosts.has(word));
    // A TLS entry, say, is in no rule, so only the message tells which of the hosts is meant.
    const isNarrowed = !merged.routes && near.some(({ host }) => named.includes(host));
    const routes = [...new Set(near)].filter(({ host }) => !isNarrowed || named.includes(host));
    const [, service] = /^Service\/(.+\/.+)$/.exec(merged.resource ?? '') ?? [];
    const id = lastingId(merged);
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    const finding: PageFinding = {
      ...merged,
      id: use === 1 ? id : `${id}-${use}`,
      environments: [
        ...new Set(merged.overlays.flatMap((name) => page.environmentOf.get(name) ?? [])),
      ],
      hosts: [...new Set([...routes.map(({ host }) => host || '*'), ...named])],
      urls: [...new Set(routes.map(urlOf))],
      services: [...new Set([service ?? [], ...routes.map(servicesBehind)].flat())],
    };
    return { finding, routes };
  });

  const pairs = linked
    .toSorted((a, b) => compareText(a.finding.severity, b.finding.severity))
    .flatMap(({ finding, routes }) => routes.map((route) => ({ route, finding })));
  return {
    findings: linked.map(({ finding }) => finding),
    findingsOn: new Map(
      [...groupBy(pairs, ({ route }) => route)].map(([route, group]) => [
        route,
        group.map(({ finding }) => finding),
      ]),
    ),
  };
}
