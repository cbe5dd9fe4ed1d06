/** What the back end makes of a module: finished instructions, and all that headers and metadata must say of them. */
import type { Instruction } from '../isa/instruction.js';
import type { Func, Global, GlobalVariable, Instruction as IrInstruction, Module } from '../llvm-ir/module.js';
import type { Preloads } from '../object/abi/preloads.js';
import type { Target } from '../target/target.js';
import type { Settings } from './settings.js';

/**
 * What goes in an instruction's literal, which is a `SymbolRef` until then. `s_get_pc_i64` comes some way before it,
 * and the literal is a half of the distance from the address that this gives.
 */
export interface Reference {
  /** A number is a block of the same function, for a long branch. `throughGot` is for a global that may be preempted. */
  readonly to: Global | number;
  readonly throughGot: boolean;
  readonly offset: number;
  readonly half: 'low' | 'high';
}

export interface Emitted {
  readonly instruction: Instruction;
  /** The block that a branch goes to. Its offset operand is zero until then. It is within the branch's reach. */
  readonly target?: number;
  /** It counts from the nearest `s_get_pc_i64` before it in its block. */
  readonly reference?: Reference;
  /** What it was compiled from, for the line table. */
  readonly origin?: IrInstruction;
}

/** For a kernel, these count all that it may call. */
export interface Usage {
  readonly vgprs: number;
  readonly agprs: number;
  /** Without VCC and the other special ones. */
  readonly sgprs: number;
  readonly usesVcc: boolean;
  readonly usesFlatScratch: boolean;
  /** For each work-item. */
  readonly scratchBytes: number;
  /** It has recursion, a call whose callee is not known, or an `alloca` whose size is not. */
  readonly hasDynamicStack: boolean;
  readonly vgprSpills: number;
  readonly sgprSpills: number;
}

export interface KernelEntry extends Preloads {
  /** The hidden arguments that it may read, by their value kinds, as `placeHiddenArguments` takes them. */
  readonly hiddenInputs: ReadonlySet<string>;
  /** The private segment must be enabled. */
  readonly hasScratch: boolean;
  /** Up to where dynamic LDS starts. */
  readonly ldsBytes: number;
  readonly namedBarriers: number;
}

export interface CompiledFunction {
  readonly source: Func;
  readonly settings: Settings;
  /** In the order of their addresses. Some may be empty. */
  readonly blocks: readonly (readonly Emitted[])[];
  readonly usage: Usage;
  /** Only for a kernel. */
  readonly entry: KernelEntry | undefined;
}

export interface CompiledModule {
  readonly source: Module;
  readonly target: Target;
  readonly functions: readonly CompiledFunction[];
  /** Those that the object must define. LDS variables have been given addresses, and are not among them. */
  readonly variables: readonly GlobalVariable[];
}
