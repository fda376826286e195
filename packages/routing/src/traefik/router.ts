import { matchesManyLabels, matchesOneLabel } from '../model/hosts.js';
import type { Route } from '../model/route.js';
import { isTraefiks, type TraefikSettings } from './settings.js';

export interface PathTest {
  /** `text` compares character by character, so `/api` takes `/apiary`; `segments` does not. */
  by: 'whole' | 'text' | 'segments' | 'pattern';
  path: string;
}

/** What Traefik makes of a route. */
export interface Router<R extends Route = Route> {
  route: R;
  pathTest: PathTest;
  priority: number;
  /** Set when a later entry of the same object has the same rule, and so takes its place. */
  replacedBy?: Route;
}

export function bySegments(path: string): PathTest {
  if (path === '/' || path === '') return { by: 'text', path };
  return { by: 'segments', path: path.replace(/\/$/, '') };
}

function pathTestOf(route: Route, { strictPrefixMatching }: TraefikSettings): PathTest {
  const { path, pathType } = route;
  if (path === '') return { by: 'text', path };
  const matcher = pathType === 'ImplementationSpecific' ? route.pathMatcher?.toLowerCase() : '';
  if (pathType === 'Exact' || matcher === 'path') return { by: 'whole', path };
  if (pathType === 'RegularExpression' || matcher === 'pathregexp') return { by: 'pattern', path };
  const isStrict = route.kind === 'HTTPRoute' || strictPrefixMatching;
  return isStrict ? bySegments(path) : { by: 'text', path };
}

function pathRule({ by, path }: PathTest): string {
  const call = (matcher: string, text: string): string => `${matcher}(${JSON.stringify(text)})`;
  if (by === 'segments') return `(${call('Path', path)} || ${call('PathPrefix', `${path}/`)})`;
  return path && call({ whole: 'Path', text: 'PathPrefix', pattern: 'PathRegexp' }[by], path);
}

/** The rule that Traefik writes for an Ingress path. Its length is the default priority. */
function ruleOf({ route, pathTest }: Pick<Router, 'route' | 'pathTest'>): string {
  return [route.host && `Host("${route.host}")`, pathRule(pathTest)].filter(Boolean).join(' && ');
}

function identityOf(router: Router): string {
  const { kind, field, conditions, gateway, isDefaultBackend } = router.route;
  const ruleIndex = kind === 'HTTPRoute' ? field[2] : undefined;
  return JSON.stringify([ruleOf(router), ruleIndex, conditions, gateway, isDefaultBackend]);
}

/** The routers that Traefik runs with, highest priority first. */
export function routersOf<R extends Route>(
  routes: readonly R[],
  settings: TraefikSettings,
): Router<R>[] {
  const latest = new Map<Route['resource'], Map<string, Router>>();
  const routers = routes
    .filter((route) => !route.dropped && isTraefiks(route, settings))
    .map((route): Router<R> => {
      const pathTest = pathTestOf(route, settings);
      const priority = route.priority ?? Buffer.byteLength(ruleOf({ route, pathTest }));
      const router = { route, pathTest, priority };
      const siblings = latest.get(route.resource) ?? new Map<string, Router>();
      const identity = identityOf(router);
      const earlier = siblings.get(identity);
      if (earlier) earlier.replacedBy = route;
      latest.set(route.resource, siblings.set(identity, router));
      return router;
    });
  return routers.sort(compareRouters);
}

/** Negative when `a` is tried first. At 0 the order is chance, and changes between reloads. */
export function compareRouters(a: Router, b: Router): number {
  const isIngress = ({ route }: Router): number => Number(route.kind === 'Ingress');
  return b.priority - a.priority || isIngress(a) - isIngress(b);
}

export function matchesHost(route: Route, host: string): boolean {
  return (route.kind === 'Ingress' ? matchesOneLabel : matchesManyLabels)(route.host, host);
}

/** For every test but a pattern. */
export function matchesLiterally({ by, path }: PathTest, given: string): boolean {
  if (by === 'text') return given.startsWith(path);
  return given === path || (by === 'segments' && given.startsWith(`${path}/`));
}
