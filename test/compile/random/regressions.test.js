// What random modules have shown, each cut down to its cause. The evaluator gives the right results.
import { expect, test } from 'vitest';
import { range } from '../harness.js';
import { launchComment } from './launch.js';
import { Trial } from './trial.js';

/** A body leaves `%result`, a word. `%x` differs between lanes, and `%n` does not. */
const moduleOf = (body, others = '', attributes = '') => `${launchComment({ seed: 1, groups: 1, groupSize: 64 })}
${others}
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) ${attributes} {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  ${body}
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %to
  ret void
}`;

/** Keeps forty words live round a statement, and stores them. */
function holding(define, between) {
  const each = (line) => range(40, line).join('\n');
  return `%own = getelementptr [64 x i32], ptr addrspace(1) %out, i32 %id, i32 64
${each((i) => `%v${i} = ${define(i)}\nstore volatile i32 %v${i}, ptr addrspace(1) %own`)}
  ${between}
${each((i) => `%at${i} = getelementptr i32, ptr addrspace(1) %own, i32 ${i}\nstore volatile i32 %v${i}, ptr addrspace(1) %at${i}`)}
  %result = add i32 %x, 1`;
}

const CASES = [
  [
    'a kernel with no other use for scratch spills to it, on a GPU with no scratch instructions',
    'gfx700',
    holding((i) => `mul i32 %x, ${2 * i + 3}`, ''),
    '',
    '"amdgpu-num-vgpr"="16"',
  ],
  [
    'spilled SGPRs outlast a call, however few VGPRs are asked for',
    'gfx900',
    holding((i) => `mul i32 %n, ${2 * i + 3}`, 'call void @f()'),
    'define void @f() noinline {\n  ret void\n}',
    '"amdgpu-num-vgpr"="16" "amdgpu-num-sgpr"="48"',
  ],
  [
    'a uniform product with 2^31 needs no scalar multiplication that the GPU lacks',
    'gfx803',
    `%wide = zext i32 %n to i64
  %high = shl i64 %wide, 32
  %both = or i64 %high, %wide
  %rest = urem i64 %both, 4294967295
  %result = trunc i64 %rest to i32`,
  ],
  [
    'a function has room for its arguments, however few VGPRs are asked for',
    'gfx1201',
    `%result = call i32 @f(${range(20, (i) => (i % 2 ? 'i32 %x' : `i32 ${i}`)).join(', ')})`,
    `define i32 @f(${range(20, (i) => `i32 %a${i}`).join(', ')}) noinline "amdgpu-num-vgpr"="12" {
  %s0 = add i32 %a0, 1
${range(19, (i) => `  %s${i + 1} = mul i32 %s${i}, %a${i + 1}`).join('\n')}
  %sum = add i32 %s1, %s19
  ret i32 %sum
}`,
  ],
  [
    "a volatile store waits for a caller's stores and for a callee's",
    'gfx1201',
    `%own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 1, ptr addrspace(1) %own
  call void @f(ptr addrspace(1) %own)
  store volatile i32 3, ptr addrspace(1) %own
  %result = add i32 %x, 1`,
    `define void @f(ptr addrspace(1) %own) noinline {
  store volatile i32 2, ptr addrspace(1) %own
  ret void
}`,
  ],
  [
    'a subtraction is not reversed to pair it',
    'gfx1250',
    `%difference = sub i32 %x, %n
  %a = sub i32 %id, %n
  %b = add i32 %x, %id
  %c = sub i32 %b, %a
  %d = add i32 %a, %difference
  %e = sub i32 %difference, %b
  %f = add i32 %b, %a
  %g = mul i32 %c, %d
  %h = mul i32 %e, %f
  %result = mul i32 %g, %h`,
  ],
  [
    'an index that starts at zero is not taken for a pointer that may be null',
    'gfx900',
    `%own = getelementptr i32, ptr addrspace(3) @lds, i32 %id
  store i32 %n, ptr addrspace(3) %own
  %near = addrspacecast ptr addrspace(3) %own to ptr
  %held = alloca ptr, addrspace(5)
  %cast = addrspacecast ptr addrspace(1) %in to ptr
  store volatile ptr %cast, ptr addrspace(5) %held
  %unknown = load volatile ptr, ptr addrspace(5) %held
  %last = zext i32 %id to i64
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %far = getelementptr i8, ptr %unknown, i64 %i
  %odd = trunc i32 %id to i1
  %either = select i1 %odd, ptr %near, ptr %far
  %byte = load i8, ptr %either
  %next = add i64 %i, 1
  %again = icmp ult i64 %i, %last
  br i1 %again, label %loop, label %done
done:
  %result = zext i8 %byte to i32`,
    '@lds = internal addrspace(3) global [64 x i32] poison',
  ],
  [
    'a constant too large for an exact bound is not taken for negative',
    'gfx900',
    `%long = zext i32 %x to i64
  %less = icmp slt i64 %long, 9223372036854775807
  %result = zext i1 %less to i32`,
  ],
  [
    'a word of which nothing is known is not taken for all sign bits',
    'gfx900',
    `br label %next
next:
  %same = phi i32 [%x, %entry]
  %result = ashr i32 %same, 7`,
  ],
  [
    'a loop that turns out to be dead is not folded into itself',
    'gfx900',
    `br label %test
test:
  %never = phi i1 [false, %entry]
  br i1 %never, label %loop, label %done
loop:
  %i = phi i32 [0, %test], [%next, %loop]
  %half = add i32 %i, 1
  %other = xor i32 %half, %x
  %next = add i32 %i, 2
  %again = icmp ult i32 %next, %other
  br i1 %again, label %loop, label %done
done:
  %result = phi i32 [%x, %test], [%next, %loop]`,
  ],
];

test.each(CASES)('%s', async (_, gpu, ...parts) => {
  expect(await new Trial(moduleOf(...parts)).faultOn(gpu)).toBeUndefined();
});
