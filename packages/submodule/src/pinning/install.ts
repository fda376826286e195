// Runs the consumer's own package manager, as a part of a file transaction.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@ws-shared/problems';
import { MissingProgram, printable, run, type Transaction } from '@ws-shared/system';
import { quote, withoutRepository } from '@ws-shared/system/git';
import { openJson, PACKAGE_NAME, type Manifest } from '../package-json.js';
import type { Job } from '../repository/job.js';
import type { InstallNote } from '../repository/recovery.js';

/** `update` follows package.json. `restore` follows the lock file, and `unlocked` writes none. */
const MANAGERS = {
  pnpm: {
    locks: ['pnpm-lock.yaml'],
    update: ['install', '--no-frozen-lockfile'],
    restore: ['install', '--frozen-lockfile'],
    unlocked: ['install', '--no-lockfile'],
  },
  yarn: {
    locks: ['yarn.lock'],
    update: ['install'],
    restore: ['install', '--frozen-lockfile'],
    unlocked: ['install', '--no-lockfile'],
  },
  bun: {
    locks: ['bun.lock', 'bun.lockb'],
    update: ['install'],
    restore: ['install', '--frozen-lockfile'],
    unlocked: ['install', '--no-save'],
  },
  npm: {
    locks: ['npm-shrinkwrap.json', 'package-lock.json'],
    // `npm install` keeps a git dependency at its locked commit when only the tag has changed.
    update: ['update', PACKAGE_NAME, '--no-audit', '--no-fund'],
    restore: ['install', '--no-save', '--no-audit', '--no-fund'],
    unlocked: ['update', PACKAGE_NAME, '--no-package-lock', '--no-audit', '--no-fund'],
  },
};

const TIME_LIMIT_MINUTES = 15;
const INSTALLED = `node_modules/${PACKAGE_NAME}/package.json`;

interface Manager {
  program: keyof typeof MANAGERS;
  lock?: string;
}

export interface Install extends Manager {
  /** The version that must be installed afterwards. */
  version: string;
}

/** The manager that package.json declares, or else the one whose lock file is there, or else npm. */
export function findManager(root: string, declared?: string): Manager {
  const all = Object.entries(MANAGERS).map(([program, { locks }]) => ({
    program: program as Manager['program'],
    lock: locks.find((file) => existsSync(join(root, file))),
  }));
  const named = all.find(({ program }) => declared?.startsWith(`${program}@`));
  return named ?? all.find(({ lock }) => lock) ?? { program: 'npm' };
}

export function installedVersion(root: string): string | undefined {
  return openJson<Manifest>(root, INSTALLED)?.content.version;
}

/** Runs the package manager, and returns why it failed, if it did. No signal ends it early: it would write on after our repair. */
async function runManager(
  root: string,
  { program, lock }: Manager,
  task: 'update' | 'restore',
): Promise<string | undefined> {
  const args = MANAGERS[program][lock ? task : 'unlocked'];
  try {
    const { exitCode, stdout, stderr, timedOut } = await run(program, args, {
      cwd: root,
      // In CI, Yarn would refuse to change its lock file.
      env: { ...withoutRepository(), YARN_ENABLE_IMMUTABLE_INSTALLS: 'false' },
      timeoutMs: TIME_LIMIT_MINUTES * 60_000,
    });
    if (timedOut) return `${program} did not finish within ${TIME_LIMIT_MINUTES} minutes`;
    if (exitCode === 0) return undefined;
    return `"${[program, ...args].join(' ')}" failed:${quote(`${stdout}\n${stderr}`)}`;
  } catch (error) {
    if (error instanceof MissingProgram) return `${program} is not on PATH`;
    throw error;
  }
}

/** Installs what package.json now asks for. Undoing the transaction restores the lock file. */
export async function installPackage(
  { consumer: { dir }, signal }: Job,
  transaction: Transaction,
  install: Install,
): Promise<void> {
  const { program, lock, version } = install;
  const files = ['package.json', ...(lock ? [lock] : [])];
  // Writing a file over itself makes the transaction keep a copy.
  transaction.apply(
    files.map((path) => {
      const content = readFileSync(join(dir, path));
      return { path, before: content, after: content };
    }),
  );
  const hadModules = existsSync(join(dir, 'node_modules'));
  transaction.note('install', { program, lock, hadModules } satisfies InstallNote);
  let failure = await runManager(dir, install, 'update');
  transaction.adopt(files);
  signal.throwIfAborted();
  const installed = installedVersion(dir) ?? version;
  if (installed !== version) failure ??= `${program} installed ${printable(installed)}`;
  if (failure === undefined) return;
  throw new Refusal({
    message: `the ${PACKAGE_NAME} package could not move to ${printable(version)}, so the pin stays as it was: ${failure}`,
    fix: 'Mend that, or wait until the release is published. To move the pin alone, add --no-package.',
  });
}

/** Brings node_modules back in line with the files of a transaction that was undone. */
export async function restorePackage(
  { consumer: { dir }, notify }: Job,
  transaction: Transaction,
  install: Install,
): Promise<void> {
  const note = transaction.notes.install as InstallNote | undefined;
  if (note === undefined) return;
  if (!note.hadModules) return rmSync(join(dir, 'node_modules'), { recursive: true, force: true });
  if ((await runManager(dir, install, 'restore')) === undefined) return;
  notify(`node_modules may not match package.json. Run "${install.program} install".`);
}
