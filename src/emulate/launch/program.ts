/** A code object, loaded as the ROCm runtime would load it. */

import { Decoder } from '../../codec/decoder.js';
import { hex, readable } from '../../core/text/text.js';
import { Binding, RelocationType } from '../../elf/constants.js';
import { ElfFile } from '../../elf/file.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { type DynamicRelocation, Image } from '../../program/image.js';
import { findKernels, type LoadedKernel } from '../../program/kernels.js';
import { LineTable } from '../../program/line-table.js';
import { IMAGE_BASE } from '../state/address-space.js';
import { explainChoice, kernelsCalled } from './kernel-names.js';

const MAX_IMAGE_BYTES = 2 ** 30;
/**
 * The cache of programs holds at most this many, and this many bytes of them apart from the latest. A model launches
 * hundreds of small ones in turn, and a loop over more than the cache holds never finds any.
 */
const KEPT = { programs: 256, bytes: 64 * 2 ** 20 };
const FIRST_GENERATION = 7;

type Range = readonly [start: number, end: number];

export class Program {
  readonly image: Image;
  readonly kernels: readonly LoadedKernel[];
  readonly lines: LineTable;
  /** With its variables. */
  readonly size: number;
  /** The loaded bytes of the file, relocated. The rest of the image is zero. */
  readonly contents: Uint8Array;
  readonly executable: readonly Range[];
  readonly writable: readonly Range[];

  constructor(
    readonly id: number,
    readonly name: string,
    readonly bytes: Uint8Array,
  ) {
    const file = new ElfFile(name, bytes);
    this.image = new Image(file);
    const { processor, triple, isa } = this.image.target;
    if (triple.os !== 'amdhsa') file.fail(`it is for the ${triple.os} ABI, and only amdhsa kernels can be run`);
    if (isa.major === 0) file.fail('it names no GPU, so its instructions cannot be read');
    if (processor.major < FIRST_GENERATION) file.fail(`it is for ${processor.name}, and the emulator starts at gfx700`);
    this.kernels = findKernels(this.image);
    this.lines = new LineTable(this.image);
    const segments = this.image.segments();
    const endOf = (ends: number[]) => ends.reduce((a, b) => Math.max(a, b), 0);
    this.size = endOf(segments.map(({ address, size }) => address + size));
    if (this.size > MAX_IMAGE_BYTES) file.fail(`it takes ${this.size} bytes once loaded, and the limit is 1 GiB`);
    this.contents = new Uint8Array(endOf(segments.map(({ address, bytes }) => address + bytes.length)));
    for (const { address, bytes } of segments) this.contents.set(bytes, address);
    const rangesOf = (chosen: typeof segments) => chosen.map(({ address, size }): Range => [address, address + size]);
    this.executable = rangesOf(segments.filter(({ isExecutable }) => isExecutable));
    // Code is translated once, so it must not change. Before V3 one segment could be both.
    this.writable = rangesOf(segments.filter(({ isWritable, isExecutable }) => isWritable && !isExecutable));
    for (const relocation of this.image.dynamicRelocations) this.relocate(relocation);
  }

  instructionSet(wavefrontSize: 32 | 64): InstructionSet {
    return new Decoder({ processor: this.image.target.processor, wavefrontSize }).machine;
  }

  /** Finds a kernel by its mangled or demangled name. The name may be left out if there is only one. */
  kernel(name: string | undefined): LoadedKernel {
    const matches = kernelsCalled(this.kernels, name, ({ metadata }) => metadata?.name);
    if (matches.length === 1) return matches[0];
    const [matching, all] = [matches, this.kernels].map((kernels) => kernels.map((kernel) => kernel.name));
    return this.image.file.fail(explainChoice(name, matching, all));
  }

  private relocate({ address, type, symbol, symbolAddress, addend }: DynamicRelocation): void {
    const { file } = this.image;
    if (type === RelocationType.None) return;
    const isWide = type === RelocationType.Abs64 || type === RelocationType.Relative64;
    if (address + (isWide ? 8 : 4) > this.contents.length)
      file.fail(`the relocation at ${hex(address)} is outside the file's segments`);
    const isMissing = symbol !== undefined && Number.isNaN(symbolAddress);
    if (isMissing && symbol.binding !== Binding.Weak) {
      file.fail(`it needs the symbol '${readable(symbol.name)}', which it does not define`);
    }
    const view = new DataView(this.contents.buffer);
    const added = addend ?? (isWide ? view.getBigInt64(address, true) : view.getInt32(address, true));
    const value = BigInt(isMissing ? 0 : IMAGE_BASE + (symbol ? symbolAddress : 0)) + BigInt(added);
    if (isWide) view.setBigUint64(address, value, true);
    else if (type === RelocationType.Abs32Hi) view.setUint32(address, Number(BigInt.asUintN(32, value >> 32n)), true);
    else if (type === RelocationType.Abs32Lo || type === RelocationType.Abs32) {
      view.setUint32(address, Number(BigInt.asUintN(32, value)), true);
    } else file.fail(`the relocation at ${hex(address)} has type ${type}, which a loader does not apply`);
  }
}

function areEqual(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const [first, second] = [a, b].map(({ buffer, byteOffset, length }) => new DataView(buffer, byteOffset, length));
  let at = 0;
  for (; at + 4 <= a.length; at += 4) if (first.getInt32(at, true) !== second.getInt32(at, true)) return false;
  for (; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Finds a program by its contents, so that a second launch finds its code translated. */
export class ProgramCache {
  /** The most recently used is first. */
  private programs: Program[] = [];
  private count = 0;

  get(name: string, bytes: Uint8Array): Program {
    const found = this.programs.find((each) => each.name === name && areEqual(each.bytes, bytes));
    const program = found ?? new Program(++this.count, name, bytes.slice());
    let total = 0;
    const others = this.programs.filter((each) => {
      total += each === program ? 0 : each.bytes.length;
      return each !== program && total <= KEPT.bytes;
    });
    this.programs = [program, ...others].slice(0, KEPT.programs);
    return program;
  }
}
