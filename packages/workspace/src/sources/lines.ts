import type { LineFinder } from '@ws-shared/manifests/positions';
import { cached } from '@ws-shared/collections';
import type { Spot } from './traced.js';

/** Only a `|` block keeps its text's lines as they are in the file. */
const LITERAL_BLOCK = /\|[-+\d]*\s*(?:#.*)?$/;

/** Gives the line of a spot in its file's text. The parser with positions loads on first use. */
export function lineReader(): (spot: Spot, text: string) => Promise<number> {
  const finders = new Map<string, LineFinder>();
  return async ({ document, path, embedded }, text) => {
    const { lineFinder } = await import('@ws-shared/manifests/positions');
    const finderOf = (yaml: string): LineFinder => cached(finders, yaml, () => lineFinder(yaml));
    const line = finderOf(text)(path, document);
    if (!embedded || !LITERAL_BLOCK.test(text.split('\n', line).at(-1) ?? '')) return line;
    return line + finderOf(embedded.text)(embedded.path, embedded.document);
  };
}
