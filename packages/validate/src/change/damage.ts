// The findings about what a change destroys.
import { dataLoss } from '@ws-shared/rules/damage';
import { toFinding, type Finding } from '@ws-shared/rules/finding';
import type { Change } from './change.js';
import { leavesClaims } from './data-kinds.js';
import { firstCause, judgeRemovals, type Judged } from './deletions.js';
import type { Owners } from './owners.js';
import { isContained } from './removals.js';

/** Its unit is the one of the later side that brings it, if any is left. */
export type Damage = Finding & { environment: string | null };

/** The finding of a Namespace or a CRD stands for its objects, and a harmless move needs none. */
function needsFinding({ deletion, removal }: Judged): boolean {
  if (!deletion.holdsData || isContained(removal)) return false;
  if (deletion.movedTo === undefined) return true;
  return removal.outcome !== 'kept' && !leavesClaims(removal.object.resource);
}

async function lostData(change: Change, judged: Judged, owners: Owners): Promise<Damage[]> {
  const { resource, reason, environment, dataSurvives } = judged.deletion;
  const { object, unit } = firstCause(judged.removal);
  // A generated Application is written nowhere, so its set stands for it.
  const set = change.before.units.find(({ deployer }) => deployer?.generated === object.resource);
  const subject = set?.deployer ?? object;
  const { file, line } = await change.before.locate({ subject, path: ['metadata', 'name'] });
  const draft = {
    message: `${resource} ${dataSurvives ? 'holds data' : 'loses its data'}. ${reason.slice(0, -1)}`,
    where: { file, line, resource },
    unit: owners.of(unit).after[0]?.id,
    isUnproven: dataSurvives || undefined,
  };
  const findings = toFinding(dataLoss, draft, change.after.config.validate?.rules);
  return findings.map((finding) => ({ ...finding, environment }));
}

export async function damageFindings(change: Change): Promise<Damage[]> {
  const { all, owners } = await judgeRemovals(change);
  const found: Damage[] = [];
  for (const one of all.filter(needsFinding)) found.push(...(await lostData(change, one, owners)));
  return found;
}
