import { expect, test } from 'vitest';
import { lanesOf } from '../harness.js';
import { integerReference, join } from '../integer-reference.js';
import { expectCases, hex, isaOf, lineOf, newRowsOf, registers, seeded, times, vccOf } from '../sweep.js';

const GPUS = ['gfx700', 'gfx803', 'gfx950', 'gfx1030', 'gfx1100', 'gfx1201', 'gfx1250'];

/** Floats, moves between lanes and registers, and the wave's own state have their own tests. */
const ELSEWHERE = new RegExp(
  `_b?f(16|32|64)|[fb]p?[468](_|$)|lane|movrel|swap|accvgpr|mbcnt|bitop|v_pk_mov|v_perm_pk|pc_i64|rfe|call|branch|subvector
  |mfma|gpr_idx|vskip|[gs]etreg|sendmsg|barrier|wait|sleep|alloc|cycles|version|nop|illegal|clrexcp|pipeflush|screen`.replace(
    /\s/g,
    '',
  ),
);

const onUnit =
  (...encodings) =>
  ({ encoding, op }) =>
    encodings.includes(encoding) && !ELSEWHERE.test(op);

function operandRows(count, seed) {
  const { pick, below, bits, between } = seeded(seed);
  const edge = (width) => BigInt(pick([-2, -1, 0, 0, 1])) + BigInt(pick([0, 1, 1, -1])) * 2n ** BigInt(below(width));
  const limit = (width) => BigInt(between(-1, 1)) + pick([0n, 2n ** BigInt(width - 1)]);
  const fields = (width, make) => () =>
    join(
      width,
      times(64 / width, () => make(width)),
    );
  const kinds = [
    () => bits(64),
    fields(8, () => BigInt(below(16))),
    fields(16, () => BigInt(below(70))),
    ...[8, 16, 32, 64].map((width) => fields(width, limit)),
    ...[16, 32, 64].map((width) => fields(width, edge)),
  ];
  return times(count, () => {
    const row = times(4, () => pick(kinds)());
    // Comparisons and carries turn on operands that are equal, in whole or in part.
    row[1] = pick([row[1], row[1], row[1], row[0], row[0] ^ (1n << BigInt(below(64))), BigInt.asUintN(64, ~row[0])]);
    return row;
  });
}

function referenceOf(op, settings) {
  const reference = integerReference(op, settings);
  expect(reference, `the reference of ${op}`).toBeDefined();
  return reference;
}

const widthOf = ({ results: [result] }) =>
  !result || result.type === 'mask' ? 0 : result.type === 'i16' ? 16 : Math.min(32 * result.size, 64);

function vectorCases(gpu, row) {
  const { op, traits, encoding } = row;
  const [line, width, vcc] = [lineOf(gpu, row), widthOf(row), vccOf(gpu)];
  if (op.startsWith('v_cmpx')) {
    const copy = `s_mov_b${lanesOf(gpu)} ${vcc}, ${vcc.replace('vcc', 'exec')}\ns_mov_b64 exec, -1`;
    return [[`${line}\n${copy}`, width, referenceOf(op)]];
  }
  const clamps = (traits.has('clamp') || encoding === 'VOP3P') && isaOf(gpu).has('int-clamp');
  const signs = op.includes('_iu') ? { uu: '', iu: 'neg_lo:[1,0,0]', ui: 'neg_lo:[0,1,0]', ii: 'neg_lo:[1,1,0]' } : {};
  return Object.entries({ uu: '', ...signs }).flatMap(([name, modifier]) =>
    (clamps ? [false, true] : [false]).flatMap((clamp) => {
      const [text, reference] = [
        `${line} ${modifier} ${clamp ? 'clamp' : ''}`,
        referenceOf(op, { clamp, signs: name }),
      ];
      if (row.results[0].size < 4) return [[text, width, reference]];
      const upper = [`${text}\nv_mov_b32 v12, v14\nv_mov_b32 v13, v15`, 64, (...all) => reference(...all) >> 64n];
      return [[text, width, reference], upper];
    }),
  );
}

test.each(newRowsOf(GPUS, onUnit('VOP1', 'VOP2', 'VOP3', 'VOP3P', 'VOPC')))('vector integers on %s', (gpu, rows) =>
  expectCases(
    gpu,
    rows.flatMap((row) => vectorCases(gpu, row)),
    operandRows(384, 1),
  ),
);

