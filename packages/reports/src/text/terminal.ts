type Paint = (text: string) => string;

export type Palette = Record<'red' | 'green' | 'yellow' | 'cyan' | 'bold' | 'dim', Paint>;

const asIs: Paint = (text) => text;

export const PLAIN: Palette = {
  red: asIs,
  green: asIs,
  yellow: asIs,
  cyan: asIs,
  bold: asIs,
  dim: asIs,
};

/** Control characters, marks that reverse the reading order, and what XML cannot hold. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

const spelt = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Spells out characters that would steer a terminal or hide text. Tabs and line breaks stay. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, spelt);
}

export function oneLine(text: string): string {
  return printable(text).replaceAll('\n', '\\n');
}

/** What a CI server takes for a command: GitHub's `::name::` at a line's start, and `##[name]` anywhere. */
const LOG_COMMAND = /:(?=:)(?<=^[^\S\n]*:)(?=:[^\n]*::)|#(?=#(?:vso)?\[)/gm;
// eslint-disable-next-line no-control-regex -- These are the codes of a `Palette`.
const OWN_COLOR = /(\x1b\[(?:[12]|22|3[12369])m)/;

/** Text that neither a terminal nor a CI server acts on. JSON keeps its meaning. */
export function inert(text: string, hasColors = false): string {
  return (hasColors ? text.split(OWN_COLOR) : [text])
    .map((part, index) => (index % 2 === 0 ? printable(part) : part))
    .join('')
    .replace(LOG_COMMAND, spelt);
}

export function indent(text: string, margin: string): string {
  return text.replace(/^(?=.)/gm, margin);
}

/** Rows as lines, with each column as wide as its widest cell. */
export function alignColumns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  }
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
