import { Refusal } from '@ws-shared/problems';

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

export function refuseIfTooLarge(size: number, file: string): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new Refusal({
    file,
    message: `is larger than the limit of ${MAX_FILE_BYTES / 1024 / 1024} MiB`,
    fix: 'Split it into smaller files.',
  });
}

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

/**
 * Decodes UTF-8, or UTF-16 with a byte order mark, and drops the mark. Unless `fatal`, it replaces
 * the bytes that are no text, which suits a search.
 */
export function looseText(bytes: Uint8Array, fatal = false): string {
  return new TextDecoder(encodingOf(bytes), { fatal }).decode(bytes);
}

/** The text of a user's file. One that is too large, or is no text, is refused. */
export function decodeText(bytes: Uint8Array, file: string): string {
  refuseIfTooLarge(bytes.length, file);
  try {
    return looseText(bytes, true);
  } catch {
    throw new Refusal({ file, message: 'is not UTF-8 text', fix: 'Save it as UTF-8.' });
  }
}
