import { describe, expect, it } from 'vitest';
import { packDeployment, unpackDeployment } from '../../src/deployers/deployment.js';
import { application, chart, configMap, object, opened } from '../repositories.js';

const applicationSet = (name, teams) => {
  const { metadata, spec } = application('{{team}}', 'shop');
  const generators = [{ list: { elements: teams.map((team) => ({ team })) } }];
  return object('argoproj.io/v1alpha1', 'ApplicationSet', name, {
    spec: { generators, template: { metadata, spec } },
  });
};

describe('a deployment', () => {
  it('has each unit under one id, and refers to no other id', async () => {
    const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
    const { workspace } = await opened({
      'apps/kustomization.yaml': { resources: ['all.yaml'] },
      'apps/all.yaml': [
        application('root', 'apps'),
        configMap('values', { 'values.yaml': 'a: b' }),
        object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'web', {
          spec: {
            chart: { spec: { chart: 'web', sourceRef } },
            valuesFrom: [{ kind: 'ConfigMap', name: 'values' }],
          },
        }),
      ],
      ...chart('web', {}),
    });
    const { units, leadingRoots } = workspace.deployment;
    expect(units.map(({ id, deployer }) => [id, deployer.unit])).toEqual([
      ['apps', 'apps (root)'],
      ['web', 'apps'],
    ]);
    expect(leadingRoots.map(({ id }) => id)).toEqual(['apps (root)']);
    expect([...workspace.builds.units.keys()]).toEqual(['apps', 'web', 'apps (root)']);
    expect(workspace.unit('web').source.values[0].at.object.unit).toBe('apps');
  });

  it('is stored with each deployer once, and comes back the same', async () => {
    const { workspace } = await opened({
      'root.yaml': [applicationSet('one', ['a', 'b', 'c']), applicationSet('two', ['a', 'D'])],
      'shop/map.yaml': configMap('shop'),
    });
    const { deployment } = workspace;
    expect(new Set(deployment.units.map(({ id }) => id)).size).toBe(5);
    expect(Object.keys(deployment.deployerFindings)).toEqual(['root.yaml']);
    const stored = JSON.stringify(packDeployment(deployment));
    expect(stored.match(/"generators"/g)).toHaveLength(2);
    expect(unpackDeployment(JSON.parse(stored))).toEqual(deployment);
  });
});
