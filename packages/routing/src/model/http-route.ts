import type { Resource } from '@ws-shared/manifests';
import { seatsOf } from './admission.js';
import { mapOf, mapsOf, namespaceOf, textOf, wordOf, type Fields } from './fields.js';
import { actionOf } from './http-rule.js';
import type { Inventory } from './inventory.js';
import type { Condition, Route } from './route.js';

type Match = Pick<Route, 'path' | 'pathType' | 'conditions'>;

const CONDITION_POINTS = { method: 1000, header: 100, query: 10 };

function matchOf(fields: Fields): Match {
  const { type, value } = mapOf(fields.path);
  const conditions = (on: Condition['on'], list: unknown): Condition[] =>
    mapsOf(list).map((item) => ({
      on,
      name: wordOf(item.name),
      value: wordOf(item.value),
      isPattern: item.type === 'RegularExpression',
    }));
  return {
    path: textOf(value) ?? '/',
    pathType: type === 'Exact' || type === 'RegularExpression' ? type : 'Prefix',
    conditions: [
      ...conditions('method', fields.method ? [{ name: 'method', value: fields.method }] : []),
      ...conditions('header', fields.headers),
      ...conditions('query', fields.queryParams),
    ],
  };
}

/** Traefik imitates the specification's order of precedence by adding up points. */
function pointsFor({ path, pathType, conditions }: Match): number {
  let points = 10_000 + 100 * Buffer.byteLength(path);
  if (pathType === 'Exact') points = 100_000;
  else if (pathType === 'Prefix' && path === '/') points = 1;
  return conditions.reduce((sum, { on }) => sum + CONDITION_POINTS[on], points);
}

export function httpRouteRoutes(resource: Resource, inventory: Inventory): Route[] {
  // The API server fills in one rule, and one match, for every path.
  const rules = mapsOf(mapOf(resource.spec).rules ?? [{}]);
  const ruleRoutes = rules.flatMap((rule, ruleIndex) => {
    const ruleField = ['spec', 'rules', ruleIndex];
    const action = actionOf(resource, rule, ruleField, inventory);
    const given = mapsOf(rule.matches);
    return (given.length > 0 ? given : [{}]).map(matchOf).map((match, matchIndex) => ({
      ...action,
      ...match,
      field: given.length > 0 ? [...ruleField, 'matches', matchIndex] : ruleField,
      priority: pointsFor(match) + rules.length - ruleIndex,
    }));
  });

  return seatsOf(resource, inventory).flatMap(({ hosts, ...seat }) => {
    const hostPoints = Math.max(...hosts.map((host) => host.length));
    return hosts.flatMap((host) =>
      ruleRoutes.map((rule): Route => ({
        ...seat,
        ...rule,
        kind: 'HTTPRoute',
        resource,
        namespace: namespaceOf(resource),
        host,
        isDefaultBackend: false,
        entrypoints: [],
        priority: rule.priority + hostPoints,
      })),
    );
  });
}
