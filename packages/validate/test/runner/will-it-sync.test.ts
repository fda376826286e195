// What Argo CD or Flux would not apply, and pods that would never start.
import { toYamlStream } from '@ws-shared/manifests';
import { createRepo, git, writeFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { validate } from '../../src/index.js';

const REPO = 'https://git.example.com/gitops.git';
const SERVER = 'https://kubernetes.default.svc';

const object = (apiVersion, kind, name, rest = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...rest,
});
const argo = (kind, name, spec, metadata = {}) =>
  object('argoproj.io/v1alpha1', kind, name, { spec }, { namespace: 'argocd', ...metadata });
const configMap = (name, data = {}, metadata = {}) =>
  object('v1', 'ConfigMap', name, { data }, metadata);
const specOf = (path, more = {}) => ({
  project: 'default',
  source: { repoURL: REPO, path },
  destination: { server: SERVER, namespace: 'default' },
  ...more,
});
const application = (name, more = {}, metadata = {}) =>
  argo('Application', name, specOf(name, more), metadata);
const applicationSet = (name, generated, more = {}) =>
  argo('ApplicationSet', name, {
    generators: [{ list: { elements: [{ name: generated }] } }],
    template: { metadata: { name: '{{name}}' }, spec: specOf(name, more) },
  });
const project = (name, more = {}, metadata = {}) =>
  argo(
    'AppProject',
    name,
    { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }], ...more },
    metadata,
  );
const job = (name, container = {}, pod = {}, metadata = {}, more = {}) =>
  object(
    'batch/v1',
    'Job',
    name,
    {
      spec: {
        ...more,
        template: {
          spec: {
            restartPolicy: 'Never',
            containers: [{ name, image: 'job:1', ...container }],
            ...pod,
          },
        },
      },
    },
    metadata,
  );
const wave = (number) => ({ annotations: { 'argocd.argoproj.io/sync-wave': String(number) } });
const role = (name) => object('rbac.authorization.k8s.io/v1', 'ClusterRole', name);

/** Validates the objects, given by file. With `changed`, it validates those against the first. */
async function findings(rule, files, changed?) {
  const texts = (given) =>
    Object.fromEntries(
      Object.entries(given).map(([file, list]) => [`${file}.yaml`, toYamlStream(list)]),
    );
  const root = createRepo(texts(files));
  git(root, 'remote', 'add', 'origin', REPO);
  writeFiles(root, texts(changed ?? {}));
  const { report } = await validate(root, { offline: true, base: changed && 'HEAD' });
  return report.findings
    .filter((finding) => rule.test(finding.rule))
    .map(({ severity, file, message }) => `${severity} ${file}: ${message}`)
    .sort();
}

test('a project binds generated Applications and those of other clusters, with what it inherits', async () => {
  const closed = { destinations: [{ server: '*', namespace: 'team-*' }] };
  const settings = {
    globalProjects: '[{projectName: global, labelSelector: {matchLabels: {heir: "yes"}}}]',
  };
  expect(
    await findings(/project/, {
      root: [
        configMap('argocd-cm', settings, { namespace: 'argocd' }),
        project('global', { clusterResourceWhitelist: [{ group: '*', kind: '*' }] }),
        project('heir', {}, { labels: { heir: 'yes' } }),
        project('plain'),
        project('closed', closed),
        project('named', { destinations: [{ name: 'lab', namespace: '*' }] }),
        project('ssh', { sourceRepos: ['ssh://git@git.example.com/team/*'] }),
        application('heir', { project: 'heir' }),
        application('far', {
          project: 'plain',
          destination: { name: 'edge', namespace: 'default' },
        }),
        application('guess', { project: 'plain' }),
        application('named', { project: 'named' }),
        ...['team', 'rival'].map((name) =>
          application(name, {
            project: 'ssh',
            source: { repoURL: `git@git.example.com:${name}/a.git`, path: 'x' },
          }),
        ),
        applicationSet('set', 'made', { project: 'closed' }),
      ],
      'heir/all': [role('heir')],
      'far/all': [role('far')],
      'guess/all': [
        object('example.com/v1', 'ClusterThing', 'a'),
        object('example.com/v1', 'Thing', 'b'),
      ],
      'named/all': [configMap('named')],
      'set/all': [configMap('set')],
    }),
  ).toEqual([
    'error far/all.yaml: the project plain does not permit ClusterRole/far, so nothing of Application/argocd/far syncs',
    `error root.yaml: the project closed does not permit the namespace default on ${SERVER}, so Application/argocd/made does not sync`,
    'error root.yaml: the project ssh does not permit the source git@git.example.com:rival/a.git',
    'warning guess/all.yaml: the project plain does not permit ClusterThing/a, so nothing of Application/argocd/guess syncs',
    `warning root.yaml: the project named does not permit the namespace default on ${SERVER}, so Application/argocd/named does not sync`,
  ]);
});

