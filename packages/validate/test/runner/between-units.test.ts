import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { expect, it } from 'vitest';
import { chart, configMap, middleware, overlay, reportOf } from './fixtures.js';
import { fluxKustomization, helmRelease, repository } from './flux.js';

const cluster = (...units) => ({ 'clusters/lab/all.yaml': toYamlStream(units) });
const found = ({ findings }, ...rules) =>
  findings
    .filter(({ rule }) => rules.length === 0 || rules.includes(rule))
    .map(({ severity, rule, overlay }) => `${severity} ${rule} ${overlay}`)
    .sort();

it('takes an object of two units for an error only if they define it differently', async () => {
  const crd = (name) =>
    toYaml({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${name}s.example.com` },
      spec: { group: 'example.com', scope: 'Namespaced', names: { kind: name } },
    });
  const secret = (password) =>
    toYaml({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' }, stringData: { password } });
  const namespace = (team) =>
    toYaml({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'n', labels: { team } } });
  const units = {
    alike1: configMap('alike'),
    alike2: 'kind: ConfigMap\ndata: {key: v}\napiVersion: v1\nmetadata: {name: alike}',
    data1: configMap('data', 'one'),
    data2: configMap('data', 'two'),
    namespace1: namespace('one'),
    namespace2: namespace('two'),
    secret1: secret('first-password'),
    secret2: secret('second-password'),
  };
  const edited = {
    commonMetadata: { labels: { a: 'b' } },
    postRenderers: [{ kustomize: { images: [{ name: 'a', newTag: 'b' }] } }],
  };
  const root = repository({
    ...cluster(
      ...Object.keys(units).map((name) => fluxKustomization(name, name)),
      helmRelease('one', 'charts/c'),
      helmRelease('two', 'charts/c', edited),
      helmRelease('three', 'charts/c', edited),
    ),
    ...Object.fromEntries(Object.entries(units).map(([name, text]) => [`${name}/a.yaml`, text])),
    ...chart('charts/c', configMap('NAME').replace('NAME', '{{ .Release.Name }}')),
    'charts/c/crds/all.yaml': `${crd('widget')}---\n${crd('gadget')}`,
  });
  expect(found(await reportOf(root, { offline: true }), 'shared-object', 'build-failed')).toEqual([
    ...['data1', 'data2', 'secret1', 'secret2'].map((unit) => `error shared-object ${unit}`),
    ...['alike1', 'alike2', 'namespace1', 'namespace2'].map(
      (unit) => `warning shared-object ${unit}`,
    ),
  ]);
});

const TRAEFIK = `{{ if .Values.broken }}{{ fail "broken" }}{{ end }}
# It reads traefik.io/v1alpha1.
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  selector: {matchLabels: {app: {{ .Release.Name }}}}
  template:
    metadata: {labels: {app: {{ .Release.Name }}}}
    spec:
      containers:
        - name: traefik
          image: traefik:v3.6.0
          args:
            - --entryPoints.{{ .Release.Name }}.address=:8000
            - --providers.kubernetescrd.allowCrossNamespace=true
            - --providers.kubernetescrd.labelSelector={{ .Values.selector }}
`;

const route = (entryPoints) =>
  toYaml({
    apiVersion: 'traefik.io/v1alpha1',
    kind: 'IngressRoute',
    metadata: { name: 'shop', namespace: 'shop', labels: { tier: 'outer' } },
    spec: {
      entryPoints,
      routes: [
        {
          kind: 'Rule',
          match: 'Host(`shop.example.com`)',
          middlewares: [{ name: 'zip', namespace: 'web' }],
          services: [{ name: 'noop@internal', kind: 'TraefikService' }],
        },
      ],
    },
  });

const SETTINGS_RULES = [
  'not-watched-by-traefik',
  'cross-namespace-reference',
  'unknown-entrypoint',
];

async function withTraefiks(releases, files) {
  const root = repository({
    ...cluster(
      fluxKustomization('apps', 'apps'),
      ...Object.entries(releases).map(([name, values]) =>
        helmRelease(name, 'charts/edge', { values }),
      ),
    ),
    ...chart('charts/edge', TRAEFIK),
    'apps/zip.yaml': middleware('zip'),
    ...files,
  });
  return reportOf(root, { offline: true });
}

it('blames no route for the Traefik that does not build', async () => {
  const inner = { selector: 'tier=inner' };
  const files = { 'apps/route.yaml': route(['outer']) };
  expect(found(await withTraefiks({ inner }, files), ...SETTINGS_RULES)).toContain(
    'error not-watched-by-traefik apps',
  );
  const report = await withTraefiks({ inner, outer: { broken: true } }, files);
  expect(found(report, 'build-failed', ...SETTINGS_RULES)).toEqual([
    'error build-failed charts/edge',
  ]);
});

it('judges an overlay that is not deployed by the Traefik that is', async () => {
  const files = overlay('unused', { 'route.yaml': route() });
  const judged = async (releases) => found(await withTraefiks(releases, files), ...SETTINGS_RULES);
  expect(await judged({})).toEqual(['warning cross-namespace-reference unused']);
  expect(await judged({ outer: {} })).toEqual([]);
  expect(await judged({ outer: {}, inner: {} })).toEqual([]);
});

it('checks the rest of an object that holds a variable', async () => {
  const httpRoute = (name, rule) =>
    toYaml({
      apiVersion: 'gateway.networking.k8s.io/v1',
      kind: 'HTTPRoute',
      metadata: { name, namespace: 'web' },
      spec: { hostnames: [`${name}.\${DOMAIN}`], rules: [rule] },
    });
  const redirect = { type: 'RequestRedirect', requestRedirect: { scheme: 'https' } };
  const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'by-hand' }] };
  const root = repository({
    ...cluster(fluxKustomization('apps', 'apps', { postBuild })),
    'apps/fine.yaml': httpRoute('fine', { filters: [redirect] }),
    'apps/port.yaml': httpRoute('port', { backendRefs: [{ name: 'a', port: '${PORT}' }] }),
    'apps/both.yaml': httpRoute('both', {
      filters: [redirect],
      backendRefs: [{ name: 'a', port: 80 }],
    }),
  });
  const { findings, unchecked } = await reportOf(root, { offline: true });
  const files = (list) =>
    list.filter(({ rule }) => rule === 'invalid-resource').map(({ file }) => file);
  expect(files(findings)).toEqual(['apps/both.yaml']);
  expect(files(unchecked)).toEqual(['apps/port.yaml']);
});
