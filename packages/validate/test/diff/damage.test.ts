// Each table is one repository and one change, with a namespace for each row.
import { toYamlStream } from '@ws-shared/manifests';
import { requestFor } from '@ws-shared/routing/matching';
import { createRepo, git, writeFiles } from '@ws-shared/testkit';
import { beforeAll, describe, expect, it } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { validate } from '../../src/index.js';
import { explainRequest, loadSnapshots } from '../../src/routes/index.js';
import { REPO } from '../cluster.js';

const object = (apiVersion, kind, name, spec, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...(spec && { spec }),
});
const CLAIM_SPEC = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
const claim = (spec = {}, annotations = undefined, name = 'data') =>
  object('v1', 'PersistentVolumeClaim', name, { ...CLAIM_SPEC, ...spec }, { annotations });
const SETTINGS = object('v1', 'ConfigMap', 'settings');
const FLUX = { namespace: 'flux-system' };
const sourceRef = { kind: 'GitRepository', name: 'flux-system', ...FLUX };
const kustomization = (name, path, spec) =>
  object(
    'kustomize.toolkit.fluxcd.io/v1',
    'Kustomization',
    name,
    { interval: '1m', path, prune: true, sourceRef, ...spec },
    FLUX,
  );
const release = (name, spec) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'app', {
    interval: '1m',
    chart: { spec: { chart: `./charts/${name}`, sourceRef } },
    ...spec,
  });

/** `own` is what the row's Kustomization deploys, `flux` its settings, and `next` what a second one gets. */
function filesOf(name, { own = [], flux = {}, chart, next = [] }) {
  const deployers = [
    ...(flux ? [kustomization(name, `./apps/${name}`, { targetNamespace: name, ...flux })] : []),
    kustomization(`${name}-next`, `./next/${name}`, { targetNamespace: name }),
  ];
  return {
    [`clusters/lab/${name}.yaml`]: toYamlStream(deployers.slice(0, next[0] ? 2 : -1)),
    [`apps/${name}/all.yaml`]: toYamlStream([SETTINGS, ...own]),
    ...(next[0] && { [`next/${name}/all.yaml`]: toYamlStream(next) }),
    ...(chart && {
      [`charts/${name}/Chart.yaml`]: `{apiVersion: v2, name: ${name}, version: 1.0.0}`,
      [`charts/${name}/templates/all.yaml`]: toYamlStream(chart),
    }),
  };
}

async function run(rows) {
  const side = (index) =>
    Object.assign({}, ...rows.map((row) => filesOf(row[0], { ...row[1], ...row[index] })));
  const root = createRepo({
    'clusters/lab/flux-system/sync.yaml': toYamlStream([
      object('source.toolkit.fluxcd.io/v1', 'GitRepository', 'flux-system', { url: REPO }, FLUX),
      kustomization('flux-system', './clusters/lab'),
    ]),
    ...side(1),
  });
  git(root, 'remote', 'add', 'origin', REPO);
  writeFiles(root, side(2));
  const { report } = await validate(root, { base: 'HEAD', offline: true });
  const compared = await diff(root, { base: 'HEAD' }, { offline: true });
  return { root, report, ...compared };
}

const said = ({ report }, name, rules) =>
  report.findings
    .filter(({ rule, resource }) => rules.test(rule) && resource?.split(/[/.]/).includes(name))
    .map(({ severity, rule, resource }) => `${severity} ${rule} ${resource.split('/')[0]}`);

