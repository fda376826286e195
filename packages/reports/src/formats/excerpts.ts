import { resolve } from 'node:path';
import { cached } from '@ws-shared/collections';
import { isWithin, rootRelative } from '@ws-shared/layout';
import { UserError } from '@ws-shared/problems';
import { readText, realPath } from '@ws-shared/system';
import { hideSecretLines, hideSecrets } from '@ws-shared/system/secrets';
import type { FormatContext } from './context.js';

export interface ExcerptLine {
  number: number;
  text: string;
}

/** The lines around one line of a file; none if the file cannot be read or is not YAML. */
export type ExcerptReader = (file: string, line: number, around: number) => ExcerptLine[];

const MAX_LINE_LENGTH = 200;
const YAML_FILE = /(?:\.ya?ml|(?:^|\/)Kustomization)$/;

/** A finding may lie at a link that a build refused to follow. */
function isLinkToOutside(root: string, file: string): boolean {
  const path = rootRelative(realPath(root), realPath(resolve(root, file)));
  return path !== file && (!isWithin(path, '.') || /(?:^|\/)\.git\//i.test(path));
}

/** Reports get uploaded and shared, so values that merely sit near a finding stay out of them. */
function readLines(root: string, file: string): string[] {
  if (!YAML_FILE.test(file) || isLinkToOutside(root, file)) return [];
  try {
    const text = readText(resolve(root, file), file);
    return hideSecretLines(text.trimEnd().split(/\r\n|\n|\r/));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

export function excerptReader({
  root,
  secrets,
}: Pick<FormatContext, 'root' | 'secrets'>): ExcerptReader {
  const files = new Map<string, string[]>();
  return (file, line, around) => {
    const lines = cached(files, file, () => hideSecrets(readLines(root, file), secrets));
    if (line < 1 || line > lines.length) return [];
    const first = Math.max(1, line - around);
    return lines.slice(first - 1, line + around).map((text, index) => ({
      number: first + index,
      text: text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text,
    }));
  };
}
