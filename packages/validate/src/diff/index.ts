import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type OutputOptions, openRepository } from '@ws-shared/workspace';
import { compareSides } from './compare.js';
import type { Diff } from './model.js';
import { sidesOfBranch } from './sides/base.js';
import { sidesOfPin, type CandidatePin } from './sides/pin.js';

export type { Diff } from './model.js';

export type Comparison = { base: string } | { pin: CandidatePin };

/** What a branch, or a pin that is not made yet, does to the built overlays. */
export async function diff(
  root: string,
  comparison: Comparison,
  options: OutputOptions = {},
): Promise<Diff> {
  const repo = openRepository(root);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ws-shared-diff-')));
  try {
    const sides = await ('base' in comparison
      ? sidesOfBranch(repo, comparison.base, scratch, options.offline)
      : sidesOfPin(repo, comparison.pin, scratch));
    return await compareSides(sides, options);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
export type { FieldChange, ResourceChange, OverlayChange, RouteChange } from './model.js';
export { ROUTE_TRAITS } from './routes.js';
