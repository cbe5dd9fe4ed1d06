import { describe, expect, it } from 'vitest';
import { decodeKernelCode, kernelCodeFields } from '../../src/object/headers/kernel-code.js';
import { diagnosticsOf, MESA, objectOf, textOf } from './assemble.js';

const block = (...lines) => ['.amd_kernel_code_t', ...lines, '.end_amd_kernel_code_t', ''].join('\n');
const on = (mcpu, more) => ({ triple: MESA, mcpu, ...more });
const bytesOf = (source, options = on('gfx900')) => objectOf(source, options).data('.text');

/** The fields that are not 0. */
function fieldsOf(source, options) {
  const { values } = decodeKernelCode(bytesOf(source, options));
  return Object.fromEntries([...values].filter(([, value]) => value).map(([name, value]) => [name, Number(value)]));
}

describe('defaults', () => {
  it('fill 256 bytes', () => {
    const expected = new Array(64).fill(0);
    expected.splice(0, 5, 1, 2, 0x80001, 0x30000, 256);
    expected.splice(25, 2, 0x06040404, 0xffffffff);
    expect(objectOf(block(), on('gfx803')).words('.text')).toEqual(expected);
  });

  it('follow the modes from gfx10 on', () => {
    const wave32 = { enable_wgp_mode: 1, enable_mem_ordered: 1, enable_wavefront_size32: 1, wavefront_size: 5 };
    expect(fieldsOf(block(), on('gfx1030'))).toMatchObject(wave32);
    const other = fieldsOf(block(), on('gfx1030', { mattr: '+cumode,+wavefrontsize64' }));
    expect([other.enable_wgp_mode, other.enable_wavefront_size32, other.wavefront_size]).toEqual([
      undefined,
      undefined,
      6,
    ]);
  });

  it("set all of the second resource register only in LLVM's dialect", () => {
    const rsrc2 = (dialect) => objectOf(block(), on('gfx1030', { dialect })).words('.text')[13];
    expect([rsrc2('native'), rsrc2('llvm')]).toEqual([0, 0xffffffff]);
  });
});

describe('fields', () => {
  const fields = kernelCodeFields();
  const restricted = /wgp_mode|mem_ordered|fwd_progress|wavefront_size/;

  it('do not overlap', () => {
    const used = fields.flatMap(({ word, shift, width }) =>
      Array.from({ length: width }, (_, bit) => 8 * word.offset + shift + bit),
    );
    expect(new Set(used).size).toBe(used.length);
    expect(fields).toHaveLength(66);
  });

  it.each(fields.filter(({ name }) => !restricted.test(name)))(
    '$name takes its whole range, by each name, early or late',
    (field) => {
      const largest = 2n ** BigInt(field.width) - 1n;
      const bytes = bytesOf(block(`${field.name} = ${largest}`));
      const expected = new Map(decodeKernelCode(bytesOf(block())).values).set(field.name, largest);
      expect(decodeKernelCode(bytes)).toEqual({ values: expected });
      expect(bytesOf(`${block(`${field.otherName ?? field.name} = x`)}x = ${largest}`)).toEqual(bytes);
    },
  );

  it('lie where the runtime reads them', () => {
    const source = block(
      'priority = 3',
      'user_sgpr_count = 6',
      'is_ptr64 = 1',
      'wavefront_sgpr_count = 17',
      'workitem_vgpr_count = 3',
    );
    const words = objectOf(source, on('gfx900')).words('.text');
    expect([words[12], words[13], words[14], words[21]]).toEqual([0xc00, 12, 0x80000, 0x30011]);
  });

  it('keep their last value, and a retired one is ignored', () => {
    const source = block('float_mode = 255', 'float_mode = 0xc0', 'max_scratch_backing_memory_byte_size = 9');
    expect(bytesOf(source)).toEqual(bytesOf(block('float_mode = 192')));
  });
});

describe('errors', () => {
  it.each([
    ['gfx1200', 'enable_dx10_clamp', 'enable_dx10_clamp = 1 asks for a mode that is gone from gfx12 on'],
    ['gfx1200', 'compute_pgm_rsrc1_ieee_mode', 'enable_ieee_mode = 1 asks for a mode that is gone from gfx12 on'],
    ['gfx900', 'enable_wgp_mode', 'enable_wgp_mode = 1 needs gfx10 or later'],
    ['gfx900', 'enable_mem_ordered', 'enable_mem_ordered = 1 needs gfx10 or later'],
    ['gfx900', 'enable_fwd_progress', 'enable_fwd_progress = 1 needs gfx10 or later'],
    ['gfx900', 'enable_wavefront_size32', 'enable_wavefront_size32 = 1 needs gfx10 or later'],
  ])('%s refuses %s, early or late', (mcpu, name, message) => {
    expect(diagnosticsOf(block(`${name} = 1`), on(mcpu, { dialect: 'llvm' }))).toEqual([`2: error: ${message}`]);
    expect(diagnosticsOf(`${block(`${name} = x`)}x = 1`, on(mcpu))).toEqual([`2: error: ${message}`]);
    expect(diagnosticsOf(block(`${name} = 0`), on(mcpu))).toEqual([]);
  });

  it.each([
    ['priorty = 1', "amd_kernel_code_t has no field 'priorty'"],
    ['priority 1', "expected '='"],
    ['3', "expected .end_amd_kernel_code_t or a field's name"],
    ['priority = 7', 'priority is 7, outside the range 0 to 3'],
  ])('%s', (line, message) => {
    expect(diagnosticsOf(block(line), on('gfx900'))).toEqual([`2: error: ${message}`]);
  });

  it("LLVM's dialect cuts a large value, and needs most fields on the spot", () => {
    const llvm = on('gfx900', { dialect: 'llvm' });
    expect(fieldsOf(block('priority = 7'), llvm).priority).toBe(3);
    expect(diagnosticsOf(block('gds_segment_byte_size = x'), llvm)[0]).toBe(
      '2: error: the value must be a number that is known here, not an address or a symbol that is defined later',
    );
  });

  it('the wavefront size must be that of the options, if they name one', () => {
    const source = block('wavefront_size = 6');
    expect(fieldsOf(source, on('gfx1030')).enable_wavefront_size32).toBeUndefined();
    expect(diagnosticsOf(source, on('gfx1030', { mattr: '+wavefrontsize32' }))).toEqual([
      '2: error: wavefront_size = 6 is for wave64, but the target is wave32',
    ]);
  });
});

describe('text', () => {
  it('prints each field under its first name, folded where it is known', () => {
    const text = textOf(
      block('compute_pgm_rsrc1_vgprs = x', 'priv = 1', 'workitem_vgpr_count = (x | 0xff) & 0xf'),
      on('gfx900'),
    );
    expect(text).toContain('\t\tgranulated_workitem_vgpr_count = (((x&63)&4293918719)|1048576)&63\n');
    for (const line of ['priority = 0', 'priv = 1', 'workitem_vgpr_count = 15', 'call_convention = -1']) {
      expect(text).toContain(`\t\t${line}\n`);
    }
  });

  it('keeps all of a 64-bit field', () => {
    const source = block('kernarg_segment_byte_size = 0x100000008');
    expect(bytesOf(textOf(source, on('gfx900')))).toEqual(bytesOf(source));
  });
});
