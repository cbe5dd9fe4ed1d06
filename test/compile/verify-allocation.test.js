// Hand-written code with right and wrong assignments. The random modules show that real allocations pass.
import { expect, test } from 'vitest';
import { Inst, MachineFunction, Mark, NO_MODIFIERS, wordConstant } from '../../src/compile/machine/code.js';
import { COPY, operationOf, UNDEFINE } from '../../src/compile/machine/operations.js';
import { verifyAllocation } from '../../src/compile/verify/allocation.js';
import { Original } from '../../src/compile/verify/steps.js';
import { Code } from '../../src/isa/registers.js';
import { isaOf } from '../emulate/sweep.js';

const isa = isaOf('gfx942');
const PSEUDO = { copy: COPY, undefine: UNDEFINE };
const MARKS = {
  s_swap_pc_i64: Mark.Call,
  v_mad_co_u64_u32: Mark.EarlyClobber,
  v_mfma_f32_4x4x1_16b_f32: Mark.AllLanes,
};

/**
 * A block is a list of `op results <- sources`. A register is its file and a letter, and a number is a constant, or the
 * offset of an access. A line with `+` is added by allocation, one with `-` is dropped, and `a>b` is an operand that it
 * changes. `assignment` gives each register its number.
 */
function verify(blocks, assignment, connect = () => {}) {
  const func = new MachineFunction(undefined, isa);
  const registers = new Map(Object.keys(assignment).map((name) => [name, func.addRegister(name[0], 1)]));
  const operandsOf = (text, side) =>
    (text.match(/\S+/g) ?? []).map((word) => registers.get(word.split('>').at(side)) ?? wordConstant(Number(word)));
  const lines = blocks.map((block) =>
    block.map((line) => {
      const [, change, op, defs, uses] = /^([+-]?)(\w+)(.*)<-(.*)/.exec(line);
      const modifiers = op.startsWith('scratch') ? { offset: Number(/\d*$/.exec(uses)[0]) } : NO_MODIFIERS;
      const inst = new Inst(PSEUDO[op] ?? operationOf(op, isa), [], [], modifiers, undefined);
      inst.marks = MARKS[op] ?? Mark.None;
      return {
        change,
        at: (side) => Object.assign(inst, { defs: operandsOf(defs, side), uses: operandsOf(uses, side) }),
      };
    }),
  );
  const fill = (without, side) => {
    for (const block of func.blocks)
      block.insts = lines[block.index].filter(({ change }) => change !== without).map(({ at }) => at(side));
  };
  connect(blocks.map(() => func.addBlock(0)));
  fill('+', 0);
  const original = new Original(func);
  fill('-', -1);
  func.frame.bytes = 8;
  const codes = new Map(
    [...registers].map(([name, { index }]) => [index, assignment[name] + (name[0] === 'v' ? Code.Vgpr : 0)]),
  );
  verifyAllocation(func, original, (word) => codes.get(word));
}

const define = (name) => `${name[0]}_not_b32 ${name} <- 1`;
const use = (name) => `${name[0] === 's' ? 's_cmp_eq_u32' : 'ds_store_b32'} <- ${name} ${name}`;

function link(from, to, kinds = ['wave', 'lane']) {
  for (const kind of kinds) to[`${kind}Predecessors`].push(from);
}

test('two values may share a register only if one is dead, or a copy of the other', () => {
  const overlapping = [[define('va'), define('vb'), use('va'), use('vb')]];
  verify(overlapping, { va: 0, vb: 1 });
  expect(() => verify(overlapping, { va: 0, vb: 0 })).toThrow('which v_not_b32 defines, is overwritten');
  verify([[define('va'), use('va'), define('vb'), use('vb')]], { va: 0, vb: 0 });
  verify([[define('va'), 'copy vb <- va', use('va'), use('vb')]], { va: 0, vb: 0 });
  const changed = [[define('va'), 'copy vb <- va', 'copy vb <- 5', use('va'), use('vb')]];
  expect(() => verify(changed, { va: 0, vb: 0 })).toThrow('is not in the constant 5');
});

