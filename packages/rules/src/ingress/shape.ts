import { isRecord } from '@ws-shared/manifests';
import { didYouMean, type FieldPath, type Problem } from '@ws-shared/problems';

type Scalar = keyof typeof SCALARS;
/** A list is `[item]`, and a map with any keys is `{ '*': value }`. */
type Shape = Scalar | readonly [Shape] | { readonly [key: string]: Shape };

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)$/;

function isWhole(value: unknown, bits: number): boolean {
  const limit = 2 ** (bits - 1);
  return typeof value === 'number' && Number.isInteger(value) && value >= -limit && value < limit;
}

const SCALARS = {
  text: { name: 'text', fits: (value: unknown) => typeof value === 'string' },
  flag: { name: 'true or false', fits: (value: unknown) => typeof value === 'boolean' },
  int32: { name: 'a whole number', fits: (value: unknown) => isWhole(value, 32) },
  int64: { name: 'a whole number', fits: (value: unknown) => isWhole(value, 64) },
  time: {
    name: 'a time such as 2025-01-31T12:00:00Z',
    fits: (value: unknown) =>
      typeof value === 'string' && TIMESTAMP.test(value) && !Number.isNaN(Date.parse(value)),
  },
  anything: { name: 'anything', fits: () => true },
};

const BACKEND: Shape = {
  service: { name: 'text', port: { name: 'text', number: 'int32' } },
  resource: { apiGroup: 'text', kind: 'text', name: 'text' },
};

const METADATA: Shape = {
  name: 'text',
  generateName: 'text',
  namespace: 'text',
  labels: { '*': 'text' },
  annotations: { '*': 'text' },
  finalizers: ['text'],
  ownerReferences: [
    {
      apiVersion: 'text',
      kind: 'text',
      name: 'text',
      uid: 'text',
      controller: 'flag',
      blockOwnerDeletion: 'flag',
    },
  ],
  uid: 'text',
  selfLink: 'text',
  resourceVersion: 'text',
  generation: 'int64',
  creationTimestamp: 'time',
  deletionTimestamp: 'time',
  deletionGracePeriodSeconds: 'int64',
  managedFields: [
    {
      manager: 'text',
      operation: 'text',
      apiVersion: 'text',
      time: 'time',
      fieldsType: 'text',
      fieldsV1: 'anything',
      subresource: 'text',
    },
  ],
};

const INGRESS: Shape = {
  apiVersion: 'text',
  kind: 'text',
  metadata: METADATA,
  spec: {
    ingressClassName: 'text',
    defaultBackend: BACKEND,
    tls: [{ hosts: ['text'], secretName: 'text' }],
    rules: [
      { host: 'text', http: { paths: [{ path: 'text', pathType: 'text', backend: BACKEND }] } },
    ],
  },
  status: {
    loadBalancer: {
      ingress: [
        {
          ip: 'text',
          hostname: 'text',
          ports: [{ port: 'int32', protocol: 'text', error: 'text' }],
        },
      ],
    },
  },
};

const V1BETA1_FIELDS = new Map([
  ['backend', 'Under spec it is called defaultBackend.'],
  ['serviceName', 'Write it as service.name.'],
  ['servicePort', 'Write it as service.port.number or service.port.name.'],
]);

export function wrongType(value: unknown, wanted: string, path: FieldPath): Problem[] {
  const isScalar = typeof value !== 'object';
  let given = Array.isArray(value) ? 'a list' : 'a map';
  if (isScalar) given = typeof value === 'string' ? JSON.stringify(value) : String(value);
  let fix = `Write it as ${wanted}.`;
  if (isScalar && wanted === 'text') fix = 'Put it in quotes.';
  else if (isScalar && path.at(-1) === 'port' && wanted === 'a map') {
    fix = `Write "port: { ${typeof value === 'number' ? 'number' : 'name'}: ${value} }".`;
  }
  return [{ path, message: `must be ${wanted}, but is ${given}`, fix }];
}

function isList(shape: Shape): shape is readonly [Shape] {
  return Array.isArray(shape);
}

function problemsOf(value: unknown, shape: Shape, path: FieldPath): Problem[] {
  // Go reads null as the type's zero value.
  if (value === null || value === undefined) return [];
  if (typeof shape === 'string') {
    return SCALARS[shape].fits(value) ? [] : wrongType(value, SCALARS[shape].name, path);
  }
  if (isList(shape)) {
    if (!Array.isArray(value)) return wrongType(value, 'a list', path);
    return value.flatMap((item, index) => problemsOf(item, shape[0], [...path, index]));
  }
  if (!isRecord(value)) return wrongType(value, 'a map', path);
  return Object.entries(value).flatMap(([key, inner]) => {
    const known = Object.hasOwn(shape, key) ? shape[key] : shape['*'];
    if (known !== undefined) return problemsOf(inner, known, [...path, key]);
    const renamed = key === 'backend' && path.length > 1 ? undefined : V1BETA1_FIELDS.get(key);
    const fix = renamed ?? didYouMean(key, Object.keys(shape));
    return { path: [...path, key], message: 'is not a known field', fix };
  });
}

/** What the API server's strict decoding refuses: unknown fields and wrong types. */
export function shapeProblems(ingress: unknown): Problem[] {
  return problemsOf(ingress, INGRESS, []);
}

export function metadataShapeProblems(metadata: unknown): Problem[] {
  return problemsOf(metadata, METADATA, ['metadata']);
}
