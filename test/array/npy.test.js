import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatShape, numberCount, numberReader } from '../../src/array/array.js';
import { TYPES } from '../../src/array/elements.js';
import { readNpy, writeNpy } from '../../src/array/npy.js';
import { bytesSource } from '../../src/core/bytes/byte-source.js';
import { InputError } from '../../src/core/errors.js';
import { contentsOf, dictionary, npy, npyFile } from './files.js';

const read = (bytes, maxBytes) => readNpy('a.npy', bytesSource(bytes), maxBytes);
const valuesOf = (array) => Array.from({ length: numberCount(array) }, (_, i) => numberReader(array)(i));
const hex = (text) => Buffer.from(text, 'hex');

test.each([
  ['|b1', '0100', 'u8[2]', [1, 0]],
  ['|i1', 'ff01', 'i8[2]', [-1, 1]],
  ['|u1', 'ff01', 'u8[2]', [255, 1]],
  ['<i2', 'feff0100', 'i16[2]', [-2, 1]],
  ['<u2', 'feff0100', 'u16[2]', [65534, 1]],
  ['<i4', 'feffffff01000000', 'i32[2]', [-2, 1]],
  ['<u4', 'feffffff01000000', 'u32[2]', [2 ** 32 - 2, 1]],
  ['<i8', 'feffffffffffffff0100000000000000', 'i64[2]', [-2n, 1n]],
  ['<u8', 'feffffffffffffff0100000000000000', 'u64[2]', [2n ** 64n - 2n, 1n]],
  ['<f2', '00c00100', 'f16[2]', [-2, 2 ** -24]],
  ['<f4', '000000c00000807f', 'f32[2]', [-2, Infinity]],
  ['<f8', '00000000000000c0000000000000f03f', 'f64[2]', [-2, 1]],
  ['<c8', '0000803f000000400000404000008040', 'f32[2,2]', [1, 2, 3, 4]],
])('%s is read in either byte order, and written again', (descr, data, shape, values) => {
  const array = read(npy(descr, hex(data), '(2,)'));
  expect([formatShape(array), valuesOf(array)]).toEqual([shape, values]);
  const swapped = data.replace(new RegExp(`.{${2 * array.type.size}}`, 'g'), (one) =>
    hex(one).reverse().toString('hex'),
  );
  expect(read(npy(descr.replace('<', '>'), hex(swapped), '(2,)'))).toEqual(array);
  const [header, body] = writeNpy(array);
  expect([header.length % 64, header.at(-1)]).toEqual([0, 10]);
  expect(contentsOf(Buffer.concat([header, body]), Uint8Array)).toEqual({
    header: dictionary(descr, '(2,)'),
    values: [...hex(data)],
  });
});

test('bfloat16 is written as uint16', () => {
  const file = Buffer.concat(writeNpy({ type: TYPES.bf16, shape: [1, 1], bytes: hex('803f') }));
  expect(contentsOf(file, Uint16Array)).toEqual({ header: dictionary('<u2', '(1, 1)'), values: [0x3f80] });
});

test.each([
  [dictionary('|u1', '(2, 3)'), 2],
  [dictionary('|u1', '(2, 3)'), 3],
  [dictionary('|u1', '(2L, 3L)'), 1],
  ['{"shape":(2,3,),"fortran_order":False,"descr":"u1"}   ', 1],
])('the header %s is read in version %i', (text, version) => {
  const array = read(npyFile(text, Uint8Array.of(1, 2, 3, 4, 5, 6), version));
  expect([array.shape, valuesOf(array)]).toEqual([
    [2, 3],
    [1, 2, 3, 4, 5, 6],
  ]);
});

test('an array may have no dimensions, or no elements', () => {
  expect(valuesOf(read(npy('<i4', Int32Array.of(7), '()')))).toEqual([7]);
  expect(valuesOf(read(npyFile(dictionary('<f4', '(3, 0)', 'True'))))).toEqual([]);
});

