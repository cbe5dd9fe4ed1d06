import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('mutated input of every kind is taken or refused, and never crashes a command', () => {
  const { stdout, status } = spawnSync(process.execPath, ['scripts/fuzz.js', '--seed', '1', '--cases', '1500'], {
    encoding: 'utf8',
  });
  expect(stdout).toBe('1500 cases, 0 findings\n');
  expect(status).toBe(0);
});
