// What a change deletes and which versions it moves, in the words that the terminal and the comment share.
import { groupBy } from '@ws-shared/collections';
import type { Deletion, Diff, VersionChange } from '@ws-shared/validate/diff';
import { acceptanceText } from '../formats/accepted.js';

/** The deletions that need no sentence of their own, by what becomes of them. */
export function plainDeletions({ deletions }: Diff): { label: string; resources: string[] }[] {
  const plain = deletions.filter(({ holdsData, movedTo }) => !holdsData && !movedTo);
  const label = ({ isPruned, environment }: Deletion): string =>
    `${isPruned ? 'Pruned' : 'Removed here, but not pruned by itself'}${isSpread ? ` in ${environment}` : ''}`;
  const isSpread = new Set(deletions.map(({ environment }) => environment)).size > 1;
  return [...groupBy(plain, label)].map(([text, group]) => ({
    label: text,
    resources: group.map(({ resource }) => resource),
  }));
}

/** For example `39.0.8 → 40.0.0`. A digest is cut short, and left out where the tags differ anyway. */
export function versionMove({ before, after }: VersionChange): string {
  const tag = (version: string | null): string => version?.replace(/(?<=[^ ])@[^,]*/g, '') ?? '';
  const short = (version: string): string =>
    tag(before) === tag(after) || version.startsWith('@')
      ? version.replace(/(sha\d+:\w{12})\w+/g, '$1')
      : tag(version);
  if (before === null) return `${short(after ?? '')} is new`;
  return after === null
    ? `${short(before)} is no longer used`
    : `${short(before)} → ${short(after)}`;
}

/** What fails `--fail-on`, what is accepted, and the trailers, which are indented. */
export function failOnLines({ failOn }: Diff): string[] {
  const { findings = [], accepted = [] } = failOn ?? {};
  const trailers = [...new Set(findings.flatMap(({ trailer }) => trailer ?? []))];
  return [
    ...accepted.map((one) => `Accepted: ${one.message} (${one.rule}), ${acceptanceText(one)}`),
    ...findings.map(({ rule, message }) => `Fails --fail-on ${rule}: ${message}`),
    ...(trailers.length > 0 ? ["If that is meant, put this in a commit's message:"] : []),
    ...trailers.map((trailer) => `  ${trailer}`),
  ];
}
