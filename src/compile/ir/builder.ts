/** Adds nodes to a block. Each is simplified as it is made, and one that a dominating block already has is reused. */
import { copyShort } from '../../core/collections/lists.js';
import type { Op as IsaOp } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Flag, type Instruction } from '../../llvm-ir/module.js';
import { AddressSpace } from '../../llvm-ir/types.js';
import type { Block, Body } from './body.js';
import { fold } from './fold/fold.js';
import { analyse, learn, MOST_SIGNED, MOST_WORD } from './known-bits.js';
import {
  type Behaviour,
  BOOL,
  type Detail,
  Effect,
  type Format,
  type Machine,
  Node,
  Op,
  Relation,
  VOID,
} from './node.js';
import { ValueTable } from './value-table.js';

/** A number stands for a constant of the size that the other operand has. */
export type Operand = Node | number;

const view = new DataView(new ArrayBuffer(8));

const isWord = ({ size }: Node): boolean => size === 1;

/** The GPU lacks an operation that was asked for. */
export class MissingOperation extends Error {}

/** The scalar operations that take the same sources as a vector one, and give the same result. */
const SCALAR_OPS: ReadonlyMap<IsaOp, IsaOp> = new Map([
  ['v_bfrev_b32', 's_brev_b32'],
  ['v_clz_i32_u32', 's_clz_i32_u32'],
  ['v_ctz_i32_b32', 's_ctz_i32_b32'],
  ['v_cls_i32', 's_cls_i32'],
  ...[
    'ceil_f32',
    'floor_f32',
    'trunc_f32',
    'rndne_f32',
    'cvt_f32_i32',
    'cvt_f32_u32',
    'cvt_i32_f32',
    'cvt_u32_f32',
    'cvt_f16_f32',
    'cvt_f32_f16',
  ].map((stem) => [`v_${stem}`, `s_${stem}`] as const),
]);

export class Builder {
  origin: Instruction | undefined = undefined;
  readonly values: ValueTable;
  private plain: Map<IsaOp, Machine> | undefined = undefined;

  /** `expected` is about how many nodes it will be given. */
  constructor(
    readonly body: Body,
    readonly isa: InstructionSet,
    public block: Block,
    expected = 0,
  ) {
    this.values = new ValueTable(++body.walks, expected);
  }

  /** Takes a new node, or one that a pass puts back. Gives what stands for it. */
  insert(node: Node): Node {
    const { op, size } = node;
    if (op < Op.Machine) {
      const folded = fold(this, node);
      if (folded) return folded;
    }
    if (size === 1 || size === 2) analyse(node);
    if (node.zeros === -1 && size === 1 && op < Op.Machine) return this.word(0);
    node.needsFolding = false;
    return this.keep(node);
  }

  /** The same, for a node that is as simple as it can be. */
  keep(node: Node): Node {
    const { op, effect } = node;
    const isMerged =
      effect === Effect.None
        ? op <= Op.Machine
        : op === Op.Load && effect === Effect.Reads && (node.extra !== 0 || node.access.isInvariant);
    const known = isMerged ? this.values.findOrAdd(node, this.block) : undefined;
    if (known) {
      if (known.flags & ~node.flags) {
        known.flags &= node.flags;
        if (known.size === 1 || known.size === 2) analyse(known);
      }
      return known;
    }
    if (!node.block) {
      this.body.number(node);
      node.origin = this.origin;
      node.isDivergent = startsDivergence(node);
    }
    node.block = this.block;
    this.block.nodes.push(node);
    return node;
  }

  node(op: Op, size: number, args: Node[], imm = 0, extra = 0, detail: Detail = undefined, flags = Flag.None): Node {
    const node = new Node(op, size, copyShort(args), imm, extra, detail);
    node.flags = flags;
    return this.insert(node);
  }

  /** The same operation on other arguments, in the present block. */
  copy({ op, size, imm, extra, detail, flags, origin, zeros, most }: Node, args: Node[]): Node {
    const node = new Node(op, size, copyShort(args), imm, op === Op.Load ? 0 : extra, detail);
    node.flags = flags;
    node.zeros = zeros;
    node.most = most;
    this.origin = origin;
    return this.insert(node);
  }

  /** Whether the GPU has an operation. */
  has(op: IsaOp): boolean {
    return this.isa.findOp(op) !== undefined;
  }

  word(value: number): Node {
    return this.body.word(value);
  }

