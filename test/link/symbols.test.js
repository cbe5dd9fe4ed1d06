import { describe, expect, test } from 'vitest';
import { Binding, RelocationType, SectionFlag, SectionIndex, Visibility } from '../../src/elf/constants.js';
import { link } from '../../src/link/link.js';
import { archive, Image, object } from './objects.js';

const linked = (inputs, options) => new Image(link(inputs, options));

/** An object whose .data holds the address of each of `uses`, and where `name` is defined. */
const defines = (file, name, { uses = [], ...attributes } = {}) =>
  object(file, {
    sections: {
      '.data': { data: 8 * uses.length + 8, relocations: uses.map((use, i) => [8 * i, RelocationType.Abs64, use]) },
    },
    symbols: { [name]: { section: '.data', ...attributes } },
  });

describe('rival definitions', () => {
  test('a strong one beats a weak one on either side', () => {
    const inputs = [defines('a.o', 'x', { binding: Binding.Weak, size: 1 }), defines('b.o', 'x', { size: 2 })];
    for (const order of [inputs, inputs.toReversed()]) expect(linked(order).symbol('x').size).toBe(2);
  });

  test('two strong ones are an error that names both places', () => {
    const inputs = [defines('a.o', 'x', { size: 1 }), defines('b.o', 'x', { value: 4 })];
    const message = "the symbol 'x' is defined twice\n>>> first at a.o:(.data+0x0)\n>>> again at b.o:(.data+0x4)";
    expect(() => link(inputs)).toThrow(message);
    expect(linked(inputs, { allowMultipleDefinition: true }).symbol('x').size).toBe(1);
  });

  test('commons take the largest size and alignment, and yield to a definition', () => {
    const common = (size, value) => object('c.o', { symbols: { x: { section: SectionIndex.Common, size, value } } });
    const image = linked([common(4, 64), common(20, 4)]);
    expect(image.section('.bss')).toMatchObject({ size: 20, alignment: 64, address: image.symbol('x').value });
    expect(linked([common(4, 4), defines('a.o', 'x')]).symbol('x').section.name).toBe('.data');
  });

  test('only the first copy of a group is kept', () => {
    const copy = (data) =>
      object('g.o', { sections: { '.text.f': { data, group: 'f' } }, symbols: { f: { section: '.text.f' } } });
    expect([...linked([copy([1, 1, 1, 1]), copy([2, 2, 2, 2])]).data('.text')]).toEqual([1, 1, 1, 1]);
  });

  test('the most restrictive visibility wins, even that of a reference', () => {
    const hides = object('b.o', { symbols: { x: { visibility: Visibility.Hidden } } });
    const image = linked([defines('a.o', 'x'), hides, defines('c.o', 'y', { visibility: Visibility.Protected })]);
    expect(image.exported).toEqual(['y']);
    expect(image.symbol('x').binding).toBe(Binding.Local);
  });
});

describe('undefined symbols', () => {
  const user = defines('a.o', 'x', { uses: ['one', 'two'] });

  test('are left to the loader by default', () => {
    expect(linked([user]).exported).toEqual(['one', 'two', 'x']);
  });

  test('are all reported on request, with where they are used', () => {
    expect(() => link([user], { allowUndefined: false })).toThrow(
      "no input defines the symbol 'one'\n>>> used at a.o:(.data+0x0)\nno input defines the symbol 'two'",
    );
  });

  test('cannot be hidden', () => {
    const hides = object('b.o', { symbols: { one: { visibility: Visibility.Hidden } } });
    expect(() => link([user, hides])).toThrow("no input defines the hidden symbol 'one'");
  });

  test('that name the ends of a section are defined by the linker', () => {
    const flags = SectionFlag.Alloc;
    const table = object('t.o', { sections: { table: { data: 24, flags } } });
    const image = linked([defines('a.o', 'x', { uses: ['__start_table', '__stop_table'] }), table]);
    expect(image.symbol('__start_table').value).toBe(image.section('table').address);
    expect(image.symbol('__stop_table').value).toBe(image.section('table').address + 24);
  });
});

