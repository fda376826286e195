// Rules are pure, so a cluster whose snapshot is as it was needs no rule to be run again. Most edits
// reach one cluster of several, or change nothing that a rule reads.
import { memoized } from '@ws-shared/collections';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import { digest, type Workspace } from '@ws-shared/workspace';

/** Every overlay that nothing deploys shares one `elsewhere`, which is as large as the repository. */
const sharedContent = memoized((elsewhere: object) => digest(JSON.stringify(elsewhere)));
const contentOf = memoized(({ elsewhere, ...own }: Snapshot) =>
  digest(JSON.stringify([own, elsewhere && sharedContent(elsewhere)])),
);

/** The result must be plain data but for each `subject`, which is kept as its index in the snapshot. */
export function rememberVerdict<Verdict>(
  { repo: { memory } }: Workspace,
  snapshot: Snapshot,
  question: unknown,
  judge: () => Verdict,
): Verdict {
  if (!memory.store.isEnabled || snapshot.before) return judge();
  const { resources } = snapshot;
  const key = ['verdict', contentOf(snapshot), question];
  const known = memory.read(key);
  if (typeof known === 'string') {
    return JSON.parse(known, (name, value: unknown) =>
      name === 'subject' ? resources[value as number] : value,
    ) as Verdict;
  }
  const verdict = judge();
  const indexes = new Map(resources.map((object, index) => [object, index]));
  let isWithin = true;
  const text = JSON.stringify(verdict, (name, value: unknown) => {
    if (name !== 'subject') return value;
    isWithin &&= indexes.has(value as Deployed);
    return indexes.get(value as Deployed);
  });
  if (isWithin) memory.write(key, text);
  return verdict;
}
