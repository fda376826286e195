import { field } from '@ws-shared/manifests';
import type { Place } from '@ws-shared/routing';
import type { Finding } from '@ws-shared/rules';

/** Two findings with the same description are one fault. */
export type Likeness = (finding: Finding<Place>) => string;

export const byMessage: Likeness = ({ rule, message }) => `${rule} ${message}`;

/**
 * A message may mention other fields, and so change when those are repaired. List positions are
 * left out, because moving a fault does not make it new.
 */
export const byValue: Likeness = ({ rule, where: { subject, path } }) =>
  JSON.stringify([
    rule,
    path.filter((step) => typeof step === 'string'),
    field(subject.resource, ...path),
  ]);

/** The findings of `now` that are left when each of `before` has excused one that is like it. */
export function newFindings(
  now: readonly Finding<Place>[],
  before: readonly Finding<Place>[],
  [likeness, ...looser]: readonly Likeness[],
): readonly Finding<Place>[] {
  if (likeness === undefined || before.length === 0) return now;
  const excuses = new Map<string, Finding<Place>[]>();
  for (const finding of before) {
    const alike = excuses.get(likeness(finding));
    if (alike) alike.push(finding);
    else excuses.set(likeness(finding), [finding]);
  }
  const left = now.filter((finding) => excuses.get(likeness(finding))?.pop() === undefined);
  return newFindings(left, [...excuses.values()].flat(), looser);
}
