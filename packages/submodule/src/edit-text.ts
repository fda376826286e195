import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange } from '@ws-shared/system';

/** Plans an edit of a file's text. A missing file, or an edit that changes nothing, gives none. */
export function editText(root: string, path: string, edit: (text: string) => string): FileChange[] {
  if (!existsSync(join(root, path))) return [];
  const before = readFileSync(join(root, path));
  const text = edit(`${before}`);
  return text === `${before}` ? [] : [{ path, before, after: Buffer.from(text) }];
}
