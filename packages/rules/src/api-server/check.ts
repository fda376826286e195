// What the API server says to a new object of a built-in kind, whoever applies it.
import { groupBy } from '@ws-shared/collections';
import { field, textAt, type Resource } from '@ws-shared/manifests';
import { formatFieldPath, nearest, type FieldPath } from '@ws-shared/problems';
import { apiGroup, miswrittenKind } from '@ws-shared/routing/kinds';
import { holdsVariable, type SchemaFault } from '@ws-shared/routing/snapshot';
import {
  NAMESPACE,
  OBJECT_NAME,
  PATH_SEGMENT,
  SERVICE_NAME,
  type Format,
} from '../ingress/formats.js';
import { metadataProblems } from '../ingress/metadata.js';
import { removedIn } from '../removed-versions.js';
import { unknownField, type FieldsAt } from '../schema/unknown-fields.js';
import { decode, UNKNOWN, type Decoded } from './decode.js';
import type { Objection } from './field.js';
import { KIND_TYPES } from './schemas.js';
import { childType, fieldsOf, typeOfKind, type Type } from './types.js';
import { objectionsTo } from './validation.js';

function shortName(length: number): Format {
  const fits = (text: string): boolean => text.length <= length && OBJECT_NAME.fits(text);
  return { fits, rule: OBJECT_NAME.rule.replace('253', String(length)) };
}

/** The kinds whose names are not DNS subdomains. */
const NAME_FORMATS = new Map<string, Format>([
  ['Namespace', NAMESPACE],
  ['StatefulSet', NAMESPACE],
  ['Service', SERVICE_NAME],
  ['Job', shortName(63)],
  ['CronJob', shortName(52)],
  ...`Role ClusterRole RoleBinding ClusterRoleBinding PodDisruptionBudget APIService IPAddress
    CertificateSigningRequest Event CSIDriver`
    .split(/\s+/)
    .map((kind): [string, Format] => [kind, PATH_SEGMENT]),
]);

const keyOf = ({ path }: { path: FieldPath }): string => String(path.at(-1));

const isEncrypted = (text: string): boolean => text.startsWith('ENC[');

function metadataObjections(kind: string, object: unknown): Objection[] {
  const metadata = field(object, 'metadata');
  const isUnknown = (path: FieldPath): boolean =>
    path.some((_, depth) => field(object, ...path.slice(0, depth + 1)) === UNKNOWN);
  return metadataProblems(metadata, NAME_FORMATS.get(kind)).flatMap(({ path = [], ...problem }) => {
    const text = textAt(object, ...path) ?? '';
    // Only some kinds refuse a finalizer without a domain, and newer releases let a Service start with a digit.
    const isUnproven =
      (path[1] === 'finalizers' && !text.includes('/')) ||
      (kind === 'Service' && path[1] === 'name' && NAMESPACE.fits(text));
    return isUnknown(path) ? [] : { ...problem, path, ...(isUnproven && { isUnproven }) };
  });
}

/** Decodes an object of a built-in kind. With `hasVariables`, a `${VARIABLE}` may become anything. */
export function decodeObject(resource: Resource, type: Type, hasVariables: boolean): Decoded {
  const { sops, ...rest } = resource;
  return decode(sops ? rest : resource, type, {
    isFilledIn: (text) => isEncrypted(text) || (hasVariables && holdsVariable(text)),
    isSecret: resource.kind === 'Secret',
  });
}

function strayFields(strays: Decoded['strays'], type: Type): Objection[] {
  const fieldsAt: FieldsAt = (path) => {
    const found = path.reduce<Type | undefined>(childType, type);
    if (found?.form !== 'struct') return undefined;
    return { names: [...fieldsOf(found.name).keys()], takesOthers: false };
  };
  return strays.flatMap(({ path, known, isNull }) => {
    const [holder, key] = [path.slice(0, -1), keyOf({ path })];
    const fault = { ...unknownField(fieldsAt, holder, key, known), path };
    if (isNull || !fault.isUnproven) return isNull ? [] : fault;
    // A newer Kubernetes is unlikely to add a field that is not camelCase, or any field to
    // metadata, so such a field is probably a misplaced key of a map.
    const isKey =
      !/^[a-z][A-Za-z0-9]*$/.test(key) || holder.at(-1) === 'metadata' || known.includes('data');
    const fix = 'Check its indent: it may be a key of labels, annotations, data or another map.';
    return isKey && !fault.fix ? { path, message: fault.message, fix } : fault;
  });
}