describe('data under Flux', () => {
  const [LOST, AT_RISK] = ['error', 'warning'].map((one) => [
    `${one} data-loss PersistentVolumeClaim`,
  ]);
  const NO_PRUNE = { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' };
  const KEEP = { 'helm.sh/resource-policy': 'keep' };
  const own = [claim()];
  const [DROP, GONE] = [{ own: [] }, { flux: null }];
  const charted = (name, chart = own, spec = {}) => ({ own: [release(name, spec)], chart });
  const retaining = {
    ...object('storage.k8s.io/v1', 'StorageClass', 'safe'),
    provisioner: 'example.com/disk',
    reclaimPolicy: 'Retain',
  };
  const volume = (name, policy) =>
    object('v1', 'PersistentVolume', name, { persistentVolumeReclaimPolicy: policy });
  const set = (name, spec) =>
    object('apps/v1', 'StatefulSet', name, { volumeClaimTemplates: [claim()], ...spec });
  const DELETES = { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } };
  const space = (name) => object('v1', 'Namespace', name);
  const crd = (group) =>
    object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `notes.${group}.io`, {
      group: `${group}.io`,
      scope: 'Namespaced',
      names: { kind: 'Note', plural: 'notes' },
      versions: [{ name: 'v1', served: true, storage: true }],
    });
  const note = object('crd.io/v1', 'Note', 'one');
  const rows = [
    ['renamed', { own }, { own: [claim({}, undefined, 'store')] }, LOST],
    ['unpruned', { own, flux: { prune: false } }, DROP, AT_RISK],
    ['pruning-off-too-late', { own }, { own: [], flux: { prune: false } }, LOST],
    ['suspended', { own, flux: { suspend: true } }, DROP, AT_RISK],
    ['protected', { own: [claim({}, NO_PRUNE)] }, DROP, AT_RISK],
    ['deployer', { own }, GONE, LOST],
    ['orphaned', { own, flux: { deletionPolicy: 'Orphan' } }, GONE, AT_RISK],
    ['by-policy', { own, flux: { prune: false, deletionPolicy: 'Delete' } }, GONE, LOST],
    ['moved', { own }, { own: [], next: own }, LOST],
    ['moved-safely', { own: [claim({}, NO_PRUNE)] }, { own: [], next: own }, []],
    ['shared', { own, next: own }, DROP, AT_RISK],
    ['class', { own: [claim({ storageClassName: 'safe' })], next: [retaining] }, DROP, AT_RISK],
    ['volume', { own: [claim({ volumeName: 'a' })], next: [volume('a')] }, DROP, AT_RISK],
    ['wiped', { own: [claim({ volumeName: 'b' })], next: [volume('b', 'Delete')] }, DROP, LOST],
    ['upgraded', charted('upgraded'), { chart: [SETTINGS] }, LOST],
    ['kept', charted('kept', [claim({}, KEEP)]), DROP, AT_RISK],
    ['uninstalled', charted('uninstalled'), GONE, LOST],
    ['relocated', charted('relocated'), { own: [], next: [release('relocated')] }, LOST],
    [
      'reinstalled',
      charted('reinstalled'),
      charted('reinstalled', own, { releaseName: 'b' }),
      LOST,
    ],
    ['unbuilt', charted('unbuilt'), { chart: ['{{ fail "no" }}'] }, []],
    ['pathless', { own }, { flux: { path: './nowhere' } }, []],
    ['set', { own: [set('a')] }, { own: [set('b')] }, ['warning data-loss StatefulSet']],
    ['set-deletes', { own: [set('a', DELETES)] }, DROP, ['error data-loss StatefulSet']],
    [
      'database',
      { own: [object('postgresql.cnpg.io/v1', 'Cluster', 'db')] },
      DROP,
      ['error data-loss Cluster'],
    ],
    ['full', { own: [space('full')], next: [set('a')] }, DROP, ['error data-loss Namespace']],
    ['bare', { own: [space('bare')] }, DROP, []],
    [
      'crd',
      { own: [crd('crd')], next: [note] },
      DROP,
      ['error data-loss CustomResourceDefinition'],
    ],
    ['unused', { own: [crd('unused')] }, DROP, []],
    ['unseen', { own: [release('unseen', { chart: { spec: { chart: 'far' } } })] }, DROP, []],
  ];
  let result;
  beforeAll(async () => void (result = await run(rows)), 300_000);

  it.each(rows)('%s', (name, _before, _after, expected) => {
    expect(said(result, name, /data-loss/)).toEqual(expected);
  });

  it('says that a release which was not rendered was not checked', () => {
    const unchecked = result.report.unchecked.filter(({ rule }) => rule === 'data-loss');
    expect(unchecked.map(({ resource }) => resource)).toEqual(['HelmRelease/unseen/app']);
  });

  it('shows an object that moves once, and says whether it is pruned meanwhile', () => {
    const resource = 'PersistentVolumeClaim/moved/data';
    const changes = result.overlays.flatMap(({ resources }) => resources);
    expect(changes.filter((one) => one.resource === resource)).toEqual([
      { change: 'changed', resource, fields: [], movedFrom: 'apps/moved' },
    ]);
    expect(result.deletions.find((one) => one.resource === resource)).toMatchObject({
      movedTo: 'next/moved',
      isPruned: true,
    });
  });
});

