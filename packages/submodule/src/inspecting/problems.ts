import { counted, type Problem } from '@ws-shared/problems';
import type { Position } from '../pinning/plan.js';
import { describeEdits } from '../repository/checkout.js';
import { short } from '../repository/history.js';
import { versionName } from '../versions/catalog.js';

interface Facts {
  unpushed: number;
  pinIsPublished: boolean;
}

/** The ways in which what others would get differs from what is here. */
export function statusProblems(
  { gitlink: { committed, staged }, work, catalog }: Position,
  { unpushed, pinIsPublished }: Facts,
): Problem[] {
  const { shared, tags, localTags } = catalog;
  const problems: Problem[] = [];
  const note = (message: string, fix: string): number => problems.push({ message, fix });
  const label = (commit: string): string => versionName(catalog, commit);

  if (work.edits.length > 0) {
    note(describeEdits(shared, work.edits), 'Commit them with "ws-shared dev commit -m <text>".');
  }
  if (unpushed > 0 && work.head !== committed) {
    note(`${shared.name} has ${counted(unpushed, 'unpushed commit')}`, 'Run "ws-shared dev push".');
  } else if (work.head !== staged) {
    note(
      `${label(work.head)} is checked out, but ${label(staged)} is pinned`,
      'Go to the pinned version with "git submodule update", or pin this one with "ws-shared pin HEAD".',
    );
  }
  if (staged !== committed)
    note(`the pin to ${label(staged)} is staged but not committed`, 'Commit it.');
  if (committed && !pinIsPublished) {
    note(
      `the pinned commit ${short(committed)} is on no known branch or tag of the remote`,
      'Push it, or pin another version: nobody else can check this one out.',
    );
  }
  for (const [tag, commit] of localTags) {
    if ((tags.get(tag) ?? commit) === commit || commit !== committed) continue;
    note(
      `the tag ${tag} was moved on the remote, and no longer names the pinned commit`,
      `If that was meant, run "${shared.gitCommand} tag --delete ${tag}" and "ws-shared pin ${tag}".`,
    );
  }
  return problems;
}
