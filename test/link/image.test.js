import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { byteString } from '../../src/core/text/text.js';
import { RelocationType, SectionFlag, SectionType, SegmentType } from '../../src/elf/constants.js';
import { xxh3 } from '../../src/link/layout/xxh3.js';
import { link } from '../../src/link/link.js';
import { decodeMsgpack } from '../../src/msgpack/reader.js';
import { encodeMsgpack } from '../../src/msgpack/writer.js';
import { decodeNotes, encodeNotes, NOTE_KINDS } from '../../src/object/notes.js';
import { Image, object } from './objects.js';

const { Alloc, Merge, Strings, Write, ExecInstr } = SectionFlag;

test('every loaded section lies aligned in a segment with its permissions, at an offset that can be mapped', () => {
  const section = fc.record({ data: fc.nat(5000), alignment: fc.constantFrom(1, 4, 256, 8192) });
  const name = fc.constantFrom('.text', '.text.a', '.rodata', '.data', '.data.rel.ro', '.bss');
  fc.assert(
    fc.property(fc.array(fc.dictionary(name, section), { minLength: 1, maxLength: 3 }), (files) => {
      const { elf } = new Image(link(files.map((sections) => object('a.o', { sections }))));
      const loads = elf.segments().filter(({ type }) => type === SegmentType.Load);
      for (const load of loads) expect(load.offset % load.alignment).toBe(load.address % load.alignment);
      for (const { flags, size, address, alignment, type, offset } of elf.sections) {
        if (!(flags & Alloc) || size === 0) continue;
        const load = loads.find((load) => load.address <= address && address + size <= load.address + load.memorySize);
        expect(address % alignment).toBe(0);
        expect(load.flags).toBe(4 | (flags & Write ? 2 : 0) | (flags & ExecInstr ? 1 : 0));
        if (type !== SectionType.Nobits) expect(offset - load.offset).toBe(address - load.address);
      }
    }),
  );
});

test('a loader finds every exported symbol through either hash table', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.stringMatching(/^k\w{1,20}$/), { maxLength: 60 }), (names) => {
      const symbols = Object.fromEntries(names.map((name) => [name, { section: '.text' }]));
      const image = new Image(
        link([object('a.o', { sections: { '.text': {} }, symbols: { ...symbols, extern: {} } })]),
      );
      const table = image.symbols('.dynsym');
      const [sysv, gnu] = ['.hash', '.gnu.hash'].map((name) => image.elf.words(image.section(name)));
      for (const name of names) {
        const codes = [...name].map((char) => BigInt(char.charCodeAt(0)));

        const fold = (hash) => (hash ^ ((hash & 0xf0000000n) >> 24n)) & 0x0fffffffn;
        let index = sysv[2 + (Number(codes.reduce((hash, code) => fold(hash * 16n + code), 0n)) % sysv[0])];
        while (index !== 0 && table[index].name !== name) index = sysv[2 + sysv[0] + index];
        expect(table[index].name).toBe(name);

        const hash = Number(codes.reduce((hash, code) => (hash * 33n + code) % 2n ** 32n, 5381n));
        const [bucketCount, first, bloomWords, shift] = gnu;
        const filter = image.view('.gnu.hash').getBigUint64(16 + 8 * ((hash >>> 6) % bloomWords), true);
        expect((filter >> BigInt(hash % 64)) & (filter >> BigInt((hash >>> shift) % 64)) & 1n).toBe(1n);
        const buckets = 4 + 2 * bloomWords;
        const chain = (index) => gnu[buckets + bucketCount + index - first];
        for (index = gnu[buckets + (hash % bucketCount)]; table[index].name !== name && !(chain(index) & 1); ) index++;
        expect([table[index].name, chain(index) | 1]).toEqual([name, hash | 1]);
      }
    }),
  );
});

