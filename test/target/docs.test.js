import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PROCESSORS } from '../../src/target/processors.js';

test('the page on GPUs names every processor', () => {
  const words = new Set(readFileSync('docs/reference/gpus.md', 'utf8').split(/[\s`]+/));
  expect(PROCESSORS.flatMap(({ name, oldNames }) => [name, ...oldNames]).filter((name) => !words.has(name))).toEqual(
    [],
  );
});
