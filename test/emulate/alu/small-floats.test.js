import { describe, expect, test } from 'vitest';
import { pick, randomSource } from '../../codec/random-words.js';
import { lanesOf, runWave } from '../harness.js';
import { bitsOfSingle, decode, FORMATS, join, round, split } from '../small-formats.js';

const random = randomSource(8);
const word = () => random() >>> 0;
const below = (limit) => (random() >>> 8) % limit;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const WIDE = ['f32', 'f16', 'bf16'];
const EIGHT = ['fp8', 'bf8'];
const SIX = ['fp6', 'bf6'];

const formatOn = (gpu, name) => FORMATS[gpu === 'gfx942' ? `${name}Fnuz` : name];
const scaleOf = (exponent) => (exponent === 255 ? Number.NaN : 2 ** (exponent - 127));
const someExponent = () => (below(4) ? 120 + below(15) : pick(random, [0, 1, 254, 255, below(256)]));
const nextRandom = (seed) => ((seed << 1) ^ (seed >>> 31 ? 197 : 0)) >>> 0;

/**
 * Runs `line`, in which `$0` is the result and `$1` on are the sources. Each operand is its size in bits and a function
 * that gives a lane's value as a BigInt. Gives for each lane the result and then all the operands' first values.
 */
async function runOn(gpu, line, operands, saturates = false) {
  const names = operands.map(([bits], i) => times(Math.ceil(bits / 32), (k) => `v${2 + 40 * i + k}`));
  const values = times(lanesOf(gpu), (lane) => operands.map(([, make]) => make(lane)));
  const inputs = Object.fromEntries(
    names.flatMap((each, i) => each.map((name, k) => [name, (lane) => split(values[lane][i], 32, k + 1)[k]])),
  );
  const range = ([first, ...others]) => (others.length ? `v[${first.slice(1)}:${others.at(-1).slice(1)}]` : first);
  const text = line.replace(/\$(\d)/g, (_, i) => range(names[i]));
  const result = await runWave(gpu, text, {
    inputs,
    outputs: names[0],
    settings: { fp16_overflow: Number(saturates) },
  });
  expect(result.findings).toEqual([]);
  const wordsIn = (lane) => names[0].map((name) => result[name][lane]);
  return values.map((each, lane) => [join(wordsIn(lane), 32), ...each]);
}

const anyBits = (bits) => [bits, () => join(times(Math.ceil(bits / 32), word), 32)];
const valuesIn = (format, bits, count) => split(bits, format.width, count).map((code) => decode(format, code));
const exponentIn = (single) => Number(single >> 23n) & 255;
const singleWith = (exponent) => BigInt(((word() & 0x807fffff) | (exponent << 23)) >>> 0);

/** The bits of a wide value at or near a place where `small` rounds differently. */
function hardValue(wide, small, scale) {
  const [code, sign] = [below(small.sizes.length - 1), pick(random, [1, -1])];
  const part = pick(random, [0, 0.5, 0.5, word() / 2 ** 32]);
  const size = (small.sizes[code] * (1 - part) + small.sizes[code + 1] * part) * scale;
  const special = pick(random, [0, Number.POSITIVE_INFINITY, small.greatest * scale, small.sizes.at(-1) * scale]);
  const value = sign * (below(8) ? size : special);
  if (below(8) === 0 || Number.isNaN(value)) return word() >>> (32 - wide.width);
  const single = bitsOfSingle(value);
  if (wide.width === 32) return (single + pick(random, [0, 0, 1, -1])) >>> 0;
  const rounded = wide.sizes.indexOf(Math.abs(round(wide, value, { saturates: true })));
  return rounded | (sign < 0 ? 0x8000 : 0);
}

