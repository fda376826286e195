import { toYaml, toYamlStream } from '@ws-shared/manifests';
import fc from 'fast-check';

export const LAB_URL = 'https://git.example.com/lab.git';

const PLACES = ['object', 'text', 'parameter', 'release', 'from', 'plugin', 'header', 'filter'];
const SHAPES = {
  plain: (value) => value,
  list: (value) => [value],
  nested: (value) => ({ inner: [{ word: value }] }),
  variable: (value) => [{ name: 'WORD', value }],
  file: (value) => `[login]\nword = ${value}\n`,
  login: (value) => `postgres://app:${value}@db/app`,
};

/** Each case has a key of its own, which ends in a random word or in one that people use. */
export function freeFormCases(seed) {
  const one = fc.record({
    place: fc.constantFrom(...PLACES),
    shape: fc.constantFrom(...Object.keys(SHAPES)),
    word: fc.oneof(
      fc.stringMatching(/^[a-zA-Z_]{1,10}$/),
      fc.constantFrom('DB_PASS', 'APP_SECRET', 'secret', 'passwords', 'Authorization'),
    ),
  });
  return fc
    .sample(one, { seed, numRuns: 120 })
    .map(({ word, ...rest }, index) => ({ ...rest, key: `k${index}${word}` }));
}

/** One overlay with every case. Its mistakes make reports quote the lines around them. */
export function freeFormFiles(cases, { plain, mark, version }) {
  const entries = (place, isText = false) =>
    cases
      .filter((one) => one.place === place)
      .map(({ key, shape }) => [key, SHAPES[isText ? 'plain' : shape](`${plain}${version}`)]);
  const values = (place) => ({
    ...Object.fromEntries(entries(place)),
    image: { tag: `${version}-alpine` },
  });
  const pairs = (place) => entries(place, true).map(([name, value]) => ({ name, value }));
  const object = (apiVersion, kind, name, rest) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: 'app' },
    ...rest,
  });
  const application = (name, helm) =>
    object('argoproj.io/v1alpha1', 'Application', name, {
      spec: {
        project: 'default',
        source: { repoURL: LAB_URL, path: 'charts/db', helm },
        destination: { name: 'in-cluster', namespace: name },
      },
    });
  const middleware = (name, spec) =>
    object('traefik.io/v1alpha1', 'Middleware', name, { spec: { mistake: true, ...spec } });
  const long = `${mark}first${version}\n${mark}second${version}\n`;
  const objects = [
    application('object', { valuesObject: values('object'), parameters: pairs('parameter') }),
    application('text', { values: toYaml(values('text')) }),
    object('source.toolkit.fluxcd.io/v1', 'GitRepository', 'lab', { spec: { url: LAB_URL } }),
    object('v1', 'ConfigMap', 'db', { data: { settings: toYaml(values('from')) } }),
    object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'db', {
      spec: {
        chart: { spec: { chart: 'charts/db', sourceRef: { kind: 'GitRepository', name: 'lab' } } },
        values: values('release'),
        valuesFrom: [{ kind: 'ConfigMap', name: 'db', valuesKey: 'settings' }],
      },
    }),
    middleware('plugin', { plugin: { oidc: values('plugin') } }),
    middleware('header', {
      headers: { customRequestHeaders: Object.fromEntries(entries('header', true)) },
    }),
    middleware('sso', { forwardAuth: { address: `https://me:${plain}@sso.example.com/` } }),
    object('traefik.io/v1alpha1', 'IngressRoute', 'app', {
      spec: {
        routes: [
          {
            kind: 'Rule',
            match: 'Host(`app.example.com`)',
            middlewares: [{ name: 'sso' }],
            services: [{ name: 'web', port: 80 }],
          },
        ],
      },
    }),
    object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'app', {
      spec: {
        rules: [
          {
            filters: [
              { type: 'RequestHeaderModifier', requestHeaderModifier: { set: pairs('filter') } },
            ],
          },
        ],
      },
    }),
    object('v1', 'Secret', 'copied', { stringData: { long, odd: `${mark}@/ ${version}` } }),
    object('v1', 'ConfigMap', 'copies', {
      data: { line: long.split('\n')[1], query: `a=${mark}%40%2F+${version}` },
    }),
  ];
  return {
    'root/all.yaml': toYamlStream(objects),
    'root/kustomization.yaml': 'resources: [all.yaml]\n',
  };
}
