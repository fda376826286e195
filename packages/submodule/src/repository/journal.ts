import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PIN_JOURNAL } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import type { Checkout } from './checkout.js';

/** What a move of the pin writes down first, so that anyone can undo it. */
export interface Journal {
  /** Where the submodule was. */
  head: string;
  branch?: string;
  /** The committed pin. */
  from?: string;
  to: string;
  /** While `switching`, the submodule's files may be a mix of two versions. */
  step: 'switching' | 'checking' | 'recording';
}

export function journalPath({ gitDir }: Checkout): string {
  return join(gitDir, PIN_JOURNAL);
}

export function writeJournal(consumer: Checkout, journal: Journal): void {
  const path = journalPath(consumer);
  writeFileSync(`${path}.new`, JSON.stringify(journal));
  renameSync(`${path}.new`, path);
}

export function readJournal(consumer: Checkout): Journal | undefined {
  const path = journalPath(consumer);
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as Journal;
  } catch {
    throw new Refusal({
      message: 'a pin was cut short, and its record cannot be read',
      fix: `Delete ${path}, then run "git submodule update" to return to the pinned version.`,
    });
  }
}

export function clearJournal(consumer: Checkout): void {
  rmSync(`${journalPath(consumer)}.new`, { force: true });
  rmSync(journalPath(consumer), { force: true });
}
