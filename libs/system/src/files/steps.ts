// What a transaction does to one file: write the new content aside, swap it in, or put the old back.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import type { Step } from './journal.js';
import { clearCrossing, contentAt, copyWhole, isFile, move } from './moves.js';

export interface FileChange {
  /** From the root, with forward slashes. */
  path: string;
  /** Null when the file is created. */
  before: Buffer | null;
  /** Null when the file is removed. */
  after: Buffer | null;
  /** Default: that of the file which it replaces. */
  mode?: number;
  /** For the folders that are made for it. */
  folderMode?: number;
}

/** The absolute paths that one file passes through. */
export interface Places {
  target: string;
  /** Where the new content waits, in the transaction's folder. */
  staged: string;
  /** Where the old content is kept, in the same folder. */
  old: string;
}

export function digestOf(content: Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

export function stage({ after, mode }: FileChange, { target, staged }: Places): void {
  if (after === null) return;
  const old = isFile(target) ? fs.statSync(target, { throwIfNoEntry: false }) : undefined;
  if (old) fs.accessSync(target, fs.constants.W_OK);
  fs.writeFileSync(staged, after, { mode });
  if (old && mode === undefined) fs.chmodSync(staged, old.mode);
  // In a container, root would otherwise take the user's files from them.
  if (old && process.getuid?.() === 0 && old.uid !== 0) fs.chownSync(staged, old.uid, old.gid);
}

export function swap(
  { before, after, folderMode }: FileChange,
  { target, staged, old }: Places,
): void {
  if (after === null) return before === null ? undefined : move(target, old);
  fs.mkdirSync(dirname(target), { recursive: true, mode: folderMode });
  try {
    // With a link in place of a rename, readers never find the file missing.
    if (before !== null) fs.linkSync(target, old);
  } catch {
    copyWhole(target, old);
  }
  move(staged, target);
}

/** Undoes as much of the step as was done. A file that has been edited since stays, with a sentence that says so. */
export function restore(
  { path, isNew, digest }: Step,
  { target, old }: Places,
): string | undefined {
  clearCrossing(target);
  const now = contentAt(target);
  const isEdited = now !== null && digestOf(now) !== digest;
  if (isNew) {
    if (isEdited) return `${path} has been edited since, and stays.`;
    if (now) fs.unlinkSync(target);
    return undefined;
  }
  // Without the old content aside, the swap had not begun.
  if (!isFile(old)) return undefined;
  if (!isEdited) {
    fs.mkdirSync(dirname(target), { recursive: true });
    move(old, target);
    return undefined;
  }
  if (contentAt(old)?.equals(now)) return undefined;
  let suffix = '.orig';
  while (isFile(target + suffix)) suffix += '.orig';
  move(old, target + suffix);
  return `${path} has been edited since, and stays. What it held before is in ${path}${suffix}.`;
}
