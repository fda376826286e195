import type { Problem } from '@ws-shared/problems';
import { ROUTING_KINDS } from '@ws-shared/routing';
import { SecretKeeper } from '@ws-shared/system/secrets';
import { buildOverlays, type Build, pickResources, type OutputOptions } from '@ws-shared/workspace';
import { sourcesOf } from '../run/workspace.js';
import type { Diff, OverlayChange } from './model.js';
import { resourceChanges } from './resources.js';
import { exposureWarnings, routeChanges } from './routes.js';
import type { Side, Sides } from './sides/side.js';
import { loadSurroundings, placedRoutes, type Rebuilt } from './surroundings.js';

const ROUTING = new Set(ROUTING_KINDS);
const SECRETS = new Set(['Secret']);

type Outcome = Pick<OverlayChange, 'status' | 'resources' | 'problems'>;

/** An overlay that is missing on a side has no build there. */
function obstacle(before?: Build, after?: Build): Omit<Outcome, 'resources'> | undefined {
  if (after?.status === 'failed') return { status: 'broken', problems: after.problems };
  const skipped = [after, before].find((build) => build?.status === 'skipped');
  if (skipped) return { status: 'not-compared', problems: [{ message: skipped.reason }] };
  if (before?.status !== 'failed') return undefined;
  const problems = before.problems.map(({ file, message }) => ({
    message: `it did not build before: ${file === undefined ? '' : `${file}: `}${message}`,
  }));
  return { status: 'not-compared', problems };
}

function textOf(build?: Build): string {
  return build?.status === 'built' ? build.text : '';
}

function outcomeOf(path: string, secrets: SecretKeeper, before?: Build, after?: Build): Outcome {
  const blocked = obstacle(before, after);
  if (blocked) return { ...blocked, resources: [] };
  const resources = resourceChanges(textOf(before), textOf(after), path, secrets);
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
  const problems = overlay.problems.map((problem): Problem => ({
    ...problem,
    message: secrets.maskText(problem.message),
  }));
  return { ...overlay, resources, problems };
}

export async function compareSides(sides: Sides, options: OutputOptions): Promise<Diff> {
  const affected = [...new Set([...sides.before.overlays, ...sides.after.overlays])].sort();
  const total = sides.before.overlays.length + sides.after.overlays.length;
  const build = ({ repo, overlays }: Side, start: number): Promise<Map<string, Build>> =>
    buildOverlays(repo, overlays, {
      ...options,
      onProgress: (done) => options.onProgress?.(start + done, total),
    });
  const old = await build(sides.before, 0);
  const now = await build(sides.after, old.size);

  const secrets = new SecretKeeper();
  const rebuilt: Rebuilt[] = [];
  const overlays = affected.map((path): OverlayChange => {
    const [before, after] = [old.get(path), now.get(path)];
    const outcome = outcomeOf(path, secrets, before, after);
    // A Secret that did not change may still be quoted by a field or an error that did.
    for (const side of [before, after]) secrets.conceal(pickResources(textOf(side), SECRETS, path));
    if (obstacle(before, after) === undefined) {
      const routing = (side?: Build): Rebuilt['after'] =>
        pickResources(textOf(side), ROUTING, path);
      rebuilt.push({ overlay: path, before: routing(before), after: routing(after) });
    }
    const { repo } = after ? sides.after : sides.before;
    return { path, environment: repo.environmentOf(path)?.name ?? null, ...outcome };
  });

  const around = await loadSurroundings(sides.workingTree, affected, rebuilt, options);
  const routesAt = (side: 'before' | 'after'): ReturnType<typeof placedRoutes> => {
    const { repo } = sides[side];
    const { subjectOf } = sourcesOf(repo);
    const own = rebuilt.flatMap((one) =>
      one[side].map((resource) => subjectOf(one.overlay, resource)),
    );
    return placedRoutes(repo, own, around);
  };
  const routes = routeChanges(routesAt('before'), routesAt('after'));
  return {
    from: sides.before.label,
    to: sides.after.label,
    routes,
    overlays: overlays.map((overlay) => masked(overlay, secrets)),
    warnings: [...sides.warnings, ...around.warnings, ...exposureWarnings(routes)],
  };
}
