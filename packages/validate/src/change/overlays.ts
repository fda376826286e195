import { firstFew } from '@ws-shared/problems';
import { SecretKeeper } from '@ws-shared/system/secrets/objects';
import { pickResources, valuesHolders, type Build } from '@ws-shared/workspace';
import { partsLeftOut } from '../build.js';
import { distinctId } from '../run/findings.js';
import { isUnused } from '../run/plan.js';
import type { OverlayChange } from './model.js';
import { withMoves } from './moves.js';
import { steadyBuilds } from './random.js';
import { resourceChanges } from './resources.js';
import type { Reached, Sides } from './change.js';

const SECRETS = new Set(['Secret']);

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

function notCompared(...messages: string[]): Outcome {
  return {
    status: 'not-compared',
    resources: [],
    problems: messages.map((message) => ({ message })),
  };
}

/** Objects that seem to come or go may only have moved into or out of a part that was left out. */
function withDoubts(sides: Sides, { before, after, because }: Reached, found: Outcome): Outcome {
  if (found.status === 'not-compared') {
    const what = !before
      ? 'it is new'
      : !after
        ? 'it is removed'
        : `reached by: ${firstFew(because)}`;
    return { ...found, problems: [...found.problems, { message: what }] };
  }
  if (found.status !== 'changed') return found;
  const [old, now] = [partsLeftOut(sides.before, before), partsLeftOut(sides.after, after)];
  if (old.length === now.length) return found;
  const [parts, doubted] = now.length > old.length ? [now, 'removed'] : [old, 'added'];
  if (!found.resources.some(({ change }) => change === doubted)) return found;
  return notCompared(`one side lacks a part: ${firstFew(parts.map(({ reason }) => reason))}`);
}

/** Builds each unit in full on both sides, and compares its objects. */
export async function compareOverlays(
  sides: Sides,
  reached: readonly Reached[],
): Promise<Map<Reached, OverlayChange>> {
  const buildOn = async (side: keyof Sides): Promise<Map<string, Build>> => {
    const units = reached.flatMap((one) => (one.hiddenBy ? [] : (one[side] ?? [])));
    const builds = await sides[side].fullOutput(units);
    await sides[side].load(units);
    return builds;
  };
  const [old, now] = [await buildOn('before'), await buildOn('after')];
  const secrets = new SecretKeeper([...valuesHolders(sides.before), ...valuesHolders(sides.after)]);
  for (const build of [...old.values(), ...now.values()]) {
    for (const value of build.status === 'built' ? build.secrets : []) secrets.learn(value);
  }
  const random = new Map<Reached, string[]>();
  await Promise.all(
    reached.map(async (one) => {
      const { before, after } = one;
      const [was, is] = [old.get(before?.id ?? ''), now.get(after?.id ?? '')];
      if (!before || !after || !was || !is) return;
      const steady = await steadyBuilds(sides, { before, after }, { before: was, after: is });
      old.set(before.id, steady.before);
      now.set(after.id, steady.after);
      if (steady.random.length > 0) random.set(one, steady.random);
    }),
  );
  const changes = reached.map((one): [Reached, OverlayChange] => {
    const { before, after, hiddenBy } = one;
    const [workspace, unit] = after ? [sides.after, after] : [sides.before, before];
    const builds = [before ? old.get(before.id) : undefined, after ? now.get(after.id) : undefined];
    const change: OverlayChange = {
      path: unit.path,
      ...distinctId(unit),
      environment: unit.destination.cluster,
      deployedBy: unit.deployer?.id ?? null,
      ...(isUnused(workspace, unit) && { undeployed: true }),
      ...(random.has(one) && { random: random.get(one) }),
      ...(hiddenBy
        ? notCompared(`${hiddenBy.id} has its deployer, and was not built on both sides`)
        : withDoubts(sides, one, outcome(unit.path, secrets, ...builds))),
    };
    return [one, change];
  });
  const pairs = new Map(changes.map(([one, change]) => [change, one]));
  const overlays = withMoves([...pairs.keys()], (from, to) => {
    const [source, target] = [pairs.get(from)?.before, pairs.get(to)?.after];
    const [had, has] = [old.get(source?.id ?? ''), now.get(target?.id ?? '')];
    return resourceChanges(text(had), text(has), to.path, secrets);
  });
  return new Map(overlays.map((one, index) => [reached[index] as Reached, masked(one, secrets)]));
}

/** Without this, "the output is the same" would vouch for a chart whose values have changed. */
export function partialWarnings(
  sides: Sides,
  compared: ReadonlyMap<Reached, OverlayChange>,
): string[] {
  const partial = [...compared].flatMap(([{ before, after }, { status, unit, path }]) => {
    if (status === 'broken' || status === 'not-compared') return [];
    const [part] = [...partsLeftOut(sides.after, after), ...partsLeftOut(sides.before, before)];
    return part ? { name: unit ?? path, reason: part.reason } : [];
  });
  const [first] = partial;
  if (first === undefined) return [];
  const names = firstFew(partial.map(({ name }) => name));
  const reason = partial.length === 1 ? first.reason : 'charts or remote input are missing';
  return [`only a part of ${names} was compared: ${reason}`];
}
