// What a CRD's transition rules refuse when a custom resource takes the place of an older one.
import { isDeepStrictEqual } from 'node:util';
import { field, listAt, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { formatFieldPath } from '@ws-shared/problems';
import { holdsVariable, type Deployed } from '@ws-shared/routing/snapshot';
import type { Schema } from '../schema/crd.js';
import type { Objection } from './field.js';
import type { ApplyMethod } from './way-through.js';

/** `readCrd` is called only for an object that has changed. */
export async function checkCustomUpdate(
  before: Deployed,
  after: Deployed,
  method: ApplyMethod,
  readCrd: () => Promise<Resource | undefined>,
): Promise<Objection[]> {
  const [old, now] = [before.resource, after.resource];
  if (method.recreates || method.skips || old.apiVersion !== now.apiVersion) return [];
  if (isDeepStrictEqual(old, now) || old.sops || now.sops) return [];
  const version = listAt(await readCrd(), 'spec', 'versions').find((one) =>
    now.apiVersion.endsWith(`/${textAt(one, 'name')}`),
  );
  const schema = field(version, 'schema', 'openAPIV3Schema') as Schema | undefined;
  if (!schema || !JSON.stringify(schema).includes('oldSelf')) return [];
  const { transitionFaults } = await import('../schema/cel.js');
  return transitionFaults(old, now, schema).flatMap(({ path = [], message, isUnproven }) => {
    const values = JSON.stringify([field(old, ...path), field(now, ...path)]);
    const isFilledIn = (before.hasVariables || after.hasVariables) && holdsVariable(values);
    if (isFilledIn || method.leftAlone?.includes(String(path.at(-1)))) return [];
    return {
      path,
      message: `${resourceId(now)}: ${formatFieldPath(path) || 'the change'} ${message}`,
      fix: 'Undo this, or give the object another name. Deleting it may delete what its operator made.',
      ...(isUnproven && { isUnproven }),
    };
  });
}
