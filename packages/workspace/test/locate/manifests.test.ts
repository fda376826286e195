import { parseYaml } from '@ws-shared/manifests';
import { tempDir } from '@ws-shared/testkit';
import { expect, test, vi } from 'vitest';
import { openWorkspace } from '../../src/index.js';
import { annotation, built, ENTRY, HOST, manifest } from './places.js';

const base = {
  'base/kustomization.yaml': 'namePrefix: base-\nresources: [routes.yaml]\n',
  'base/routes.yaml': `---\n# Nothing here.\n---\n${manifest('shop')}---\n${manifest('blog')}`,
};
const overlay = (settings, files) =>
  built(
    tempDir({ ...base, 'lab/kustomization.yaml': `resources: [../base]\n${settings}`, ...files }),
    'lab',
  );

test('a base manifest, through new names and a namespace', async () => {
  const { at } = await overlay(
    'namePrefix: lab-\nnameSuffix: -v2\nnamespace: lab\ncommonAnnotations:\n  team: web\n',
  );
  const name = 'lab-base-blog-v2';
  expect(await at(name, HOST)).toBe('base/routes.yaml: - host: blog.example.com');
  expect(await at(name, [...ENTRY, 'pathType'])).toBe('base/routes.yaml: - path: /');
  expect(await at(name, ['metadata', 'namespace'])).toBe('lab/kustomization.yaml: namespace: lab');
  expect(await at(name, annotation('team'))).toBe('lab/kustomization.yaml: team: web');
});

const patchHead = 'apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: shop\n';

test.each(['patches: [{ path: patch.yaml }]', 'patchesStrategicMerge: [patch.yaml]'])(
  'a merge patch owns only what it sets: %s',
  async (settings) => {
    const patch = `${patchHead}  annotations:\n    added: patch\nspec:\n  rules:\n    - host: new.example.com\n`;
    const { at } = await overlay(settings, { 'lab/patch.yaml': patch });
    expect(await at('base-shop', HOST)).toBe('lab/patch.yaml: - host: new.example.com');
    expect(await at('base-shop', annotation('added'))).toBe('lab/patch.yaml: added: patch');
    expect(await at('base-shop', annotation('note'))).toBe('base/routes.yaml: note: base');
    expect(await at('base-blog', HOST)).toBe('base/routes.yaml: - host: blog.example.com');
  },
);

test("a transformer's patch, whose path starts at the kustomization", async () => {
  const { at } = await overlay('transformers: [more/transformer.yaml]\n', {
    'lab/more/transformer.yaml':
      'apiVersion: builtin\nkind: PatchTransformer\nmetadata: { name: a }\npath: more/patch.yaml\n',
    'lab/more/patch.yaml': `${patchHead}  annotations:\n    note: patch\n`,
  });
  expect(await at('base-shop', annotation('note'))).toBe('lab/more/patch.yaml: note: patch');
});

test('an inline JSON patch that renames, inserts and removes', async () => {
  const { at } = await overlay(`patches:
  - target: { kind: Ingress, labelSelector: 'app in (shop, other)' }
    patch: |-
      - { op: replace, path: /metadata/name, value: store }
      - op: add
        path: /spec/rules/0
        value:
          host: first.example.com
      - { op: remove, path: /metadata/annotations/note }
`);
  expect(await at('store', HOST)).toBe('lab/kustomization.yaml: host: first.example.com');
  expect(await at('store', ['spec', 'rules', 1, 'host'])).toBe(
    'base/routes.yaml: - host: shop.example.com',
  );
  expect(await at('store', annotation('note'))).toContain('op: remove');
});

