/** A module of LLVM IR, as the readers give it. It has been verified, so its users may trust its types and its SSA form. */
import type { SourcePlace } from '../core/diagnostics.js';
import type { Graph } from '../graph/graph.js';
import type { FunctionType, PointerType, Type } from './types.js';

/** An integer, with no bits set above its width; the bits of a float; or zero for a null pointer. */
export interface ScalarConstant {
  readonly kind: 'scalar';
  readonly type: Type;
  readonly bits: bigint;
}

/** `zeroinitializer`, or `undef` and `poison` alike. */
export interface FilledConstant {
  readonly kind: 'zero' | 'undefined';
  readonly type: Type;
}

/** A vector, an array or a struct. A splat has been spelt out. */
export interface AggregateConstant {
  readonly kind: 'aggregate';
  readonly type: Type;
  readonly elements: readonly Value[];
}

/** An array of integers or floats, as it lies in memory. Large tables would be slow as aggregates. */
export interface DataConstant {
  readonly kind: 'data';
  readonly type: Type;
  readonly bytes: Uint8Array;
}

export interface InlineAssembly {
  readonly kind: 'assembly';
  readonly type: PointerType;
  readonly text: string;
  readonly constraints: string;
  readonly hasSideEffects: boolean;
}

export interface MetadataValue {
  readonly kind: 'metadata';
  readonly type: Type;
  readonly metadata: Metadata;
}

/** A tuple is an array. A specialised node such as `!DILocation(…)` is a `MetadataRecord`. */
export type Metadata = string | Value | readonly Metadata[] | MetadataRecord | undefined;

export interface MetadataRecord {
  readonly kind: 'record';
  readonly name: string;
  readonly fields: ReadonlyMap<string, Metadata | number>;
}

/**
 * By name, without quotes. The value is the empty string for a flag, the number for `align` or `dereferenceable`, the
 * type for `byval` and its like, and otherwise the text of a string or of what stands in the parentheses.
 */
export type Attributes = ReadonlyMap<string, string | number | Type>;

export interface Argument {
  readonly kind: 'argument';
  readonly type: Type;
  /** Its number among the function's arguments and instructions. */
  readonly id: number;
  /** Undefined if it has only a number. */
  readonly name: string | undefined;
  readonly attributes: Attributes;
}

// biome-ignore format: A line for each group reads better than a line for each word.
export type Opcode =
  | 'ret' | 'br' | 'switch' | 'unreachable'
  | 'add' | 'sub' | 'mul' | 'udiv' | 'sdiv' | 'urem' | 'srem' | 'shl' | 'lshr' | 'ashr' | 'and' | 'or' | 'xor'
  | 'fneg' | 'fadd' | 'fsub' | 'fmul' | 'fdiv' | 'frem'
  | 'trunc' | 'zext' | 'sext' | 'fptrunc' | 'fpext' | 'fptoui' | 'fptosi' | 'uitofp' | 'sitofp'
  | 'ptrtoint' | 'ptrtoaddr' | 'inttoptr' | 'bitcast' | 'addrspacecast'
  | 'icmp' | 'fcmp' | 'phi' | 'select' | 'freeze' | 'call' | 'va_arg'
  | 'extractelement' | 'insertelement' | 'shufflevector' | 'extractvalue' | 'insertvalue'
  | 'alloca' | 'load' | 'store' | 'getelementptr' | 'fence' | 'cmpxchg' | 'atomicrmw';

export enum Flag {
  None = 0,
  /** Also `nusw` and `inbounds` on a `getelementptr`. */
  NoSignedWrap = 1 << 0,
  NoUnsignedWrap = 1 << 1,
  Exact = 1 << 2,
  Disjoint = 1 << 3,
  NonNegative = 1 << 4,
  InBounds = 1 << 5,
  Volatile = 1 << 6,
  NoNaNs = 1 << 7,
  NoInfinities = 1 << 8,
  NoSignedZeros = 1 << 9,
  Reciprocal = 1 << 10,
  Contract = 1 << 11,
  Approximate = 1 << 12,
  Reassociate = 1 << 13,
  MustTail = 1 << 14,
}

export type Ordering = 'unordered' | 'monotonic' | 'acquire' | 'release' | 'acq_rel' | 'seq_cst';

export interface Atomicity {
  readonly ordering: Ordering;
  /** Of a `cmpxchg` that fails. */
  readonly failureOrdering: Ordering | undefined;
  /** The empty string for the system. */
  readonly scope: string;
}

export interface CallDetails {
  readonly type: FunctionType;
  readonly convention: string;
  readonly attributes: Attributes;
  readonly resultAttributes: Attributes;
  readonly argumentAttributes: readonly Attributes[];
}

/**
 * An instruction, or a constant expression. Operands are in the order in which IR writes them, so a store has its value
 * first and a call its callee. A `switch` has its condition and then its cases' values. The mask of a `shufflevector`
 * is in `indices`. An `alloca` has its count, if one is written.
 */
