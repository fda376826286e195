// A middleware of Traefik's file provider, where its files were read.
import { field } from '@ws-shared/manifests';
import { didYouMean } from '@ws-shared/problems';
import type { Middleware, Place } from '../route.js';
import { isProvided } from '../snapshot/look-up.js';
import { holdsVariable } from '../snapshot/names.js';
import { fault, restingOn, silences, type Context, type Trail } from './context.js';
import { mapOf, textsOf } from './fields.js';
import { middlewareTypes } from './middleware-types.js';

const SUFFIX = '@file';

/**
 * Reads a middleware of the file provider, or gives nothing if the name must be looked up in the
 * usual way. `follow` reads a member of a chain.
 */
export function fileMiddleware(
  { traefik, snapshot }: Context,
  trail: Trail,
  reference: string,
  place: Place,
  follow: (name: string) => Middleware,
): Middleware | undefined {
  const all = traefik?.providers.file && traefik.fileMiddlewares;
  if (!all || !reference.endsWith(SUFFIX) || holdsVariable(reference)) return undefined;
  const name = reference.slice(0, -SUFFIX.length);
  const unknown = { reference, place, settings: {}, links: [], unresolved: [reference] };
  if (!Object.hasOwn(all, name)) {
    const isExcused =
      silences(place.subject, 'middleware-not-found') ||
      isProvided(snapshot, { kind: 'Middleware', name: reference });
    if (isExcused) return undefined;
    const message = `Traefik's file provider has no middleware ${name}, so it drops the route`;
    const missing = fault(
      'missing-file-middleware',
      place,
      message,
      didYouMean(name, Object.keys(all)),
    );
    return { ...unknown, fault: trail.note(restingOn(traefik, 'providers', missing)) };
  }
  const [type] = middlewareTypes(mapOf(all[name]));
  const settings = mapOf(field(all, name, type ?? ''));
  const names = textsOf(settings.middlewares).map((link) =>
    link.includes('@') ? link : link + SUFFIX,
  );
  if (type === undefined) return unknown;
  const links = names.map(follow);
  return {
    reference,
    place,
    type,
    settings,
    links,
    allowList: /^ip(?:Allow|White)List$/.test(type)
      ? textsOf(settings.sourceRange)
      : links.find((link) => link.allowList)?.allowList,
    unresolved: links.flatMap((link) => link.unresolved),
    fault: links.find((link) => link.fault)?.fault,
  };
}
