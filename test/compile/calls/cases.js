// Programs in two parts that call each other: `near` has the kernel, and `far` what it calls. The tests compile both with
// Wavesmith, and scripts/compare/calls.js compiles one of them with llc-22.
import { GLOBAL, kernelStart, LANES, ROW, SIGNATURE_CASES } from './signatures.js';

const range = (count) => Array.from({ length: count }, (_, i) => i);
const lines = (count, make) => range(count).map(make).join('\n');

/** For a kernel that leaves these words in each work-item's row. */
const giving = (wordsOf) => (_input, row, lane) => row.set(new Uint8Array(Int32Array.from(wordsOf(lane)).buffer));

const storing = (...values) =>
  lines(
    values.length,
    (i) => `%word${i} = getelementptr i32, ${GLOBAL} %to, i32 ${i}\nstore i32 ${values[i]}, ${GLOBAL} %word${i}`,
  );

/** Holds many VGPRs and SGPRs round `middle`, and leaves a checksum of them in `%sum`. */
function holding(vgprs, sgprs, middle) {
  const make = (i) =>
    i < vgprs
      ? `%h${i} = call i32 asm sideeffect "v_xor_b32 $0, ${i}, $1", "=v,v"(i32 %lane)`
      : `%h${i} = call i32 asm sideeffect "s_mov_b32 $0, ${i}", "=s"()`;
  const use = (i) => `
    %u${i} = call i32 asm sideeffect "v_mov_b32 $0, $1", "=v,${i < vgprs ? 'v' : 's'}"(i32 %h${i})
    %t${i} = mul i32 ${i > 0 ? `%s${i - 1}` : 0}, 3
    %s${i} = add i32 %t${i}, %u${i}`;
  return `${lines(vgprs + sgprs, make)}\n${middle}\n${lines(vgprs + sgprs, use)}\n%sum = add i32 %s${vgprs + sgprs - 1}, 0`;
}

const checksum = (vgprs, sgprs, lane) =>
  range(vgprs + sgprs).reduce((sum, i) => (Math.imul(sum, 3) + (i < vgprs ? i ^ lane : i)) | 0, 0);

/** Only the lanes with this bit make the call, so the others' registers must survive it too. */
const inSomeLanes = (bit, callee) => `
    %bit = and i32 %lane, ${bit}
    %calls = icmp ne i32 %bit, 0
    br i1 %calls, label %call, label %after
  call:
    %got = call i32 @${callee}(i32 %lane)
    br label %after
  after:
    %inner = phi i32 [ 0, %0 ], [ %got, %call ]`;

const registers = {
  name: 'registers',
  near: `${kernelStart('registers')}
      ${holding(50, 45, inSomeLanes(1, 'keep'))}
      ${storing('%sum', '%inner')}
      ret void
    }
    define i32 @spill(i32 %lane) #0 {
      ${holding(190, 110, '')}
      ret i32 %sum
    }`,
  far: `
    define i32 @keep(i32 %lane) #0 {
      %big = alloca [1100 x i32], addrspace(5)
      %last = getelementptr i32, ptr addrspace(5) %big, i32 1099
      store volatile i32 %lane, ptr addrspace(5) %last
      ${holding(70, 70, inSomeLanes(2, 'spill'))}
      %kept = load volatile i32, ptr addrspace(5) %last
      %both = add i32 %sum, %inner
      %all = add i32 %both, %kept
      ret i32 %all
    }`,
  expect: giving((lane) => [
    checksum(50, 45, lane),
    lane & 1 ? checksum(70, 70, lane) + lane + (lane & 2 ? checksum(190, 110, lane) : 0) : 0,
  ]),
};

/** Sums from `n` down, through objects that are aligned to more than the stack is. */
const descending = (name, other, count) => `
  define i32 @${name}(i32 %n) #0 {
    %aligned = alloca i32, align 64, addrspace(5)
    %group = call i32 @llvm.amdgcn.workgroup.id.x()
    %count = add i32 %group, 7
    %list = alloca i32, i32 ${count}, align 32, addrspace(5)
    %isLast = icmp eq i32 %n, 0
    br i1 %isLast, label %last, label %more
  more:
    %less = sub i32 %n, 1
    %end = getelementptr i32, ptr addrspace(5) %list, i32 %less
    store volatile i32 %n, ptr addrspace(5) %end
    store volatile i32 100, ptr addrspace(5) %aligned
    %below = call i32 @${other}(i32 %less)
    %own = load volatile i32, ptr addrspace(5) %end
    %fixed = load volatile i32, ptr addrspace(5) %aligned
    %sum = add i32 %below, %own
    %all = add i32 %sum, %fixed
    ret i32 %all
  last:
    ret i32 0
  }`;

const recursion = (name, count) => ({
  name,
  near: `${kernelStart(name)}
      %n = urem i32 %lane, 7
      %sum = call i32 @odd_${name}(i32 %n)
      ${storing('%sum')}
      ret void
    }
    ${descending(`even_${name}`, `odd_${name}`, count)}`,
  far: descending(`odd_${name}`, `even_${name}`, count),
  expect: giving((lane) => [((lane % 7) * ((lane % 7) + 201)) / 2]),
});