/** `parts` pairs each modifier with the bit at which the result then goes. */
async function checkNarrowing(gpu, name, { parts = [['', 0]], format, modifier = '' } = {}) {
  const [, isScaled, isStochastic, twice, packed, digits, smallName, wideName] =
    /^v_cvt_(scalef32_)?(sr_)?(2x)?(pk(\d*)_)?(\w+)_(\w+)$/.exec(name);
  const [small, wide] = [format ?? formatOn(gpu, smallName), FORMATS[wideName]];
  const count = (packed ? Number(digits || 2) : 1) * (twice ? 2 : 1);
  const inputs = twice || (count === 2 && wideName === 'f32' && !isStochastic) ? 2 : 1;
  const width = count * small.width;
  const usedBits = wide.fractionBits - small.fractionBits;
  for (const [[part, offset], saturates] of parts.flatMap((each) => [false, true].map((flag) => [each, flag]))) {
    const exponents = times(64, () => (isScaled ? someExponent() : 127));
    const values = (lane) => times(count / inputs, () => hardValue(wide, small, scaleOf(exponents[lane])));
    const sources = [
      ...times(inputs, () => [(count / inputs) * wide.width, (lane) => join(values(lane), wide.width)]),
      ...(isStochastic ? [[32, () => BigInt(pick(random, [word(), word(), 0, 2 ** 31, 2 ** 32 - 1]))]] : []),
      ...(isScaled ? [[32, (lane) => singleWith(exponents[lane])]] : []),
    ];
    const line = `${name} $0, ${sources.map((_, i) => `$${i + 1}`).join(', ')} ${part} ${modifier}`;
    const lanes = await runOn(gpu, line, [anyBits(width), ...sources], saturates);
    for (const [lane, [result, old, ...given]] of lanes.entries()) {
      const lists = given.slice(0, inputs).map((bits) => valuesIn(wide, bits, count / inputs));
      const seeds = [Number(given[inputs] ?? 0)];
      while (seeds.length < count) seeds.push(nextRandom(seeds.at(-1)));
      const halves = seeds.flatMap((seed) => [(seed & 0xffff) / 2 ** 16, (seed >>> 16) / 2 ** 16]);
      const fractions = gpu === 'gfx1250' && count > 1 ? halves : seeds.map((seed) => seed / 2 ** 32);
      const found = valuesIn(small, result >> BigInt(offset), count);
      const wanted = times(count, (i) => {
        const value = lists[i % inputs][Math.floor(i / inputs)];
        const scaled = value / scaleOf(exponents[lane]);
        if (Number.isNaN(scaled) && small.specials === 'none') return Math.sign(found[i]) * small.greatest;
        if (!Number.isFinite(value) && saturates && isScaled && gpu === 'gfx1250' && small.width === 8)
          return Number.NaN;
        if (!Number.isFinite(value) && gpu.startsWith('gfx120')) return round(small, value);
        const fraction = Math.floor(fractions[i] * 2 ** usedBits) / 2 ** usedBits;
        return round(small, scaled, { saturates, random: isStochastic ? fraction : undefined });
      });
      expect(found, `${line} of ${lists} / ${scaleOf(exponents[lane])}`).toEqual(wanted);
      expect((result ^ old) & ~((2n ** BigInt(width) - 1n) << BigInt(offset)), line).toBe(0n);
    }
  }
}

/** As wide results round: a true infinity stays one. */
const roundWide = (wide, value, options) => (Number.isFinite(value) ? round(wide, value, options) : value);

/** `parts` pairs each modifier with the bit at which the source then starts, and with that of a 16-bit result. */
async function checkWidening(gpu, name, { parts = [['', 0]], format, modifier = '' } = {}) {
  const [, isScaled, packed, digits, wideName, smallName] = /^v_cvt_(scalef32_)?(pk(\d*)_)?(\w+)_(\w+)$/.exec(
    name.replace(/_(sdwa|e64)$/, ''),
  );
  const [small, wide] = [format ?? formatOn(gpu, smallName), FORMATS[wideName]];
  const count = packed ? Number(digits || 2) : 1;
  for (const [i, [part, offset, resultOffset = 0]] of [...parts, ...parts].entries()) {
    const saturates = i >= parts.length;
    const line = `${name} $0, $1${isScaled ? ', $2' : ''} ${part} ${modifier}`;
    const scales = [32, () => singleWith(isScaled ? someExponent() : 127)];
    const lanes = await runOn(
      gpu,
      line,
      [anyBits(count * wide.width), anyBits(count * small.width), scales],
      saturates,
    );
    for (const [result, old, source, scale] of lanes) {
      const values = valuesIn(small, source >> BigInt(offset), count);
      expect(valuesIn(wide, result >> BigInt(resultOffset), count), `${line} of ${values}`).toEqual(
        values.map((value) => roundWide(wide, value * scaleOf(exponentIn(scale)), { saturates })),
      );
      if (count * wide.width === 16) expect((result ^ old) & (0xffff0000n >> BigInt(resultOffset))).toBe(0n);
    }
  }
}

