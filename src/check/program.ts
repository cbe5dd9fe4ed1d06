import { Sink } from '../core/sink.js';
import { byteString } from '../core/text.js';
import type { Instruction } from '../isa/instruction.js';
import type { InstructionSet } from '../isa/instruction-set.js';
import { Code } from '../isa/registers.js';
import { firstOf, type PackedAccess, sizeOf } from '../isa/summary/access.js';
import { ControlFlow } from '../program/flow/control-flow.js';
import type { Decoded } from '../program/flow/instructions.js';
import type { Routine } from '../program/flow/routine.js';
import type { Image } from '../program/image.js';
import { PrintingDecoder, PrintingEncoder } from '../syntax/printers.js';
import type { Spot } from './findings.js';
import type { CheckedKernel } from './kernels.js';

/** All the code of an image, and the ways in which a finding names its parts. */
export class Program {
  readonly instructions: readonly Decoded[];
  readonly addresses: readonly number[];
  /** Callees come before their callers, but for recursion. */
  readonly routines: readonly Routine[];
  readonly kernels = new Map<CheckedKernel, Routine>();
  private readonly flow: ControlFlow;

  constructor(
    readonly image: Image,
    kernels: readonly CheckedKernel[],
  ) {
    this.flow = new ControlFlow(image, kernels);
    this.instructions = this.flow.instructions;
    this.addresses = this.flow.addresses;
    this.routines = this.flow.traceAll();
    for (const kernel of kernels) {
      const routine = this.flow.trace(kernel.entry, kernel.header.wavefrontSize);
      if (routine) this.kernels.set(kernel, routine);
    }
  }

  spot(index: number): Spot {
    const { region, machine, name } = this.flow.routineOf(index);
    const at = this.addresses[index];
    const decoder = new PrintingDecoder(machine);
    const text = new Sink(128);
    decoder.decode(region.bytes, at - region.start, region.bytes.length);
    decoder.print(text);
    return { at, symbol: name, instruction: byteString(text.view()) };
  }
}

export const registerName = ({ registers }: InstructionSet, access: PackedAccess): string =>
  firstOf(access) === Code.Scc ? 'scc' : registers.name(firstOf(access), sizeOf(access));

/** The text of a fix. Its numbers are counts, which read best in decimal. */
export function insertion(isa: InstructionSet, fix: readonly Instruction[]): string {
  const encoder = new PrintingEncoder(isa);
  const texts = fix.map((each) => encoder.format(each).replace(/\b0x[\da-f]+/g, (digits) => `${Number(digits)}`));
  return `insert ${texts.map((text) => `'${text}'`).join(' and ')} before it`;
}
