import { GENERATED_MARK } from '@ws-shared/layout';
import type { Draft } from './draft.js';

/** The second line of a generated file, such as `environment: lab`; undefined for any other file. */
export function generatedLabel(text: string | undefined): string | undefined {
  const [mark, label] = text?.split(/\r?\n/, 2) ?? [];
  return mark === GENERATED_MARK ? (label?.slice('# '.length) ?? '') : undefined;
}

/** A file that git checked out with CRLF keeps it, so that it does not count as stale. */
export function writeGenerated(draft: Draft, path: string, label: string, body: string): void {
  const text = `${GENERATED_MARK}\n# ${label}\n${body}`;
  const isCrlf = draft.read(path)?.startsWith(`${GENERATED_MARK}\r\n`);
  draft.write(path, isCrlf ? text.replaceAll('\n', '\r\n') : text);
}

/** What `writeGenerated` was given for this text. */
export function generatedBody(text: string | undefined): string | undefined {
  if (generatedLabel(text) === undefined) return undefined;
  return text?.split(/\r?\n/).slice(2).join('\n');
}
