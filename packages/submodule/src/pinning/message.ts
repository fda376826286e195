import { PIN_TRAILER } from '@ws-shared/layout';
import { short } from '../repository/history.js';
import { describeNotes, emptyNotes, type ChangelogEntry } from '../versions/changelog.js';
import type { Change, PinPlan } from './plan.js';

const MOST_LISTED = 50;

function list(heading: string, changes: readonly Change[]): string[] {
  if (changes.length === 0) return [];
  const items = changes.slice(0, MOST_LISTED).map((c) => `- ${short(c.commit)} ${c.subject}`);
  if (changes.length > MOST_LISTED) items.push(`- and ${changes.length - MOST_LISTED} more`);
  return [[heading, ...items].join('\n')];
}

/** The major changes that a move brings, as paragraphs, in the order in which to follow them. */
export function describeUpgrade(changelog: readonly ChangelogEntry[]): string[] {
  return changelog
    .filter(({ removed, major }) => !removed && major !== '')
    .map(({ version, major }) => {
      return `Upgrade steps for v${version}:\n${describeNotes({ ...emptyNotes(version), major })}`;
    })
    .reverse();
}

function describeEntry({ removed, ...notes }: ChangelogEntry): string[] {
  const text = describeNotes(removed ? notes : { ...notes, major: '' });
  return text ? [`${removed ? 'Given up with' : 'New in'} v${notes.version}:\n${text}`] : [];
}

/** The rest of the changelog, and the commits gained and given up, as paragraphs. */
export function describeChanges({
  changes = [],
  changelog,
}: Pick<PinPlan, 'changes' | 'changelog'>): string[] {
  const added = changes.filter(({ removed }) => !removed);
  const removed = changes.filter(({ removed }) => removed);
  return [
    ...changelog.flatMap(describeEntry),
    ...list('Changes:', added),
    ...list('No longer included:', removed),
  ];
}

function subject({ from, to }: PinPlan): string {
  if (from === undefined) return `Add workspace-shared at ${to.label}`;
  if (from.commit === to.commit) return 'Set up the workspace for workspace-shared';
  return `Pin workspace-shared to ${to.label} (was ${from.label})`;
}

export function commitMessage(plan: PinPlan): string {
  const trailer = `${PIN_TRAILER}: ${plan.to.commit}`;
  return `${[subject(plan), ...describeUpgrade(plan.changelog), ...describeChanges(plan), trailer].join('\n\n')}\n`;
}
