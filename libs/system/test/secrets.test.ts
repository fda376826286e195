import { looseText } from '@ws-shared/manifests/plain';
import { expect, test } from 'vitest';
import { hideQuotedSecrets, hideSecretLines, hideSecrets } from '../src/secrets/index.js';
import { copiesIn, SecretKeeper, textsInYaml, withoutSecrets } from '../src/secrets/objects.js';

const hidden = (text, options) => hideSecretLines(text.split('\n'), options).join('\n');
const secret = (stringData) => ({ apiVersion: 'v1', kind: 'Secret', stringData });
const hasCopies = (resources, origins?) => copiesIn(undefined, resources, origins).length > 0;
const middleware = (value) => ({ apiVersion: 'traefik.io/v1alpha1', kind: 'Middleware', value });

test.each([
  'kind: Secret\nstringData:\n  a: |\n    MARK: x',
  'kind: Secret\ndata: {a: MARK}',
  'kind: Secret\n  a: MARK',
  'kind: Secret\n# was MARK',
  '{"kind": "Secret", "data": {"a": "MARK"}}',
  'kind: List\nitems:\n- kind: Secret\n  data:\n    a: MARK',
  'kind: List\nx: &a MARK\nitems:\n- kind: Secret\n  data: {a: *a}',
  'resources: []\nsecretGenerator:\n- name: a\n  literals:\n  - A=MARK',
  'resources: []\nsecretGenerator:\n- name: a\n  - A=MARK',
  '- op: replace\n  value: MARK\n  path: /data/a',
  'patches:\n- target: {kind: Secret}\n  patch: |\n    - {op: add, path: /x, value: MARK}',
  'helmCharts:\n- name: db\n  valuesInline:\n    auth:\n      pw: MARK',
  'auth:\n  pw: MARK',
  'kind: DaemonSet\nresources:\n  limits: {}\ntls:\n  domains: []\nword: MARK',
  'hosts: [a.example.com, MARK]',
  'apiVersion: v1\nkind: ConfigMap\ndata:\n  any: |\n    word: MARK',
  'apiVersion: v1\nspec:\n  plugin:\n    oidc:\n      word: MARK',
  'apiVersion: v1\nspec: { headers: { customRequestHeaders: { X-Key: MARK } } }',
  'apiVersion: v1\naddress: https://me:MARK@sso.example.com',
  'apiVersion: v1\nenv:\n- name: DB_PASS\n  value: MARK',
  '- op: add\n  path: /spec/values/word\n  value: MARK',
])('a quoted line hides the value in %j', (text) => {
  expect(hidden(text)).not.toContain('MARK');
  expect(hidden(text).split('\n')).toHaveLength(text.split('\n').length);
});

test('what names, routes or configures our own chart stays readable', () => {
  for (const text of [
    'kind: Secret\nmetadata:\n  name: a\n---\napiVersion: v1\nkind: Service\nspec:\n  a: b',
    'image:\n  tag: 1.2-alpine # pinned\nhosts:\n- a.example.com\nsize: 10Gi',
    'ingresses:\n- service: {name: web}\n  tls:\n    mode: none',
    'ingress:\n  enabled: true\n  hosts:\n  - host: a.example.com',
  ]) {
    expect(hidden(text)).toBe(text);
  }
});

test("a program's complaint loses the values and keeps the rest", () => {
  const files = [
    {
      path: '/s.yaml',
      text: 'kind: Secret\nmetadata: {name: database}\nstringData:\n  a: hunter22\n  b: database',
    },
    {
      path: '/e.env',
      text: looseText(Buffer.from('\uFEFFA=swordfish\n', 'utf16le')),
      isSecret: true,
    },
  ];
  const complaint = `Secret: "hunter22" ${btoa('swordfish')} [115 119 111 114 100] in s.yaml`;
  expect(hideQuotedSecrets(complaint, { sources: files })).toBe(
    'Secret: "(hidden)" (hidden) (hidden) in s.yaml',
  );
});

test('a value is hidden from output once it is seen outside its Secret, unless it is a name', () => {
  const values = secret({ a: 'copied "value"', b: 'kept-to-itself', c: 'nextcloud' });
  const named = { ...middleware('nextcloud'), metadata: { name: 'nextcloud-headers' } };
  expect(hasCopies([values, named])).toBe(false);
  const copies = copiesIn(undefined, [values, named, middleware('x copied "value"')]);
  expect(hideSecrets('copied "value", kept-to-itself, nextcloud', copies)).toBe(
    '(hidden), kept-to-itself, nextcloud',
  );
  expect(hideSecrets(JSON.stringify('copied "value"'), copies)).toBe('"(hidden)"');
  expect(hideSecrets({ list: ['copied "value"', 1] }, copies)).toEqual({ list: ['(hidden)', 1] });
});

test('a Secret that is left out of the output is known from its source', () => {
  const sources = [
    { path: '/k.yaml', text: 'secretGenerator:\n- literals:\n  - A=only-in-source' },
  ];
  expect(hasCopies([middleware('only-in-source')], { sources })).toBe(true);
});

