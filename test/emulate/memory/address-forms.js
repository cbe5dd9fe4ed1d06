// The ways in which an instruction can name memory. In each, a lane has a cell of 32 bytes to itself.
import { expectCases, isaOf, registers } from '../sweep.js';

/** A checked run locates every access in JavaScript, and any other run takes the fast path where it can. */
export const PATHS = [{}, { check: true, ignore: ['missing-wait', 'uninitialized-lds', 'lds-race', 'global-race'] }];

const offsetIf = (offset) => (offset ? `offset:${offset}` : '');

/**
 * `home` is the form that fills and reads the cells. `address` gives the operands before and after the data.
 * The registers are those of `setup`.
 */
export const FORMS = {
  lds: { prefix: 'ds', home: 'lds', address: (at) => ['v30', '', offsetIf(at)] },
  buffer: { prefix: 'buffer', home: 'buffer', address: (at) => ['', 'v30, s[64:67], s68', `offen ${offsetIf(at)}`] },
  'indexed buffer': {
    prefix: 'buffer',
    home: 'buffer',
    address: (at) => ['', 'v31, s[60:63], s68', `idxen ${offsetIf(at)}`],
  },
  global: { prefix: 'global', home: 'buffer', address: (at) => ['v[32:33]', 'off', offsetIf(at)] },
  'global with a base': { prefix: 'global', home: 'buffer', address: (at) => ['v30', 's[58:59]', offsetIf(at - 64)] },
  flat: { prefix: 'flat', home: 'buffer', address: (at) => ['v[32:33]', '', offsetIf(at)] },
  'flat in LDS': { prefix: 'flat', home: 'lds', address: (at) => ['v[34:35]', '', offsetIf(at)] },
  'flat in scratch': { prefix: 'flat', home: 'scratch', address: (at) => ['v[36:37]', '', offsetIf(at)] },
  scratch: { prefix: 'scratch', home: 'scratch', address: (at) => ['off', 'off', offsetIf(32 + at)] },
  'scratch with registers': { prefix: 'scratch', home: 'scratch', address: (at) => ['v38', 's69', offsetIf(at - 8)] },
};

/** `result` and `data` may be empty. A buffer instruction has one operand for both. */
export function accessLine(name, form, at, result, data, modifiers = '') {
  const [before, after, rest] = FORMS[form].address(at);
  return `${name} ${[result, before, before || !result ? data : '', after].filter(Boolean).join(', ')} ${rest} ${modifiers}`;
}

/** Moves `size` words between the start of the lane's cell, plus `at`, and the registers from `first` on. */
export function moveCell(isa, form, direction, at, first, size) {
  const { home } = FORMS[form];
  const { name } = isa.findOp(`${FORMS[home].prefix}_${direction}_b${32 * size}`);
  const operand = registers('v', first, size);
  return direction === 'load' ? accessLine(name, home, at, operand, '') : accessLine(name, home, at, '', operand);
}

function setup(gpu, isa) {
  const apertures = `s_mov_b64 s[56:57], src_shared_base\nv_mov_b32 v34, v30\nv_mov_b32 v35, s57
    ${gpu === 'gfx1250' ? LANE_ADDRESS : 's_mov_b64 s[56:57], src_private_base\nv_mov_b32 v36, 32\nv_mov_b32 v37, s57'}`;
  const stride = gpu === 'gfx1250' ? 's_or_b32 s63, s63, 32 << 12' : 's_or_b32 s61, s61, 32 << 16';
  return `v_xor_b32 v31, 21, v243\nv_lshlrev_b32 v30, 5, v31\nv_mov_b32 v38, 16
    v_mad_u64_u32 v[32:33], ${isa.wavefrontSize === 64 ? 'vcc' : 'vcc_lo'}, v31, 32, s[70:71]
    s_mov_b32 m0, -1\ns_mov_b32 s68, 0\ns_mov_b32 s69, 24\ns_add_u32 s58, s70, 64\ns_addc_u32 s59, s71, 0
    s_mov_b64 s[64:65], s[70:71]\ns_mov_b64 s[66:67], s[74:75]
    s_mov_b64 s[60:61], s[70:71]\ns_mov_b64 s[62:63], s[74:75]\n${stride}
    ${isa.processor.major >= 9 ? apertures : ''}`;
}

/** On gfx1250 a flat address of scratch holds the lane's number. */
const LANE_ADDRESS = `s_mov_b64 s[56:57], src_flat_scratch_base_lo\nv_add_nc_u32 v36, s56, 32
  v_lshl_add_u32 v37, v243, 20, s57`;

export async function expectAccesses(gpu, cases, rows, paths = PATHS) {
  const isa = isaOf(gpu);
  const hasScratch = /^gfx(9[45]|1[12])/.test(gpu);
  const settings = {
    group_segment_fixed_size: 2048,
    ...(hasScratch && { private_segment_fixed_size: 64, enable_private_segment: 1 }),
  };
  for (const path of paths) await expectCases(gpu, cases, rows, { setup: setup(gpu, isa), settings, ...path });
}
