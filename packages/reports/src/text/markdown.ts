// GitHub-flavoured Markdown in which a branch's text can be no link, image, mention or tag.
import { oneLine, printable } from './terminal.js';

/** GitHub refuses a comment of more than 65,536 characters. */
export const MAX_LENGTH = 60_000;

/** Safe in Markdown, in a table cell and in raw HTML alike. */
export function htmlCode(text: string): string {
  const entity = (mark: string): string => `&#${mark.charCodeAt(0)};`;
  return `<code>${oneLine(text).replace(/[!"#$&*<>@[\\\]_`|~]/g, entity)}</code>`;
}

export function code(text: string): string {
  return /^$|[`|]/.test(text) ? htmlCode(text) : `\`${oneLine(text)}\``;
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

const PLAIN_WORD = /^(?:[\p{L}\d]+(?:['-][\p{L}\d]+)*|[→…]|)$/u;

/** A sentence on one line. Each word that is more than letters and digits, such as a path, is set as code. */
export function prose(text: string): string {
  const words = text.match(/`[^`\n]+`[.,;:]?|\S+/g) ?? [];
  return words
    .map((word) => {
      const [, open = '', core = '', close = ''] = /^([("]*)(.*?)([)".,;:?]*)$/s.exec(word) ?? [];
      if (PLAIN_WORD.test(core)) return word;
      const isQuoted = open.endsWith('"') && close.startsWith('"');
      const set = code(core.replace(/^`(.+)`$/, '$1'));
      return isQuoted ? open.slice(0, -1) + set + close.slice(1) : open + set + close;
    })
    .join(' ');
}

export function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${printable(text)}\n${fence}`;
}

/** `summary` is HTML, and `body` is Markdown. */
export function collapsed(summary: string, body: string): string {
  return `\n<details><summary>${summary}</summary>\n\n${body.trim()}\n\n</details>\n`;
}

/** The parts that fit in `room` characters. Parts are left out whole, so that no table or fence is cut open. */
export function fitting(parts: readonly string[], room: number): { text: string; leftOut: number } {
  let [text, leftOut] = ['', 0];
  for (const part of parts) {
    if (text.length + part.length > room) leftOut++;
    else text += part;
  }
  return { text, leftOut };
}
