import { PIN_TRAILER } from '@ws-shared/layout';
import { short } from '../repository/history.js';
import type { Change, PinPlan } from './plan.js';

const MOST_LISTED = 50;

function list(heading: string, changes: readonly Change[]): string[] {
  if (changes.length === 0) return [];
  const items = changes.slice(0, MOST_LISTED).map((c) => `- ${short(c.commit)} ${c.subject}`);
  if (changes.length > MOST_LISTED) items.push(`- and ${changes.length - MOST_LISTED} more`);
  return [[heading, ...items].join('\n')];
}

/** The commits gained and given up, as paragraphs. */
export function describeChanges(changes: readonly Change[]): string[] {
  const added = changes.filter(({ removed }) => !removed);
  const removed = changes.filter(({ removed }) => removed);
  return [...list('Changes:', added), ...list('No longer included:', removed)];
}

function subject({ from, to }: PinPlan): string {
  if (from === undefined) return `Add workspace-shared at ${to.label}`;
  if (from.commit === to.commit) return 'Set up the workspace for workspace-shared';
  return `Pin workspace-shared to ${to.label} (was ${from.label})`;
}

export function commitMessage(plan: PinPlan): string {
  const trailer = `${PIN_TRAILER}: ${plan.to.commit}`;
  return [subject(plan), ...describeChanges(plan.changes ?? []), trailer].join('\n\n');
}