function faultsOf(resource: Resource, type: Type, hasVariables: boolean): SchemaFault[] {
  const { value, misfits, strays } = decodeObject(resource, type, hasVariables);
  const objections: Objection[] = [
    ...misfits.map(({ path = [], ...problem }) => ({ ...problem, path })),
    ...metadataObjections(resource.kind, value),
    ...objectionsTo(value, type),
  ].filter((one) => !(hasVariables && holdsVariable(keyOf(one))));
  const refused = [...groupBy(objections, ({ path }) => path.join('\0')).values()].map(
    (all) => all.find((one) => !one.isUnproven && !one.onlyServerSide) ?? all[0],
  );
  // A field that is misspelt or misplaced is also missed where it belongs, which is one mistake.
  const explains = (stray: Objection, missed: Objection): boolean =>
    !stray.isUnproven && !!missed.isLack && nearest(keyOf(stray), [keyOf(missed)]) !== undefined;
  const dropped = strayFields(strays, type).map((stray): Objection =>
    refused.some((one) => explains(stray, one)) ? { ...stray, isLack: true } : stray,
  );
  return [
    ...refused
      .filter((one) => !dropped.some((stray) => explains(stray, one)))
      .map((one) => described('refused', one)),
    ...dropped.map((one) => described('dropped', one)),
  ];
}

function described(effect: SchemaFault['effect'], objection: Objection): SchemaFault {
  const message = `${formatFieldPath(objection.path) || 'the object'} ${objection.message}`;
  return { ...objection, effect, message };
}

const SERVED = Object.keys(KIND_TYPES).map((key) => {
  const [apiVersion = '', kind = ''] = key.split(' ');
  return { apiVersion, kind };
});

/** The fault of an object whose group is Kubernetes' own, and whose kind or version is a slip. */
function typeFaults(resource: Resource): SchemaFault[] {
  const { apiVersion, kind } = resource;
  const group = apiGroup(resource);
  const inGroup = SERVED.filter((one) => apiGroup(one) === group);
  // A custom resource's group has a dot in it. Other rules report the rest of these.
  if ((inGroup.length === 0 && apiVersion.includes('.')) || removedIn(resource)) return [];
  if (miswrittenKind(resource) || holdsVariable(apiVersion + kind)) return [];
  const meant = nearest(kind, [...inGroup.map((one) => one.kind), 'Ingress']);
  const homes = SERVED.filter((one) => one.kind === kind).map((one) => one.apiVersion);
  // A feature gate or a later release may serve another version of a group, or a kind of another name.
  if (
    meant === 'Ingress' ||
    (meant === kind && /\/v\d+(?:(?:alpha|beta)\d+)?$/.test(apiVersion) && group.includes('.'))
  )
    return [];
  const message = `${apiVersion} has no kind ${kind}`;
  if (homes.length > 0)
    return [{ effect: 'refused', path: ['apiVersion'], message, fix: `Use ${homes.at(-1)}.` }];
  const isSlip =
    meant !== undefined &&
    Math.abs(meant.length - kind.length) < 2 &&
    inGroup.some((one) => one.apiVersion === apiVersion);
  return isSlip
    ? [{ effect: 'refused', path: ['kind'], message, fix: `Did you mean ${meant}?` }]
    : [];
}

/**
 * What the API server would refuse or drop in a whole object, if its kind is built in. The rule
 * invalid-ingress judges Ingresses.
 */
export function checkBuiltIn(resource: Resource): SchemaFault[] {
  const type = typeOfKind(resource);
  if (resource.kind === 'Ingress') return [];
  if (type === undefined) return typeFaults(resource);
  const asWritten = faultsOf(resource, type, false);
  if (asWritten.length === 0 || !holdsVariable(JSON.stringify(resource))) return asWritten;
  const certain = new Set(faultsOf(resource, type, true).map(({ message }) => message));
  return asWritten.map((fault) =>
    certain.has(fault.message) ? fault : { ...fault, variable: 'unknown' },
  );
}
