import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectRoot = resolve(fileURLToPath(import.meta.url), '../../../..');
export const toolchainBin = join(projectRoot, '.toolchain/bin');

/** The programs' names for Helm 4 and Helm 3. */
export const HELMS = ['helm', 'helm3'] as const;

/** The folder with other projects' data (`crds/`, `charts/`). Tests that need it skip without. */
export const testData = process.env.WS_SHARED_TEST_DATA
  ? resolve(projectRoot, process.env.WS_SHARED_TEST_DATA)
  : undefined;

/** The folder may also hold a real consumer, which `npm run test-data` does not download. */
export const hasRealConsumer = testData !== undefined && existsSync(join(testData, 'consumer'));
