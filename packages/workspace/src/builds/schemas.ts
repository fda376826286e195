import { textAt, type Resource } from '@ws-shared/manifests';
import { apiGroup } from '@ws-shared/routing/kinds';
import type { Deployed, SchemaFault } from '@ws-shared/routing/snapshot';
import { bundledKind, SCHEMA_CHECK_VERSION } from '@ws-shared/rules/schema/kinds';
import type { Store } from '../cache/store.js';
import type { Unit } from '../unit.js';
import type { Outputs } from './outputs.js';

export interface LoadedUnit {
  unit: Unit;
  resources: Deployed[];
}

/** A CRD as snapshots keep it, which is without its schemas. */
interface Definition {
  unit: Unit;
  name: string;
}

function definitionsByKind(cluster: readonly LoadedUnit[]): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  for (const { unit, resources } of cluster) {
    for (const { resource } of resources) {
      if (resource.kind !== 'CustomResourceDefinition') continue;
      const kind = `${textAt(resource, 'spec', 'group')}/${textAt(resource, 'spec', 'names', 'kind')}`;
      const name = resource.metadata?.name;
      if (name && resource.apiVersion === 'apiextensions.k8s.io/v1')
        definitions.set(kind, { unit, name });
    }
  }
  return definitions;
}

/**
 * Sets `schemaFaults` on the custom resources of units that are deployed together. The verdicts are
 * cached for each unit, so that a warm run loads no schema and no validator.
 */
export async function addSchemaFaults(
  cluster: readonly LoadedUnit[],
  { builder, whole }: Outputs,
  store: Store,
): Promise<void> {
  const definitions = definitionsByKind(cluster);
  const definitionFor = (resource: Resource): Definition | undefined =>
    definitions.get(`${apiGroup(resource)}/${resource.kind}`);

  async function check(objects: readonly Deployed[]): Promise<SchemaFault[][]> {
    const { checkCustomResource } = await import('@ws-shared/rules/schema');
    return Promise.all(
      objects.map(async ({ resource }) => {
        const definition = definitionFor(resource);
        return checkCustomResource(
          resource,
          definition && (await whole.crd(definition.unit, definition.name)),
        );
      }),
    );
  }

  await Promise.all(
    cluster.map(async ({ unit, resources }) => {
      const objects = resources.filter(
        ({ resource }) => definitionFor(resource) ?? bundledKind(resource),
      );
      if (objects.length === 0) return;
      const used = objects.map(({ resource }) => definitionFor(resource));
      const sources = [...new Set([unit, ...used.flatMap((definition) => definition?.unit ?? [])])];
      const builds = await Promise.all(sources.map(async (one) => (await builder.build(one)).key));
      const key = [
        'schemas',
        SCHEMA_CHECK_VERSION,
        builds,
        used.map((it) => it?.name),
        unit.destination.namespace,
      ];
      const mayKeep = (): boolean => sources.every((one) => whole.isReliable(one));
      const verdicts = await (builds.includes(undefined)
        ? check(objects)
        : store.remember(key, () => check(objects), mayKeep));
      for (const [index, object] of objects.entries()) {
        object.schemaFaults = verdicts[index]?.length ? verdicts[index] : undefined;
      }
    }),
  );
}