describe('archives', () => {
  const members = [defines('f.o/', 'f'), defines('g.o/', 'g', { uses: ['f'] }), defines('h.o/', 'h')];
  const library = archive('lib.a', members);
  const main = defines('main.o', 'main', { uses: ['g'] });

  test('give the members that are needed, wherever they stand', () => {
    expect(linked([main, library]).exported).toEqual(['f', 'g', 'main']);
    expect(linked([library, main]).exported).toEqual(['f', 'g', 'main']);
  });

  test('give what is required, the entry, or everything', () => {
    expect(linked([library], { required: ['h'] }).exported).toEqual(['h']);
    expect(linked([library], { entry: 'f' }).exported).toEqual(['f']);
    expect(linked([{ ...library, wholeArchive: true }]).exported).toEqual(['f', 'g', 'h']);
  });

  test('give nothing for a weak reference', () => {
    const weak = object('w.o', { symbols: { h: { binding: Binding.Weak } } });
    expect(linked([weak, library]).symbol('h').sectionIndex).toBe(SectionIndex.Undef);
  });

  test('may chain more members than the call stack has frames', () => {
    const count = 12_000;
    const chain = Array.from({ length: count }, (_, i) => defines(`${i}.o/`, `f${i}`, { uses: [`f${i + 1}`] }));
    expect(linked([archive('chain.a', chain), defines('a.o', 'a', { uses: ['f0'] })]).exported).toHaveLength(count + 2);
  });
});

describe('targets', () => {
  const built = (name, target) => object(name, { target });

  test.each([
    [{ flags: 0x13f }, 'the objects differ in GPU: b.o has gfx90a, but a.o has gfx900'],
    [{ abiVersion: 2 }, 'the objects differ in ABI version: b.o has code object V4, but a.o has code object V5'],
    [{ osAbi: 65, abiVersion: 0 }, 'the objects differ in OS ABI: b.o has amdpal, but a.o has amdhsa'],
  ])('must agree: %o', (target, message) => {
    expect(() => link([built('a.o', {}), built('b.o', target)])).toThrow(message);
  });

  test('for any xnack mode take the mode of the others, which must agree', () => {
    const [any, off, on] = [built('any.o', {}), built('off.o', { flags: 0x22c }), built('on.o', { flags: 0x32c })];
    expect(linked([any, on, any]).elf.header.flags).toBe(0x32c);
    expect(() => link([any, off, on])).toThrow('the objects differ in xnack: on.o has on, but off.o has off');
  });
});

test('a partial link changes nothing in the final image', () => {
  const part = (own, other) =>
    object(`${own}.o`, {
      sections: {
        '.text': { data: 8, relocations: [[4, RelocationType.Rel32, '.data', 4]] },
        '.data': { data: 16, relocations: [other, 'shared'].map((to, i) => [8 * i, RelocationType.Abs64, to]) },
        '.rodata.g': { data: own, group: 'shared' },
      },
      symbols: {
        [own]: { section: '.text', visibility: Visibility.Hidden },
        shared: { section: '.rodata.g' },
        common: { section: SectionIndex.Common, value: 8, size: 8 },
      },
    });
  const [a, b, c] = [part('a', 'b'), part('b', 'c'), part('c', 'a')];
  const partial = { name: 'bc.o', bytes: link([b, c], { kind: 'relocatable' }) };
  expect(link([a, partial], { strip: 'all' })).toEqual(link([a, b, c], { strip: 'all' }));
});

test('garbage collection keeps what exported symbols lead to, and zeroes debug addresses of the rest', () => {
  const hidden = (section) => ({ section, visibility: Visibility.Hidden });
  const input = object('a.o', {
    sections: {
      '.text.kernel': { data: 4, relocations: [[0, RelocationType.Rel32, 'used']] },
      '.text.unused': { data: 64 },
      '.text.used': { data: 8 },
      '.debug_addr': { data: 16, relocations: ['used', 'unused'].map((to, i) => [8 * i, RelocationType.Abs64, to, 4]) },
    },
    symbols: { kernel: { section: '.text.kernel' }, used: hidden('.text.used'), unused: hidden('.text.unused') },
  });
  const image = linked([input], { gcSections: true });
  expect(image.section('.text').size).toBe(12);
  expect(image.symbol('unused')).toBeUndefined();
  const addresses = [0, 8].map((at) => image.view('.debug_addr').getUint32(at, true));
  expect(addresses).toEqual([image.symbol('used').value + 4, 0]);
});
