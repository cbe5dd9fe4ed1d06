/** The words of IR, each with what it means wherever it may stand. */
import { NameTable } from '../../../core/text/name-table.js';
import { ATTRIBUTE_NAMES, CONVENTIONS, NUMBER_ATTRIBUTES, TYPE_ATTRIBUTES } from '../../build/attributes.js';
import { FAST_MATH, FLOAT_PREDICATES, INTEGER_PREDICATES } from '../../build/instructions/arithmetic.js';
import { ATOMIC_OPERATIONS, ORDERINGS } from '../../build/instructions/memory.js';
import { COMMON_INTEGERS, FLAT_POINTER, FLOATS, LABEL, METADATA, TOKEN, VOID } from '../../build/type-table.js';
import { Flag } from '../../module.js';
import type { Type } from '../../types.js';

/** How the instruction that a word starts is written. */
export enum Syntax {
  None,
  Binary,
  Load,
  Store,
  GetElementPointer,
  Cast,
  Call,
  TailCall,
  Compare,
  Branch,
  Select,
  Phi,
  ExtractElement,
  InsertElement,
  Shuffle,
  ExtractValue,
  InsertValue,
  Negate,
  Freeze,
  NextArgument,
  Alloca,
  Fence,
  CompareExchange,
  ReadModifyWrite,
  Return,
  Switch,
  Unreachable,
  Unsupported,
}

/** The classes of words. A word can be in several. */
export enum Role {
  None = 0,
  Attribute = 1 << 0,
  NumberAttribute = 1 << 1,
  TypeAttribute = 1 << 2,
  Convention = 1 << 3,
  Linkage = 1 << 4,
  Visibility = 1 << 5,
  Ordering = 1 << 6,
  AtomicOperation = 1 << 7,
  IntegerPredicate = 1 << 8,
  FloatPredicate = 1 << 9,
}

/** The flags that only text has. They lie above those of the model. */
export enum TextFlag {
  /** `inbounds` and `nusw` are told apart from `nsw`, which the model gives the same bit. */
  UnsignedSignedWrap = 1 << 20,
  SameSign = 1 << 21,
  Weak = 1 << 22,
  Atomic = 1 << 23,
  All = UnsignedSignedWrap | SameSign | Weak | Atomic,
}

export class Keyword {
  type: Type | undefined = undefined;
  syntax = Syntax.None;
  /** The flags that may follow this opcode. */
  allowedFlags = 0;
  /** The flags that this word sets. */
  flags = 0;
  roles = Role.None;

  constructor(readonly text: string) {}
}

export const NO_WORD = new Keyword('');
export const UNKNOWN_WORD = new Keyword('?');
export const KEYWORDS = new NameTable<Keyword>();

/** Strings that are property names are interned, so comparing one with a literal compares two addresses. */
const intern = (text: string): string => Object.keys({ [text]: 0 })[0];

function keyword(text: string): Keyword {
  let known = KEYWORDS.get(text);
  if (!known) {
    known = new Keyword(intern(text));
    KEYWORDS.set(text, known);
  }
  return known;
}

function opcodes(names: string, syntax: Syntax, allowedFlags = 0): void {
  for (const name of names.split(' ')) Object.assign(keyword(name), { syntax, allowedFlags });
}

function role(names: readonly (string | undefined)[], role: Role): void {
  for (const name of names) if (name) keyword(name).roles |= role;
}

