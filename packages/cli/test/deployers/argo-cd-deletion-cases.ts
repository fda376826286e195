// Random Applications and ApplicationSets with random prune settings, each before and after a change.
import { yaml } from './random.js';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
const PROTECTIONS = [
  ...Array(9).fill({}),
  { [SYNC_OPTIONS]: 'Prune=false' },
  { [SYNC_OPTIONS]: 'Delete=false' },
  { [SYNC_OPTIONS]: 'Delete=false, Prune=false' },
  { 'helm.sh/resource-policy': 'keep' },
];
const CONFIRMATIONS = [{ [SYNC_OPTIONS]: 'Prune=confirm' }, { [SYNC_OPTIONS]: 'Delete=confirm' }];
const PRUNES = { prune: true };
const AUTOMATIONS = [PRUNES, PRUNES, PRUNES, { ...PRUNES, allowEmpty: true }];
const RESTRAINTS = [{}, undefined, { ...PRUNES, enabled: false }];
const CHANGES = [
  ...['drop', 'rename', 'empty', 'move', 'namespace', 'crd'],
  ...['deployer', 'deployer', 'generator', 'set'],
];

export function application(name, path, repoURL, syncPolicy, metadata = {}) {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd', ...metadata },
    spec: {
      project: 'default',
      source: { repoURL, path },
      destination: { server: 'https://kubernetes.default.svc', namespace: name.replace(/-.*/, '') },
      // Validating each manifest is most of what a sync costs.
      syncPolicy: {
        ...syncPolicy,
        syncOptions: ['Validate=false', ...(syncPolicy?.syncOptions ?? [])],
      },
    },
  };
}

function objectsOf(name, change, pick) {
  const object = (apiVersion, kind, own, rest) => ({
    apiVersion,
    kind,
    metadata: {
      name: own,
      annotations: pick(pick([1, 2, 3, 4, 5, 6, 7, 8]) > 1 ? PROTECTIONS : [...CONFIRMATIONS, {}]),
    },
    ...rest,
  });
  const group = `${name}.example.com`;
  const schema = { openAPIV3Schema: { type: 'object' } };
  const hasCrd = change === 'crd' || (change === 'deployer' && pick([true, false, false]));
  return {
    claim: object('v1', 'PersistentVolumeClaim', 'data', {
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    }),
    first: object('v1', 'ConfigMap', 'first'),
    second: object('v1', 'ConfigMap', 'second'),
    ...(change === 'namespace' && { namespace: object('v1', 'Namespace', name) }),
    ...(hasCrd && {
      crd: object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `notes.${group}`, {
        spec: {
          group,
          scope: 'Namespaced',
          names: { kind: 'Note', plural: 'notes' },
          versions: [{ name: 'v1', served: true, storage: true, schema }],
        },
      }),
      note: object(`${group}/v1`, 'Note', 'note'),
    }),
  };
}

/** `before` and `after` are files. The deployers lie in `pruning/` or `keeping/`, whose root does as named. */
export function deletionCase(name, index, repoURL, pick) {
  const change = CHANGES[index % CHANGES.length];
  const objects = objectsOf(name, change, pick);
  const syncPolicy = {
    automated: pick([...AUTOMATIONS, ...AUTOMATIONS, ...AUTOMATIONS, ...RESTRAINTS]),
    syncOptions: pick([[], [], [], [], [], [], ['Prune=false'], ['Delete=false']]),
  };
  const finalizers = pick([[], [], [FINALIZER], [FINALIZER], [`${FINALIZER}/background`]]);
  const plain = application(name, `apps/${name}`, repoURL, syncPolicy, { finalizers });
  const setPolicy = {
    preserveResourcesOnDeletion: pick([true, false]),
    applicationsSync: change === 'generator' ? pick(['sync', 'sync', 'create-update']) : undefined,
  };
  const annotations = pick(PROTECTIONS);
  const isSet = ['generator', 'set'].includes(change) || (change !== 'deployer' && index % 7 === 0);
  const deployer = (elements) =>
    isSet
      ? {
          ...plain,
          kind: 'ApplicationSet',
          metadata: { name, namespace: 'argocd', annotations },
          spec: {
            generators: [{ list: { elements } }],
            syncPolicy: setPolicy,
            template: { metadata: { name: '{{name}}', finalizers }, spec: plain.spec },
          },
        }
      : { ...plain, metadata: { ...plain.metadata, annotations } };

  const [deployerFile, file] = [
    `${pick(['pruning', 'pruning', 'pruning', 'pruning', 'keeping'])}/${name}.yaml`,
    `apps/${name}/all.yaml`,
  ];
  const { claim, first, second } = objects;
  const without = (...gone) => Object.values(objects).filter((one) => !gone.includes(one));
  const renamed = { ...claim, metadata: { ...claim.metadata, name: 'store' } };
  // The Application that gets the claim does not sync by itself, so that the two do not race.
  const receiver = {
    [`pruning/${name}-next.yaml`]: yaml(application(`${name}-next`, `apps/${name}-next`, repoURL)),
    [`apps/${name}-next/all.yaml`]: yaml(claim),
  };
  const after = {
    drop: { [file]: yaml(...without(claim, first)) },
    rename: { [file]: yaml(renamed, first, second) },
    empty: { [file]: '# Nothing is left.\n' },
    move: { [file]: yaml(first, second), ...receiver },
    namespace: { [file]: yaml(...without(objects.namespace)) },
    crd: { [file]: yaml(...without(objects.crd, objects.note)) },
    deployer: { [deployerFile]: '# Removed.\n' },
    set: { [deployerFile]: '# Removed.\n' },
    generator: { [deployerFile]: yaml(deployer([])) },
  }[change];
  const before = { [deployerFile]: yaml(deployer([{ name }])), [file]: yaml(...without()) };
  return { name, change, before, after, crd: objects.crd };
}
