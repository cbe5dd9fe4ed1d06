/** What the functions of a module must know of each other: what is inlined, what is compiled, and what it needs. */
import { type CallDetails, Flag, type Func, type Global, type Instruction, type Module } from '../../llvm-ir/module.js';
import type { Target } from '../../target/target.js';
import { type Compiled, compileFunction } from '../pipeline.js';
import { isKernel } from '../settings.js';
import type { KnownIntrinsic } from '../translate/intrinsics/table.js';
import type { Translation } from '../translate/translation.js';
import { isBarrier, isInLds, LdsLayout } from './lds.js';
import { findReferences, isDefined, isKnown, type References } from './references.js';

export interface CompileOptions {
  /** No other object is linked with this one, so what a loader cannot see and nothing uses is left out. */
  readonly wholeProgram: boolean;
  /** Checks the compiler's own work after each pass. */
  readonly validates?: boolean;
}

/** In instructions of IR: the callee that is always worth inlining, and how much one function may take in. */
const SMALL_CALLEE = 1200;
const MOST_INLINED = 200_000;
/** Translation recurses through what it inlines, and through what it compiles to learn its inputs. */
const DEEPEST = 48;

const DISCARDABLE = ['private', 'internal', 'linkonce', 'linkonce_odr', 'available_externally'];

/** Clang gives each OpenCL kernel a function with its body, which only other kernels of the program can call. */
const OPENCL_TWIN = '__clang_ocl_kern_imp_';

export class Program {
  readonly intrinsics = new Map<string, KnownIntrinsic>();
  readonly lds: LdsLayout;
  readonly barriers: LdsLayout;
  /** What must be in the object, whatever uses it. */
  readonly roots: readonly Global[];
  /** The functions that an indirect call may reach. */
  readonly addressed: readonly Func[];
  private readonly references = new Map<Global, References>();
  private readonly callCounts = new Map<Func, number>();
  /** It has undefined for a function that is being compiled. */
  private readonly compiled = new Map<Func, Compiled | undefined>();
  private depth = 0;

  constructor(
    readonly module: Module,
    readonly target: Target,
    readonly options: CompileOptions,
  ) {
    const isHidden = (global: Global) =>
      global.kind === 'function' &&
      !isKernel(global) &&
      (global.visibility === 'hidden' || global.name.startsWith(OPENCL_TWIN));
    const isKept = (global: Global) =>
      (global.kind === 'function' && isKernel(global)) ||
      (!DISCARDABLE.includes(global.linkage) && !(options.wholeProgram && isHidden(global)));
    const globals = [...module.globals.values()];
    this.roots = globals.filter((global) => isDefined(global) && isKept(global));
    const live = new Set(this.roots);
    const addressed = new Set<Func>();
    for (const global of live) {
      const { callees, addressed: named } = this.referencesOf(global);
      for (const each of [...callees.keys(), ...named]) if (isDefined(each)) live.add(each);
      for (const each of named) if (each.kind === 'function' && each.isDefined && !isKernel(each)) addressed.add(each);
      for (const [callee, count] of callees) this.callCounts.set(callee, (this.callCounts.get(callee) ?? 0) + count);
    }
    this.addressed = [...addressed];
    const functions = [...live].filter((global) => global.kind === 'function');
    const layOut = (users: readonly Func[], ofBarriers: boolean) =>
      new LdsLayout(
        users,
        (global) => this.referencesOf(global),
        (kernel) => this.reachedFrom(kernel),
        ({ valueType }) => isBarrier(valueType) === ofBarriers,
      );
    this.lds = layOut(globals.some(isInLds) ? functions : [], false);
    this.barriers = layOut(target.processor.features.has('gfx1250') ? functions : [], true);
  }

  referencesOf(global: Global): References {
    const references = this.references.get(global) ?? findReferences(global);
    this.references.set(global, references);
    return references;
  }

  compile(func: Func): Compiled {
    let compiled = this.compiled.get(func);
    if (!compiled) {
      this.compiled.set(func, undefined);
      compiled = compileFunction(this, func);
      this.compiled.set(func, compiled);
    }
    return compiled;
  }

  /** The implicit inputs that a callee reads. Undefined if that cannot be known yet, or at all. */
  inputsOf(callee: Func): ReadonlySet<string> | undefined {
    if (
      !isKnown(callee) ||
      !this.isExact(callee) ||
      (this.compiled.has(callee) ? !this.compiled.get(callee) : this.depth >= DEEPEST / 8)
    )
      return undefined;
    this.depth++;
    const { inputs } = this.compile(callee);
    this.depth--;
    return inputs;
  }

  /** Whether a call reaches the code that is compiled here. Another compiler's copy may need other registers. */
  isExact(callee: Func): boolean {
    return (
      callee.isDefined &&
      callee.linkage !== 'available_externally' &&
      (this.options.wholeProgram || ['external', 'internal', 'private'].includes(callee.linkage))
    );
  }

  /** Whether a `musttail` call that leads back to the function can be a jump to its start. */
  canRestart(func: Func): boolean {
    const { hasMustTail, dynamicAllocas } = this.referencesOf(func);
    return (
      hasMustTail &&
      isKnown(func) &&
      dynamicAllocas.size === 0 &&
      !func.valueType.isVariadic &&
      !func.arguments.some(({ attributes }) => attributes.has('byval'))
    );
  }

  shouldInline(t: Translation, call: Instruction, callee: Func): boolean {
    const has = (name: string) => (call.call as CallDetails).attributes.has(name) || callee.attributes.has(name);
    if (!isKnown(callee) || t.stack.includes(callee) || t.stack.length >= DEEPEST) return false;
    const { size, dynamicAllocas, callees } = this.referencesOf(callee);
    const isOnlyUse = this.callCounts.get(callee) === 1 && DISCARDABLE.includes(callee.linkage);
    // Functions that call each other by `musttail` become one loop.
    const continuesLoop = (call.flags & Flag.MustTail) !== 0 && this.canRestart(callee);
    const isWanted =
      continuesLoop ||
      has('alwaysinline') ||
      (!has('noinline') && !callees.has(callee) && (size <= SMALL_CALLEE || isOnlyUse));
    if (
      !isWanted ||
      dynamicAllocas.size > 0 ||
      (!isOnlyUse && t.inlinedSize + size > MOST_INLINED) ||
      t.inlinedSize > 4 * MOST_INLINED
    )
      return false;
    t.inlinedSize += size;
    return true;
  }

  private reachedFrom(kernel: Func): Set<Func> {
    const reached = new Set([kernel]);
    for (const func of reached) {
      const { callees, callsIndirectly } = this.referencesOf(func);
      // A function of another object may call back.
      const callsOut = [...callees.keys()].some(({ isDefined, name }) => !isDefined && !name.startsWith('llvm.'));
      for (const each of [...callees.keys(), ...(callsIndirectly || callsOut ? this.addressed : [])])
        if (each.isDefined) reached.add(each);
    }
    return reached;
  }
}
