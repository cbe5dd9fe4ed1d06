import { describe, expect, it } from 'vitest';
import { SymbolType } from '../../src/elf/constants.js';
import { diagnosticsOf, MESA, objectOf, textOf } from './assemble.js';

const identity = (source, options = {}) => {
  const { osAbi, abiVersion, flags } = objectOf(source, options).header;
  return [osAbi, abiVersion, flags];
};
const target = (id) => `.amdgcn_target "${id}"\n`;

const DESCRIPTOR = '.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n';
const OLD_HEADER = '.amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t\n.end_amd_kernel_code_t\n';

describe('the native dialect takes from the source', () => {
  it.each([
    [target('amdgcn-amd-amdhsa--gfx90a:xnack-'), {}, [64, 4, 0x63f]],
    [target('amdgcn-amd-amdhsa--gfx90a:xnack-:sramecc+'), { mcpu: 'gfx90a' }, [64, 4, 0xe3f]],
    [`.amdhsa_code_object_version 4\n${target('amdgcn-amd-amdhsa--gfx1100')}`, {}, [64, 2, 0x41]],
    [target('amdgcn-amd-amdhsa--gfx906+sram-ecc'), {}, [64, 1, 0x22f]],
    [`.amdhsa_code_object_version 3\n${target('amdgcn-amd-amdhsa--gfx900')}`, {}, [64, 1, 0x2c]],
    [target('amdgcn-amd-amdpal--gfx1030'), {}, [65, 0, 0x36]],
    ['.amd_amdgpu_isa "amdgcn-mesa-mesa3d--gfx803"', {}, [66, 0, 0x2a]],
    ['.amd_amdgpu_isa "amdgcn-amd-amdhsa--gfx901"', {}, [64, 0, 0x12c]],
    ['.hsa_code_object_isa 9,0,0,"AMD","AMDGPU"', {}, [64, 0, 0x2c]],
    ['.hsa_code_object_isa 9,0,3,"AMD","AMDGPU"', {}, [64, 0, 0x12d]],
    [OLD_HEADER, { mcpu: 'fiji' }, [64, 0, 0x2a]],
  ])('%j with %j', (source, options, expected) => {
    expect(identity(source, options)).toEqual(expected);
  });

  it.each([
    [DESCRIPTOR, {}, 'no GPU is chosen'],
    [target('gfx900'), {}, "malformed target ID 'gfx900'"],
    [target('amdgcn-amd-amdhsa--gfx9000'), {}, "unknown processor 'gfx9000'"],
    [target('amdgcn-amd-amdhsa--gfx900'), { mcpu: 'gfx906' }, 'but the target is amdgcn-amd-amdhsa--gfx906'],
    [
      target('amdgcn-amd-amdhsa--gfx900:xnack+'),
      { mcpu: 'gfx900:xnack-' },
      'but the target is amdgcn-amd-amdhsa--gfx900:xnack-',
    ],
    [
      target('amdgcn-amd-amdhsa--gfx900') + target('amdgcn-amd-amdhsa--gfx906'),
      {},
      'is written for amdgcn-amd-amdhsa--gfx906',
    ],
    ['.amdhsa_code_object_version 5', { mcpu: 'gfx9-generic' }, 'gfx9-generic needs code object V6'],
    ['.amdhsa_code_object_version 7', { mcpu: 'gfx900' }, 'unsupported code object version 7'],
  ])('but refuses %j with %j', (source, options, message) => {
    expect(diagnosticsOf(source, options)).toEqual([expect.stringContaining(message)]);
  });
});

it("LLVM's dialect takes only the version", () => {
  const options = { dialect: 'llvm', mcpu: 'gfx90a' };
  expect(identity('.amdhsa_code_object_version 5', options)).toEqual([64, 3, 0x53f]);
  expect(diagnosticsOf(target('amdgcn-amd-amdhsa--gfx90a:xnack-'), options)).toHaveLength(1);
  expect(diagnosticsOf(OLD_HEADER, options)[0]).toMatch(/^1: error: unknown directive .* needs code object V2/);
});

describe('the old kernel header', () => {
  it.each([{ mattr: '-code-object-v3' }, { codeObjectVersion: 2 }, { triple: MESA }])('belongs to %j', (options) => {
    const object = objectOf(OLD_HEADER, { dialect: 'llvm', mcpu: 'gfx803', ...options });
    expect(object.symbol('k').type).toBe(SymbolType.AmdgpuHsaKernel);
    expect(object.section('.text').size).toBe(256);
    expect(diagnosticsOf(DESCRIPTOR, { mcpu: 'gfx803', ...options })[0]).toContain(
      "unknown directive '.amdhsa_kernel'",
    );
  });

  it.each([{ mattr: '+code-object-v3' }, { codeObjectVersion: 5 }])('is neither written nor taken with %j', (more) => {
    const options = { mcpu: 'gfx803', ...more };
    const source = `.type k,@function\nk: .long 0\n.section .rodata,#alloc\n${DESCRIPTOR}`;
    const object = objectOf(source, options);
    expect(object.symbol('k').type).toBe(SymbolType.Func);
    expect([object.section('.text').size, object.section('.rodata').size]).toEqual([4, 64]);
    expect(textOf(source, options)).not.toMatch(/amdgpu_hsa_kernel|amd_kernel_code_t/);
    expect(diagnosticsOf(OLD_HEADER, options)[0]).toContain("unknown directive '.amdgpu_hsa_kernel'");
  });

  it('cannot follow a descriptor', () => {
    expect(diagnosticsOf(DESCRIPTOR + OLD_HEADER, { mcpu: 'gfx803' })[0]).toMatch(/^5: .* this is V6/);
  });
});
