import * as fs from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { firstFew, Refusal } from '@ws-shared/problems';
import { describeCause, errorCode } from './errors.js';
import { findAbandoned, makeJournalFolder, readJournal, writeJournal } from './journal.js';
import type { Journal, Step } from './journal.js';
import { contentAt, realPath, removeIfEmpty } from './moves.js';
import { digestOf, restore, stage, swap, type FileChange, type Places } from './steps.js';

/**
 * Changes several files, all or none, even if the process is killed. The new contents are written
 * aside first, and the old ones are kept by renaming, so that undoing needs no room on the disk.
 */
export class Transaction {
  private constructor(
    readonly root: string,
    private folder: string | undefined,
    private journal: Journal,
  ) {}

  static begin(root: string): Transaction {
    return new Transaction(fs.realpathSync(root), undefined, { steps: [], folders: [], notes: {} });
  }

  /** Takes over the transactions of commands that were killed. */
  static claimAbandoned(root: string): Transaction[] {
    return findAbandoned(root).flatMap(({ folder, claim, isInGitDir }) => {
      const own = claim();
      try {
        fs.renameSync(folder, own);
      } catch (error) {
        // Another command was quicker.
        if (errorCode(error) === 'ENOENT') return [];
        throw error;
      }
      const journal = readJournal(own) ?? { steps: [], folders: [], notes: {} };
      // One in the working tree may not be ours, so it gets no say over git or other folders.
      const notes = isInGitDir ? journal.notes : {};
      const transaction = new Transaction(fs.realpathSync(root), own, { ...journal, notes });
      for (const path of [...journal.folders, ...transaction.paths])
        transaction.locate(path, false);
      return transaction;
    });
  }

  get paths(): string[] {
    return this.journal.steps.map(({ path }) => path);
  }

  get isDone(): boolean {
    return this.journal.isDone === true;
  }

  get notes(): Readonly<Journal['notes']> {
    return this.journal.notes;
  }

  /** Writes down what it takes to undo something that is no file change. */
  note(key: string, value: unknown): void {
    const notes = { ...this.journal.notes, [key]: value };
    this.writing('the journal', () => this.record({ notes }));
  }

  /** Makes the changes. After a failure the caller must `undo`. */
  apply(changes: readonly FileChange[]): void {
    if (changes.length === 0) return;
    const first = this.journal.steps.length;
    // Removals come first: a name that changes only in case is one file on some systems.
    const planned = changes
      .toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null))
      .map((change, index) => ({ ...change, index: first + index, target: this.check(change) }));
    const folders = new Set(this.journal.folders);
    for (const { target } of planned) {
      for (let up = dirname(target); !fs.existsSync(up); up = dirname(up)) {
        folders.add(relative(this.root, up));
      }
    }
    const steps = planned.map(({ target, before, after }): Step => ({
      path: relative(this.root, target),
      isNew: before === null,
      digest: after && digestOf(after),
    }));
    this.writing(planned[0]?.path, () =>
      this.record({ steps: [...this.journal.steps, ...steps], folders: [...folders].sort() }),
    );
    for (const act of [stage, swap]) {
      for (const change of planned) {
        this.writing(change.path, () => act(change, this.places(change.index, change.target)));
      }
    }
  }

  /** Whether a file differs from what this transaction last wrote to it. */
  isEdited(path: string): boolean {
    return this.journal.steps.findLast((step) => step.path === path)?.digest !== this.digest(path);
  }

  /** Takes what a program has written over our files for our own, so that `undo` replaces it. */
  adopt(paths: readonly string[]): void {
    const last = paths.map((path) => this.paths.lastIndexOf(path));
    const steps = this.journal.steps.map((step, index) =>
      last.includes(index) ? { ...step, digest: this.digest(step.path) } : step,
    );
    this.writing('the journal', () => this.record({ steps }));
  }

  /** Makes the changes final. After a failure the caller must `undo`. */
  finish(): void {
    if (this.folder === undefined) return;
    this.writing(this.paths[0], () => this.record({ isDone: true }));
    this.keep();
  }

  /** Clears up after changes that are final already, as by a commit. It never fails. */
  keep(): void {
    if (this.folder === undefined) return;
    try {
      for (const { path, digest } of this.journal.steps) {
        let up = dirname(join(this.root, path));
        while (digest === null && up !== this.root && removeIfEmpty(up)) up = dirname(up);
      }
      this.close();
    } catch {
      // The changes stand. The next command clears up what is left.
    }
  }

  /** Puts every file back. Returns a sentence for each that has been edited since, and so stays. */
  undo(): string[] {
    const { folder, journal } = this;
    if (folder === undefined) return [];
    try {
      const notes = [...journal.steps.entries()]
        .reverse()
        .flatMap(
          ([index, step]) => restore(step, this.places(index, join(this.root, step.path))) ?? [],
        );
      for (const path of journal.folders.toReversed()) removeIfEmpty(join(this.root, path));
      this.close();
      return notes;
    } catch (error) {
      const { cause, fix } = describeCause(error);
      throw new Refusal({
        message: `the changes to ${firstFew(this.paths)} could not be taken back yet (${cause}); the old files are safe in ${folder}`,
        fix: `${fix} The next ws-shared command then puts them back.`,
      });
    }
  }

  private digest(path: string): string | null {
    const content = contentAt(join(this.root, path));
    return content && digestOf(content);
  }

  private places(index: number, target: string): Places {
    const slot = join(this.folder ?? '', `${index}`);
    return { target, staged: `${slot}.new`, old: `${slot}.old` };
  }

  private record(change: Partial<Journal>): void {
    const journal = { ...this.journal, ...change };
    writeJournal((this.folder ??= makeJournalFolder(this.root)), journal);
    this.journal = journal;
  }

  /** The journal goes first: without its files it would tell of changes that cannot be undone. */
  private close(): void {
    fs.rmSync(join(this.folder ?? '', 'journal.json'), { force: true });
    fs.rmSync(this.folder ?? '', { recursive: true, force: true });
    this.folder = undefined;
  }

  private writing(file: string | undefined, step: () => void): void {
    try {
      step();
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      const { cause, fix } = describeCause(error);
      const message = `could not be written (${cause}), so nothing was changed`;
      throw new Refusal({ file, message, fix });
    }
  }

  private locate(path: string, followsLink: boolean): string {
    const given = join(this.root, path);
    const target = followsLink ? realPath(given) : join(realPath(dirname(given)), basename(given));
    if (target.startsWith(join(this.root, sep))) return target;
    throw new Refusal({
      file: path,
      message: `is linked to ${target}, outside the repository`,
      fix: 'Run the command in the repository that holds the file.',
    });
  }

  /** A write goes through a link to its file; a removal takes the link itself. */
  private check({ path, before, after }: FileChange): string {
    const target = this.locate(path, after !== null);
    const now = contentAt(target);
    if (now && before ? now.equals(before) : now === before) return target;
    throw new Refusal({ file: path, message: 'changed while this ran', fix: 'Run it again.' });
  }
}
