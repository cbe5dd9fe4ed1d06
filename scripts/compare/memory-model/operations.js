// Every `atomicrmw` operation, with every promise that metadata can make. We must use one instruction where LLVM does and
// nowhere else, and must test for scratch and LDS wherever it does.
import { llvmCompile, ourCompile } from '../compilers.js';

const INTEGER = 'xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat'.split(' ');
const OPERATIONS = [
  ...INTEGER.map((operation) => [operation, 'i32']),
  ...['xchg', 'add', 'umin', 'usub_sat'].map((operation) => [operation, 'i64']),
  ...['add', 'or'].map((operation) => [operation, 'i8']),
  ...['fadd', 'fmin', 'fmax'].flatMap((operation) => ['float', 'double'].map((type) => [operation, type])),
  ...['half', '<2 x half>', '<2 x bfloat>'].map((type) => ['fadd', type]),
  ['fsub', 'float'],
];
const FLUSHING = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"';

function* cases() {
  for (const [operation, type] of OPERATIONS) {
    const variants = [{}];
    if (operation === 'fadd') variants.push({ isUnused: true, extra: ', !amdgpu.ignore.denormal.mode !0' });
    if (operation === 'fadd' && type === 'float')
      variants.push({ attribute: FLUSHING }, { attribute: '"amdgpu-unsafe-fp-atomics"="true"' });
    if (type === 'i64' || type === 'double') variants.push({ extra: ', !noalias.addrspace !1' });
    for (const { isUnused, attribute = '', extra = '' } of variants) {
      for (const space of [0, 1, 3]) {
        for (const scope of space === 3 ? [''] : ['agent', '']) {
          for (const promise of space === 3 ? [''] : ['', 'no.fine.grained', 'no.remote']) {
            const pointer = `ptr addrspace(${space}) %p, ${type} %v`;
            const metadata = (promise && `, !amdgpu.${promise}.memory !0`) + extra;
            const update = `%r = atomicrmw ${operation} ${pointer} syncscope("${scope}") monotonic${metadata}`;
            const [result, value] = isUnused ? ['void', ''] : [type, '%r'];
            yield `define ${result} @NAME(${pointer}) ${attribute} { ${update} ret ${result} ${value} }`;
          }
        }
      }
    }
  }
}

const CASES = [...cases()];

/** LLVM 22 chooses an instruction for these, which gfx10.3 and gfx11 have only for global memory. */
const isBeyondLlvm = (name, gpu) => /usub_sat ptr addrspace\([03]\) %p, i32/.test(name) && /^gfx(103|11)/.test(gpu);

/** Where LLVM loops to subtract, we add the negated value, which is always safe. */
const isAddition = (name) => name.includes('atomicrmw sub ');

export function compareOperations(gpu) {
  const functions = CASES.map((text, i) => text.replace('NAME', `f${i}`));
  const source = `${functions.join('\n')}\n!0 = !{}\n!1 = !{i32 5, i32 6}\n`;
  const expanded = llvmCompile(gpu, source, '-stop-after=atomic-expand').toString().split('\n...')[0];
  const theirs = expanded.split(/^ *define /m).slice(1);
  const ours = ourCompile(gpu, source)
    .toString()
    .split(/^f\d+:/m)
    .slice(1);
  const differences = CASES.flatMap((name, i) => {
    const expected = {
      loops: /cmpxchg/.test(theirs[i]) ? !isAddition(name) : isBeyondLlvm(name, gpu),
      usesScratch: /call i1 @llvm.amdgcn.is.private/.test(theirs[i]),
      // LLVM sends a double to LDS by itself only where it must test for scratch anyway.
      usesLds:
        (/call i1 @llvm.amdgcn.is.shared/.test(theirs[i]) && !name.includes('double')) || name.includes('addrspace(3)'),
    };
    const found = {
      loops: /cmpswap|cmpst/.test(ours[i]),
      usesScratch: /(scratch|buffer)_store/.test(ours[i]),
      usesLds: /\sds_/.test(ours[i]),
    };
    const [a, b] = [expected, found].map((each) => JSON.stringify(each));
    return a === b ? [] : `${name}\n  LLVM: ${a}\n  ours: ${b}`;
  });
  return { count: CASES.length, differences };
}
