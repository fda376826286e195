import { tmpdir } from 'node:os';
import { UsageError, type Problem } from '@ws-shared/problems';

const PERMISSIONS = 'Check the owner and permissions of it and of its folder.';
const SPACE = 'Free some space, then run the command again.';
const PATH = 'Check the path.';

const CAUSES: Record<string, [cause: string, fix: string]> = {
  EACCES: ['permission denied', PERMISSIONS],
  EPERM: ['the operation is not permitted', PERMISSIONS],
  EROFS: ['the file system is read-only', 'Work on a copy that may be written to.'],
  ENOSPC: ['the disk is full', SPACE],
  EDQUOT: ['the disk quota is used up', SPACE],
  EFBIG: ['the limit on file size is reached', 'Raise it: see "ulimit -f".'],
  EMFILE: ['too many files are open', 'Raise the limit ("ulimit -n"), or lower --jobs.'],
  ENFILE: ['too many files are open', 'Close other programs, or lower --jobs.'],
  EIO: ['the disk reports an error', 'Check the disk, then run the command again.'],
  EBADF: ['it is not open for writing', 'Check the redirection.'],
  ENOENT: ['no such file or folder', PATH],
  ENOTDIR: ['a file is where a folder should be', PATH],
  EEXIST: ['something else is in its place', PATH],
  EISDIR: ['it is a folder', PATH],
  ELOOP: ['a link leads back to itself', PATH],
  ENAMETOOLONG: ['the name is too long', PATH],
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** An error of the operating system in plain words, as in `the disk is full, ENOSPC`. */
export function describeCause(error: unknown): { cause: string; fix: string } {
  const code = errorCode(error) ?? 'no code';
  const [cause, fix] = CAUSES[code] ?? ['the system refused', 'Run the command again.'];
  return { cause: `${code}: ${cause}`, fix };
}

/** What to show for an error of the operating system. Undefined for any other error. */
export function systemProblem(error: unknown): UsageError | undefined {
  const { syscall, code, path } = (error ?? {}) as NodeJS.ErrnoException;
  if (syscall === undefined || code === undefined) return undefined;
  const { cause, fix } = describeCause(error);
  const problem: Problem =
    syscall === 'mkdtemp' && path?.startsWith(tmpdir())
      ? {
          message: `no temporary folder can be made in ${tmpdir()} (${cause})`,
          fix: 'Set TMPDIR to a folder that exists, has room and may be written to.',
        }
      : syscall === 'uv_cwd'
        ? { message: 'the current folder no longer exists', fix: 'Change to one that does.' }
        : { file: path, message: `${syscall} failed (${cause})`, fix };
  return new UsageError(problem);
}
