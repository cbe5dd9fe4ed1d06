import { describe, expect, test } from 'vitest';
import { pick, randomSource } from '../../codec/random-words.js';
import { lanesOf, runWave } from '../harness.js';
import { bitsOfSingle, decode, FORMATS, join, round, split } from '../small-formats.js';

const random = randomSource(3);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const within = (value, least, most) => Math.min(Math.max(value, least), most);

const FIXED = ['UNORM', 'SNORM', 'USCALED', 'SSCALED', 'UINT', 'SINT'];
const WORDS = ['UINT', 'SINT', 'FLOAT'];
const ALL = [...FIXED, 'FLOAT'];

/** The widths of x, y, z and w, and the number formats that gfx10 has for them. */
const LAYOUTS = {
  8: [[8], FIXED],
  '8_8': [[8, 8], FIXED],
  '8_8_8_8': [[8, 8, 8, 8], FIXED],
  16: [[16], ALL],
  '16_16': [[16, 16], ALL],
  '16_16_16_16': [[16, 16, 16, 16], ALL],
  32: [[32], WORDS],
  '32_32': [[32, 32], WORDS],
  '32_32_32': [[32, 32, 32], WORDS],
  '32_32_32_32': [[32, 32, 32, 32], WORDS],
  '10_11_11': [[11, 11, 10], ALL],
  '11_11_10': [[10, 11, 11], ALL],
  '2_10_10_10': [[10, 10, 10, 2], FIXED],
  '10_10_10_2': [[2, 10, 10, 10], FIXED],
};

function kindsOn(gpu, layout) {
  const [, kinds] = LAYOUTS[layout];
  if (gpu === 'gfx700' && kinds !== WORDS) return [...kinds, 'SNORM_OGL'];
  if (!/^gfx1[12]/.test(gpu)) return kinds;
  if (layout.includes('11')) return ['FLOAT'];
  return layout === '10_10_10_2' ? kinds.filter((kind) => !kind.endsWith('SCALED')) : kinds;
}

const isSigned = (kind) => kind[0] === 'S';
const integerOf = (bits, width, kind) => (isSigned(kind) ? Number(BigInt.asIntN(width, BigInt(bits))) : bits);
const limits = (width, kind) => (isSigned(kind) ? [-(2 ** (width - 1)), 2 ** (width - 1) - 1] : [0, 2 ** width - 1]);
const floatOf = (bits, width) =>
  width === 32 ? decode(FORMATS.f32, bits) : decode(FORMATS.f16, bits << (width < 16 ? 15 - width : 0));

function truncated(value, width) {
  if (width === 32 || Number.isNaN(value)) return value;
  if (width < 16 && value <= 0) return 0;
  if (!Number.isFinite(value)) return value;
  const half = round(FORMATS.f16, value, { random: 0, saturates: true });
  return width === 16 ? half : floatOf(FORMATS.f16.sizes.indexOf(half) >> (15 - width), width);
}

/** The number that some bits of memory or of a register hold. */
const stored = (bits, width, kind) => (kind === 'FLOAT' ? floatOf(bits, width) : integerOf(bits, width, kind));
const held = (bits, width, kind) => (kind.endsWith('INT') ? integerOf(bits, width, kind) : floatOf(bits, width));

function loaded(value, width, kind, register) {
  if (kind.endsWith('INT')) return within(value, ...limits(register, kind));
  if (kind === 'FLOAT') return truncated(value, register);
  const exact = {
    UNORM: value / (2 ** width - 1),
    SNORM: Math.max(value / (2 ** (width - 1) - 1), -1),
    SNORM_OGL: (2 * value + 1) / (2 ** width - 1),
  };
  return round(FORMATS[`f${register}`], exact[kind] ?? value);
}

function written(value, width, kind) {
  if (kind === 'FLOAT') return truncated(value, width);
  const [least, most] = limits(width, kind);
  if (kind.endsWith('INT')) return within(value, least, most);
  const scaled = within(value || 0, Math.sign(least), 1) * most;
  return (
    (scaled - Math.floor(scaled) === 0.5 && Math.floor(scaled) % 2 === 0 ? Math.floor(scaled) : Math.round(scaled)) + 0
  );
}

