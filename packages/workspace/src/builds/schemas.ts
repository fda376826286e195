import { textAt, type Resource } from '@ws-shared/manifests';
import { apiGroup } from '@ws-shared/routing/kinds';
import type { Deployed, SchemaFault, Unseen } from '@ws-shared/routing/snapshot';
import { bundledKind } from '@ws-shared/rules/schema/kinds';
import { digestOf } from '../files/content.js';
import type { Unit } from '../unit.js';
import type { Builds } from './builds.js';
import type { Output } from './output.js';
import { unseenPart } from './unseen.js';

interface UnitObjects extends Pick<Output, 'resources' | 'crdDigest'> {
  unit: Unit;
}

/** A CRD as snapshots keep it, which is without its schemas. */
interface Definition extends Pick<UnitObjects, 'unit' | 'crdDigest'> {
  name: string;
}

function definitionsByKind(cluster: readonly UnitObjects[]): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  for (const { unit, crdDigest, resources } of cluster) {
    for (const { resource } of resources) {
      if (resource.kind !== 'CustomResourceDefinition') continue;
      const kind = `${textAt(resource, 'spec', 'group')}/${textAt(resource, 'spec', 'names', 'kind')}`;
      const name = resource.metadata?.name;
      if (name && resource.apiVersion === 'apiextensions.k8s.io/v1')
        definitions.set(kind, { unit, crdDigest, name });
    }
  }
  return definitions;
}

/**
 * The objects of units that are deployed together, each with what its schema says against it. That
 * is a query for each unit, so that a warm run loads no schema and no validator.
 */
export function withSchemaFaults(
  cluster: readonly UnitObjects[],
  builds: Builds,
): Promise<(Omit<UnitObjects, 'crdDigest'> & { unseen: Unseen[] })[]> {
  const definitions = definitionsByKind(cluster);
  const definitionFor = (resource: Resource): Definition | undefined =>
    definitions.get(`${apiGroup(resource)}/${resource.kind}`);

  /** Gives the name of a CRD whose schema could not be had in place of the faults. */
  async function check({ resource }: Deployed): Promise<SchemaFault[] | string> {
    const { checkCustomResource } = await import('@ws-shared/rules/schema');
    const definition = definitionFor(resource);
    const crd =
      definition &&
      (await builds.objects.crd(definition.unit, definition.crdDigest, definition.name));
    return definition && !crd ? definition.name : checkCustomResource(resource, crd);
  }

  return Promise.all(
    cluster.map(async ({ unit, resources }) => {
      const objects = resources.filter(
        ({ resource }) => definitionFor(resource) ?? bundledKind(resource),
      );
      if (objects.length === 0) return { unit, resources, unseen: [] };
      const used = [...new Set(objects.flatMap(({ resource }) => definitionFor(resource) ?? []))];
      const key = [objects.map(digestOf), used.map((one) => [one.name, one.crdDigest])];
      const found = await builds.repo.engine.query('schemas', key, () =>
        Promise.all(objects.map(check)),
      );
      const faults = new Map(objects.map((object, index) => [object, found[index]]));
      const unseen = [...new Set(found.filter((one) => typeof one === 'string'))].map((name) => {
        const reason = `the schema of the CRD ${name} could not be read, since its unit did not build again`;
        return unseenPart(builds, unit, { cause: 'partial', reason, kinds: [] });
      });
      return {
        unit,
        resources: resources.map((object) => {
          const own = faults.get(object);
          if (!Array.isArray(own) || own.length === 0) return object;
          return { ...object, schemaFaults: [...(object.schemaFaults ?? []), ...own] };
        }),
        unseen: await Promise.all(unseen),
      };
    }),
  );
}
