import { startCluster } from '@ws-shared/test-cluster';
import { projectRoot, writeFiles } from '@ws-shared/testkit';
import { compactSchemas, SCHEMAS_FILE } from './compact.js';

const cluster = await startCluster();
try {
  writeFiles(projectRoot, { [SCHEMAS_FILE]: await compactSchemas(cluster) });
} finally {
  await cluster.stop();
}
