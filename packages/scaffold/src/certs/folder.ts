import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Refusal, UsageError } from '@ws-shared/problems';
import { readText } from '@ws-shared/system';
import { listGit } from '@ws-shared/system/git';

/** In the order of writing: git is told to look away before any key is there. */
const MODES = { '.gitignore': 0o644, 'ca.key': 0o600, 'ca.crt': 0o644, 'secrets.yaml': 0o600 };
const NAMES = Object.keys(MODES) as (keyof typeof MODES)[];
const STAGED = '.new';

export type CertFiles = Record<keyof typeof MODES, string>;

export const IGNORE_EVERYTHING = '# Private keys, made by `ws-shared certs`.\n*\n';

/** What an earlier run left. Refuses a folder that holds anything else, or that git tracks. */
export async function readCertFolder(folder: string, shown: string): Promise<Partial<CertFiles>> {
  if (!existsSync(folder)) return {};
  const fix = 'Give --output a new or empty folder.';
  if (!statSync(folder).isDirectory())
    throw new UsageError({ file: shown, message: 'is not a folder', fix });
  const present = NAMES.filter((name) => existsSync(join(folder, name)));
  const files: Partial<CertFiles> = Object.fromEntries(
    present.map((name) => [name, readText(join(folder, name), join(shown, name))]),
  );
  const isOurs = files['.gitignore']?.replaceAll('\r', '') === IGNORE_EVERYTHING;
  if (!isOurs && readdirSync(folder).some((name) => !name.endsWith(STAGED))) {
    throw new Refusal({ file: shown, message: 'holds files that this command did not make', fix });
  }
  if ((await listGit(folder, ['ls-files', '-z'])).length > 0) {
    throw new Refusal({
      file: shown,
      message: 'is tracked by git, so new private keys would be committed',
      fix: 'Untrack it with "git rm -r --cached", and delete it if its keys were ever pushed.',
    });
  }
  return files;
}

/** Writes every changed file beside its place first, so that a failure leaves the old set whole. */
export function writeCertFolder(
  folder: string,
  shown: string,
  before: Partial<CertFiles>,
  after: CertFiles,
): void {
  const isExposed = (name: keyof CertFiles): boolean =>
    MODES[name] === 0o600 && (statSync(join(folder, name)).mode & 0o077) !== 0;
  const changed = NAMES.filter((name) => before[name] !== after[name] || isExposed(name));
  const staged: string[] = [];
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of changed) {
      const path = join(folder, name + STAGED);
      rmSync(path, { force: true });
      staged.push(path);
      writeFileSync(path, after[name], { mode: MODES[name], flag: 'wx' });
    }
    for (const path of staged) renameSync(path, path.slice(0, -STAGED.length));
  } catch (error) {
    for (const path of staged) rmSync(path, { force: true });
    const message = `cannot be written (${(error as NodeJS.ErrnoException).code})`;
    throw new UsageError({
      file: shown,
      message,
      fix: 'Give --output a folder that you may write to.',
    });
  }
}
