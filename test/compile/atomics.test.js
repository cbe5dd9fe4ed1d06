import { describe, expect, it } from 'vitest';
import { instructionsOf, range, runIr } from './harness.js';

const LANES = 32;
const signed = (bits, x) => BigInt.asIntN(bits, x);

const ON_INTEGERS = {
  xchg: (_, y) => y,
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  and: (x, y) => x & y,
  nand: (x, y) => ~(x & y),
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
  max: (x, y, bits) => (signed(bits, x) > signed(bits, y) ? x : y),
  min: (x, y, bits) => (signed(bits, x) < signed(bits, y) ? x : y),
  umax: (x, y) => (x - y > 0n ? x : y),
  umin: (x, y) => (x - y < 0n ? x : y),
  uinc_wrap: (x, y) => (x >= y ? 0n : x + 1n),
  udec_wrap: (x, y) => (x === 0n || x > y ? y : x - 1n),
  usub_cond: (x, y) => (x >= y ? x - y : x),
  usub_sat: (x, y) => (x >= y ? x - y : 0n),
  cmpxchg: (x, y) => (x === y ? 7n : x),
};

const ofNumbers = (choose) => (x, y) => (Number.isNaN(x) ? y : Number.isNaN(y) ? x : choose(x, y));
const ON_FLOATS = {
  fadd: (x, y) => x + y,
  fsub: (x, y) => x - y,
  fmin: ofNumbers(Math.min),
  fmax: ofNumbers(Math.max),
  fminimum: Math.min,
  fmaximum: Math.max,
};

/** The bits of the exponent and of the fraction. */
const FORMATS = { half: [5, 10], bfloat: [8, 7], float: [8, 23], double: [11, 52] };

/** For a number that the format holds exactly. */
function floatBits(name, x) {
  const [exponentBits, fractionBits] = FORMATS[name];
  if (Number.isNaN(x)) return (2n ** BigInt(exponentBits + 1) - 1n) << BigInt(fractionBits - 1);
  const sign = BigInt(x < 0 || Object.is(x, -0)) << BigInt(exponentBits + fractionBits);
  if (x === 0) return sign;
  const exponent = Math.floor(Math.log2(Math.abs(x)));
  const fraction = (Math.abs(x) / 2 ** exponent - 1) * 2 ** fractionBits;
  return sign | (BigInt(exponent + 2 ** (exponentBits - 1) - 1) << BigInt(fractionBits)) | BigInt(fraction);
}

const pairOf = (values, lane) => [values[lane % 5], values[Math.floor(lane / 5) % 5]];

/** `at` gives a lane's old value, its operand and its new value. */
function integerCase(operation, bits) {
  const top = 1n << BigInt(bits - 1);
  const at = (lane) => {
    const [x, y] = pairOf([0n, 5n, top - 1n, top, 2n * top - 1n], lane);
    return [x, y, BigInt.asUintN(bits, ON_INTEGERS[operation](x, y, bits))];
  };
  return { operation, type: `i${bits}`, bits, at };
}

function floatCase(operation, name, count) {
  const width = FORMATS[name][0] + FORMATS[name][1] + 1;
  // Only these two say which zero wins. A sum need not keep the sign of a NaN.
  const values = [1.5, -3, 0, operation.endsWith('imum') ? -0 : 8, operation.startsWith('fm') ? Number.NaN : 0.25];
  const element = (lane) => {
    const [x, y] = pairOf(values, lane);
    return [x, y, ON_FLOATS[operation](x, y)].map((each) => floatBits(name, each));
  };
  const at = (lane) => element(lane).map((low, i) => (count > 1 ? low | (element(lane + 7)[i] << BigInt(width)) : low));
  return { operation, type: count > 1 ? `<2 x ${name}>` : name, bits: width * count, at };
}

const CASES = [
  ...Object.keys(ON_INTEGERS).flatMap((operation) => [8, 16, 32, 64].map((bits) => integerCase(operation, bits))),
  ...Object.keys(ON_FLOATS).flatMap((operation) => [
    ...Object.keys(FORMATS).map((name) => floatCase(operation, name, 1)),
    ...['half', 'bfloat'].map((name) => floatCase(operation, name, 2)),
  ]),
];

/** Each lane has a cell of eight bytes, and a narrow value lies somewhere within it. */
const POINTERS = {
  global: ['ptr addrspace(1)', '%inGlobal'],
  lds: ['ptr addrspace(3)', '%inLds'],
  'any space': ['ptr', '%anywhere'],
};

