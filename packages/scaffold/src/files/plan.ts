import { GENERATED_MARK } from '@ws-shared/layout';
import { decodeText } from '@ws-shared/manifests';
import { writeFiles, type FileChange } from '@ws-shared/system';
import { hideSecretLines, MASK } from '@ws-shared/system/secrets';
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatch } from 'diff';

export type { FileChange };

/** All of a `secret` file is hidden. A `copied` one is new, but its chart values are the user's. */
export type Secrecy = 'secret' | 'copied';

type PlannedChange = FileChange & { secrecy?: Secrecy };

export interface Plan {
  /** The changes are sorted by path. There are none when everything is already as asked. */
  changes: PlannedChange[];
  /** What the user should know besides. */
  notes: string[];
}

export function actionOf({ before, after }: FileChange): 'create' | 'update' | 'remove' {
  if (before === null) return 'create';
  return after === null ? 'remove' : 'update';
}

/** Makes every change, or none. */
export function applyToDisk(root: string, { changes }: Plan): void {
  writeFiles(root, changes);
}

/** Makes the changes in Nx's `Tree`, which keeps them in memory until the generator ends. */
export function applyToTree(
  tree: {
    write(path: string, content: Buffer, options?: { mode?: number }): void;
    delete(path: string): void;
  },
  { changes }: Plan,
): void {
  for (const { path, after, mode } of changes) {
    if (after === null) tree.delete(path);
    else tree.write(path, after, { mode });
  }
}

/** Finding the shortest difference takes quadratic time in the number of changed lines. */
const MAX_CHANGED_LINES = 2000;

/** Patches get pasted into logs and pull requests, so the Secret values in them are hidden. */
function hideValues(
  hunks: StructuredPatch['hunks'],
  { path, secrecy }: PlannedChange,
  before: string,
  after: string,
): void {
  const [oldLines, newLines] = [before.split('\n'), after.split('\n')];
  const chartValues = /(?:\.ya?ml|Kustomization)$/.test(path) && !before.startsWith(GENERATED_MARK);
  const shownOld = hideSecretLines(oldLines, { chartValues });
  // The chart values that a plan adds are its own, unless it only moves them.
  const shownNew = hideSecretLines(newLines, { chartValues: secrecy === 'copied' });
  const moved = new Map(oldLines.map((line, index) => [line.trim(), shownOld[index]?.trim()]));
  for (const hunk of hunks) {
    let [oldIndex, newIndex] = [hunk.oldStart - 1, hunk.newStart - 1];
    hunk.lines = hunk.lines.map((line) => {
      const sign = line[0];
      if (sign === '\\') return line;
      if (sign !== '-') newIndex++;
      if (sign !== '+') return `${sign}${shownOld[oldIndex++]}`;
      const shown = shownNew[newIndex - 1] ?? '';
      const earlier = moved.get(shown.trim());
      return `+${earlier === undefined ? shown : shown.replace(shown.trim(), () => earlier)}`;
    });
  }
}

function diffOf(change: PlannedChange): string {
  const { path, before, after } = change;
  const from = before ? `a/${path}` : '/dev/null';
  const to = after ? `b/${path}` : '/dev/null';
  if (change.secrecy === 'secret') return `--- ${from}\n+++ ${to}\n${MASK}\n`;
  const text = (bytes: Buffer | null): string => (bytes ? decodeText(bytes, path) : '');
  const [old, now] = [text(before), text(after)];
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES };
  const patch = structuredPatch(from, to, old, now, undefined, undefined, options);
  if (!patch) return `--- ${from}\n+++ ${to}\n(more than ${MAX_CHANGED_LINES} lines differ)\n`;
  hideValues(patch.hunks, change, old, now);
  return formatPatch(patch, FILE_HEADERS_ONLY);
}

export function formatDiff({ changes }: Plan): string {
  return changes.map(diffOf).join('');
}
