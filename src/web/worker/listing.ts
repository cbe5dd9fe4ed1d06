/** A kernel's code as it lies in the file: each instruction at its own address, and a label wherever a branch goes. */

import { byteString, utf8Bytes } from '../../core/text.js';
import type { ElfFile } from '../../elf/file.js';
import { safe } from '../../inspect/report/table.js';
import { HEADER_SIZES, HeaderReader, headerFormatOf } from '../../object/headers/kernel-header.js';
import { Symbols } from '../../program/symbols.js';
import { PrintingDecoder } from '../../syntax/printers.js';
import { makeTarget, type Target } from '../../target/target.js';
import type { Disassembly } from '../protocol/library.js';
import type { ListedInstruction } from '../protocol/listing.js';
import type { KernelRow } from '../protocol/report.js';
import { printed, wordsOf } from './machine-code.js';

interface Decoded {
  readonly address: number;
  readonly words: number[];
  readonly text: string;
  readonly branchTarget?: number;
}

function codeOf(file: ElfFile, { kernel }: KernelRow, target: Target): { address: number; bytes: Uint8Array } {
  const symbols = new Symbols(file);
  const symbol = symbols.find(byteString(utf8Bytes(kernel.name)));
  if (!symbol) return file.fail(`no symbol says where the code of '${kernel.name}' is`);
  const bytes = symbols.record(symbol, symbols.sizeOf(symbol));
  const format = headerFormatOf(symbol);
  const header = format && new HeaderReader(target).read(format, symbols.record(symbol, HEADER_SIZES[format]));
  const entry = header?.entryOffset ?? 0;
  if (entry < 0) file.fail(`the code of '${kernel.name}' starts before its header`);
  return { address: Number(symbol.value) + entry, bytes: bytes.subarray(entry) };
}

function decodeAll(decoder: PrintingDecoder, bytes: Uint8Array, base: number): Decoded[] {
  const all: Decoded[] = [];
  for (let at = 0, size = 0; at + 4 <= bytes.length; at += size) {
    size = decoder.decode(bytes, at, bytes.length) || 4;
    const address = base + at;
    const words = wordsOf(bytes.subarray(at, at + size));
    const text = decoder.form ? printed((sink) => decoder.print(sink)) : `.long 0x${words[0].toString(16)}`;
    const jump = decoder.branchOffset();
    all.push({ address, words, text, branchTarget: jump === undefined ? undefined : address + size + 4 * jump });
  }
  return all;
}

const labelOf = (address: number): string => `.L${address.toString(16)}`;

export function listKernel(file: ElfFile, row: KernelRow): Disassembly {
  const gpu = row.object.target ?? file.fail('the code object names no GPU that is known');
  const wavefrontSize = row.kernel.wavefrontSize === 32 ? 32 : 64;
  const target: Target = { ...makeTarget({ mcpu: gpu }), wavefrontSize };
  const code = codeOf(file, row, target);
  const decoded = decodeAll(new PrintingDecoder(target), code.bytes, code.address);
  const starts = new Set(decoded.map(({ address }) => address));
  const targets = new Set(decoded.map(({ branchTarget }) => branchTarget));

  const lines = [`${safe(row.kernel.name)}:`];
  const instructions: ListedInstruction[] = [];
  for (const { address, words, text, branchTarget } of decoded) {
    if (targets.has(address)) lines.push(`${labelOf(address)}:`);
    // The offset is a branch's last operand.
    const isLabelled = branchTarget !== undefined && starts.has(branchTarget);
    lines.push(`  ${isLabelled ? text.replace(/\S+$/, labelOf(branchTarget)) : text}`);
    instructions.push({ line: lines.length, address, words, gpu, wavefrontSize });
  }
  return { text: lines.join('\n'), instructions };
}
