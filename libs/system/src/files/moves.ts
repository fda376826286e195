// File operations that leave no half-written file, also from one disk to another.
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode } from './errors.js';

/** Where a file waits beside its place when it has to cross from one disk to another. */
const CROSSING = '.ws-shared-crossing';

/** A link counts, wherever it leads. */
export function isFile(path: string): boolean {
  try {
    return !fs.lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function contentAt(path: string): Buffer | null {
  return fs.existsSync(path) && fs.statSync(path).isFile() ? fs.readFileSync(path) : null;
}

/** Follows links, also for a file that does not exist yet. */
export function realPath(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  return join(realPath(dirname(path)), basename(path));
}

/** `to` appears whole or not at all. */
export function copyWhole(from: string, to: string): void {
  const crossing = join(dirname(to), CROSSING);
  fs.rmSync(crossing, { force: true });
  fs.cpSync(from, crossing, { verbatimSymlinks: true });
  fs.renameSync(crossing, to);
}

/** Removes what a `copyWhole` to this path left when it was killed. */
export function clearCrossing(to: string): void {
  const crossing = join(dirname(to), CROSSING);
  if (isFile(crossing)) fs.unlinkSync(crossing);
}

export function move(from: string, to: string): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    copyWhole(from, to);
  }
  // Also after a rename, which does nothing if both names are links to one file.
  if (isFile(from)) fs.unlinkSync(from);
}

/** Returns whether the folder is gone. */
export function removeIfEmpty(folder: string): boolean {
  const isEmpty = fs.existsSync(folder) && !isFile(folder) && fs.readdirSync(folder).length === 0;
  if (isEmpty) fs.rmdirSync(folder);
  return isEmpty || !fs.existsSync(folder);
}
