// A build's schema faults are found once, and then filtered by how each deployer applies the
// objects.
import type { Resource } from '@ws-shared/manifests';
import type { SchemaFault } from '@ws-shared/routing/snapshot';
import { applyMethod } from '../deployers/apply-method.js';
import { SYNC_OPTIONS_ANNOTATION } from '../deployers/sync-options.js';
import type { Unit } from '../unit.js';
import { MAX_ANNOTATION_BYTES } from './sizes.js';

interface Circumstances {
  /** The size of the object's annotations, if client-side apply takes them past the limit. */
  size?: number;
  hasVariables: boolean;
  hasRemoteInput: boolean;
}

function tooLarge(size: number): SchemaFault {
  return {
    effect: 'refused',
    path: [],
    message: `client-side apply copies the object into an annotation, which makes ${size} bytes where the limit is ${MAX_ANNOTATION_BYTES}`,
    fix: `Add ServerSideApply=true to the Application's syncOptions, or to the object's annotation ${SYNC_OPTIONS_ANNOTATION}.`,
  };
}

export function faultsAsApplied(
  unit: Unit,
  resource: Resource,
  faults: readonly SchemaFault[],
  { size, hasVariables, hasRemoteInput }: Circumstances,
): SchemaFault[] {
  const { tool, way, mayBePartial, skips } = applyMethod(unit, resource);
  if (skips === 'always') return [];
  // Objects in kube-system often only add to one that came with the cluster.
  const mayExist = resource.metadata?.namespace === 'kube-system' && !hasRemoteInput;
  const all = size === undefined ? faults : [...faults, tooLarge(size)];
  return all.flatMap(({ variable, isLack, onlyServerSide, ...fault }): SchemaFault | [] => {
    const { effect, path, message } = fault;
    if ((variable && hasVariables) || (isLack && mayBePartial && effect === 'refused')) return [];
    if (onlyServerSide && way !== 'server-side' && (way !== undefined || tool === undefined))
      return [];
    // Flux passes a release through kustomize, which turns an annotation's value into text.
    const isAnnotation = path.length === 3 && path[1] === 'annotations';
    if (tool === 'helm' && isAnnotation && message.includes('must be text')) return [];
    if (unit.doubt !== undefined && effect === 'refused')
      return { effect: 'unchecked', path, message: `${message}, but ${unit.doubt}` };
    // Client-side apply drops an unknown field, and the user cannot mend one in another's chart.
    const isHarmless = effect === 'dropped' && !isLack && hasRemoteInput && way !== 'server-side';
    const isUnproven =
      isHarmless ||
      (onlyServerSide && way === undefined) ||
      (isLack && mayExist) ||
      unit.doubt !== undefined;
    return isUnproven ? { ...fault, isUnproven: true } : fault;
  });
}
