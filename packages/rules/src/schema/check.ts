import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { formatFieldPath } from '@ws-shared/problems';
import { apiGroup } from '@ws-shared/routing';
import type { SchemaFault } from '@ws-shared/routing/snapshot';
import { metadataProblems } from '../ingress/metadata.js';
import { metadataShapeProblems } from '../ingress/shape.js';
import { checkAgainstModel } from './bundled/index.js';
import { bundledKind } from './bundled/kinds.js';
import type { Model } from './bundled/model.js';
import type { Schema } from './crd.js';
import type { Fault } from './faults.js';
import { unknownFields } from './unknown-fields.js';
import { despiteVariables } from './variables.js';

interface Verdict {
  refused?: Fault[];
  unknown?: Fault[];
  unchecked?: Fault[];
}

function versionName({ apiVersion }: Resource): string {
  return apiVersion.slice(apiVersion.indexOf('/') + 1);
}

async function checkAgainstCrd(resource: Resource, crd: Resource): Promise<Verdict> {
  const served = listAt(crd, 'spec', 'versions').filter((it) => field(it, 'served') === true);
  const version = served.find((it) => textAt(it, 'name') === versionName(resource));
  if (version === undefined) {
    const names = served.map((it) => `${apiGroup(resource)}/${textAt(it, 'name')}`).join(' or ');
    const message = `is ${resource.apiVersion}, which the cluster's CRD does not serve`;
    return {
      refused: [{ path: ['apiVersion'], message, fix: names ? `Use ${names}.` : undefined }],
    };
  }
  const schema = field(version, 'schema', 'openAPIV3Schema') as Schema | null | undefined;
  if (!schema) return {};

  const { crdFaults, crdFields, withDefaults } = await import('./crd.js');
  const object = { ...(withDefaults(resource, schema) as object), metadata: resource.metadata };
  // The server sets the status itself.
  Reflect.deleteProperty(object, 'status');
  // This is the cluster's own schema, so there is no doubt about what it lacks.
  const unknown = unknownFields(resource, crdFields(schema)).map((it) => ({
    ...it,
    isUnproven: undefined,
  }));
  const refused = crdFaults(object, schema);
  // CEL rules take for granted that the fields have their types.
  if (refused.length > 0) return { refused, unknown };
  const { broken, unevaluated } = (await import('./cel.js')).celFaults(object, schema);
  const message = 'has a CEL rule in its CRD that could not be evaluated';
  return {
    refused: broken,
    unknown,
    unchecked: unevaluated.slice(0, 1).map((path) => ({ path, message })),
  };
}

async function checkAgainstBundled(resource: Resource): Promise<Verdict | undefined> {
  const bundled = bundledKind(resource);
  if (bundled === undefined) return undefined;
  if (!bundled.versions.includes(versionName(resource))) {
    const message = `is ${resource.apiVersion}, for which there is neither a bundled schema nor a CRD in the cluster's units`;
    return { unchecked: [{ path: ['apiVersion'], message }] };
  }
  const model = Reflect.get(await bundled.load(), resource.kind) as Model;
  const apiVersion = `${apiGroup(resource)}/${bundled.versions[0]}`;
  return checkAgainstModel({ ...resource, apiVersion }, model);
}

function metadataFaults({ metadata }: Resource): Fault[] {
  const misshapen = metadataShapeProblems(metadata);
  if (misshapen.length > 0) return misshapen;
  // Unlike a built-in kind, a custom resource may have a finalizer without a domain.
  return metadataProblems(metadata).filter(
    ({ path = [] }) =>
      path[1] !== 'finalizers' || textAt({ metadata }, ...path)?.includes('/') !== false,
  );
}

/**
 * What the API server would refuse or drop in a custom resource: by the cluster's own CRD, or else
 * by the schema that ships with us. With neither there is nothing to say.
 */
export async function checkCustomResource(
  resource: Resource,
  crd?: Resource,
): Promise<SchemaFault[]> {
  // Parts of it are encrypted until it is applied.
  if (field(resource, 'sops', 'mac') !== undefined) return [];
  const object = { ...resource };
  delete object.status;
  const check = (one: Resource): Promise<Verdict | undefined> =>
    crd ? checkAgainstCrd(one, crd) : checkAgainstBundled(one);
  const verdict = await check(object);
  if (verdict === undefined) return [];
  const { unknown = [], unchecked = [] } = verdict;
  const refused = await despiteVariables(
    object,
    [...metadataFaults(object), ...(verdict.refused ?? [])],
    async (one) => [...metadataFaults(one), ...((await check(one))?.refused ?? [])],
  );
  const describe =
    (effect: SchemaFault['effect']) =>
    (fault: Fault): SchemaFault => {
      const { path = [], message, fix, isUnproven, variable } = fault;
      return {
        effect,
        path,
        message: `${formatFieldPath(path) || 'the object'} ${message}`,
        ...(fix && { fix }),
        ...(isUnproven && { isUnproven }),
        ...(variable && { variable }),
      };
    };
  return [
    ...refused.map(describe('refused')),
    ...unknown.map(describe('dropped')),
    ...unchecked.map(describe('unchecked')),
  ];
}
