import { describe, expect, test } from 'vitest';
import { kernelAbi } from '../../src/api/kernel.js';
import { formatRegisters } from '../../src/object/headers/preloaded-registers.js';
import { MESA, PAL } from '../abi/assemble.js';

const NO_OS = 'amdgcn--';
const typed = (...types) => types.map((type, index) => ({ name: `p${index}`, type }));
const offsets = (list) => list.map(({ offset }) => offset);

function preloadsOf(options) {
  const bitsOf = (bits) => (bits ? `@${bits.shift}+${bits.width}` : '');
  return kernelAbi(options)
    .preloads.map((preload) => `${preload.name}=${formatRegisters(preload)}${bitsOf(preload.bits)}`)
    .join(' ');
}

describe('explicit arguments', () => {
  const mixed = typed('i8', 'ptr', 'u16', 'f32x3', 'u8[3]', 'lds_ptr');

  test.each([
    [undefined, [0, 8, 16, 32, 48, 52], 56],
    [MESA, [0, 8, 16, 32, 48, 52], 56],
    [PAL, [0, 8, 16, 32, 48, 52], 56],
    [NO_OS, [36, 44, 52, 68, 84, 88], 92],
  ])('on %s', (triple, expected, size) => {
    const abi = kernelAbi({ mcpu: 'gfx900', triple, arguments: mixed });
    expect(offsets(abi.arguments)).toEqual(expected);
    expect([abi.kernargSize, abi.kernargAlign]).toEqual([size, 16]);
  });

  test('the segment is whole words, and without arguments there is no pointer to it', () => {
    expect(kernelAbi({ mcpu: 'gfx942', arguments: typed('u8') }).kernargSize).toBe(4);
    expect(preloadsOf({ mcpu: 'gfx942' })).toBe('workgroup_id_x=s0 workitem_id_x=v0');
  });
});

describe('hidden arguments', () => {
  const find = (options, name) => {
    const abi = kernelAbi({ mcpu: 'gfx803', arguments: typed('u32'), inputs: [name], ...options });
    return [abi.hiddenArguments.find((argument) => argument.name === name).offset, abi.kernargSize];
  };

  test.each([
    [{}, 'hidden_global_offset_y', 8 + 48, 8 + 256],
    [{}, 'hidden_shared_base', 8 + 196, 8 + 256],
    [{ codeObjectVersion: 4 }, 'hidden_global_offset_y', 8 + 8, 8 + 56],
    [{ codeObjectVersion: 2 }, 'hidden_hostcall_buffer', 8 + 24, 8 + 56],
    [{ triple: MESA }, 'hidden_global_offset_y', 4 + 8, 4 + 16],
    [{ triple: NO_OS }, 'hidden_global_offset_y', 40 + 8, 40 + 16],
    [{ triple: NO_OS }, 'hidden_group_size_z', 32, 40],
  ])('%o has %s at %i', (options, name, offset, size) => expect(find(options, name)).toEqual([offset, size]));

  test('those that cost the runtime work are listed only when asked for', () => {
    const kinds = (codeObjectVersion) =>
      kernelAbi({ mcpu: 'gfx942', codeObjectVersion, inputs: ['hidden_default_queue'] })
        .hiddenArguments.slice(-4)
        .map(({ kind }) => kind.slice('hidden_'.length));
    expect(kinds(5)).toEqual(['global_offset_y', 'global_offset_z', 'grid_dims', 'default_queue']);
    expect(kinds(4)).toEqual(['none', 'default_queue', 'none', 'none']);
  });
});

describe('preloaded registers', () => {
  const inputs = ['dispatch_ptr', 'workgroup_id_z', 'workitem_id_y'];
  const packed = 'workitem_id_x=v0@0+10 workitem_id_y=v0@10+10';

  test.each([
    [
      'gfx900',
      'private_segment_buffer=s[0:3] dispatch_ptr=s[4:5] kernarg_ptr=s[6:7] workgroup_id_x=s8 workgroup_id_z=s9 ' +
        'workitem_id_x=v0 workitem_id_y=v1',
    ],
    ['gfx942', `dispatch_ptr=s[0:1] kernarg_ptr=s[2:3] workgroup_id_x=s4 workgroup_id_z=s5 ${packed}`],
    ['gfx1100', `dispatch_ptr=s[0:1] kernarg_ptr=s[2:3] workgroup_id_x=s14 workgroup_id_z=s15 ${packed}`],
    ['gfx1101', `dispatch_ptr=s[0:1] kernarg_ptr=s[2:3] workgroup_id_x=s4 workgroup_id_z=s5 ${packed}`],
    ['gfx1201', `dispatch_ptr=s[0:1] kernarg_ptr=s[2:3] workgroup_id_x=ttmp9 workgroup_id_z=ttmp7@16+16 ${packed}`],
  ])('on %s', (mcpu, expected) => expect(preloadsOf({ mcpu, arguments: typed('ptr'), inputs })).toBe(expected));

  test('gfx1100 pads its user SGPRs only for waves of 32 lanes', () => {
    expect(kernelAbi({ mcpu: 'gfx1100' }).userSgprs).toBe(15);
    expect(kernelAbi({ mcpu: 'gfx1100', mattr: '+wavefrontsize64' }).userSgprs).toBe(0);
  });

  test('the prologue gives each packed ID a register, and cleans v0 last', () => {
    const abi = kernelAbi({ mcpu: 'gfx1201', inputs: ['workgroup_id_y', 'workgroup_id_z', 'workitem_id_z'] });
    expect(abi.prologue).toEqual([
      's_bfe_u32 s0, ttmp7, 0x100000',
      's_bfe_u32 s1, ttmp7, 0x100010',
      'v_bfe_u32 v1, v0, 10, 10',
      'v_bfe_u32 v2, v0, 20, 10',
      'v_bfe_u32 v0, v0, 0, 10',
    ]);
    expect([abi.firstFreeSgpr, abi.firstFreeVgpr]).toEqual([2, 3]);
  });

  test("a shader's arguments are SGPRs, after Mesa's pointer", () => {
    const options = { mcpu: 'gfx900', convention: 'vs', arguments: typed('u16', 'ptr') };
    expect(preloadsOf({ ...options, triple: PAL })).toBe('p0=s0 p1=s[1:2]');
    expect(preloadsOf({ ...options, triple: MESA })).toBe('implicit_buffer_ptr=s[0:1] p0=s2 p1=s[3:4]');
  });
});

