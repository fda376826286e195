// The findings about what a change destroys.
import { dataLoss } from '@ws-shared/rules/damage';
import { severityOf, toFinding, type Finding, type NotChecked } from '@ws-shared/rules/finding';
import { partsLeftOut } from '../build.js';
import { reachedUnits, type Change } from './change.js';
import { leavesClaims } from './data-kinds.js';
import { firstCause, judgeRemovals, type Judged } from './deletions.js';
import type { Owners } from './owners.js';
import { isContained } from './removals.js';

/**
 * A finding about lost data. Its unit is the unit after the change that causes it, if one is left.
 */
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

/** A unit whose objects at the base are not all known may lose data that we cannot see. */
async function unseenData(change: Change, all: readonly Judged[]): Promise<NotChecked[]> {
  const { before, after } = change;
  const deleted = new Set(
    all.flatMap(({ deletion, removal }) => (removal.outcome === 'kept' ? [] : deletion.resource)),
  );
  const found: NotChecked[] = [];
  for (const { before: old, after: now, hiddenBy } of await reachedUnits(change)) {
    if (!old?.deployer || hiddenBy || !(now ?? deleted.has(old.deployer.id))) continue;
    await Promise.all([before.load([old]), after.load(now ? [now] : [])]);
    const [part] = partsLeftOut(before, old);
    // A unit that is also incomplete after the change is already listed as not checked.
    if (!part || partsLeftOut(after, now).length > 0) continue;
    found.push({
      rule: dataLoss.id,
      reason: `what ${old.deployer.id} deletes is not known: at the base, ${part.reason}`,
      where: { file: part.file, line: part.line, resource: old.deployer.id },
    });
  }
  return found;
}

export async function damageFindings(
  change: Change,
): Promise<{ findings: Damage[]; notChecked: NotChecked[] }> {
  if (severityOf(dataLoss, change.after.config.validate?.rules) === 'off')
    return { findings: [], notChecked: [] };
  const { all, owners } = await judgeRemovals(change);
  const findings: Damage[] = [];
  for (const one of all.filter(needsFinding))
    findings.push(...(await lostData(change, one, owners)));
  return { findings, notChecked: await unseenData(change, all) };
}