const BYTES = [0, 1, 2, 3];
const byteSel = BYTES.map((i) => [`byte_sel:${i}`, 8 * i]);
const resultHalves = (sources) => [0, 1].map((i) => [`op_sel:[${'0,'.repeat(sources)}${i}]`, 16 * i]);
const resultBytes = BYTES.map((i) => [`op_sel:[0,0,${i & 1},${i >> 1}]`, 8 * i]);
const sourceBytes = BYTES.map((i) => [`op_sel:[${i & 1},${i >> 1},0]`, 8 * i]);
const sourceHalves = [0, 1].map((i) => [`op_sel:[${i},0,0]`, 16 * i]);

describe('the formats', () => {
  test('the reference has the limits that the standards give', () => {
    const limits = { fp8: 448, bf8: 57344, fp8Fnuz: 240, bf8Fnuz: 57344, e5m3: 114688, fp6: 7.5, bf6: 28, fp4: 6 };
    for (const [name, limit] of Object.entries(limits)) expect(FORMATS[name].greatest).toBe(limit);
  });

  test.each([
    ['gfx942', 'fp8', 'fp8Fnuz'],
    ['gfx942', 'bf8', 'bf8Fnuz'],
    ['gfx950', 'fp8', 'fp8'],
    ['gfx1200', 'bf8', 'bf8'],
    ['gfx1250', 'fp8', 'e5m3'],
  ])('%s widens every code of %s as %s, and narrows it back', async (gpu, type, name) => {
    const clamp = name === 'e5m3' ? 'clamp' : '';
    for (let first = 0; first < 256; first += lanesOf(gpu)) {
      const body = `v_cvt_f32_${type} v2, v1 ${clamp}\nv_cvt_pk_${type}_f32 v3, v2, v2 ${clamp}`;
      const { v2, v3 } = await runWave(gpu, body, { inputs: { v1: (lane) => first + lane }, outputs: ['v2', 'v3'] });
      const wanted = times(lanesOf(gpu), (lane) => decode(FORMATS[name], first + lane));
      expect(Array.from(v2, (bits) => decode(FORMATS.f32, bits))).toEqual(wanted);
      expect(Array.from(v3, (bits) => decode(FORMATS[name], bits & 0xff))).toEqual(wanted);
    }
  });
});

describe.each(EIGHT)('conversions of %s without a scale', (type) => {
  test.each(['gfx942', 'gfx950'])('%s', async (gpu) => {
    await checkWidening(gpu, `v_cvt_f32_${type}_sdwa`, { parts: BYTES.map((i) => [`src0_sel:BYTE_${i}`, 8 * i]) });
    await checkWidening(gpu, `v_cvt_pk_f32_${type}_sdwa`, { parts: [0, 1].map((i) => [`src0_sel:WORD_${i}`, 16 * i]) });
    await checkNarrowing(gpu, `v_cvt_pk_${type}_f32`, { parts: resultHalves(2) });
    await checkNarrowing(gpu, `v_cvt_sr_${type}_f32`, { parts: resultBytes });
  });

  const halves = [0, 1].map((i) => [`op_sel:[${i},0]`, 16 * i]);

  test.each(['gfx1200', 'gfx1201+wave64', 'gfx1250'])('%s', async (gpu) => {
    await checkWidening(gpu, `v_cvt_f32_${type}_e64`, { parts: byteSel });
    await checkWidening(gpu, `v_cvt_pk_f32_${type}_e64`, { parts: halves });
    await checkNarrowing(gpu, `v_cvt_pk_${type}_f32`, { parts: resultHalves(2) });
    await checkNarrowing(gpu, `v_cvt_sr_${type}_f32`, { parts: byteSel });
  });

  test('with halves on gfx1250', async () => {
    const parts = [...byteSel, ['op_sel:[0,1] byte_sel:1', 8, 16]];
    await checkWidening('gfx1250', `v_cvt_f16_${type}_e64`, { parts });
    await checkWidening('gfx1250', `v_cvt_pk_f16_${type}`, { parts: halves });
    await checkNarrowing('gfx1250', `v_cvt_pk_${type}_f16`, { parts: resultHalves(1) });
    await checkNarrowing('gfx1250', `v_cvt_sr_${type}_f16`, { parts: byteSel });
  });
});

