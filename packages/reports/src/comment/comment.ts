// The comment on a pull request: what a reviewer must know on one screen, and the rest collapsed.
import { counted } from '@ws-shared/problems';
import type { MergedFinding, Outcome, Report } from '@ws-shared/validate';
import { counts, decide, mergeFindings } from '@ws-shared/validate/answer';
import type { Diff } from '@ws-shared/validate/diff';
import { leftOutNote, resourceBlocks } from '../diff/markdown.js';
import { obstacles } from '../diff/wording.js';
import { distinctAccepted } from '../formats/accepted.js';
import type { FormatContext } from '../formats/context.js';
import { caveatsOf, referencesSummary, type Caveat } from '../formats/not-checked.js';
import { coverage, findingsSummary, verdictWords } from '../formats/summary.js';
import { collapsed, fitting, MAX_LENGTH, prose } from '../text/markdown.js';
import { layOut, type Item, type Section } from './layout.js';
import * as sections from './sections.js';

/** The lines before the first collapsed part, with the blank one that ends them. */
const MAX_LINES = 40;
/** The lists that are collapsed may take this many characters each, which leaves room for the resources. */
const MAX_LIST_LENGTH = 6000;

const MARKS = { fail: '❌', incomplete: '⚠️', pass: '✅' };

const isOld = ({ isNew }: Pick<MergedFinding, 'isNew'>): boolean => isNew === false;

function headline(
  report: Report,
  outcome: Outcome,
  findings: readonly MergedFinding[],
  context: FormatContext,
): string[] {
  const { diff } = context;
  const [old, fresh] = [findings.filter(isOld), findings.filter((one) => !isOld(one))];
  const isNewTold = diff !== undefined || report.mended !== undefined;
  const found = findingsSummary(fresh)
    .replace(/(\d+|No) /g, isNewTold ? '$1 new ' : '$1 ')
    .toLowerCase();
  const qualifier =
    outcome.verdict === 'incomplete' && fresh.length === 0 ? ' in what was checked' : '';
  const before = old.some((one) => counts(one, context))
    ? `, and ${findingsSummary(old)} from before`
    : '';
  const accepted = distinctAccepted(report).length;
  const facts = [
    report.overlays.length > 0 ? coverage(report.overlays, outcome) : 'No unit is affected',
    diff && `Compared with ${diff.from}`,
    report.mended && `${counted(report.mended, 'finding')} mended`,
    accepted && `${counted(accepted, 'finding')} accepted`,
  ];
  const mark = MARKS[outcome.exitCode === 1 ? 'fail' : outcome.verdict];
  return [
    `### ${mark} ${verdictWords(report, outcome, context)}: ${found}${qualifier}${before}`,
    prose(`${facts.filter(Boolean).join('. ')}.`),
  ];
}

/** A finding or a gap already tells of a unit that does not build now, but not of one that did not before. */
function uncompared(diff: Diff, report: Report): string[] {
  const built = new Set(
    report.overlays.flatMap((one) => (one.built ? (one.unit ?? one.path) : [])),
  );
  const listed = new Set(report.overlays.map((one) => one.unit ?? one.path));
  const overlays = diff.overlays.filter(
    ({ unit, path }) => built.has(unit ?? path) || !listed.has(unit ?? path),
  );
  return [
    ...obstacles({ ...diff, overlays }).map(
      ({ title, text }) => `${title}: its changes are not checked: ${text}`,
    ),
    ...diff.warnings,
  ];
}

function collapsedList(summary: string, items: readonly Item[]): string {
  if (items.length === 0) return '';
  const { text, leftOut } = fitting(
    items.map(({ line }) => `- ${line}\n`),
    MAX_LIST_LENGTH,
  );
  return collapsed(summary, text + leftOutNote(leftOut, 'validate'));
}

function resourcesPart(diff: Diff, room: number): string {
  const count = diff.overlays.reduce((sum, { resources }) => sum + resources.length, 0);
  const blocks = resourceBlocks(diff, room);
  const hidden =
    diff.ignored > 0 ? `, and ${counted(diff.ignored, 'change')} that diff.ignore hides` : '';
  if (blocks === '') return `\nNo resource changes in what was compared${hidden}.\n`;
  return collapsed(`${counted(count, 'resource')} changed${hidden}`, blocks);
}

export function formatComment(report: Report, context: FormatContext): string {
  const { diff, notices = [] } = context;
  const outcome = decide(report, context);
  const findings = mergeFindings(report.findings);
  const accepted = distinctAccepted(report);
  const isShown = (one: MergedFinding): boolean =>
    !isOld(one) && (!one.undeployed || counts(one, context));
  const [shown, others] = [findings.filter(isShown), findings.filter((one) => !isShown(one))];
  const trailers = sections.trailersOf(report.findings.filter((one) => counts(one, context)));
  const caveats = caveatsOf(report, outcome, context.verbose);
  const texts = (list: readonly Caveat[]): string[] =>
    list.map(({ label, text }) => (label === 'set aside' ? `Set aside: ${text}` : text));
  const urgent = [
    ...texts(caveats.filter(({ isUrgent }) => isUrgent)),
    ...(diff ? uncompared(diff, report) : []),
  ];
  const standing = [
    ...texts(caveats.filter(({ isUrgent }) => !isUrgent)),
    referencesSummary(report),
  ].filter(Boolean);

  const found = sections.findingsSection(
    diff ? 'New findings' : 'Findings',
    shown,
    accepted.filter(({ isNew }) => isNew),
    trailers,
  );
  const open: Section[] = [
    sections.settingsSection(report),
    found,
    ...(diff
      ? [
          sections.deletionsSection(diff, shown),
          sections.routesSection(diff),
          sections.versionsSection(diff),
        ]
      : []),
    {
      title: diff ? 'Not checked in this change' : 'Not checked',
      items: urgent.map(sections.textItem),
    },
    { title: 'Notes', items: notices.map(sections.textItem) },
  ];
  const head = headline(report, outcome, findings, context);
  const { lines, rest } = layOut(open, MAX_LINES - head.length - 1);
  const oldAccepted = accepted.filter(({ isNew }) => !isNew);
  const hasTrailersLeft = trailers.length > 0 && !found.after?.length;
  const parts = [
    ...[...head, ...lines].map((line) => `${line}\n`),
    hasTrailersLeft
      ? collapsed(
          'How a commit accepts these findings',
          sections.trailerLines(trailers.slice(0, 50)).join('\n'),
        )
      : '',
    ...rest.map(({ title, items }) => collapsedList(`${title}: ${items.length} more`, items)),
    collapsedList(
      `${findingsSummary(others)} from before, or in units that are not deployed`,
      others.map(sections.findingItem),
    ),
    collapsedList(
      `${counted(oldAccepted.length, 'finding')} accepted`,
      oldAccepted.map(sections.acceptedItem),
    ),
    collapsedList('Also not checked', standing.map(sections.textItem)),
  ];
  const { text, leftOut } = fitting(parts, MAX_LENGTH);
  const resources = diff?.overlays.length ? resourcesPart(diff, MAX_LENGTH - text.length) : '';
  return text + leftOutNote(leftOut, 'validate') + resources;
}
