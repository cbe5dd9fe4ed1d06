import { expect, test } from 'vitest';
import { assemble } from '../../../src/asm/assemble.js';
import { writeAssembly } from '../../../src/compile/output/text/write-assembly.js';
import { writeObject } from '../../../src/compile/output/write-object.js';
import { byteString } from '../../../src/core/text/text.js';
import { addressOf, branch, NOP, PRELOADING } from './code.js';
import { viewOf } from './object.js';
import { END, standIn } from './stand-in.js';

const ODD_NAMES = ['v0', 'exec', '"1a"', '"a b"', '"a\\22q"', '"\\C3\\A9"', '".5"', '0'];
const MODULE = `
  ${ODD_NAMES.map((name) => `@${name} = protected addrspace(1) global ptr addrspace(1) @${name}`).join('\n')}
  @table = private addrspace(4) constant { [3 x i8], [40 x i8], i16 } { [3 x i8] c"abc", [40 x i8] zeroinitializer, i16 7 }
  @zero = addrspace(1) global [20 x i32] zeroinitializer
  @pointer = weak addrspace(1) constant ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 -4)
  @shared = common addrspace(1) global i32 0, align 8
  @own = hidden addrspace(1) global i8 3, section "mine"
  @middle = alias i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @zero, i64 8)
  @twin = alias void (), ptr @f
  declare extern_weak void @elsewhere()
  define void @f() { ret void }
  define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) { ret void }
  define internal void @apart() section "other" { ret void }`;

const choose = (entry) => (func, module) => {
  if (func.name !== 'k') return undefined;
  const references = [...module.globals.values()].flatMap((global) =>
    addressOf(global, /weak|common/.test(global.linkage) ? { throughGot: true } : { offset: 8 }),
  );
  const blocks = [
    [branch(2, 's_cbranch_scc0')],
    Array(63).fill(NOP),
    [...addressOf(0), ...addressOf(4), ...references, branch(1)],
    [],
    [END],
  ];
  return {
    blocks,
    entry,
    inputs: ['hidden_global_offset_x'],
    usage: { sgprs: 20, vgprs: 9, usesVcc: true, scratchBytes: 16 },
  };
};

function summary(bytes) {
  const object = viewOf(bytes);
  const parts = object.elf.sections.filter(({ name, size }) => size > 0 && !/tab$|^$/.test(name));
  const contents = (name) =>
    /^\.rela?\./.test(name) ? object.relocations(name) : name === '.bss' ? [] : object.data(name);
  const sections = parts.map(({ name, type, flags, size, alignment }) => [
    name,
    [type, flags, size, alignment, contents(name)],
  ]);
  return {
    flags: object.elf.header.flags,
    sections: Object.fromEntries(sections),
    symbols: object.names.map(object.symbol),
  };
}

test.each([
  [{ mcpu: 'gfx90a' }],
  [{ mcpu: 'gfx942:xnack-' }, PRELOADING],
  [{ mcpu: 'gfx802', codeObjectVersion: 4 }],
  [{ mcpu: 'gfx1010', mattr: '+wavefrontsize64', codeObjectVersion: 5 }],
  [{ mcpu: 'gfx11-generic' }],
  [{ mcpu: 'gfx1250' }, PRELOADING],
  [{ mcpu: 'gfx906', codeObjectVersion: 3 }],
  [{ mcpu: 'gfx900', codeObjectVersion: 2 }],
  [{ mcpu: 'gfx1100', triple: 'amdgcn-mesa-mesa3d' }],
  [{ mcpu: 'gfx1030', triple: 'amdgcn--amdpal' }],
  [{ mcpu: 'gfx700', triple: 'amdgcn--' }],
])('the text for %j assembles to the object, with no options', (options, entry = undefined) => {
  const module = standIn(MODULE, options, choose(entry));
  const file = { name: 'k.s', bytes: writeAssembly(module) };
  const { output, diagnostics } = assemble(file, { dialect: 'native', output: 'object', target: {} });
  expect(diagnostics).toEqual([]);
  expect(summary(output)).toEqual(summary(writeObject(module)));
});

test("a kernel is followed by its resources, under LLVM's names", () => {
  const usage = { sgprs: 20, vgprs: 70, agprs: 8, scratchBytes: 16 };
  const module = standIn('define amdgpu_kernel void @k() { ret void }', { mcpu: 'gfx942' }, () => ({ usage }));
  expect(byteString(writeAssembly(module))).toContain(`; Kernel info:
; codeLenInByte = 4
; TotalNumSgprs: 26
; NumVgprs: 70
; NumAgprs: 8
; TotalNumVgprs: 80
; ScratchSize: 16
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 3
; VGPRBlocks: 9
; NumSGPRsForWavesPerEU: 26
; NumVGPRsForWavesPerEU: 80
; AccumOffset: 72
; Occupancy: 6
`);
});
