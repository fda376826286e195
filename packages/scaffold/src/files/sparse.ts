// Planners read the disk, where what a sparse checkout leaves out looks as if it did not exist.
import { posix } from 'node:path';
import { isWithin, KUSTOMIZATION_FILES, mayHoldManifests } from '@ws-shared/layout';
import { firstFew, Refusal } from '@ws-shared/problems';
import { filesNotCheckedOut } from '@ws-shared/system/git';
import { isRepository } from './committed.js';
import type { Plan } from './plan.js';

const isKustomization = (file: string): boolean =>
  KUSTOMIZATION_FILES.includes(posix.basename(file));

async function refuseIfLacking(root: string, isNeeded: (file: string) => boolean): Promise<void> {
  if (!isRepository(root)) return;
  const places = (await filesNotCheckedOut(root))
    .filter(isNeeded)
    .map((file) => (file.includes('/') ? posix.dirname(file) : file));
  if (places.length === 0) return;
  throw new Refusal({
    message: `this sparse checkout lacks ${firstFew([...new Set(places)])}, which the command has to see`,
    fix: 'Bring that in with "git sparse-checkout add", or run "git sparse-checkout disable".',
  });
}

/** Refuses if a sparse checkout lacks a kustomization in a folder that matters. */
export function refuseIfNotCheckedOut(
  root: string,
  matters: (folder: string) => boolean,
): Promise<void> {
  return refuseIfLacking(root, (file) => isKustomization(file) && matters(posix.dirname(file)));
}

/** Refuses if a sparse checkout lacks a YAML file outside hidden folders, since it may be a route or a deployer. */
export function requireManifests(
  root: string,
  matters: (folder: string) => boolean = () => true,
): Promise<void> {
  return refuseIfLacking(root, (file) => mayHoldManifests(file) && matters(posix.dirname(file)));
}

/** A plan must not write into or above a kustomization that its planner could not see. */
export function refuseBlindChanges(root: string, { changes }: Plan): Promise<void> {
  const changed = new Set(changes.map(({ path }) => posix.dirname(path)));
  changed.delete('.');
  return refuseIfNotCheckedOut(root, (folder) => [...changed].some((it) => isWithin(folder, it)));
}
