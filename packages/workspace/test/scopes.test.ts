import { beforeAll, expect, test } from 'vitest';
import { application, object, opened } from './repositories.js';

const crd = (kind, scope) =>
  object(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    `${kind.toLowerCase()}s.example.com`,
    {
      spec: {
        group: 'example.com',
        scope,
        names: { kind },
        versions: [{ name: 'v1', served: true }],
      },
    },
  );

/** Each is deployed to the namespaces `a` and `b`, with the namespaces that the two copies get. */
const CASES = [
  ['cluster.x-k8s.io/v1beta1', 'ClusterClass', {}, ['a', 'b']],
  ['networking.k8s.io/v1', 'ServiceCIDR', {}, [undefined, undefined]],
  ['longhorn.io/v1beta2', 'Node', {}, ['a', 'b']],
  ['example.com/v1', 'Tenant', { namespace: 'written' }, [undefined, undefined]],
  ['example.com/v1', 'ClusterPlan', {}, ['a', 'b']],
  ['example.com/v1', 'ClusterQuota', { namespace: 'written' }, ['written', 'written']],
  ['other.example.com/v1', 'Tenant', {}, ['a', 'b']],
  ['other.example.com/v1', 'ClusterStore', { namespace: 'written' }, [undefined, undefined]],
];

let snapshot, shared;
beforeAll(async () => {
  const objects = CASES.map(([apiVersion, kind, metadata]) =>
    object(apiVersion, kind, 'x', {}, metadata),
  );
  const guessed = object('other.example.com/v1', 'ClusterStore', 'y');
  const cluster = await opened({
    'root.yaml': ['crds', 'a', 'b', 'c', 'd'].map((name) => application(name, name)),
    'crds/all.yaml': [
      crd('Tenant', 'Cluster'),
      crd('ClusterPlan', 'Namespaced'),
      crd('ClusterQuota', 'Namespaced'),
    ],
    'a/all.yaml': objects,
    'b/all.yaml': objects,
    'c/all.yaml': guessed,
    'd/all.yaml': guessed,
  });
  [snapshot] = cluster.snapshots;
  shared = cluster.findings('shared-object');
});

test.each(CASES)(
  '%s %s has its scope from its CRD in another unit, or else from the table',
  (apiVersion, kind, _, namespaces) => {
    const copies = snapshot.resources
      .map(({ resource }) => resource)
      .filter(
        (one) => one.apiVersion === apiVersion && one.kind === kind && one.metadata.name === 'x',
      );
    expect(copies.map(({ metadata }) => metadata.namespace)).toEqual(namespaces);
  },
);

test('a scope that is only guessed from a name proves no error', () => {
  const guessed = expect.stringMatching(/^warning: ClusterStore\/y /);
  expect(shared.filter((text) => text.includes('/y '))).toEqual([guessed, guessed]);
});
