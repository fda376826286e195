import { counted, formatProblem } from '@ws-shared/problems';
import { oneLine, printable } from '../text/terminal.js';
import type { Diff, OverlayChange } from '@ws-shared/validate/diff';
import { resourceLines } from './lines.js';
import { isUncompared, routeLines, diffSummary, type RouteLine } from './wording.js';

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

function routeRow({ heading, url, backend, place, details }: RouteLine): string {
  const change = heading === 'Made public' ? `⚠️ **${heading}**` : heading;
  const cells = [change, code(url), code(backend), code(place), details.map(code).join('<br>')];
  return `| ${cells.join(' | ')} |\n`;
}

function overlayBlock({ path, status, resources }: OverlayChange): string {
  const lines = resources.flatMap((resource) => [
    `@@ ${oneLine(resource.resource)} ${resource.change} @@`,
    ...resourceLines(resource).map(({ sign, text }) => `${sign} ${text}`),
  ]);
  const summary = `${htmlCode(path)} ${status}: ${counted(resources.length, 'resource')}`;
  return `\n<details><summary>${summary}</summary>\n\n${fenced('diff', lines.join('\n'))}\n\n</details>\n`;
}

function problemBlock({ path, status, problems }: OverlayChange): string {
  const state = status === 'broken' ? '❌ **Would not build:**' : '**Not compared:**';
  return `\n${state} ${code(path)}\n\n${fenced('text', problems.map(formatProblem).join('\n'))}\n`;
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
  const rows = routeLines(diff.routes).map(routeRow);
  const header = '\n| Route | URL | Backend | Where | Details |\n| --- | --- | --- | --- | --- |\n';
  return withinLimit([
    `### What this changes in the cluster\n\n**${diffSummary(diff)}**\n\n`,
    `From ${code(diff.from)} to ${code(diff.to)}.\n`,
    ...diff.warnings.map((warning) => `\n> **Warning:** ${code(warning)}\n`),
    ...(rows.length > 0 ? [header, ...rows] : []),
    ...diff.overlays.filter(isUncompared).map(problemBlock),
    ...diff.overlays.filter(({ resources }) => resources.length > 0).map(overlayBlock),
  ]);
}
