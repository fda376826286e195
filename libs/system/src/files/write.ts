import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { findRoot } from '@ws-shared/layout';
import { Refusal, UsageError } from '@ws-shared/problems';
import { describeCause } from './errors.js';
import { realPath } from './moves.js';
import { ownerName, ownerState } from './owners.js';
import type { FileChange } from './steps.js';
import { Transaction } from './transaction.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Makes every change, or none. */
export function writeFiles(root: string, changes: readonly FileChange[]): void {
  // While a signal has a listener, it cannot end the process between two files.
  const holdOff = (): void => undefined;
  const transaction = Transaction.begin(root);
  for (const signal of SIGNALS) process.on(signal, holdOff);
  try {
    transaction.apply(changes);
    transaction.finish();
  } catch (error) {
    transaction.undo();
    throw error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, holdOff);
  }
}

/**
 * The root of the transaction that writes into a folder which the user names: the repository's if
 * it lies there. Elsewhere no other command would look, so a killed one is settled here.
 */
export function outputRoot(folder: string): string {
  const [target, repository] = [realPath(resolve(folder)), fs.realpathSync(findRoot('.'))];
  if (join(target, sep).startsWith(join(repository, sep))) return repository;
  let nearest = target;
  while (!fs.existsSync(nearest)) nearest = dirname(nearest);
  // The killed command may have made the folders in between.
  for (let up = nearest; up !== dirname(up); up = dirname(up)) {
    for (const left of Transaction.claimAbandoned(up)) {
      if (left.isDone) left.keep();
      else left.undo();
    }
  }
  return fs.existsSync(nearest) ? nearest : outputRoot(folder);
}

function mayWrite(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Writes the file that `--output` names. If that fails, the earlier one is still whole. */
export function writeOutput(file: string, text: string): void {
  const fix = 'Give --output a file in a folder you may write to.';
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    const target = stats?.isFile() === false ? resolve(file) : realPath(resolve(file));
    // A pipe, a device, or a file that is all we may write to, cannot be swapped for another.
    const isStream = !stats?.isFile() || /^\/(?:dev\/(?:fd|std)|proc)/.test(resolve(file));
    if (stats && (isStream || !mayWrite(dirname(target)))) return fs.writeFileSync(file, text);
    const root = outputRoot(dirname(target));
    const before = fs.existsSync(target) ? fs.readFileSync(target) : null;
    writeFiles(root, [{ path: relative(root, target), before, after: Buffer.from(text) }]);
  } catch (error) {
    if (error instanceof Refusal) {
      throw new UsageError(error.problems.map((problem) => ({ ...problem, file })));
    }
    throw new UsageError({
      file,
      message: `cannot be written (${describeCause(error).cause})`,
      fix,
    });
  }
}

let isSwept = false;

/** The temporary folders of killed commands may hold copies of Secrets. Only our own user's can be removed. */
function removeAbandonedFolders(): void {
  isSwept = true;
  for (const name of fs.readdirSync(tmpdir())) {
    const owner = /^ws-shared-.*\+(.+)\+\w{6}$/.exec(name)?.[1];
    if (owner === undefined || ownerState(owner) !== 'dead') continue;
    const path = join(tmpdir(), name);
    if (fs.lstatSync(path).uid === process.getuid?.()) fs.rmSync(path, { recursive: true });
  }
}

/** Makes a temporary folder and returns its real path. The caller removes it. */
export function tempFolder(purpose: string): string {
  const folder = fs.mkdtempSync(join(tmpdir(), `ws-shared-${purpose}+${ownerName()}+`));
  try {
    if (!isSwept) removeAbandonedFolders();
  } catch {
    // Another command is removing them too.
  }
  return fs.realpathSync(folder);
}
