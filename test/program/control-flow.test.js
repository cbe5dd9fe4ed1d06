import { expect, test } from 'vitest';
import { ElfFile } from '../../src/elf/file.js';
import { NONE } from '../../src/graph/adjacency.js';
import { LoopForest } from '../../src/graph/loops.js';
import { ControlFlow } from '../../src/program/flow/control-flow.js';
import { Image } from '../../src/program/image.js';
import { findKernels } from '../../src/program/kernels.js';
import { assembled, call, kernel } from '../check/harness.js';

function traced(code, mcpu = 'gfx900') {
  const image = new Image(new ElfFile('in.o', assembled(kernel(code), { mcpu }).object));
  const kernels = findKernels(image);
  const flow = new ControlFlow(image, kernels);
  const routine = flow.trace(kernels[0].entry, kernels[0].header.wavefrontSize);
  const opsOf = ({ start, end }) => flow.instructions.slice(start, end).map(({ instruction }) => instruction.op);
  return { flow, routine, opsOf };
}

test('blocks know where they branch to and what they fall into, and data between them is not decoded', () => {
  const { routine, opsOf } = traced(`s_mov_b32 s0, 4; again: s_sub_u32 s0, s0, 1; s_cbranch_scc0 again;
    s_branch done; .long 0x7e000280; done: s_endpgm`);
  const { blocks, graph } = routine;
  expect(blocks.map((block) => [opsOf(block), block.target, block.next])).toEqual([
    [['s_mov_b32'], NONE, 1],
    [['s_sub_co_u32', 's_cbranch_scc0'], 1, 2],
    [['s_branch'], 3, NONE],
    [['s_endpgm'], NONE, NONE],
  ]);
  expect([...graph.predecessors.of(1)]).toEqual([0, 1]);
  expect(new LoopForest(graph).loops.map(({ header }) => header)).toEqual([1]);
});

test('equal words share a value, and each instruction keeps its address', () => {
  const { flow, routine } = traced('v_mov_b32 v0, 0x1234; v_mov_b32 v0, 0x1235; v_mov_b32 v0, 0x1234; s_endpgm');
  const [first, second, third] = flow.instructions;
  expect(third).toBe(first);
  expect([first, second].map(({ instruction }) => instruction.uses[0].value)).toEqual([0x1234, 0x1235]);
  expect(flow.addresses.map((address) => address - routine.entry)).toEqual([0, 8, 16, 24]);
});

test('a kernel is traced with what it calls, and the other functions only on request', () => {
  const define = (name) => `.type ${name},@function; ${name}: s_setpc_b64 s[6:7]`;
  const { flow, routine } = traced(`${call('f')}; s_endpgm; ${define('f')}; ${define('unused')}`);
  const [[index, callee]] = routine.calls;
  expect([index, callee.name, callee.blocks[0].returns]).toEqual([3, 'f', true]);
  expect(flow.routineOf(flow.instructions.length - 1)).toBe(callee);
  expect(flow.traceAll().map(({ name }) => name)).toEqual(['f', 'k', 'unused']);
});

const PC = 's_getpc_b64 s[4:5]; pc:';
const JUMP = 's_setpc_b64 s[4:5]';

test.each([
  ['a literal', 'gfx900', `${PC} s_add_u32 s4, s4, far-pc; s_addc_u32 s5, s5, 0; ${JUMP}`],
  ['a register', 'gfx900', `${PC} s_add_i32 s6, far-pc-4, 4; s_add_u32 s4, s4, s6; s_addc_u32 s5, s5, 0; ${JUMP}`],
  ['a subtraction', 'gfx900', `${PC} s_mov_b32 s6, pc-far; s_sub_u32 s4, s4, s6; ${JUMP}`],
  ['a magnitude', 'gfx900', `${PC} s_abs_i32 s6, pc-far; s_add_u32 s4, s4, s6; ${JUMP}`],
  [
    'a copy in another block',
    'gfx900',
    `${PC} s_add_u32 s4, s4, far-pc; s_branch x; x: s_mov_b64 s[6:7], s[4:5]; s_setpc_b64 s[6:7]`,
  ],
  ['a 64-bit addition', 'gfx1250', `${PC} s_add_nc_u64 s[4:5], s[4:5], far-pc; ${JUMP}`],
  ['an addition to the program counter', 'gfx1250', 's_add_pc_i64 far-pc; pc:'],
])('a jump by way of %s is followed', (_, mcpu, code) => {
  const { routine, opsOf } = traced(`${code}; .fill 100, 4, 0; far: s_endpgm`, mcpu);
  expect(opsOf(routine.blocks[routine.blocks.at(-2).target])).toEqual(['s_endpgm']);
});

test('an address that is overwritten is forgotten', () => {
  const { routine } = traced(`${PC} s_add_u32 s4, s4, far-pc; v_readfirstlane_b32 s4, v0; ${JUMP}; far: s_endpgm`);
  expect(routine.blocks).toMatchObject([{ target: NONE, returns: true }]);
});
