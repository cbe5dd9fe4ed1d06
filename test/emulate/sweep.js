// Runs many instructions on many operands in one kernel, and compares each result with a reference.
import { expect } from 'vitest';
import { InstructionSet } from '../../src/isa/instruction-set.js';
import { findProcessor } from '../../src/target/processors.js';
import { instructionsOf, randomSource } from '../codec/random-words.js';
import { lanesOf, runWave } from './harness.js';

/** `WAVESMITH_TEST_SEED=2 npx vitest run test/emulate` tries other operands. */
export function seeded(seed) {
  const next = randomSource(seed + 1000 * Number(process.env.WAVESMITH_TEST_SEED ?? 0));
  const word = () => next() >>> 0;
  const below = (count) => (word() >>> 4) % count;
  return {
    word,
    below,
    between: (least, most) => least + below(most - least + 1),
    pick: (choices) => choices[below(choices.length)],
    bits: (width) => BigInt.asUintN(width, (BigInt(word()) << 32n) | BigInt(word())),
  };
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const hex = (value) => `0x${value.toString(16)}`;
export const isaOf = (gpu) => new InstructionSet(findProcessor(gpu.split(/[+:]/)[0]), lanesOf(gpu));
export const setMode = (mode) => `s_setreg_imm32_b32 hwreg(1, 0, 24), ${mode}`;
export const vccOf = (gpu) => (lanesOf(gpu) === 64 ? 'vcc' : 'vcc_lo');
export const registers = (file, first, size) => (size > 1 ? `${file}[${first}:${first + size - 1}]` : file + first);

/** Each GPU with the rows of its tables that `accept` takes and that no GPU before it has. */
export function newRowsOf(gpus, accept) {
  const seen = new Set();
  return gpus.map((gpu) => {
    const rows = instructionsOf(isaOf(gpu)).filter((row) => accept(row) && !seen.has(`${row.name} ${row.op}`));
    for (const { name, op } of rows) seen.add(`${name} ${op}`);
    return [gpu, rows];
  });
}

/** The text of a row, on the registers of `sweep`. `literal` is for an operand that can be nothing else. */
export function lineOf(gpu, { name, encoding, results, sources, traits }, literal = undefined) {
  const file = encoding.startsWith('SOP') ? 's' : 'v';
  const half = traits.has('true16-only') ? '.l' : '';
  const operand = ({ type, size }, first) =>
    type === 'mask' ? vccOf(gpu) : size === 0 ? literal : registers(file, first, size) + half;
  const written = /^v_cmps?x/.test(name) && isaOf(gpu).has('cmpx-exec-only') ? [] : results;
  const operands = [...written.map((each) => operand(each, 12)), ...sources.map((each, i) => operand(each, 2 * i))];
  return `${name} ${operands.join(', ')}`;
}

/** Makes s[72:75] a raw descriptor of the harness's buffer. */
export function describeBuffer(gpu) {
  const last = gpu === 'gfx1250' ? 0 : /^gfx1\d\d\d/.test(gpu) ? 0x31016000 : 0x27000;
  return `s_mov_b64 s[72:73], s[78:79]\ns_mov_b32 s74, 0x10000000\ns_mov_b32 s75, ${last}`;
}

const SPARE_BYTES = 4096;

/** Runs a line in the lanes whose flag is set. */
export const whereFlagged = (gpu, line) =>
  `s_mov_b${lanesOf(gpu)} ${vccOf(gpu).replace('vcc', 'exec')}, ${vccOf(gpu)}\n${line}\ns_mov_b64 exec, -1`;

export const randomRows = (count, { bits }) => times(count, () => times(4, () => bits(64)));

/**
 * A row is four 64-bit BigInts: `a`, `b` and `c`, in registers 0, 2 and 4, and `old`, in 6 and in the result, 12. The
 * top bit of `old` is also in VCC, or in SCC for `scalar` lines. Gives a function of a line's and a row's numbers,
 * which gives the result and that flag afterwards. `setup` runs first. The lines find their lane's number in v243, and
 * some spare memory at s[70:71].
 */
export async function sweep(gpu, lines, rows, { scalar = false, setup = '', ...options } = {}) {
  const [step, vcc] = [scalar ? 1 : lanesOf(gpu), vccOf(gpu)];
  const count = Math.ceil(rows.length / step) * step;
  const start = (line) => count * (32 + 12 * line);
  const spare = 256 * Math.ceil(start(lines.length) / 256);
  const buffer = new DataView(new ArrayBuffer(spare + SPARE_BYTES));
  for (const [i, value] of rows.flat().entries()) buffer.setBigUint64(8 * i, value, true);
  const [before, after] = scalar
    ? [
        's_mov_b64 s[12:13], s[6:7]\ns_cmp_lt_i32 s7, 0',
        's_cselect_b32 s14, 1, 0\ns_mov_b64 exec, 1\nv_mov_b32 v12, s12\nv_mov_b32 v13, s13\nv_mov_b32 v14, s14',
      ]
    : [`v_mov_b32 v12, v6\nv_mov_b32 v13, v7\nv_cmp_gt_i32 ${vcc}, 0, v7`, `v_cndmask_b32_e64 v14, 0, 1, ${vcc}`];
  const store = (i) => `s_mov_b32 s76, ${start(i)}\nbuffer_store_dwordx3 v[12:14], v241, s[72:75], s76 offen`;
  const body = `${describeBuffer(gpu)}
    s_add_u32 s70, s78, ${spare}
    s_addc_u32 s71, s79, 0
    s_mov_b32 s77, 0
    s_mov_b64 exec, ${scalar ? 1 : -1}
    v_lshrrev_b32 v243, 2, v251
    ${setup}
  again:
    v_mad_u32_u24 v242, s77, 1, v243
    v_mul_u32_u24 v240, 32, v242
    v_mul_u32_u24 v241, 12, v242
    s_mov_b32 s76, 0
    buffer_load_dwordx4 v[0:3], v240, s[72:75], s76 offen
    buffer_load_dwordx4 v[4:7], v240, s[72:75], s76 offen offset:16
    ${times(8, (i) => `v_readfirstlane_b32 s${i}, v${i}`).join('\n')}
    ${lines.map((line, i) => [before, line, after, store(i)].join('\n')).join('\n')}
    s_add_u32 s77, s77, ${step}
    s_cmp_lt_u32 s77, ${count}
    s_cbranch_scc1 again`;
  const { findings } = await runWave(gpu, body, { buffer: new Uint8Array(buffer.buffer), ...options });
  expect(findings).toEqual([]);
  return (line, row) => {
    const at = start(line) + 12 * row;
    return [buffer.getBigUint64(at, true), buffer.getUint32(at + 8, true) === 1];
  };
}

/**
 * A case is a line, the width of its result, and a function of a row's `a`, `b`, `c`, `old`, flag and number. That
 * gives the result, or a test of it, or either in an array with the new flag. A width of 16 leaves the other half open.
 */
export async function expectCases(gpu, cases, rows, options = undefined) {
  const lines = cases.map(([line]) => line);
  const resultOf = await sweep(gpu, lines, rows, options);
  const wrong = cases.flatMap(([line, width, reference], i) => {
    const unwritten = BigInt(width === 16 ? 32 : width);
    for (const [j, row] of rows.entries()) {
      const [old, oldFlag] = [row[3], row[3] >> 63n === 1n];
      const given = reference(row[0], row[1], row[2], old, oldFlag, j);
      const [wanted, wantedFlag] = Array.isArray(given) ? given : [given, oldFlag];
      const [bits, flag] = resultOf(i, j);
      const value = BigInt.asUintN(width, bits);
      const isRight = typeof wanted === 'function' ? wanted(value) : value === BigInt.asUintN(width, wanted);
      if (isRight && flag === wantedFlag && bits >> unwritten === old >> unwritten) continue;
      const expected = typeof wanted === 'function' ? wanted.name : hex(BigInt.asUintN(width, wanted));
      return `${line} of ${row.map(hex).join(' ')} gives ${hex(bits)} ${flag}, not ${expected} ${wantedFlag}`;
    }
    return [];
  });
  expect(cases.length).toBeGreaterThan(0);
  expect(wrong).toEqual([]);
}