const WRAP = Flag.NoSignedWrap | Flag.NoUnsignedWrap;
opcodes('add sub mul shl', Syntax.Binary, WRAP);
opcodes('udiv sdiv lshr ashr', Syntax.Binary, Flag.Exact);
opcodes('urem srem and xor', Syntax.Binary);
opcodes('or', Syntax.Binary, Flag.Disjoint);
opcodes('fadd fsub fmul fdiv frem', Syntax.Binary, FAST_MATH);
opcodes('fneg', Syntax.Negate, FAST_MATH);
opcodes('trunc', Syntax.Cast, WRAP);
opcodes('zext uitofp', Syntax.Cast, Flag.NonNegative);
opcodes('fptrunc fpext', Syntax.Cast, FAST_MATH);
opcodes('sext fptoui fptosi sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast', Syntax.Cast);
opcodes('icmp', Syntax.Compare, TextFlag.SameSign);
opcodes('fcmp', Syntax.Compare, FAST_MATH);
opcodes('phi', Syntax.Phi, FAST_MATH);
opcodes('select', Syntax.Select, FAST_MATH);
opcodes('freeze', Syntax.Freeze);
opcodes('va_arg', Syntax.NextArgument);
opcodes('call', Syntax.Call, FAST_MATH);
opcodes('tail musttail notail', Syntax.TailCall);
opcodes('extractelement', Syntax.ExtractElement);
opcodes('insertelement', Syntax.InsertElement);
opcodes('shufflevector', Syntax.Shuffle);
opcodes('extractvalue', Syntax.ExtractValue);
opcodes('insertvalue', Syntax.InsertValue);
opcodes('alloca', Syntax.Alloca);
opcodes('load', Syntax.Load, Flag.Volatile | TextFlag.Atomic);
opcodes('store', Syntax.Store, Flag.Volatile | TextFlag.Atomic);
opcodes('getelementptr', Syntax.GetElementPointer, Flag.InBounds | Flag.NoUnsignedWrap | TextFlag.UnsignedSignedWrap);
opcodes('fence', Syntax.Fence);
opcodes('cmpxchg', Syntax.CompareExchange, Flag.Volatile | TextFlag.Weak);
opcodes('atomicrmw', Syntax.ReadModifyWrite, Flag.Volatile);
opcodes('ret', Syntax.Return);
opcodes('br', Syntax.Branch);
opcodes('switch', Syntax.Switch);
opcodes('unreachable', Syntax.Unreachable);
opcodes('invoke callbr indirectbr resume landingpad', Syntax.Unsupported);
opcodes('catchswitch catchpad catchret cleanuppad cleanupret', Syntax.Unsupported);

const FLAGS = {
  nsw: Flag.NoSignedWrap,
  nuw: Flag.NoUnsignedWrap,
  nusw: TextFlag.UnsignedSignedWrap,
  inbounds: Flag.InBounds | TextFlag.UnsignedSignedWrap,
  exact: Flag.Exact,
  disjoint: Flag.Disjoint,
  nneg: Flag.NonNegative,
  samesign: TextFlag.SameSign,
  volatile: Flag.Volatile,
  weak: TextFlag.Weak,
  atomic: TextFlag.Atomic,
  nnan: Flag.NoNaNs,
  ninf: Flag.NoInfinities,
  nsz: Flag.NoSignedZeros,
  arcp: Flag.Reciprocal,
  contract: Flag.Contract,
  afn: Flag.Approximate,
  reassoc: Flag.Reassociate,
  fast: FAST_MATH,
};
for (const [name, flags] of Object.entries(FLAGS)) keyword(name).flags = flags;

for (const type of [VOID, LABEL, METADATA, TOKEN]) keyword(type.kind).type = type;
for (const type of COMMON_INTEGERS) keyword(`i${type.bits}`).type = type;
for (const type of Object.values(FLOATS)) keyword(type.name).type = type;
keyword('ptr').type = FLAT_POINTER;

role(ATTRIBUTE_NAMES, Role.Attribute);
role(NUMBER_ATTRIBUTES, Role.NumberAttribute);
role(TYPE_ATTRIBUTES, Role.TypeAttribute);
role(Object.values(CONVENTIONS), Role.Convention);
role(['external', 'private', 'internal', 'available_externally', 'common', 'appending'], Role.Linkage);
role(['linkonce', 'linkonce_odr', 'weak', 'weak_odr', 'extern_weak'], Role.Linkage);
role(['default', 'hidden', 'protected'], Role.Visibility);
role(ORDERINGS, Role.Ordering);
role(ATOMIC_OPERATIONS, Role.AtomicOperation);
role(INTEGER_PREDICATES, Role.IntegerPredicate);
role(FLOAT_PREDICATES, Role.FloatPredicate);

// Parsers ask for these by name.
const OTHERS = `
  define declare attributes source_filename target triple datalayout module asm type opaque uselistorder
  uselistorder_bb global constant alias ifunc dso_local dso_preemptable dllimport dllexport thread_local unnamed_addr
  local_unnamed_addr externally_initialized section partition comdat code_model gc prefix prologue personality
  no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit addrspace x vscale x86_amx x86_mmx to cc c null
  none undef poison zeroinitializer splat blockaddress dso_local_equivalent no_cfi ptrauth inrange sideeffect
  inteldialect unwind syncscope distinct`;
for (const name of OTHERS.trim().split(/\s+/)) keyword(name);
