import type { Repository } from '@ws-shared/workspace';

export interface Side {
  label: string;
  repo: Repository;
  /** The affected overlays that exist on this side. */
  overlays: string[];
}

export interface Sides {
  before: Side;
  after: Side;
  /** The side that is the user's own checkout. The other is a temporary copy. */
  workingTree: Repository;
  warnings: string[];
}