test.each(['equal', 'tails'])('merging %s strings stores each once, and references follow', (merge) => {
  const strings = fc.array(fc.stringMatching(/^[ab]{0,4}$/), { minLength: 1 });
  fc.assert(
    fc.property(fc.array(strings, { minLength: 1, maxLength: 3 }), (files) => {
      const inputs = files.map((texts) => {
        const offsetOf = (index) => texts.slice(0, index).join('').length + index;
        const data = `${texts.join('\0')}\0`;
        const relocations = texts.map((_, i) => [4 * i, RelocationType.Abs32, '.debug_str', offsetOf(i)]);
        return object('a.o', {
          sections: {
            '.debug_str': { data, flags: Merge | Strings, entrySize: 1, alignment: 1 },
            '.debug_info': { data: 4 * texts.length, relocations },
          },
        });
      });
      const image = new Image(link(inputs, { merge }));
      const merged = byteString(image.data('.debug_str'));
      const found = image.elf.words(image.section('.debug_info')).map((at) => merged.slice(at).split('\0')[0]);
      expect(found).toEqual(files.flat());
      const distinct = [...new Set(files.flat())];
      const isTail = (text) => merge === 'tails' && distinct.some((other) => other !== text && other.endsWith(text));
      expect(merged.split('\0').length - 1).toBe(distinct.filter((text) => !isTail(text)).length);
    }),
  );
});

// From libxxhash, for the bytes 0, 1, 2… A length from each of the algorithm's ranges.
test.each([
  [0, 0x2d06800538d394c2n],
  [3, 0x5f4299fc161c9cbbn],
  [8, 0x3a1c2d7c85af88f8n],
  [16, 0x8355e3a6f61770dbn],
  [128, 0x85c6174c7ff4c46bn],
  [240, 0x375a384d957fe865n],
  [1024, 0xa870f92984398d22n],
  [2500, 0x86c3124fef6c383dn],
])('XXH3 of %i bytes', (length, hash) => {
  expect(xxh3(Uint8Array.from({ length }, (_, i) => i))).toBe(hash);
});

test('one metadata note lists the kernels of all objects, on request', () => {
  const inputs = ['one', 'two'].map((name) => {
    const kernels = [new Map([['.symbol', `${name}.kd`]])];
    const description = encodeMsgpack(new Map(Object.entries({ 'amdhsa.kernels': kernels, 'amdhsa.version': [1, 2] })));
    const data = encodeNotes([{ ...NOTE_KINDS.NT_AMDGPU_METADATA, description }]);
    return object(`${name}.o`, { sections: { '.note': { type: SectionType.Note, data } } });
  });
  const kernelsByNote = (options) =>
    decodeNotes(new Image(link(inputs, options)).data('.note')).map(({ description }) =>
      decodeMsgpack(description)
        .get('amdhsa.kernels')
        .map((kernel) => kernel.get('.symbol')),
    );
  expect(kernelsByNote({})).toEqual([['one.kd'], ['two.kd']]);
  expect(kernelsByNote({ mergeMetadata: true })).toEqual([['one.kd', 'two.kd']]);
});

test('.eh_frame keeps one copy of a CIE, and only the records of code that stays', () => {
  const words = (...values) => new Uint8Array(Uint32Array.from(values).buffer);
  const withFrame = (name) => {
    const relocations = [[20, RelocationType.Rel32, '.text.f']];
    const frames = { flags: Alloc, data: words(8, 0, 1, 12, 16, 0, 4), relocations };
    const sections = { '.text.f': { data: 4, group: name }, '.eh_frame': frames };
    return object('a.o', { sections, symbols: { [name]: { section: '.text.f' } } });
  };
  const image = new Image(link(['f', 'f', 'g'].map(withFrame)));
  const from = (name, offset) => image.symbol(name).value - image.section('.eh_frame').address - offset;
  expect(image.data('.eh_frame')).toEqual(words(8, 0, 1, 12, 16, from('f', 20), 4, 12, 32, from('g', 36), 4, 0));
});

test('a damaged object links or is refused as bad input, and is never changed', () => {
  const { bytes } = object('a.o', {
    sections: {
      '.text': { data: 16, group: 'f', relocations: [[4, RelocationType.GotPcRel32Lo, 'g']] },
      '.data': { data: 8, relocations: [[0, RelocationType.Abs64, '.rodata.str', 2]] },
      '.rodata.str': { data: 'a\0bc\0', flags: Alloc | Merge | Strings, entrySize: 1 },
      '.eh_frame': { data: [4, 0, 0, 0, 0, 0, 0, 0], flags: Alloc },
    },
    symbols: { f: { section: '.text' } },
  });
  const damage = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(damage, fc.boolean(), (changes, gcSections) => {
      const damaged = bytes.slice();
      for (const [at, byte] of changes) damaged[at] = byte;
      const before = byteString(damaged);
      try {
        link([{ name: 'a.o', bytes: damaged }], { gcSections });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
      expect(byteString(damaged)).toBe(before);
    }),
    // The example gives .eh_frame the type NOBITS.
    { numRuns: 2000, examples: [[[[324, 8]], false]] },
  );
});
