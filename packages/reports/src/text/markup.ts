import { printable } from './terminal.js';

/** HTML or XML that is already escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function render(content: Content): string {
  if (content === false || content === null || content === undefined) return '';
  if (content instanceof Markup) return content.text;
  if (typeof content === 'object') return content.map(render).join('');
  // XML would read a tab or a line break in an attribute as a space.
  return printable(String(content)).replace(
    /[&<>"'\t\n]/g,
    (mark) => ENTITIES[mark] ?? `&#${mark.charCodeAt(0)};`,
  );
}

/** A template tag that escapes every value. A line break in the template drops its indentation. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(
    parts.map((part, index) => part.replace(/\n\s*/g, '\n') + render(values[index])).join(''),
  );
}
