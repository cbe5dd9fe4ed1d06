import { describe, expect, it } from 'vitest';
import { elfIdentity, targetOfElf } from '../../src/target/elf-identity.js';
import { PROCESSORS } from '../../src/target/processors.js';
import { makeTarget } from '../../src/target/target.js';
import { formatTargetId, parseTargetId } from '../../src/target/target-id.js';

const NAMED = PROCESSORS.filter(({ name }) => name.startsWith('gfx')).map(({ name }) => name);

describe('target IDs and ELF headers', () => {
  it.each([
    [{ mcpu: 'gfx90a' }, 'amdgcn-amd-amdhsa--gfx90a', 64, 4, 0x53f],
    [{ mcpu: 'gfx90a', mattr: '-xnack,+sramecc' }, 'amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-', 64, 4, 0xe3f],
    [{ mcpu: 'gfx942:xnack+', codeObjectVersion: 4 }, 'amdgcn-amd-amdhsa--gfx942:xnack+', 64, 2, 0x74c],
    [{ mcpu: 'gfx11-generic' }, 'amdgcn-amd-amdhsa--gfx11-generic', 64, 4, 0x1000054],
    [{ mcpu: 'gfx11-generic', codeObjectVersion: 5 }, 'amdgcn-amd-amdhsa--gfx11-generic', 64, 3, 0x54],
    [{ mcpu: 'gfx906', mattr: '+code-object-v3' }, 'amdgcn-amd-amdhsa--gfx906+xnack+sram-ecc', 64, 1, 0x32f],
    [{ mcpu: 'gfx900', mattr: '-code-object-v3' }, 'amdgcn-amd-amdhsa--gfx901', 64, 0, 0x12c],
    [{ mcpu: 'gfx900:xnack-', codeObjectVersion: 2 }, 'amdgcn-amd-amdhsa--gfx900', 64, 0, 0x2c],
    [{ triple: 'amdgcn--amdpal', mcpu: 'gfx906' }, 'amdgcn-unknown-amdpal--gfx906', 65, 0, 0x32f],
    [{ triple: 'amdgcn-mesa-mesa3d', mcpu: 'gfx906:xnack-' }, 'amdgcn-mesa-mesa3d--gfx906', 66, 0, 0x22f],
    [{ triple: 'amdgcn--', mcpu: 'fiji' }, 'amdgcn-unknown-unknown--gfx803', 0, 0, 0x2a],
    [{ triple: 'amdgcn' }, 'amdgcn----gfx000', 0, 0, 0],
  ])('%j is %s', (options, id, osAbi, abiVersion, flags) => {
    const target = makeTarget(options);
    expect(formatTargetId(target)).toBe(id);
    expect(elfIdentity(target)).toEqual({ osAbi, abiVersion, flags });
  });

  it('reads back every ID and header that it writes', () => {
    for (const mcpu of NAMED) {
      for (const codeObjectVersion of [2, 3, 4, 5, 6]) {
        for (const mattr of ['', '+xnack,-sramecc', '-xnack']) {
          const target = makeTarget({ mcpu, mattr, codeObjectVersion });
          const id = formatTargetId(target);
          const read = targetOfElf(elfIdentity(target));
          expect(elfIdentity(read)).toEqual(elfIdentity(target));
          expect(formatTargetId(read)).toBe(id);
          expect(formatTargetId(makeTarget({ codeObjectVersion, ...parseTargetId(id, codeObjectVersion) }))).toBe(id);
        }
      }
    }
  });

  it.each([
    [{ mcpu: 'gfx999' }, "unknown processor 'gfx999'"],
    [{ mcpu: 'gfx1100:xnack+' }, 'gfx1100 has no xnack setting'],
    [{ mcpu: 'gfx900:xnack' }, "unknown setting 'xnack'"],
    [{ mcpu: 'gfx900:xnack+:xnack-' }, 'sets xnack twice'],
    [{ mattr: '+frob' }, "unsupported feature '+frob'"],
    [{ triple: 'r600--' }, 'must start with amdgcn'],
    [{ codeObjectVersion: 7 }, 'unsupported code object version 7'],
  ])('refuses %j', (options, message) => {
    expect(() => makeTarget(options)).toThrow(message);
  });

  it('warns of a feature that the processor lacks', () => {
    const warnings = [];
    expect(makeTarget({ mcpu: 'gfx1030', mattr: '+xnack', warn: (text) => warnings.push(text) }).xnack).toBe(
      'unsupported',
    );
    expect(warnings).toEqual(['gfx1030 has no xnack setting, so +xnack is ignored']);
  });

  it('reads features in any case, and keeps the last mention', () => {
    const lanes = (mattr) => makeTarget({ mcpu: 'gfx1010', mattr }).wavefrontSize;
    expect(lanes('+WavefrontSize32,-WavefrontSize64')).toBe(32);
    expect(lanes('-WavefrontSize32,+WavefrontSize64')).toBe(64);
    expect(lanes('+wavefrontsize64,-wavefrontsize64')).toBe(32);
  });

  it('refuses a header of an unknown processor', () => {
    expect(() => targetOfElf({ osAbi: 64, abiVersion: 4, flags: 0xfe })).toThrow('unknown processor 0xfe');
  });
});
