import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { openWorkspace } from '@ws-shared/workspace';
import { parseShard } from '../../src/answer.js';
import { loadSnapshots } from '../../src/routes/index.js';
import {
  configMap,
  ingress,
  overlay,
  pathsOf,
  reportOf,
  rulesOf,
  setEnv,
  standIn,
} from './fixtures.js';

const SITE = {
  ...overlay('apps/a/base', { 'x.yaml': ingress('a', 'same.example.com') }),
  ...overlay('apps/a/overlays/lab', {}, { resources: ['../../base'] }),
  ...overlay(
    'apps/a/overlays/prod',
    {},
    { resources: ['../../base'], components: ['../../../../parts/c'] },
  ),
  ...overlay('apps/b/overlays/lab', { 'x.yaml': ingress('b', 'same.example.com') }),
  ...overlay('apps/c/overlays/lab', { 'x.yaml': configMap('c') }),
  ...overlay('parts/c', { 'x.yaml': configMap('part') }, { kind: 'Component' }),
};
const [A_LAB, A_PROD, B_LAB, C_LAB] = [
  'a/overlays/lab',
  'a/overlays/prod',
  'b/overlays/lab',
  'c/overlays/lab',
].map((path) => `apps/${path}`);

describe('overlays', () => {
  it.each([
    [{}, [A_LAB, A_PROD, B_LAB, C_LAB]],
    [{ paths: ['apps/a', `${A_LAB}/`] }, [A_LAB, A_PROD]],
    [{ paths: [`${B_LAB}/kustomization.yaml`] }, [B_LAB]],
    [{ paths: ['apps/a/base'] }, ['apps/a/base']],
    [{ paths: ['parts/c'] }, [A_PROD]],
    [{ environment: 'prod' }, [A_PROD]],
  ])('selects by %j', async (options, expected) => {
    expect(pathsOf(await reportOf(tempDir(SITE), options))).toEqual(expected);
  });

  it('refuses every wrong path at once, and an unknown environment', async () => {
    const root = tempDir({ ...SITE, 'docs/a.md': '' });
    await expect(reportOf(root, { paths: ['apps/a/overlays/lb', 'docs'] })).rejects.toMatchObject({
      exitCode: 2,
      problems: [{ fix: `Did you mean ${A_LAB}?` }, { file: 'docs' }],
    });
    await expect(reportOf(root, { environment: 'staging' })).rejects.toThrow(
      'no environment "staging"',
    );
  });

  it('builds only the overlays that a comparison can need', async () => {
    const log = join(standIn('kustomize', 'echo "$4" >> "$(dirname "$0")/log"; real "$@"'), 'log');
    const root = tempDir(SITE);
    const built = () => readFileSync(log, 'utf8').trim().replaceAll(`${root}/`, '').split('\n');
    expect(rulesOf(await reportOf(root, { paths: [A_LAB], checks: 'own', cache: false }))).toEqual(
      [],
    );
    expect(built()).toEqual([A_LAB]);
    expect(rulesOf(await reportOf(root, { paths: [A_LAB], cache: false }))).toEqual([
      `duplicate-route ${A_LAB}`,
    ]);
    expect(built()).toEqual([A_LAB, A_LAB, B_LAB]);
  });

  it('says when an overlay to compare with does not build', async () => {
    const notices = [];
    const root = tempDir({ ...SITE, [`${B_LAB}/x.yaml`]: 'kind: Ingress\n' });
    const report = await reportOf(root, {
      paths: [A_LAB],
      onNotice: (notice) => notices.push(notice),
    });
    expect([report.findings, notices]).toEqual([[], [expect.stringContaining(B_LAB)]]);
  });

  it.each(['0/2', '3/2', '1', '1/0', '1/2/3'])('refuses the shard %s', (text) => {
    expect(() => parseShard(text)).toThrow('is not a shard');
  });

  it('gives other commands the snapshots, or the full text', async () => {
    const root = tempDir(SITE);
    const { snapshots } = await loadSnapshots(root);
    const ingresses = (resources) =>
      resources.filter(({ resource }) => resource.kind === 'Ingress');
    expect(
      snapshots.map(({ cluster, resources }) => [cluster, ingresses(resources).length]),
    ).toEqual([
      ['lab', 2],
      ['prod', 1],
    ]);
    const workspace = await openWorkspace(root);
    const builds = await workspace.fullOutput([workspace.unit(C_LAB)]);
    expect(builds.get(C_LAB)).toMatchObject({
      status: 'built',
      text: expect.stringContaining('kind: ConfigMap'),
    });
  });
});

describe('plain manifests', () => {
  const bad = ingress('a', '_.example.com');
  const list = (text) =>
    `apiVersion: v1\nkind: List\nitems:\n- ${text.trimEnd().replaceAll('\n', '\n  ')}\n`;

  it.each([
    ['plain', bad, 9],
    ['with a BOM and CRLF', `\ufeff${bad.replaceAll('\n', '\r\n')}`, 9],
    ['in UTF-16', Buffer.from(`\ufeff${bad}`, 'utf16le'), 9],
    ['after empty documents', `---\n# none\n---\n${bad}`, 12],
    ['in a List', list(bad), 12],
  ])('checks one %s, with no tool', async (_, text, line) => {
    setEnv('PATH', '');
    const root = tempDir({ 'x/a.yaml': text, 'x/values.yaml': 'a: b' });
    for (const path of ['x/a.yaml', 'x']) {
      const { findings } = await reportOf(root, { paths: [path] });
      expect(findings).toMatchObject([{ rule: 'invalid-ingress', file: 'x/a.yaml', line }]);
    }
  });

  it('checks one with no tool although the repository has deployers, but not an overlay', async () => {
    setEnv('PATH', '');
    const application =
      'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n';
    const root = tempDir({ ...overlay('argocd', { 'a.yaml': application }), 'x/a.yaml': bad });
    expect(rulesOf(await reportOf(root, { paths: ['x'] }))).toEqual(['invalid-ingress x/a.yaml']);
    await expect(reportOf(root, { paths: ['argocd'] })).rejects.toThrow('kustomize is needed');
  });

  it('does not pass an empty file', async () => {
    const { overlays } = await reportOf(tempDir({ 'a.yaml': '---\n' }), { paths: ['a.yaml'] });
    expect(overlays).toMatchObject([{ status: 'skipped', reason: 'it is empty' }]);
  });

  it('does not pass a document that is no resource', async () => {
    const root = tempDir({ 'a.yaml': `${configMap('m')}---\n${bad.replace('kind', 'Kind')}` });
    expect((await reportOf(root, { paths: ['a.yaml'] })).findings).toMatchObject([
      { rule: 'build-failed', line: 8 },
    ]);
  });
});
