// Compares two decoded values as the API server does, which is after it has filled in its defaults.
import { field, isRecord } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { UNKNOWN } from './decode.js';
import { quantityOf } from './quantity.js';
import { childType, type Type } from './types.js';

/** The defaults in fields that cannot change, by the field's name. Several mean that another field decides. */
const DEFAULTS = new Map<string, unknown[]>(
  Object.entries({
    apiGroup: ['rbac.authorization.k8s.io'],
    apiVersion: ['v1'],
    attachRequired: [true],
    completionMode: ['NonIndexed'],
    completions: [1],
    defaultMode: [0o644],
    dnsPolicy: ['ClusterFirst'],
    enableServiceLinks: [true],
    expirationSeconds: [3600],
    failureThreshold: [3],
    imagePullPolicy: ['IfNotPresent', 'Always'],
    kind: ['PersistentVolumeClaim'],
    path: ['/'],
    periodSeconds: [10],
    podManagementPolicy: ['OrderedReady'],
    preemptionPolicy: ['PreemptLowerPriority'],
    protocol: ['TCP'],
    reclaimPolicy: ['Delete'],
    restartPolicy: ['Always'],
    schedulerName: ['default-scheduler'],
    scheme: ['HTTP'],
    successThreshold: [1],
    terminationGracePeriodSeconds: [30],
    terminationMessagePath: ['/dev/termination-log'],
    terminationMessagePolicy: ['File'],
    timeoutSeconds: [1],
    type: ['Opaque'],
    volumeBindingMode: ['Immediate'],
    volumeLifecycleModes: ['Persistent'],
    volumeMode: ['Filesystem'],
  }),
);

/** Go holds these as plain values, so their zero is the same as their absence. Others are pointers. */
const PLAIN = new Set([
  'readOnly',
  'stdin',
  'stdinOnce',
  'tty',
  'hostNetwork',
  'hostPID',
  'hostIPC',
  'hostPort',
  'initialDelaySeconds',
  'value',
  'divisor',
]);

function isDefault(value: unknown, key: string | number | undefined): boolean {
  const name = String(key);
  if (value === '') return name !== 'storageClassName';
  return (
    DEFAULTS.get(name)?.includes(value) === true ||
    (PLAIN.has(name) && (!value || (name === 'divisor' && value === '0')))
  );
}

/** The first field in which two values differ. What is unknown on either side counts as the same. */
export function firstDifference(
  before: unknown,
  after: unknown,
  type: Type | undefined,
  path: FieldPath,
): FieldPath | undefined {
  if (before === after || before === UNKNOWN || after === UNKNOWN) return undefined;
  const key = path.findLast((step) => typeof step === 'string');
  const both = [before, after];
  if (both.some((one) => typeof one === 'object')) {
    if (key === 'status') return undefined;
    const steps = both.flatMap((one): FieldPath =>
      Array.isArray(one) ? [...one.keys()] : isRecord(one) ? Object.keys(one) : [],
    );
    for (const step of new Set(steps)) {
      const found = firstDifference(
        field(before, step),
        field(after, step),
        childType(type, step),
        [...path, step],
      );
      if (found) return found;
      // A key of a map counts although its value is empty, and has no default.
      const isLone = both.some((one) => field(one, step) === undefined);
      if (isLone && type?.form === 'map') return [...path, step];
    }
    return undefined;
  }
  if (both.includes(undefined)) return isDefault(before ?? after, key) ? undefined : path;
  const isQuantity = type?.form === 'scalar' && type.scalar === 'quantity';
  if (
    isQuantity
      ? quantityOf(before) === quantityOf(after)
      : both.includes('') && both.every((one) => isDefault(one, key))
  )
    return undefined;
  return path;
}
