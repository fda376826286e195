import { entriesAt, field, isRecord, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { Builds } from '../../builds/builds.js';
import { unrenderedRelease } from '../../builds/unseen.js';
import type { Unit, UnitObject } from '../../unit.js';

/** Argo CD's chart for Applications and ApplicationSets. */
export const APPS_CHART = 'argocd-apps';

const KINDS = { applications: 'Application', applicationsets: 'ApplicationSet' };

/** Each entry in the chart's values is one object's `spec`. They form a map by name, or a list before 2.0. */
function deployersInValues(values: unknown, namespace = 'argocd'): Resource[] {
  return Object.entries(KINDS).flatMap(([key, kind]) => {
    const listed = listAt(values, key).map((entry) => [textAt(entry, 'name'), entry] as const);
    return [...entriesAt(values, key), ...listed]
      .filter(([, spec]) => isRecord(spec) && field(spec, 'enabled') !== false)
      .map(([name, spec]) => ({
        apiVersion: 'argoproj.io/v1alpha1',
        kind,
        metadata: { name, namespace: textAt(spec, 'namespace') ?? namespace },
        spec,
      }));
  });
}

/** A whole cluster may depend on argocd-apps, so its deployers are read from its values if it is not rendered. */
export async function unrenderedDeployers(unit: Unit, builds: Builds): Promise<UnitObject[]> {
  const { leftOut } = (await builds.builder.recipe(unit)).plan;
  const parts = leftOut.filter(({ chart }) => chart === APPS_CHART);
  if (parts.length === 0) return [];
  const resources = await builds.query(APPS_CHART, unit, parts, () => {
    const releases = parts.map((part) => unrenderedRelease(unit, part, builds.locator));
    return Promise.resolve(
      releases.flatMap((one) => deployersInValues(one?.values.value, one?.namespace)),
    );
  });
  return resources.map((resource) => ({ unit: unit.id, resource }));
}
