import { counted } from '@ws-shared/problems';
import { code, collapsed, fenced, fitting, htmlCode, MAX_LENGTH, prose } from '../text/markdown.js';
import { oneLine } from '../text/terminal.js';
import type { DeclaredChange, Diff, OverlayChange } from '@ws-shared/validate/diff';
import { failOnLines } from './effects.js';
import { resourceLines } from './lines.js';
import { withoutNoise } from './noise.js';
import {
  notableDeletions,
  obstacles,
  overlayTitle,
  routeLines,
  diffSummary,
  type RouteLine,
} from './wording.js';

export const ROUTE_MARKS: Partial<Record<RouteLine['heading'], string>> = {
  Broken: '❌ **Broken**',
  'Lose protection': '🔓 **Loses protection**',
  'Made public': '⚠️ **Made public**',
};

/** However many units there are, each that is shown may take this many characters. */
const LEAST_ROOM = 3000;

function row(change: string, ...cells: (string | string[])[]): string {
  const texts = cells.map((cell) => [cell].flat().map(code).join('<br>'));
  return `| ${[change, ...texts].join(' | ')} |\n`;
}

function routeRow({ heading, url, backend, place, details, causes }: RouteLine): string {
  return row(ROUTE_MARKS[heading] ?? heading, url, backend, place, [...causes, ...details]);
}

function declaredRow({ change, host, environment, file, line }: DeclaredChange): string {
  const heading = change === 'added' ? 'Declared' : 'No longer declared';
  return row(heading, host, [], environment ?? [], `${file}:${line}`);
}

export function leftOutNote(count: number, command = 'diff'): string {
  return count === 0
    ? ''
    : `\n_${count} more did not fit. Run \`ws-shared ${command}\` to see them._\n`;
}

function overlayBlock(overlay: OverlayChange, room: number): string {
  const { status, resources } = overlay;
  const parts = resources.map((resource) =>
    [
      `@@ ${oneLine(resource.resource)} ${resource.change} @@\n`,
      ...resourceLines(resource).map(({ sign, text }) => `${sign} ${text}\n`),
    ].join(''),
  );
  const { text, leftOut } = fitting(parts, room);
  const summary = `${htmlCode(overlayTitle(overlay))} ${status}: ${counted(resources.length, 'resource')}`;
  return collapsed(summary, `${fenced('diff', text.slice(0, -1))}\n${leftOutNote(leftOut)}`);
}

/** The changed resources in about `room` characters. Units that need less than their share leave it to the others. */
export function resourceBlocks(diff: Diff, room: number): string {
  const { overlays, lines } = withoutNoise(diff);
  const noise = fitting(
    lines.map((line) => `\n${prose(line)}\n`),
    room,
  ).text;
  const whole = overlays.map((overlay, index) => ({
    overlay,
    index,
    text: overlayBlock(overlay, Infinity),
  }));
  let left = room - noise.length;
  const blocks = whole
    .sort((a, b) => a.text.length - b.text.length)
    .map(({ overlay, index, text }, rank) => {
      const share = Math.max(left / (whole.length - rank), LEAST_ROOM);
      const block = text.length <= share ? text : overlayBlock(overlay, share - LEAST_ROOM / 4);
      left -= block.length;
      return { index, block };
    });
  const ordered = blocks.sort((a, b) => a.index - b.index).map(({ block }) => block);
  const { text, leftOut } = fitting(ordered, room - noise.length);
  return noise + text + leftOutNote(leftOut);
}

function obstacleBlocks(diff: Diff): string[] {
  return obstacles(diff).map(({ title, isBroken, text }) => {
    const state = isBroken ? '❌ **Would not build:**' : '**Not checked:**';
    return `\n${state} ${code(title)}\n\n${fenced('text', text)}\n`;
  });
}

/** GitHub-flavoured Markdown, for a pull request's comment or a job's summary. */
export function formatDiffMarkdown(diff: Diff): string {
  const rows = [...routeLines(diff.routes).map(routeRow), ...diff.declared.map(declaredRow)];
  const header = '\n| Route | URL | Backend | Where | Details |\n| --- | --- | --- | --- | --- |\n';
  const parts = [
    `### What this changes in the cluster\n\n**${diffSummary(diff)}**\n\n`,
    `From ${code(diff.from)} to ${code(diff.to)}.\n`,
    ...diff.warnings.map((warning) => `\n> **Warning:** ${code(warning)}\n`),
    ...notableDeletions(diff).map(({ resource, reason, dataSurvives }) => {
      const mark = dataSurvives ? 'Leaves its deployer:' : '❌ **Loses its data:**';
      return `\n${mark} ${code(resource)} ${code(reason)}\n`;
    }),
    ...(rows.length > 0 ? [header, ...rows] : []),
    ...obstacleBlocks(diff),
    ...failOnLines(diff).map(
      (line) => `\n${line.startsWith(' ') ? code(line.trim()) : prose(line)}\n`,
    ),
  ];
  const { text, leftOut } = fitting(parts, MAX_LENGTH);
  return text + leftOutNote(leftOut) + resourceBlocks(diff, MAX_LENGTH - text.length);
}
