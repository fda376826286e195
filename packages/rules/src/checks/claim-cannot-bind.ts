import { groupBy } from '@ws-shared/collections';
import {
  annotationOf,
  field,
  listAt,
  resourceId,
  textAt,
  type Resource,
} from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import {
  holdsVariable,
  objectsOfKind,
  type Deployed,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { quantityOf } from '../api-server/quantity.js';
import { needsOf } from '../pod-needs.js';
import { nameOf, namespaceOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';
import { routesByPod } from '../services.js';

const CLAIM = 'PersistentVolumeClaim';

/** A field of the claim's spec, and a clause about the volume that does not suit it. */
type Mismatch = [path: FieldPath, clause: string];

function classOf(resource: Resource): unknown {
  const old = annotationOf(resource, 'volume.beta.kubernetes.io/storage-class');
  return old ?? field(resource, 'spec', 'storageClassName') ?? undefined;
}

/** What Kubernetes' volume controller holds against a volume that a claim names. */
function mismatchOf(claim: Resource, volume: Resource): Mismatch | undefined {
  const owner = field(volume, 'spec', 'claimRef');
  if (textAt(owner, 'name')) {
    const [name, namespace] = [textAt(owner, 'name'), textAt(owner, 'namespace')];
    // A volume that is reserved for the claim is bound to it without any further check.
    const isOwn = name === nameOf(claim) && namespace === (namespaceOf(claim) ?? namespace);
    return isOwn
      ? undefined
      : [['volumeName'], `is reserved for the claim ${namespace ?? ''}/${name}`];
  }
  const size = ['resources', 'requests', 'storage'];
  const [wanted, capacity] = [
    field(claim.spec, ...size),
    field(volume.spec, 'capacity', 'storage'),
  ];
  if ((quantityOf(wanted) ?? 0) > (quantityOf(capacity) ?? Infinity))
    return [size, `holds ${String(capacity)}, and not ${String(wanted)}`];
  // A claim without a class gets the cluster's default, which may be the volume's.
  const offered = textAt(classOf(volume)) ?? '';
  if ((classOf(claim) ?? offered) !== offered)
    return [['storageClassName'], offered ? `has the class ${offered}` : 'has no class'];
  const modeOf = ({ spec }: Resource): string => textAt(spec, 'volumeMode') ?? 'Filesystem';
  if (modeOf(claim) !== modeOf(volume)) return [['volumeMode'], `has the mode ${modeOf(volume)}`];
  const modes = listAt(volume.spec, 'accessModes');
  const lacking = listAt(claim.spec, 'accessModes').find((mode) => !modes.includes(mode));
  return lacking ? [['accessModes'], `does not offer ${String(lacking)}`] : undefined;
}

function isNew({ before }: Snapshot, { resource, unit }: Deployed): boolean {
  if (before === undefined || before.unseen.some((part) => part.unit === unit)) return false;
  const isIt = (one: Deployed): boolean => resourceId(one.resource) === resourceId(resource);
  return !objectsOfKind(before, CLAIM).some(isIt);
}

function routesThrough(snapshot: Snapshot, { resource }: Deployed): DraftFinding['takesDown'] {
  return [...routesByPod(snapshot)].flatMap(([pod, routes]) =>
    pod.namespace === namespaceOf(resource) &&
    needsOf(pod).some(({ kind, name }) => kind === CLAIM && name === nameOf(resource))
      ? routes
      : [],
  );
}

export const claimCannotBind: Rule = {
  id: 'claim-cannot-bind',
  severity: 'error',
  summary: 'A PersistentVolumeClaim cannot bind to the volume that it names.',
  explanation: `A claim that cannot bind stays \`Pending\`, and so does every pod that mounts it. The volume that the
claim names in \`volumeName\` must be large enough, have the claim's storage class and volume mode,
and offer its access modes. Kubernetes checks none of this if the volume's \`claimRef\` names the
claim. A volume can also be bound to only one claim.

Kubernetes makes these checks only at the moment of binding, so a claim that was bound before its
volume was edited goes on working. The finding is therefore an error for a claim that is new since
\`--base\`, and otherwise a warning. A claim is not reported if the repository does not define its
volume.`,
  remedy: 'Make the claim and the volume agree.',
  acrossOverlays: true,
  check(snapshot) {
    const volumes = groupBy(objectsOfKind(snapshot, 'PersistentVolume'), (one) =>
      nameOf(one.resource),
    );
    const claims = groupBy(objectsOfKind(snapshot, CLAIM), (one) =>
      textAt(one.resource, 'spec', 'volumeName'),
    );
    return [...claims].flatMap(([name, sharing]) =>
      sharing.flatMap((subject): DraftFinding | [] => {
        const { resource, unit } = subject;
        const named = name === undefined ? [] : (volumes.get(name) ?? []);
        // Without deployers, another overlay may be for another cluster.
        const isBeside = (one: Deployed): boolean => snapshot.isDeployed || one.unit === unit;
        const volume = (named.find((one) => one.unit === unit) ?? named.find(isBeside))?.resource;
        if (volume === undefined || holdsVariable(JSON.stringify([volume, resource.spec])))
          return [];
        const rival = sharing.find(
          (one) => isBeside(one) && resourceId(one.resource) !== resourceId(resource),
        );
        const isTaken =
          rival &&
          !field(volume, 'spec', 'claimRef') &&
          (isNew(snapshot, subject) || !isNew(snapshot, rival));
        const mismatch: Mismatch | undefined = isTaken
          ? [['volumeName'], `${resourceId(rival.resource)} names too`]
          : mismatchOf(resource, volume);
        if (mismatch === undefined) return [];
        const [path, clause] = mismatch;
        return {
          subject,
          path: ['spec', ...path],
          message: `${resourceId(resource)} cannot bind to the volume ${name}, which ${clause}`,
          ...(isNew(snapshot, subject)
            ? { takesDown: routesThrough(snapshot, subject) }
            : { isUnproven: true }),
        };
      }),
    );
  },
};
