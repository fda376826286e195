// Finds unused `accept` entries, which would silently accept the next finding that matches.
import { CONFIG_FILE } from '@ws-shared/layout';
import { resourceId } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import type { SourceLine } from '@ws-shared/problems';
import { routesOf } from '@ws-shared/routing';
import { fitsPattern, type Snapshot } from '@ws-shared/routing/snapshot';
import { describeRule, toFinding, unusedAcceptance, type Finding } from '@ws-shared/rules';
import type { Workspace } from '@ws-shared/workspace';
import type { Config } from '@ws-shared/workspace/config';
import { fitsFile, hasEnded, hasEntry, type Entry } from './acceptance.js';

export interface Evidence {
  used: ReadonlySet<Entry>;
  today: string;
  /** The snapshots of both sides of a change. Missing unless every rule was run on every unit. */
  snapshots?: readonly Snapshot[];
}

/** An entry that matched nothing in this run may be for a part that was not checked, or for another change. */
function isProvedIdle({ repo }: Workspace, entry: Entry, snapshots: readonly Snapshot[]): boolean {
  const { resource, host, file } = entry;
  const isSeen = (snapshot: Snapshot): boolean =>
    (!resource ||
      snapshot.resources.some((one) => fitsPattern(resource, resourceId(one.resource)))) &&
    (!host || routesOf(snapshot).some((route) => fitsPattern(host, route.host)));
  if (file && !repo.files.some((path) => fitsFile(file, path))) return true;
  const isComplete = snapshots.every(({ unseen }) => unseen.length === 0);
  const isNamedAndSeen = !!(resource ?? host) && snapshots.some(isSeen);
  if (describeRule(entry.rule)?.needsBase) {
    return isComplete && !!(resource ?? host) && !isNamedAndSeen;
  }
  return isComplete || (isNamedAndSeen && !`${resource}${host}`.includes('*'));
}

export function unusedEntryFindings(
  workspace: Workspace,
  { used, today, snapshots }: Evidence,
  atBase?: Config,
): { finding: Finding<SourceLine>; isNew: boolean }[] {
  const { accept, validate, text } = workspace.config;
  const lineOf = lineFinder(text);
  return (accept ?? []).flatMap((entry, index) => {
    const isOver = hasEnded(entry, today);
    const isIdle = !used.has(entry) && snapshots && isProvedIdle(workspace, entry, snapshots);
    if (!isOver && !isIdle) return [];
    const target = entry.resource ?? entry.host ?? entry.file;
    const state = isOver ? `ended on ${entry.until}` : 'matches no finding';
    const draft = {
      message: `the entry that accepts ${entry.rule}${target ? ` for ${target}` : ''} ${state}`,
      fix: isOver ? 'Remove the entry, or give it a later "until".' : undefined,
      where: { file: CONFIG_FILE, line: lineOf(['accept', index]) },
    };
    const isNew = !hasEntry(atBase, entry);
    return toFinding(unusedAcceptance, draft, validate?.rules).map((finding) => ({
      finding,
      isNew,
    }));
  });
}
