// Writes and reads .npy files for the tests, without the code under test.

/** `dictionary` is the text of the header, and `data` a typed array. */
export function npyFile(dictionary, data = new Uint8Array(0), version = 1) {
  const length = Buffer.alloc(version === 1 ? 2 : 4);
  const header = Buffer.from(`${dictionary}\n`);
  length.writeUIntLE(header.length, 0, length.length);
  const body = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  return Buffer.concat([Buffer.from('\x93NUMPY', 'latin1'), Buffer.of(version, 0), length, header, body]);
}

export const dictionary = (descr, shape, order = 'False') =>
  `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': ${shape}, }`;

export const npy = (descr, data, shape = `(${data.length},)`) => npyFile(dictionary(descr, shape), data);

/** Of a file of version 1. */
export function contentsOf(bytes, ArrayType) {
  const end = 10 + bytes[8] + 256 * bytes[9];
  const header = Buffer.from(bytes.subarray(10, end)).toString().trim();
  return { header, values: [...new ArrayType(Uint8Array.from(bytes.subarray(end)).buffer)] };
}