test("a component's patch, and a replacement's literal", async () => {
  const { at } = await overlay(
    `components: [../hosts]
configMapGenerator:
  - name: settings
    literals:
      - suffix=lab.example.com
      - note=copied
replacements:
  - source: { kind: ConfigMap, name: settings, fieldPath: data.suffix }
    targets:
      - select: { kind: Ingress }
        reject: [{ name: blog }]
        fieldPaths: [spec.rules.*.host]
        options: { delimiter: ., index: 1 }
  - source: { kind: ConfigMap, name: settings, fieldPath: data.note }
    targets:
      - select: { kind: Ingress }
        fieldPaths: [metadata.annotations.note]
`,
    {
      'hosts/kustomization.yaml':
        'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{ path: host.yaml, target: { name: sh.* } }]\n',
      'hosts/host.yaml': '- op: replace\n  path: /spec/rules/0/host\n  value: store\n',
    },
  );
  expect(await at('base-shop', HOST)).toBe('hosts/host.yaml: value: store');
  expect(await at('base-shop', HOST, 'suffix')).toBe(
    'lab/kustomization.yaml: - suffix=lab.example.com',
  );
  expect(await at('base-blog', HOST, 'suffix')).toBe('base/routes.yaml: - host: blog.example.com');
  expect(await at('base-blog', annotation('note'))).toBe('lab/kustomization.yaml: - note=copied');
});

test('namesakes in two namespaces, in a List, saved with a BOM and CRLF', async () => {
  const list = `apiVersion: v1\nkind: List\nitems:\n  - ${manifest('web', 'b.example.com').replaceAll('\n', '\n    ')}`;
  const root = tempDir({
    'kustomization.yaml': 'resources: [a, b]\n',
    'a/kustomization.yml': 'namespace: a\nresources: [web.yml]\n',
    'a/web.yml': `\ufeff${manifest('web', 'a.example.com').replaceAll('\n', '\r\n')}`,
    'b/Kustomization': 'namespace: b\nresources: [list.yaml]\n',
    'b/list.yaml': list,
  });
  const { at } = await built(root, '.');
  expect(await at('a/web', HOST)).toBe('a/web.yml: - host: a.example.com');
  expect(await at('b/web', HOST)).toBe('b/list.yaml: - host: b.example.com');
});

const [resource] = parseYaml(manifest('shop'), 'shop.yaml');
const locate = (workspace, { id }) =>
  workspace.locate({ subject: { unit: id, resource }, path: HOST });

test('text that is not on disk', async () => {
  const text = `${manifest('blog')}---\n${manifest('shop')}`;
  const stdin = vi.spyOn(process, 'stdin', 'get').mockReturnValue([Buffer.from(text)]);
  const workspace = await openWorkspace(tempDir());
  const [unit] = await workspace.select({ paths: ['-'] });
  stdin.mockRestore();
  expect(await locate(workspace, unit)).toEqual({ file: 'stdin', line: 26 });
});

const { kind, ...untyped } = resource;

test.each([
  ['lines that end in CR', manifest('shop').replaceAll('\n', '\r')],
  ['a JSON array', JSON.stringify([resource], null, 2)],
  ['a typed list', JSON.stringify({ kind: `${kind}List`, items: [untyped] }, null, 2)],
])('a manifest file with %s', async (_, text) => {
  const workspace = await openWorkspace(tempDir({ 'shop.yaml': text }));
  const { line } = await locate(workspace, ...(await workspace.select({ paths: ['shop.yaml'] })));
  expect(text.split(/[\r\n]/)[line - 1]).toContain('shop.example.com');
});

test('what cannot be followed still gets a place', async () => {
  const workspace = await openWorkspace(
    tempDir({
      'remote/kustomization.yaml':
        'namespace: a\nresources:\n  - https://example.com/base?ref=v1\n',
      'cycle/kustomization.yaml':
        'resources: [../cycle, broken.yaml]\npatches: [7, { patch: "{" }]\n',
      'cycle/broken.yaml': 'kind: Ingress\n  : [',
    }),
  );
  expect(await locate(workspace, workspace.overlay('remote'))).toEqual({
    file: 'remote/kustomization.yaml',
    line: 3,
  });
  expect(await locate(workspace, workspace.overlay('cycle'))).toEqual({
    file: 'cycle/kustomization.yaml',
    line: 1,
  });
  expect(await locate(workspace, workspace.overlay('gone'))).toEqual({ file: 'gone', line: 1 });
});
