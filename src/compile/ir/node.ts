/**
 * The compiler's SSA form. A value is a condition or some 32-bit words, and an operation says how it reads them, so a
 * bit cast costs nothing. Vectors and aggregates have been taken apart. A value narrower than its words has anything
 * in the bits above it.
 */
import type { Op as IsaOp, Modifiers } from '../../isa/instruction.js';
import { type Atomicity, Flag, type Func, type Global, type Instruction } from '../../llvm-ir/module.js';
import type { AddressSpace } from '../../llvm-ir/types.js';
import type { Block } from './body.js';

/** The sizes that are no count of words. */
export const BOOL = 0;
export const VOID = -1;

export enum Op {
  /** `imm` is its low word and `extra` its high one. A true condition is -1. It belongs to no block. */
  Const,
  Undef,
  /** `detail` names a register that the function starts with, or is its `Home`. `imm` is 1 for a VGPR. */
  Input,
  /** The address of the stack slot `imm`. Its argument is that of the frame. */
  Frame,
  /** The address of the global in `detail`, plus `extra`. With an `imm` of 1, it is that of its entry in the GOT. */
  Address,
  Tuple,
  /** `size` words from word `imm` on. */
  Extract,
  /** The low halves of two words, and the low bytes of four. */
  Halves,
  Bytes,

  // On one word or two. A shift's count is one word, of which the hardware takes the low five or six bits.
  Add,
  Sub,
  Mul,
  Shl,
  LShr,
  AShr,
  UDiv,
  URem,
  SDiv,
  SRem,
  // On one word, and the first three also on conditions.
  And,
  Or,
  Xor,
  UMin,
  UMax,
  SMin,
  SMax,
  /** The product of two words: its high word, or all of it. `imm` is 1 if they are signed. */
  MulHigh,
  MulWide,
  /** `extra` is a `Relation`, and `imm` is 1 if the operands are signed. */
  ICmp,
  /** The condition comes first. */
  Select,

  // `imm` is a `Format`.
  FAdd,
  FMul,
  Fma,
  FNeg,
  FAbs,
  /** `extra` is a `Relation`. */
  FCmp,

  /**
   * An address in the space `imm` as a flat one, and the reverse. For LDS and scratch, a second argument is the flat
   * address at which they start. `extra` is 1 if it is known not to be null.
   */
  ToFlat,
  FromFlat,
  /** Its argument, on the way between a flat pointer and an integer. No address space is inferred through it. */
  Cast,
  /** Its argument, which goes to an SGPR if it is uniform. */
  PreferScalar,
  /** The condition that the instruction in its argument gives beside its value. */
  FlagOf,
  /** The mask that is its argument, as a condition. */
  FromMask,
  /** Whether a flat pointer is known to lead to the space `imm`. It is settled once stack slots have been promoted. */
  IsKnownIn,

  // The rest are never merged or moved for their arguments alone.
  /** One instruction, which `detail` describes. */
  Machine,
  /** The mask of the active lanes in which a condition holds. */
  Ballot,
  /** A copy that no pattern looks through. With an `imm` of 1, each lane keeps what it was last given. */
  Opaque,
  Phi,
  /**
   * The arguments are a base, an index and any data. The address is their sum plus `imm`, and `detail` is an `Access`.
   * The index is zero until addressing modes are chosen. Loads whose `extra` is equal, and not zero, see the same memory.
   */
  Load,
  Store,
  Atomic,
  /** `detail` is a `Callee`. The arguments are the address and the words to pass, and the result is all the words. */
  Call,
  /** `detail` writes its own instructions. */
  Custom,
  Return,
}

export enum Format {
  F16,
  F32,
  F64,
  /** Pairs, for the packed instructions. */
  V2F16,
  V2F32,
}

/** The ways in which two values may be related, as a set. The numbers are those of the GPU's comparisons. */
export enum Relation {
  Never = 0,
  Less = 1,
  Equal = 2,
  LessOrEqual = 3,
  Greater = 4,
  Unequal = 5,
  GreaterOrEqual = 6,
  Ordered = 7,
  Unordered = 8,
  Always = 15,
}

export const swapped = (relation: Relation): Relation =>
  (relation & 10) | ((relation & 1) << 2) | ((relation & 4) >> 2);

export enum Effect {
  None,
  /** Its result depends on which lanes are active, so it stays in its block. */
  Convergent,
  /** It reads memory, so it stays in order with writes. It may be dropped if nothing uses it. */
  Reads,
  /** It stays in order with every other effect, and is never dropped. */
  Writes,
}

export interface Behaviour {
  readonly effect?: Effect;
  /** By default a result is uniform if all the arguments are. */
  readonly uniformity?: 'uniform' | 'divergent';
  /** It writes no memory that a load could see, though it stays in order with what does. */
  readonly leavesMemory?: boolean;
  /** It is a fence or a barrier. What other work-items have written may be seen after it. */
  readonly synchronizes?: boolean;
  /** The arguments that must be in SGPRs, though lanes may differ. For a row, its roles say that. */
  readonly scalarArguments?: readonly number[];
  /** Where the result of an `Op.Custom` is, if its uniformity does not say. */
  readonly file?: File | undefined;
  /** The scheduler moves nothing at all across it. */
  readonly isBoundary?: boolean;
}

