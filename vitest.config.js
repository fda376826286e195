import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    setupFiles: ['libs/testkit/src/setup.ts'],
    // Generous: these limits catch hangs. Speed is the benchmarks' job.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    // Each project's run would otherwise compile the packages that it imports again.
    experimental: { fsModuleCache: true },
  },
});
