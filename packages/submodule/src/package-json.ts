import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@ws-shared/problems';
import type { FileChange } from '@ws-shared/system';

export const PACKAGE_NAME = 'ws-shared';

/** A package.json, or a package's entry in npm's lock file. */
export interface Manifest {
  version?: string;
  [field: string]: unknown;
}

export interface LockFile extends Manifest {
  packages?: Record<string, Manifest>;
}

export interface JsonFile<Content> {
  content: Content;
  /** What it takes to save `content` as it is now, in the file's own style. */
  changes: () => FileChange[];
}

export function openJson<Content>(root: string, path: string): JsonFile<Content> | undefined {
  if (!existsSync(join(root, path))) return undefined;
  const before = readFileSync(join(root, path));
  const [, mark = '', json = '', end = ''] = /^(\uFEFF?)([^]*[^\s])?(\s*)$/.exec(`${before}`) ?? [];
  let content: Content;
  try {
    content = JSON.parse(json) as Content;
  } catch {
    throw new Refusal({ file: path, message: 'is not valid JSON', fix: 'Mend it first.' });
  }
  const original = JSON.stringify(content);
  const changes = (): FileChange[] => {
    if (JSON.stringify(content) === original) return [];
    const text = JSON.stringify(content, null, /^[ \t]+(?=")/m.exec(json)?.[0]);
    const lineEnd = json.includes('\r\n') ? '\r\n' : '\n';
    return [{ path, before, after: Buffer.from(mark + text.replaceAll('\n', lineEnd) + end) }];
  };
  return { content, changes };
}
