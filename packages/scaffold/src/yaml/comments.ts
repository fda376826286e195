import { groupBy } from '@ws-shared/collections';
import { CST, Lexer } from 'yaml';
import type { Draft } from '../files/index.js';
import { detectLineEnd } from './style.js';

export function commentsIn(text: string): string[] {
  if (!text.includes('#')) return [];
  const tokens = [...new Lexer().lex(text)];
  return tokens
    .filter((token, index) => token.startsWith('#') && tokens[index - 1] !== CST.SCALAR)
    .map((comment) => comment.trimEnd());
}

/** The comments of `before` that an edit has taken out. */
export function lostComments(before: string, after: string): string[] {
  const kept = commentsIn(after);
  return commentsIn(before).filter((comment) => {
    const index = kept.indexOf(comment);
    if (index >= 0) kept.splice(index, 1);
    return index < 0;
  });
}

/** Puts comments above lines, which are counted from 1, and indents them like those. */
export function commentsAbove(
  text: string,
  additions: Iterable<[line: number, comments: readonly string[]]>,
): string {
  const lineEnd = detectLineEnd(text);
  const byLine = groupBy(additions, ([line]) => line);
  return text
    .split(/(?<=\n)/)
    .map((line, index) => {
      const indent = /^ */.exec(line)?.[0] ?? '';
      const comments = (byLine.get(index + 1) ?? []).flatMap(([, added]) => added);
      return comments.map((comment) => indent + comment + lineEnd).join('') + line;
    })
    .join('');
}

export function appendComments(draft: Draft, file: string, comments: readonly string[]): void {
  if (comments.length === 0) return;
  const text = draft.read(file) ?? '';
  const lines = [...(text.endsWith('\n') ? [] : ['']), ...comments];
  draft.write(file, text + lines.map((line) => line + detectLineEnd(text)).join(''));
}