test('Fortran order becomes C order, and a complex number stays whole', () => {
  const columns = Float32Array.from({ length: 48 }, (_, i) => i);
  const array = read(npyFile(dictionary('<c8', '(2, 3, 4)', 'True'), columns));
  const stored = (i) => Math.floor(i / 12) + 2 * (Math.floor(i / 4) % 3) + 6 * (i % 4);
  expect(valuesOf(array)).toEqual(Array.from({ length: 48 }, (_, i) => 2 * stored(i >> 1) + (i & 1)));
});

test('the array does not share memory with the file', () => {
  const file = npy('|u1', Uint8Array.of(1));
  read(file).bytes[0] = 2;
  expect(file.at(-1)).toBe(1);
});

const GOOD = npy('<f4', Float32Array.of(1, 2));

test.each([
  [Buffer.alloc(0), 'not a .npy file'],
  [Buffer.from('1.0, 2.0\n'), 'not a .npy file'],
  [Buffer.from('PK\x03\x04........'), 'a zip archive such as .npz'],
  [GOOD.subarray(0, 7), 'it ends within its header'],
  [GOOD.subarray(0, 30), 'it ends within its header'],
  [GOOD.subarray(0, -1), 'its header describes 8 bytes of data, but 7 follow'],
  [Buffer.concat([GOOD, Buffer.of(0)]), 'its header describes 8 bytes of data, but 9 follow'],
  [npyFile('{}', undefined, 4), 'it has version 4.0 of the format'],
  [npyFile(' '.repeat(70000), undefined, 2), 'its header of 70001 bytes'],
  [npyFile("{'shape': (0,)}"), "its header has no valid 'descr'"],
  [npyFile(dictionary('<f4', '(-1,)')), "its header has no valid 'shape'"],
  [npyFile(dictionary('<f4', '(0,,0)')), "its header has no valid 'shape'"],
  [npyFile(dictionary('<f4', '(0,)', '0')), "its header has no valid 'fortran_order'"],
  [npyFile(dictionary('<f4', '(1000000, 1000000)')), 'its header describes 4000000000000 bytes of data, but 0 follow'],
  [npyFile(dictionary('|O', '(0,)')), "its dtype '|O' is no type of number"],
  [npyFile(dictionary('<f16', '(0,)')), "its dtype '<f16' is no type of number"],
  [npyFile(dictionary('<V2', '(0,)')), 'save bfloat16 with .view(numpy.uint16)'],
  [npyFile("{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (0,)}"), 'it holds records'],
])('a file that cannot be read is refused with its name and the cause (%#)', (bytes, cause) => {
  expect(() => read(bytes)).toThrow(InputError);
  expect(() => read(bytes)).toThrow(/^a\.npy: /);
  expect(() => read(bytes)).toThrow(cause);
});

test('data past the limit is refused before it is read', () => {
  const head = npyFile(dictionary('<f4', `(${2 ** 31},)`));
  const source = { size: head.length + 2 ** 33, read: (offset, size) => head.subarray(offset, offset + size) };
  expect(() => readNpy('a.npy', source, 2 ** 30)).toThrow('its data takes 8589934592 bytes');
});

test('any damage gives an array of the size that its shape says, or an InputError', () => {
  const file = npyFile(dictionary('>f4', '(2, 3)', 'True'), new Float32Array(6));
  const damage = fc.array(fc.tuple(fc.nat(file.length - 1), fc.constantFrom(...Buffer.from("019(),' Lcfb\0\xff"))));
  const property = fc.property(damage, (changes) => {
    const bytes = Uint8Array.from(file);
    for (const [at, byte] of changes.slice(0, 3)) bytes[at] = byte;
    try {
      const array = read(bytes);
      return read(Buffer.concat(writeNpy(array))).bytes.length === array.bytes.length;
    } catch (error) {
      return error instanceof InputError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
