import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Binding, RelocationType, SymbolType, Visibility } from '../../src/elf/constants.js';
import { decodeDescriptor, descriptorDirectives } from '../../src/object/headers/kernel-descriptor.js';
import { PROCESSORS } from '../../src/target/processors.js';
import { makeTarget } from '../../src/target/target.js';
import { diagnosticsOf, objectOf, textOf } from './assemble.js';

/** The kernel's name is on line 1, and the first directive on line 2. */
function block(values) {
  const lines = Object.entries(values).map(([name, value]) => `.amdhsa_${name} ${value}\n`);
  return `.amdhsa_kernel k\n${lines.join('')}.end_amdhsa_kernel\n`;
}

const COUNTS = { next_free_vgpr: 33, next_free_sgpr: 20 };
const registers = (source, options) => objectOf(source, options).words('.text').slice(11, 15);

describe('encoding', () => {
  it.each([
    ['gfx600', {}, [0, 0xac0088, 0x80, 0]],
    ['gfx802', {}, [0, 0xac02c8, 0x80, 0]],
    ['gfx900', {}, [0, 0xac00c8, 0x80, 0]],
    ['gfx900:xnack-', { reserve_flat_scratch: 0 }, [0, 0xac0088, 0x80, 0]],
    ['gfx90a', { accum_offset: 16, tg_split: 1 }, [0x10003, 0xac00c4, 0x80, 0]],
    ['gfx1030', {}, [0, 0xe0ac0004, 0x80, 0x400]],
    ['gfx1030', { wavefront_size32: 0, shared_vgpr_count: 2 }, [2, 0xe0ac0008, 0x80, 0]],
    ['gfx1201', { inst_pref_size: 255, round_robin_scheduling: 1 }, [0xff0, 0xe02c0004, 0x80, 0x400]],
    ['gfx1250', { user_sgpr_count: 32, named_barrier_count: 3 }, [0xc000, 0xc00c0002, 0xc0, 0x400]],
    ['gfx900', { user_sgpr_private_segment_buffer: 1, user_sgpr_kernarg_segment_ptr: 1 }, [0, 0xac00c8, 0x8c, 9]],
    [
      'gfx942',
      { accum_offset: 4, next_free_sgpr: 0, user_sgpr_kernarg_preload_length: 9 },
      [0, 0xac0044, 0x92, 0x90000],
    ],
  ])('%s %j', (mcpu, values, expected) => {
    expect(registers(block({ ...COUNTS, ...values }), { mcpu })).toEqual(expected);
  });

  it('takes its defaults from the features and the version', () => {
    const options = { mcpu: 'gfx1010', mattr: '+cumode,+wavefrontsize64', codeObjectVersion: 3 };
    expect(registers(block(COUNTS), options)).toEqual([0, 0x40ac0008, 0x80, 0]);
  });

  it('gives the same bytes when every symbol comes later', () => {
    const values = { ...COUNTS, accum_offset: 8, ieee_mode: 0, reserve_vcc: 0, private_segment_fixed_size: 48 };
    const names = Object.keys(values);
    const late = block(Object.fromEntries(names.map((name) => [name, name])));
    const definitions = names.map((name) => `${name} = ${values[name]}\n`).join('');
    const bytes = (source) => objectOf(source, { mcpu: 'gfx90a' }).data('.text');
    expect(bytes(late + definitions)).toEqual(bytes(block(values)));
  });

  it('describes its symbol, and leaves the entry offset to the linker', () => {
    const object = objectOf(`.globl k\nk: .long 0\n.rodata\n${block(COUNTS)}`, { mcpu: 'gfx900' });
    expect(object.symbol('k.kd')).toMatchObject({
      binding: Binding.Global,
      type: SymbolType.Object,
      size: 64,
      other: 0,
    });
    expect(object.symbol('k').other).toBe(Visibility.Protected);
    expect(object.relocations('.rela.rodata')).toMatchObject([{ offset: 16, type: RelocationType.Rel64, addend: 16 }]);
  });
});

describe('decoding', () => {
  it.each(PROCESSORS.filter(({ mach }) => mach !== 0).map(({ name }) => name))(
    '%s reads back what it wrote',
    (mcpu) => {
      const target = makeTarget({ mcpu });
      const free = descriptorDirectives(target).filter(
        ({ name, field, refusal }) => field && !refusal && !/count$|preload/.test(name),
      );
      const values = fc.record({
        ...Object.fromEntries(free.map(({ name, field }) => [name, fc.nat(Math.min(2 ** field.width, 2 ** 31) - 1)])),
        ...(/^gfx9(0a|4|5|-4)/.test(mcpu) && { accum_offset: fc.constant(4) }),
        next_free_vgpr: fc.nat(256),
        next_free_sgpr: fc.nat(90),
      });
      fc.assert(
        fc.property(values, (given) => {
          const bytes = objectOf(block(given), { mcpu }).data('.text');
          const decoded = decodeDescriptor(bytes, target);
          for (const { name } of free) expect(decoded.values.get(name)).toBe(given[name]);
          expect(objectOf(block(Object.fromEntries(decoded.values)), { mcpu }).data('.text')).toEqual(bytes);
        }),
        { numRuns: 10 },
      );
    },
  );
});

