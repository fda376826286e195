// What becomes of the deployers that a guess keeps from being roots.
import { Refusal } from '@ws-shared/problems';
import { overlayUnit } from '../overlays.js';
import type { Unit } from '../unit.js';
import { Follower } from './follow.js';
import type { Guessed } from './roots.js';

/**
 * The guess may be wrong, so a folder that only such a deployer names is checked as not deployed.
 * `covered` holds the folders that other units check. A path that is gone is what one expects of a
 * retired deployer, and its remote chart is not worth a download, so both are left out.
 */
export async function unitsSetAside(
  { repo, builds, findRepository }: Follower,
  guessed: readonly Guessed[],
  covered: ReadonlySet<string>,
): Promise<Unit[]> {
  const candidates = guessed.flatMap(({ candidate, isFollowed }) => (isFollowed ? candidate : []));
  if (candidates.length === 0) return [];
  const isWanted = ({ path }: Unit): boolean =>
    !covered.has(path) && repo.graph.disk.at(path).type === 'folder';
  const follower = new Follower(repo, builds, findRepository, isWanted);
  try {
    await follower.follow(candidates);
  } catch (error) {
    // Deployers that nobody applies may form a cycle without harm.
    if (error instanceof Refusal) return [];
    throw error;
  }
  return follower.trees
    .flatMap(({ members }) => members.filter(({ parent }) => parent))
    .map(({ unit }) => ({
      ...unit,
      destination: { ...unit.destination, ...overlayUnit(repo, unit.path).destination },
      isDeployed: false,
    }));
}
