/** HIP's compilers wrap the bitcode for each GPU in an offload bundle. */
import type { SourceFile } from '../asm/options.js';
import { bytesSource } from '../core/bytes/byte-source.js';
import { printable } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { bundleSize, parseBundleId, readBundleTable } from '../object/containers/bundle.js';
import { formatOf, nextContainer } from '../object/containers/formats.js';
import { matchesGpu } from '../object/containers/gpu-filter.js';
import { isAmdgpuTriple } from '../target/triple.js';

function chooseEntry(bytes: Uint8Array, mcpu: string | undefined): Uint8Array {
  const source = bytesSource(bytes);
  if (nextContainer(source, bundleSize(source)) < source.size)
    throw new InputError('it holds several bundles: use wavesmith extract first');
  const entries = readBundleTable(source).entries.flatMap((entry) => {
    const { triple, target } = parseBundleId(entry.id);
    if (!isAmdgpuTriple(triple)) return [];
    if (entry.offset + entry.size > bytes.length) throw new InputError(`the bundle's entry for ${target} is cut short`);
    const contents = bytes.subarray(entry.offset, entry.offset + entry.size);
    return formatOf(bytesSource(contents)) === 'bitcode' ? { target, contents } : [];
  });
  if (entries.length === 0) throw new InputError('the bundle has no bitcode for an AMD GPU');
  const chosen = entries.filter(({ target }) => !mcpu || matchesGpu(target, mcpu));
  if (chosen.length === 1) return chosen[0].contents;
  const targets = entries.map(({ target }) => target).join(', ');
  throw new InputError(`the bundle has bitcode for ${targets}: choose one of them with --mcpu`);
}

/** The module for a GPU. A file that is no bundle is the module itself. */
export function unbundleIr({ name, bytes }: SourceFile, mcpu: string | undefined): Uint8Array {
  const format = formatOf(bytesSource(bytes));
  try {
    if (format === 'compressed-bundle') throw new InputError('the bundle is compressed: use wavesmith extract first');
    return format === 'bundle' ? chooseEntry(bytes, mcpu) : bytes;
  } catch (error) {
    throw error instanceof InputError ? new InputError(printable(`${name}: ${error.message}`)) : error;
  }
}
