import { statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYamlValue } from '@ws-shared/manifests';
import { commitAll, git, readFiles, writeFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import {
  planEnvironment,
  planEnvironmentCopy,
  planOverlay,
  planRemoveEnvironment,
} from '../src/index.js';
import {
  addIngress,
  apply,
  applyAsync,
  build,
  consumer,
  generate,
  LAB,
  ruleHosts,
  service,
} from './consumer.js';

const EDGE = { name: 'edge', from: 'lab', domain: 'edge.local.example.com' };
const settings = (root) => parseYamlValue(readFiles(root)['ws-shared.yaml'], 'config').environments;

async function lab() {
  const root = consumer({
    'web/base/kustomization.yaml': 'resources: [service.yaml]\n',
    'web/base/service.yaml': service('web'),
    'all/overlays/lab/kustomization.yaml':
      'resources: [../../../web/overlays/lab]\nconfigMapGenerator:\n  - { name: links, literals: [url=https://web.lab.local.example.com/, site=lab] }\n',
    'argocd/all.yaml': 'kind: Application\nspec:\n  source:\n    path: all/overlays/lab\n',
  });
  addIngress(root, {
    service: 'web',
    overlays: ['web'],
    environments: ['local', 'lab'],
    shared: true,
  });
  addIngress(root, {
    service: 'web',
    overlays: ['web/overlays/lab'],
    access: 'public',
    update: true,
  });
  await generate(root);
  return root;
}

test('a copy of an environment has its overlays and ingresses under its own domains', async () => {
  const root = await lab();
  const { notes } = await applyAsync(root, planEnvironmentCopy, EDGE);
  const built = build(root, 'all/overlays/edge');
  expect(ruleHosts(built)).toEqual(['web.edge.local.example.com', 'web.edge.example.com']);
  expect(built[0].data.url).toBe('https://web.edge.local.example.com/');
  expect(settings(root).edge.values.tls).toEqual({ enabled: true, issuer: 'letsencrypt' });
  expect(notes).toEqual([
    'its public domain is edge.example.com; --public-domain sets another',
    expect.stringMatching(/Applications like these.*\n {2}argocd\/all.yaml:4$/),
    'these copies still spell "lab":\n  all/overlays/edge/kustomization.yaml:3',
  ]);
  expect((await generate(root)).changes).toEqual([]);
  await expect(applyAsync(root, planEnvironmentCopy, EDGE)).rejects.toThrow(
    'has the environment "edge" already',
  );
});

test('removing it again restores every byte, but deletes no uncommitted work unasked', async () => {
  const root = await lab();
  const before = readFiles(root);
  await applyAsync(root, planEnvironmentCopy, EDGE);
  await expect(applyAsync(root, planRemoveEnvironment, { name: 'edge' })).rejects.toThrow(
    /^all\/overlays\/edge\/kustomization.yaml: would be deleted.*\n.*--force[^\n]*$/,
  );
  await applyAsync(root, planRemoveEnvironment, { name: 'edge', force: true });
  expect(readFiles(root)).toEqual(before);
});

test.each(['--skip-worktree', '--assume-unchanged'])(
  'an edit under %s is not deleted',
  async (mark) => {
    const root = await lab();
    await applyAsync(root, planEnvironmentCopy, EDGE);
    git(root, 'init', '--quiet');
    commitAll(root, 'Add edge');
    const file = 'all/overlays/edge/kustomization.yaml';
    const committed = readFiles(root)[file];
    git(root, 'update-index', mark, file);
    writeFiles(root, { [file]: `${committed}# mine\n` });
    await expect(applyAsync(root, planRemoveEnvironment, { name: 'edge' })).rejects.toThrow(
      `${file}: would be deleted`,
    );
    writeFiles(root, { [file]: committed });
    await applyAsync(root, planRemoveEnvironment, { name: 'edge' });
    expect(readFiles(root)[file]).toBeUndefined();
  },
);

test('a file is not taken for saved because of a twin that goes too, or that links to it', async () => {
  const config = `${LAB}    overlays: [apps/a, apps/b, web/lab]\n`;
  const root = consumer({
    'ws-shared.yaml': config,
    'apps/a/kustomization.yaml': 'namePrefix: x-\n',
    'apps/b/kustomization.yaml': 'namePrefix: x-\n',
    'web/lab/kustomization.yaml': 'namePrefix: y-\n',
    'web/other/README.md': '',
  });
  symlinkSync('../lab/kustomization.yaml', join(root, 'web/other/kustomization.yaml'));
  const { problems } = await applyAsync(root, planRemoveEnvironment, { name: 'lab' }).catch(
    (it) => it,
  );
  expect(problems?.map(({ file }) => file)).toEqual(
    ['apps/a', 'apps/b', 'web/lab'].map((folder) => `${folder}/kustomization.yaml`),
  );
});

test('a copy keeps the mode of a program and of a private file', async () => {
  const root = await lab();
  const modes = { 'make.sh': 0o700, 'db.env': 0o600 };
  for (const [name, mode] of Object.entries(modes)) {
    writeFileSync(join(root, 'web/overlays/lab', name), 'text\n', { mode });
  }
  await applyAsync(root, planEnvironmentCopy, EDGE);
  for (const [name, mode] of Object.entries(modes)) {
    expect(statSync(join(root, 'web/overlays/edge', name)).mode & 0o777).toBe(mode);
  }
});

test.each([
  'resources: [../web/overlays/lab]',
  'patches: [{ path: ../web/overlays/lab/patch.yaml }]',
  'helmCharts: [{ name: a, valuesFile: ../web/overlays/lab/environment-values.yaml }]',
])('an environment that another builds on with %s is not removed', async (reference) => {
  const root = await lab();
  writeFiles(root, { 'demo/kustomization.yaml': `${reference}\n` });
  await expect(
    applyAsync(root, planRemoveEnvironment, { name: 'lab', force: true }),
  ).rejects.toThrow('builds on web/overlays/lab');
});

test('after a domain changes, the files that still spell the old one are listed', async () => {
  const root = await lab();
  const places = (suffix) =>
    `these files still spell the old domain ${suffix}:\n  all/overlays/lab/kustomization.yaml:3`;
  const { notes } = apply(root, planEnvironment, {
    name: 'lab',
    domain: 'new.example.com',
    update: true,
  });
  expect(notes).toEqual([places('lab.local.example.com')]);

  writeFiles(root, {
    'ws-shared.yaml': LAB,
    'notes.txt': 'a.new.example.com.au, renew.example.com\nb.new.example.com.\n',
  });
  expect((await generate(root)).notes).toEqual([
    'these files still spell the old domain new.example.com:\n  notes.txt:2',
  ]);
});

test('--overlays adds to the overlays of an environment, and replaces them with --update', () => {
  const root = consumer();
  apply(root, planEnvironment, { name: 'lab', overlays: ['extra'] });
  apply(root, planEnvironment, { name: 'lab', overlays: ['more', 'extra'] });
  expect(settings(root).lab.overlays).toEqual(['**/overlays/**/lab', 'extra', 'more']);
  apply(root, planEnvironment, { name: 'lab', overlays: ['only'], update: true });
  expect(settings(root).lab.overlays).toEqual(['only']);
});

test('a kustomization with overlays below it is still edited, with a warning', () => {
  const root = consumer({
    'mesh/kustomization.yaml': 'resources: []\n',
    'mesh/overlays/local/kustomization.yaml': 'resources: []\n',
  });
  const { notes } = apply(root, planOverlay, { overlays: ['mesh'], environments: ['lab'] });
  expect(notes).toEqual([
    expect.stringMatching(/^mesh is a kustomization itself.* name mesh\/overlays\/lab$/),
  ]);
  expect(settings(root).lab.overlays).toContain('mesh');
});
