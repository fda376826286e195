import { startCluster } from '@ws-shared/test-cluster';
import { expect, onTestFinished, test } from 'vitest';
import { KINDS } from '../src/kinds.js';

test('the built-in rows are the kinds that the real API server stores, with their versions and scopes', async () => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const get = async (path) => (await cluster.request('GET', path)).body;
  const { groups } = await get('/apis');
  const paths = groups.flatMap(({ versions }) =>
    versions.map(({ groupVersion }) => `/apis/${groupVersion}`),
  );
  const lists = await Promise.all(['/api/v1', ...paths].map(get));

  const served = lists.flatMap(({ groupVersion, resources }) =>
    resources
      .filter(({ verbs }) => verbs.includes('list'))
      .map(({ kind, namespaced }) => `${groupVersion} ${kind} ${namespaced}`),
  );
  const listed = KINDS.flatMap(({ group, kind, versions, isClusterScoped }) =>
    versions.map((version) => `${group ? `${group}/` : ''}${version} ${kind} ${!isClusterScoped}`),
  );
  expect(listed.sort()).toEqual(served.sort());
});
