import { formatProblem } from '@ws-shared/problems';
import { groupBy } from '@ws-shared/collections';
import { indent, oneLine, PLAIN, printable, type Palette } from '../text/terminal.js';
import type { Diff, OverlayChange } from '@ws-shared/validate/diff';
import { resourceLines } from './lines.js';
import { isUncompared, routeLines, SIGNS, diffSummary } from './wording.js';

const ROUTE_SIGNS = { 'Made public': '!', Removed: '-', Added: '+', Changed: '~' } as const;

function signed(sign: string, text: string, colors: Palette): string {
  const paints = { '+': colors.green, '-': colors.red, '~': colors.yellow, '!': colors.red };
  return (paints[sign as keyof typeof paints] ?? colors.dim)(`${sign} ${text}`);
}

function routeBlocks({ routes }: Diff, colors: Palette): string[] {
  return [...groupBy(routeLines(routes), ({ heading }) => heading)].map(([heading, group]) => {
    const lines = group.flatMap(({ url, backend, place, details }) => [
      signed(ROUTE_SIGNS[heading], oneLine(`${url} → ${backend}`), colors) +
        colors.dim(oneLine(` (${place})`)),
      ...details.map((detail) => `    ${oneLine(detail)}`),
    ]);
    return `${colors.bold(`Routes ${heading.toLowerCase()}`)}\n${indent(lines.join('\n'), '  ')}`;
  });
}

function overlayBlock({ path, status, resources }: OverlayChange, colors: Palette): string {
  const lines = resources.flatMap((resource) => [
    signed(SIGNS[resource.change], oneLine(resource.resource), colors),
    ...resourceLines(resource).map(({ sign, text }) => `    ${signed(sign, text, colors)}`),
  ]);
  const heading = colors.bold(oneLine(path)) + (status === 'changed' ? '' : ` (${status})`);
  return `${heading}\n${indent(lines.join('\n'), '  ')}`;
}

function problemBlock({ path, status, problems }: OverlayChange, colors: Palette): string {
  const state = status === 'broken' ? colors.red('would not build') : colors.yellow('not compared');
  const reasons = printable(problems.map(formatProblem).join('\n'));
  return `${colors.bold(oneLine(path))} ${state}\n${indent(reasons, '  ')}`;
}

export function formatDiffText(diff: Diff, colors: Palette = PLAIN): string {
  const changed = diff.overlays.filter(({ resources }) => resources.length > 0);
  const blocks = [
    colors.dim(oneLine(`From ${diff.from} to ${diff.to}`)),
    ...routeBlocks(diff, colors),
    ...changed.map((overlay) => overlayBlock(overlay, colors)),
    ...diff.overlays.filter(isUncompared).map((overlay) => problemBlock(overlay, colors)),
    colors.bold(diffSummary(diff)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
