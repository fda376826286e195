// Shares a fixed number of lines among the sections of the comment.
import { code, clipped, fitting } from '../text/markdown.js';

export interface Item {
  /** One line of Markdown, without its bullet. */
  line: string;
  /** What stands for the item where its line does not fit, as plain text. */
  names: string[];
}

export interface Section {
  title: string;
  items: Item[];
  /** Lines that follow the list, whatever room there is. */
  after?: string[];
}

const MAX_NAMES_LENGTH = 3000;

/** Formats the names as code, leaving out those that do not fit in `room` characters. */
export function nameList(names: readonly string[], room = MAX_NAMES_LENGTH): string {
  const parts = [...new Set(names)].map((name) => `${code(clipped(name, 200))}, `);
  const { text, leftOut } = fitting(parts, room);
  return text.slice(0, -2) + (leftOut > 0 ? ` and ${leftOut} more` : '');
}

/** Each section gets one line, and the rest are dealt out in turn, so that a long one crowds no other out. */
function deal(sections: readonly Section[], lines: number): number[] {
  const shares = sections.map(() => 1);
  let left = lines - shares.length;
  for (let isHungry = true; isHungry && left > 0;) {
    isHungry = false;
    sections.forEach(({ items }, index) => {
      const share = shares[index] ?? 0;
      if (left === 0 || share >= items.length) return;
      [shares[index], left, isHungry] = [share + 1, left - 1, true];
    });
  }
  return shares;
}

/** The sections within `maxLines`, blank ones included, and the items that only their names stand for. */
export function layOut(
  all: readonly Section[],
  maxLines: number,
): { lines: string[]; rest: Section[] } {
  const sections = all.filter(({ items }) => items.length > 0);
  const fixed = sections.reduce((sum, { after = [] }) => sum + 2 + after.length, 0);
  const shares = deal(sections, maxLines - fixed);
  const rest: Section[] = [];
  const lines = sections.flatMap(({ title, items, after = [] }, index) => {
    const share = shares[index] ?? 1;
    const shown = items.length <= share ? items : items.slice(0, share - 1);
    const others = items.slice(shown.length);
    if (others.length > 0) rest.push({ title, items: others });
    const more = `- ${others.length} more, in full below: ${nameList(others.flatMap(({ names }) => names))}`;
    const list = [...shown.map(({ line }) => `- ${line}`), ...(others.length > 0 ? [more] : [])];
    return ['', `**${title}**`, ...list, ...after];
  });
  return { lines, rest };
}
