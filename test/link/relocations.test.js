import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RelocationType as R, SectionIndex, Visibility } from '../../src/elf/constants.js';
import { link } from '../../src/link/link.js';
import { Image, object } from './objects.js';

/** One relocation at the start of `section`, against `x`, which by default is a hidden label in .text.far. */
function relocate(type, { section = '.text', addend, data = 8, x, rel, ...options } = {}) {
  const input = object('a.o', {
    rel,
    sections: { [section]: { data, relocations: [[0, type, 'x', addend]] }, '.text.far': { data: 16 } },
    symbols: { x: { section: '.text.far', visibility: Visibility.Hidden, ...x } },
  });
  const image = new Image(link([input], options));
  return { image, field: image.view(section), place: image.section(section).address, x: image.symbol('x').value };
}

describe('the linker computes', () => {
  test('every 64-bit value and half, with wrapping', () => {
    fc.assert(
      fc.property(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), (addend) => {
        const families = [
          [R.Abs64, R.Abs32Lo, R.Abs32Hi],
          [R.Rel64, R.Rel32Lo, R.Rel32Hi],
        ];
        for (const types of families) {
          const [whole, low, high] = types.map((type) => relocate(type, { addend, kind: 'executable' }));
          const base = types[0] === R.Rel64 ? whole.place : 0;
          const value = BigInt.asUintN(64, BigInt(whole.x - base) + addend);
          expect(whole.field.getBigUint64(0, true)).toBe(value);
          expect(low.field.getBigUint64(0, true)).toBe(value & 0xffffffffn);
          expect(high.field.getBigUint64(0, true)).toBe(value >> 32n);
        }
      }),
    );
  });

  test('a branch in words from the next instruction, leaving the opcode', () => {
    const { field, place, x } = relocate(R.Rel16, { data: [0xff, 0xff, 0x82, 0xbf, 0, 0, 0, 0], addend: 8 });
    expect(field.getUint32(0, true)).toBe(0xbf820000 + (x + 8 - place - 4) / 4);
  });

  test('with the addend in the field, for a .rel object', () => {
    const branch = relocate(R.Rel16, { rel: true, data: [2, 0, 0x82, 0xbf] });
    expect(branch.field.getInt16(0, true)).toBe((branch.x + 12 - branch.place - 4) / 4);
    const word = relocate(R.Rel32, { rel: true, data: [0xf0, 0xff, 0xff, 0xff] });
    expect(word.field.getInt32(0, true)).toBe(word.x - 16 - word.place);
  });
});

describe('the loader is left', () => {
  test('a relative relocation for an address in the image', () => {
    const { image, place, x } = relocate(R.Abs64, { section: '.data', addend: 3 });
    expect(image.dynamicRelocations).toEqual([[place, R.Relative64, '', x + 3]]);
  });

  test('a symbolic one for a symbol that it may bind elsewhere, unless binding is symbolic', () => {
    const settings = { section: '.data', addend: 3, x: { visibility: Visibility.Default } };
    const { image, place } = relocate(R.Abs64, settings);
    expect(image.dynamicRelocations).toEqual([[place, R.Abs64, 'x', 3]]);
    expect(relocate(R.Abs64, { ...settings, symbolic: 'all' }).image.dynamicRelocations[0][1]).toBe(R.Relative64);
  });

  test('the GOT slot of an undefined symbol', () => {
    const undefinedSymbol = { section: SectionIndex.Undef, visibility: Visibility.Default };
    const { image, field, place } = relocate(R.GotPcRel32Lo, { addend: 4, x: undefinedSymbol });
    const slot = image.section('.got').address;
    expect(field.getInt32(0, true)).toBe(slot + 4 - place);
    expect(image.dynamicRelocations).toEqual([[slot, R.Abs64, 'x', 0]]);
  });

  test('nothing for the GOT slot of a constant', () => {
    const { image } = relocate(R.GotPcRel, { x: { section: SectionIndex.Abs, value: 2n ** 63n + 1n } });
    expect(image.view('.got').getBigUint64(0, true)).toBe(2n ** 63n + 1n);
    expect(image.dynamicRelocations).toEqual([]);
  });
});

test.each([
  [R.Rel16, { addend: 2 ** 17 }, "a.o:(.text+0x0): relocation R_AMDGPU_REL16 against 'x' cannot hold 32769"],
  [R.Rel16, { addend: 2 }, "R_AMDGPU_REL16 against 'x' is misaligned"],
  [R.Rel32, { addend: 2 ** 31 }, "R_AMDGPU_REL32 against 'x' cannot hold"],
  [R.Abs32, { x: { section: SectionIndex.Abs, value: 2 ** 32 } }, "R_AMDGPU_ABS32 against 'x' cannot hold"],
  [R.Rel32Lo, { x: { visibility: Visibility.Default } }, /against 'x'.*make it hidden or protected/],
  [R.Rel32Lo, { x: { section: SectionIndex.Abs } }, 'cannot refer to an absolute symbol'],
  [R.Abs64, {}, 'would have the loader write to a read-only section'],
  [R.Abs32Lo, { x: { section: SectionIndex.AmdgpuLds } }, 'needs an address in LDS'],
  [R.Relative64, {}, "a.o: section '.rela.text' has relocation R_AMDGPU_RELATIVE64, which an object cannot use"],
  [R.Abs64, { data: 4 }, 'outside its section'],
])('type %i with %o is refused', (type, settings, message) => {
  expect(() => relocate(type, settings)).toThrow(message);
});
