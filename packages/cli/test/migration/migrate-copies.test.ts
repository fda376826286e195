// A repository that has its own copy of the chart, which reads some values as the old chart did.
import { join } from 'node:path';
import { parseYaml, toYaml } from '@ws-shared/manifests';
import { kustomizeBuild, projectRoot, readFiles, writeFiles } from '@ws-shared/testkit';
import { beforeAll, expect, test } from 'vitest';
import { consumer, LAB, migrate, ownFiles } from './repositories.js';

const OLD_TEMPLATE = `{{- range .Values.ingresses }}
{{- $host := printf "%s.%s" .service.name $.Values.domains.localDomainSuffix }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ .service.name }}-ingress
  namespace: {{ .service.namespace }}
  annotations:
    traefik.ingress.kubernetes.io/router.entrypoints: websecure
    traefik.ingress.kubernetes.io/router.tls: "true"
    {{- range $key, $value := .annotations | default $.Values.annotations }}
    {{ $key }}: {{ $value }}
    {{- end }}
spec:
  ingressClassName: traefik
  {{- if $.Values.tls.enabled }}
  tls: [{ hosts: [{{ $host }}], secretName: {{ .service.name }}-old-tls }]
  {{- end }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ .service.name }}, port: { name: http } } }
{{- end }}
`;

