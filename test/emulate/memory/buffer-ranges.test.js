import { expect, test } from 'vitest';
import { lanesOf, runWave } from '../harness.js';
import { isaOf, registers, seeded, times } from '../sweep.js';
import { PATHS } from './address-forms.js';

/** The words of a descriptor, but for its address. */
function wordsOf(gpu, major, { records, stride, check, element }) {
  if (gpu === 'gfx1250')
    return [(records % 128) << 25, records >> 7, (stride << 12) | (Number(element > 0) << 28) | (check << 29)];
  const swizzle = !element ? 0 : major < 11 ? 2 : element === 4 ? 1 : 3;
  const last = major >= 10 ? 0x16000 | (check << 28) : 0x27000 | (major < 9 ? 1 << 19 : 0);
  return [(stride << 16) | (swizzle << 30), records, last];
}

/** `end` is where the access ends within its record, without the scalar offset. */
function isInRange(gpu, major, { records, stride, check, element, scalar, hasIndex }, index, end) {
  const fitsBytes = (start) => start + end + scalar <= records;
  if (gpu === 'gfx1250') return element > 0 || (fitsBytes(index * stride) && (check === 0 || end + scalar <= stride));
  if (major >= 10) {
    const fitsRecord = index < records && end <= stride;
    return [fitsRecord, index < records, records > 0, element && stride ? fitsRecord : fitsBytes(0)][check];
  }
  if (!hasIndex || stride === 0) return fitsBytes(0);
  return major === 8 && !element ? fitsBytes(index * stride) : index < records;
}

/** Swizzling puts the same element of a group of records side by side. */
function placeOf(gpu, major, { stride, element, scalar }, index, offset) {
  if (!element) return index * stride + offset + scalar;
  const [inner, outer] = major >= 12 ? [offset + scalar, 0] : [offset, scalar];
  const group = gpu === 'gfx1250' ? 32 : 8;
  const [firstRecord, firstByte] = [index - (index % group), inner - (inner % element)];
  return outer + firstRecord * stride + firstByte * group + (index % group) * element + (inner % element);
}

function randomAccess(gpu, major, { pick, below }) {
  const isRaw = below(2) === 0;
  const stride = isRaw ? 0 : pick([0, 16, 32]);
  const element = stride ? pick([0, 0, gpu === 'gfx1250' ? 16 : 4, major >= 11 ? 16 : 4]) : 0;
  const check = gpu === 'gfx1250' ? Number(!isRaw && below(2)) : isRaw ? 3 : below(4);
  const size = pick(element ? [1, 4] : [1, 2, 4, 8, 12, 16]);
  const hasIndex = !isRaw && (element > 0 || below(4) > 0);
  const immediate = pick([0, 16]);
  // An offset below zero is out of range, unless the instruction's own brings it back. On gfx1250 nothing does.
  const offsets = times(64, () => Math.min(size, 4) * below(isRaw ? 40 : 12) - (isRaw ? pick([0, 0, 16, 1 << 20]) : 0));
  const indices = times(64, () => (hasIndex ? below(12) : 0));
  const records = pick([0, 5, 9, 22, 40, 64, 130, 200]);
  return { stride, element, check, size, hasIndex, immediate, offsets, indices, records, scalar: pick([0, 0, 8, 48]) };
}

test.each(['gfx700', 'gfx803', 'gfx942', 'gfx1030', 'gfx1100+wave64', 'gfx1201', 'gfx1250'])(
  'a buffer on %s reads zero and drops writes outside its range, word by word',
  async (gpu) => {
    const [isa, lanes, random] = [isaOf(gpu), lanesOf(gpu), seeded(1)];
    const { major } = isa.processor;
    const REGION = 8192;
    const before = Uint8Array.from(times(24 * REGION, (i) => 1 + (i % 251)));
    const [after, inputs, expected, lines] = [before.slice(), {}, {}, []];
    for (let round = 0; round < 24; round++) {
      const access = randomAccess(gpu, major, random);
      const { size, hasIndex, immediate, offsets, indices, scalar } = access;
      const [first, count, [high, records, last]] = [8 * round, Math.ceil(size / 4), wordsOf(gpu, major, access)];
      Object.assign(inputs, { [`v${first}`]: indices, [`v${first + 1}`]: offsets });
      const address = hasIndex ? registers('v', first, 2) : `v${first + 1}`;
      const rest = `${address}, s[72:75], s76 ${hasIndex ? 'idxen' : ''} offen offset:${immediate}`;
      const name = (direction) =>
        isa.findOp(`buffer_${direction}_${direction === 'load' && size < 4 ? 'u' : 'b'}${8 * size}`).name;
      lines.push(`s_add_u32 s72, s78, ${round * REGION}\ns_addc_u32 s73, s79, 0\ns_or_b32 s73, s73, ${high}
        s_mov_b32 s74, ${records}\ns_mov_b32 s75, ${last}\ns_mov_b32 s76, ${scalar}
        ${name('load')} ${registers('v', first + 4, count)}, ${rest}
        ${name('store')} ${registers('v', 240, count)}, ${rest}`);
      const wordIn = (lane, piece) => {
        const start = gpu === 'gfx1250' ? (offsets[lane] >>> 0) + immediate : (offsets[lane] + immediate) >>> 0;
        const [offset, bytes] = [start + 4 * piece, Math.min(size, 4)];
        if (!isInRange(gpu, major, access, indices[lane], offset + bytes)) return 0;
        const place = round * REGION + placeOf(gpu, major, access, indices[lane], offset);
        after.fill(0, place, place + bytes);
        return before.subarray(place, place + bytes).reduceRight((all, byte) => 256 * all + byte, 0);
      };
      for (let piece = 0; piece < count; piece++)
        expected[`v${first + 4 + piece}`] = times(lanes, (lane) => wordIn(lane, piece));
    }
    const body = [...times(4, (i) => `v_mov_b32 v${240 + i}, 0`), ...lines].join('\n');
    for (const path of PATHS) {
      const buffer = before.slice();
      const { findings, ...loaded } = await runWave(gpu, body, {
        inputs,
        outputs: Object.keys(expected),
        buffer,
        ...path,
      });
      expect(findings).toEqual([]);
      expect(Object.fromEntries(Object.entries(loaded).map(([name, words]) => [name, [...words]]))).toEqual(expected);
      expect(buffer.findIndex((byte, i) => byte !== after[i])).toBe(-1);
    }
  },
);

test('an atomic that is partly out of range does nothing and gives zero', async () => {
  const body = `s_mov_b64 s[72:73], s[78:79]\ns_mov_b32 s74, 20\ns_mov_b32 s75, 0x27000
    v_mov_b32 v2, 1\nv_mov_b32 v3, 1\nbuffer_atomic_add_x2 v[2:3], v1, s[72:75], 0 offen sc0`;
  for (const path of PATHS) {
    const buffer = new Uint32Array(6).fill(7);
    const { v2 } = await runWave('gfx942', body, {
      inputs: { v1: (lane) => 8 * lane },
      outputs: ['v2'],
      buffer,
      ...path,
    });
    expect([[...buffer], [...v2]]).toEqual([[8, 8, 8, 8, 7, 7], times(64, (lane) => (lane < 2 ? 7 : 0))]);
  }
});
