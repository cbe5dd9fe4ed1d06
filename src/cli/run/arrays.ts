/** The `.npy` files that the arguments and expectations of `run` name. */
import type { NpyFiles } from '../../api/launch/call.js';
import type { NpyPath } from '../../api/launch/syntax.js';
import { asBfloat, type NdArray } from '../../array/array.js';
import { readNpy } from '../../array/npy.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { openInput, totalSize } from '../io/files.js';

export function loadArray({ path, isBfloat }: NpyPath, maxBytes: number): NdArray {
  const file = openInput(path);
  try {
    const array = readNpy(path, file, maxBytes);
    const viewed = isBfloat ? asBfloat(array) : array;
    if (viewed) return viewed;
    throw new InputError(printable(`${path}: bf16: takes the bits of bfloat16 as uint16, not ${array.type.name}`));
  } finally {
    file.close();
  }
}

export const NPY_FILES: NpyFiles = { size: (path) => totalSize([path]), load: loadArray };
