import { Sink } from '../core/sink.js';
import { byteString, readable } from '../core/text.js';
import { SymbolType } from '../elf/constants.js';
import type { Image } from '../program/image.js';
import { PrintingDecoder } from '../syntax/printers.js';
import { type Access, firstOf, SCC, sizeOf } from './access.js';
import type { Spot } from './findings.js';
import { Instructions } from './instructions.js';
import type { CheckedKernel } from './kernels.js';
import { postorder, Routine } from './routine.js';
import { type Surroundings, Tracer } from './tracer.js';

interface Start {
  readonly kind: 'kernel' | 'function';
  readonly name: string;
  readonly limit: number | undefined;
}

/** The code of an image: its routines, their control flow and their calls. */
export class Program implements Surroundings {
  readonly instructions = new Instructions();
  /** Callees come before their callers, but for recursion. */
  readonly routines: readonly Routine[];
  readonly kernels = new Map<CheckedKernel, Routine>();
  private readonly starts = new Map<number, Start>();
  /** A bit for each start's address, modulo the size. It spares nearly every instruction a look into the map. */
  private readonly mayStart = new Uint8Array(1 << 16);
  private readonly decoders = new Map<number, { decoder: PrintingDecoder; routines: Map<number, Routine> }>();
  private readonly untraced: Routine[] = [];

  constructor(
    readonly image: Image,
    kernels: readonly CheckedKernel[],
  ) {
    this.findStarts(kernels);
    const tracer = new Tracer(image, this.instructions, this);
    const all: Routine[] = [];
    const traceAll = () => {
      for (let routine = this.untraced.pop(); routine; routine = this.untraced.pop()) {
        tracer.trace(routine);
        all.push(routine);
      }
    };
    for (const kernel of kernels) {
      const routine = this.routine(kernel.entry, kernel.header.wavefrontSize);
      if (routine) this.kernels.set(kernel, routine);
      traceAll();
    }
    // A function that no kernel is seen to call has the wavefront size of the kernels around it.
    const wavefrontSize = kernels[0]?.header.wavefrontSize ?? image.target.wavefrontSize;
    const reached = new Set(all.map(({ entry }) => entry));
    for (const [address, { kind }] of this.starts) {
      if (kind === 'function' && !reached.has(address)) this.routine(address, wavefrontSize);
    }
    traceAll();
    // Code with no symbols runs from the top, and starts afresh wherever all paths have ended.
    for (const { start, end } of this.starts.size === 0 ? image.regions : []) {
      for (let at = start; at < end; ) {
        const routine = this.routine(at, wavefrontSize);
        if (!routine) break;
        routine.floor = at;
        traceAll();
        at = Math.max(routine.reach, at + 4);
      }
    }
    this.routines = postorder(all, (routine) => [...routine.callees, ...routine.mentioned]);
  }

  startAt(address: number): Start['kind'] | undefined {
    return this.mayStart[(address >> 2) & 0xffff] ? this.starts.get(address)?.kind : undefined;
  }

  routineAt(address: number, caller: Routine): Routine | undefined {
    return this.routine(address, caller.decoder.machine.wavefrontSize);
  }

  /** One of a routine's instructions, for a finding. */
  spot({ region, decoder, name }: Routine, index: number): Spot {
    const offset = this.instructions.offset(index);
    const text = new Sink();
    decoder.decode(region.bytes, offset, region.bytes.length);
    decoder.print(text);
    return { at: region.start + offset, symbol: name, instruction: byteString(text.view()) };
  }

  private findStarts(kernels: readonly CheckedKernel[]): void {
    const { starts } = this;
    for (const { type, address, name, size } of this.image.symbols) {
      const limit = size ? address + Number(size) : undefined;
      if (type === SymbolType.Func) starts.set(address, { kind: 'function', name: readable(name), limit });
    }
    for (const { entry, symbol, header, name } of kernels) {
      const isOld = header.format === 'amd_kernel_code_t';
      const own = isOld && symbol.size ? symbol.address + Number(symbol.size) : undefined;
      const start = { kind: 'kernel', name, limit: own ?? starts.get(entry)?.limit } as const;
      starts.set(entry, start);
      if (isOld) starts.set(symbol.address, start);
    }
    for (const address of starts.keys()) this.mayStart[(address >> 2) & 0xffff] = 1;
  }

  private routine(address: number, wavefrontSize: 32 | 64): Routine | undefined {
    const region = this.image.regionAt(address);
    if (!region?.isCode || (address - region.start) % 4 !== 0) return undefined;
    const { decoder, routines } = this.decoders.get(wavefrontSize) ?? this.addDecoder(wavefrontSize);
    let routine = routines.get(address);
    if (!routine) {
      const start = this.starts.get(address);
      routine = new Routine(address, region, decoder, start?.name, start?.limit);
      routines.set(address, routine);
      this.untraced.push(routine);
    }
    return routine;
  }

  private addDecoder(wavefrontSize: 32 | 64) {
    const decoder = new PrintingDecoder({ processor: this.image.target.processor, wavefrontSize });
    const entry = { decoder, routines: new Map<number, Routine>() };
    this.decoders.set(wavefrontSize, entry);
    return entry;
  }
}

export const registerName = ({ decoder }: Routine, access: Access): string =>
  firstOf(access) === SCC ? 'scc' : decoder.machine.registers.name(firstOf(access), sizeOf(access));