test.each([
  [{ codeObjectVersion: 3 }, 'descriptor'],
  [{ codeObjectVersion: 2 }, 'amd_kernel_code_t'],
  [{ triple: MESA }, 'amd_kernel_code_t'],
  [{ triple: MESA, convention: 'cs' }, 'none'],
  [{ triple: PAL }, 'none'],
  [{ triple: NO_OS }, 'none'],
])('the header for %o is %s', (options, header) =>
  expect(kernelAbi({ mcpu: 'gfx803', ...options }).header).toBe(header),
);

test.each([
  [{ mcpu: 'gfx600' }, 'private_segment_buffer', 'none', 's_add_u32 s0, s0, s5'],
  [{ mcpu: 'gfx803' }, 'private_segment_buffer', 'offset', 's_lshr_b32 flat_scratch_hi, s4, 8'],
  [{ mcpu: 'gfx90a' }, 'private_segment_buffer', 'absolute', 's_add_u32 flat_scratch_lo, s4, s7'],
  [{ mcpu: 'gfx1030' }, 'private_segment_buffer', 'absolute', 's_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s5'],
  [{ mcpu: 'gfx942' }, 'none', 'architected', undefined],
  [{ mcpu: 'gfx900', triple: NO_OS }, 'relocations', 'none', 's_mov_b32 s5, SCRATCH_RSRC_DWORD1'],
  [{ mcpu: 'gfx1030', triple: NO_OS }, 'relocations', 'none', 's_mov_b32 s7, 0x31c16000'],
  [{ mcpu: 'gfx900', triple: MESA, convention: 'cs' }, 'implicit_buffer_ptr', 'none', 's_mov_b64 s[4:5], s[0:1]'],
  [
    { mcpu: 'gfx900', triple: MESA, convention: 'ps' },
    'implicit_buffer_ptr',
    'none',
    's_load_dwordx2 s[4:5], s[0:1], 0x0',
  ],
  [{ mcpu: 'gfx700', triple: PAL, convention: 'cs' }, 'global_table', 'none', 's_load_dwordx4 s[4:7], s[4:5], 0x4'],
  [{ mcpu: 'gfx900', triple: PAL, convention: 'gs' }, 'global_table', 'none', 's_add_u32 s12, s12, s5'],
])('scratch for %o', (options, buffer, flat, instruction) => {
  const { scratch, prologue } = kernelAbi({ ...options, scratchBytes: 16 });
  expect(scratch).toEqual({ buffer, flat });
  if (instruction) expect(prologue).toContain(instruction);
  else expect(prologue).toEqual([]);
});

test.each([
  [{ triple: PAL, inputs: ['dispatch_ptr'] }, 'dispatch_ptr is not available in a PAL kernel'],
  [{ triple: NO_OS, inputs: ['queue_ptr'] }, 'queue_ptr is not available in a kernel with no OS'],
  [{ triple: MESA, convention: 'cs', inputs: ['dispatch_ptr'] }, 'only amdhsa and Mesa kernels'],
  [{ inputs: ['implicit_buffer_ptr'] }, 'only Mesa shaders have it'],
  [{ triple: MESA, inputs: ['implicit_buffer_ptr'] }, 'only Mesa shaders have it'],
  [{ inputs: ['hidden_shared_base'] }, 'read the register src_shared_base'],
  [{ codeObjectVersion: 4, inputs: ['hidden_block_count_x'] }, 'its hidden arguments are hidden_global_offset_x'],
  [{ codeObjectVersion: 4, inputs: ['hidden_printf_buffer', 'hidden_hostcall_buffer'] }, 'share one place'],
  [{ inputs: ['gridDim.x'] }, 'did you mean hidden_block_count_x?'],
  [{ convention: 'ps' }, 'amdhsa runs kernels, but no shaders'],
  [{ convention: 'mesh' }, "unknown calling convention 'mesh'"],
  [{ arguments: typed('constructor') }, "unknown type 'constructor'"],
  [{ arguments: typed('u64[999999999]') }, 'the arguments take more than'],
  [{ triple: PAL, convention: 'cs', arguments: typed('u32[45]') }, 'must fit in 44 SGPRs'],
  [{ ldsBytes: 65537 }, 'from 0 to 65536 bytes'],
  [{ scratchBytes: 1.5 }, 'not 1.5'],
  [{ mcpu: undefined }, 'no GPU is chosen'],
])('refuses %o', (options, message) => expect(() => kernelAbi({ mcpu: 'gfx900', ...options })).toThrow(message));