export class Instruction {
  readonly kind = 'instruction';
  /** Its number among the function's arguments and instructions, or -1 for a constant expression. */
  id = -1;
  flags = Flag.None;
  /** The successors, with a `switch`'s default first; or the predecessors of a `phi`, one for each operand. */
  blocks: readonly Block[] = NOTHING;
  /** The predicate of a comparison, or the operation of an `atomicrmw`, as IR spells it. */
  variant = '';
  /** What an `alloca` allocates, or what a `getelementptr` indexes. */
  elementType: Type | undefined = undefined;
  /** In bytes. Where the IR gives none, it is the type's own. */
  alignment = 0;
  /** Of `extractvalue` and `insertvalue`; or the mask of `shufflevector`, with -1 for poison. */
  indices: readonly number[] = NOTHING;
  atomicity: Atomicity | undefined = undefined;
  call: CallDetails | undefined = undefined;
  /** By name, without the `!`. A reader may leave out those that `isKeptAttachment` does not name. */
  metadata: ReadonlyMap<string, Metadata> | undefined = undefined;

  constructor(
    readonly opcode: Opcode,
    public type: Type,
    readonly operands: Value[],
    /** For `Module.placeOf`. */
    readonly position: number,
  ) {}
}

const NOTHING: readonly never[] = [];

/** The attachments of instructions that bear on the code. */
export const isKeptAttachment = (name: string): boolean =>
  ['dbg', 'range', 'fpmath', 'nontemporal', 'invariant.load', 'llvm.loop', 'noalias.addrspace', 'mmra'].includes(
    name,
  ) || name.startsWith('amdgpu.');

export interface Block {
  /** Its index in the function's body. */
  readonly index: number;
  readonly instructions: readonly Instruction[];
}

export interface Body {
  /** The entry is first. Some may be unreachable, and those have not been checked for dominance. */
  readonly blocks: readonly Block[];
  /** The ids of arguments and instructions are below this. */
  readonly valueCount: number;
  /** Only for `flowGraphOf`, which makes it once. */
  graph?: Graph;
}

// biome-ignore format: These read better with several words to a line.
export type Linkage =
  | 'external' | 'private' | 'internal' | 'available_externally' | 'linkonce' | 'linkonce_odr' | 'weak' | 'weak_odr'
  | 'common' | 'appending' | 'extern_weak';

interface GlobalBase {
  /** A byte string. One that has only a number is named by that. */
  readonly name: string;
  readonly type: PointerType;
  readonly linkage: Linkage;
  readonly visibility: 'default' | 'hidden' | 'protected';
  readonly isDsoLocal: boolean;
  readonly section: string | undefined;
  readonly alignment: number | undefined;
  readonly metadata: ReadonlyMap<string, Metadata>;
  readonly position: number;
}

export interface GlobalVariable extends GlobalBase {
  readonly kind: 'variable';
  readonly valueType: Type;
  readonly isConstant: boolean;
  readonly isExternallyInitialized: boolean;
  /** Undefined for a declaration. */
  readonly initializer: Value | undefined;
}

export interface Func extends GlobalBase {
  readonly kind: 'function';
  readonly valueType: FunctionType;
  /** As IR spells it, such as `ccc` or `amdgpu_kernel`. */
  readonly convention: string;
  readonly attributes: Attributes;
  readonly resultAttributes: Attributes;
  readonly arguments: readonly Argument[];
  readonly isDefined: boolean;
  /** Undefined for a declaration. A reader may put off reading and verifying it until now, so this may throw. */
  body(): Body | undefined;
}

export interface Alias extends GlobalBase {
  readonly kind: 'alias';
  readonly aliasee: Value;
}

export type Global = GlobalVariable | Func | Alias;

export type Value =
  | ScalarConstant
  | FilledConstant
  | AggregateConstant
  | DataConstant
  | InlineAssembly
  | MetadataValue
  | Argument
  | Instruction
  | Global;

/** Lines of `module asm`. */
export interface ModuleAssembly {
  readonly text: string;
  readonly position: number;
}

export interface Module {
  /** Of the file, for messages. */
  readonly name: string;
  readonly triple: string | undefined;
  readonly assembly: readonly ModuleAssembly[];
  /** In the order of the file. An intrinsic that is not declared is added when a body that calls it is read. */
  readonly globals: ReadonlyMap<string, Global>;
  readonly namedMetadata: ReadonlyMap<string, readonly Metadata[]>;
  /** Undefined for bitcode, which has no lines. */
  placeOf(position: number): SourcePlace | undefined;
}

/** For a fault of the module as a whole. */
export const NO_POSITION = -1;

/** The IR is invalid, or asks for what the compiler does not support. */
export class IrError extends Error {
  constructor(
    message: string,
    readonly position: number,
  ) {
    super(message);
  }
}
