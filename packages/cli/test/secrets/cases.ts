import { toYaml } from '@ws-shared/manifests';
import fc from 'fast-check';

const secret = (payload, more = '') =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n${more}${payload}\n`;
const generator = (source) => `secretGenerator:\n- name: db\n  ${source}\n`;
const EMPTY = secret('stringData:\n  key: none');
const TARGET = 'patches:\n- target:\n    kind: Secret\n';
const COPY = toYaml({
  replacements: [
    {
      source: { kind: 'Secret', fieldPath: 'stringData.key' },
      targets: [
        { select: { kind: 'Middleware' }, fieldPaths: ['spec.headers.customRequestHeaders.Key'] },
      ],
    },
  ],
});
const LOCAL = '  annotations:\n    config.kubernetes.io/local-config: "true"\n';

/**
 * The ways to write a value into a Secret. `all` joins the overlay's other resources in one file,
 * `k` ends its kustomization, and the rest are files of their own.
 */
const WAYS = {
  stringData: (mark) => ({ all: secret(`stringData:\n  key: ${mark}`) }),
  data: (mark) => ({ all: secret(`data:\n  key: ${btoa(mark)}`) }),
  'data in clear': (mark) => ({ all: secret(`data:\n  key: ${mark}`) }),
  'a numeric key': (mark) => ({ all: secret(`stringData:\n  1: ${mark}`) }),
  'a block': (mark) => ({ all: secret(`stringData:\n  conf: |\n    user: a\n    key: "${mark}"`) }),
  flow: (mark) => ({ all: secret(`stringData: { key: '${mark}' }`) }),
  'an anchor': (mark) => ({ all: secret(`stringData:\n  a: &a ${mark}\n  b: *a`) }),
  JSON: (mark) => ({
    all: `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"},\n "stringData": {"key": "${mark}"}}\n`,
  }),
  'a List': (mark) => ({
    all: `apiVersion: v1\nkind: List\nitems:\n- ${secret(`stringData:\n  key: ${mark}`).trim().replaceAll('\n', '\n  ')}\n`,
  }),
  literals: (mark) => ({ k: generator(`literals:\n  - KEY=${mark}`) }),
  'an env file': (mark) => ({ k: generator('envs: [db.env]'), 'db.env': `KEY=${mark}\n` }),
  'a file': (mark) => ({ k: generator('files: [key.txt]'), 'key.txt': `${mark}\n` }),
  'a merge patch': (mark) => ({
    all: EMPTY,
    k: 'patches:\n- path: patch.yaml\n',
    'patch.yaml': secret(`stringData:\n  key: ${mark}`),
  }),
  'a JSON patch': (mark) => ({
    all: EMPTY,
    k: `${TARGET}  patch: |\n    - op: add\n      path: /stringData/more\n      value: ${mark}\n`,
  }),
  'a failing JSON patch': (mark) => ({
    all: EMPTY,
    k: `${TARGET}  path: patch.yaml\n`,
    'patch.yaml': `- op: replace\n  path: /data/absent\n  value: ${mark}\n`,
  }),
  'a copy': (mark) => ({ all: secret(`stringData:\n  key: ${mark}`), k: COPY }),
  'a copy from local config': (mark) => ({
    all: secret(`stringData:\n  key: ${mark}`, LOCAL),
    k: COPY,
  }),
  'inline chart values': (mark) => ({
    k: `helmGlobals:\n  chartHome: ../../charts\nhelmCharts:\n- name: db\n  valuesInline:\n    login:\n      word: ${mark}\n`,
  }),
  'a values file': (mark) => ({
    k: 'helmGlobals:\n  chartHome: ../../charts\nhelmCharts:\n- name: db\n  valuesFile: values.yaml\n',
    'values.yaml': `login:\n  word: ${mark}\n`,
  }),
};

/** A chart that puts a value into a Secret and into a header. */
export const CHART = {
  'charts/db/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.0.0\n',
  'charts/db/values.yaml': 'login: {}\n',
  'charts/db/templates/all.yaml': `${secret('stringData:\n  key: {{ .Values.login.word | quote }}')}---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: { name: login }
spec: { headers: { customRequestHeaders: { Key: {{ .Values.login.word | quote }} } } }
`,
};

const onLine = (change) => (text, at) => {
  const lines = text.split('\n');
  lines[at] = change(lines[at]);
  return lines.join('\n');
};
const beforeValue = (prefix) => (text, _, value) => text.replace(value, prefix + value);

/** Each takes the text, a line at or just above the value, and the value as it is written. */
const DAMAGE = {
  none: (text) => text,
  indent: onLine((line) => `  ${line}`),
  outdent: onLine((line) => line.replace(/^ {1,2}/, '')),
  tab: onLine((line) => line.replace(/^ */, '\t')),
  'a lost colon': onLine((line) => line.replace(':', '')),
  'a repeated line': onLine((line) => `${line}\n${line}`),
  'an open quote': onLine((line) => line.replace(/[:=] ?/, '$&"')),
  'a cut': (text, _, value) => text.slice(0, text.indexOf(value) + value.length),
  ...Object.fromEntries(
    ['*', '!', '!!int ', '&', '{{ ', '[', '@', '%', '\\'].map((start) => [
      start,
      beforeValue(start),
    ]),
  ),
  'Latin-1': (text, _, value) => Buffer.from(text.replace(value, `${value}é`), 'latin1'),
  'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
};

export const secretCase = fc.record({
  way: fc.constantFrom(...Object.keys(WAYS)),
  damage: fc.constantFrom(...Object.keys(DAMAGE)),
  linesAbove: fc.nat(2),
});

/** Every way undamaged, and the damage that is known to make kustomize quote a value. */
export const KNOWN_CASES = [
  ...Object.keys(WAYS).map((way) => ({ way, damage: 'none' })),
  ...['*', '!', '!!int '].map((damage) => ({ way: 'stringData', damage })),
  ...['Latin-1', 'UTF-16'].map((damage) => ({ way: 'an env file', damage })),
];

/** The Ingress ends in a mistake, so that its finding quotes the lines that follow. */
const routed = (name) => `apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: { name: key }
spec: { headers: { customRequestHeaders: { Key: unset } } }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
spec:
  rules:
  - host: ${name}.example.com
    http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }] }
metadata:
  name: ${name}
  annotations:
    traefik.ingress.kubernetes.io/router.middlewares: ${name}-key@kubernetescrd
    traefik.ingress.kubernetes.io/rooter.tls: "true"
`;

/** The files of one overlay, by their names in it. */
export function overlayFiles(name, mark, { way, damage, linesAbove = 0 }) {
  const parts = WAYS[way](mark);
  for (const [part, text] of Object.entries(parts)) {
    const value = [mark, btoa(mark)].find((form) => text.includes(form));
    if (value === undefined) continue;
    const line = text.split('\n').findIndex((one) => one.includes(value));
    parts[part] = DAMAGE[damage](text, Math.max(0, line - linesAbove), value);
  }
  const { all = '', k = '', ...files } = parts;
  const joined = (start, end) => Buffer.concat([Buffer.from(start), Buffer.from(end)]);
  return {
    ...files,
    'kustomization.yaml': joined(`namespace: ${name}\nresources:\n- all.yaml\n`, k),
    'all.yaml': joined(`${routed(name)}---\n`, all),
  };
}
