// Applications with projects of their own, each at a first commit and at a second.
import { dirname } from 'node:path';
import { configMap, yaml, type Choices } from './random.js';

const SERVER = 'https://kubernetes.default.svc';
const ANY = { group: '*', kind: '*' };

const object = (apiVersion, kind, name, metadata = {}, rest = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...rest,
});

/** `strictness` is the chance that each list is narrower than "everything". */
function randomProject(name: string, repoURL: string, random: Choices, strictness: number) {
  const { chance, pick, some } = random;
  const list = (open: unknown[] | undefined, item: () => unknown) =>
    chance(strictness) ? Array.from({ length: pick(1, 2, 2, 3) }, item) : open;
  const parent = dirname(repoURL);
  const urls = ['*', 'file://*', 'file:///**', `${parent}/*`, `${parent}/{*,x}`, `${repoURL}/`];
  const kind = () =>
    pick<object>(
      ...[
        ANY,
        { group: '', kind: '*' },
        { group: '', kind: 'Config*' },
        { group: '', kind: 'Namespace' },
      ],
      ...[
        { group: '*.k8s.io', kind: 'ClusterRole' },
        { group: '', kind: 'ClusterRole' },
      ],
    );
  const named = () => ({ ...kind(), ...some(0.3, { name: pick('c*', 'other') }) });
  const spec = {
    sourceRepos: list(['*'], () =>
      pick(...urls, `${repoURL.toUpperCase()}.git`, `!${parent}/*`, '!https://**'),
    ),
    destinations: list([{ server: '*', namespace: '*' }], () => ({
      ...pick<object>(
        ...['*', SERVER, 'https://*', 'https://other', '!https://other', `!${SERVER}`].map(
          (server) => ({ server }),
        ),
        ...['in-*', 'other', '!other', '!in-cluster'].map((cluster) => ({ name: cluster })),
      ),
      namespace: pick('*', '*', 'one', 'o*', '{one,two}', '?wo', '!own', '!one', 'c[0-9]*'),
    })),
    clusterResourceWhitelist: chance(strictness / 2) ? undefined : list([ANY], named),
    clusterResourceBlacklist: chance(0.5) ? undefined : list(undefined, named),
    namespaceResourceWhitelist: chance(strictness / 6) ? [] : list(undefined, kind),
    namespaceResourceBlacklist: chance(0.7) ? undefined : list(undefined, kind),
  };
  return object('argoproj.io/v1alpha1', 'AppProject', name, { namespace: 'argocd' }, { spec });
}

function randomStep({ pick, some }: Choices) {
  return some(0.5, {
    'argocd.argoproj.io/hook': pick('PreSync', 'Sync', 'PostSync'),
    'argocd.argoproj.io/sync-wave': pick('-1', '1', 'soon'),
    'helm.sh/hook': pick('pre-upgrade', 'post-install'),
    'helm.sh/hook-weight': pick('-2', '2'),
  });
}

function job(name: string, annotations: object) {
  const envFrom = [{ configMapRef: { name: `${name}-needed` } }];
  const pod = { restartPolicy: 'Never', containers: [{ name: 'job', image: 'job:1', envFrom }] };
  return object('batch/v1', 'Job', name, { annotations }, { spec: { template: { spec: pod } } });
}

/** The second commit either changes the project and adds objects, or adds a Job that needs a ConfigMap. */
export function randomSyncs(name: string, repoURL: string, random: Choices) {
  const { chance, pick } = random;
  const isOrdered = chance(0.3);
  const application = (destination: object, syncOptions: string[] = []) =>
    object(
      'argoproj.io/v1alpha1',
      'Application',
      name,
      { namespace: 'argocd' },
      {
        spec: {
          project: name,
          source: { repoURL, targetRevision: 'main', path: name },
          destination,
          syncPolicy: { syncOptions },
        },
      },
    );
  const state = (project, deployer, objects: object[]) => ({
    project,
    deployer,
    files: {
      [`argocd/${name}.yaml`]: yaml(project, deployer),
      [`${name}/all.yaml`]: yaml(...objects),
    },
  });
  const project = (strictness: number) => randomProject(name, repoURL, random, strictness);

  if (isOrdered) {
    const [open, deployer] = [project(0), application({ server: SERVER, namespace: 'one' })];
    const needed = configMap(`${name}-needed`, {}, { annotations: randomStep(random) });
    const earlier = [configMap(name), ...(chance(0.25) ? [needed] : [])];
    const later = [configMap(name), needed, job(name, randomStep(random))];
    return [state(open, deployer, earlier), state(open, deployer, later)];
  }
  const extras = [
    configMap(`${name}-own`, {}, { namespace: 'own' }),
    object('v1', 'ServiceAccount', name),
    object('rbac.authorization.k8s.io/v1', 'ClusterRole', name),
  ];
  const cluster = chance(0.1)
    ? pick<object>({ server: SERVER, name: 'in-cluster' }, {})
    : pick<object>({ server: SERVER }, { name: 'in-cluster' });
  const deployer = (fresh: string) => {
    const namespace = pick('one', 'one', 'two', 'two', 'two', fresh, fresh, undefined);
    return application(
      { ...cluster, namespace },
      namespace === fresh ? ['CreateNamespace=true'] : [],
    );
  };
  const first = deployer(`${name}-first`);
  const objects = [configMap(name), ...extras.filter(() => chance(0.3))];
  return [
    state(project(0.2), first, objects),
    state(project(0.3), chance(0.7) ? first : deployer(`${name}-second`), [
      ...new Set([...objects, ...extras.filter(() => chance(0.5))]),
    ]),
  ];
}
