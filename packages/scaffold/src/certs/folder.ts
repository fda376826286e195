import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Refusal, UsageError } from '@ws-shared/problems';
import { outputRoot, readText, realPath, writeFiles } from '@ws-shared/system';
import { listGit } from '@ws-shared/system/git';

/** The files are written in this order, so that git is told to look away before any key is there. */
const MODES = { '.gitignore': 0o644, 'ca.key': 0o600, 'ca.crt': 0o644, 'secrets.yaml': 0o600 };
const NAMES = Object.keys(MODES) as (keyof typeof MODES)[];

export type CertFiles = Record<keyof typeof MODES, string>;

export const IGNORE_EVERYTHING = '# Private keys, made by `ws-shared certs`.\n*\n';

/** What an earlier run left. Refuses a folder that holds anything else, or that git tracks. */
export async function readCertFolder(folder: string, shown: string): Promise<Partial<CertFiles>> {
  // Settles a run that was killed while it wrote outside the repository.
  outputRoot(folder);
  if (!existsSync(folder)) return {};
  const fix = 'Give --output a new or empty folder.';
  if (!statSync(folder).isDirectory())
    throw new UsageError({ file: shown, message: 'is not a folder', fix });
  const present = NAMES.filter((name) => existsSync(join(folder, name)));
  const files: Partial<CertFiles> = Object.fromEntries(
    present.map((name) => [name, readText(join(folder, name), join(shown, name))]),
  );
  const isOurs = files['.gitignore']?.replaceAll('\r', '') === IGNORE_EVERYTHING;
  if (!isOurs && readdirSync(folder).length > 0) {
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

/** Writes the files that changed, and those whose key others may read. */
export function writeCertFolder(
  folder: string,
  before: Partial<CertFiles>,
  after: CertFiles,
): void {
  const isExposed = (name: keyof CertFiles): boolean =>
    MODES[name] === 0o600 && (statSync(join(folder, name)).mode & 0o077) !== 0;
  const root = outputRoot(folder);
  const changed = NAMES.filter((name) => before[name] !== after[name] || isExposed(name));
  const changes = changed.map((name) => ({
    path: relative(root, join(realPath(folder), name)),
    before: before[name] === undefined ? null : readFileSync(join(folder, name)),
    after: Buffer.from(after[name]),
    mode: MODES[name],
    folderMode: 0o700,
  }));
  writeFiles(root, changes);
}
