import { defineConfig } from 'vitest/config';

// The long limit is for busy machines: no test measures time. By default, two cores would get only one worker.
export default defineConfig({
  test: { include: ['test/**/*.test.js'], setupFiles: 'test/seed.js', testTimeout: 120_000, maxWorkers: '100%' },
});
