import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearestNames } from '../../src/core/text/suggestions.js';

function distance(a, b) {
  if (a === '' || b === '') return a.length + b.length;
  const [restA, restB] = [a.slice(1), b.slice(1)];
  return Math.min(distance(restA, b) + 1, distance(a, restB) + 1, distance(restA, restB) + Number(a[0] !== b[0]));
}

test('the nearest names are those at the least edit distance, if that is at most two', () => {
  const word = fc.stringMatching(/^[abc]{0,5}$/);
  fc.assert(
    fc.property(word, fc.array(word), (name, candidates) => {
      const least = Math.min(2, ...candidates.map((each) => distance(name, each)));
      expect(nearestNames(name, candidates)).toEqual(candidates.filter((each) => distance(name, each) === least));
    }),
    { numRuns: 300, seed: 1 },
  );
});
