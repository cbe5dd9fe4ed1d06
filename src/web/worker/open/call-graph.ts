/** The code of one code object: where a row of the table starts, and what it may call. */
import { readable, utf8ByteString } from '../../../core/text/text.js';
import { RELOCATION_KINDS } from '../../../disasm/read/relocations.js';
import { SymbolType } from '../../../elf/constants.js';
import type { ElfFile } from '../../../elf/file.js';
import { ControlFlow } from '../../../program/flow/control-flow.js';
import type { Routine } from '../../../program/flow/routine.js';
import { Image } from '../../../program/image.js';
import { findKernels, type LoadedKernel } from '../../../program/kernels.js';
import { type RelocatedField, relocatedFields } from './relocations.js';

/** A kernel or a function, as the table knows it. */
export interface Subject {
  /** The name in a kernel's metadata, which need not be its symbol. */
  readonly name: string;
  /** How many of its kind before it in the code object have the same name. */
  readonly occurrence: number;
  readonly isFunction: boolean;
  readonly wavefrontSize: 32 | 64;
}

export interface Entry {
  readonly symbol: string;
  /** Undefined for a function, and for a shader that has no header. */
  readonly kernel: LoadedKernel | undefined;
  /** Undefined if the code object does not have its code. */
  readonly routine: Routine | undefined;
}

function withCallees(roots: Iterable<Routine>): Set<Routine> {
  const reached = new Set(roots);
  for (const { callees } of reached) for (const callee of callees) reached.add(callee);
  return reached;
}

export class CallGraph {
  readonly image: Image;
  readonly flow: ControlFlow;
  readonly relocations: ReadonlyMap<number, RelocatedField>;
  private readonly kernels: readonly LoadedKernel[];
  private readonly labels = new Map<number, string>();
  /** Where kernels, functions and variables start, in rising order. */
  private readonly starts: readonly number[];

  constructor(file: ElfFile) {
    const image = new Image(file);
    if (image.target.isa.major === 0) file.fail('the code object names no GPU that is known');
    this.image = image;
    this.kernels = findKernels(image);
    this.flow = new ControlFlow(image, this.kernels);
    this.relocations = relocatedFields(image);
    for (const { type, address, name } of image.symbols) {
      if (type === SymbolType.Func || (type === SymbolType.NoType && !this.labels.has(address)))
        this.labels.set(address, name);
    }
    const typed = image.symbols.filter(({ type }) => type !== SymbolType.NoType).map(({ address }) => address);
    const entries = this.kernels.map(({ entry }) => entry).filter((entry) => !Number.isNaN(entry));
    this.starts = [...typed, ...entries].sort((a, b) => a - b);
  }

  entryOf({ name, occurrence, isFunction, wavefrontSize }: Subject): Entry {
    const { image, flow } = this;
    const kernel = isFunction ? undefined : this.kernelNamed(name, occurrence);
    if (kernel) return { symbol: kernel.name, kernel, routine: flow.trace(kernel.entry, wavefrontSize) };
    const bytes = utf8ByteString(name);
    const named = image.symbols.filter((each) => each.name === bytes && (!isFunction || each.type === SymbolType.Func));
    const { address } = named.at(occurrence) ?? image.file.fail(`no symbol says where the code of '${name}' is`);
    // A function has the wavefront size of its callers.
    const traced = isFunction ? flow.traceAll().find(({ entry }) => entry === address) : undefined;
    return { symbol: name, kernel: undefined, routine: traced ?? flow.trace(address, wavefrontSize) };
  }

  /** The routines that `root` is known to call, itself first, and those that its indirect calls may reach. */
  reach(root: Routine): { called: Routine[]; possible: Routine[] } {
    const called = withCallees([root]);
    const isOpen = [...called].some(({ hasUnknownCall }) => hasUnknownCall);
    const pointedAt = isOpen ? this.addressesTaken(called) : [];
    const possible = withCallees(pointedAt.flatMap((at) => this.flow.trace(at, root.machine.wavefrontSize) ?? []));
    return { called: [...called], possible: [...possible].filter((routine) => !called.has(routine)) };
  }

  /** A byte string. */
  labelAt(address: number): string | undefined {
    return this.labels.get(address);
  }

  /** Hand-written code often states no size, and then reaches to what comes next. Code with no symbol has no extent. */
  endOf({ entry, limit, name, region }: Routine): number {
    if (name === undefined && !this.labels.has(entry)) return entry;
    return Math.min(region.end, limit ?? this.starts.find((start) => start > entry) ?? region.end);
  }

  private kernelNamed(name: string, occurrence: number): LoadedKernel | undefined {
    const { image, kernels } = this;
    const listed = image.metadata?.filter((each) => readable(each.name ?? '') === name).at(occurrence);
    return kernels.find(({ symbol }) => symbol.name === listed?.symbol) ?? kernels.find((each) => each.name === name);
  }

  /** The functions whose addresses lie in data, or are made for something other than a direct call. */
  private addressesTaken(callers: ReadonlySet<Routine>): number[] {
    const made = this.flow.traceAll().flatMap((routine) => {
      const mentioned = [...routine.mentioned];
      return callers.has(routine) ? mentioned : mentioned.filter((each) => !routine.callees.has(each));
    });
    const absolute = [...this.relocations.values()].filter(({ type }) => !RELOCATION_KINDS[type]?.isPcRelative);
    const all = [...made.map(({ entry }) => entry), ...absolute.map(({ address }) => address)];
    return [...all, ...this.image.pointers.values()].filter((address) => this.flow.startAt(address) === 'function');
  }
}
