import { describe, expect, it } from 'vitest';
import { Binding, SectionIndex, SymbolType } from '../../src/elf/constants.js';
import { diagnosticsOf, MESA, objectOf } from './assemble.js';

/** The values of `expressions` after `source`. */
const valuesOf = (expressions, options, source = '') =>
  objectOf(`${source}\n.data\n.long ${expressions}`, options).words('.data');

describe('functions', () => {
  it.each([
    ['gfx900', 'max(-1, 7, 3)', 7],
    ['gfx900', 'or(1, 4, 5)', 5],
    ['gfx900', 'alignto(13, 6)', 18],
    ['gfx908', 'totalnumvgprs(10, 5)', 10],
    ['gfx90a', 'totalnumvgprs(10, 5)', 18],
    ['gfx803', 'extrasgprs(1, 0, 1)', 4],
    ['gfx1030', 'extrasgprs(1, 1, 1)', 2],
    ['gfx900', 'occupancy(10, 4, 256, 8, 10, 90, 0)', 8],
    ['gfx900', 'occupancy(16, 24, 1536, 10, 16, 90, 97)', 12],
    ['gfx900', 'occupancy(10, 4, 256, 5, 3, 0, 0)', 3],
  ])('%s: %s is %i', (mcpu, expression, value) => {
    expect(valuesOf(expression, { mcpu })).toEqual([value]);
  });

  it('wait for later symbols', () => {
    expect(valuesOf('a', { mcpu: 'gfx900' }, 'a = max(b, 3)\nb = 9')).toEqual([9]);
  });

  it('have no value for a step of 0', () => {
    expect(diagnosticsOf('.long alignto(1, 0)', { mcpu: 'gfx900' })).toEqual([expect.stringContaining('alignto')]);
  });
});

describe('predefined symbols', () => {
  const generation = '.amdgcn.gfx_generation_number, .amdgcn.gfx_generation_minor, .amdgcn.gfx_generation_stepping';
  const machine = '.option.machine_version_major, .option.machine_version_minor, .option.machine_version_stepping';

  it('give the version of a processor that the source names', () => {
    const source = '.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"';
    expect(valuesOf(`${generation}, ${machine}`, {}, source)).toEqual([9, 0, 10, 9, 0, 10]);
  });

  it("depend on the ABI in LLVM's dialect", () => {
    const defined = (options) =>
      objectOf('.ifdef .amdgcn.next_free_vgpr\n.long 1\n.endif\n.ifdef .kernel.vgpr_count\n.long 2\n.endif', {
        dialect: 'llvm',
        mcpu: 'gfx900',
        ...options,
      }).words('.text');
    expect([{}, { codeObjectVersion: 2 }, { triple: MESA }].map(defined)).toEqual([[1], [2], [2]]);
  });

  it('count registers until the source resets them', () => {
    const counts = '.amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr';
    const code = 'v_mov_b32 v7, s3\ns_mov_b64 s[10:11], vcc\n';
    expect(valuesOf(counts, { mcpu: 'gfx900' }, code)).toEqual([8, 12]);
    expect(valuesOf(counts, { mcpu: 'gfx900' }, `${code}.set .amdgcn.next_free_vgpr, 0\nv_mov_b32 v1, 0`)).toEqual([
      2, 12,
    ]);
  });

  it('count the registers of each old-style kernel', () => {
    const source = 'v_mov_b32 v40, s40\n.amdgpu_hsa_kernel k\nk: v_accvgpr_write_b32 a2, v4\ns_mov_b32 s1, 0';
    const counts = '.kernel.sgpr_count, .kernel.agpr_count, .kernel.vgpr_count';
    expect(valuesOf(counts, { triple: MESA, mcpu: 'gfx90a' }, source)).toEqual([2, 3, 11]);
  });
});

describe('.amdgpu_lds', () => {
  it('declares a common symbol in LDS', () => {
    const object = objectOf('.amdgpu_lds tile, 1024, 16\n.amdgpu_lds tile, 1024, 16\n.long tile', { mcpu: 'gfx900' });
    expect(object.symbol('tile')).toMatchObject({
      sectionIndex: SectionIndex.AmdgpuLds,
      binding: Binding.Global,
      type: SymbolType.Object,
      value: 16,
      size: 1024,
    });
  });

  it.each([
    ['.amdgpu_lds a, 65537', '65537 bytes do not fit: gfx900 has 65536 bytes of LDS'],
    ['.amdgpu_lds a, -1', 'cannot have the negative size -1'],
    ['.amdgpu_lds a, 4, 3', 'alignment is a power of two, not 3'],
    ['a: .amdgpu_lds a, 4', "'a' already names something else"],
    ['.amdgpu_lds a, 4\n.amdgpu_lds a, 8', 'redeclared with another size or alignment'],
  ])('refuses %j', (source, message) => {
    expect(diagnosticsOf(source, { mcpu: 'gfx900' })).toEqual([expect.stringContaining(message)]);
  });
});