test('clamp chooses E5M3 on gfx1250', async () => {
  const e5m3 = { format: FORMATS.e5m3, modifier: 'clamp' };
  await checkWidening('gfx1250', 'v_cvt_f32_fp8_e64', { ...e5m3, parts: byteSel });
  await checkNarrowing('gfx1250', 'v_cvt_pk_fp8_f32', { ...e5m3, parts: resultHalves(2) });
  await checkNarrowing('gfx1250', 'v_cvt_sr_fp8_f32', { ...e5m3, parts: byteSel });
});

describe.each(WIDE)('scaled conversions of %s', (wide) => {
  test.each(EIGHT)('%s on gfx950', async (type) => {
    const pairs = resultHalves(wide === 'f32' ? 3 : 2);
    await checkNarrowing('gfx950', `v_cvt_scalef32_pk_${type}_${wide}`, { parts: pairs });
    await checkNarrowing('gfx950', `v_cvt_scalef32_sr_${type}_${wide}`, { parts: resultBytes });
    await checkWidening('gfx950', `v_cvt_scalef32_pk_${wide}_${type}`, { parts: sourceHalves });
    const parts = wide === 'f16' ? [...sourceBytes, ['op_sel:[1,0,1]', 8, 16]] : sourceBytes;
    if (wide !== 'bf16') await checkWidening('gfx950', `v_cvt_scalef32_${wide}_${type}`, { parts });
  });

  test('fp4 on gfx950', async () => {
    await checkNarrowing('gfx950', `v_cvt_scalef32_pk_fp4_${wide}`, { parts: resultBytes });
    await checkNarrowing('gfx950', `v_cvt_scalef32_sr_pk_fp4_${wide}`, { parts: resultBytes });
    await checkWidening('gfx950', `v_cvt_scalef32_pk_${wide}_fp4`, { parts: sourceBytes });
  });

  test.each(SIX)('%s on gfx950', async (type) => {
    await checkNarrowing('gfx950', `v_cvt_scalef32_${wide === 'f32' ? '2xpk16' : 'pk32'}_${type}_${wide}`);
    await checkNarrowing('gfx950', `v_cvt_scalef32_sr_pk32_${type}_${wide}`);
    await checkWidening('gfx950', `v_cvt_scalef32_pk32_${wide}_${type}`);
  });

  /** By `scale_sel`: the first lane of the scales, and the bytes of the two halves of the wave. */
  const SELECTIONS = {
    narrow: '0:01 16:01 0:23 16:23 0:02 16:02 0:13 16:13',
    eight: '0:00 16:00 0:22 16:22 0:11 16:11 0:33 16:33 0:01 0:01 16:23 16:23',
  };

  test.each([...EIGHT, ...SIX, 'fp4'])('%s on gfx1250', async (type) => {
    const [small, count] = [FORMATS[type], SIX.includes(type) ? 16 : 8];
    await checkNarrowing('gfx1250', `v_cvt_scalef32_pk${count}_${type}_${wide}`);
    await checkNarrowing('gfx1250', `v_cvt_scalef32_sr_pk${count}_${type}_${wide}`);
    for (const [choice, selection] of SELECTIONS[small.width === 8 ? 'eight' : 'narrow'].split(' ').entries()) {
      const [first, bytes] = selection.split(':');
      const line = `v_cvt_scale_pk${count}_${wide}_${type} $0, $1, $2 scale_sel:${choice}`;
      const scales = [32, () => join(times(4, someExponent), 8)];
      const lanes = await runOn('gfx1250', line, [
        anyBits(count * FORMATS[wide].width),
        anyBits(count * small.width),
        scales,
      ]);
      for (const [lane, [result, , source]] of lanes.entries()) {
        const scale = scaleOf(split(lanes[Number(first) + (lane % 16)][3], 8, 4)[bytes[lane >> 4]]);
        const wanted = valuesIn(small, source, count).map((value) => roundWide(FORMATS[wide], value * scale));
        expect(valuesIn(FORMATS[wide], result, count), line).toEqual(wanted);
      }
    }
  });
});

