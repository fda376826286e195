import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCluster } from '@ws-shared/test-cluster';
import { projectRoot } from '@ws-shared/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { compactSchemas, SCHEMAS_FILE } from '../src/api-schemas/compact.js';

test('the bundled schemas are those of the server (if not: npm run api-schemas)', async () => {
  const cluster = await startCluster();
  onTestFinished(cluster.stop);
  expect(readFileSync(join(projectRoot, SCHEMAS_FILE), 'utf8')).toBe(await compactSchemas(cluster));
});
