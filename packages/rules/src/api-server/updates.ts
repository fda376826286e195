// What the API server refuses when a built-in object takes the place of an older one.
import { isDeepStrictEqual } from 'node:util';
import { entriesAt, field, listAt, resourceId, textAt } from '@ws-shared/manifests';
import { formatFieldPath, type FieldPath } from '@ws-shared/problems';
import type { Deployed } from '@ws-shared/routing/snapshot';
import { hasSelector, selectsOwnPods } from '../workloads.js';
import { checkBuiltIn, decodeObject } from './check.js';
import { volumeSources } from './checks/storage.js';
import { UNKNOWN } from './decode.js';
import { firstDifference } from './difference.js';
import type { Objection } from './field.js';
import { quantityOf } from './quantity.js';
import { childType, typeOfKind, type Type } from './types.js';
import { wayThrough, type ApplyMethod } from './way-through.js';

export { checkCustomUpdate } from './custom-updates.js';
export type { ApplyMethod };

/** Two decoded objects. A path has dots between its keys. */
interface Update {
  before: (path: string) => unknown;
  after: (path: string) => unknown;
  method: ApplyMethod;
  fixedClasses: readonly string[];
  /** Gives an objection for each listed field that differs. Spaces separate the paths. */
  fixed: (paths: string, traits?: Partial<Objection>) => Objection[];
}

const pathOf = (text: string): FieldPath => text.split('.');
const UNPROVEN = { isUnproven: true } as const;

/** Server-side apply removes only what the manifest had, and so leaves a default in place. */
function leftRollingUpdate(
  { before, after, method }: Update,
  at: string,
  type: string,
  isLeft: boolean,
): Objection[] {
  const was = before(`${at}.type`);
  if (!isLeft || after(`${at}.type`) !== type || was === type || was === UNKNOWN) return [];
  return [
    {
      path: pathOf(`${at}.type`),
      message: `cannot become ${type}, because the default rollingUpdate stays on the object in the cluster`,
      fix: `Remove it as you merge: kubectl patch with -p '{"spec":{"${pathOf(at)[1]}":{"type":"${type}","rollingUpdate":null}}}'.${
        method.tool === 'argocd' ? ' Or sync the object once with Replace=true.' : ''
      }`,
    },
  ];
}

function deployment(update: Update): Objection[] {
  const { way } = update.method;
  const isOwned = update.before('spec.strategy.rollingUpdate') !== undefined;
  const isLeft = !isOwned && (way ?? 'server-side') === 'server-side' && !!update.method.tool;
  const left = leftRollingUpdate(update, 'spec.strategy', 'Recreate', isLeft);
  return [
    ...update.fixed('spec.selector'),
    ...left.map((one) => ({ ...one, ...(way === undefined && UNPROVEN) })),
  ];
}

function statefulSet(update: Update): Objection[] {
  const { before, fixed, method } = update;
  const isDefaulted = ['type', 'rollingUpdate'].every(
    (key) => before(`spec.updateStrategy.${key}`) === undefined,
  );
  return [
    ...fixed('spec.selector spec.serviceName spec.podManagementPolicy spec.volumeClaimTemplates'),
    ...leftRollingUpdate(
      update,
      'spec.updateStrategy',
      'OnDelete',
      isDefaulted && method.way !== 'replace',
    ),
  ];
}

function job({ before, after, fixed, method }: Update): Objection[] {
  // Helm numbers each upgrade, and a chart that is rendered alone is always at its first.
  if (method.tool === 'helm' && /-1(?:-|$)/.test(String(after('metadata.name')))) return [];
  // A finished Job may be gone, and a suspended one may be moved to other nodes.
  const mayPass =
    before('spec.ttlSecondsAfterFinished') !== undefined || before('spec.suspend') === true;
  const count = after('spec.completionMode') === 'Indexed' ? '' : ' spec.completions';
  // The default of 1 is given only to a Job without parallelism, and the one in the cluster has that.
  const isDropped =
    count && before('spec.completions') === 1 && after('spec.completions') === undefined;
  if (isDropped && !mayPass && method.way !== 'replace')
    return [
      { path: pathOf('spec.completions'), message: 'cannot be removed once the Job is made' },
    ];
  return fixed(
    `spec.template spec.selector spec.completionMode spec.podFailurePolicy spec.successPolicy spec.backoffLimitPerIndex spec.managedBy${count}`,
    mayPass ? UNPROVEN : {},
  );
}

