import { readFileSync, statSync } from 'node:fs';
import { Refusal, UsageError } from '@ws-shared/problems';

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

/** Decodes UTF-8, or UTF-16 with a byte order mark, and drops the mark. */
export function decodeText(bytes: Uint8Array, file: string): string {
  refuseIfTooLarge(bytes.length, file);
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal({ file, message: 'is not UTF-8 text', fix: 'Save it as UTF-8.' });
  }
}

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EISDIR: 'is a folder, not a file',
  EACCES: 'may not be read',
  ELOOP: 'is a link that leads back to itself',
};

/** Reads a user's file. `file` is the name that errors show. */
export function readText(path: string, file: string = path): string {
  try {
    refuseIfTooLarge(statSync(path).size, file);
    return decodeText(readFileSync(path), file);
  } catch (error) {
    const message = READ_FAILURES[(error as NodeJS.ErrnoException).code ?? ''];
    if (message === undefined) throw error;
    throw new UsageError({ file, message, fix: 'Check the path.' });
  }
}

export async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    refuseIfTooLarge((size += chunk.length), 'stdin');
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), 'stdin');
}
