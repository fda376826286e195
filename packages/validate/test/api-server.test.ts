// What the deployer makes of an object's faults and updates. The faults themselves are held to
// kube-apiserver in the tests of the rules.
import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { createRepo, git, writeFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { validate } from '../src/index.js';
import { REPO } from './cluster.js';

const RULES = ['invalid-resource', 'unknown-field', 'removed-api', 'update-refused'];
const OPTIONS = 'argocd.argoproj.io/sync-options';
const FLUX = 'kustomize.toolkit.fluxcd.io';

const object = (apiVersion, kind, body, annotations?) => ({
  apiVersion,
  kind,
  metadata: { name: 'NAME', namespace: 'default', annotations },
  ...body,
});

function deployment({ app = 'a', container = {}, spec = {}, annotations = undefined } = {}) {
  const template = {
    metadata: { labels: { app } },
    spec: { containers: [{ name: 'a', image: 'a', ...container }] },
  };
  return object(
    'apps/v1',
    'Deployment',
    { spec: { selector: { matchLabels: { app } }, template, ...spec } },
    annotations,
  );
}

const job = (image, annotations?) =>
  object(
    'batch/v1',
    'Job',
    {
      spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image }] } } },
    },
    annotations,
  );
const claim = (storage, storageClassName = 'fast') =>
  object('v1', 'PersistentVolumeClaim', {
    spec: {
      accessModes: ['ReadWriteOnce'],
      storageClassName,
      resources: { requests: { storage } },
    },
  });
const binding = (name) =>
  object('rbac.authorization.k8s.io/v1', 'RoleBinding', { roleRef: { kind: 'Role', name } });

const argoCd =
  (...syncOptions) =>
  (name) => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      destination: { name: 'in-cluster', namespace: 'default' },
      source: { repoURL: REPO, path: `${name}/templates` },
      syncPolicy: { syncOptions },
      ignoreDifferences: [{ kind: 'Deployment', jsonPointers: ['/spec/selector'] }],
    },
  });
const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
const flux =
  (spec = {}) =>
  (name) => ({
    apiVersion: `${FLUX}/v1`,
    kind: 'Kustomization',
    metadata: { name, namespace: 'flux-system' },
    spec: { interval: '1h', prune: true, sourceRef, path: `${name}/templates`, ...spec },
  });
const helm =
  (spec = {}) =>
  (name) => ({
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name, namespace: 'flux-system' },
    spec: { interval: '1h', chart: { spec: { chart: name, sourceRef } }, ...spec },
  });
const SOURCE = {
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'GitRepository',
  metadata: { name: 'flux-system', namespace: 'flux-system' },
  spec: { interval: '1h', url: REPO, ref: { branch: 'main' } },
};

