import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Refusal, UsageError } from '@ws-shared/problems';
import { printable, redact } from '@ws-shared/system';
import { isLocalUrl } from '../repository/remotes.js';

/** The URL to record in .gitmodules. A path that exists from `cwd` is made absolute. */
export function sourceUrl(given: string, cwd: string): string {
  if (given.trim() === '' || given.startsWith('-') || /\p{Cc}/u.test(given)) {
    throw new UsageError({
      message: `"${printable(given)}" is not a repository URL`,
      fix: 'Give one such as https://git.example.com/platform/workspace-shared.git.',
    });
  }
  if (redact(given) !== given) {
    throw new Refusal({
      message: `${redact(given)} holds credentials, which would be committed in .gitmodules`,
      fix: 'Give the URL without them, and let a git credential helper or an SSH key supply them.',
    });
  }
  const path = resolve(cwd, given);
  return isLocalUrl(given) && existsSync(path) ? path : given;
}
