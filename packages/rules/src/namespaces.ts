import { memoized } from '@ws-shared/collections';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { nameOf, namespaceOf } from './reading.js';

const namespacesUsed = memoized(
  ({ resources, unseen, deployers = [] }: Snapshot) =>
    new Set([
      ...resources.map(({ resource }) =>
        resource.kind === 'Namespace' ? nameOf(resource) : namespaceOf(resource),
      ),
      ...unseen.map(({ namespace }) => namespace),
      ...deployers.map(({ createdNamespace }) => createdNamespace),
    ]),
);

/** Whether nothing at `--base` used the namespace, so that nobody had a reason to make it by hand. */
export function isNewNamespace({ before }: Snapshot, name: string): boolean {
  if (!before?.isDeployed || namespacesUsed(before).has(name)) return false;
  // A unit that did not build at the base may have used it.
  return !before.unseen.some(({ cause, names }) => cause !== 'chart' && names?.includes(name));
}