function kernel(where, promise) {
  const [pointer, cell] = POINTERS[where];
  const steps = CASES.map(({ operation, type, bits }, i) => {
    const update =
      operation === 'cmpxchg'
        ? `%pair = cmpxchg ${pointer} %at${bits}, ${type} %y, ${type} 7 seq_cst acquire
           %old = extractvalue {${type}, i1} %pair, 0
           %swapped = extractvalue {${type}, i1} %pair, 1
           %new = select i1 %swapped, ${type} %y, ${type} %old`
        : `%new = atomicrmw ${operation} ${pointer} %at${bits}, ${type} %y syncscope("agent") acq_rel${promise}`;
    return `
      %x = getelementptr [${2 * LANES} x i64], ptr addrspace(1) %own, i32 ${i}
      %second = getelementptr i64, ptr addrspace(1) %x, i32 1
      %before = load i64, ptr addrspace(1) %x
      %y = load ${type}, ptr addrspace(1) %second
      store i64 %before, ${pointer} ${cell}
      ${update}
      %after = load i64, ${pointer} ${cell}
      store i64 %after, ptr addrspace(1) %x
      store ${type} %new, ptr addrspace(1) %second`.replace(
      /%(x|y|second|before|after|pair|old|new|swapped)\b/g,
      `$&${i}`,
    );
  });
  const parts = [8, 16, 32, 64].map(
    (bits) => `%part${bits} = urem i32 %lane, ${64 / bits}
      %at${bits} = getelementptr i${bits}, ${pointer} ${cell}, i32 %part${bits}`,
  );
  return `
    @lds = addrspace(3) global [${LANES} x i64] poison
    define amdgpu_kernel void @k(ptr addrspace(1) %data, ptr addrspace(1) %cells) {
      %inScratch = alloca i64, addrspace(5)
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %own = getelementptr [2 x i64], ptr addrspace(1) %data, i32 %lane
      %inGlobal = getelementptr i64, ptr addrspace(1) %cells, i32 %lane
      %inLds = getelementptr i64, ptr addrspace(3) @lds, i32 %lane
      %a = addrspacecast ptr addrspace(1) %inGlobal to ptr
      %b = addrspacecast ptr addrspace(3) %inLds to ptr
      %c = addrspacecast ptr addrspace(5) %inScratch to ptr
      %third = urem i32 %lane, 3
      %isA = icmp eq i32 %third, 0
      %isB = icmp eq i32 %third, 1
      %bOrC = select i1 %isB, ptr %b, ptr %c
      %anywhere = select i1 %isA, ptr %a, ptr %bOrC
      ${parts.join('\n')}
      ${steps.join('\n')}
      ret void
    }
    !0 = !{}`;
}

function inCell(value, bits, lane) {
  const shift = BigInt((lane * bits) % 64);
  return (0x0123456789abcdefn & ~((2n ** BigInt(bits) - 1n) << shift)) | (value << shift);
}

const SAFE = ', !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0';

describe('every read-modify-write', () => {
  it.each([
    ['gfx700', 'lds', ''],
    ['gfx90a', 'any space', SAFE],
    ['gfx1030', 'global', SAFE],
    ['gfx1250', 'any space', ''],
  ])('gives the old value and leaves the new one on %s in %s', async (gpu, where, promise) => {
    const rows = CASES.flatMap(({ at, bits }) => range(LANES).map((lane) => [bits, lane, ...at(lane)]));
    const data = BigUint64Array.from(rows.flatMap(([bits, lane, x, y]) => [inCell(x, bits, lane), y]));
    await runIr(kernel(where, promise), gpu, [data, new BigUint64Array(LANES)], { groupSize: [LANES] });
    const wrong = rows.flatMap(([bits, lane, x, , result], i) => {
      const { operation, type } = CASES[Math.floor(i / LANES)];
      return data[2 * i] === inCell(result, bits, lane) && data[2 * i + 1] === x
        ? []
        : `${operation} ${type} in ${lane}`;
    });
    expect(wrong).toEqual([]);
  });

  it.each(['gfx803', 'gfx1100'])('loses no update where waves contend on %s', async (gpu) => {
    const text = `
      define amdgpu_kernel void @k(ptr %sum, ptr %bytes) {
        %lane = call i32 @llvm.amdgcn.workitem.id.x()
        %which = and i32 %lane, 3
        %byte = getelementptr i8, ptr %bytes, i32 %which
        atomicrmw fadd ptr %sum, double 0.5 seq_cst
        atomicrmw add ptr %byte, i8 3 monotonic
        ret void
      }`;
    const [sum, bytes] = [new Float64Array(1), new Uint8Array(4)];
    await runIr(text, gpu, [sum, bytes], { groups: [3], groupSize: [128] });
    expect([...sum, ...bytes]).toEqual([192, 32, 32, 32, 32]);
  });
});

