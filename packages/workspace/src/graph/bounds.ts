// Which places a run may read: the repository, the checkouts that it maps, and what the user names.
import { posix } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import type { Observer } from '../engine/observer.js';

/** git's own folder holds the job's token. Some file systems ignore the case of its name. */
const IN_GIT_FOLDER = /(?:^|\/)\.git(?:\/|$)/i;

/** Whether a normalised path from `root` lies in the repository, or in one of the other `places`. */
export function isInBounds(path: string, root: string, places: readonly string[]): boolean {
  if (isWithin(path, '.')) return !IN_GIT_FOLDER.test(path);
  return places.some((place) => {
    const below = posix.relative(posix.join(root, place), posix.join(root, path));
    return isWithin(below, '.') && !IN_GIT_FOLDER.test(below);
  });
}

/**
 * Where a path of `repositories` leads, if it may be read. A branch writes the settings too, so a
 * clone may map only other clones, and not any folder of the machine.
 */
export function checkoutPlace(observer: Observer, path: string): string | undefined {
  const place = observer.follow(path)?.path;
  if (place === undefined || IN_GIT_FOLDER.test(place)) return undefined;
  const isClone = (folder: string): boolean => !!observer.follow(posix.join(folder, '.git'));
  return isWithin(place, '.') || isClone(place) || !isClone('.') ? place : undefined;
}
