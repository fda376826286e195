import { SecretKeeper } from '@ws-shared/system/secrets';
import { pickResources, type Build, type Unit, type Workspace } from '@ws-shared/workspace';
import type { Pair } from '../revisions/pairing.js';
import { distinctId } from '../run/findings.js';
import { isUnused } from '../run/plan.js';
import type { OverlayChange } from './model.js';
import { resourceChanges } from './resources.js';

const SECRETS = new Set(['Secret']);

export interface Sides {
  before: Workspace;
  after: Workspace;
}

type Outcome = Pick<OverlayChange, 'status' | 'resources' | 'problems'>;

/** A unit that is missing on a side has no build there. */
function obstacle(before?: Build, after?: Build): Omit<Outcome, 'resources'> | undefined {
  if (before?.status === 'failed') {
    const [when, { problems }] =
      after?.status === 'failed'
        ? ['builds neither before nor after', after]
        : ['did not build before', before];
    return {
      status: 'not-compared',
      problems: problems.map(({ file, message }) => ({
        message: `it ${when}: ${file === undefined ? '' : `${file}: `}${message}`,
      })),
    };
  }
  if (after?.status === 'failed') return { status: 'broken', problems: after.problems };
  const skipped = [after, before].find((build) => build?.status === 'skipped');
  return skipped && { status: 'not-compared', problems: [{ message: skipped.reason }] };
}

function text(build?: Build): string {
  return build?.status === 'built' ? build.text : '';
}

function outcome(path: string, secrets: SecretKeeper, before?: Build, after?: Build): Outcome {
  // A Secret that did not change may still be quoted by a field or an error that did.
  for (const build of [before, after]) secrets.conceal(pickResources(text(build), SECRETS, path));
  const blocked = obstacle(before, after);
  if (blocked) return { ...blocked, resources: [] };
  const resources = resourceChanges(text(before), text(after), path, secrets);
  const status = resources.length > 0 ? 'changed' : 'unchanged';
  return { status: !before ? 'added' : !after ? 'removed' : status, resources, problems: [] };
}

function masked(overlay: OverlayChange, secrets: SecretKeeper): OverlayChange {
  const resources = overlay.resources.map((resource) => ({
    ...resource,
    fields: resource.fields.map(({ field, before, after }) => ({
      field,
      ...(before !== undefined && { before: secrets.mask(before) }),
      ...(after !== undefined && { after: secrets.mask(after) }),
    })),
  }));
  const problems = overlay.problems.map((problem) => ({
    ...problem,
    message: secrets.maskText(problem.message),
  }));
  return { ...overlay, resources, problems };
}

/** Builds each pair of units in full, and compares their objects. */
export async function compareOverlays(
  sides: Sides,
  pairs: readonly Pair<Unit>[],
): Promise<Map<Pair<Unit>, OverlayChange>> {
  const old = await sides.before.fullOutput(pairs.flatMap(({ before }) => before ?? []));
  const now = await sides.after.fullOutput(pairs.flatMap(({ after }) => after ?? []));
  const secrets = new SecretKeeper();
  const changes = pairs.map((pair): [Pair<Unit>, OverlayChange] => {
    const { before, after } = pair;
    const [workspace, unit] = after ? [sides.after, after] : [sides.before, before];
    const builds = [before ? old.get(before.id) : undefined, after ? now.get(after.id) : undefined];
    const change: OverlayChange = {
      path: unit.path,
      ...distinctId(unit),
      environment: unit.destination.cluster,
      deployedBy: unit.deployer?.id ?? null,
      ...(isUnused(workspace, unit) && { undeployed: true }),
      ...outcome(unit.path, secrets, ...builds),
    };
    return [pair, change];
  });
  return new Map(changes.map(([pair, change]) => [pair, masked(change, secrets)]));
}