function resizing({ before, after, fixedClasses }: Update): Objection[] {
  const at = 'spec.resources.requests.storage';
  const growth = (quantityOf(after(at)) ?? NaN) - (quantityOf(before(at)) ?? NaN);
  const [path, name] = [pathOf(at), before('spec.storageClassName')];
  if (growth < 0) return [{ path, message: `cannot shrink from ${before(at)} to ${after(at)}` }];
  if (!(growth > 0) || typeof name !== 'string') return [];
  if (name === '') return [{ path, message: 'cannot grow in a claim without a StorageClass' }];
  const fix = `Set "allowVolumeExpansion: true" in the StorageClass ${name}, if its driver can do that.`;
  const message = `cannot grow, because the StorageClass ${name} does not allow it`;
  return fixedClasses.includes(name) ? [{ path, message, fix }] : [];
}

function claim(update: Update): Objection[] {
  const { before, after, fixed } = update;
  return [
    ...fixed('spec.accessModes spec.volumeMode spec.selector'),
    // The cluster fills in these fields, so a change that adds one may only be stating its current
    // value.
    ...fixed(
      'spec.storageClassName',
      before('spec.storageClassName') === undefined ? UNPROVEN : {},
    ),
    ...(before('spec.volumeName') ? fixed('spec.volumeName') : []),
    ...['spec.dataSource', 'spec.dataSourceRef'].flatMap((path) =>
      fixed(path, before(path) && after(path) ? {} : UNPROVEN),
    ),
    ...resizing(update),
  ];
}

function service({ before, after, fixed }: Update): Objection[] {
  const types = [before('spec.type'), after('spec.type')];
  if (types.includes('ExternalName') || types.includes(UNKNOWN)) return [];
  const [had, wanted] = [before('spec.clusterIP'), after('spec.clusterIP')];
  // The server keeps the address that it has if the manifest names none.
  const needsAddress = had === 'None' && /^(?:NodePort|LoadBalancer)$/.test(String(types[1]));
  return [
    ...(wanted || needsAddress
      ? fixed('spec.clusterIP', had || wanted === 'None' ? {} : UNPROVEN)
      : []),
    ...(types.every((type) => type === 'LoadBalancer')
      ? fixed('spec.loadBalancerClass', before('spec.loadBalancerClass') ? {} : UNPROVEN)
      : []),
  ];
}

function data({ before, fixed, method }: Update): Objection[] {
  if (before('immutable') !== true) return [];
  const message = 'cannot change in an object that is marked immutable';
  // A chart may look its random values up in the cluster.
  return fixed('immutable data binaryData', { message, ...(method.tool === 'helm' && UNPROVEN) });
}

/** Argo CD makes a binding anew by itself, though newer releases do so only under client-side apply. */
function binding({ fixed, method: { tool, way } }: Update): Objection[] {
  if (tool === 'argocd' && way === 'client-side') return [];
  return fixed('roleRef', tool === 'argocd' ? UNPROVEN : {});
}

function definition({ before, after, fixed }: Update): Objection[] {
  const stored = listAt(before('spec.versions')).find((one) => field(one, 'storage') === true);
  const name = textAt(stored, 'name');
  const isKept = listAt(after('spec.versions')).some((one) => textAt(one, 'name') === name);
  const gone = {
    path: pathOf('spec.versions'),
    message: `must keep ${name}, in which the cluster has stored its objects`,
    fix: `Keep ${name} until the objects are stored in another version and status.storedVersions no longer lists it.`,
  };
  return [...fixed('spec.scope spec.names.kind'), ...(name && !isKept ? [gone] : [])];
}

