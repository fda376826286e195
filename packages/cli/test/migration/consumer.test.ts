import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, toYaml } from '@ws-shared/manifests';
import {
  copyShared,
  hasRealConsumer,
  kustomizeBuild,
  tempDir,
  testData,
  wsShared,
} from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
import { built } from './repositories.js';

const KARAVAN = 'eda/kustomize/camel-karavan';
const SEED = 'platform/kustomize/seed/overlays/local/lab';

function realConsumer() {
  const values = {
    domains: { localDomainSuffix: 'lab.local.ctoaas.co' },
    tls: { enabled: true, issuer: 'letsencrypt-prod' },
  };
  const root = tempDir({
    'ws-shared.yaml': toYaml({ environments: { lab: { overlays: [KARAVAN], values } } }),
  });
  cpSync(join(testData, 'consumer/repo'), root, { recursive: true });
  copyShared(root);
  return root;
}

describe.skipIf(!hasRealConsumer)('the real consumer (needs WS_SHARED_TEST_DATA)', () => {
  test('camel-karavan gets its lab host from the component and generated settings', async () => {
    const root = realConsumer();
    const before = built(root, KARAVAN);
    const component = 'components:\n  - ../../../kustomize/components/ingress-management\n';
    appendFileSync(join(root, KARAVAN, 'kustomization.yaml'), component);
    expect(await wsShared(root, ['generate'])).toMatchObject({ exitCode: 0 });

    const after = built(root, KARAVAN);
    const [old, ingress] = [before.pop(), after.pop()];
    const host = 'camel-karavan.lab.local.ctoaas.co';
    expect(after).toEqual(before);
    expect(ingress.metadata.annotations).toEqual({
      ...old.metadata.annotations,
      'cert-manager.io/cluster-issuer': 'letsencrypt-prod',
      'managed-by': 'kustomize-ingress-component',
    });
    expect(ingress.spec).toEqual({
      ingressClassName: 'traefik',
      rules: [{ ...old.spec.rules[0], host }],
      tls: [{ hosts: [host], secretName: 'camel-karavan-lab-local-ctoaas-tls' }],
    });
    const { stdout } = await wsShared(root, ['validate', KARAVAN, '--json']);
    expect(JSON.parse(stdout).findings.filter(({ rule }) => rule.startsWith('managed-'))).toEqual(
      [],
    );
  });

  test('its Applications follow a branch, unless its own patch sets one back', async () => {
    const root = realConsumer();
    const file = join(root, SEED, 'kustomization.yaml');
    const enabled = readFileSync(file, 'utf8')
      .replace(/^# (?=components:|configMapGenerator:| )/gm, '')
      .replace('_common/', '../../kustomize/');
    writeFileSync(file, enabled);
    const output = kustomizeBuild(join(root, SEED), '--load-restrictor=LoadRestrictionsNone');
    const revisions = parseYaml(output, SEED)
      .filter(({ kind }) => kind === 'Application')
      .map(({ metadata, spec }) => [metadata.name, spec.source.targetRevision]);
    expect(Object.fromEntries(revisions)).toEqual({
      backstage: 'feature/backstage-events',
      'backstage-kargo': 'feature/backstage-events',
      'image-factory': 'feature/backstage-events',
      'eda-mesh': 'main',
    });
    const { stdout } = await wsShared(root, ['validate', SEED, '--json']);
    expect(JSON.parse(stdout).findings.filter(({ rule }) => rule.startsWith('branch-'))).toEqual(
      [],
    );
  });
});
