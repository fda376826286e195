// Where the run could not look, in the words that every format uses.
import { groupBy } from '@ws-shared/collections';
import { counted, firstFew, saidOf } from '@ws-shared/problems';
import type { Gap, Outcome, Report, SetAside } from '@ws-shared/validate';

export interface Caveat {
  label: 'not checked in this change' | 'not checked' | 'set aside';
  text: string;
  /** It is part of what keeps the run from a pass, and under a base it belongs to the change. */
  isUrgent: boolean;
}

const PLURALS: Record<Gap['cause'], string> = {
  chart: 'charts that were not rendered',
  partial: 'parts of units that were not built',
  generator: 'deployers that could not be followed',
  'other-repository': 'sources in other repositories',
  skipped: 'sources that only the cluster knows',
  'build-failed': 'units that do not build',
};

const distinct = (texts: readonly string[]): string[] => [...new Set(texts)];

function eachGap(gaps: readonly Gap[]): string[] {
  return distinct(
    gaps.flatMap(({ unit, reason, place, parts = [] }) => [
      `${place ? `${place.file}:${place.line}` : unit}: ${reason}`,
      ...parts.map((part) => `${part.file}:${part.line}: ${part.reason}`),
    ]),
  );
}

/** A line for each reason or cause, since a repository may have a hundred charts. */
function byCause(gaps: readonly Gap[]): string[] {
  const groups = groupBy(gaps, ({ place, cause, reason }) => (place ? cause : `unit ${reason}`));
  return [...groups.values()].flatMap((group) => {
    const [{ place, cause, reason }] = group;
    const lines = eachGap(group);
    if (lines.length <= 2) return lines;
    if (!place)
      return `${firstFew(group.map(({ unit }) => unit))}: ${saidOf(group.length, reason)}`;
    const files = distinct(group.flatMap((gap) => gap.place?.file ?? []));
    return `${lines.length} ${PLURALS[cause]}, in ${firstFew(files, 2)}`;
  });
}

function inOneLine(gaps: readonly Gap[], which: string): string[] {
  const units = distinct(gaps.map(({ unit }) => unit));
  if (units.length === 0) return [];
  const what = `all or part of ${counted(units.length, 'unit')} ${which}`;
  return [`${what}: ${firstFew(units, 2)} (--verbose says why)`];
}

function setAsideLines(entries: readonly SetAside[], verbose: boolean): string[] {
  if (verbose || entries.length <= 2)
    return entries.map(({ path, reason }) => `${path}: ${reason}`);
  const paths = firstFew(
    entries.map(({ path }) => path),
    2,
  );
  return [`${paths}, on a guess from their names (--verbose says why)`];
}

/** What belongs to the change comes first and in full. The standing rest is brief. */
export function caveatsOf(report: Report, { gaps }: Outcome, verbose = false): Caveat[] {
  const labelled = (label: Caveat['label'], isUrgent: boolean, texts: string[]): Caveat[] =>
    texts.map((text) => ({ label, text, isUrgent }));
  const changed = gaps.filter(({ isChanged }) => isChanged);
  const standing = gaps.filter(({ isChanged }) => isChanged === false);
  const others = gaps.filter(({ isChanged }) => isChanged === undefined);
  const deployed = others.filter(({ undeployed }) => !undeployed);
  const undeployed = others.filter(({ undeployed }) => undeployed);
  // Whoever names a unit that nothing deploys, and no other, wants to know why it was left out.
  const isBrief = !verbose && !report.checkedNothing;
  return [
    ...labelled('not checked in this change', true, [
      ...eachGap(changed),
      ...report.setAside.flatMap(({ path, reason, isChanged }) =>
        isChanged ? `${path} is set aside: ${reason}` : [],
      ),
    ]),
    ...labelled('not checked', true, verbose ? eachGap(deployed) : byCause(deployed)),
    ...labelled('not checked', false, [
      ...(verbose ? eachGap(standing) : inOneLine(standing, 'that the change does not reach')),
      ...(isBrief ? inOneLine(undeployed, 'that nothing here deploys') : eachGap(undeployed)),
    ]),
    ...labelled(
      'set aside',
      false,
      setAsideLines(
        report.setAside.filter(({ isChanged }) => !isChanged),
        verbose,
      ),
    ),
  ];
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function caveatText({ label, text }: Caveat): string {
  return `${capitalised(label)}: ${text}`;
}

/** Empty when every reference could be followed. */
export function referencesSummary({ notChecked }: Report): string {
  const counts = Object.entries(notChecked).filter(([, count]) => count > 0);
  if (counts.length === 0) return '';
  const list = counts.map(([rule, count]) => `${rule} ${count}`).join(', ');
  return `Not checked (outside what was built, or out of reach): ${list}`;
}
