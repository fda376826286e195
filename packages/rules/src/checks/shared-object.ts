import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '@ws-shared/collections';
import { entriesAt, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { counted } from '@ws-shared/problems';
import { apiGroup } from '@ws-shared/routing';
import { digestKey, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import type { Rule } from '../rule.js';

/** Many units bring objects of these kinds along, each with labels of its own. */
const OFTEN_SHARED = new Set(['Namespace', 'CustomResourceDefinition']);

/** A hook is made for one sync and belongs to nobody. */
function isHook({ resource }: Deployed): boolean {
  return entriesAt(resource, 'metadata', 'annotations').some(([key]) => key.endsWith('/hook'));
}

/** Flux gives each copy other labels in any case, those of its owner. */
function withoutLabels(resource: Resource): Resource {
  return { ...resource, metadata: { ...resource.metadata, labels: undefined } };
}

function areAlike(
  digests: Snapshot['digests'],
  a: Deployed,
  b: Deployed,
  isFlux: boolean,
): boolean {
  const overwritesNothing = ({ resource }: Deployed): boolean =>
    /^ifnotpresent$/i.test(
      textAt(resource, 'metadata', 'annotations', 'kustomize.toolkit.fluxcd.io/ssa') ?? '',
    );
  if (isFlux && [a, b].some(overwritesNothing)) return true;
  const definition = (one: Deployed): unknown => [
    OFTEN_SHARED.has(one.resource.kind)
      ? (one.resource.spec ?? {})
      : isFlux
        ? withoutLabels(one.resource)
        : one.resource,
    digests?.[digestKey(one)],
  ];
  // SOPS encrypts one value differently each time.
  return (
    [a, b].some(({ resource }) => resource.sops) || isDeepStrictEqual(definition(a), definition(b))
  );
}

export const sharedObject: Rule = {
  id: 'shared-object',
  severity: 'error',
  summary: 'Two deployers own one object.',
  explanation: `Two Applications that hold the same object take it from each other on every sync, and if either one
prunes it, it is gone for both. Two Flux Kustomizations overwrite each other in the same way. All
objects that a unit shares with one other deployer are reported as one finding.

The finding is an error if the two definitions differ, and a warning if they are the same. The
comparison ignores the labels and annotations of a Namespace or a CRD. Under Flux it ignores the
labels of every object, and an object with \`ssa: IfNotPresent\` gets only a warning.

The rule does not report:

- hooks, and the files in a chart's \`crds/\` folder;
- an object that is in two sources of the same Application;
- an object that a deployer shares with a root, which is a unit that is applied by hand.`,
  remedy: 'Keep the object in one of the units, or give each its own name or namespace.',
  acrossOverlays: true,
  holdsForVariables: true,
  check({ resources, deployers = [], digests }) {
    const owners = new Map(deployers.map((deployer) => [deployer.unit, deployer]));
    const owned = resources.filter(
      (one) =>
        owners.has(one.unit) && one.resource.metadata?.name && !isHook(one) && !one.isChartCrd,
    );
    const groups = groupBy(
      owned,
      ({ resource }) => `${apiGroup(resource)} ${resourceId(resource)}`,
    );
    const shared = [...groups.values()].flatMap((copies) =>
      copies.flatMap((subject) => {
        const owner = owners.get(subject.unit);
        const rivals = copies.filter(({ unit }) => owners.get(unit)?.id !== owner?.id);
        const unlike = rivals.find(
          (one) => !areAlike(digests, subject, one, owner?.tool === 'flux'),
        );
        const rival = unlike ?? rivals[0];
        if (rival === undefined) return [];
        const isHarmless = unlike === undefined || subject.guessedScope !== undefined;
        const both = [owner?.id, owners.get(rival.unit)?.id].sort().join(' and ');
        return { subject, both, isHarmless };
      }),
    );
    // A folder that two deployers take is one finding, however many objects it holds.
    const byCause = groupBy(shared, ({ subject, both }) => `${subject.unit} ${both}`);
    return [...byCause].flatMap(([cause, group]) => {
      const others =
        group.length > 1 ? `, along with ${counted(group.length - 1, 'more object')}` : '';
      return group.map(({ subject, both, isHarmless }) => ({
        subject,
        path: ['metadata', 'name'],
        message: `${resourceId(subject.resource)} is deployed by both ${both}${others}`,
        cause,
        ...(isHarmless && { isUnproven: true as const }),
      }));
    });
  },
};