  /** `value` is cut to the size. */
  integer(value: bigint | number, size: number): Node {
    if (typeof value === 'number') {
      if (size === BOOL) return this.body.bool(value !== 0);
      return size === 1 ? this.word(value) : this.body.long(value | 0, Math.floor(value / 2 ** 32));
    }
    const rounded = Number(value);
    return size <= 2 && Math.abs(rounded) <= MOST_WORD ? this.integer(rounded, size) : this.wideInteger(value, size);
  }

  single(value: number): Node {
    view.setFloat32(0, value);
    return this.word(view.getInt32(0));
  }

  double(value: number): Node {
    view.setFloat64(0, value);
    return this.body.long(view.getInt32(4), view.getInt32(0));
  }

  /** What an instruction takes for an operand that it does without. */
  get off(): Node {
    return this.body.undefined(VOID);
  }

  binary(op: Op, a: Operand, b: Operand, flags = Flag.None): Node {
    const first = typeof a === 'number' ? this.integer(a, (b as Node).size) : a;
    const second = typeof b === 'number' ? this.integer(b, op >= Op.Shl && op <= Op.AShr ? 1 : first.size) : b;
    const node = new Node(op, first.size, [first, second]);
    node.flags = flags;
    return this.insert(node);
  }

  add(a: Node, b: Operand, flags = Flag.None): Node {
    return b === 0 && a.op !== Op.Undef ? a : this.binary(Op.Add, a, b, flags);
  }

  sub(a: Operand, b: Operand): Node {
    return this.binary(Op.Sub, a, b);
  }

  mul(a: Node, b: Operand, flags = Flag.None): Node {
    return this.binary(Op.Mul, a, b, flags);
  }

  shl(a: Node, b: Operand, flags = Flag.None): Node {
    return this.binary(Op.Shl, a, b, flags);
  }

  lshr(a: Node, b: Operand): Node {
    return this.binary(Op.LShr, a, b);
  }

  ashr(a: Node, b: Operand): Node {
    return this.binary(Op.AShr, a, b);
  }

  /** These take any size. */
  and(a: Node, b: Operand): Node {
    return this.logic(Op.And, a, b);
  }

  or(a: Node, b: Operand): Node {
    return this.logic(Op.Or, a, b);
  }

  xor(a: Node, b: Operand): Node {
    return this.logic(Op.Xor, a, b);
  }

  not(a: Node): Node {
    return this.xor(a, a.size > 2 ? this.integer(-1n, a.size) : -1);
  }

  mulHigh(a: Node, b: Operand, signed = false): Node {
    return this.node(Op.MulHigh, 1, [a, this.operand(b, 1)], Number(signed));
  }

  mulWide(a: Node, b: Operand, signed = false): Node {
    return this.node(Op.MulWide, 2, [a, this.operand(b, 1)], Number(signed));
  }

  compare(a: Node, relation: Relation, b: Operand, signed = false): Node {
    return this.node(Op.ICmp, BOOL, [a, this.operand(b, a.size)], Number(signed), relation);
  }

  eq(a: Node, b: Operand): Node {
    return this.compare(a, Relation.Equal, b);
  }

  ne(a: Node, b: Operand): Node {
    return this.compare(a, Relation.Unequal, b);
  }

  lt(a: Node, b: Operand, signed = false): Node {
    return this.compare(a, Relation.Less, b, signed);
  }

  /** Two numbers make a word. */
  select(condition: Node, a: Operand, b: Operand): Node {
    const size = typeof a !== 'number' ? a.size : typeof b !== 'number' ? b.size : 1;
    const x = this.operand(a, size);
    const y = this.operand(b, size);
    if (size <= 2) return this.node(Op.Select, size, [condition, x, y]);
    return this.tuple(this.words(x).map((word, i) => this.select(condition, word, this.extract(y, i))));
  }

  tuple(parts: Node[]): Node {
    const words = parts.every(isWord) ? parts : parts.flatMap((part) => this.words(part));
    return words.length === 1 ? words[0] : this.node(Op.Tuple, words.length, words);
  }

  extract(from: Node, first: number, size = 1): Node {
    if (size === from.size) return from;
    return size === 1 && from.op === Op.Tuple ? from.args[first] : this.node(Op.Extract, size, [from], first);
  }

  words(node: Node): Node[] {
    if (node.op === Op.Tuple) return node.args.slice();
    const words: Node[] = [];
    for (let i = 0; i < node.size; i++) words.push(this.extract(node, i));
    return words;
  }

  high(long: Node): Node {
    return this.extract(long, 1);
  }

