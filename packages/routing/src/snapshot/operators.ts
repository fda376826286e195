// What operators make of the custom resources that a cluster's units deploy.
import { groupBy, memoized } from '@ws-shared/collections';
import { entriesAt, field, isRecord, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { asksForCertificates, secretAnnotations } from '../certificates/cert-manager.js';
import { apiGroup, type TypeMeta } from '../kinds.js';
import { normalised, runsOfParts } from './names.js';
import type { Deployed } from './deployed.js';

/** An object that the cluster will have: one that a unit deploys, or one that an operator makes. */
export interface Entry {
  kind: string;
  name: string;
  /** Missing when it is decided as the object is applied, or the kind has no namespaces. */
  namespace?: string;
  /** The object itself, or the one that has an operator make it. */
  source: Deployed;
  isMade: boolean;
  /** An operator puts it in every namespace that asks for it. */
  isEverywhere?: boolean;
}

interface Product {
  /** `Secret` unless it is given. */
  kind?: string;
  name: string | undefined;
  namespace?: string;
  isEverywhere?: boolean;
  /** The annotations that the made object will have. */
  annotations?: unknown;
}

type Reader = (spec: unknown, name: string | undefined, resource: Resource) => Product[];

/** Without a template, External Secrets copies the ExternalSecret's own annotations. */
function external(spec: unknown, name: string | undefined, metadata: unknown): Product[] {
  const target = field(spec, 'target');
  if (/^(?:Merge|None)$/.test(textAt(target, 'creationPolicy') ?? '')) return [];
  const template = field(target, 'template');
  return [
    {
      kind: textAt(target, 'manifest', 'kind'),
      name: textAt(target, 'name') ?? name,
      annotations: field(template ? field(template, 'metadata') : metadata, 'annotations'),
    },
  ];
}
const destination: Reader = (spec) => [{ name: textAt(spec, 'destination', 'name') }];
const namedAfterIt: Reader = (_, name) => [{ name }];

/**
 * A StatefulSet's claims are listed for this many pods. Nobody mounts the claim of a later pod by
 * its name.
 */
const MAX_ORDINALS = 16;

/** A StatefulSet that is scaled to nothing keeps the claim of its first pod. */
function ordinalsOf(spec: unknown): number[] {
  const start = Number(field(spec, 'ordinals', 'start')) || 0;
  const length = Math.min(Number(field(spec, 'replicas')) || 1, MAX_ORDINALS);
  return Array.from({ length }, (_, index) => start + index);
}

/** The resources that say exactly what their operator will make. */
const READERS = new Map<string, Reader>(
  Object.entries({
    Certificate: (spec) => [
      {
        name: textAt(spec, 'secretName'),
        annotations: field(spec, 'secretTemplate', 'annotations'),
      },
    ],
    Ingress: (spec, _, resource) =>
      asksForCertificates(resource)
        ? listAt(spec, 'tls').map((entry) => ({
            name: textAt(entry, 'secretName'),
            annotations: secretAnnotations(resource),
          }))
        : [],
    Gateway: (spec, _, resource) =>
      (asksForCertificates(resource) ? listAt(spec, 'listeners') : [])
        .flatMap((listener) => listAt(listener, 'tls', 'certificateRefs'))
        .map((reference) => ({
          name: textAt(reference, 'name'),
          annotations: secretAnnotations(resource),
        })),
    ExternalSecret: (spec, name, { metadata }) => external(spec, name, metadata),
    ClusterExternalSecret: (spec, name) =>
      external(
        field(spec, 'externalSecretSpec'),
        textAt(spec, 'externalSecretName') ?? name,
        field(spec, 'externalSecretMetadata'),
      ).map((product) => ({ ...product, isEverywhere: true })),
    SealedSecret: (spec, name) => [
      { name, annotations: field(spec, 'template', 'metadata', 'annotations') },
    ],
    SopsSecret: (spec) =>
      listAt(spec, 'secretTemplates').map((template) => ({
        name: textAt(template, 'name'),
        annotations: field(template, 'annotations'),
      })),
    OnePasswordItem: namedAfterIt,
    VaultSecret: namedAfterIt,
    VaultStaticSecret: destination,
    VaultDynamicSecret: destination,
    VaultPKISecret: destination,
    BitwardenSecret: (spec, name) => [
      { name: textAt(spec, 'secretName') ?? textAt(spec, 'name') ?? name },
    ],
    DopplerSecret: (spec) => [
      {
        name: textAt(spec, 'managedSecret', 'name'),
        namespace: textAt(spec, 'managedSecret', 'namespace'),
      },
    ],
    InfisicalSecret: (spec) =>
      [field(spec, 'managedSecretReference'), ...listAt(spec, 'managedKubeSecretReferences')].map(
        (to) => ({ name: textAt(to, 'secretName'), namespace: textAt(to, 'secretNamespace') }),
      ),
    SecretProviderClass: (spec) =>
      listAt(spec, 'secretObjects').map((object) => ({ name: textAt(object, 'secretName') })),
    ClusterSecret: (_, name) => [{ name, isEverywhere: true }],
    ObjectBucketClaim: (_, name) => [{ name }, { kind: 'ConfigMap', name }],
    // Each of its pods gets a claim from each template, with the pod's number at the end.
    StatefulSet: (spec, name) =>
      listAt(spec, 'volumeClaimTemplates').flatMap((template) =>
        ordinalsOf(spec).map((ordinal) => ({
          kind: 'PersistentVolumeClaim',
          name: `${textAt(template, 'metadata', 'name')}-${name}-${ordinal}`,
        })),
      ),
    FluxInstance: (spec, _, { metadata }) =>
      (field(spec, 'sync')
        ? [textAt(spec, 'sync', 'kind') ?? 'GitRepository', 'Kustomization']
        : []
      ).map((kind) => ({ kind, name: textAt(spec, 'sync', 'name') ?? metadata?.namespace })),
    ArtifactGenerator: (spec) =>
      listAt(spec, 'artifacts').map((one) => ({
        kind: 'ExternalArtifact',
        name: textAt(one, 'name'),
      })),
    // trust-manager
    Bundle: (spec, name) =>
      Object.entries({ configMap: 'ConfigMap', secret: 'Secret' })
        .filter(([key]) => field(spec, 'target', key))
        .map(([, kind]) => ({ kind, name, isEverywhere: true })),
    // Kyverno
    ClusterPolicy: (spec) =>
      listAt(spec, 'rules').map((rule) => ({
        kind: textAt(rule, 'generate', 'kind'),
        name: textAt(rule, 'generate', 'name'),
        isEverywhere: true,
      })),
  } satisfies Record<string, Reader>),
);

/** The objects that an application makes while it runs, from settings that no manifest holds. */
export const MADE_AT_RUN_TIME: readonly { kind: string; name: string; by: string }[] = [
  { kind: 'Service', name: 'ak-outpost-*', by: 'authentik' },
  { kind: 'Middleware', name: 'ak-outpost-*', by: 'authentik' },
];

const REFLECTOR = 'reflector.v1.k8s.emberstack.com/reflection-';

/** The namespaces that reflector, replicator or kubed copy an object to. `*` is any of them. */
function copiedTo(annotations: unknown): string[] {
  const value = (key: string): string | undefined => textAt(annotations, key);
  let list = value('replicator.v1.mittwald.de/replicate-to');
  const isOn = (key: string): boolean => value(REFLECTOR + key)?.toLowerCase() === 'true';
  if (isOn('allowed') && isOn('auto-enabled')) {
    const [wanted, allowed] = [
      value(`${REFLECTOR}auto-namespaces`),
      value(`${REFLECTOR}allowed-namespaces`),
    ];
    const isAllowed = (name: string): boolean =>
      name === '*' || namespacesIn(allowed ?? '*').some((one) => one === '*' || one === name);
    if (wanted !== undefined) return namespacesIn(wanted).filter(isAllowed);
    list = allowed ?? '*';
  }
  const byLabel = ['replicator.v1.mittwald.de/replicate-to-matching', 'kubed.appscode.com/sync'];
  if (byLabel.some((key) => field(annotations, key) !== undefined)) list = '*';
  return namespacesIn(list);
}

/** The items are regular expressions. One that is more than a name may match any namespace. */
function namespacesIn(list: string | undefined): string[] {
  return (list?.split(',') ?? []).map((item) =>
    /^\s*[a-z0-9-]+\s*$/.test(item) ? item.trim() : '*',
  );
}

/** The objects that an operator is certain to make because this one is deployed. */
export function productsOf(source: Deployed): Entry[] {
  const { resource } = source;
  const isCopyable = resource.kind === 'Secret' || resource.kind === 'ConfigMap';
  const reader = READERS.get(resource.kind);
  if (!reader && !isCopyable) return [];
  const ownName = textAt(resource, 'metadata', 'name');
  const products = reader?.(resource.spec, ownName, resource) ?? [
    { kind: resource.kind, name: ownName, annotations: resource.metadata?.annotations },
  ];
  return products.flatMap(({ kind = 'Secret', name, namespace, isEverywhere, annotations }) => {
    if (name === undefined) return [];
    const made = { kind, name, source, isMade: true };
    const copies = copiedTo(annotations).map((to) =>
      to === '*' ? { ...made, isEverywhere: true } : { ...made, namespace: to },
    );
    if (isCopyable) return copies;
    const home = namespace ?? textAt(resource, 'metadata', 'namespace');
    return [{ ...made, namespace: home, isEverywhere }, ...copies];
  });
}

/**
 * The API groups whose objects run no workload: Kubernetes' own, and the groups of the routing,
 * deployment and certificate tools.
 */
const PASSIVE_GROUP =
  /^(?:[^.]*|.*\.k8s\.io|traefik\.io|traefik\.containo\.us|.*\.fluxcd\.io|helm\.cattle\.io|cert-manager\.io|external-secrets\.io|cilium\.io|metallb\.io|kyverno\.io|volsync\.backube|.*\.istio\.io)$/;
/** Kinds that describe or watch a workload, and run none. */
const PASSIVE_KIND =
  /(?:Monitor|Rules?|Policy|Route|Probe|Scrape|Dashboard|Datasource|Folder|Autoscaler|ScaledObject|Backup|Config|Definition|Template|Secret)$|^(?:Application(?:Set)?|AppProject|Rollout)$/;

/** Whether it is a custom resource whose operator may make Services, pods and Secrets. */
function isOperated({ apiVersion, kind }: TypeMeta): boolean {
  if (READERS.has(kind)) return false;
  return !PASSIVE_GROUP.test(apiGroup({ apiVersion })) && !PASSIVE_KIND.test(kind);
}

/** Whether an object of this kind can stand for others in a lookup, because an operator may make them. */
export function mayMakeObjects(type: TypeMeta): boolean {
  return READERS.has(type.kind) || isOperated(type);
}

/** The values of the fields that name something, such as `secretName`. */
function namesWithin(value: unknown, depth = 0): string[] {
  if (depth > 6) return [];
  if (Array.isArray(value)) return value.flatMap((item) => namesWithin(item, depth + 1));
  if (!isRecord(value)) return [];
  return entriesAt(value).flatMap(([key, item]) => {
    if (typeof item !== 'string') return namesWithin(item, depth + 1);
    return /(?:name|secret)$/i.test(key) ? [item] : [];
  });
}

const operatedByNamespace = memoized((resources: readonly Deployed[]) =>
  groupBy(
    resources.filter(({ resource }) => isOperated(resource)),
    ({ resource }) => textAt(resource, 'metadata', 'namespace'),
  ),
);

/**
 * A custom resource whose operator may run pods with these labels. Operators label their pods with
 * the resource's name or kind, or under their own API group.
 */
export function possibleOperator(
  resources: readonly Deployed[],
  namespace: string | undefined,
  labels: readonly string[],
): Deployed | undefined {
  const words = new Set(labels.flatMap((text) => runsOfParts(normalised(text).toLowerCase())));
  return operatedByNamespace(resources)
    .get(namespace)
    ?.find(({ resource }) => {
      const project = apiGroup(resource).split('.').slice(0, -1);
      const name = normalised(textAt(resource, 'metadata', 'name') ?? '');
      return [name, resource.kind.toLowerCase(), ...project].some((word) => words.has(word));
    });
}

const operatedByWord = memoized((resources: readonly Deployed[]) => {
  const pairs = resources
    .filter(({ resource }) => isOperated(resource))
    .flatMap((source) => {
      const { resource } = source;
      const namespace = textAt(resource, 'metadata', 'namespace') ?? '';
      const stems = [
        normalised(textAt(resource, 'metadata', 'name') ?? ''),
        resource.kind.toLowerCase(),
      ];
      const words = [...stems, ...namesWithin(resource.spec).map((name) => `=${name}`)];
      return words.map((word) => ({ key: `${namespace}/${word}`, source }));
    });
  return groupBy(pairs, ({ key }) => key);
});

/**
 * The custom resources whose operator may make an object of this name. Operators name what they
 * make after the resource or its kind (`db-rw`, `prometheus-operated`), or as the resource says.
 */
export function possibleMakers(
  resources: readonly Deployed[],
  namespace: string | undefined,
  name: string,
): Deployed[] {
  const index = operatedByWord(resources);
  if (index.size === 0) return [];
  const words = [...runsOfParts(normalised(name)), `=${name}`];
  return [...new Set([namespace ?? '', ''])]
    .flatMap((place) => words.flatMap((word) => index.get(`${place}/${word}`)?.[0] ?? []))
    .map(({ source }) => source);
}