const chart = (folder, template, values = {}) => ({
  [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: ${folder.split('/').at(-1)}\nversion: 1.0.0\n`,
  [`${folder}/values.yaml`]: toYaml(values),
  [`${folder}/templates/all.yaml`]: template,
});
const DEFAULTS = { domains: { localDomainSuffix: 'old.example.com' }, tls: { enabled: false } };
const oldChart = (home, template = OLD_TEMPLATE) =>
  chart(`${home}/traefik-ingress`, template, DEFAULTS);

const values = (entry = {}, root = {}) => ({
  domains: { localDomainSuffix: LAB },
  ingresses: [{ service: { name: 'web', namespace: 'shop', port: { number: 8080 } }, ...entry }],
  ...root,
});
const release = (valuesInline) => ({ name: 'traefik-ingress', releaseName: 'web', valuesInline });
const overlay = (folder, helmCharts, more = {}) => ({
  [`${folder}/kustomization.yaml`]: toYaml({
    helmGlobals: { chartHome: `${folder.replace(/[^/]+/g, '..')}/helm` },
    helmCharts,
    ...more,
  }),
});
const WORKER = { name: 'worker', releaseName: 'worker' };
const COPIES = {
  ...oldChart('helm'),
  ...chart('helm/worker', 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: worker }\n'),
};
const COMPONENT = 'kustomize/components/argocd-branch-targetrevision';

const output = (root, folder) =>
  parseYaml(kustomizeBuild(join(root, folder), '--load-restrictor=LoadRestrictionsNone'), folder);
const BUILDABLE = ['plain', 'secure', 'both', 'worker', 'inside', 'component'];
let root, before, files, outcomes;

beforeAll(async () => {
  root = consumer({
    ...COPIES,
    ...overlay('plain', [release(values({}, { domains: undefined }))]),
    ...overlay('secure', [
      release(
        values(
          { tls: { enabled: false }, annotations: { own: 'a' } },
          { tls: { enabled: true }, annotations: { root: 'b' } },
        ),
      ),
    ]),
    'both/kustomization.yaml': `namespace: shop
helmGlobals:
  chartHome: ../helm
helmCharts:
  - name: worker
    releaseName: worker
  # The shop's front door.
  - name: traefik-ingress
    releaseName: web
    valuesFile: web.yaml
`.replaceAll('\n', '\r\n'),
    'both/web.yaml': toYaml(values()),
    ...overlay('worker', [WORKER]),
    ...oldChart('inside/charts'),
    'inside/kustomization.yaml': toYaml({ helmCharts: [release(values())] }),
    ...overlay('unbuilt', [release(values())], { resources: ['missing.yaml'] }),
    ...overlay('misspelt', [release(values({ anotations: {} }))]),
    ...oldChart('edited/charts', OLD_TEMPLATE.replace('Prefix', 'Exact')),
    'edited/kustomization.yaml': toYaml({ helmCharts: [release(values())] }),
    'component/kustomization.yaml': toYaml({
      configMapGenerator: [
        { name: 'argocd-branch-targetrevision', literals: ['targetRevision=a'] },
      ],
      components: [`../${COMPONENT}`],
    }),
  });
  writeFiles(join(root, COMPONENT), readFiles(join(projectRoot, COMPONENT)));
  files = ownFiles(root);
  before = BUILDABLE.map((folder) => output(root, folder));
  const { copies } = await migrate(root, 'submodule');
  outcomes = Object.fromEntries(copies.map((it) => [it.file.split('/')[0], it]));
});

test('every overlay builds to what it did, and only the needed values are written', () => {
  expect(BUILDABLE.map((folder) => output(root, folder))).toEqual(before);
  const kept = (name) => outcomes[name].kept.map((path) => path.replace(/^.*valuesInline\./, ''));
  expect(kept('plain')).toEqual([
    'domains.localDomainSuffix',
    'ingresses[0].service.port.name',
    'ingresses[0].traefik.router.entrypoints',
    'ingresses[0].traefik.router.tls',
  ]);
  expect(kept('secure')).toEqual([
    'ingresses[0].service.port.name',
    'ingresses[0].tls.enabled',
    'ingresses[0].tls.secretName',
    'ingresses[0].annotations.root',
  ]);
  expect(outcomes.component.to).toBe(`libs/workspace-shared/${COMPONENT}`);
});

test('beside another chart, the release moves to a folder with its comment and values', () => {
  const now = ownFiles(root);
  expect(now['both/kustomization.yaml']).toMatch(/chartHome: \.\.\/helm\r\n[^]*- ingresses\r\n/);
  expect(now['both/ingresses/kustomization.yaml']).toContain("# The shop's front door.");
  expect(now['both/ingresses/kustomization.yaml']).toContain('../../libs/workspace-shared/helm');
  expect(['both/web.yaml' in now, 'both/ingresses/web.yaml' in now]).toEqual([false, true]);
  expect(now['worker/kustomization.yaml']).toBe(files['worker/kustomization.yaml']);
});

test('an overlay that built under the load restrictor still does', () => {
  expect(outcomes.inside.reason).toBeNull();
  expect(kustomizeBuild(join(root, 'inside'))).toContain('kind: Ingress');
});

test('a release is proved alone if the rest of its overlay does not build', () => {
  expect(ownFiles(root)['unbuilt/kustomization.yaml']).toContain('../libs/workspace-shared/helm');
});

test.each([
  ['misspelt', /refuses its values.*annotations/],
  ['edited', /pathType would change from "Exact" to "Prefix"/],
])('the %s one is left alone', (name, reason) => {
  expect(outcomes[name]).toMatchObject({ to: null, reason: expect.stringMatching(reason) });
  expect(ownFiles(root)[`${name}/kustomization.yaml`]).toBe(files[`${name}/kustomization.yaml`]);
});

test('one run can also give the moved release its environment, and a second has nothing to do', async () => {
  const folder = 'shop/overlays/dev';
  const own = values({}, { domains: { localDomainSuffix: 'dev.example.com' } });
  const root = consumer({ ...COPIES, ...overlay(folder, [WORKER, release(own)]) });
  const before = output(root, folder);
  expect((await migrate(root)).releases).toMatchObject([{ environment: 'dev' }]);
  expect(output(root, folder)).toEqual(before);
  expect(kustomizeBuild(join(root, folder, 'ingresses'))).toContain('web.dev.example.com');
  expect((await migrate(root)).changes).toEqual([]);
});
