import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { decodeText } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import type { Graph } from '@ws-shared/workspace';
import type { Plan, Secrecy } from './plan.js';
import type { FileTree } from './tree.js';

const BOM = '\uFEFF';
const OWNER_MAY_EDIT = 0o600;

/** Kustomize takes a lone CR for a line end; the parser that gives positions does not. */
function hasOnlyCarriageReturns(bytes: Buffer | null): boolean {
  return bytes !== null && !bytes.includes('\n') && bytes.includes('\r');
}

function encodeLike(original: Buffer | null, edited: string): Buffer {
  const text = hasOnlyCarriageReturns(original) ? edited.replaceAll('\n', '\r') : edited;
  const mark = original?.toString('hex', 0, 3) ?? '';
  if (mark.startsWith('fffe')) return Buffer.from(BOM + text, 'utf16le');
  if (mark.startsWith('feff')) return Buffer.from(BOM + text, 'utf16le').swap16();
  return Buffer.from(mark === 'efbbbf' ? BOM + text : text);
}

/** A tree as it would be after some edits. Nothing is written until its plan is applied. */
export class Draft {
  readonly root: string;
  /** Where the shared version's files are read. */
  readonly place: string | Graph['disk'];
  private readonly originals = new Map<string, Buffer | null>();
  private readonly edits = new Map<string, string | null>();
  private readonly marks = new Map<string, Secrecy>();
  private readonly modes = new Map<string, number>();
  private readonly notes = new Set<string>();

  constructor(readonly tree: FileTree) {
    this.root = tree.root;
    this.place = tree.workspace?.graph.disk ?? tree.root;
  }

  private original(path: string): Buffer | null {
    if (!this.originals.has(path)) {
      this.originals.set(path, this.tree.isFile(path) ? this.tree.read(path) : null);
    }
    return this.originals.get(path) ?? null;
  }

  /** The text without a byte order mark, or undefined if there is no such file. */
  read(path: string): string | undefined {
    if (this.edits.has(path)) return this.edits.get(path) ?? undefined;
    const bytes = this.original(path);
    if (bytes === null) return undefined;
    const text = decodeText(bytes, path);
    return hasOnlyCarriageReturns(bytes) ? text.replaceAll('\r', '\n') : text;
  }

  isFile(path: string): boolean {
    return this.edits.has(path) ? this.edits.get(path) !== null : this.tree.isFile(path);
  }

  exists(path: string): boolean {
    return this.isFile(path) || this.children(path).length > 0;
  }

  children(folder: string): string[] {
    const prefix = folder === '.' ? '' : `${folder}/`;
    const names = new Set(this.tree.isFile(folder) ? [] : this.tree.children(folder));
    for (const [path, text] of this.edits) {
      if (!path.startsWith(prefix)) continue;
      const [name = '', ...deeper] = path.slice(prefix.length).split('/');
      if (text !== null) names.add(name);
      else if (deeper.length === 0) names.delete(name);
    }
    return [...names].sort();
  }

  /** A file that exists keeps its encoding, byte order mark and CR-only line ends. */
  write(path: string, text: string): void {
    if (this.tree.exists(path) && !this.tree.isFile(path)) {
      throw new Refusal({ file: path, message: 'is a folder, not a file', fix: 'Move it away.' });
    }
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
      if (!this.isFile(folder)) continue;
      throw new Refusal({
        file: folder,
        message: 'is a file, not a folder',
        fix: 'Check the path.',
      });
    }
    this.edits.set(path, text);
  }

  delete(path: string): void {
    this.edits.set(path, null);
  }

  /** Gives a new file the permissions of another: a program still runs, and a key stays private. */
  copyMode(from: string, to: string): void {
    const mode = statSync(join(this.root, from), { throwIfNoEntry: false })?.mode;
    if (mode !== undefined) this.modes.set(to, (mode & 0o777) | OWNER_MAY_EDIT);
  }

  /** Says how much of a changed file a patch has to hide. */
  mark(path: string, secrecy: Secrecy): void {
    this.marks.set(path, secrecy);
  }

  note(text: string): void {
    this.notes.add(text);
  }

  plan(): Plan {
    const changes = [...this.edits]
      .map(([path, text]) => {
        const before = this.original(path);
        const after = text === null ? null : encodeLike(before, text);
        const [secrecy, mode] = [this.marks.get(path), this.modes.get(path)];
        return { path, before, after, ...(secrecy && { secrecy }), ...(mode && { mode }) };
      })
      .filter(({ before, after }) => (before && after ? !before.equals(after) : before !== after))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    return { changes, notes: [...this.notes] };
  }
}
