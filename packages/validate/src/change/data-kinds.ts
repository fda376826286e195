// Which objects hold data, and whether the data outlives them.
import { field, listAt, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { apiGroup, isKind } from '@ws-shared/routing';

/** Says why the data survives when the object is deleted, or nothing if it does not. */
type Survival = (resource: Resource, cluster: readonly Resource[]) => string | undefined;

interface DataKind {
  /** Whether an object holds data. Without this function, every object of the kind does. */
  holdsData?: (resource: Resource) => boolean;
  /**
   * Whether the object's claims stay when it is deleted. Deleting their Namespace still deletes
   * them.
   */
  leavesClaims?: (resource: Resource) => boolean;
  /** Says why the object's volumes are retained when its claims are deleted. */
  retains?: Survival;
}

const DEFAULT_CLASS = 'storageclass.kubernetes.io/is-default-class';

/** Why the volumes of a storage class are retained. Without a name, that is the default class. */
function classRetains(name: string | undefined, cluster: readonly Resource[]): string | undefined {
  const found = cluster.find(
    (one) =>
      isKind(one, 'StorageClass') &&
      (name === undefined
        ? textAt(one, 'metadata', 'annotations', DEFAULT_CLASS) === 'true'
        : one.metadata?.name === name),
  );
  return found?.reclaimPolicy === 'Retain'
    ? `${resourceId(found)} has reclaimPolicy: Retain`
    : undefined;
}

const claimRetains: Survival = ({ metadata, spec }, cluster) => {
  const [volumeName, className] = [textAt(spec, 'volumeName'), textAt(spec, 'storageClassName')];
  const volumes = cluster.filter((one) => isKind(one, 'PersistentVolume'));
  const isReserved = (one: Resource): boolean =>
    textAt(one, 'spec', 'claimRef', 'name') === metadata?.name &&
    textAt(one, 'spec', 'claimRef', 'namespace') === metadata?.namespace;
  const fits = (one: Resource): boolean =>
    !field(one, 'spec', 'claimRef') &&
    (textAt(one, 'spec', 'storageClassName') ?? '') === className;
  const volume = volumeName
    ? volumes.find((one) => one.metadata?.name === volumeName)
    : (volumes.find(isReserved) ?? volumes.find(fits));
  // A volume that is made by hand is retained unless it says otherwise.
  if (volume) {
    const policy = textAt(volume, 'spec', 'persistentVolumeReclaimPolicy') ?? 'Retain';
    return policy === 'Retain' ? `${resourceId(volume)} is retained` : undefined;
  }
  return className === ''
    ? 'its volume was made by hand, and is retained unless it says otherwise'
    : classRetains(className, cluster);
};

function claimTemplates(resource: Resource): Resource[] {
  return listAt(resource, 'spec', 'volumeClaimTemplates').map((template) => ({
    ...resource,
    spec: field(template, 'spec'),
  }));
}

const always = (): boolean => true;

function says(path: string, value: string): (resource: Resource) => boolean {
  return (resource) => textAt(resource, ...path.split('.')) === value;
}

function classAt(path: string): Survival {
  return (resource, cluster) => classRetains(textAt(resource, ...path.split('.')), cluster);
}

/** Percona's operators delete a cluster's claims only if a finalizer asks for that. */
const PERCONA: DataKind = {
  leavesClaims: (resource) =>
    !listAt(resource, 'metadata', 'finalizers').some((name) => /delete-.*pvc$/.test(String(name))),
};

/** By API group and kind. Namespaces and CRDs hold the data of the objects that go with them. */
const DATA_KINDS = new Map<string, DataKind>(
  Object.entries({
    '/PersistentVolumeClaim': { retains: claimRetains },
    'apps/StatefulSet': {
      holdsData: (resource) => claimTemplates(resource).length > 0,
      leavesClaims: (resource) =>
        !says('spec.persistentVolumeClaimRetentionPolicy.whenDeleted', 'Delete')(resource),
      retains(resource, cluster) {
        const reasons = claimTemplates(resource).map((claim) => claimRetains(claim, cluster));
        return reasons.every(Boolean) ? reasons[0] : undefined;
      },
    },
    'acid.zalan.do/postgresql': { retains: classAt('spec.volume.storageClass') },
    'clickhouse.altinity.com/ClickHouseInstallation': {
      leavesClaims: says('spec.defaults.storageManagement.reclaimPolicy', 'Retain'),
    },
    'elasticsearch.k8s.elastic.co/Elasticsearch': {
      leavesClaims: says('spec.volumeClaimDeletePolicy', 'DeleteOnScaledownOnly'),
    },
    'k8s.mariadb.com/MariaDB': { leavesClaims: always },
    'mongodbcommunity.mongodb.com/MongoDBCommunity': { leavesClaims: always },
    'moco.cybozu.com/MySQLCluster': {},
    'mysql.oracle.com/InnoDBCluster': { leavesClaims: always },
    'pgv2.percona.com/PerconaPGCluster': PERCONA,
    'postgres-operator.crunchydata.com/PostgresCluster': {},
    'postgresql.cnpg.io/Cluster': { retains: classAt('spec.storage.storageClass') },
    'psmdb.percona.com/PerconaServerMongoDB': PERCONA,
    'pxc.percona.com/PerconaXtraDBCluster': PERCONA,
    'rabbitmq.com/RabbitmqCluster': { retains: classAt('spec.persistence.storageClassName') },
  } satisfies Record<string, DataKind>),
);

function dataKind(resource: Resource): DataKind | undefined {
  const row = DATA_KINDS.get(`${apiGroup(resource)}/${resource.kind}`);
  return row?.holdsData?.(resource) === false ? undefined : row;
}

export function holdsData(resource: Resource): boolean {
  return dataKind(resource) !== undefined;
}

export function leavesClaims(resource: Resource): boolean {
  return dataKind(resource)?.leavesClaims?.(resource) === true;
}

export const whyRetained: Survival = (resource, cluster) =>
  dataKind(resource)?.retains?.(resource, cluster);

/** Tells the objects that Kubernetes deletes with a Namespace or a CRD. Undefined for other kinds. */
export function containerTest(container: Resource): ((resource: Resource) => boolean) | undefined {
  const { metadata, spec } = container;
  if (isKind(container, 'Namespace'))
    return (one) => one !== container && one.metadata?.namespace === metadata?.name;
  if (!isKind(container, 'CustomResourceDefinition')) return undefined;
  return (one) =>
    one.kind === textAt(spec, 'names', 'kind') && apiGroup(one) === textAt(spec, 'group');
}