const inFunction = (body) => `
  define void @f(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 %v) {
    store i32 %v, ptr addrspace(3) %lds
    store i32 %v, ptr addrspace(1) %p
    ${body}
    store i8 0, ptr addrspace(1) %p
    ret void
  }
  !0 = !{!"amdgpu-synchronize-as", !"local"}
  !1 = !{i32 1}`;

/** What touches memory or waits for it between the stores of `inFunction`, without registers. */
function sequenceOf(body, gpu) {
  const lines = instructionsOf(inFunction(body), gpu).filter((line) =>
    /^(s_wait|s_barrier|ds_|global|flat|buffer)/.test(line),
  );
  const first = lines.findIndex((line) => /^(global|flat)_store/.test(line));
  const last = lines.findIndex((line) => /_store_(byte|b8)/.test(line));
  return lines
    .slice(first + 1, last)
    .map((line) => line.replace(/ (v[\d[]\S*|off\b|null,)/g, ''))
    .join('; ');
}

describe('the memory model', () => {
  const exchange = 'atomicrmw xchg ptr addrspace(1) %p, i32 %v seq_cst';
  it.each([
    ['gfx900', exchange, 's_waitcnt vmcnt(0) lgkmcnt(0); global_atomic_swap; s_waitcnt vmcnt(0); buffer_wbinvl1_vol'],
    [
      'gfx942',
      exchange,
      'buffer_wbl2 sc0 sc1; s_waitcnt vmcnt(0) lgkmcnt(0); global_atomic_swap sc1; s_waitcnt vmcnt(0); buffer_inv sc0 sc1',
    ],
    ['gfx1030', 'fence syncscope("workgroup-one-as") acquire', 's_waitcnt_vscnt 0x0; buffer_gl0_inv'],
    ['gfx1030', 'fence syncscope("workgroup") acq_rel, !mmra !0', 's_waitcnt lgkmcnt(0)'],
    ['gfx1100', 'store volatile i16 1, ptr addrspace(1) %p', 'global_store_b16 dlc; s_waitcnt_vscnt 0x0'],
    ['gfx1201', 'fence syncscope("agent-one-as") acquire', 's_wait_storecnt 0x0; global_inv scope:SCOPE_DEV'],
    ['gfx1201', 'fence syncscope("wavefront") seq_cst', ''],
    ['gfx1201', 'fence syncscope("workgroup") release', 's_wait_storecnt_dscnt 0x0'],
    [
      'gfx942',
      `call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p, ptr addrspace(3) null, i32 4, i32 0, i32 0)
       fence syncscope("workgroup") release`,
      'global_load_lds_dword; s_waitcnt vmcnt(0) lgkmcnt(0)',
    ],
    ['gfx900', 'call void @llvm.amdgcn.s.barrier()', 's_waitcnt vmcnt(0) lgkmcnt(0); s_barrier'],
  ])('on %s compiles %s', (gpu, body, expected) => expect(sequenceOf(body, gpu)).toBe(expected));

  it('finds the address space of a flat pointer that went through a stack slot', () => {
    const through = (pointer) => `
      %slot = alloca ptr
      %flat = addrspacecast ${pointer} to ptr
      store ptr %flat, ptr %slot
      %q = load ptr, ptr %slot
      atomicrmw add ptr %q, i64 1 monotonic`;
    expect(sequenceOf(through('ptr addrspace(3) %lds'), 'gfx900')).toBe('ds_add_u64');
    expect(sequenceOf(through('ptr addrspace(1) %p'), 'gfx900')).toBe('global_atomic_add_x2');
  });

  it('takes the old intrinsics', () => {
    const add = 'call float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1) %p, float 1.0)';
    const increment = 'call i32 @llvm.amdgcn.atomic.inc.i32.p3(ptr addrspace(3) %lds, i32 %v, i32 2, i32 0, i1 false)';
    expect(sequenceOf(add, 'gfx908')).toContain('global_atomic_add_f32; s_waitcnt vmcnt(0); buffer_wbinvl1_vol');
    expect(sequenceOf(increment, 'gfx908')).toBe('ds_inc_u32');
  });

  it.each([
    ['fence syncscope("block") acquire', 'no synchronization scope "block"'],
    ['atomicrmw add ptr addrspace(1) %p, i32 1 monotonic, align 2', 'must be aligned to 4 bytes'],
    ['store atomic i128 1, ptr addrspace(1) %p monotonic, align 16', 'at most 64 bits'],
  ])('refuses %s', (body, message) => expect(() => sequenceOf(body, 'gfx900')).toThrow(message));
});
