import { Decoder } from '../../codec/decoder.js';
import { firstIndexWhere } from '../../core/collections/search.js';
import { readable } from '../../core/text/text.js';
import { SymbolType } from '../../elf/constants.js';
import { Adjacency } from '../../graph/adjacency.js';
import { DepthFirstSearch } from '../../graph/depth-first.js';
import type { Image } from '../image.js';
import type { LoadedKernel } from '../kernels.js';
import type { Decoded } from './instructions.js';
import { Routine } from './routine.js';
import { type Surroundings, Tracer } from './tracer.js';

interface Start {
  readonly kind: 'kernel' | 'function';
  readonly name: string;
  readonly limit: number | undefined;
}

/** The code of one wavefront size. */
interface Wave {
  readonly tracer: Tracer;
  readonly routines: Map<number, Routine>;
}

/** The code of an image: its routines, their blocks and their calls. Nothing is decoded until it is asked for. */
export class ControlFlow implements Surroundings {
  /**
   * The instructions of every routine traced so far, and the address of each. Code that two routines share is here
   * twice.
   */
  readonly instructions: Decoded[] = [];
  readonly addresses: number[] = [];
  /** In the order of their instructions. */
  private readonly traced: Routine[] = [];
  private readonly untraced: Routine[] = [];
  private readonly starts = new Map<number, Start>();
  /** A flag for each start's address, modulo the size. It spares nearly every instruction a look into the map. */
  private readonly mayStart = new Uint8Array(1 << 16);
  private readonly waves = new Map<number, Wave>();

  /** `kernels` are all those of the image, since one may end where the next begins. */
  constructor(
    readonly image: Image,
    private readonly kernels: readonly LoadedKernel[],
  ) {
    this.findStarts();
  }

  /** The routine that starts at an address, traced with all that it may call. Undefined if no code is there. */
  trace(address: number, wavefrontSize: 32 | 64): Routine | undefined {
    const routine = this.routineAt(address, wavefrontSize);
    this.traceWaiting();
    return routine;
  }

  /** Every routine of the image. Callees come before their callers, but for recursion. Only a kernel states its size. */
  traceAll(usualSize = this.image.target.wavefrontSize): Routine[] {
    const { image, kernels, starts, traced } = this;
    for (const { entry, header } of kernels) this.trace(entry, header.wavefrontSize);
    // A function that no kernel is seen to call has the wavefront size of the kernels around it.
    const wavefrontSize = kernels[0]?.header.wavefrontSize ?? usualSize;
    const reached = new Set(traced.map(({ entry }) => entry));
    for (const [address, { kind }] of starts) {
      if (kind === 'function' && !reached.has(address)) this.routineAt(address, wavefrontSize);
    }
    this.traceWaiting();
    // Code with no symbols runs from the top, and starts afresh wherever all paths have ended.
    for (const { start, end } of starts.size === 0 ? image.regions : []) {
      for (let at = start; at < end; ) {
        const routine = this.routineAt(at, wavefrontSize);
        if (!routine) break;
        routine.floor = at;
        this.traceWaiting();
        at = Math.max(routine.reach, at + 4);
      }
    }
    return calleesFirst(traced);
  }

  /** The routine that an instruction belongs to. */
  routineOf(index: number): Routine {
    const { traced } = this;
    return traced[firstIndexWhere(0, traced.length - 1, (at) => traced[at].end > index)];
  }

  startAt(address: number): Start['kind'] | undefined {
    return this.mayStart[(address >> 2) & 0xffff] ? this.starts.get(address)?.kind : undefined;
  }

  /** For the tracer. The routine may have no blocks yet. */
  routineAt(address: number, wavefrontSize: 32 | 64): Routine | undefined {
    const region = this.image.regionAt(address);
    if (!region?.isCode || (address - region.start) % 4 !== 0) return undefined;
    const { tracer, routines } = this.wave(wavefrontSize);
    let routine = routines.get(address);
    if (!routine) {
      const start = this.starts.get(address);
      routine = new Routine(address, region, tracer.decoder.machine, start?.name, start?.limit);
      routines.set(address, routine);
      this.untraced.push(routine);
    }
    return routine;
  }

  private traceWaiting(): void {
    for (let routine = this.untraced.pop(); routine; routine = this.untraced.pop()) {
      this.wave(routine.machine.wavefrontSize).tracer.trace(routine);
      this.traced.push(routine);
    }
  }

  private findStarts(): void {
    const { starts } = this;
    for (const { type, address, name, size } of this.image.symbols) {
      const limit = size ? address + Number(size) : undefined;
      if (type === SymbolType.Func) starts.set(address, { kind: 'function', name: readable(name), limit });
    }
    for (const { entry, symbol, header, name } of this.kernels) {
      const isOld = header.format === 'amd_kernel_code_t';
      const own = isOld && symbol.size ? symbol.address + Number(symbol.size) : undefined;
      const start = { kind: 'kernel', name, limit: own ?? starts.get(entry)?.limit } as const;
      starts.set(entry, start);
      if (isOld) starts.set(symbol.address, start);
    }
    for (const address of starts.keys()) this.mayStart[(address >> 2) & 0xffff] = 1;
  }

  private wave(wavefrontSize: 32 | 64): Wave {
    let wave = this.waves.get(wavefrontSize);
    if (!wave) {
      const decoder = new Decoder({ processor: this.image.target.processor, wavefrontSize });
      wave = { tracer: new Tracer(decoder, this), routines: new Map() };
      this.waves.set(wavefrontSize, wave);
    }
    return wave;
  }
}

function calleesFirst(routines: readonly Routine[]): Routine[] {
  const numbers = new Map(routines.map((routine, number) => [routine, number]));
  const calls = Adjacency.from(routines.length, (number) => {
    const { callees, mentioned } = routines[number];
    return [...callees, ...mentioned].flatMap((callee) => numbers.get(callee) ?? []);
  });
  return Array.from(new DepthFirstSearch(calls, routines.keys()).postorder, (number) => routines[number]);
}
