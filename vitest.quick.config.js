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
    exclude: ['**/*{agreement,real-traefik,chart,charts}.test.ts', '**/node_modules/**'],
    // These tests share no state, and importing the packages once for each file would take most of the time.
    isolate: false,
  },
});
