import { readFileSync, statSync } from 'node:fs';
import { decodeText, refuseIfTooLarge } from '@ws-shared/manifests/plain';
import { UsageError } from '@ws-shared/problems';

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
