// The second step of the API server: it judges the values of a decoded object.
import { field } from '@ws-shared/manifests';
import { nearest } from '@ws-shared/problems';
import { quoted } from '../ingress/formats.js';
import { CLUSTER_CHECKS } from './checks/cluster.js';
import { COMMON_CHECKS } from './checks/common.js';
import { CONTAINER_CHECKS } from './checks/containers.js';
import { NETWORK_CHECKS } from './checks/network.js';
import { POD_CHECKS } from './checks/pods.js';
import { STORAGE_CHECKS } from './checks/storage.js';
import { WORKLOAD_CHECKS } from './checks/workloads.js';
import { either, Field, identityOf, refuseRepeats, type Checks, type Objection } from './field.js';
import { fieldsOf, type Type } from './types.js';

export const CHECKS: Checks = {
  ...COMMON_CHECKS,
  ...CONTAINER_CHECKS,
  ...POD_CHECKS,
  ...WORKLOAD_CHECKS,
  ...NETWORK_CHECKS,
  ...STORAGE_CHECKS,
  ...CLUSTER_CHECKS,
};

/** OpenAPI calls these fields required, but the API server does without them. */
const OPTIONAL = new Set(
  `CSIDriver.spec CSINode.spec CSINodeSpec.drivers DeviceClass.spec EndpointSlice.endpoints
  Event.involvedObject HTTPHeader.value LimitRangeSpec.limits PodFailurePolicy.rules
  PodFailurePolicyOnPodConditionsPattern.status PreferredSchedulingTerm.preference
  ResourceClaimTemplate.spec ResourceClaimTemplateSpec.spec RoleRef.apiGroup Sysctl.value
  resource.v1.ResourceClaim.spec storage.v1.TokenRequest.audience`.split(/\s+/),
);

/** An absent number or flag is read as zero or false, which only its own check can judge. */
const hasZero = (type: Type): boolean =>
  type.form === 'scalar' && ['int32', 'int64', 'flag'].includes(type.scalar);

function checkChoice(one: Field, choices: readonly string[]): void {
  const { text } = one;
  if (text === undefined || choices.includes(text)) return;
  const guess = nearest(text, choices.filter(Boolean));
  // A later release may add a choice, and it would be written like the others.
  const mayBeNew = guess === undefined && /^(?:[A-Z][a-z]+)+$/.test(text);
  one.refuse(
    `must be ${either(choices.filter(Boolean))}, but is ${quoted(text)}`,
    guess && `Did you mean "${guess}"?`,
    mayBeNew ? { isUnproven: true } : {},
  );
}

function visit(one: Field, type: Type): void {
  if (!one.isSet) return;
  if (type.form === 'scalar') return type.choices && checkChoice(one, type.choices);
  if (type.form === 'map') return one.entries.forEach((entry) => visit(entry, type.item));
  if (type.form === 'list') {
    const { item, keys } = type;
    for (const each of one.items) {
      if (item.form === 'scalar' && item.choices?.includes('') === false) each.require();
      visit(each, item);
    }
    if (keys.length === 0) return;
    const isSet = keys[0] === '.';
    return refuseRepeats(
      one.items,
      `${isSet ? 'another item' : `the ${keys.join(' and ')} of another item`}, which server-side apply refuses`,
      (each) => identityOf(...(isSet ? [each] : keys.map((key) => each.at(key)))),
      { onlyServerSide: true },
    );
  }
  for (const [key, { type: inner, isRequired }] of fieldsOf(type.name)) {
    if (!isRequired && field(one.value, key) === undefined) continue;
    // The server sets the status itself.
    if (key === 'status' && inner.form === 'struct') continue;
    const [child, name] = [one.at(key), `${type.name}.${key}`];
    if (isRequired && !hasZero(inner) && !OPTIONAL.has(name)) child.require();
    if (child.isSet) CHECKS[name]?.(child);
    visit(child, inner);
  }
  CHECKS[type.name]?.(one);
}

export function objectionsTo(decoded: unknown, type: Type): Objection[] {
  const objections: Objection[] = [];
  visit(new Field(decoded, objections), type);
  return objections;
}