test('a shared scale may be in an SGPR or just computed, and a reserved choice of one is refused', async () => {
  const convert = (scale, choice) =>
    runWave(
      'gfx1250',
      `s_mov_b32 s4, 0x8180\nv_add_nc_u32 v4, 120, v0\nv_cvt_scale_pk8_f32_fp8 v[8:15], v[2:3], ${scale} scale_sel:${choice}`,
      { inputs: { v2: () => 0x38, v3: () => 0 }, outputs: ['v8'] },
    );
  expect([...(await convert('s4', 8)).v8]).toEqual(times(32, (lane) => bitsOfSingle(lane < 16 ? 2 : 4)));
  expect([...(await convert('v4', 1)).v8]).toEqual(times(32, (lane) => bitsOfSingle(2 ** (9 + (lane % 16)))));
  expect((await convert('v4', 12)).findings).toMatchObject([{ rule: 'unsupported-instruction' }]);
});

describe.each(['f16', 'bf16'])('stochastic rounding to %s', (type) => {
  const format = FORMATS[type];
  const singles = [32, () => BigInt(hardValue(FORMATS.f32, format, 1))];
  const rounded = (bits, fraction, saturates) => {
    const unit = 2 ** (format.fractionBits - 23);
    const options = { saturates, random: Math.floor(fraction / unit) * unit };
    return roundWide(format, decode(FORMATS.f32, Number(bits)), options);
  };

  test.each([false, true])('with saturation %s', async (saturates) => {
    for (const [part, offset] of resultHalves(2)) {
      const line = `v_cvt_sr_${type}_f32 $0, $1, $2 ${part}`;
      for (const [result, old, value, seed] of await runOn(
        'gfx950',
        line,
        [anyBits(32), singles, anyBits(32)],
        saturates,
      )) {
        expect(valuesIn(format, result >> BigInt(offset), 1)).toEqual([
          rounded(value, Number(seed) / 2 ** 32, saturates),
        ]);
        expect((result ^ old) & (0xffff0000n >> BigInt(offset))).toBe(0n);
      }
    }
    const line = `v_cvt_sr_pk_${type}_f32 $0, $1, $2, $3`;
    for (const [result, , ...given] of await runOn(
      'gfx1250',
      line,
      [anyBits(32), singles, singles, anyBits(32)],
      saturates,
    )) {
      const wanted = split(given[2], 16, 2).map((seed, i) => rounded(given[i], seed / 2 ** 16, saturates));
      expect(valuesIn(format, result, 2)).toEqual(wanted);
    }
  });
});

test.each(EIGHT.flatMap((a) => EIGHT.map((b) => [a, b])))('v_dot4_f32_%s_%s', async (a, b) => {
  const modifiers = { '': (x) => x, 'neg_lo:[0,0,1]': (x) => -x, 'neg_lo:[0,0,1] neg_hi:[0,0,1]': (x) => -Math.abs(x) };
  for (const [modifier, apply] of Object.entries(modifiers)) {
    const operands = [anyBits(32), anyBits(32), anyBits(32), [32, () => singleWith(120 + below(20))]];
    for (const [result, , x, y, z] of await runOn(
      'gfx1200',
      `v_dot4_f32_${a}_${b} $0, $1, $2, $3 ${modifier}`,
      operands,
    )) {
      const [xs, ys, [addend]] = [valuesIn(FORMATS[a], x, 4), valuesIn(FORMATS[b], y, 4), valuesIn(FORMATS.f32, z, 1)];
      const sum = xs.reduce((total, factor, i) => total + factor * ys[i], apply(addend));
      expect(valuesIn(FORMATS.f32, result, 1)).toEqual([Math.fround(sum)]);
    }
  }
});

test.each([
  [4, 32, 32],
  [6, 32, 64],
  [8, 64, 64],
])('v_perm_pk16_b%i_u4', async (width, highBits, lowBits) => {
  const operands = [16 * width, highBits, lowBits, 64].map(anyBits);
  for (const [result, , high, low, indices] of await runOn(
    'gfx1250',
    `v_perm_pk16_b${width}_u4 $0, $1, $2, $3`,
    operands,
  )) {
    const table = split((high << BigInt(lowBits)) | low, width, 16);
    expect(split(result, width, 16)).toEqual(split(indices, 4, 16).map((index) => table[index]));
  }
});
