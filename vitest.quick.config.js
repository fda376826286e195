import { defineConfig } from 'vitest/config';
import all from './vitest.config.js';

/** The tests of the pure packages, which start no server and need no build. */
export default defineConfig({
  test: {
    ...all.test,
    include: [
      'libs/{layout,manifests,problems}/test/**/*.test.ts',
      'libs/system/test/secrets.test.ts',
      'packages/core/test/{render,transform}/**/*.test.ts',
      'packages/{routing,rules}/test/**/*.test.ts',
      'packages/workspace/test/config/**/*.test.ts',
    ],
    exclude: [
      '**/{*agreement,real-*,*chart,charts,component,kind-table,traefik-annotations}.test.ts',
      '**/node_modules/**',
    ],
  },
});
