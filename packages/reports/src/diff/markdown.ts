import { counted } from '@ws-shared/problems';
import { oneLine, printable } from '../text/terminal.js';
import type { DeclaredChange, Diff, OverlayChange } from '@ws-shared/validate/diff';
import { resourceLines } from './lines.js';
import {
  notableDeletions,
  obstacles,
  overlayTitle,
  routeLines,
  diffSummary,
  type RouteLine,
} from './wording.js';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;

/** Safe in Markdown, in a table cell and in raw HTML alike. */
function htmlCode(text: string): string {
  const entity = (mark: string): string => `&#${mark.charCodeAt(0)};`;
  return `<code>${oneLine(text).replace(/[!"#$&*<>@[\\\]_`|~]/g, entity)}</code>`;
}

function code(text: string): string {
  return /^$|[`|]/.test(text) ? htmlCode(text) : `\`${oneLine(text)}\``;
}

function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${printable(text)}\n${fence}`;
}

const MARKS: Partial<Record<RouteLine['heading'], string>> = {
  Broken: '❌ **Broken**',
  'Lose protection': '🔓 **Loses protection**',
  'Made public': '⚠️ **Made public**',
};

function row(change: string, ...cells: (string | string[])[]): string {
  const texts = cells.map((cell) => [cell].flat().map(code).join('<br>'));
  return `| ${[change, ...texts].join(' | ')} |\n`;
}

function routeRow({ heading, url, backend, place, details, causes }: RouteLine): string {
  return row(MARKS[heading] ?? heading, url, backend, place, [...causes, ...details]);
}

function declaredRow({ change, host, environment, file, line }: DeclaredChange): string {
  const heading = change === 'added' ? 'Declared' : 'No longer declared';
  return row(heading, host, [], environment ?? [], `${file}:${line}`);
}

function overlayBlock(overlay: OverlayChange): string {
  const { status, resources } = overlay;
  const lines = resources.flatMap((resource) => [
    `@@ ${oneLine(resource.resource)} ${resource.change} @@`,
    ...resourceLines(resource).map(({ sign, text }) => `${sign} ${text}`),
  ]);
  const summary = `${htmlCode(overlayTitle(overlay))} ${status}: ${counted(resources.length, 'resource')}`;
  return `\n<details><summary>${summary}</summary>\n\n${fenced('diff', lines.join('\n'))}\n\n</details>\n`;
}

function obstacleBlocks(diff: Diff): string[] {
  return obstacles(diff).map(({ title, isBroken, text }) => {
    const state = isBroken ? '❌ **Would not build:**' : '**Not compared:**';
    return `\n${state} ${code(title)}\n\n${fenced('text', text)}\n`;
  });
}

/** Leaves out whole parts, so that no table or fence is cut open. */
function withinLimit(parts: readonly string[]): string {
  let text = '';
  let leftOut = 0;
  for (const part of parts) {
    if (text.length + part.length > MAX_LENGTH) leftOut++;
    else text += part;
  }
  if (leftOut === 0) return text;
  return `${text}\n_${leftOut} more did not fit. Run \`ws-shared diff\` to see them._\n`;
}

/** GitHub-flavoured Markdown, for a pull request's comment or a job's summary. */
export function formatDiffMarkdown(diff: Diff): string {
  const rows = [...routeLines(diff.routes).map(routeRow), ...diff.declared.map(declaredRow)];
  const header = '\n| Route | URL | Backend | Where | Details |\n| --- | --- | --- | --- | --- |\n';
  return withinLimit([
    `### What this changes in the cluster\n\n**${diffSummary(diff)}**\n\n`,
    `From ${code(diff.from)} to ${code(diff.to)}.\n`,
    ...diff.warnings.map((warning) => `\n> **Warning:** ${code(warning)}\n`),
    ...notableDeletions(diff).map(({ resource, reason, dataSurvives }) => {
      const mark = dataSurvives ? 'Leaves its deployer:' : '❌ **Loses its data:**';
      return `\n${mark} ${code(resource)} ${code(reason)}\n`;
    }),
    ...(rows.length > 0 ? [header, ...rows] : []),
    ...obstacleBlocks(diff),
    ...diff.overlays.filter(({ resources }) => resources.length > 0).map(overlayBlock),
  ]);
}
