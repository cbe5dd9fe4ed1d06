import { defineConfig } from 'vitest/config';
import { parseCLI } from 'vitest/node';

// Vitest does not pass `--expect.poll.timeout` on to projects.
const { options } = parseCLI(['vitest', ...process.argv.slice(2)]);

// The long limits are for busy machines: no test measures time.
export default defineConfig({
  test: {
    include: ['test/browser/*.browser.js'],
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: options.expect ?? { poll: { timeout: 30_000 } },
    projects: ['chromium', 'firefox'].map((name) => ({
      extends: true,
      test: { name, provide: { browserName: name } },
    })),
    // One browser is enough while editing. `--project firefox` runs the other, and `--project '*'` runs both.
    project: options.project ?? 'chromium',
  },
});