test('a build can be shown without its Secrets and their copies', () => {
  const list = { apiVersion: 'v1', kind: 'List', items: [secret({ a: 'in-the-list' })] };
  expect(withoutSecrets([list, secret({}), middleware('in-the-list')])).toEqual([
    { ...list, items: [] },
    middleware('(hidden)'),
  ]);
});

test.each([
  { values: { auth: { adminPassword: 'in-the-values' } } },
  { values: 'auth:\n  password: "in-the-text"\n' },
  { parameters: [{ name: 'auth.token', value: 'in-a-parameter' }] },
])('a credential in the chart values %j is hidden', (helm) => {
  const application = { kind: 'Application', spec: { source: { helm } } };
  const copies = copiesIn(application, [application]);
  expect(hideSecrets(JSON.stringify(application), copies)).not.toContain('in-');
});

const release = (values) => ({ kind: 'HelmRelease', spec: { values } });

test.each([
  [{ password: 'short' }, { password: '(hidden)' }],
  [{ password: 'a "few" words' }, { password: '(hidden)' }],
  [{ adminPassword: 123456 }, { adminPassword: '(hidden)' }],
  [{ secretKey: { value: 'abc' } }, { secretKey: { value: '(hidden)' } }],
  [[{ value: 'abc', name: 'DB_PASSWD' }], [{ value: '(hidden)', name: 'DB_PASSWD' }]],
  [{ app: { stringData: { word: 'abc' } } }, { app: { stringData: { word: '(hidden)' } } }],
  [{ pem: '-----BEGIN EC PRIVATE KEY-----\nabc' }, { pem: '(hidden)' }],
  [{ url: 'postgres://app:abc@db/app' }, { url: '(hidden)' }],
  [
    { passwords: [1234], DB_PASS: 'a' },
    { passwords: ['(hidden)'], DB_PASS: '(hidden)' },
  ],
  [{ hook: 'https://chat.example.com/T0/B1x' }, { hook: '(hidden)' }],
  ['tag: v2\npassword: a b\n', 'tag: v2\npassword: (hidden)\n'],
  ['a: {b: x,\n  port: 80} # was y\n', 'a:\n  b: (hidden)\n  port: 80\n'],
])('the chart values %j keep their keys and lose what may be secret', (values, shown) => {
  expect(withoutSecrets([release(values)])).toEqual([release(shown)]);
});

test('names, versions and placeholders among chart values stay readable', () => {
  const values = release({
    image: { tag: 'v2' },
    password: '${DB_PASSWORD}',
    token: { secretName: 'login', key: 'word' },
    repo: 'https://example.com/lab.git',
    automountServiceAccountToken: false,
    persistence: { size: '10Gi', existingClaim: 'data', accessMode: 'ReadWriteOnce' },
  });
  expect(withoutSecrets([values])).toEqual([values]);
});

test('a copy is hidden when it is URL-encoded, or is one line of a long value', () => {
  const values = secret({ a: 'p@ss word/1!', b: '-----BEGIN KEY-----\nfirstLine\nsecondLine\n' });
  const copies = ['p%40ss%20word%2F1!', 'p%40ss+word%2F1%21', 'secondLine'];
  expect(withoutSecrets([values, middleware([...copies, '-----BEGIN KEY-----'])])).toEqual([
    middleware([...copies.map(() => '(hidden)'), '-----BEGIN KEY-----']),
  ]);
});

test('what is left of a URL or of bytes is still valid', () => {
  const hook = (caBundle, url) => ({ kind: 'Hook', caBundle, url, dsn: 'db://$(USER):$(WORD)@db' });
  const given = hook(btoa('a certificate'), 'https://me:abc@example.com/?token=abcd');
  expect(withoutSecrets([secret({ a: 'a certificate' }), given])).toEqual([
    hook(btoa('(hidden)'), 'https://***@example.com/?token=***'),
  ]);
});

test('a change to a hidden part of a text is still a change', () => {
  const [a, b] = ['a', 'b'].map(
    (word) => new SecretKeeper().conceal(release(`tag: v2\npassword: ${word}`)).spec.values,
  );
  expect([a.equals(a), a.equals(b), a.shown === b.shown]).toEqual([true, false, true]);
});

test('placeholders and domains are no secret', () => {
  const kept = [release({ password: '${DB_PASSWORD}' }), middleware('example.com')];
  expect(copiesIn(kept, [...kept, secret({ a: 'example.com' })])).toEqual([]);
});

test('values that a deployer takes from a Secret are hidden in what it deploys', () => {
  const handedOn = textsInYaml('login:\n  word: handedOnValue\n');
  expect(hideQuotedSecrets('bad "handedOnValue"', { handedOn })).toBe('bad "(hidden)"');
  expect(hasCopies([middleware('handedOnValue')], { handedOn })).toBe(true);
});

test("the address in one of Argo CD's Secrets is public, unless it holds a password", () => {
  const metadata = { labels: { 'argocd.argoproj.io/secret-type': 'cluster' } };
  const isCopied = (server) => copiesIn(server, [{ ...secret({ server }), metadata }]).length > 0;
  expect(isCopied('https://lab.example.com:6443')).toBe(false);
  expect(isCopied('https://me:word@lab.example.com')).toBe(true);
});
