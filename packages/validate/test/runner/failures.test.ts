import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { copyShared, tempDir } from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { chart, configMap, overlay, reportOf, standIn } from './fixtures.js';

const K = 'a/kustomization.yaml';
const withMap = (rest) => ({
  [K]: `resources:\n- map.yaml\n${rest}`,
  'a/map.yaml': configMap('map'),
});
const resource = (text) => ({ [K]: 'resources:\n- x.yaml\n', 'a/x.yaml': text });
const replacement = (name, from, to) =>
  withMap(
    `replacements:\n- source:\n    name: ${name}\n    kind: ConfigMap\n    fieldPath: ${from}\n  targets:\n  - select: {kind: ConfigMap}\n    fieldPaths: [${to}]\n`,
  );
const BOMB = `apiVersion: v1\nkind: A\nmetadata: {name: a}\nl0: &l0 [x]\n${Array.from(
  { length: 12 },
  (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`).join(', ')}]\n`,
).join('')}`;

async function failuresOf(root, options = {}) {
  const { findings, overlays } = await reportOf(root, options);
  expect(overlays).toMatchObject([{ status: 'failed', built: false }]);
  expect(JSON.stringify(findings)).not.toContain(root);
  return findings.map(({ file, line, message, fix }) => `${file}:${line} ${message} ${fix}`);
}

it.each([
  [
    withMap('- mapp.yaml\n'),
    /^a\/kustomization.yaml:3 a\/mapp.yaml does not exist Did you mean "map.yaml"/,
  ],
  [{ ...withMap('- ../b\n'), 'b/x.yaml': '' }, /:3 b has no kustomization.yaml/],
  [withMap('- ../libs/workspace-shared/kustomize/c\n'), /:3 .* submodule is not checked out/],
  [
    { ...withMap('components:\n- ../b\n'), ...overlay('b', { 'm.yaml': configMap('m') }) },
    /:4 b is a Kustomization.*under resources/,
  ],
  [
    { ...withMap('- ../b\n'), 'b/kustomization.yaml': '#\nresources:\n- ../a\n' },
    /^b\/kustomization.yaml:3 .* cycle/,
  ],
  [withMap('pathces: []\n'), /:3 .* key "pathces" .* Did you mean "patches"/],
  [withMap(' x: [\n'), /^a\/kustomization.yaml:3 kustomization.yaml is not valid YAML/],
  [
    { [K]: '#\nresources: map.yaml\n' },
    /:2 resources holds a string where kustomize expects a list/,
  ],
  [{ [K]: '' }, /is empty/],
  [withMap('kind: kustomization\n'), /:3 .* kind is not one .* Write Kustomization or Component/],
  [{ ...withMap(''), 'a/kustomization.yml': '{}' }, /more than one kustomization file/],
  [resource('kind: A\nmetadata:\n  name: a\n   b: c\n'), /^a\/x.yaml:4 x.yaml is not valid YAML/],
  [
    resource(`${configMap('m')}---\napiVersion: v1\nkind: A\n`),
    /^a\/x.yaml:8 this resource has no metadata.name/,
  ],
  [resource(BOMB), /^a\/x.yaml:1 x.yaml: its aliases expand/],
  [{ [K]: BOMB }, /its aliases expand/],
  [withMap(`patches:\n- patch: ${JSON.stringify(BOMB)}\n`), /:4 .* its aliases expand/],
  [
    withMap(
      `transformers:\n- ${JSON.stringify(`apiVersion: builtin\npatch: ${JSON.stringify(BOMB)}\n`)}\n`,
    ),
    /:4 .* its aliases expand/,
  ],
  [
    { ...withMap('- x.yaml\n'), 'a/x.yaml': configMap('map') },
    /:3 ConfigMap map is included twice/,
  ],
  [
    { ...withMap('patches:\n- path: x.yaml\n'), 'a/x.yaml': configMap('other') },
    /^a\/x.yaml:4 this patch is for ConfigMap other/,
  ],
  [
    withMap(
      'patches:\n- target: {kind: ConfigMap}\n  patch: |\n    - op: replace\n      path: /spec/x\n      value: 1\n',
    ),
    /:7 this patch cannot replace \/spec\/x/,
  ],
  [replacement('other', 'data.key', 'data.key'), /:5 a replacement reads from ConfigMap other/],
  [replacement('map', 'data.nope', 'data.key'), /:7 a replacement reads data.nope/],
  [replacement('map', 'data.key', 'spec.x'), /:10 a replacement writes to spec.x/],
  [
    withMap('configMapGenerator:\n- name: other\n  behavior: merge\n'),
    /:4 there is no ConfigMap other/,
  ],
  [
    { [K]: 'secretGenerator:\n- name: s\n  literals: [hunter2]\n' },
    /^(?!.*hunter2).*:3 .* literals has no key/,
  ],
  [
    { [K]: '#\nhelmCharts:\n- name: c\n', ...chart('a/charts/c', '{{ fail "no way" }}') },
    /:3 Helm could not render .* no way/,
  ],
  [withMap('sortOptions: {order: sideways}\n'), /:1 kustomize could not build this: .*sortOptions/],
])('explains failure %# at its line', async (files, expected) => {
  expect(await failuresOf(tempDir(files))).toEqual([expect.stringMatching(expected)]);
});