test('a source needs a path or a chart, and a chart needs a version', async () => {
  const repoURL = 'https://charts.example.com';
  const sources = [
    { repoURL, chart: 'a', targetRevision: '1.0.0' },
    { repoURL: REPO, ref: 'values' },
  ];
  expect(
    await findings(/invalid-application/, {
      root: [
        application('sound', { source: undefined, sources }),
        application('bare', { source: { repoURL } }),
        application('latest', { source: { repoURL, chart: 'a' } }),
      ],
    }),
  ).toEqual([
    'error root.yaml: a source of Application/argocd/bare has neither a path nor a chart',
    'error root.yaml: a source of Application/argocd/latest has a chart but no targetRevision',
  ]);
});

test('an Application outside Argo CD needs the consent of the settings and of its project', async () => {
  const child = (name, namespace, more = {}) =>
    application(name, { source: { repoURL: `${REPO}/other`, path: 'x' }, ...more }, { namespace });
  const files = {
    root: [application('children')],
    'children/a': [child('lost', undefined)],
    'children/b': [
      project('team', { sourceNamespaces: ['/^team-/'] }),
      child('in', 'team-a', { project: 'team' }),
    ],
    'children/c': [child('out', 'guest', { project: 'team' })],
  };
  const settings = [
    configMap('argocd-cm', {}, { namespace: 'argocd' }),
    configMap(
      'argocd-cmd-params-cm',
      { 'application.namespaces': 'guest, team-*' },
      { namespace: 'argocd' },
    ),
  ];
  const found = async (more) =>
    (await findings(/not-watched/, { ...files, ...more })).map((line) =>
      line.replace(/: .*, and/, ''),
    );
  const reasons = [
    'children/a.yaml application.namespaces does not list default',
    'children/c.yaml the sourceNamespaces of the project team do not list guest',
  ];
  expect(await found({})).toEqual(reasons.map((reason) => `warning ${reason}`));
  expect(await found({ 'children/settings': settings })).toEqual(
    reasons.map((reason) => `error ${reason}`),
  );
});

test('of two definitions the last counts, and only a later source may mean to override', async () => {
  const sources = ['first', 'second'].map((path) => ({ repoURL: REPO, path }));
  const asRoot = job('job', { securityContext: { runAsUser: 0, runAsNonRoot: true } });
  const toArgoCd = { destination: { server: SERVER, namespace: 'argocd' } };
  expect(
    await findings(
      /repeated|root-under/,
      {
        root: [
          application('children', toArgoCd),
          application('both', { source: undefined, sources }),
        ],
        'children/a': [application('shop')],
        'shop/all': [configMap('shop')],
        'first/all': [job('job')],
        'second/all': [job('job')],
      },
      {
        'children/b': [application('shop', { source: { repoURL: REPO, path: 'blog' } })],
        'children/sets': [applicationSet('one', 'made'), applicationSet('two', 'made')],
        'blog/all': [{ ...asRoot, metadata: { name: 'blog' } }],
        'first/all': [asRoot],
        'one/all': [configMap('one')],
        'two/all': [configMap('two')],
      },
    ),
  ).toEqual([
    expect.stringMatching(
      /^error blog\/all.yaml: the container job of Job\/default\/blog runs as user 0/,
    ),
    expect.stringMatching(
      /^error children\/b.yaml: Application\/argocd\/shop is defined more than once/,
    ),
    expect.stringMatching(
      /^error children\/sets.yaml: ApplicationSet\/argocd\/one generates Application\/argocd\/made/,
    ),
  ]);
});