  /** The low word. Sums and products are then computed in 32 bits, since their high word may be of no use. */
  low(long: Node, depth = 4): Node {
    const { op, args, size } = long;
    if (size !== 2 || depth === 0) return this.extract(long, 0);
    const low = (arg: Node) => this.low(arg, depth - 1);
    if (op === Op.Add || op === Op.Sub || op === Op.Mul) return this.binary(op, low(args[0]), low(args[1]));
    if (op === Op.MulWide) return this.mul(args[0], args[1]);
    if (op === Op.Shl && args[1].most < 32) return this.shl(low(args[0]), args[1]);
    return op === Op.Select ? this.select(args[0], low(args[1]), low(args[2])) : this.extract(long, 0);
  }

  /** A word as two. */
  extend(word: Node, signed = false): Node {
    if (word.isConstant) return this.body.long(word.imm, signed ? word.imm >> 31 : 0);
    return this.node(Op.Tuple, 2, [word, signed && word.most > MOST_SIGNED ? this.ashr(word, 31) : this.word(0)]);
  }

  /** Fills the bits above the low `bits` of a word. */
  clean(word: Node, bits: number, signed: boolean): Node {
    if (bits >= 32) return word;
    return signed ? this.ashr(this.shl(word, 32 - bits), 32 - bits) : this.and(word, -1 >>> (32 - bits));
  }

  halves(low: Node, high: Node): Node {
    return this.node(Op.Halves, 1, [low, high]);
  }

  float(op: Op, format: Format, args: Node[], flags = Flag.None): Node {
    return this.node(op, args[0].size, args, format, 0, undefined, flags);
  }

  compareFloats(format: Format, a: Node, relation: Relation, b: Node): Node {
    return this.node(Op.FCmp, BOOL, [a, b], format, relation);
  }

  /** An instruction whose result depends on its sources alone. A number is a word. */
  compute(op: IsaOp, ...args: Operand[]): Node {
    this.plain ??= new Map();
    const machine = this.plain.get(op) ?? { op, scalarOp: SCALAR_OPS.get(op) };
    this.plain.set(op, machine);
    return this.machine(machine, ...args);
  }

  machine(machine: Machine, ...args: Operand[]): Node {
    const definition = this.isa.findOp(machine.op);
    if (!definition) throw new MissingOperation(machine.op);
    const result = definition.results.at(0);
    const size = machine.size ?? (!result ? VOID : result.type === 'mask' ? BOOL : result.size);
    return this.node(
      Op.Machine,
      size,
      args.map((arg) => this.operand(arg, 1)),
      0,
      0,
      machine,
    );
  }

  /** Notes that a value is at most `most`. */
  bounded(node: Node, most: number): Node {
    if (!node.isConstant && node.op !== Op.Undef) learn(node, 0, Math.min(most, node.size === 1 ? MOST_WORD : most));
    return node;
  }

  private wideInteger(value: bigint, size: number): Node {
    const wordAt = (i: number) => Number(BigInt.asIntN(32, value >> BigInt(32 * i)));
    if (size <= 2) return size === 2 ? this.body.long(wordAt(0), wordAt(1)) : this.integer(wordAt(0), size);
    return this.tuple(Array.from({ length: size }, (_, i) => this.word(wordAt(i))));
  }

  private operand(operand: Operand, size: number): Node {
    return typeof operand === 'number' ? this.integer(operand, size) : operand;
  }

  private logic(op: Op, a: Node, b: Operand): Node {
    const other = this.operand(b, a.size);
    if (a.size < 2) return this.node(op, a.size, [a, other]);
    return this.tuple(this.words(a).map((word, i) => this.node(op, 1, [word, this.extract(other, i)])));
  }
}

/** Whether a node is divergent, given which of its arguments are. A phi may be so for other reasons too. */
export function startsDivergence(node: Node): boolean {
  const { op, args } = node;
  if (op === Op.Machine || op === Op.Custom) {
    const { uniformity } = node.detail as Behaviour;
    if (uniformity) return uniformity === 'divergent';
  } else if (op === Op.Ballot) return false;
  else if (op === Op.Atomic || op === Op.Call || op === Op.FromMask || (op === Op.Opaque && node.imm === 1))
    return true;
  else if (op === Op.Input) return node.imm === 1;
  else if (op === Op.Load && (node.access.space === AddressSpace.Private || node.access.space === AddressSpace.Flat))
    return true;
  for (let i = 0; i < args.length; i++) if (args[i].isDivergent) return true;
  return false;
}
