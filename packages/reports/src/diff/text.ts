import { groupBy } from '@ws-shared/collections';
import { firstFew } from '@ws-shared/problems';
import { indent, oneLine, PLAIN, printable, type Palette } from '../text/terminal.js';
import type { Diff, OverlayChange } from '@ws-shared/validate/diff';
import { failOnLines, plainDeletions, versionMove } from './effects.js';
import { resourceLines } from './lines.js';
import { withoutNoise } from './noise.js';
import {
  notableDeletions,
  obstacles,
  routeLines,
  SIGNS,
  diffSummary,
  overlayTitle,
  type RouteLine,
} from './wording.js';

const SECTIONS = {
  Broken: { title: 'Routes broken', sign: '!' },
  'Lose protection': { title: 'Routes that lose protection', sign: '!' },
  'Made public': { title: 'Routes made public', sign: '!' },
  Removed: { title: 'Routes removed', sign: '-' },
  Added: { title: 'Routes added', sign: '+' },
  Changed: { title: 'Routes changed', sign: '~' },
} as const;

function signed(sign: string, text: string, colors: Palette): string {
  const paints = { '+': colors.green, '-': colors.red, '~': colors.yellow, '!': colors.red };
  return (paints[sign as keyof typeof paints] ?? colors.dim)(`${sign} ${text}`);
}

function routeText({ heading, url, backend, place, details }: RouteLine, colors: Palette): string {
  const line = signed(SECTIONS[heading].sign, oneLine(`${url} → ${backend}`), colors);
  const rest = details.map((detail) => `    ${oneLine(detail)}`);
  return [line + colors.dim(oneLine(` (${place})`)), ...rest].join('\n');
}

/** Routes with one cause stand together below it. */
export function routeBlocks({ routes }: Pick<Diff, 'routes'>, colors: Palette): string[] {
  return [...groupBy(routeLines(routes), ({ heading }) => heading)].map(([heading, section]) => {
    const byCause = groupBy(section, ({ causes }) => causes.map(oneLine).join('\n'));
    const parts = [...byCause].map(([cause, group]) => {
      const lines = group.map((route) => routeText(route, colors)).join('\n');
      return cause === '' ? lines : `${cause}\n${indent(lines, '  ')}`;
    });
    return `${colors.bold(SECTIONS[heading].title)}\n${indent(parts.join('\n'), '  ')}`;
  });
}

export function declaredBlock({ declared }: Pick<Diff, 'declared'>, colors: Palette): string[] {
  if (declared.length === 0) return [];
  const lines = declared.map(({ change, host, file, line, environment }) => {
    const place = ` (${environment === null ? '' : `${environment}, `}${file}:${line})`;
    return `  ${signed(SIGNS[change], oneLine(host), colors)}${colors.dim(oneLine(place))}`;
  });
  return [[colors.bold('Hosts declared to charts that were not rendered'), ...lines].join('\n')];
}

function deletionBlock(diff: Diff, colors: Palette, others: string[] = []): string[] {
  const lines = notableDeletions(diff).map(
    ({ resource, reason, dataSurvives }) =>
      `  ${signed(dataSurvives ? '-' : '!', oneLine(resource), colors)}\n      ${oneLine(reason)}`,
  );
  lines.push(...others.map((line) => `  ${signed('-', oneLine(line), colors)}`));
  return lines.length > 0 ? [[colors.bold('Deletions'), ...lines].join('\n')] : [];
}

function versionBlock({ versions }: Diff, colors: Palette): string[] {
  const lines = versions.map((one) => {
    const move = signed('~', oneLine(`${one.kind} ${one.name} ${versionMove(one)}`), colors);
    return `  ${move}${colors.dim(oneLine(` (${firstFew(one.units, 2)})`))}`;
  });
  return lines.length > 0 ? [[colors.bold('Versions'), ...lines].join('\n')] : [];
}

/** What `validate --base` shows of a change: all but its resources. */
export function effectBlocks(diff: Diff, colors: Palette, verbose = false): string[] {
  const others = plainDeletions(diff).map(
    ({ label, resources }) => `${label}: ${firstFew(resources, verbose ? Infinity : 5)}`,
  );
  return [
    ...deletionBlock(diff, colors, others),
    ...routeBlocks(diff, colors),
    ...declaredBlock(diff, colors),
    ...versionBlock(diff, colors),
  ];
}

function overlayBlock(overlay: OverlayChange, colors: Palette): string {
  const { status, resources } = overlay;
  const lines = resources.flatMap((resource) => [
    signed(SIGNS[resource.change], oneLine(resource.resource), colors),
    ...resourceLines(resource).map(({ sign, text }) => `    ${signed(sign, text, colors)}`),
  ]);
  const heading =
    colors.bold(oneLine(overlayTitle(overlay))) + (status === 'changed' ? '' : ` (${status})`);
  return `${heading}\n${indent(lines.join('\n'), '  ')}`;
}

function obstacleBlocks(diff: Diff, colors: Palette): string[] {
  return obstacles(diff).map(({ title, isBroken, text }) => {
    const state = isBroken ? colors.red('would not build') : colors.yellow('not checked');
    return `${colors.bold(oneLine(title))} ${state}\n${indent(printable(text), '  ')}`;
  });
}

export function formatDiffText(diff: Diff, colors: Palette = PLAIN): string {
  const { overlays: changed, lines: noise } = withoutNoise(diff);
  const together = (lines: string[]): string[] =>
    lines.length > 0 ? [lines.map(oneLine).join('\n')] : [];
  const blocks = [
    colors.dim(oneLine(`From ${diff.from} to ${diff.to}`)),
    ...deletionBlock(diff, colors),
    ...routeBlocks(diff, colors),
    ...declaredBlock(diff, colors),
    ...versionBlock(diff, colors),
    ...together(noise),
    ...changed.map((overlay) => overlayBlock(overlay, colors)),
    ...obstacleBlocks(diff, colors),
    ...together(failOnLines(diff)),
    colors.bold(diffSummary(diff)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
