import { join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { commitAll, copyShared, createRepo, writeFiles } from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { validate } from '../../src/index.js';
import { summarizeRoutes } from '../../src/route-summary.js';

function overlay(accessPattern) {
  const valuesInline = {
    domains: { localDomainSuffix: 'local.example.com', publicDomainSuffix: 'example.com' },
    ingresses: [{ service: { name: 'web' }, ingress: { accessPattern } }],
  };
  return {
    'web/kustomization.yaml': toYaml({
      helmGlobals: { chartHome: '../libs/workspace-shared/helm' },
      helmCharts: [{ name: 'traefik-ingress', releaseName: 'web', valuesInline }],
    }),
  };
}

it("without a config, exposure comes from the suffixes in the chart's values", async () => {
  const root = createRepo();
  copyShared(join(root, 'libs/workspace-shared'));
  commitAll(root, 'Add an overlay', overlay('internal'));
  writeFiles(root, overlay('public'));

  expect((await diff(root, { base: 'HEAD' })).routes).toMatchObject([
    { change: 'added', madePublic: true, after: { host: 'web.example.com' } },
  ]);
  const { snapshots } = await validate(root, {});
  expect(snapshots.flatMap(summarizeRoutes)).toMatchObject([
    { host: 'web.local.example.com', exposure: 'internal' },
    { host: 'web.example.com', exposure: 'public' },
  ]);
});
