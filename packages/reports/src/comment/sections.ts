// The sections of the comment, in the order in which a reviewer needs them.
import { groupBy } from '@ws-shared/collections';
import { firstFew } from '@ws-shared/problems';
import type { AcceptedFinding, MergedFinding, Report } from '@ws-shared/validate';
import type { Diff } from '@ws-shared/validate/diff';
import { plainDeletions, versionMove } from '../diff/effects.js';
import { ROUTE_MARKS } from '../diff/markdown.js';
import { notableDeletions, routeLines, type RouteLine } from '../diff/wording.js';
import { acceptanceText, settingLines } from '../formats/accepted.js';
import { capitalised } from '../formats/not-checked.js';
import { takesDown } from '../formats/summary.js';
import { clipped, code, fenced, prose } from '../text/markdown.js';
import { nameList, type Item, type Section } from './layout.js';

const MAX_TEXT = 400;
const MAX_TRAILERS = 4;

const said = (text: string): string => prose(clipped(text, MAX_TEXT));
const named = (text: string): string => code(clipped(text, 200));
const sentence = (text: string): string => (/[.?]$/.test(text.trim()) ? text : `${text.trim()}.`);

export function textItem(text: string): Item {
  return { line: said(text), names: [text.split(': ')[0] ?? text] };
}

export function settingsSection(report: Report): Section {
  return {
    title: '⚠️ This changes the checks themselves',
    items: settingLines(report).map(textItem),
  };
}

/** A finding's fix without its trailer, and without links that lead to pages of the manual. */
function remedy({ fix, trailer }: MergedFinding): string {
  const own = trailer ? fix.split('\n').slice(0, -2).join('\n') : fix;
  return own.replace(/\[([^\]]+)\]\([^)\s]+\.md[^)\s]*\)/g, '$1');
}

export function findingItem(
  finding: MergedFinding,
  index: number,
  all: readonly MergedFinding[],
): Item {
  const { severity, rule, file, line, resource, message, routes } = finding;
  const previous = all[index - 1];
  const parts = [
    `${severity === 'error' ? '❌' : '⚠️'} **${rule}** ${named(`${file}:${line}`)}:`,
    resource && !message.includes(resource) && `${named(resource)}:`,
    said(sentence(message)),
    routes && `${takesDown(finding)} ${nameList(routes, 300)}.`,
    (!previous || remedy(previous) !== remedy(finding)) && `_Fix:_ ${said(remedy(finding))}`,
  ];
  // A dead value belongs to no object, and its message starts with its key.
  const name = rule === 'unused-value' ? message.split(' does nothing')[0] : resource;
  return { line: parts.filter(Boolean).join(' '), names: [name ?? `${file}:${line}`] };
}

export function trailerLines(trailers: readonly string[]): string[] {
  const block = fenced('text', trailers.map((line) => clipped(line, MAX_TEXT)).join('\n'));
  return ['', "If that is meant, put this in a commit's message:", ...block.split('\n')];
}

export function trailersOf(findings: readonly Pick<MergedFinding, 'trailer'>[]): string[] {
  return [...new Set(findings.flatMap(({ trailer }) => trailer ?? []))];
}

export function acceptedItem(finding: AcceptedFinding): Item {
  const { rule, file, line, resource } = finding;
  const name = resource ?? `${file}:${line}`;
  return {
    line: `☑️ **${rule}** ${named(name)} is accepted ${said(acceptanceText(finding))}`,
    names: [name],
  };
}

/** `trailers` are those of the findings that fail the run. A few are shown here, and all further down. */
export function findingsSection(
  title: string,
  findings: readonly MergedFinding[],
  accepted: readonly AcceptedFinding[],
  trailers: readonly string[],
): Section {
  const isFew = trailers.length > 0 && trailers.length <= MAX_TRAILERS;
  return {
    title,
    items: [...findings.map(findingItem), ...accepted.map(acceptedItem)],
    after: isFew ? trailerLines(trailers) : [],
  };
}

/** A deletion that a finding above explains is only named. */
export function deletionsSection(diff: Diff, findings: readonly MergedFinding[]): Section {
  const told = new Set(
    findings.flatMap(({ rule, resource }) => (rule === 'data-loss' ? [resource] : [])),
  );
  const notable = notableDeletions(diff);
  const lost = notable.filter(({ dataSurvives }) => !dataSurvives).map(({ resource }) => resource);
  const group = (label: string, names: string[]): Item => ({
    line: `${label}: ${nameList(names, 1000)}`,
    names,
  });
  const items = [
    ...(lost.length > 0 ? [group('❌ **With its data**', lost)] : []),
    ...notable
      .filter(({ dataSurvives, resource }) => dataSurvives && !told.has(resource))
      .map(({ resource, reason }) => ({
        line: `${named(resource)}: ${said(reason)}`,
        names: [resource],
      })),
    ...plainDeletions(diff).map(({ label, resources }) => group(said(label), resources)),
  ];
  return { title: 'Deleted', items };
}

/** Lists the changed routes. Routes with the same outcome share a line. */
export function routesSection({ routes, declared }: Diff): Section {
  const why = ({ heading, causes, details }: RouteLine): string =>
    (heading === 'Removed' ? [] : causes.length > 0 ? causes : details).join('; ');
  const groups = groupBy(routeLines(routes), (one) =>
    JSON.stringify([one.heading, one.place, why(one)]),
  );
  const items = [...groups.values()].map((group): Item => {
    const [first] = group;
    const names = group.map(({ url }) => url);
    const backend = group.length === 1 ? ` → ${named(first.backend)}` : '';
    const line = `${ROUTE_MARKS[first.heading] ?? first.heading}: ${nameList(names, 600)}${backend} (${said(first.place)})`;
    return { line: why(first) ? `${line}: ${said(why(first))}` : line, names };
  });
  const hosts = [...groupBy(declared, ({ change }) => change)].map(([change, group]): Item => {
    const names = group.map(({ host }) => host);
    return {
      line: `${capitalised(change)} in the values of a chart that was not rendered: ${nameList(names, 600)}`,
      names,
    };
  });
  return { title: 'Routes', items: [...items, ...hosts] };
}

export function versionsSection({ versions }: Diff): Section {
  const isSpread = new Set(versions.map(({ units }) => units.join())).size > 1;
  const items = versions.map((one): Item => {
    const where = isSpread ? `, in ${said(firstFew(one.units, 2))}` : '';
    return {
      line: `${capitalised(one.kind)} ${named(one.name)} ${said(versionMove(one))}${where}`,
      names: [one.name],
    };
  });
  return { title: 'Versions', items };
}
