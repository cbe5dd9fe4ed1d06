import { describe, expect, test } from 'vitest';
import { assemble, build, InputError, run } from '../../../dist/index.js';
import { described, dialect, range, results } from '../kernels.js';

const { kernel, load, store, address, report, wait, target } = dialect('gfx900');
const ONE = { ...target, groups: 1, groupSize: 1 };

const GLOBAL_ID = 'v_lshl_add_u32 v1, workgroup_id_x, 6, workitem_id_x';
/** out[i] = i + base, after a loop of `turns`. */
const COUNT = kernel(
  `${load(2, 's[20:21]', 'kernarg_ptr', 'arg.base')}
  again: s_sub_u32 s21, s21, 1
  s_cbranch_scc0 again
  ${GLOBAL_ID}
  v_add_u32 v2, s20, v1
  ${store('v1', 'v2')}`,
  { parameters: 'base: u32, turns: u32' },
);

async function refusal(input, options) {
  const error = await run(input, { ...ONE, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

describe('a wrong call', () => {
  const out = new Uint32Array(1);
  const SIGNATURE = 'the kernel is k(out: pointer, base: u32, turns: u32)';

  test.each([
    [{ args: [out, 1] }, 'it takes 3 arguments, not 2'],
    [{ args: 5 }, 'args takes an array'],
    [{ args: [7, 1, 1] }, "the argument 'out' takes a buffer or null"],
    [{ args: [undefined, 1, 1] }, "the argument 'out' takes a buffer or null"],
    [{ args: [out, null, 1] }, "the argument 'base' takes a number, or a typed array with its bytes"],
    [{ args: [out, '1', 1] }, "the argument 'base' takes a number, or a typed array with its bytes"],
    [{ args: [out, new Uint8Array(3), 1] }, "the argument 'base' takes 4 bytes, not 3"],
    [{ args: [out, -1, 1] }, "the argument 'base' cannot hold -1"],
    [{ args: [out, 1, 0.5] }, "the argument 'turns' cannot hold 0.5"],
    [{ args: [out, 1, 2n ** 32n] }, "the argument 'turns' cannot hold 4294967296"],
    [{ groups: 0 }, 'the number of work-groups takes one to three whole numbers of 1 or more'],
    [{ groups: undefined }, 'the number of work-groups takes one to three whole numbers of 1 or more'],
    [{ groupSize: [1, 1, 1, 1] }, 'the size of a work-group takes one to three whole numbers of 1 or more'],
    [{ groupSize: [32, 33] }, 'a work-group may have 1024 work-items, not 1056'],
    [{ groups: 2 ** 26, groupSize: 64 }, 'a dimension of the grid must have fewer than 2^32 work-items'],
    [{ groups: [2 ** 16, 2 ** 16] }, 'a launch may have 2147418112 work-groups, not 4294967296'],
    [{ globalOffset: -1 }, 'the global offset takes one to three whole numbers of 0 or more'],
    [{ dynamicLds: 65537 }, 'the launch needs 65537 bytes of LDS, and gfx900 has 65536'],
    [{ stackSize: 2 ** 20 }, 'a work-item may have 262144 bytes of scratch, not 1048576'],
    [{ maxInstructions: -1 }, 'maxInstructions takes a whole number, not -1'],
  ])('%o shows the signature', async (options, problem) => {
    expect(await refusal(COUNT, { args: [out, 1, 1], ...options })).toBe(`${problem}; ${SIGNATURE}`);
  });

  test('has a group size that the kernel forbids', async () => {
    const source = kernel('', { settings: '.workgroup_size 16, 4' });
    expect(await refusal(source, { groupSize: 64, args: [out] })).toMatch('a work-group of 16 x 4 x 1, not 64 x 1 x 1');
  });

  test.each([
    ['v_nonsense', {}, /^<input>:1:1: error: .*\nv_nonsense/],
    ['s_endpgm', {}, '<input>: it has no kernels'],
    ['.quad missing', {}, 'missing'],
    [COUNT, { kernel: 'other' }, "there is no kernel 'other'; it has k"],
    [`${COUNT}.kernel two\ns_endpgm\n.end_kernel`, {}, 'say which kernel to run; it has k, two'],
    [COUNT, { threads: 0 }, 'threads takes a whole number of 1 or more, not 0'],
    ['.kernel k\ns_endpgm\n.end_kernel', { mcpu: 'gfx600' }, 'it is for gfx600, and the emulator starts at gfx700'],
    ['.kernel k\ns_endpgm\n.end_kernel', { triple: 'amdgcn-amd-amdpal' }, 'only amdhsa kernels can be run'],
    [build(COUNT, target).bytes.subarray(0, 200), {}, '<input>: '],
  ])('gives what cannot be run (%#)', async (input, options, problem) => {
    expect(await refusal(input, options)).toMatch(problem);
  });

  test('has buffers past the limit, and a later call is none the worse', async () => {
    const huge = new Uint8Array(3 * 2 ** 30 + 1);
    expect(await refusal(COUNT, { args: [huge, 0, 0] })).toMatch('the limit is 3 GiB');
    expect(await results(COUNT, 1, { ...target, args: [9, 0] })).toEqual([9]);
  });
});

describe('a value', () => {
  const ECHO = `${load(2, 's[20:21]', 'kernarg_ptr', 8)}\n${report('s20', 's21')}`;
  const bytesOf = async (source, size, value, options) => {
    const words = await results(source, 2, { ...target, args: [value], ...options });
    return Buffer.from(Uint32Array.from(words).buffer, 0, size).reverse().toString('hex');
  };

  test.each([
    ['i8', -128, '80'],
    ['u16', 65535, 'ffff'],
    ['i32', -2, 'fffffffe'],
    ['u32', 2n, '00000002'],
    ['i64', -(2n ** 63n), '8000000000000000'],
    ['u64', 2 ** 40, '0000010000000000'],
    ['f16', 2, '4000'],
    ['f16', Number.NaN, '7e00'],
    ['f16', 1e-7, '0002'],
    ['bf16', 2, '4000'],
    ['bf16', 1, '3f80'],
    ['f32', 2, '40000000'],
    ['f32', -0, '80000000'],
    ['f64', 2n, '4000000000000000'],
    ['f32x2', Float32Array.of(1, 2), '400000003f800000'],
    ['u8[3]', { value: Uint8Array.of(9, 1, 2, 3).subarray(1) }, '030201'],
  ])('of type %s takes %o in every version of code object', async (type, value, bytes) => {
    for (const codeObjectVersion of [2, 3, 6]) {
      const source = kernel(ECHO, { parameters: `x: ${type}` });
      expect(await bytesOf(source, bytes.length / 2, value, { codeObjectVersion })).toBe(bytes);
    }
  });

  test.each([
    ['i8', 128, 'cannot hold 128'],
    ['f16', 65520, 'cannot hold 65520'],
    ['f32', 1e39, 'cannot hold 1e+39'],
    ['u64', 2 ** 60, 'cannot hold 1152921504606847000'],
    ['f32x2', 1.5, 'takes 2 numbers of type f32, not one'],
  ])('of type %s refuses %o', async (type, value, problem) => {
    expect(await refusal(kernel(ECHO, { parameters: `x: ${type}` }), { args: [null, value] })).toMatch(problem);
  });

  const untyped = (size, name = 'k') =>
    described(
      `${load(2, 's[40:41]', 's[0:1]', 0)}\n${ECHO.replace('kernarg_ptr', 's[0:1]')}`,
      { user_sgpr_kernarg_segment_ptr: 1 },
      `.kernarg_segment_size: 16, .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer },
        { .offset: 8, .size: ${size}, .value_kind: by_value }]`,
    ).replace(/\bk\b/g, name);

  test('of no known type is taken only where its type is evident', async () => {
    expect(await bytesOf(untyped(4), 4, -2n)).toBe('fffffffe');
    expect(await bytesOf(untyped(4), 4, 0xfffffffen)).toBe('fffffffe');
    expect(await bytesOf(untyped(4), 4, 1.5)).toBe('3fc00000');
    expect(await bytesOf(untyped(8), 8, 0)).toBe('0000000000000000');
    expect(await refusal(untyped(4), { args: [null, 2] })).toBe(
      'argument 2 may be an integer or a float, so 2 needs a type; the kernel is k(pointer, 4-byte value)',
    );
    expect(await refusal(untyped(2), { args: [null, 1.5] })).toMatch('may be an f16 or a bf16');
    expect(await refusal(untyped(3), { args: [null, 1n] })).toMatch('takes 3 bytes, which is not the size of a number');
  });

  test.each([
    ['_Z1kPjf', 4, '40000000'],
    ['_Z1kPjj', 4, '00000002'],
    ['_Z1kPjDF16_', 2, '4000'],
    ['_ZN2ns1kIdEEvPjT_', 8, '4000000000000000'],
    ['_Z1kIJPjfEEvDpT_', 4, '40000000'],
    ['_Z1kIJEEvPjDpT_f', 4, '40000000'],
  ])('of the C++ kernel %s has the type that its name gives', async (name, size, bytes) => {
    expect(await bytesOf(untyped(size, name), size, 2)).toBe(bytes);
  });

  test('has no type from a name with another number of parameters', async () => {
    expect(await refusal(untyped(4, '_Z1kPjff'), { args: [null, 2] })).toMatch('2 needs a type');
  });

  test('of a kernel with no metadata is laid out as in a C struct', async () => {
    const body = `${load(2, 's[40:41]', 's[0:1]', 0)}\n${load(8, 's[20:27]', 's[0:1]', 8)}
      ${report(...range(6, (i) => `s${20 + i}`))}`;
    const source = described(body, { user_sgpr_kernarg_segment_ptr: 1 });
    const args = [Uint32Array.of(1), Uint32Array.of(2, 3), BigUint64Array.of(4n)].map((value) => ({ value }));
    expect(await results(source, 6, { ...target, args })).toEqual([1, 2, 3, 0xdeadbeef, 4, 0]);
    expect(await refusal(source, { args: [null, 1] })).toMatch('argument 2 needs a type, since no metadata');
  });
});

test.each(['_ZN2ns5scaleIfEEvPT_', 'ns::scale<float>', 'ns::scale<float>(float*)', 'void ns::scale<float>(float*)'])(
  'a C++ kernel is found as %s',
  async (name) => {
    const named = (mangled, value) => kernel(report(value)).replace('k(', `${mangled}(`);
    const source = named('_ZN2ns5scaleIiEEvPT_', 1) + named('_ZN2ns5scaleIfEEvPT_', 2) + named('_Z4onlyIiEvPT_', 3);
    expect(await results(source, 1, { ...target, kernel: name })).toEqual([2]);
    expect(await results(source, 1, { ...target, kernel: 'only' })).toEqual([3]);
    expect(await refusal(source, { kernel: 'ns::scale' })).toMatch("several kernels are called 'ns::scale'");
  },
);

test('a source, its object and its code object all run, and the result has statistics', async () => {
  for (const input of [COUNT, assemble(COUNT, target).bytes, { name: 'k', contents: build(COUNT, target).bytes }]) {
    const out = new Uint32Array(192);
    const result = await run(input, { ...target, groups: 3, groupSize: 64, args: [out, 5, 2] });
    // Four instructions load arguments, the loop runs three times, and five follow it.
    expect(result).toEqual({ findings: [], statistics: { instructions: 3 * (4 + 6 + 5), waves: 3 } });
    expect([...out]).toEqual(range(192, (i) => i + 5));
  }
});

test('a code object that the caller changes afterwards is read again', async () => {
  const bytes = Buffer.from(build(kernel(report(0x12345678)), target).bytes);
  expect(await results(bytes, 1)).toEqual([0x12345678]);
  bytes[bytes.indexOf(Buffer.from('78563412', 'hex'))] = 0x79;
  expect(await results(bytes, 1)).toEqual([0x12345679]);
});

describe('buffers', () => {
  /** out[0] = 7, and then out[1] = other[0]. */
  const WRITE_THEN_READ = kernel(
    `${load(2, 's[20:21]', 'kernarg_ptr', 'arg.other')}\n${report(7)}\n${wait}
    ${address(0, 's[20:21]')}\nflat_load_dword v2, v[30:31]\n${wait}\n${store(1, 'v2')}`,
    { parameters: 'other: ptr' },
  );
  const launch = (...args) => run(WRITE_THEN_READ, { ...ONE, args });

  test('are one where the arrays are the same or overlap, and apart otherwise', async () => {
    const [same, whole, apart] = [new Uint32Array(2), Uint32Array.of(1, 2, 3, 4, 5), Uint32Array.of(1, 2, 3)];
    await launch(same, same);
    await launch(whole.subarray(1, 3), new DataView(whole.buffer, 4, 12));
    await launch(apart.subarray(0, 2), apart.subarray(2));
    expect([same, whole, apart].map((each) => [...each])).toEqual([
      [7, 7],
      [1, 7, 7, 4, 5],
      [7, 3, 3],
    ]);
  });

  test('end with their view, though its memory goes on', async () => {
    const whole = Uint32Array.of(1, 2, 3);
    const { findings } = await launch(whole.subarray(0, 1), whole.subarray(2));
    expect([findings[0].rule, ...whole]).toEqual(['out-of-bounds', 7, 2, 3]);
  });

  test('may be empty or shared', async () => {
    const shared = new Uint32Array(new SharedArrayBuffer(8));
    const { findings } = await launch(shared, new Uint32Array(0));
    expect([findings[0].message, shared[0]]).toEqual([expect.stringContaining("'other' (0 bytes)"), 7]);
  });
});

describe('long launches', () => {
  const long = (out, base, options) =>
    run(COUNT, { ...target, groups: out.length / 64, groupSize: 64, args: [out, base, 100_000], ...options });
  const FOREVER = kernel(`${report(1)}\nagain: s_branch again`);
  const endless = (out, options) => run(FOREVER, { ...ONE, maxInstructions: Infinity, args: [out], ...options });

  test('give the same results and counts on any number of threads', async () => {
    for (const threads of [1, 2, 64, undefined]) {
      const out = new Uint32Array(64 * 400);
      const { statistics } = await long(out, 3, { threads });
      expect([statistics.instructions, [...out]]).toEqual([400 * (9 + 2 * 100_001), range(out.length, (i) => i + 3)]);
    }
  });

  test('that overlap each have their own buffers, and a failure among them harms no other', async () => {
    const outs = range(4, () => new Uint32Array(64 * 50));
    const calls = outs.map((out, i) => long(out, 1000 * i, i === 1 ? { signal: AbortSignal.abort() } : {}));
    const states = (await Promise.allSettled(calls)).map(({ status }) => status);
    expect(states).toEqual(['fulfilled', 'rejected', 'fulfilled', 'fulfilled']);
    for (const [i, out] of outs.entries())
      expect([...out]).toEqual(range(out.length, (j) => (i === 1 ? 0 : 1000 * i + j)));
  });

  test.each([1, 8])('of %i work-groups report progress, and a signal stops them', async (groups) => {
    const [controller, out, reports] = [new AbortController(), new Uint32Array(1), []];
    const onProgress = (progress) => reports.push(progress) === 3 && controller.abort(new Error('enough'));
    await expect(endless(out, { groups, signal: controller.signal, onProgress })).rejects.toThrow('enough');
    expect([out[0], reports[0].groups, reports[0].started > 0]).toEqual([0, groups, true]);
    expect(await results(COUNT, 1, { ...target, args: [9, 0] })).toEqual([9]);
  });

  test('let timers run', async () => {
    await expect(endless(new Uint32Array(1), { signal: AbortSignal.timeout(1) })).rejects.toThrow(/timeout/);
  });

  test('end with the error of a callback that throws', async () => {
    const onProgress = () => {
      throw new Error('no more');
    };
    await expect(endless(new Uint32Array(1), { groups: 8, onProgress })).rejects.toThrow('no more');
    expect(await results(COUNT, 1, { ...target, args: [9, 0] })).toEqual([9]);
  });

  test('report the mistake of the first work-group that makes one, whichever thread meets it', async () => {
    const args = [new Uint32Array(64 * 150 + 9), 0, 100_000];
    const { findings } = await run(COUNT, { ...target, groups: 400, groupSize: 64, args });
    expect(findings).toMatchObject([{ workgroup: [150, 0, 0], lane: 9 }]);
  });
});