test('a value must last round a loop, unless it is undefined', () => {
  const loop = ([entry, body]) => [link(entry, body), link(body, body)];
  const body = [use('sa'), define('sb'), use('sb')];
  verify([[define('sa')], body], { sa: 0, sb: 1 }, loop);
  expect(() => verify([[define('sa')], body], { sa: 0, sb: 0 }, loop)).toThrow('is overwritten');
  verify([[define('sa'), 'undefine sa <-'], body], { sa: 0, sb: 0 }, loop);
});

/** Some lanes run the second block while the others wait at the third. */
function fork([entry, first, second]) {
  link(entry, first);
  link(entry, second, ['lane']);
  link(first, second, ['wave']);
  first.waiting = [second];
}

test('the other arm of a divergent branch may reuse a VGPR, but not an SGPR, nor in all lanes', () => {
  const arms = (a, b, made = define(b)) => [[define(a)], [made, use(b)], [use(a)]];
  verify(arms('va', 'vb'), { va: 0, vb: 0 }, fork);
  expect(() => verify(arms('sa', 'sb'), { sa: 0, sb: 0 }, fork)).toThrow('is overwritten');
  const everywhere = arms('va', 'vb', 'v_mfma_f32_4x4x1_16b_f32 vb <- 0');
  verify(everywhere, { va: 0, vb: 1 }, fork);
  expect(() => verify(everywhere, { va: 0, vb: 0 }, fork)).toThrow('overwrites v0 in lanes that wait');
});

test.each(['va', 'sa'])('%s lasts over a call only where the callee keeps it', (name) => {
  const code = [[define(name), 's_swap_pc_i64 <-', use(name)]];
  verify(code, { [name]: 56 - (name === 'sa' ? 8 : 0) });
  expect(() => verify(code, { [name]: 8 })).toThrow('is overwritten');
});

test('an early clobber shares no register with a source, and tied operands share theirs', () => {
  const early = [[define('va'), 'v_mad_co_u64_u32 vb <- va', use('vb')]];
  verify(early, { va: 0, vb: 1 });
  expect(() => verify(early, { va: 0, vb: 0 })).toThrow('writes v0 before it has read it');
  const tied = [[define('va'), 'v_fmac_f32 va>vb <- va', use('va>vb')]];
  verify(tied, { va: 0, vb: 0 });
  expect(() => verify(tied, { va: 0, vb: 1 })).toThrow('has its tied operands apart');
});

test('a value is followed through scratch, and through a copy that a reload stands for', () => {
  const spilled = (second, reloaded) => [
    [
      define('va'),
      '+scratch_store_b32 <- va 0',
      define('vb'),
      `+scratch_store_b32 <- vb ${second}`,
      '-copy vc <- va',
      `+scratch_load_b32 vc <- ${reloaded}`,
      use('vc'),
    ],
  ];
  const assignment = { va: 0, vb: 0, vc: 0 };
  verify(spilled(4, 0), assignment);
  expect(() => verify(spilled(0, 0), assignment)).toThrow('is overwritten');
  expect(() => verify(spilled(4, 4), assignment)).toThrow('is overwritten');
  expect(() => verify(spilled(8, 0), assignment)).toThrow('byte 8 of the frame, which is not for spills');
});

test('a value is followed through the lane of a VGPR, which nothing else may write', () => {
  const spilled = (lane) => [
    [define('sa'), '+v_writelane_b32 vk <- sa 3', define('va'), `+v_readlane_b32 sb <- vk ${lane}`, use('sa>sb')],
  ];
  const assignment = { sa: 0, sb: 1, vk: 0, va: 1 };
  verify(spilled(3), assignment);
  expect(() => verify(spilled(2), assignment)).toThrow('is not in a lane of v0');
  expect(() => verify(spilled(3), { ...assignment, va: 0 })).toThrow('is overwritten');
});
