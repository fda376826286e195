import { join } from 'node:path';
import { ANNOTATIONS } from '@ws-shared/core/naming';
import { managedSettings, settingsConfigMap } from '@ws-shared/core/transform';
import { toYaml } from '@ws-shared/manifests';
import { copyShared, tempDir } from '@ws-shared/testkit';
import { beforeAll, expect, test } from 'vitest';
import { annotation, built, HOST, manifest } from './places.js';

const environment = {
  domains: { localDomainSuffix: 'lab.local.example.com', publicDomainSuffix: 'lab.example.com' },
  tls: { enabled: true, issuer: 'letsencrypt' },
};

const files = {
  'lab/environment-values.yaml': toYaml(environment),
  'lab/ingress-environment-config.yaml': toYaml(settingsConfigMap(managedSettings(environment))),
  'lab/managed.yaml': manifest('docs', 'docs').replace(
    'app: docs',
    "ingress.ctoaas.co/managed: 'true'",
  ),
  'lab/kustomization.yaml': `nameSuffix: -v2
resources: [managed.yaml, ingress-environment-config.yaml, ../vendor]
components: [../libs/workspace-shared/kustomize/components/ingress-management]
helmGlobals: { chartHome: ../libs/workspace-shared/helm }
helmCharts:
  - name: traefik-ingress
    releaseName: routes
    valuesFile: environment-values.yaml
    valuesInline:
      traefik:
        router:
          middlewares:
            - gzip
      ingresses:
        - service: { name: wiki }
        - service: { name: shop }
          domains:
            name: store
          tls:
            issuer: staging
            secretName: store-tls
          traefik:
            router:
              middlewares: [limit]
          ingress:
            accessPattern: public
            paths:
              - path: /
              - path: /api
                service:
                  port: { number: 8080 }
        - service: { name: old }
          domains:
            hosts:
              - a.example.com
              - b.example.com
        - service: { name: next, port: { number: 80 } }
          gateway: { enabled: true }
          domains: { subdomain: v3 }
patches:
  - target: { name: wiki-ingress }
    patch: '- { op: add, path: /metadata/annotations/note, value: patched }'
`,
  'vendor/kustomization.yaml': `helmCharts:
  - name: vendor
    valuesInline:
      replicas: 1
      hostname: vendor.example.com
`,
  'vendor/charts/vendor/Chart.yaml': 'apiVersion: v2\nname: vendor\nversion: 1.0.0\n',
  'vendor/charts/vendor/values.yaml': '{}\n',
  'vendor/charts/vendor/templates/ingress.yaml': manifest('vendor', '{{ .Values.hostname }}'),
};

let lab;
beforeAll(async () => {
  const root = tempDir(files);
  copyShared(join(root, 'libs/workspace-shared'));
  lab = await built(root, 'lab');
});

const INLINE = 'lab/kustomization.yaml:';
const VALUES = 'lab/environment-values.yaml:';
const SETTINGS = 'lab/ingress-environment-config.yaml:';
const PUBLIC_RULE = ['spec', 'rules', 1];

test.each([
  ['wiki-ingress', HOST, undefined, `${INLINE} - service: { name: wiki }`],
  ['wiki-ingress', HOST, 'suffix', `${VALUES} localDomainSuffix: lab.local.example.com`],
  ['wiki-ingress', ['spec', 'tls'], undefined, `${VALUES} enabled: true`],
  [
    'wiki-ingress',
    annotation(ANNOTATIONS.clusterIssuer),
    undefined,
    `${VALUES} issuer: letsencrypt`,
  ],
  ['wiki-ingress', annotation('note'), undefined, `${INLINE} patch: '- { op: add`],
  ['shop-ingress', HOST, undefined, `${INLINE} name: store`],
  ['shop-ingress', [...PUBLIC_RULE, 'host'], 'suffix', `${VALUES} publicDomainSuffix`],
  ['shop-ingress', annotation(ANNOTATIONS.clusterIssuer), undefined, `${INLINE} issuer: staging`],
  ['shop-ingress', annotation(ANNOTATIONS.middlewares), 0, `${INLINE} - gzip`],
  ['shop-ingress', annotation(ANNOTATIONS.middlewares), 1, `${INLINE} middlewares: [limit]`],
  ['shop-ingress', ['spec', 'tls', 0, 'secretName'], undefined, `${INLINE} secretName: store-tls`],
  ['shop-ingress', [...PUBLIC_RULE, 'http', 'paths', 1], undefined, `${INLINE} - path: /api`],
  [
    'shop-ingress',
    [...PUBLIC_RULE, 'http', 'paths', 1, 'backend', 'service', 'port'],
    undefined,
    `${INLINE} port: { number: 8080 }`,
  ],
  ['old-ingress', ['spec', 'rules', 1, 'host'], undefined, `${INLINE} - b.example.com`],
  ['next-ingress', ['spec', 'hostnames', 0], undefined, `${INLINE} domains: { subdomain: v3 }`],
  ['docs', HOST, undefined, 'lab/managed.yaml: - host: docs'],
  ['docs', HOST, 'suffix', `${SETTINGS} localDomainSuffix`],
  ['docs', annotation(ANNOTATIONS.clusterIssuer), undefined, `${SETTINGS} clusterIssuer`],
  ['docs', ['spec', 'tls'], undefined, `${SETTINGS} tlsEnabled`],
  ['vendor', HOST, undefined, 'vendor/kustomization.yaml: hostname: vendor.example.com'],
  ['vendor', ['spec', 'tls'], undefined, 'vendor/kustomization.yaml: - name: vendor'],
])('%s %j %s is at %s', async (name, path, part, place) => {
  expect(await lab.at(`${name}-v2`, path, part)).toContain(place);
});

test('only what the chart derives from the suffixes is generated', () => {
  const names = lab.subjects
    .filter(({ generated }) => generated)
    .map(({ resource }) => resource.metadata.name);
  expect(names.sort()).toEqual([
    'next-ingress-redirect-v2',
    'next-ingress-v2',
    'shop-ingress-v2',
    'wiki-ingress-v2',
  ]);
});
