import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '@ws-shared/manifests';
import {
  copyShared,
  hasRealConsumer,
  HELMS,
  kustomizeBuild,
  tempDir,
  testData,
} from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
import { sorted } from './helm.js';

const OVERLAYS = [
  'eda/kustomize/camel-karavan',
  'platform/kustomize/seed/overlays/local/lab',
  'platform/ingress/tests/example',
];

/** The stored output has two faults of the chart that made it. */
function corrected(resource) {
  if (resource.metadata.labels === null) delete resource.metadata.labels;
  if (resource.metadata.name !== 'sample-ingress-public') return resource;
  for (const { http } of resource.spec.rules) http.paths[0].backend.service.port = { number: 8080 };
  return resource;
}

describe.each(HELMS)('%s', (helm) => {
  test.for(OVERLAYS)(
    "a real consumer's %s builds unedited to what it did before",
    (overlay, { skip }) => {
      if (!hasRealConsumer) skip('WS_SHARED_TEST_DATA has no consumer');
      const repo = tempDir();
      cpSync(join(testData, 'consumer/repo'), repo, { recursive: true });
      copyShared(repo);
      const built = kustomizeBuild(
        join(repo, overlay),
        '--load-restrictor',
        'LoadRestrictionsNone',
        '--helm-command',
        helm,
      );
      const expected = readFileSync(
        join(testData, `consumer/expected/${overlay.replaceAll('/', '-')}.yaml`),
        'utf8',
      );
      expect(sorted(parseYaml(built, 'built'))).toEqual(
        sorted(parseYaml(expected, 'expected')).map(corrected),
      );
    },
  );
});
