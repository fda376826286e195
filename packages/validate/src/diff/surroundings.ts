import { isDeepStrictEqual } from 'node:util';
import { routesOf } from '@ws-shared/routing';
import { snapshotOf } from '@ws-shared/routing/snapshot';
import type { Resource } from '@ws-shared/manifests';
import { counted, firstFew } from '@ws-shared/problems';
import type { Subject } from '@ws-shared/rules';
import { isBuilt, Outputs, type OutputOptions, type Repository } from '@ws-shared/workspace';
import { summarizeRoutes } from '../route-summary.js';
import { DEFINES_MIDDLEWARE, knowsEveryMiddleware } from '../run/context.js';
import { groupBy } from '@ws-shared/collections';
import type { PlacedRoute } from './routes.js';

/** Routes in any overlay may depend on these. */
const SHARED_KINDS = ['Middleware', 'Gateway', 'GatewayClass', 'ReferenceGrant', 'IngressClass'];

/** The routing resources of one affected overlay, on each side. */
export interface Rebuilt {
  overlay: string;
  before: Resource[];
  after: Resource[];
}

/** What the affected overlays are deployed among. */
export interface Surroundings {
  subjects: Subject[];
  hasEveryMiddleware: boolean;
  warnings: string[];
}

function refersElsewhere(resources: readonly Resource[]): boolean {
  const isOfRepository = (reference: string): boolean =>
    reference.endsWith('@kubernetescrd') || !reference.includes('@');
  return routesOf(snapshotOf(resources)).some(
    ({ gateway, middlewares }) =>
      (gateway !== undefined && gateway.port === undefined) ||
      middlewares.some(({ unresolved }) => unresolved.some(isOfRepository)),
  );
}

/**
 * Whether the routes' change cannot be told from this overlay alone: an allow-list that is opened
 * here makes routes elsewhere public, and one that is defined elsewhere confines a new route here.
 */
function reachesOut({ before, after }: Rebuilt): boolean {
  const differIn = (...kinds: string[]): boolean => {
    const pick = (side: Resource[]): Resource[] => side.filter(({ kind }) => kinds.includes(kind));
    return !isDeepStrictEqual(pick(before), pick(after));
  };
  if (differIn(...SHARED_KINDS)) return true;
  return differIn('Ingress', 'HTTPRoute') && [before, after].some(refersElsewhere);
}

/** The resources of the unaffected overlays that the changed routes may depend on, if any. */
export async function loadSurroundings(
  repo: Repository,
  affected: readonly string[],
  rebuilt: readonly Rebuilt[],
  options: OutputOptions,
): Promise<Surroundings> {
  const environmentOf = (overlay: string): string | undefined => repo.environmentOf(overlay)?.name;
  const touched = new Set(rebuilt.filter(reachesOut).map(({ overlay }) => environmentOf(overlay)));
  if (touched.size === 0) return { subjects: [], hasEveryMiddleware: false, warnings: [] };

  const outputs = new Outputs(repo, options);
  const isNear = (overlay: string): boolean => {
    const name = environmentOf(overlay);
    return name === undefined || touched.has(name) || touched.has(undefined);
  };
  const mayLendMiddleware = outputs.contents.mayMention(DEFINES_MIDDLEWARE);
  const isAffected = new Set(affected);
  const others = repo.overlays.filter(
    (overlay) => !isAffected.has(overlay) && (isNear(overlay) || mayLendMiddleware(overlay)),
  );
  await outputs.load(others);

  const subjects = others.flatMap((overlay) =>
    (outputs.loaded.get(overlay)?.resources ?? [])
      .filter(({ kind }) => isNear(overlay) || kind === 'Middleware')
      .map((resource) => ({ resource, overlay })),
  );
  const seen = new Set([
    ...rebuilt.map(({ overlay }) => overlay),
    ...[...outputs.loaded].flatMap(([overlay, output]) => (isBuilt(output) ? overlay : [])),
  ]);
  const unbuilt = [...affected, ...others].filter((overlay) => !seen.has(overlay));
  const unseen = unbuilt.filter((overlay) => isNear(overlay) && !isAffected.has(overlay));
  const warning = `routes may depend on ${counted(unseen.length, 'overlay')} that could not be built: ${firstFew(unseen)}`;
  return {
    subjects,
    hasEveryMiddleware: knowsEveryMiddleware(repo, outputs, unbuilt),
    warnings: unseen.length > 0 ? [warning] : [],
  };
}

/** The routes of one side, each seen among what is deployed with it. */
export function placedRoutes(
  repo: Repository,
  own: readonly Subject[],
  { subjects: around, hasEveryMiddleware }: Surroundings,
): PlacedRoute[] {
  const all = [...own, ...around];
  const middlewares = all.filter(({ resource }) => resource.kind === 'Middleware');
  const scopes = groupBy(all, ({ overlay }) => repo.environmentOf(overlay)?.name ?? `/${overlay}`);
  return [...scopes.values()].flatMap((subjects) => {
    const { name = null, settings } = repo.environmentOf(subjects[0].overlay) ?? {};
    const routes = summarizeRoutes({
      subjects,
      middlewares,
      hasEveryMiddleware,
      environment: settings,
    });
    return routes.map((route) => ({ environment: name, route }));
  });
}