test('Flux gives no namespace to an object that needs one', async () => {
  const flux = (name, more = {}) =>
    object(
      'kustomize.toolkit.fluxcd.io/v1',
      'Kustomization',
      name,
      {
        spec: {
          interval: '1m',
          prune: true,
          path: name,
          sourceRef: { kind: 'GitRepository', name: 'own' },
          ...more,
        },
      },
      { namespace: 'flux-system' },
    );
  const source = (metadata = {}) =>
    object(
      'source.toolkit.fluxcd.io/v1',
      'GitRepository',
      'own',
      { spec: { interval: '1m', url: REPO } },
      metadata,
    );
  expect(
    await findings(/without-namespace/, {
      root: [
        source({ namespace: 'flux-system' }),
        flux('bare'),
        flux('wide'),
        flux('aimed', { targetNamespace: 'default' }),
      ],
      'bare/all': [source()],
      'wide/all': [role('wide'), object('example.com/v1', 'Thing', 'unknown')],
      'aimed/all': [configMap('aimed')],
    }),
  ).toEqual([
    'error bare/all.yaml: GitRepository/own has no namespace, and Kustomization/flux-system/bare gives it none',
  ]);
});

const claim = (name, more = {}, metadata = {}) =>
  object(
    'v1',
    'PersistentVolumeClaim',
    name,
    {
      spec: {
        accessModes: ['ReadWriteOnce'],
        resources: { requests: { storage: '1Gi' } },
        ...more,
      },
    },
    metadata,
  );
const reading = (ref, name, key) => ({ env: [{ name: 'A', valueFrom: { [ref]: { name, key } } }] });

test('a wave cannot wait for a key or a pod that comes later', async () => {
  const late = object('storage.k8s.io/v1', 'StorageClass', 'late', {
    provisioner: 'a',
    volumeBindingMode: 'WaitForFirstConsumer',
  });
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  expect(
    await findings(
      /sync-order/,
      { root: [application('app')], 'app/settings': [configMap('settings', { old: 'a' }), late] },
      {
        'app/settings': [configMap('settings', { old: 'a', fresh: 'b' }), late],
        'app/jobs': ['old', 'fresh'].map((key) =>
          job(key, reading('configMapKeyRef', 'settings', key), {}, wave(-1)),
        ),
        'app/data': [
          claim('data', { storageClassName: 'late' }),
          job('user', {}, { volumes }, wave(1)),
        ],
      },
    ),
  ).toEqual([
    'error app/jobs.yaml: Job/default/fresh in wave -1 needs ConfigMap/default/settings of wave 0, so the sync never gets there',
    expect.stringMatching(
      /^warning app\/data.yaml: PersistentVolumeClaim\/default\/data in wave 0 binds only once/,
    ),
    'warning app/jobs.yaml: Job/default/old in wave -1 needs ConfigMap/default/settings of wave 0, so a first sync never gets there',
  ]);
});

test('a pod without a route still needs its objects, its keys and a user that it may have', async () => {
  const sealed = (...keys) =>
    object('bitnami.com/v1alpha1', 'SealedSecret', 'sealed', {
      spec: { encryptedData: Object.fromEntries(keys.map((key) => [key, 'x'])) },
    });
  const from = (name) => ({ envFrom: [{ configMapRef: { name } }] });
  const strict = { securityContext: { runAsNonRoot: true } };
  expect(
    await findings(
      /pod-reference|root-under/,
      {
        root: [application('app')],
        'app/settings': [configMap('used'), configMap('idle'), sealed('a', 'b')],
        'app/jobs': [
          job('user', from('used')),
          job('key', reading('secretKeyRef', 'sealed', 'b')),
          job('unmounted', {}, { volumes: [{ name: 'idle', configMap: { name: 'idle' } }] }),
          job('suspended', from('idle'), {}, {}, { suspend: true }),
        ],
      },
      {
        'app/settings': [sealed('a')],
        'app/users': [
          job('root', { securityContext: { runAsUser: 0 } }, strict),
          job('excused', { securityContext: { runAsUser: 0, runAsNonRoot: false } }, strict),
        ],
      },
    ),
  ).toEqual([
    'error app/jobs.yaml: this change takes away ConfigMap default/used',
    'error app/jobs.yaml: this change takes the key b out of SealedSecret/default/sealed',
    'error app/users.yaml: the container root of Job/default/root runs as user 0 under runAsNonRoot, so it never starts',
  ]);
});