describe('errors', () => {
  it.each([
    ['gfx900', { next_free_vgpr: 1 }, '3: error: this block must set .amdhsa_next_free_sgpr'],
    ['gfx90a', COUNTS, '4: error: this block must set .amdhsa_accum_offset'],
    ['gfx900', { ...COUNTS, next_free_vgpr: 257 }, '2: error: the VGPR count is 257'],
    ['gfx900', { ...COUNTS, next_free_sgpr: 103 }, '3: error: the SGPR count is 103'],
    ['gfx700', { ...COUNTS, next_free_sgpr: 101 }, '3: error: the SGPR count, with the reserved'],
    ['gfx900', { ...COUNTS, ieee_mode: 2 }, '4: error: .amdhsa_ieee_mode is 2, outside the range 0 to 1'],
    ['gfx900', { ...COUNTS, wavefront_size32: 1 }, '4: error: this directive needs gfx10 or later'],
    ['gfx1200', { ...COUNTS, dx10_clamp: 1 }, '4: error: this directive sets a mode that is gone from gfx12 on'],
    ['gfx1100', { ...COUNTS, reserve_flat_scratch: 1 }, '4: error: this directive does not apply to gfx1100'],
    ['gfx900:xnack-', { ...COUNTS, reserve_xnack_mask: 1 }, '4: error: .amdhsa_reserve_xnack_mask must be 0'],
    [
      'gfx900',
      { ...COUNTS, user_sgpr_queue_ptr: 'later' },
      '4: error: .amdhsa_user_sgpr_queue_ptr needs its value here',
    ],
    [
      'gfx900',
      { ...COUNTS, user_sgpr_queue_ptr: 1, user_sgpr_count: 1 },
      '6: error: .amdhsa_user_sgpr_count is 1, but the enabled user SGPRs take 2',
    ],
    ['gfx90a', { ...COUNTS, accum_offset: 6 }, '4: error: .amdhsa_accum_offset must be a multiple of 4'],
    ['gfx90a', { ...COUNTS, accum_offset: 40 }, '4: error: .amdhsa_accum_offset is 40, past the'],
    ['gfx1030', { ...COUNTS, shared_vgpr_count: 1, wavefront_size32: 1 }, '4: error: only wave64 has shared VGPRs'],
  ])('%s %j', (mcpu, values, message) => {
    expect(diagnosticsOf(block(values), { mcpu })).toEqual([expect.stringContaining(message)]);
  });

  it('reports every bad line of a block, where LLVM stops at the first', () => {
    const source = block({ typo: 1, ...COUNTS, ieee_mode: 5 });
    const lines = (dialect) =>
      diagnosticsOf(source, { mcpu: 'gfx900', dialect }).map((text) => Number.parseInt(text, 10));
    expect(lines('native')).toEqual([2, 5]);
    expect(lines('llvm')).toEqual([2, 3, 4, 5, 6]);
  });

  it('reports a block without an end', () => {
    expect(diagnosticsOf('.amdhsa_kernel k\n.amdhsa_ieee_mode 1\n', { mcpu: 'gfx900' })).toEqual([
      '1: error: this block has no .end_amdhsa_kernel',
    ]);
  });

  it('checks a value that comes later', () => {
    const source = `${block({ ...COUNTS, next_free_vgpr: 'n' })}n = 300\n`;
    const message = 'the VGPR count is 300, outside the range 0 to 256';
    expect(diagnosticsOf(source, { mcpu: 'gfx900' })).toEqual([`2: error: ${message}`]);
    expect(diagnosticsOf(source, { mcpu: 'gfx900', dialect: 'llvm' })).toEqual([`2: warning: ${message}`]);
  });
});

describe('text', () => {
  it('folds what a pending field cannot change', () => {
    const text = textOf(block({ ...COUNTS, system_sgpr_workgroup_id_y: 'y' }), { mcpu: 'gfx900' });
    expect(text).toContain('\t\t.amdhsa_system_sgpr_workgroup_id_x 1\n');
    expect(text).toContain('\t\t.amdhsa_system_sgpr_workgroup_id_y (((128|(y<<8))&~62)&256)>>8\n');
  });

  it('assembles to the same bytes', () => {
    const source = `${block({ next_free_vgpr: 'v', next_free_sgpr: 's', accum_offset: 'v-4' })}v = 12\ns = 30\n`;
    const options = { mcpu: 'gfx942' };
    expect(objectOf(textOf(source, options), options).data('.text')).toEqual(objectOf(source, options).data('.text'));
  });
});
