import { expect, test } from 'vitest';
import { randomSource } from '../../codec/random-words.js';
import { lanesOf, runWave } from '../harness.js';
import { join, split } from '../small-formats.js';

const random = randomSource(4);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Each gives the lane that loaded element `e` of lane `l`. */
const halves = (l, e) => (l & ~7) + e;
const bytes = (l, e) => (l & ~15) + 8 * (e >> 2) + 4 * ((l >> 3) & 1) + (e & 3);
const sixes = (l, e) => 8 * (e >> 2) + 4 * (l >> 4) + (e & 3);
const nibbles = (l, e) => 16 * (e >> 3) + 8 * (l >> 4) + (e & 7);

const CASES = [
  ['gfx950', 'ds_read_b64_tr_b16', 16, 4, (l, e) => (l & ~15) + 4 * e + ((l >> 2) & 3)],
  ['gfx950', 'ds_read_b64_tr_b8', 8, 8, (l, e) => (l & ~15) + 2 * e + ((l >> 3) & 1)],
  ['gfx950', 'ds_read_b96_tr_b6', 6, 16, (l, e) => (l & ~15) + e],
  ['gfx950', 'ds_read_b64_tr_b4', 4, 16, (l, e) => (l & ~15) + e],
  ...['gfx1200', 'gfx1200+wave64'].flatMap((gpu) => [
    [gpu, 'global_load_tr_b128', 16, 8, halves],
    [gpu, 'global_load_tr_b64', 8, 8, bytes],
  ]),
  ...['ds', 'global'].flatMap((space) => [
    ['gfx1250', `${space}_load_tr16_b128`, 16, 8, halves],
    ['gfx1250', `${space}_load_tr8_b64`, 8, 8, bytes],
    ['gfx1250', `${space}_load_tr6_b96`, 6, 16, sixes],
    ['gfx1250', `${space}_load_tr4_b64`, 4, 16, nibbles],
  ]),
];

/** The lanes load 16-byte rows in a shuffled order. The result overwrites the address, and the rest hold a mark. */
async function load(gpu, name, words, prelude = '') {
  const buffer = Uint32Array.from(times(4 * 64 + 4, random));
  const rowOf = (lane) => (lane * 37 + 5) % lanesOf(gpu);
  const result = words === 1 ? 'v8' : `v[8:${7 + words}]`;
  const wait = gpu === 'gfx950' ? 's_waitcnt 0' : 's_wait_idle';
  const fill = `global_load_dwordx4 v[4:7], v8, s[78:79] offset:16\n${wait}\nds_write_b128 v8, v[4:7] offset:16`;
  const body = `${fill}\n${prelude}\n${name} ${result}, v8${name.startsWith('ds') ? '' : ', s[78:79]'} offset:16`;
  const isIgnored = (lane) => gpu.endsWith('wave64') && lane >= 32;
  const registers = await runWave(gpu, name.startsWith('ds') ? body : body.replace(fill, ''), {
    inputs: { v8: (lane) => (isIgnored(lane) ? 2 ** 30 : 16 * rowOf(lane)), v9: () => 7, v10: () => 7, v11: () => 7 },
    outputs: ['v8', 'v9', 'v10', 'v11', 'exec_lo'],
    settings: { group_segment_fixed_size: 2048 },
    buffer,
  });
  return {
    ...registers,
    loadedBy: (lane) => join([...buffer.subarray(4 + 4 * rowOf(lane)).subarray(0, 4)], 32),
    wordsIn: (lane) => times(4, (i) => registers[`v${8 + i}`][lane]),
  };
}

test.each(CASES)('%s %s', async (gpu, name, width, count, loaderOf) => {
  const share = gpu.endsWith('wave64') ? count / 2 : count;
  const words = (share * width) / 32;
  const { findings, loadedBy, wordsIn } = await load(gpu, name, words);
  expect(findings).toEqual([]);
  for (let lane = 0; lane < lanesOf(gpu); lane++) {
    const [own, first] = share < count ? [lane % 32, share * (lane >> 5)] : [lane, 0];
    const wanted = times(share, (e) => split(loadedBy(loaderOf(own, first + e)), width, count)[own % count]);
    expect(split(join(wordsIn(lane), 32), width, share)).toEqual(wanted);
    expect(wordsIn(lane).slice(words)).toEqual(times(4 - words, () => 7));
  }
});

test('with no lane active nothing is loaded, and with only some the result is not known', async () => {
  const idle = await load('gfx950', 'ds_read_b64_tr_b16', 2, 's_mov_b64 exec, 0');
  expect([idle.findings, new Set(idle.v9)]).toEqual([[], new Set([7])]);
  const partial = await load('gfx950', 'ds_read_b64_tr_b16', 2, 's_mov_b64 exec, 15');
  expect(partial.findings).toMatchObject([{ rule: 'unsupported-instruction' }]);
});

test('the LDS of gfx1250 serves inactive lanes too', async () => {
  const { v8, exec_lo, loadedBy } = await load('gfx1250', 'ds_load_tr16_b128', 4, 's_mov_b32 exec_lo, 1');
  expect(exec_lo[0]).toBe(1);
  expect(v8[31] & 0xffff).toBe(split(loadedBy(24), 16, 8)[7]);
});

test('a result in wave64 may be written with the size that it has in wave32', async () => {
  const { findings, v10 } = await load('gfx1200+wave64', 'global_load_tr_b128', 4);
  expect([findings, new Set(v10)]).toEqual([[], new Set([7])]);
});
