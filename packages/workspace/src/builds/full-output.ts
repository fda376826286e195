// A unit's output with every field, for the commands that print or compare it.
import { posix } from 'node:path';
import { INGRESS_CHART } from '@ws-shared/layout';
import { toYamlStream } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import { withNamespaces } from '@ws-shared/routing/snapshot';
import { isApplied } from '../deployers/hooks.js';
import type { Rendered } from '../sources/source.js';
import { destinationsOf, type Unit } from '../unit.js';
import type { Builds } from './builds.js';
import { excuse } from './excuses.js';
import { unfetchedInputs } from './findings.js';
import { placedProblems } from './output.js';
import { outlineResources, pickResources } from './resources.js';
import { secretsCopied } from './secrets.js';

/** A unit's whole output, with namespaces filled in. */
export type Build =
  | { status: 'built'; text: string; secrets: string[] }
  | { status: 'failed'; problems: Problem[] }
  | { status: 'skipped'; reason: string };

export async function fullOutput(builds: Builds, unit: Unit, given?: Rendered): Promise<Build> {
  const { repo, builder, locator } = builds;
  const recipe = await builder.recipe(unit);
  const { plan, inputs } = recipe;
  const severities = repo.config.validate?.rules ?? {};
  const unfetched = (await unfetchedInputs(unit, plan, locator))
    .filter(({ rule }) => (severities[rule] ?? 'error') === 'error')
    .map(({ message, fix, file, line }) => ({ message, fix, file, line }));
  if (unfetched.length > 0) return { status: 'failed', problems: unfetched };
  const rendered = given ?? (await builder.render(unit, recipe));
  if ('skipped' in rendered) return { status: 'skipped', reason: rendered.skipped };
  const found = 'problems' in rendered ? rendered.problems : [];
  const isEmpty =
    plan.reasonToSkip !== undefined &&
    'text' in rendered &&
    outlineResources(rendered.text, unit.path).length === 0;
  const { problems, skipped } = excuse(unit, plan, found, isEmpty);
  if (skipped !== undefined) return { status: 'skipped', reason: skipped };
  if (problems.length > 0)
    return { status: 'failed', problems: await placedProblems(locator, unit, problems) };
  const resources =
    'text' in rendered
      ? pickResources(rendered.text, { has: () => true }, unit.path)
      : 'resources' in rendered
        ? rendered.resources
        : [];
  const secrets = secretsCopied({ repo, unit, inputs }, resources, undefined);
  if ('text' in rendered && !unit.deployer && unit.source.kind === 'kustomize') {
    return { status: 'built', text: rendered.text, secrets };
  }
  const applied = resources.filter((resource) => isApplied(unit, resource));
  const objects = applied.map((resource) => ({ resource, unit: unit.id }));
  const placed = withNamespaces(objects, destinationsOf([unit]));
  return { status: 'built', text: toYamlStream(placed.map(({ resource }) => resource)), secrets };
}

/** The text of another render, if that differs from the first. Only other people's charts make values up. */
export async function secondOutput(builds: Builds, unit: Unit): Promise<string | undefined> {
  const { builder } = builds;
  const recipe = await builder.recipe(unit);
  const { usesHelm, charts } = recipe.inputs;
  const isOurs =
    charts.length > 0 && charts.every((name) => posix.basename(name) === INGRESS_CHART);
  if (!usesHelm || isOurs) return undefined;
  const first = await builder.render(unit, recipe);
  const second = await builder.renderAgain(unit, recipe);
  if (!('text' in first) || !('text' in second) || first.text === second.text) return undefined;
  const build = await fullOutput(builds, unit, second);
  return build.status === 'built' ? build.text : undefined;
}
