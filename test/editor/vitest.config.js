import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/editor/*.editor.js'], testTimeout: 120_000 } });