test('a claim must suit the volume that it names, unless that is reserved for it', async () => {
  const large = { resources: { requests: { storage: '2G' } } };
  const pairs = {
    fits: [
      { resources: { requests: { storage: '1024Mi' } } },
      { storageClassName: 'maybe-default' },
    ],
    size: [large, {}],
    reserved: [large, { claimRef: { name: 'reserved', namespace: 'default' } }],
    taken: [{}, { claimRef: { name: 'other', namespace: 'default' } }],
    class: [{ storageClassName: '' }, { storageClassName: 'nfs' }],
    mode: [{ volumeMode: 'Block' }, {}],
    access: [{ accessModes: ['ReadWriteMany'] }, {}],
  };
  const objects = Object.entries(pairs).flatMap(([name, [wanted, offered]]) => [
    claim(name, { volumeName: name, ...wanted }),
    object('v1', 'PersistentVolume', name, {
      spec: {
        capacity: { storage: '1Gi' },
        accessModes: ['ReadWriteOnce'],
        hostPath: { path: '/data' },
        ...offered,
      },
    }),
  ]);
  const files = { root: [application('app')], 'app/settings': [configMap('a')] };
  const short = (lines) => lines.map((line) => line.replace(/ .* volume/, ''));
  const expected = [
    'access, which does not offer ReadWriteMany',
    'class, which has the class nfs',
    'mode, which has the mode Filesystem',
    'size, which holds 1Gi, and not 2G',
    'taken, which is reserved for the claim default/other',
  ];
  expect(short(await findings(/claim-cannot/, files, { 'app/all': objects }))).toEqual(
    expected.map((text) => `error ${text}`),
  );
  expect(short(await findings(/claim-cannot/, { ...files, 'app/all': objects }))).toEqual(
    expected.map((text) => `warning ${text}`),
  );
});

test('a namespace that nothing creates is an error only where nobody makes them by hand', async () => {
  const inNamespace = (namespace) => [configMap('a', {}, { namespace })];
  const files = { root: [application('app')], 'app/held': [object('v1', 'Namespace', 'held')] };
  const found = (more) =>
    findings(/missing-namespace/, { ...files, ...more }, { 'app/fresh': inNamespace('fresh') });
  expect(await found({})).toEqual(['error app/fresh.yaml: nothing creates the namespace fresh']);
  expect(await found({ 'app/old': inNamespace('by-hand') })).toContain(
    'warning app/fresh.yaml: nothing creates the namespace fresh',
  );
});

test("Traefik's old API group is an error beside CRDs that have only the new one", async () => {
  const crd = (group) =>
    object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `ingressroutes.${group}`, {
      spec: {
        group,
        scope: 'Namespaced',
        names: { kind: 'IngressRoute', plural: 'ingressroutes' },
      },
    });
  const routes = [
    { kind: 'Rule', match: 'Host(`a.example.com`)', services: [{ name: 'a', port: 80 }] },
  ];
  const old = object('traefik.containo.us/v1alpha1', 'IngressRoute', 'old', { spec: { routes } });
  const found = async (...groups) =>
    (
      await findings(/api-group/, {
        root: [application('app')],
        'app/all': [old, ...groups.map(crd)],
      })
    ).map((line) => line.split(' ')[0]);
  expect(await found('traefik.io')).toEqual(['error']);
  expect(await found('traefik.io', 'traefik.containo.us')).toEqual(['warning']);
});