/** The last word of a descriptor for a linear buffer, of singles unless `format` says otherwise. */
function lastWord(gpu, selects = [4, 5, 6, 7], format = /^gfx1/.test(gpu) ? 22 : 7 | (4 << 3)) {
  return Number(join(selects, 3)) | (format << 12) | (/^gfx1/.test(gpu) ? 3 << 28 : 0);
}

/** Each lane has 16 bytes of the buffer, and `v4` to `v7` hold `registers`. */
async function access(gpu, line, { last = lastWord(gpu), records = 1024, registers = () => 0, buffer, outputs = [] }) {
  const body = `s_mov_b64 s[8:9], s[78:79]\ns_mov_b32 s10, ${records}\ns_mov_b32 s11, ${last}\ns_mov_b32 s12, 0
    v_lshlrev_b32 v1, 4, v0\n${line.replace('@', 'v1, s[8:11], s12')}`;
  const before = times(lanesOf(gpu), () => times(4, registers));
  const inputs = Object.fromEntries(times(4, (i) => [`v${4 + i}`, (lane) => before[lane][i]]));
  const settings = { group_segment_fixed_size: 512 };
  const result = await runWave(gpu, body, { inputs, outputs: [...Object.keys(inputs), ...outputs], buffer, settings });
  return { ...result, before, after: (lane) => times(4, (i) => result[`v${4 + i}`][lane]) };
}

const someBuffer = () =>
  Uint32Array.from(times(256, () => pick(random, [random(), random(), random() >> 20, 0x80008080])));
const bitsAt = (buffer, lane) => join([...buffer.subarray(4 * lane, 4 * lane + 4)], 32);
const sumOf = (widths) => widths.reduce((sum, width) => sum + width, 0);
const fieldsOf = (bits, widths) =>
  widths.map((width, i) => split(bits >> BigInt(sumOf(widths.slice(0, i))), width, 1)[0]);

function someRegister(kind, register) {
  if (kind.endsWith('INT')) return (random() >> (random() & 31)) >>> 0;
  const value = pick(random, [
    random() / 2 ** 30,
    random() / 2 ** 14,
    random() / 2 ** 46,
    0.5,
    -0,
    Number.POSITIVE_INFINITY,
  ]);
  return register === 16 || (random() & 7) === 0 ? random() >>> 0 : bitsOfSingle(value);
}

