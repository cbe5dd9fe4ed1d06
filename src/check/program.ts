import { Sink } from '../core/sink.js';
import { byteString } from '../core/text.js';
import { ControlFlow } from '../program/flow/control-flow.js';
import type { Decoded } from '../program/flow/instructions.js';
import type { Routine } from '../program/flow/routine.js';
import type { Image } from '../program/image.js';
import { PrintingDecoder } from '../syntax/printers.js';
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
