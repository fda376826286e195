import { toYaml } from '@ws-shared/manifests';
import { commitAll, createRepo, writeFiles, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';

const application = (cluster) =>
  toYaml({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: `shop-${cluster}`, namespace: 'argocd' },
    spec: {
      project: 'default',
      source: {
        repoURL: 'https://git.example.com/gitops.git',
        path: 'chart',
        helm: { releaseName: 'shop' },
      },
      destination: { name: cluster, namespace: 'web' },
      syncPolicy: { automated: { prune: true } },
    },
  });

const chart = ({ version, claim, port, path }) => ({
  'chart/Chart.yaml': `{ apiVersion: v2, name: shop, version: ${version} }`,
  'chart/crds/crd.yaml': `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: carts.shop.example.com }
spec:
  group: shop.example.com
  scope: Namespaced
  names: { kind: Cart, plural: carts }
  versions: [{ name: v${version[0]}, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]
`,
  'chart/templates/all.yaml': `{{- $labels := printf "{ helm.sh/chart: shop-%s }" .Chart.Version }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: ${claim} }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: v1
kind: Secret
metadata: { name: shop, labels: {{ $labels }} }
data:
  password: {{ randAlphaNum 20 | b64enc }}
  pem: {{ (genSelfSignedCert "shop" nil nil 1).Cert | b64enc }}
  address: {{ printf "db://shop:%s@db:${port}" (randAlphaNum 20) | b64enc }}
---
apiVersion: v1
kind: Service
metadata: { name: shop, labels: {{ $labels }} }
spec: { selector: { app: shop }, ports: [{ port: 80 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: shop }
spec:
  selector: { matchLabels: { app: shop } }
  template:
    metadata: { labels: { app: shop }, annotations: { roll: {{ uuidv4 | quote }} } }
    spec:
      containers:
        - { name: shop, image: "example.com:5000/shop:${version}" }
        - { name: proxy, image: "v${version[0]}.example.com/proxy:1" }
      volumes: [{ name: data, persistentVolumeClaim: { claimName: ${claim} } }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: shop }
spec:
  rules:
    - host: shop.example.com
      http:
        paths: [{ path: /, pathType: Prefix, backend: { service: { name: shop, port: { number: ${path} } } } }]
`,
});

const OLD = { version: '1.0.0', claim: 'data', port: 5432, path: 80 };
const SETTINGS = 'repositories: [{ url: https://git.example.com/gitops.git }]\n';
const TRAILER = 'Accept-Finding: data-loss PersistentVolumeClaim/web/data';
const run = (root, ...args) => wsShared(root, [...args, '--base', 'HEAD~', '--offline']);
const inOrder = (...texts) =>
  new RegExp(texts.map((text) => text.replace(/[^\w ]/g, '\\$&')).join('[^]*'));

test('one run tells all of a chart upgrade, in the same order in the comment and the terminal', async () => {
  const root = createRepo({
    'ws-shared.yaml': SETTINGS,
    'app.yaml': application('in-cluster'),
    ...chart(OLD),
  });
  commitAll(root, 'Upgrade', {
    ...chart({ version: '2.0.0', claim: 'shop-data', port: 5433, path: 81 }),
    'ws-shared.yaml': `${SETTINGS}validate: { rules: { duplicate-route: 'off' } }`,
  });
  const { stdout, exitCode } = await run(root, 'validate', '--format', 'markdown');
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    inOrder(
      '### ❌ Failed: 3 new errors',
      '`validate.rules.duplicate-route`: off is added',
      '**New findings**',
      `\n${TRAILER}\n`,
      '**With its data**: `PersistentVolumeClaim/web/data`',
      '**Broken**: `http://shop.example.com/`',
      'Chart `shop` `1.0.0` → `2.0.0`',
      'Image `example.com:5000/shop` `1.0.0` → `2.0.0`',
      'Image `proxy` `v1.example.com/proxy:1` → `v2.example.com/proxy:1`',
      '<details>',
      'CRDs: 1 changed (`carts.shop.example.com`); no longer served: v1 of',
      'Version labels change on 2 resources',
      'Random values',
    ),
  );
  // The address holds a random password too, but its port really changes.
  expect(stdout).toContain('+ data.address:');
  expect(stdout).not.toMatch(/data\.password|data\.pem|annotations\.roll|helm\.sh\/chart|db:\/\//);

  expect((await run(root, 'validate')).stdout).toMatch(
    inOrder(
      'Failed. 3 errors',
      'changes the checks',
      TRAILER,
      'Deletions',
      'Routes broken',
      'Versions',
      'Failed.',
    ),
  );
});

test('a trailer accepts one deletion in one environment, and entries cover --fail-on', async () => {
  const apps = { 'lab.yaml': application('lab'), 'prod.yaml': application('prod') };
  const root = createRepo({ 'ws-shared.yaml': SETTINGS, ...apps, ...chart(OLD) });
  commitAll(root, `Start afresh\n\n${TRAILER} in lab`, chart({ ...OLD, claim: 'fresh', path: 81 }));
  const json = async (...args) => {
    const { stdout, exitCode } = await run(root, ...args, '--json');
    return { exitCode, ...JSON.parse(stdout) };
  };
  const lost = (findings) => findings.filter(({ rule }) => rule === 'data-loss');
  const report = await json('validate');
  expect(lost(report.findings)).toMatchObject([{ trailer: `${TRAILER} in prod` }]);
  expect(report.accepted).toMatchObject([
    { acceptedBy: 'trailer', reason: expect.stringMatching(/^Start afresh \(commit \w+\)$/) },
  ]);
  expect(await json('diff', '--fail-on', 'data-loss')).toMatchObject({
    exitCode: 1,
    failOn: {
      findings: [{ trailer: `${TRAILER} in prod` }],
      accepted: [{ acceptedBy: 'trailer' }],
    },
  });

  const accept = (...entries) =>
    writeFiles(root, {
      'ws-shared.yaml':
        SETTINGS + toYaml({ accept: entries.map((one) => ({ reason: 'meant', ...one })) }),
    });
  const gate = ['--fail-on', 'broken,data-loss'];
  accept({ rule: 'data-loss' }, { rule: 'broken', host: 'blog.example.com' });
  expect((await json('diff', ...gate)).failOn.findings).toMatchObject([
    { rule: 'broken' },
    { rule: 'broken' },
  ]);
  accept({ rule: 'data-loss' }, { rule: 'broken', host: 'shop.example.com' });
  expect((await json('diff', ...gate)).exitCode).toBe(0);
  accept({ rule: 'data-loss' }, { rule: 'backend-not-found', host: 'shop.example.com' });
  expect((await json('diff', ...gate)).exitCode).toBe(0);
  expect(await json('validate', ...gate)).toMatchObject({ exitCode: 0, findings: [] });
});

test('explain prints the page of a rule, and helps with a slip', async () => {
  const { stdout } = await wsShared('.', ['explain', 'data-loss']);
  expect(stdout).toMatch(/^# data-loss\n[^]*## Remedy/);
  expect(stdout).not.toContain('.md)');
  expect(await wsShared('.', ['explain', 'dataloss'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean "data-loss"?'),
  });
});