describe.each(['gfx700', 'gfx803', 'gfx90a', 'gfx1030', 'gfx1100', 'gfx1200'])('%s', (gpu) => {
  test.each(Object.keys(LAYOUTS))('loads and stores %s in each number format', async (layout) => {
    const [widths] = LAYOUTS[layout];
    for (const [kind, register] of kindsOn(gpu, layout).flatMap((each) => [32, 16].map((width) => [each, width]))) {
      if (register === 16 && gpu === 'gfx700') continue;
      const channels = 1 + ((random() >>> 8) % 4);
      const step = gpu === 'gfx803' ? 32 : register;
      const size = Math.ceil((channels * step) / 32);
      const format = /^gfx1/.test(gpu)
        ? `BUF_FMT_${layout}_${kind}`
        : `BUF_DATA_FORMAT_${layout},BUF_NUM_FORMAT_${kind}`;
      const rest = `_format_${register === 16 ? 'd16_' : ''}${'xyzw'.slice(0, channels)} v[4:${3 + size}], @ format:[${format}] offen`;
      const channelsIn = (words) =>
        split(join(words, 32), step, channels).map((bits) => held(bits % 2 ** register, register, kind));
      const valuesAt = (buffer, lane) =>
        fieldsOf(bitsAt(buffer, lane), widths).map((bits, i) => stored(bits, widths[i], kind));

      const buffer = someBuffer();
      const load = await access(gpu, `tbuffer_load${rest}`, { buffer, registers: () => random() >>> 0 });
      expect(load.findings).toEqual([]);
      for (const [lane, before] of load.before.entries()) {
        const values = valuesAt(buffer, lane).map((value, i) => loaded(value, widths[i], kind, register));
        expect(channelsIn(load.after(lane)), rest).toEqual(times(channels, (i) => values[i] ?? 0));
        // With ECC, a load clears the rest of its last register.
        const kept = gpu === 'gfx90a' ? before.map((word, i) => (i < size ? 0 : word)) : before;
        expect((join(load.after(lane), 32) ^ join(kept, 32)) >> BigInt(channels * step)).toBe(0n);
      }

      const old = buffer.slice();
      const store = await access(gpu, `tbuffer_store${rest}`, {
        buffer,
        registers: () => someRegister(kind, register),
      });
      const isReadOnly = /SCALED|OGL/.test(kind);
      expect(store.findings.map(({ rule }) => rule)).toEqual(isReadOnly ? ['unsupported-instruction'] : []);
      for (const [lane, before] of isReadOnly ? [] : store.before.entries()) {
        const values = channelsIn(before);
        const filler = gpu === 'gfx1200' ? values[0] : 0;
        expect(valuesAt(buffer, lane), `${rest} of ${values}`).toEqual(
          widths.map((width, i) => written(values[i] ?? filler, width, kind)),
        );
        expect((bitsAt(buffer, lane) ^ bitsAt(old, lane)) >> BigInt(sumOf(widths))).toBe(0n);
      }
    }
  });

  /** Four unsigned words, and four bytes that are normalized. */
  const [words, bytes] = gpu === 'gfx1030' ? [75, 56] : /^gfx1/.test(gpu) ? [61, 42] : [4 | (14 << 3), 10 << 3];

  test('a descriptor gives the format and selects the channels, and an element is in range whole or not at all', async () => {
    const buffer = someBuffer();
    const load = (last) => access(gpu, 'buffer_load_format_xyzw v[4:7], @ offen', { last, buffer, records: 44 });
    const { after } = await load(lastWord(gpu, [7, 1, 4, 0], words));
    expect(times(3, after)).toEqual([
      [buffer[3], 1, buffer[0], 0],
      [buffer[7], 1, buffer[4], 0],
      [0, 1, 0, 0],
    ]);
    const floats = await load(lastWord(gpu, [5, 1, 0, 0], bytes));
    expect(floats.after(0)).toEqual([((buffer[0] >> 8) & 255) / 255, 1, 0, 0].map(bitsOfSingle));
    expect((await load(0)).after(0)).toEqual([0, 0, 0, 0]);

    const old = buffer.slice();
    const options = { last: lastWord(gpu, [5, 6, 7, 4], words), buffer, records: 28, registers: (i) => i + 1 };
    await access(gpu, 'buffer_store_format_xyzw v[4:7], @ offen', options);
    expect([...buffer]).toEqual([4, 1, 2, 3, ...old.subarray(4)]);
  });

  test('an access outside the buffer, or of a component that the format lacks, is a finding', async () => {
    const rulesOf = async (line, buffer) => (await access(gpu, line, { buffer })).findings.map(({ rule }) => rule);
    expect(await rulesOf('buffer_store_format_x v4, @ offen', new Uint32Array(9))).toEqual(['out-of-bounds']);
    expect(await rulesOf('buffer_load_format_xy v[4:5], @ offen', someBuffer())).toEqual(['unsupported-instruction']);
  });
});

test.each(['gfx900', 'gfx1100'])('%s moves the high half of a register', async (gpu) => {
  const buffer = new Uint32Array(256).fill(bitsOfSingle(1.5));
  const { after } = await access(gpu, 'buffer_load_format_d16_hi_x v4, @ offen', {
    buffer,
    registers: () => 0xc0001234,
  });
  expect(after(9)[0]).toBe(0x3e001234);
  await access(gpu, 'buffer_store_format_d16_hi_x v4, @ offen', { buffer, registers: () => 0xc0001234 });
  expect(buffer[36]).toBe(bitsOfSingle(-2));
});

test('a typed load may go straight to LDS', async () => {
  const buffer = someBuffer();
  const line = `s_mov_b32 m0, 64\nbuffer_load_format_x @ offen lds\ns_waitcnt 0
    v_lshlrev_b32 v2, 2, v0\nds_read_b32 v3, v2 offset:64`;
  const { v3 } = await access('gfx900', line, { buffer, last: lastWord('gfx900', [4], 4 | (1 << 3)), outputs: ['v3'] });
  expect([...v3]).toEqual(times(64, (lane) => buffer[4 * lane] & 255));
});
