import type { ChangeSinceBase } from '../change/base.js';
import type { Diff } from '../change/model.js';
import { describeChange, sidesSince } from '../diff/describe.js';
import type { ValidateOptions } from './options.js';
import type { Plan } from './plan.js';

/** What the change does to a plan's units. The first shard of a whole run takes those that are removed. */
export function describePlan(
  change: ChangeSinceBase,
  { targets }: Plan,
  { base = '', describes, shard, paths = [], environment }: ValidateOptions,
): Promise<Diff> {
  const planned = new Set(targets);
  const takesTheRest = (shard?.index ?? 1) === 1 && paths.length === 0;
  const pairs = change.pairs.filter(({ before, after }) => {
    const isGone = before !== null && (after === null || (before.isDeployed && !after.isDeployed));
    if (!isGone) return after !== null && planned.has(after);
    return takesTheRest && [undefined, before.destination.cluster].includes(environment);
  });
  const labels = { ...sidesSince(base, change), warnings: [] };
  return describeChange(change, labels, { pairs, withResources: describes === 'resources' });
}
