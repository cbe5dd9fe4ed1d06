/**
 * Where the variables in LDS lie. One that only kernels name is placed for each of them. One that another function names
 * has the same address in every kernel that can reach it, so that function needs no table.
 */
import { alignUp } from '../../core/numbers.js';
import { readable } from '../../core/text/text.js';
import { alignmentOf, sizeOf } from '../../llvm-ir/layout.js';
import { type Func, type Global, type GlobalVariable, IrError } from '../../llvm-ir/module.js';
import { AddressSpace, type Type } from '../../llvm-ir/types.js';
import { integersOf, isKernel } from '../settings.js';
import type { References } from './references.js';

export const isInLds = (global: Global): global is GlobalVariable =>
  global.kind === 'variable' && global.type.space === AddressSpace.Local;

/** Named barriers are declared in LDS, but take none of it. They have a layout of their own. */
export function isBarrier(type: Type): boolean {
  if (type.kind === 'struct') return type.fields?.some(isBarrier) ?? false;
  return type.kind === 'array' ? isBarrier(type.element) : type.kind === 'target';
}

/** The launch gives it its size. All such variables start where the others end. */
const isDynamic = ({ initializer, valueType }: GlobalVariable): boolean =>
  initializer === undefined && sizeOf(valueType) === 0;

const alignmentFor = ({ alignment, valueType }: GlobalVariable): number =>
  Math.max(alignment ?? alignmentOf(valueType), 1);

type Addresses = Map<GlobalVariable, number>;

/** With more variables than this, a new one goes after them all, and not into a gap. */
const MOST_SEARCHED = 256;

/** A variable gets as much alignment as its widest access could use. */
function firstFit(variable: GlobalVariable, users: readonly { addresses: Addresses; bytes: number }[]): number {
  const size = sizeOf(variable.valueType);
  const alignment = Math.max(alignmentFor(variable), Math.min(size & -size, 16));
  if (users.some(({ addresses }) => addresses.size > MOST_SEARCHED))
    return alignUp(
      users.reduce((most, { bytes }) => Math.max(most, bytes), 0),
      alignment,
    );
  const taken = users
    .flatMap(({ addresses }) => [...addresses].map(([other, start]) => [start, start + sizeOf(other.valueType)]))
    .sort((a, b) => a[0] - b[0]);
  let address = 0;
  for (const [start, end] of taken) if (start < address + size && end > address) address = alignUp(end, alignment);
  return address;
}

const packingOrder = (a: GlobalVariable, b: GlobalVariable): number => {
  const rank = (variable: GlobalVariable) =>
    Math.max(alignmentFor(variable), Math.min(sizeOf(variable.valueType) & -sizeOf(variable.valueType), 16));
  return Number(b.metadata.has('absolute_symbol')) - Number(a.metadata.has('absolute_symbol')) || rank(b) - rank(a);
};

export class LdsLayout {
  private readonly fixed: Addresses = new Map();
  private readonly reached = new Set<GlobalVariable>();
  private readonly kernels = new Map<Func, { variables: Set<GlobalVariable>; addresses: Addresses; bytes: number }>();

  /** `reached` gives the functions that a kernel can run, itself too. */
  constructor(
    functions: readonly Func[],
    referencesOf: (global: Global) => References,
    reached: (kernel: Func) => Iterable<Func>,
    holds: (variable: GlobalVariable) => boolean,
  ) {
    if (functions.length === 0) return;
    const named = (global: Global): GlobalVariable[] =>
      [...referencesOf(global).addressed].flatMap((each) =>
        isInLds(each) && holds(each) ? each : each.kind === 'alias' ? named(each) : [],
      );
    const shared = new Set(functions.filter((func) => !isKernel(func)).flatMap(named));
    for (const kernel of functions.filter(isKernel)) {
      const variables = new Set((shared.size > 0 ? [...reached(kernel)] : [kernel]).flatMap(named));
      this.kernels.set(kernel, { variables, addresses: new Map(), bytes: 0 });
      for (const variable of variables) this.reached.add(variable);
    }
    const all = new Set([...shared, ...this.reached]);
    for (const variable of [...all].filter((each) => !isDynamic(each)).sort(packingOrder))
      this.place(variable, shared.has(variable));
    if ([...all].some(isDynamic)) this.placeDynamic([...shared].filter(isDynamic));
  }

  addressOf(variable: GlobalVariable, func: Func): number {
    const kernel = this.kernels.get(func);
    return (isDynamic(variable) ? kernel?.bytes : kernel?.addresses.get(variable)) ?? this.fixed.get(variable) ?? 0;
  }

  /** Whether a kernel of the module can reach it, or it has an address of its own. */
  hasRoomFor(variable: GlobalVariable): boolean {
    return this.reached.has(variable) || variable.metadata.has('absolute_symbol');
  }

  /** Up to where dynamic LDS starts. */
  bytesOf(kernel: Func): number {
    return this.kernels.get(kernel)?.bytes ?? 0;
  }

  isDynamic(kernel: Func): boolean {
    const hasArgument = kernel.arguments.some(
      ({ type }) => type.kind === 'pointer' && type.space === AddressSpace.Local,
    );
    return hasArgument || [...(this.kernels.get(kernel)?.variables ?? [])].some(isDynamic);
  }

  private place(variable: GlobalVariable, isShared: boolean): void {
    const { initializer, name, position, valueType, metadata } = variable;
    if (initializer && initializer.kind !== 'undefined')
      throw new IrError(`@${readable(name)} is in LDS, so it cannot have an initialiser`, position);
    const users = [...this.kernels.values()].filter(({ variables }) => variables.has(variable));
    const [absolute] = integersOf(metadata.get('absolute_symbol')) ?? [];
    const common = absolute ?? (isShared ? firstFit(variable, users) : undefined);
    if (common !== undefined) this.fixed.set(variable, common);
    for (const user of users) {
      const address = common ?? firstFit(variable, [user]);
      user.addresses.set(variable, address);
      user.bytes = Math.max(user.bytes, address + sizeOf(valueType));
    }
  }

  private placeDynamic(shared: readonly GlobalVariable[]): void {
    const kernels = [...this.kernels.values()];
    const sharers = kernels.filter(({ variables }) => shared.some((each) => variables.has(each)));
    for (const group of [sharers, ...kernels.filter((kernel) => !sharers.includes(kernel)).map((kernel) => [kernel])]) {
      const alignments = group.flatMap(({ variables }) => [...variables].filter(isDynamic).map(alignmentFor));
      const start = alignUp(Math.max(0, ...group.map(({ bytes }) => bytes)), Math.max(1, ...alignments));
      for (const kernel of group) kernel.bytes = start;
      if (group === sharers) for (const variable of shared) this.fixed.set(variable, start);
    }
  }
}
