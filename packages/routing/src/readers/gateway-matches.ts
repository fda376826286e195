// The matches of a Gateway API route's rules, and Traefik's priority for each.
import { memoized } from '@ws-shared/collections';
import { bySegments, type Matcher, type PathMatcher } from '../matchers/matcher.js';
import { patternError } from '../matchers/patterns.js';
import type { Fault, Place, Route } from '../route.js';
import type { Deployed } from '../snapshot/index.js';
import { at, fault, type Context } from './context.js';
import { mapOf, mapsOf, textOf, wordOf, type Fields } from './fields.js';
import { readAction, type Action } from './gateway-rules.js';

interface Match extends Pick<Route, 'field' | 'path' | 'pathType'> {
  test: PathMatcher;
  conditions: Matcher[];
  /** Traefik imitates the specification's order of precedence by adding up points. */
  points: number;
  action: Action;
  invalid?: Fault;
}

function grpcPath({ service, method }: Fields): Fields {
  if (!service && !method) return {};
  return {
    type: method ? 'Exact' : 'PathPrefix',
    value: `/${wordOf(service) || '*'}/${wordOf(method)}`,
  };
}

function readMatch(context: Context, fields: Fields, place: Place): Omit<Match, 'action'> {
  const isGrpc = place.subject.resource.kind === 'GRPCRoute';
  const { type, value } = isGrpc ? grpcPath(mapOf(fields.method)) : mapOf(fields.path);
  const path = textOf(value) ?? '/';
  const pathType = type === 'Exact' || type === 'RegularExpression' ? type : 'Prefix';
  const test: PathMatcher =
    pathType === 'Prefix'
      ? bySegments(path)
      : { on: 'path', by: pathType === 'Exact' ? 'whole' : 'pattern', value: path };
  const listed = (on: 'header' | 'query', list: unknown): Matcher[] =>
    mapsOf(list).map((item) => ({
      on,
      name: wordOf(item.name),
      by: item.type === 'RegularExpression' ? 'pattern' : 'whole',
      value: wordOf(item.value),
    }));
  const method: Matcher[] = textOf(fields.method)
    ? [{ on: 'method', value: wordOf(fields.method) }]
    : [];
  const [headers, query] = [listed('header', fields.headers), listed('query', fields.queryParams)];
  const conditions = [...method, ...headers, ...query];

  let points = pathType === 'Exact' ? 100_000 : 10_000 + 100 * Buffer.byteLength(path);
  if (pathType === 'Prefix' && path === '/') points = 1;
  points += 1000 * method.length + 100 * headers.length + 10 * query.length;
  const error = [test, ...conditions]
    .map((one) => 'by' in one && one.by === 'pattern' && patternError(one.value))
    .find(Boolean);
  const message = `Go refuses a regular expression of the match (${error}), so Traefik drops it`;
  const invalid =
    error && context.traefik
      ? fault('invalid-rule', place, message, "Write it in Go's syntax.")
      : undefined;
  return { field: place.path, path, pathType, test, conditions, points, invalid };
}

export const matchesOf = memoized((context: Context) =>
  memoized((deployed: Deployed): Match[] => {
    // The API server fills in one rule, and one match, for every path.
    const rules = mapsOf(mapOf(deployed.resource.spec).rules ?? [{}]);
    return rules.flatMap((rule, index) => {
      const place = { subject: deployed, path: ['spec', 'rules', index] };
      const action = readAction(context, rule, place);
      const given = mapsOf(rule.matches);
      return (given.length > 0 ? given : [{}]).map((fields, position) => {
        const match = readMatch(
          context,
          fields,
          given.length > 0 ? at(place, 'matches', position) : place,
        );
        return { ...match, action, points: match.points + rules.length - index };
      });
    });
  }),
);
