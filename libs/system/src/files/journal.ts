import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { errorCode } from './errors.js';
import { ownerName, ownerState } from './owners.js';

/** One file of a transaction. Its folder holds the old content and the new by the step's index. */
export interface Step {
  /** From the root, with links followed. */
  path: string;
  isNew: boolean;
  /** A digest of the new content. It is null for a removal. */
  digest: string | null;
}

/** What a transaction writes down before it acts, so that any process can undo it. */
export interface Journal {
  /** Once it is set, only the clearing up is left. */
  isDone?: boolean;
  steps: Step[];
  /** The folders that it makes, parents first. */
  folders: string[];
  /** What others need in order to undo their part, such as git's. */
  notes: Record<string, unknown>;
}

const IN_GIT_DIR = 'transaction-';
const IN_ROOT = '.ws-shared-transaction-';
/** Whether a process on another machine or in another container still runs cannot be asked. */
const ABANDONED_AFTER_MS = 60_000;

/** The git folder of a working tree's top, found without running git. */
export function gitDirAt(top: string): string | undefined {
  const path = join(top, '.git');
  try {
    if (fs.statSync(path).isDirectory()) return path;
    const target = /^gitdir: (.*)/.exec(fs.readFileSync(path, 'utf8'))?.[1];
    return target === undefined ? undefined : resolve(top, target);
  } catch {
    return undefined;
  }
}

/** Where transactions keep their folders. In git's own folder, nothing can be committed by mistake. */
function homes(root: string): { folder: string; prefix: string }[] {
  const gitDir = gitDirAt(root);
  const inRoot = { folder: root, prefix: IN_ROOT };
  return gitDir ? [{ folder: join(gitDir, 'ws-shared'), prefix: IN_GIT_DIR }, inRoot] : [inRoot];
}

/** Makes the folder of a new transaction: in the root if git's folder may not be written to. */
export function makeJournalFolder(root: string): string {
  let failure: unknown;
  for (const { folder, prefix } of homes(root)) {
    const path = join(folder, prefix + ownerName());
    try {
      fs.mkdirSync(folder, { recursive: true });
      fs.mkdirSync(path, { mode: 0o700 });
      return path;
    } catch (error) {
      failure = error;
      if (!['EACCES', 'EPERM', 'EROFS'].includes(errorCode(error) ?? '')) break;
    }
  }
  throw failure;
}

export function writeJournal(folder: string, journal: Journal): void {
  fs.writeFileSync(join(folder, 'journal.new'), JSON.stringify(journal), { flush: true });
  fs.renameSync(join(folder, 'journal.new'), join(folder, 'journal.json'));
}

/** Undefined if the transaction had not begun, or had all but ended. */
export function readJournal(folder: string): Journal | undefined {
  const path = join(folder, 'journal.json');
  return fs.existsSync(path) ? (JSON.parse(fs.readFileSync(path, 'utf8')) as Journal) : undefined;
}

export interface Abandoned {
  folder: string;
  /** The name that it takes when this process claims it. */
  claim: () => string;
  /** False for one in the working tree, which may have come with a download. */
  isInGitDir: boolean;
}

/** The transactions whose command has died. Every command asks, so it is two listings at most. */
export function findAbandoned(root: string): Abandoned[] {
  return homes(root).flatMap(({ folder: home, prefix }) => {
    let names: string[];
    try {
      names = fs.readdirSync(home).filter((name) => name.startsWith(prefix));
    } catch {
      return [];
    }
    return names.flatMap((name) => {
      const folder = join(home, name);
      const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
      // Another user's is not ours to open.
      if (!stats?.isDirectory() || ![0, undefined, stats.uid].includes(process.getuid?.()))
        return [];
      const state = ownerState(name.slice(prefix.length));
      const isOld = Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS;
      if (state !== 'dead' && !(state === 'elsewhere' && isOld)) return [];
      const claim = (): string => join(home, prefix + ownerName());
      return { folder, claim, isInGitDir: prefix === IN_GIT_DIR };
    });
  });
}
