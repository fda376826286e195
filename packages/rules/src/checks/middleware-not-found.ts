import { middlewareReference } from '@ws-shared/core/naming';
import { nearest } from '@ws-shared/problems';
import { lookUp, objectsOfKind, type Absent, type Snapshot } from '@ws-shared/routing/snapshot';
import { nameOf, namespaceOf } from '../reading.js';
import { middlewareUses } from '../references/middlewares.js';
import type { Diagnostic, Rule } from '../rule.js';

const PROVIDER = '@kubernetescrd';
/** Past this many, looking for a misspelling would cost more than the check. */
const MAX_SPELLING_CANDIDATES = 500;

function suggestion(
  snapshot: Snapshot,
  name: string,
  { namesake }: Pick<Absent, 'namesake'>,
): string | undefined {
  const full = (namespace: string | undefined, own = ''): string =>
    namespace ? middlewareReference(namespace, own) : `<namespace>${middlewareReference('', own)}`;
  if (namesake) return full(namesake.namespace, namesake.name);
  const known = objectsOfKind(snapshot.elsewhere ?? snapshot, 'Middleware');
  if (known.length > MAX_SPELLING_CANDIDATES) return undefined;
  // The provider, which they all share, would make any two look alike.
  const names = known.map(({ resource }) =>
    full(namespaceOf(resource), nameOf(resource)).replace(PROVIDER, ''),
  );
  const guess = nearest(name.replace(PROVIDER, ''), names);
  return guess && guess + PROVIDER;
}

export const middlewareNotFound: Rule = {
  id: 'middleware-not-found',
  severity: 'warning',
  summary: 'The repository defines Middlewares, but not one that a route uses.',
  explanation: `Traefik drops a route whose middleware is missing, and answers 404. An annotation names a Middleware
as \`<namespace>-<name>@kubernetescrd\`; without the provider it is never found. The rule also follows
an HTTPRoute's ExtensionRef filters, and the links of a chain.

It looks in every overlay of the repository, because Middlewares are often deployed with Traefik. One
without a namespace matches in any. It is a warning, as the Middleware may come from somewhere else.
A reference is counted as not checked if the repository defines no Middlewares at all, or if it names
another provider, such as \`auth@file\`.`,
  remedy: 'Define the Middleware, or refer to one as <namespace>-<name>@kubernetescrd.',
  acrossOverlays: true,
  check: (snapshot, notChecked) =>
    snapshot.resources.flatMap((subject) =>
      middlewareUses(subject.resource).flatMap(
        ({ written, reference, path, part }): Diagnostic | [] => {
          const at = { subject, path, part };
          if (written === '') {
            return {
              ...at,
              message: 'the list of middlewares has an empty item',
              fix: 'Remove the extra comma.',
            };
          }
          const isBare = reference?.includes('@') === false;
          const name = isBare ? written + PROVIDER : (reference ?? written);
          const result = lookUp(snapshot, { kind: 'Middleware', name, from: subject });
          if (!isBare && result.state === 'unseen')
            notChecked({ ...at, reason: `Middleware ${name}: ${result.reason}` });
          if (!isBare && result.state !== 'absent') return [];
          const guess = suggestion(snapshot, name, result.state === 'absent' ? result : {});
          const message = isBare
            ? `middleware "${written}" names no provider, so Traefik will not find it`
            : `no overlay defines the Middleware ${name}`;
          return { ...at, message, fix: guess && `Did you mean ${guess}?` };
        },
      ),
    ),
};
