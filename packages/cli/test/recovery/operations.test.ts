import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { toYaml } from '@ws-shared/manifests';
import { recover } from '@ws-shared/submodule';
import {
  cliPath,
  commitAll,
  createRepo,
  createWorld,
  git,
  readFiles,
  tempDir,
  writeFiles,
} from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { handWritten } from '../migration/repositories.js';

const config = (...namespaces) =>
  toYaml({
    environments: {
      lab: {
        values: { domains: { localDomainSuffix: 'example.com' }, tls: { enabled: true } },
        ...(namespaces.length > 0 && {
          namespaces: Object.fromEntries(namespaces.map((name) => [name, {}])),
        }),
      },
    },
  });
const OVERLAY = 'overlays/lab';
const OLD_INGRESS = {
  apiVersion: 'networking.k8s.io/v1beta1',
  kind: 'Ingress',
  metadata: { name: 'old' },
  spec: { backend: { serviceName: 'web', servicePort: 80 } },
};

function withIngress() {
  return createRepo({
    'ws-shared.yaml': config(),
    [`${OVERLAY}/kustomization.yaml`]: 'resources: [web.yaml]\n',
    [`${OVERLAY}/web.yaml`]: toYaml(handWritten('web', ['web.example.com'])),
  });
}

/** `generate` then creates a file, changes one and removes a folder. */
async function withStaleCluster() {
  const root = createRepo({ 'ws-shared.yaml': config('a') });
  await promisify(execFile)(process.execPath, [cliPath, 'generate'], { cwd: root });
  commitAll(root, 'Rename a namespace', { 'ws-shared.yaml': config('b') });
  return root;
}

async function withEntry() {
  const root = createRepo({ 'ws-shared.yaml': config() });
  const args = ['add', 'ingress', 'web', '--overlay', `web/${OVERLAY}`, '--namespace', 'shop'];
  await promisify(execFile)(process.execPath, [cliPath, ...args], { cwd: root });
  commitAll(root, 'Add an ingress');
  return root;
}

/** Keys and certificates differ from run to run, so only their presence is compared. */
function stateOf(root) {
  const files = Object.entries(readFiles(root)).map(([path, text]) => [
    path,
    /BEGIN|tls\.key/.test(text) ? 'a key or certificate' : text,
  ]);
  const entries = readdirSync(root, { recursive: true }).sort();
  return {
    files: Object.fromEntries(files),
    entries: entries.filter((path) => !/^\.git(\/|$)/.test(path)),
    modules: existsSync(join(root, '.git/modules/libs/workspace-shared')),
    strays: entries.filter((path) => /transaction|journal|\.lock$/.test(path)),
    git: existsSync(join(root, '.git')) && git(root, 'status', '--porcelain'),
  };
}

const CASES = {
  'migrate --write': () => {
    const ingress = (name) => toYaml({ ...OLD_INGRESS, metadata: { name } });
    const root = createRepo({ 'a.yaml': ingress('a'), 'b.yaml': ingress('b') });
    writeFiles(root, { 'a.yaml': `# An edit that is not committed\n${ingress('a')}` });
    return [root, 'migrate', '--to', 'v1', '--write'];
  },
  generate: async () => [await withStaleCluster(), 'generate'],
  'generate --commit': async () => [await withStaleCluster(), 'generate', '--commit'],
  'add, outside git': () => {
    const root = tempDir({ 'ws-shared.yaml': config() });
    return [root, 'add', 'ingress', 'web', '--overlay', OVERLAY, '--namespace', 'shop'];
  },
  'rename ingress': async () => [await withEntry(), 'rename', 'ingress', 'web', 'store'],
  'remove ingress': async () => [await withEntry(), 'remove', 'ingress', 'web'],
  'add environment --from': async () => [
    await withEntry(),
    'add',
    'environment',
    'edge',
    '--from',
    'lab',
    '--domain',
    'edge.example.com',
  ],
  'remove environment': async () => [await withEntry(), 'remove', 'environment', 'lab'],
  share: async () => [await withEntry(), 'share', 'web'],
  init: () => [createRepo({ 'nx.json': '{}\n' }), 'init'],
  certs: () => [withIngress(), 'certs', '--env', 'lab', '--include', 'shop/web-tls'],
  'validate --output': () => {
    const root = withIngress();
    commitAll(root, 'Keep a report', { 'report.sarif': 'the previous report' });
    return [root, 'validate', '--format', 'sarif', '--output', 'report.sarif'];
  },
  setup: () => [createRepo(), 'setup', createWorld().remote, '--no-validate'],
};

test.each(Object.keys(CASES))(
  '%s leaves all old or all new, whichever file operation is killed or fails',
  async (name) => {
    const [root, ...args] = await CASES[name]();
    const results = tempDir();
    const driver = join(import.meta.dirname, 'faults.mjs');
    await promisify(execFile)(process.execPath, [driver, cliPath, root, results, ...args]);
    const outcomes = JSON.parse(readFileSync(join(results, 'outcomes.json'), 'utf8'));
    expect(outcomes.new).toMatchObject({ exitCode: 0 });
    const [old, fresh] = [stateOf(root), stateOf(join(results, 'new'))];
    expect(fresh.files).not.toEqual(old.files);

    const endings = new Set();
    for (const stop of readdirSync(results).filter((entry) => /-\d+$/.test(entry))) {
      const folder = join(results, stop);
      const { exitCode, stderr = '' } = outcomes[stop] ?? {};
      expect(stderr, stop).not.toMatch(/^\s+at /m);
      // A single failure is put right at once, and success is never claimed for the old files.
      if (/^error/.test(stop) && /nothing was changed/.test(stderr)) {
        expect(stateOf(folder), stop).toEqual(old);
      }
      const notes = [];
      await recover({ root: folder, notify: (text) => notes.push(text) });
      const state = stateOf(folder);
      const isNew = exitCode === 0 || JSON.stringify(state.files) !== JSON.stringify(old.files);
      expect(state, stop).toEqual(isNew ? fresh : old);
      const [said] = /were (?:undone|finished)/.exec(notes.join()) ?? [];
      if (said) expect(said, stop).toBe(isNew ? 'were finished' : 'were undone');
      endings.add(said);
    }
    expect([...endings]).toEqual(expect.arrayContaining(['were undone', 'were finished']));
  },
);
