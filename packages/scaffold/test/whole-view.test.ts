import { commitAll, git, readFiles, writeFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { formatDiff, refuseBlindChanges } from '../src/files/index.js';
import {
  diskTree,
  planEnvironmentAndCluster,
  planEnvironmentCopy,
  planGenerate,
  planIngress,
  planRemoveEnvironment,
  planRemoveIngress,
  planRenameIngress,
  planShare,
} from '../src/index.js';
import { addIngress, consumer, service } from './consumer.js';

const EDGE = { name: 'edge', from: 'lab', domain: 'edge.local.example.com' };

function committed(root) {
  git(root, 'init', '--quiet');
  commitAll(root, 'Start');
  return root;
}

test('the patch of a copied or removed environment shows no Secret value', async () => {
  const root = committed(
    consumer({
      'db/overlays/lab/kustomization.yaml':
        'secretGenerator:\n  - { name: db, envs: [db.env, own.env], files: [key=key.txt, conf.yaml] }\n',
      'db/overlays/lab/db.env': 'KEY=Marked1\n',
      'db/overlays/lab/own.env': 'KEY=Marked2\n',
      'db/overlays/lab/key.txt': 'Marked3\n',
      'db/overlays/lab/conf.yaml': 'kind: login\nname: Marked4\n',
      'db/overlays/lab/values.yaml': 'login:\n  word: Marked5\n',
      'db/overlays/lab/service.yaml': service('shown'),
      '.gitignore': '/db/overlays/lab/own.env\n',
    }),
  );
  commitAll(root, 'Add a keystore', {
    'db/overlays/lab/store.jks': Buffer.from([0xfe, 0xed, 0x81]),
  });
  for (const plan of [
    await planEnvironmentCopy(diskTree(root), EDGE),
    await planRemoveEnvironment(diskTree(root), { name: 'lab' }),
  ]) {
    expect(formatDiff(plan)).not.toContain('Marked');
    expect(formatDiff(plan)).toContain('name: shown');
    expect(formatDiff(plan)).toContain('key.txt');
    expect(plan.notes.join()).toMatch(/git ignores these files.*\n {2}db\/overlays\/lab\/own\.env/);
  }
});

test('in a sparse checkout no edit passes over an overlay that it should reach', async () => {
  const root = consumer();
  const ingress = (service, environments) => ({
    service,
    namespace: 'shop',
    overlays: ['web'],
    environments,
  });
  addIngress(root, ingress('web', ['local', 'lab']));
  committed(root);
  git(root, 'sparse-checkout', 'set', 'libs', 'web/overlays/local');
  const tree = diskTree(root);

  for (const edit of [
    () => planGenerate(tree),
    () => planEnvironmentCopy(tree, EDGE),
    () => planEnvironmentAndCluster(tree, { name: 'lab', domain: 'a.example.com', update: true }),
    () => planRemoveEnvironment(tree, { name: 'lab' }),
    () => planRenameIngress(tree, { name: 'web', newName: 'shop' }),
    () => planRemoveIngress(tree, { name: 'web' }),
    () => refuseBlindChanges(root, planIngress(tree, ingress('api', ['lab']))),
    () => refuseBlindChanges(root, planShare(tree, { applications: ['web'] })),
  ]) {
    await expect(edit(), `${edit}`).rejects.toThrow('sparse checkout lacks web/overlays/lab');
  }

  // What is wholly on disk can still be worked on.
  expect((await planGenerate(tree, { environments: ['local'] })).changes).toEqual([]);
  await refuseBlindChanges(root, planIngress(tree, ingress('api', ['local'])));
  const removal = await planRemoveIngress(tree, { name: 'web', environments: ['local'] });
  expect(removal.routes).toHaveLength(1);
});

test('nor over one that does not parse, unless it is of another application', async () => {
  const root = consumer();
  for (const name of ['web', 'api']) {
    const environments = ['local', 'lab'];
    addIngress(root, { service: name, namespace: 'shop', overlays: [name], environments });
  }
  const file = 'web/overlays/lab/kustomization.yaml';
  writeFiles(root, {
    [file]: `${readFiles(root)[file]}secretGenerator:\n\t- { name: db, files: [conf.yaml] }\n`,
    'web/overlays/lab/conf.yaml': 'kind: login\nname: Marked\n',
  });
  const tree = diskTree(root);
  for (const edit of [
    () => planRenameIngress(tree, { name: 'web', newName: 'shop' }),
    () => planRemoveIngress(tree, { name: 'web' }),
    () => planRemoveIngress(tree, { name: 'web', environments: ['lab'] }),
    async () => planShare(tree, { applications: ['web'] }),
  ]) {
    await expect(edit(), `${edit}`).rejects.toMatchObject({ problems: [{ file }] });
  }
  expect((await planRemoveIngress(tree, { name: 'api' })).routes).toHaveLength(2);
  const removal = await planRemoveEnvironment(tree, { name: 'lab', force: true });
  expect(formatDiff(removal)).not.toContain('Marked');
});