function scalarCases(gpu, row) {
  const { op, encoding, sources } = row;
  const [width, reference] = [widthOf(row), referenceOf(op, { tieSetsScc: /gfx9[45]|gfx115|gfx12/.test(gpu) })];
  if (encoding === 'SOPK') {
    return [0n, 1n, 0x7fffn, 0x8000n, 0xffffn].map((bits) => {
      const value = sources.at(-1).type === 'u16' ? bits : BigInt.asIntN(16, bits);
      const withConstant = (a, _, ...others) =>
        sources.length === 2 ? reference(a, value, ...others) : reference(value, 0n, ...others);
      return [lineOf(gpu, row, hex(bits)), width, withConstant];
    });
  }
  if (!op.includes('exec')) return [[lineOf(gpu, row), width, reference]];
  const line = `s_mov_b64 exec, s[2:3]\n${lineOf(gpu, row)}`;
  const saved = (...all) => (op.includes('save') ? [all[1], reference(...all)[1]] : reference(...all));
  const copy = `s_mov_b${width} ${registers('s', 12, width / 32)}, ${width === 64 ? 'exec' : 'exec_lo'}`;
  return [
    [line, width, saved],
    [`${line}\n${copy}`, width, reference],
  ];
}

test.each(newRowsOf(GPUS, onUnit('SOP1', 'SOP2', 'SOPC', 'SOPK')).filter(([, rows]) => rows.length > 0))(
  'scalar integers on %s',
  (gpu, rows) =>
    expectCases(
      gpu,
      rows.flatMap((row) => scalarCases(gpu, row)),
      operandRows(256, 2),
      { scalar: true },
    ),
);

test.each(['gfx90a', 'gfx942', 'gfx1100', 'gfx1151', 'gfx1201'])(
  'a tie in s_max on %s sets SCC as its manual says',
  (gpu) => expectCases(gpu, scalarCases(gpu, isaOf(gpu).find('s_max_i32')), operandRows(64, 3), { scalar: true }),
);

test('every truth table', () => {
  const lookUp = (table) => (a, b, c) =>
    times(8, (at) => at)
      .filter((at) => (table >> at) & 1)
      .reduce((all, at) => all | ((at & 4 ? a : ~a) & (at & 2 ? b : ~b) & (at & 1 ? c : ~c)), 0n);
  const cases = times(256, (table) => {
    const width = table % 5 ? 32 : 16;
    return [`v_bitop3_b${width} v12, v0, v2, v4 bitop3:${table}`, width, lookUp(table)];
  });
  return expectCases('gfx950', cases, operandRows(64, 4));
});

// The translator folds constants, and takes other instructions for values that are the same in every lane.
test('operands that are constants or scalars give the results that vectors give', () => {
  const { pick } = seeded(5);
  const [[gpu, rows]] = newRowsOf(['gfx1201'], onUnit('VOP1', 'VOP2', 'VOP3', 'VOPC'));
  const CONSTANTS = [0n, 0n, 1n, -1n, -1n, 16n, 31n, 32n, 33n, 63n, 64n, -16n];
  const variant = (row) => {
    const scalar = pick([0, 1, 2, 3]);
    const chosen = times(3, (at) => (at === scalar ? 's' : pick(['v', pick(CONSTANTS)])));
    const line = lineOf(gpu, row).replace(/(?<= )v(\[?([024])(:\d\])?)(?=,|$)/g, (_, rest, first) => {
      const each = chosen[first / 2];
      return typeof each === 'string' ? each + rest : each;
    });
    return [line, widthOf(row), chosen, referenceOf(row.op)];
  };
  const operands = operandRows(32, 6);
  const value = (choice, at, own) => (choice === 's' ? operands[0][at] : choice === 'v' ? own : (choice ?? own));
  const cases = rows
    .filter(({ op }) => !/cmpx|mqsad_u32|mov_b16/.test(op))
    .flatMap((row) => times(6, () => variant(row)))
    .map(([line, width, chosen, reference]) => [
      line,
      width,
      (...all) => reference(...all.map((own, at) => value(chosen[at], at, own))),
    ]);
  return expectCases(gpu, cases, operands);
});
