// Planners read the disk, where what a sparse checkout leaves out looks as if it did not exist.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isWithin, KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { firstFew, Refusal } from '@ws-shared/problems';
import { filesNotCheckedOut } from '@ws-shared/system/git';
import type { Plan } from './plan.js';

/** Refuses if a sparse checkout lacks a kustomization in a folder that matters. */
export async function refuseIfNotCheckedOut(
  root: string,
  matters: (folder: string) => boolean,
): Promise<void> {
  if (!existsSync(join(root, '.git'))) return;
  const folders = (await filesNotCheckedOut(root))
    .filter((file) => KUSTOMIZATION_FILES.includes(posix.basename(file)))
    .map((file) => posix.dirname(file))
    .filter(matters);
  if (folders.length === 0) return;
  throw new Refusal({
    message: `this sparse checkout lacks ${firstFew(folders)}, which the command has to see`,
    fix: 'Bring that in with "git sparse-checkout add", or run "git sparse-checkout disable".',
  });
}

/** A plan must not write into or above a kustomization that its planner could not see. */
export function refuseBlindChanges(root: string, { changes }: Plan): Promise<void> {
  const changed = new Set(changes.map(({ path }) => posix.dirname(path)));
  changed.delete('.');
  return refuseIfNotCheckedOut(root, (folder) => [...changed].some((it) => isWithin(folder, it)));
}