it('finds a fault inside a component or a base', async () => {
  const patch = {
    'c/p.yaml': configMap('other'),
    'c/kustomization.yaml': 'kind: Component\npatches:\n- path: p.yaml\n',
  };
  expect(await failuresOf(tempDir({ ...withMap('components: [../c]\n'), ...patch }))).toEqual([
    expect.stringMatching(/^c\/p.yaml:4 this patch is for/),
  ]);
  const base = { 'b/kustomization.yaml': '#\nresorces: []\n' };
  expect(await failuresOf(tempDir({ ...withMap('- ../b\n'), ...base }))).toEqual([
    expect.stringMatching(/^b\/kustomization.yaml:2 .*"resorces"/),
  ]);
});

it('lists every missing file at once', async () => {
  expect(
    await failuresOf(tempDir(withMap('- one.yaml\npatches:\n- path: two.yaml\n'))),
  ).toHaveLength(2);
});

it('points at each bad value of our chart, in the file that sets it', async () => {
  const root = tempDir({
    [K]: 'helmGlobals: {chartHome: ../helm}\nhelmCharts:\n- name: traefik-ingress\n  valuesFile: v.yaml\n  valuesInline:\n    ingresses:\n    - service: {name: app}\n      ingress:\n        accessPattern: Public\n',
    'a/v.yaml': 'domains: {localDomainSuffix: example.com}\ntls:\n  enabeld: true\n',
  });
  copyShared(root);
  expect(await failuresOf(root)).toEqual([
    expect.stringMatching(
      /^a\/kustomization.yaml:9 ingresses\[0\].ingress.accessPattern: .*"public"/,
    ),
    expect.stringMatching(/^a\/v.yaml:3 tls.enabeld: .*"enabled"/),
  ]);
});

it.each([
  ['merge', 'a/v.yaml:2'],
  ['override', 'a/kustomization.yaml:7'],
])('blames the values that win with valuesMerge: %s', async (mode, place) => {
  const root = tempDir({
    [K]: `helmCharts:\n- name: c\n  valuesFile: v.yaml\n  valuesMerge: ${mode}\n  valuesInline:\n    a: 1\n    port: ${mode === 'merge' ? 80 : 'x'}\n`,
    'a/v.yaml': `b: 1\nport: ${mode === 'merge' ? 'x' : 80}\n`,
    ...chart('a/charts/c', ''),
    'a/charts/c/values.schema.json': '{"properties": {"port": {"type": "integer"}}}',
  });
  expect(await failuresOf(root)).toEqual([expect.stringContaining(`${place} port: `)]);
});

it("points at a value that another chart's schema refuses", async () => {
  const root = tempDir({
    [K]: 'helmCharts:\n- name: c\n  valuesInline:\n    a: 1\n    port: x\n',
    ...chart('a/charts/c', ''),
    'a/charts/c/values.schema.json': '{"properties": {"port": {"type": "integer"}}}',
  });
  expect(await failuresOf(root)).toEqual([expect.stringMatching(/:5 port: .*integer/)]);
});

it('refuses an oversized file without building it', async () => {
  const root = tempDir(withMap(''));
  truncateSync(join(root, 'a/map.yaml'), 2 ** 30);
  expect(await failuresOf(root)).toEqual([
    expect.stringMatching(/map.yaml is larger than the limit of 16 MiB/),
  ]);
});

it('ends a build that runs past its time', async () => {
  standIn('kustomize', 'exec sleep 600');
  expect(await failuresOf(tempDir(withMap('')), { cache: false, timeoutSeconds: 0.05 })).toEqual([
    expect.stringMatching(/did not build within 0.05 s/),
  ]);
});

it('accepts files outside the overlay unless the restrictor is configured', async () => {
  const files = { [K]: 'resources:\n- ../map.yaml\n', 'map.yaml': configMap('map') };
  expect((await reportOf(tempDir(files))).findings).toEqual([]);
  const strict = tempDir({
    ...files,
    'ws-shared.yaml': 'validate: {loadRestrictor: LoadRestrictionsRootOnly}',
  });
  expect(await failuresOf(strict)).toEqual([expect.stringMatching(/:2 map.yaml is outside/)]);
});