/** Each case is a deployer, its object at the base and now, and the findings that it should get. */
async function expectFindings(cases, ...shared) {
  const rows = Object.entries(cases).map(([title, row], index) => [title, `case${index}x`, ...row]);
  const manifest = (name, one) => ({
    [`${name}/templates/a.yaml`]: toYaml(one).replace('NAME', name),
  });
  const root = createRepo(
    Object.assign(
      {
        'cluster/all.yaml': toYamlStream([
          ...shared,
          ...rows.map(([, name, deployer]) => deployer(name)),
        ]),
      },
      ...rows.map(([, name, , before]) => ({
        ...manifest(name, before),
        [`${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
      })),
    ),
  );
  git(root, 'remote', 'add', 'origin', REPO);
  for (const [, name, , , after] of rows) writeFiles(root, manifest(name, after));
  const { report } = await validate(root, { cwd: root, base: 'HEAD', offline: true });
  const found = (name) =>
    report.findings
      .filter(({ rule, resource }) => RULES.includes(rule) && resource?.endsWith(name))
      .map(({ severity, rule, message, fix }) => `${severity} ${rule} ${message} ${fix}`);
  expect(report.findings.filter(({ rule }) => rule === 'build-failed')).toEqual([]);
  expect(Object.fromEntries(rows.map(([title, name]) => [title, found(name)]))).toEqual(
    Object.fromEntries(
      rows.map(([title, , , , , ...wanted]) => [
        title,
        wanted.map((one) => expect.stringMatching(one)),
      ]),
    ),
  );
  return report;
}

const PLAIN = deployment();
const SELECTOR = deployment({ app: 'b' });
const RECREATE = deployment({ spec: { strategy: { type: 'Recreate' } } });
const TWICE = deployment({ container: { env: [{ name: 'A' }, { name: 'A' }] } });
const LARGE = object('v1', 'ConfigMap', { data: { a: 'x'.repeat(270_000) } });
const REPLICAS = object('apps/v1', 'Deployment', { spec: { replicas: 2 } });
const CRON = object('batch/v1beta1', 'CronJob', {});
const SERVER_SIDE = 'ServerSideApply=true';

test('under Argo CD', async () => {
  const forced = (options) => deployment({ app: 'b', annotations: { [OPTIONS]: options } });
  const hook = { 'argocd.argoproj.io/hook': 'PreSync' };
  const report = await expectFindings({
    'a number for text': [
      argoCd(),
      PLAIN,
      deployment({ container: { env: [{ name: 'A', value: 4 }] } }),
      /^error invalid-resource .*value must be text/,
    ],
    nulls: [
      argoCd(),
      PLAIN,
      deployment({ container: { env: null, resources: { limits: null }, invented: null } }),
    ],
    'a slip': [
      argoCd(),
      PLAIN,
      deployment({ container: { image: undefined, imgae: 'a' } }),
      /^error unknown-field .*"image"/,
    ],
    'a newer field': [
      argoCd(),
      PLAIN,
      deployment({ container: { restartPolicyLimit: 1 } }),
      /^warning unknown-field/,
    ],
    'a variable that nothing fills in': [
      argoCd(),
      claim('1Gi'),
      claim('${SIZE}'),
      /^error invalid-resource .*quantity/,
    ],
    'a Secret that is not base64': [
      argoCd(),
      PLAIN,
      object('v1', 'Secret', { data: { a: 'open-sesame' } }),
      /^error .*must be base64/,
    ],
    'another group': [
      argoCd(),
      PLAIN,
      { ...PLAIN, apiVersion: 'v1' },
      /^error invalid-resource .*Use apps\/v1/,
    ],
    'a removed version': [
      argoCd(),
      PLAIN,
      CRON,
      /^error removed-api .*1\.25 Use apiVersion batch\/v1\./,
    ],
    'a repeated variable': [argoCd(), PLAIN, TWICE],
    'a repeated variable, server-side': [
      argoCd(SERVER_SIDE),
      PLAIN,
      TWICE,
      /^error .*server-side apply refuses/,
    ],
    'a large object': [
      argoCd(),
      PLAIN,
      LARGE,
      /^error invalid-resource .*Add ServerSideApply=true/,
    ],
    'a large object, replaced': [argoCd('Replace=true'), PLAIN, LARGE],
    'a part of an object': [argoCd(SERVER_SIDE, 'Validate=false'), LARGE, REPLICAS],
    'a selector': [argoCd(), PLAIN, SELECTOR, /^error update-refused .*Force=true,Replace=true/],
    'a selector, replaced': [
      argoCd('Replace=true', 'Force=true'),
      PLAIN,
      SELECTOR,
      /^error update-refused/,
    ],
    'a selector, forced': [argoCd(SERVER_SIDE), PLAIN, forced('Force=true, Replace=true')],
    'a selector that is left alone': [argoCd('RespectIgnoreDifferences=true'), PLAIN, SELECTOR],
    'a mended selector': [
      argoCd(),
      deployment({ spec: { selector: { matchLabels: { app: 'c' } } } }),
      PLAIN,
    ],
    Recreate: [argoCd(), PLAIN, RECREATE],
    'Recreate, server-side': [
      argoCd(SERVER_SIDE),
      PLAIN,
      RECREATE,
      /^error update-refused .*rollingUpdate/,
    ],
    'a Job': [
      argoCd(),
      job('a'),
      job('b'),
      /^error update-refused .*image is a part of spec.template/,
    ],
    'a hook': [argoCd(), job('a', hook), job('b', hook)],
    'a role': [argoCd(), binding('a'), binding('b')],
    'a smaller claim': [
      argoCd(),
      claim('2Gi'),
      claim('1Gi'),
      /^error update-refused .*copy the data/,
    ],
  });
  expect(JSON.stringify(report)).not.toContain('open-sesame');
  expect(report.findings.find(({ message }) => message.includes('shrink'))).toMatchObject({
    file: expect.stringMatching(/templates\/a\.yaml$/),
    line: 12,
  });
});

const pool = (spec) => object('example.com/v1', 'Pool', { spec });
const zone = {
  type: 'string',
  'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'zone is fixed' }],
};
const properties = { spec: { type: 'object', properties: { zone, size: { type: 'integer' } } } };
const POOLS = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'pools.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Pool', plural: 'pools' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', properties } },
      },
    ],
  },
};

test('under Flux', async () => {
  const unknown = flux({ postBuild: { substituteFrom: [{ kind: 'Secret', name: 'by-hand' }] } });
  const patch = toYaml([{ op: 'add', path: '/spec/template/spec/containers/0/image', value: 'a' }]);
  const patching = flux({ patches: [{ patch, target: { kind: 'Deployment' } }] });
  const encrypted = object('v1', 'Secret', {
    type: 'ENC[x]',
    data: { a: 'ENC[x]' },
    sops: { mac: 'ENC[x]' },
  });
  const filled = deployment({ spec: { replicas: '${COUNT}' }, container: { name: 'a-${B}' } });
  await expectFindings(
    {
      'unknown variables': [unknown, PLAIN, filled],
      'a fault beside a variable': [
        unknown,
        PLAIN,
        deployment({ spec: { replicas: '${COUNT}', paused: 1 } }),
        /^error .*paused/,
      ],
      'a size that is a variable': [unknown, claim('2Gi'), claim('${SIZE}')],
      'a field that a patch adds': [
        patching,
        PLAIN,
        deployment({ container: { image: undefined } }),
      ],
      'encrypted values': [
        flux({ decryption: { provider: 'sops' } }),
        object('v1', 'Secret', {}),
        encrypted,
      ],
      'a large object': [flux(), PLAIN, LARGE],
      'a selector': [flux(), PLAIN, SELECTOR, /^error update-refused .*force: enabled/],
      'a selector, forced': [flux({ force: true }), PLAIN, SELECTOR],
      'an object that is only created': [
        flux(),
        job('a'),
        job('b', { [`${FLUX}/ssa`]: 'IfNotPresent' }),
      ],
      'a role': [flux(), binding('a'), binding('b'), /^error update-refused .*roleRef/],
      'a claim of a class without expansion': [
        flux(),
        claim('1Gi'),
        claim('2Gi'),
        /^error update-refused .*allowVolumeExpansion/,
      ],
      'a claim of a class that is only patched here': [
        flux(),
        claim('1Gi', 'patched'),
        claim('2Gi', 'patched'),
      ],
      'a label that is not text': [
        flux(),
        PLAIN,
        { ...PLAIN, metadata: { ...PLAIN.metadata, labels: { on: true } } },
        /^warning invalid-resource/,
      ],
      'a field that its CRD fixes': [
        flux(),
        pool({ zone: 'a' }),
        pool({ zone: 'b' }),
        /^error update-refused .*zone is fixed/,
      ],
      'a field that its CRD leaves free': [
        flux(),
        pool({ zone: 'a' }),
        pool({ zone: 'a', size: 1 }),
      ],
      "a release's selector": [
        helm({ upgrade: { force: true } }),
        PLAIN,
        SELECTOR,
        /^error update-refused .*does not recreate/,
      ],
      "a release's Recreate": [helm(), PLAIN, RECREATE, /^warning update-refused/],
      "a release's Recreate, client-side": [
        helm({ upgrade: { serverSideApply: 'disabled' } }),
        PLAIN,
        RECREATE,
      ],
      "a release's removed version": [helm(), PLAIN, CRON, /^warning removed-api/],
    },
    SOURCE,
    POOLS,
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'fast' },
      provisioner: 'example.com/disk',
      reclaimPolicy: 'Retain',
    },
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'patched' },
      provisioner: 'example.com/disk',
    },
  );
});