const fixing = (paths: string) => (update: Update) => update.fixed(paths);

const UPDATES: Record<string, (update: Update) => Objection[]> = {
  Deployment: deployment,
  StatefulSet: statefulSet,
  DaemonSet: fixing('spec.selector'),
  ReplicaSet: fixing('spec.selector'),
  Job: job,
  PersistentVolumeClaim: claim,
  PersistentVolume: ({ before, fixed }) =>
    fixed(
      [...volumeSources(), 'volumeMode', ...(before('spec.nodeAffinity') ? ['nodeAffinity'] : [])]
        .map((key) => `spec.${key}`)
        .join(' '),
    ),
  Service: service,
  ConfigMap: data,
  Secret: (update) => [...update.fixed('type'), ...data(update)],
  RoleBinding: binding,
  ClusterRoleBinding: binding,
  CustomResourceDefinition: definition,
  StorageClass: fixing('provisioner parameters reclaimPolicy volumeBindingMode'),
  CSIDriver: fixing('spec.attachRequired spec.volumeLifecycleModes'),
  PriorityClass: fixing('value preemptionPolicy'),
  IngressClass: fixing('spec.controller'),
  RuntimeClass: fixing('handler'),
  EndpointSlice: fixing('addressType'),
};

/** The server keeps a Secret's `stringData` as `data`. */
function stored({ resource, hasVariables = false }: Deployed, type: Type): unknown {
  const { value } = decodeObject(resource, type, hasVariables);
  if (resource.kind !== 'Secret') return value;
  const encoded = entriesAt(value, 'stringData').map(([key, text]) => [
    key,
    typeof text === 'string' ? Buffer.from(text).toString('base64') : text,
  ]);
  return {
    ...(value as object),
    data: Object.fromEntries([...entriesAt(value, 'data'), ...encoded]),
  };
}

function wasRefused(object: Deployed): boolean {
  if (hasSelector(object) && !selectsOwnPods(object) && !object.hasVariables) return true;
  return checkBuiltIn(object.resource).some(
    (fault) =>
      fault.effect === 'refused' && !fault.isUnproven && !fault.onlyServerSide && !fault.variable,
  );
}

/**
 * Both objects are whole. An object that is refused by itself gets nothing here. `fixedClasses` are
 * the StorageClasses that are known not to allow expansion.
 */
export function checkUpdate(
  before: Deployed,
  after: Deployed,
  method: ApplyMethod,
  fixedClasses: readonly string[] = [],
): Objection[] {
  const { resource } = after;
  const type = typeOfKind(resource);
  const check = type && UPDATES[resource.kind];
  if (!type || !check || method.recreates || method.skips) return [];
  if (isDeepStrictEqual(before.resource, resource) || [before, after].some(wasRefused)) return [];
  const [old, now] = [before, after].map((one) => {
    const value = stored(one, type);
    return (path: string): unknown =>
      pathOf(path).reduce((held, key) => (held === UNKNOWN ? held : field(held, key)), value);
  }) as [Update['before'], Update['after']];
  const fixed: Update['fixed'] = (paths, traits) =>
    paths.split(' ').flatMap((text) => {
      const at = pathOf(text);
      const path = firstDifference(
        old(text),
        now(text),
        at.reduce<Type | undefined>(childType, type),
        at,
      );
      if (path === undefined || method.leftAlone?.includes(String(at.at(-1)))) return [];
      const within = path.length > at.length ? `is a part of ${text}, which ` : '';
      return { path, message: `${within}cannot change once the object is made`, ...traits };
    });
  return check({ before: old, after: now, method, fixedClasses, fixed }).map((one) => ({
    ...one,
    message: `${resourceId(resource)}: ${formatFieldPath(one.path)} ${one.message}`,
    fix: one.fix ?? wayThrough(resource.kind, one.path, method),
  }));
}
