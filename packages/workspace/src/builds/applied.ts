// A build's objects as the unit's deployer applies them.
import { ENVIRONMENT_VALUES_FILE } from '@ws-shared/layout';
import { resourceId } from '@ws-shared/manifests';
import { holdsVariable, withNamespaces, type Deployed } from '@ws-shared/routing/snapshot';
import { applyMethod } from '../deployers/apply-method.js';
import { isEncryptedWhole } from '../deployers/data.js';
import { isApplied } from '../deployers/hooks.js';
import { noteVolatile, onceFor } from '../engine/reads.js';
import { yamlFiles } from '../graph/discover.js';
import type { Repository } from '../repository.js';
import { destinationsOf, type Unit } from '../unit.js';
import { faultsAsApplied } from './api-faults.js';
import type { Builds } from './builds.js';
import type { Built } from './objects.js';

/** The pattern starts with the word, since one that starts with `^` is tried at every character. */
const hasPostBuild = onceFor(({ files, disk }: Repository) =>
  yamlFiles(files).some(disk.matcher(/postBuild:(?<=^[ \t]*postBuild:)/m)),
);

/** Without a deployer to say so, any `postBuild` in the repository may fill in a variable. */
export function mayBeFilled(builds: Builds, unit: Unit): boolean {
  const { repo } = builds;
  return (
    unit.hasVariables ??
    (!unit.deployer &&
      (unit.source.kind === 'manifest' || repo.disk.mentions(builds.inputs(unit), /\$\{/)) &&
      hasPostBuild(repo))
  );
}

export function appliedIn(unit: Unit, { objects }: Built): Built['objects'] {
  return objects.filter(({ resource }) => isApplied(unit, resource) && !isEncryptedWhole(resource));
}

/** The objects that the deployer applies, each in the namespace that it gets. */
function deployedObjects(builds: Builds, unit: Unit, built: Built): Deployed[] {
  const usesEnvironmentValues =
    unit.source.kind === 'manifest' ||
    builds
      .inputs(unit)
      .files.some(({ path }) => `/${path}`.endsWith(`/${ENVIRONMENT_VALUES_FILE}`));
  const deployed = appliedIn(unit, built).map(
    ({ resource, generated, domains, isChartCrd, unsetVariables }) => ({
      resource,
      generated,
      domains,
      isChartCrd,
      unsetVariables,
      unit: unit.id,
      components: built.components,
      usesEnvironmentValues,
    }),
  );
  return withNamespaces(deployed, destinationsOf([unit]));
}

/** The unit's objects and nothing else, which needs no line to be found. */
export async function objectsOf(builds: Builds, unit: Unit): Promise<Deployed[]> {
  if ((await builds.builder.recipe(unit)).plan.isSettled) return [];
  return deployedObjects(builds, unit, await builds.objects.outline(unit));
}

/** `deployedObjects`, each with what the API server says against it, and marked if it holds a variable. */
export async function checkedObjects(
  builds: Builds,
  unit: Unit,
  built: Built,
  hasVariables: boolean,
): Promise<Deployed[]> {
  const [resources, outlined] = [deployedObjects(builds, unit, built), appliedIn(unit, built)];
  const isClientSide = ({ resource }: Deployed): boolean => {
    const { tool, way } = applyMethod(unit, resource);
    return tool === 'argocd' && way === 'client-side';
  };
  const sizes =
    built.isLarge && resources.some(isClientSide)
      ? await builds.objects.oversized(unit)
      : undefined;
  const hasRemoteInput = builds.inputs(unit).remotes.length > 0;
  return resources.map((object, index) => {
    const { resource = object.resource, faults = [] } = outlined[index] ?? {};
    const size = sizes && isClientSide(object) ? sizes[resourceId(resource)] : undefined;
    const schemaFaults =
      faults.length === 0 && size === undefined
        ? []
        : faultsAsApplied(unit, object.resource, faults, { size, hasVariables, hasRemoteInput });
    return {
      ...object,
      ...(schemaFaults.length > 0 && { schemaFaults }),
      ...(hasVariables && { hasVariables: holdsVariable(JSON.stringify(object.resource)) }),
    };
  });
}

/** The objects of the unit's output, in its order and whole but for the schemas of CRDs. Use it in a query. */
export async function wholeObjects(builds: Builds, unit: Unit): Promise<Deployed[]> {
  const [built, whole] = await Promise.all([
    builds.objects.outline(unit),
    builds.objects.whole(unit),
  ]);
  // A build that is not kept runs again, and may then fail.
  if (whole.length !== built.objects.length) return (noteVolatile(), []);
  const objects = built.objects.map((one, index) => ({
    ...one,
    resource: whole[index] ?? one.resource,
  }));
  const hasVariables = mayBeFilled(builds, unit);
  const deployed = deployedObjects(builds, unit, { ...built, objects });
  return deployed.map((one) => ({ ...one, hasVariables }));
}
