import type { Machine } from '../codec/machine.js';
import { Sink } from '../core/bytes/sink.js';
import { byteString } from '../core/text/text.js';
import { ControlFlow } from '../program/flow/control-flow.js';
import type { Decoded } from '../program/flow/instructions.js';
import type { Routine } from '../program/flow/routine.js';
import type { Image } from '../program/image.js';
import type { Policy } from '../sync/model.js';
import { PrintingDecoder } from '../syntax/printers.js';
import type { Spot } from './findings.js';
import type { CheckedKernel } from './kernels.js';
import { feasiblePaths, type Paths } from './paths.js';
import { measureRegisters, type RegisterUsage } from './register-usage.js';

/** All the code of an image, and the ways in which a finding names its parts. */
export class Program {
  readonly instructions: readonly Decoded[];
  readonly addresses: readonly number[];
  /** Callees come before their callers, but for recursion. */
  readonly routines: readonly Routine[];
  readonly kernels = new Map<CheckedKernel, Routine>();
  /** A compiler has written every kernel. */
  readonly isCompiled: boolean;
  private readonly flow: ControlFlow;
  private readonly paths = new Map<Routine, Paths>();
  private readonly decoders = new Map<Machine, PrintingDecoder>();
  private readonly entries: ReadonlySet<Routine>;
  private readonly called: ReadonlySet<Routine>;
  private registers: RegisterUsage | undefined;

  constructor(
    readonly image: Image,
    kernels: readonly CheckedKernel[],
    readonly policy: Policy,
    wavefrontSize?: 32 | 64,
  ) {
    this.flow = new ControlFlow(image, kernels);
    this.instructions = this.flow.instructions;
    this.addresses = this.flow.addresses;
    this.routines = this.flow.traceAll(wavefrontSize);
    for (const kernel of kernels) {
      const routine = this.flow.trace(kernel.entry, kernel.header.wavefrontSize);
      if (routine) this.kernels.set(kernel, routine);
    }
    this.isCompiled = kernels.length > 0 && kernels.every(({ isCompiled }) => isCompiled);
    this.entries = new Set(this.kernels.values());
    this.called = new Set(this.routines.flatMap(({ callees }) => [...callees]));
  }

  get registerUsage(): RegisterUsage {
    this.registers ??= measureRegisters(this);
    return this.registers;
  }

  /** Other code has run before it. */
  isFunction(routine: Routine): boolean {
    return !this.entries.has(routine) && (this.called.has(routine) || routine.blocks.some(({ returns }) => returns));
  }

  pathsOf(routine: Routine): Paths {
    const paths = this.paths.get(routine) ?? feasiblePaths(this.instructions, routine);
    this.paths.set(routine, paths);
    return paths;
  }

  spot(index: number): Spot {
    const { region, machine, name } = this.flow.routineOf(index);
    const at = this.addresses[index];
    const decoder = this.decoders.get(machine) ?? new PrintingDecoder(machine);
    this.decoders.set(machine, decoder);
    const text = new Sink(128);
    decoder.decode(region.bytes, at - region.start, region.bytes.length);
    decoder.print(text);
    return { at, symbol: name, instruction: byteString(text.view()) };
  }
}
