// Runs a few lines of assembly on one wave, with registers that a test sets and reads.
import { run } from '../../dist/index.js';

const generationOf = (gpu) => Number(/^gfx(\d+)\w\w/.exec(gpu)[1]);

/** `gpu` is a processor, with `+wave64` after it for the larger size where there is a choice. */
export const lanesOf = (gpu) => (generationOf(gpu) < 10 || gpu.endsWith('+wave64') ? 64 : 32);

/**
 * `inputs` gives registers by name, such as `v1` or `a0`: a word for each lane, or a function of the lane. `outputs`
 * names vector or scalar registers, `vcc_lo` and the like, or `scc`. The body finds the address of `buffer` in s[78:79].
 * `settings` are directives of the descriptor without `.amdhsa_`. Denormals are kept unless they say otherwise.
 * Gives a Uint32Array for each output, with a word for each lane, and the `findings`.
 */
export async function runWave(gpu, body, { inputs = {}, outputs = [], settings = {}, buffer = null, ...options } = {}) {
  const [mcpu] = gpu.split('+');
  const [generation, lanes] = [generationOf(gpu), lanesOf(gpu)];
  const wait = generation >= 12 ? 's_wait_idle' : 's_waitcnt 0';
  const carry = lanes === 64 ? 'vcc' : 'vcc_lo';
  const [add, addCarry] =
    generation >= 10
      ? ['v_add_co_u32', 'v_add_co_ci_u32']
      : generation === 9
        ? ['v_add_co_u32', 'v_addc_co_u32']
        : [generation === 8 ? 'v_add_u32' : 'v_add_i32', 'v_addc_u32'];
  const advance = (by) => `${add} v252, ${carry}, ${by}, v252\n${addCarry} v253, ${carry}, 0, v253, ${carry}`;
  const point = (pair) => `v_mov_b32 v252, s${pair}\nv_mov_b32 v253, s${pair + 1}\n${advance('v251')}`;
  const load = (name) =>
    `flat_load_dword v250, v[252:253]\n${wait}\n${name[0] === 'a' ? 'v_accvgpr_write_b32' : 'v_mov_b32'} ${name}, v250`;
  const kept = { scc: 's88', vcc_lo: 's90', vcc_hi: 's91', exec_lo: 's92', exec_hi: 's93' };
  const store = (name) =>
    `${/^a\d/.test(name) ? 'v_accvgpr_read_b32' : 'v_mov_b32'} v250, ${kept[name] ?? name}\nflat_store_dword v[252:253], v250`;
  const eachRegister = (names, move) =>
    names.map((name) => `${move(name)}\ns_mov_b32 s89, ${4 * lanes}\n${advance('s89')}`).join('\n');
  const hasUnifiedFile = /gfx(90a|9[45])/.test(gpu);
  const directives = {
    user_sgpr_kernarg_segment_ptr: 1,
    next_free_vgpr: hasUnifiedFile ? 512 : 256,
    next_free_sgpr: 96,
    float_denorm_mode_32: 3,
    ...(hasUnifiedFile && { accum_offset: 256 }),
    ...(generation >= 10 && mcpu !== 'gfx1250' && { wavefront_size32: Number(lanes === 32) }),
    ...settings,
  };
  const source = `.text\n.globl test\n.p2align 8\n.type test,@function\ntest:
s_load_dwordx4 s[80:83], s[0:1], 0
s_load_dwordx2 s[78:79], s[0:1], ${generation === 7 ? 4 : 16}
v_lshlrev_b32 v251, 2, v0\n${wait}\n${point(80)}
${eachRegister(Object.keys(inputs), load)}
${body}
s_cselect_b32 s88, 1, 0\ns_mov_b64 s[90:91], vcc\ns_mov_b64 s[92:93], exec\ns_mov_b64 exec, -1\n${wait}\n${point(82)}
${eachRegister(outputs, store)}
s_endpgm
.rodata\n.p2align 6\n.amdhsa_kernel test
${Object.entries(directives)
  .map(([name, value]) => `.amdhsa_${name} ${value}`)
  .join('\n')}
.end_amdhsa_kernel\n`;
  const words = (value) =>
    Array.from({ length: lanes }, (_, lane) => (typeof value === 'function' ? value(lane) : value[lane]));
  const given = Uint32Array.from(Object.values(inputs).flatMap(words));
  const taken = new Uint32Array(outputs.length * lanes);
  const mattr = gpu.endsWith('+wave64') ? '+wavefrontsize64' : undefined;
  const { findings } = await run(source, {
    mcpu,
    mattr,
    groups: 1,
    groupSize: lanes,
    args: [given, taken, buffer],
    ...options,
  });
  return {
    findings,
    ...Object.fromEntries(outputs.map((name, i) => [name, taken.subarray(i * lanes, (i + 1) * lanes)])),
  };
}