describe('sites', () => {
  const pods = (container = {}, pod = {}, spec = {}) =>
    object('apps/v1', 'Deployment', 'web', {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        spec: { containers: [{ name: 'web', image: 'web:1', ...container }], ...pod },
      },
      ...spec,
    });
  const service = (spec = {}) =>
    object('v1', 'Service', 'web', { selector: { app: 'web' }, ports: [{ port: 80 }], ...spec });
  const ingress = (host, path = '/', ingressClassName = 'traefik', annotations = undefined) => {
    const backend = { service: { name: 'web', port: { number: 80 } } };
    const paths = [{ path, pathType: 'ImplementationSpecific', backend }];
    const rules = [{ host: `${host}.example.com`, http: { paths } }];
    return object(
      'networking.k8s.io/v1',
      'Ingress',
      'web',
      { ingressClassName, rules },
      { annotations },
    );
  };
  const app = (...own) => ({ own: [service(), ...own] });
  const site = (name, ...rest) => app(ingress(name), ...(rest[0] ? rest : [pods()]));
  const stopped = pods({}, {}, { replicas: 0 });
  const scaler = object('keda.sh/v1alpha1', 'ScaledObject', 'web', {
    scaleTargetRef: { name: 'web' },
  });
  const pattern = (className) =>
    app(
      pods(),
      ingress('pattern', '/api(/|$)(.*)', className, {
        'nginx.ingress.kubernetes.io/use-regex': 'true',
      }),
    );
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const mounting = pods({ volumeMounts: [{ name: 'data', mountPath: '/data' }] }, { volumes });
  const REMOVED = ['warning route-removed Service'];
  const UNMOUNTED = ['warning claim-not-mounted Deployment'];
  const rows = [
    ['unrouted', site('unrouted'), app(pods()), REMOVED, true],
    ['rehosted', site('rehosted'), site('elsewhere'), REMOVED, true],
    ['retired', site('retired'), { own: [] }, [], false],
    ['widened', app(pods(), ingress('widened', '/api')), site('widened'), [], false],
    ['pattern', pattern('nginx'), pattern('traefik'), ['error url-not-served Ingress'], true],
    ['handed', app(pods(), ingress('handed', '/', 'nginx')), site('handed'), [], false],
    [
      'stopped',
      site('stopped'),
      site('stopped', stopped),
      ['warning no-replicas Deployment'],
      true,
    ],
    ['scaled', site('scaled'), site('scaled', stopped, scaler), [], false],
    ['parked', site('parked', stopped), site('parked', stopped, claim()), [], false],
    ['unmounted', app(mounting, claim()), app(pods({}, { volumes }), claim()), UNMOUNTED, false],
    ['by-hand', app(mounting), app(pods()), UNMOUNTED, false],
    ['cleared', app(mounting, claim()), app(pods()), [], false],
  ];
  const RULES = /route-removed|url-not-served|no-replicas|claim-not-mounted|traefik-unreachable/;
  let result;
  beforeAll(async () => void (result = await run(rows)), 300_000);

  it.each(rows)('%s', (name, _before, _after, expected, isBroken) => {
    expect(said(result, name, RULES)).toEqual(expected);
    const own = result.routes.filter(({ before }) => before?.host === `${name}.example.com`);
    expect(own.some(({ broken }) => broken)).toBe(isBroken);
  });

  it('route leads with the failure', async () => {
    const url = 'http://stopped.example.com/';
    const loaded = await loadSnapshots(result.root, { offline: true });
    expect(await explainRequest(loaded, url, { request: requestFor(url) })).toMatchObject({
      outcome: 'error',
      match: null,
      summary: 'no pod answers: Deployment/stopped/web has no replicas',
    });
  });

  it('reports a Traefik that loses its way in, and only that', async () => {
    const traefik = (type, ports = []) => ({
      own: [
        pods({ image: 'traefik:v3.6.8', args: ['--providers.kubernetesingress'], ports }),
        service({ type }),
      ],
    });
    const balanced = traefik('LoadBalancer');
    const changes = [
      ['internal', balanced, traefik('ClusterIP'), ['error traefik-unreachable Service']],
      ['nodes', balanced, traefik('NodePort'), ['warning traefik-unreachable Service']],
      ['host', balanced, traefik('ClusterIP', [{ containerPort: 80, hostPort: 80 }]), []],
      ['opened', traefik('ClusterIP'), balanced, []],
    ];
    const found = await run(changes);
    expect(changes.map(([name]) => said(found, name, RULES))).toEqual(changes.map((row) => row[3]));
  });
});
