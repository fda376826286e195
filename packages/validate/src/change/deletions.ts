// What a change deletes from the clusters, and whether data goes with it.
import { compareText } from '@ws-shared/collections';
import { resourceId, type Resource } from '@ws-shared/manifests';
import { firstFew } from '@ws-shared/problems';
import type { Change } from './change.js';
import { containerTest, holdsData, leavesClaims, whyRetained } from './data-kinds.js';
import type { Deletion } from './model.js';
import type { Owners } from './owners.js';
import { isContained, removalsIn, type Removal } from './removals.js';

export type { Deletion };

/** A deletion with what it was worked out from. */
export interface Judged {
  deletion: Deletion;
  removal: Removal;
}

interface Data {
  /** For a Namespace or a CRD, the ids of the objects that make it matter. */
  contents?: string[];
  /** Why the data outlives the object, as a clause. */
  survival?: string;
}

/** Describes the data that a removed object holds, or gives undefined if it holds none. */
async function dataOf(removal: Removal, owners: Owners): Promise<Data | undefined> {
  const { resource } = removal.object;
  const contains = containerTest(resource);
  if (!contains && !holdsData(resource)) return undefined;
  const on = async (side: 'before' | 'after'): Promise<Resource[]> =>
    (await owners.cluster(side, removal.unit)).map((one) => one.resource);
  const cluster = await on('before');
  if (!contains) {
    const losesClaims = removal.cause?.object.resource.kind === 'Namespace';
    const isLeft = leavesClaims(resource) && !losesClaims;
    return { survival: isLeft ? 'its claims are left behind' : whyRetained(resource, cluster) };
  }
  const isNamespace = resource.kind === 'Namespace';
  const held = cluster.filter((one) => contains(one) && (!isNamespace || holdsData(one)));
  if (held.length === 0) return undefined;
  const reasons = held.map((one) => whyRetained(one, cluster));
  return {
    contents: held.map(resourceId),
    survival: reasons.every(Boolean) ? reasons[0] : undefined,
  };
}

export function firstCause(removal: Removal): Removal {
  return removal.cause ? firstCause(removal.cause) : removal;
}

function describe(removal: Removal, movedTo: string | undefined, data?: Data): string {
  const { outcome, why, doubt, successor } = removal;
  const first = firstCause(removal);
  const subject = first === removal ? 'it' : resourceId(first.object.resource);
  const event = !first.successor
    ? `${subject} is removed`
    : first.successor.unit === first.unit.id
      ? `${subject} is installed anew`
      : `${subject} moves to ${first.successor.unit}`;
  const result = {
    deleted: `so it ${successor ? 'may be deleted and made anew' : 'is deleted'}`,
    waits: 'so it stays until somebody has it deleted',
    kept: movedTo ? 'so nothing is deleted' : 'so it is left in the cluster',
  }[outcome];
  const sentence = [
    `${event}, and ${why}, ${result}`,
    ...(data?.contents && outcome !== 'kept' ? [`it holds ${firstFew(data.contents)}`] : []),
    ...(data?.survival && outcome !== 'kept' ? [`its data survives, as ${data.survival}`] : []),
    ...(doubt && outcome !== 'kept' ? [`this is not certain, as ${doubt}`] : []),
  ].join('; ');
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`;
}

export async function judgeRemovals(change: Change): Promise<{ all: Judged[]; owners: Owners }> {
  const { removals, owners } = await removalsIn(change);
  const all: Judged[] = [];
  for (const removal of removals) {
    const { object, unit, outcome, successor, doubt } = removal;
    const data = await dataOf(removal, owners);
    const movedTo = isContained(removal) ? undefined : successor?.unit;
    const isPruned = outcome === 'deleted' && doubt === undefined;
    const deletion = {
      resource: resourceId(object.resource),
      kind: object.resource.kind,
      environment: unit.destination.cluster,
      unit: unit.id,
      isPruned,
      holdsData: data !== undefined,
      dataSurvives: !data || !isPruned || data.survival !== undefined,
      reason: describe(removal, movedTo, data),
      ...(movedTo !== undefined && { movedTo }),
      ...(removal.cause && { deletedWith: resourceId(removal.cause.object.resource) }),
    };
    all.push({ deletion, removal });
  }
  const order = ({ deletion: one }: Judged): string =>
    [+one.dataSurvives, +!one.holdsData, +!one.isPruned, one.environment, one.resource].join('\n');
  return { all: all.sort((a, b) => compareText(order(a), order(b))), owners };
}

/** The deletions that lose data come first, then those that hold data, then those that are pruned. */
export async function deletionsIn(change: Change): Promise<Deletion[]> {
  return (await judgeRemovals(change)).all.map(({ deletion }) => deletion);
}