/** The arguments are the sources of the row, in order. Each goes where the row allows, and `Undef` of no size is `off`. */
export interface Machine extends Behaviour {
  readonly op: IsaOp;
  readonly modifiers?: Modifiers;
  /** The scalar ALU's operation with the same sources, if there is one. */
  readonly scalarOp?: IsaOp;
  /** One more argument follows: what the result's registers must hold beforehand. */
  readonly isTied?: boolean;
  /** One more argument follows those: the value of M0. */
  readonly setsM0?: boolean;
  /** Its result shares no register with a source. */
  readonly isEarlyClobber?: boolean;
  /** The number of words of its result, where the row leaves that open. */
  readonly size?: number;
}

export interface Access {
  readonly space: AddressSpace;
  /** 1, 2, or a multiple of 4. */
  readonly bytes: number;
  readonly alignment: number;
  /** A load of fewer than four bytes extends their sign, not zeros. */
  readonly isSigned?: boolean;
  readonly isVolatile?: boolean;
  readonly isNontemporal?: boolean;
  /** Nothing writes these bytes while the kernel runs. */
  readonly isInvariant?: boolean;
  /** The variable, or the `noalias` argument, that it stays within. Two different ones do not overlap. */
  readonly object?: object;
  /** In LDS, its upper half may lie apart from the lower one, at this distance from it. */
  readonly stride?: number;
  /** The scalar unit loads it. */
  readonly isScalar?: boolean;
  /** It gives the access its cache policy, and the waits and cache operations round it. */
  readonly atomicity?: Atomicity;
  /** Of an atomic, as the instructions' names have it, such as `add_u32`. A `cmpswap` has the new value first. */
  readonly operation?: string;
}

export interface Callee {
  /** Undefined if it is not known. */
  readonly func: Func | undefined;
  /** For each word that is passed, and for each of the result, where the calling convention has it. */
  readonly arguments: readonly Home[];
  readonly results: readonly Home[];
  readonly stackBytes: number;
}

export interface Home {
  readonly place: 's' | 'v' | 'stack';
  /** The number of a register, or an offset in bytes. */
  readonly index: number;
}

export type Detail = string | Global | Machine | Access | Callee | Behaviour | Home | readonly Home[] | undefined;

export type File = 's' | 'v' | 'a';

export class Node {
  id = 0;
  flags = Flag.None;
  /** Undefined for a constant. */
  block: Block | undefined = undefined;
  origin: Instruction | undefined = undefined;
  /** What stands for it from now on. Passes follow this as they go. */
  replacement: Node | undefined = undefined;
  /** For the `ValueTable` that it is in. */
  hash = 0;
  sibling: Node | undefined = undefined;
  /** The first of its users that a `ValueTable` was given, and the walk of that table. */
  firstUser: Node | undefined = undefined;
  firstUsedIn = 0;
  /** As of the last removal of dead code. */
  uses = 0;
  /** The last of `Body.walks` that found it in use, and the last in which it changed. */
  usedIn = 0;
  changedIn = 0;
  /** Since it was last simplified, it has other arguments or more is known of it. */
  needsFolding = false;
  readonly isConstant: boolean;
  readonly effect: Effect;
  /** Of an integer of one word or two: the bits of its low word that are zero, and a bound on it as unsigned. */
  zeros = 0;
  most = Number.POSITIVE_INFINITY;
  /** Active lanes may have different values. */
  isDivergent = false;
  file: File = 's';

  constructor(
    public op: Op,
    public size: number,
    public args: Node[],
    public imm = 0,
    public extra = 0,
    public detail: Detail = undefined,
  ) {
    this.isConstant = op === Op.Const;
    this.effect = op < Op.Machine ? Effect.None : effectOf(op, detail);
  }

  get access(): Access {
    return this.detail as Access;
  }

  get machine(): Machine {
    return this.detail as Machine;
  }

  /** Whether it is this signed number. */
  is(value: number): boolean {
    return this.op === Op.Const && this.imm === value && (this.size < 2 || this.extra === value >> 31);
  }

  /** Of a constant, as unsigned. */
  get bits(): bigint {
    return this.size === 2 ? (BigInt(this.extra >>> 0) << 32n) | BigInt(this.imm >>> 0) : BigInt(this.imm >>> 0);
  }
}

function effectOf(op: Op, detail: Detail): Effect {
  if (op === Op.Phi) return Effect.None;
  if (op === Op.Machine || op === Op.Custom) return (detail as Behaviour).effect ?? Effect.None;
  if (op === Op.Ballot || op === Op.Opaque) return Effect.Convergent;
  return op === Op.Load && !(detail as Access).isVolatile && !(detail as Access).atomicity
    ? Effect.Reads
    : Effect.Writes;
}

export function resolve(node: Node): Node {
  let found = node;
  while (found.replacement) found = found.replacement;
  if (found !== node) node.replacement = found;
  return found;
}
