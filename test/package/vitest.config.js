import { defineConfig } from 'vitest/config';

// Deleting a clone with its node_modules can outlast the default limit for a hook.
export default defineConfig({
  test: { include: ['test/package/*.package.js'], testTimeout: 600_000, hookTimeout: 600_000 },
});
