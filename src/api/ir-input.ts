/** Tells LLVM IR from other inputs, without loading the compiler. */
import type { SourceFile } from '../asm/options.js';
import { type ByteSource, bytesSource } from '../core/bytes/byte-source.js';
import { formatOf } from '../object/containers/formats.js';

export const hasIrName = (name: string): boolean => /\.(ll|bc)$/i.test(name);

/** Text has no magic, so its name tells. So does that of an offload bundle, which more often holds code objects. */
function isIr(name: string, contents: ByteSource): boolean {
  const format = formatOf(contents);
  if (format === 'bitcode') return true;
  return hasIrName(name) && (format === undefined || format === 'bundle' || format === 'compressed-bundle');
}

export const isIrFile = ({ name, bytes }: SourceFile): boolean => isIr(name, bytesSource(bytes));

/** Whether it is machine code or a container, and so neither a source nor IR. */
export const isBinary = (name: string, contents: ByteSource): boolean =>
  formatOf(contents) !== undefined && !isIr(name, contents);
