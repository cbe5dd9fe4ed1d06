import { describe, expect, test } from 'vitest';
import { build } from '../../dist/index.js';
import { ProgramCache } from '../../src/emulate/launch/program.js';
import { CodeCache } from '../../src/emulate/schedule/code-cache.js';
import { dialect } from './kernels.js';

const times = (count, get) => Array.from({ length: count }, (_, index) => get(index));

describe('the cache of programs', () => {
  const { kernel, target } = dialect('gfx900');
  const { bytes } = build(kernel('s_nop 0'), target);
  const loader = () => {
    const cache = new ProgramCache();
    return (index) => cache.get(`k${index}.co`, bytes).id;
  };

  test('keeps every kernel of a loop over 200', () => {
    const load = loader();
    expect(times(200, load)).toEqual(times(200, load));
  });

  test('drops the least recently used when it is full', () => {
    const load = loader();
    const ids = times(257, load);
    expect(load(1)).toBe(ids[1]);
    expect(load(0)).not.toBe(ids[0]);
  });
});

describe('the cache of translations', () => {
  test.each([
    { kind: 'small', bytes: 2 ** 12, kept: 256 },
    { kind: 'large', bytes: 2 ** 20, kept: 64 },
  ])('keeps the last $kept $kind ones', ({ bytes, kept }) => {
    const cache = new CodeCache(undefined);
    const get = (program) => cache.get({ program, processor: 'gfx900', wavefrontSize: 64, vgprs: 4, agprs: 0 }, 'none');
    const codes = times(300, (program) => Object.assign(get(program), { bytes }));
    const oldest = codes.length - kept;
    expect(get(oldest)).toBe(codes[oldest]);
    expect(get(oldest - 1)).not.toBe(codes[oldest - 1]);
  });
});
