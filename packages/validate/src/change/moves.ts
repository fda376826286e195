// An object that only goes from one unit to another is one change, and neither removed nor added.
import { cached, groupBy } from '@ws-shared/collections';
import type { OverlayChange, ResourceChange } from './model.js';

/** `between` compares what the first unit had with what the second has. */
export function withMoves(
  overlays: readonly OverlayChange[],
  between: (from: OverlayChange, to: OverlayChange) => ResourceChange[],
): OverlayChange[] {
  const key = ({ environment, undeployed }: OverlayChange, { resource }: ResourceChange): string =>
    JSON.stringify([environment, undeployed, resource]);
  const entries = overlays.flatMap((overlay) => overlay.resources.map((one) => ({ overlay, one })));
  const removed = groupBy(
    entries.filter(({ one }) => one.change === 'removed'),
    ({ overlay, one }) => key(overlay, one),
  );
  const replaced = new Map<ResourceChange, ResourceChange[]>();
  const compared = new Map<string, ResourceChange[]>();
  for (const { overlay, one } of entries.filter(({ one }) => one.change === 'added')) {
    const origin = removed.get(key(overlay, one))?.shift();
    // Within one unit, these are two objects of different API groups.
    if (origin === undefined || origin.overlay === overlay) continue;
    const { resource } = one;
    const pair = [origin.overlay, overlay].map((side) => overlays.indexOf(side)).join();
    const changes = cached(compared, pair, () => between(origin.overlay, overlay));
    const { fields = [] } = changes.find((other) => other.resource === resource) ?? {};
    const movedFrom = origin.overlay.unit ?? origin.overlay.path;
    replaced.set(origin.one, []).set(one, [{ change: 'changed', resource, fields, movedFrom }]);
  }
  return overlays.map((overlay) => ({
    ...overlay,
    resources: overlay.resources.flatMap((one) => replaced.get(one) ?? one),
  }));
}