const indirect = {
  name: 'indirect',
  near: `@table = internal addrspace(4) constant [3 x ptr] [ptr @twice, ptr @negate, ptr @forward]
    ${kernelStart('indirect')}
      %which = urem i32 %lane, 3
      %entry = getelementptr ptr, ptr addrspace(4) @table, i32 %which
      %callee = load ptr, ptr addrspace(4) %entry
      %r = call i32 %callee(i32 %lane, ptr @negate)
      ${storing('%r')}
      ret void
    }
    define i32 @negate(i32 %x, ptr %other) #0 {
      %r = sub i32 0, %x
      ret i32 %r
    }`,
  far: `
    define i32 @twice(i32 %x, ptr %other) #0 {
      %r = shl i32 %x, 1
      ret i32 %r
    }
    define i32 @forward(i32 %x, ptr %other) #0 {
      %more = add i32 %x, 1000
      %r = call i32 %other(i32 %more, ptr null)
      ret i32 %r
    }`,
  expect: giving((lane) => [[2 * lane, -lane, -lane - 1000][lane % 3]]),
};

const IDS = ['workitem.id.x', 'workitem.id.y', 'workitem.id.z', 'workgroup.id.x', 'workgroup.id.y', 'workgroup.id.z'];
const GROUP_SIZE = [5, 2, 2];

/** The function in the middle uses no input itself. The kernel's LDS is reached through a flat pointer. */
const inputs = {
  name: 'inputs',
  launch: { groups: [1, 2, 1], groupSize: GROUP_SIZE },
  near: `@shared = internal addrspace(3) global i32 poison
    define amdgpu_kernel void @inputs(${GLOBAL} %in, ${GLOBAL} %out) #0 {
      store i32 77, ptr addrspace(3) @shared
      call void @relay(${GLOBAL} %out, ptr addrspacecast (ptr addrspace(3) @shared to ptr))
      ret void
    }
    define void @report(${GLOBAL} %out, ptr %flat) #0 {
      ${lines(IDS.length, (i) => `%id${i} = call i32 @llvm.amdgcn.${IDS[i]}()`)}
      %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
      %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
      %sizeAt = getelementptr i32, ptr addrspace(4) %packet, i32 1
      %countAt = getelementptr i32, ptr addrspace(4) %hidden, i32 1
      %sizes = load i32, ptr addrspace(4) %sizeAt
      %count = load i32, ptr addrspace(4) %countAt
      %seen = load i32, ptr %flat
      %to = getelementptr [2 x [2 x [5 x [${ROW} x i8]]]], ${GLOBAL} %out, i32 %id4, i32 %id2, i32 %id1, i32 %id0
      ${storing(...IDS.map((_, i) => `%id${i}`), '%sizes', '%count', '%seen')}
      ret void
    }`,
  far: `
    define void @relay(${GLOBAL} %out, ptr %flat) #0 {
      tail call void @report(${GLOBAL} %out, ptr %flat)
      ret void
    }`,
  expect: giving((lane) => [
    lane % 5,
    Math.floor(lane / 5) % 2,
    Math.floor(lane / 10) % 2,
    0,
    Math.floor(lane / 20),
    0,
    0x20005,
    2,
    77,
  ]),
};

export const CASES = [
  ...SIGNATURE_CASES,
  registers,
  recursion('recursion', 7),
  recursion('dynamic_alloca', '%count'),
  indirect,
  inputs,
];

/** Without AGPRs, LLVM gives a function on gfx90a as many VGPRs as we do. */
const ATTRIBUTES = '\nattributes #0 = { noinline "amdgpu-agpr-alloc"="0" }\n';

const declarationsOf = (text) =>
  text
    .match(/define (?!amdgpu_kernel).* #0/g)
    ?.join('\n')
    .replaceAll('define', 'declare') ?? '';

/** The two parts as modules of their own, and as one. */
export function modulesOf(cases) {
  const [near, far] = ['near', 'far'].map((part) => cases.map((each) => each[part]).join('\n'));
  return {
    near: `${near}\n${declarationsOf(far)}${ATTRIBUTES}`,
    far: `${far}\n${declarationsOf(near)}${ATTRIBUTES}`,
    whole: near + far + ATTRIBUTES,
  };
}

/** Runs a case's kernel with the library's `run`, and gives what went wrong, if anything did. */
export async function faultOf(run, codeObject, { name, launch, fill, expect }) {
  const [input, output, expected] = range(3).map(() => new Uint8Array(LANES * ROW));
  fill?.(input);
  for (const lane of range(LANES)) expect(input, expected.subarray(lane * ROW), lane);
  const { findings } = await run(codeObject, {
    kernel: name,
    groups: [1],
    groupSize: [LANES],
    args: [input, output],
    ...launch,
  });
  if (findings.length > 0) return `${name}: ${findings[0].message}`;
  if (Buffer.compare(output, expected) === 0) return undefined;
  const at = output.findIndex((byte, i) => byte !== expected[i]);
  return `${name}: byte ${at % ROW} of lane ${Math.floor(at / ROW)} is ${output[at]}, not ${expected[at]}`;
}
