// Edits that leave an object valid, and that people make. The API server decides which go through.
const podOf = ({ spec }) => (spec.jobTemplate?.spec ?? spec).template;
const setting = (values) => (object) => Object.assign(object.spec, structuredClone(values));

const ANY = [(object) => (object.metadata.labels = { ...object.metadata.labels, edited: 'yes' })];
const PODS = [
  (object) => (podOf(object).spec.containers[0].image += '1'),
  (object) => (podOf(object).spec.dnsPolicy ??= 'ClusterFirst'),
  (object) => (podOf(object).spec.containers[0].terminationMessagePolicy = 'File'),
];
const SELECTING = [
  ...PODS,
  ({ spec }) => {
    spec.selector.matchLabels = { ...spec.selector.matchLabels, part: 'shop' };
    spec.template.metadata.labels.part = 'shop';
  },
];
const resizing = (storage) => (claim) => (claim.spec.resources.requests.storage = storage);
const ofTemplate = (edit) => (set) => set.spec.volumeClaimTemplates?.slice(0, 1).forEach(edit);
const BINDING = [
  ({ roleRef }) => (roleRef.name = 'view'),
  ({ roleRef }) => delete roleRef.apiGroup,
];

const EDITS = {
  Deployment: [
    ...SELECTING,
    setting({ strategy: { type: 'Recreate' } }),
    setting({ strategy: { type: 'Recreate', rollingUpdate: null } }),
    setting({ strategy: { type: 'RollingUpdate' } }),
    setting({ strategy: { rollingUpdate: { maxSurge: 1 } } }),
  ],
  DaemonSet: [...SELECTING, setting({ updateStrategy: { type: 'OnDelete' } })],
  StatefulSet: [
    ...SELECTING,
    setting({ serviceName: 'other' }),
    setting({ podManagementPolicy: 'Parallel' }),
    setting({ podManagementPolicy: 'OrderedReady', revisionHistoryLimit: 2 }),
    setting({ updateStrategy: { type: 'OnDelete' } }),
    setting({ updateStrategy: { type: 'RollingUpdate' } }),
    ofTemplate(resizing('1024Mi')),
    ofTemplate(resizing('7Ti')),
    ofTemplate(({ metadata }) => (metadata.labels = { version: '2' })),
    ofTemplate(({ spec }) => (spec.volumeMode = 'Filesystem')),
  ],
  Job: [
    ...PODS,
    setting({ backoffLimit: 9 }),
    setting({ completions: 3 }),
    setting({ completions: 1 }),
  ],
  CronJob: [...PODS, setting({ schedule: '@daily' })],
  Service: [
    ({ spec }) => spec.type !== 'LoadBalancer' && delete spec.clusterIP,
    ({ spec }) => {
      Object.assign(spec, { type: 'ClusterIP', clusterIP: 'None' });
      for (const key of ['externalTrafficPolicy', 'loadBalancerSourceRanges'])
        Reflect.deleteProperty(spec, key);
    },
    ({ spec }) => delete Object.assign(spec, { type: 'NodePort' }).clusterIP,
    setting({ loadBalancerClass: 'example.com/other' }),
  ],
  PersistentVolumeClaim: [
    resizing('1Mi'),
    resizing('10240Mi'),
    setting({ storageClassName: 'other' }),
    setting({ accessModes: ['ReadWriteMany'] }),
    setting({ volumeMode: 'Filesystem' }),
  ],
  PersistentVolume: [
    ({ spec }) => spec.nfs && (spec.nfs.path = '/other'),
    setting({ capacity: { storage: '2Ti' } }),
  ],
  StorageClass: [
    (one) => (one.parameters = { type: '' }),
    (one) => (one.reclaimPolicy = 'Delete'),
    (one) => (one.reclaimPolicy = 'Retain'),
  ],
  ConfigMap: [(one) => (one.data = { ...one.data, added: 'yes' }), (one) => delete one.immutable],
  Secret: [(one) => (one.type = 'Opaque'), (one) => (one.stringData = { added: 'yes' })],
  RoleBinding: BINDING,
  ClusterRoleBinding: BINDING,
};

export const hasEdits = ({ kind }) => kind in EDITS;

/** The sample as it is, and after each edit of its kind. */
export function variantsOf(sample) {
  const edited = [...ANY, ...EDITS[sample.kind]].map((edit) => {
    const object = structuredClone(sample);
    edit(object);
    return object;
  });
  return [sample, ...edited];
}
