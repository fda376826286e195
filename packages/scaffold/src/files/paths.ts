import { posix } from 'node:path';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';

/** The path without `./`, a last slash or backslashes. */
export function tidyPath(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
}

/** How a file in `folder` refers to `path`. */
export function referenceTo(path: string, folder: string): string {
  return posix.relative(`/${folder}`, `/${path}`) || '.';
}

/** Why a tidy path is no place to write to, if it is not. */
export function whyOffLimits(path: string): string | undefined {
  if (/^(?:\/|[a-z]:\/)/i.test(path) || isWithin(path, '..')) return 'is outside the repository';
  if (isWithin(path, SUBMODULE_PATH)) return 'is inside the shared submodule';
  if (/\p{Cc}/u.test(path)) return 'has a control character in it';
  const reserved = /(?:^|\/)(\.git|node_modules)(?:\/|$)/.exec(path)?.[1];
  return reserved && `is inside ${reserved}`;
}
