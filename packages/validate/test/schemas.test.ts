import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { createRepo, writeFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { validate } from '../src/index.js';

const ROUTES = `apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: https-redirect, namespace: shop }
spec:
  parentRefs: [{ name: edge }]
  rules:
    - filters: [{ type: RequestRedirect, requestRedirect: { scheme: https } }]
      backendRefs: [{ name: web, port: 80 }]
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: { name: wiki, namespace: shop }
spec:
  middlewares: [{ name: sso }]
  invented: true
  routes: [{ match: 'Host(\`wiki.example.com\`)', services: [{ name: web, port: 80 }] }]
`;

async function schemaFindings(root) {
  const { report } = await validate(root, { cwd: root });
  return report.findings
    .filter(({ rule }) => rule === 'invalid-resource' || rule === 'unknown-field')
    .map(({ line, severity, message, fix }) => `${line} ${severity} ${message}. ${fix}`);
}

test('bundled schemas find a redirect beside backends, and a field at the wrong depth', async () => {
  const root = createRepo({
    'app/kustomization.yaml': 'resources: [all.yaml]\n',
    'app/all.yaml': ROUTES,
  });
  expect((await schemaFindings(root)).sort()).toEqual([
    expect.stringMatching(/^14 error spec.middlewares is not a field.* under spec.routes\[0\]/),
    expect.stringMatching(/^15 warning spec.invented is not a field/),
    expect.stringMatching(
      /^8 error spec.rules\[0\].backendRefs cannot stand beside a RequestRedirect/,
    ),
  ]);
  writeFiles(root, {
    'app/all.yaml': ROUTES.replace(/^ +(?:backendRefs|middlewares|invented).*\n/gm, ''),
  });
  expect(await schemaFindings(root)).toEqual([]);
});

function crd(group, kind, spec) {
  const schema = {
    openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', ...spec } } },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${kind.toLowerCase()}s.${group}` },
    spec: {
      group,
      names: { kind, plural: `${kind.toLowerCase()}s` },
      scope: 'Namespaced',
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

test('a CRD in another unit judges any kind, wins over a bundled schema, and is followed through the cache', async () => {
  const definitions = (most) =>
    toYamlStream([
      crd('example.com', 'Pool', {
        properties: {
          least: { type: 'integer', default: 1 },
          most: { type: 'integer', default: most },
        },
        'x-kubernetes-validations': [
          { rule: 'self.least <= self.most', message: 'least is too high' },
        ],
      }),
      crd('cert-manager.io', 'Certificate', { properties: { invented: { type: 'boolean' } } }),
    ]);
  const object = (apiVersion, kind, name, spec) =>
    toYaml({ apiVersion, kind, metadata: { name }, spec });
  const root = createRepo({
    'crds/overlays/lab/kustomization.yaml': 'resources: [all.yaml]\n',
    'crds/overlays/lab/all.yaml': definitions(3),
    'app/overlays/lab/kustomization.yaml': 'resources: [pool.yaml, old.yaml, certificate.yaml]\n',
    'app/overlays/lab/pool.yaml': object('example.com/v1', 'Pool', 'new', { least: 5 }),
    'app/overlays/lab/old.yaml': object('example.com/v1beta1', 'Pool', 'old', {}),
    'app/overlays/lab/certificate.yaml': object('cert-manager.io/v1', 'Certificate', 'web', {
      invented: true,
    }),
  });
  const unserved = expect.stringMatching(/^1 error .*does not serve. Use example.com\/v1\.$/);
  const cold = await schemaFindings(root);
  expect(cold).toEqual([
    unserved,
    expect.stringContaining('5 error spec breaks a rule of its CRD: least is too high'),
  ]);
  expect(await schemaFindings(root)).toEqual(cold);
  writeFiles(root, { 'crds/overlays/lab/all.yaml': definitions(9) });
  expect(await schemaFindings(root)).toEqual([unserved]);
});
