import { toYaml } from '@ws-shared/manifests';
import { structuredPatch } from 'diff';
import { oneLine } from '../text/terminal.js';
import type { FieldChange, ResourceChange } from '@ws-shared/validate/diff';

const MAX_LINES = 60;
const MAX_LINE_LENGTH = 300;
const MAX_TEXT_EDITS = 1000;

/** `sign` is as in a unified diff. */
export interface Line {
  sign: '+' | '-' | ' ';
  text: string;
}

function valueLines(sign: Line['sign'], field: string, value: unknown): Line[] {
  if (value === undefined) return [];
  const [first = '', ...rest] = toYaml({ value }).trimEnd().split('\n');
  return [field + first.slice('value'.length), ...rest].map((text) => ({ sign, text }));
}

/** A file kept in a ConfigMap is compared line by line. */
function textLines({ field, before, after }: FieldChange): Line[] | undefined {
  if (typeof before !== 'string' || typeof after !== 'string') return undefined;
  if (!before.includes('\n') || !after.includes('\n') || before === after) return undefined;
  const limits = { context: 2, maxEditLength: MAX_TEXT_EDITS };
  return structuredPatch('', '', before, after, '', '', limits)?.hunks.flatMap((hunk): Line[] => [
    { sign: ' ', text: `${field}, from line ${hunk.newStart}:` },
    ...hunk.lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) => ({ sign: line[0] as Line['sign'], text: `  ${line.slice(1)}` })),
  ]);
}

function fieldLines(change: FieldChange): Line[] {
  const { field, before, after } = change;
  return textLines(change) ?? [...valueLines('-', field, before), ...valueLines('+', field, after)];
}

/** A resource's changed fields, shortened to what a person will read. */
export function resourceLines({ fields, movedFrom }: ResourceChange): Line[] {
  const moved: Line[] = movedFrom ? [{ sign: ' ', text: `moved from ${movedFrom}` }] : [];
  const lines = [...moved, ...fields.flatMap(fieldLines)];
  const shown = lines.slice(0, MAX_LINES).map(({ sign, text }) => ({
    sign,
    text: oneLine(text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text),
  }));
  if (lines.length <= MAX_LINES) return shown;
  return [...shown, { sign: ' ', text: `… and ${lines.length - MAX_LINES} more (see --json)` }];
}
