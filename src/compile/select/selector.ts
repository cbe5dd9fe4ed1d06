/** Knows where each value of the SSA form is, while its users' instructions are chosen. */
import { type Op as IsaOp, OFF, type Operand, type Register, register } from '../../isa/instruction.js';
import type { Body } from '../ir/body.js';
import { type Behaviour, BOOL, type File, Node, Op, VOID } from '../ir/node.js';
import { isIn, type MachineFunction, part, wordConstant, wordOf } from '../machine/code.js';
import { UNDEFINE } from '../machine/operations.js';
import { Emitter } from './emit/emitter.js';

/** What an `Op.Custom` node does. Its result goes to `result(node)`: an SGPR if it is uniform, and otherwise a VGPR. */
export interface Custom extends Behaviour {
  select(s: Selector, node: Node): void;
}

export const ZERO = wordConstant(0);

const MASK_OPS = { 32: new Map<string, IsaOp>(), 64: new Map<string, IsaOp>() };

export class Selector extends Emitter {
  readonly exec: Register;
  readonly vcc: Register;
  /** By the node of an instruction with two results, the mask that is its second. */
  readonly flags = new Map<Node, Register>();
  private readonly operands: (Operand | undefined)[];
  private readonly absorbers = new Set<Node>();

  constructor(func: MachineFunction, body: Body, savesRegisters: boolean) {
    super(func, body, savesRegisters);
    this.exec = register('exec', 0, func.maskSize);
    this.vcc = register('vcc', 0, func.maskSize);
    this.operands = new Array(body.nodeCount);
  }

  /** A condition is a mask, whose bits for inactive lanes may be anything. */
  operand(node: Node): Operand {
    this.operands[node.id] ??= constantOf(node);
    return this.operands[node.id] as Operand;
  }

  /** A value that was only put together from words is not needed for one of them. */
  word(node: Node, at: number): Operand {
    return node.op === Op.Tuple ? this.operand(node.args[at]) : wordOf(this.operand(node), at);
  }

  words(node: Node): Operand[] {
    const words: Operand[] = [];
    for (let i = 0; i < node.size; i++) words.push(this.word(node, i));
    return words;
  }

  /** For an operand that must be in a file. A tuple in another is put together anew. */
  operandIn(file: File, node: Node): Register {
    const operand = this.operand(node);
    if (node.op === Op.Tuple && !isIn(file, operand) && !this.block.loop) return this.gather(file, this.words(node));
    return this.inFile(file, operand, node.size);
  }

  /** A pair of registers whose first holds the word, for a packed instruction that reads it twice. */
  splat(file: File, node: Node): Register {
    const pair = this.temp(file, 2);
    this.copy(part(pair, 0), this.operand(node));
    this.push(UNDEFINE, [part(pair, 1)], []);
    return pair;
  }

  define(node: Node, operand: Operand): void {
    this.operands[node.id] = operand;
  }

  /** A new register for the node's value. */
  result(node: Node): Register {
    const result = node.size === BOOL ? this.mask() : this.temp(node.file, node.size);
    this.operands[node.id] = result;
    return result;
  }

  halvesOf(node: Node): [Register, Register] {
    const result = this.result(node);
    return [part(result, 0), part(result, 1)];
  }

  /** An instruction that computes the node from operands, or from other nodes. */
  become(node: Node, op: IsaOp, ...sources: (Operand | Node)[]): void {
    for (let i = 0; i < sources.length; i++) {
      const source = sources[i];
      if (source instanceof Node) sources[i] = this.operand(source);
    }
    this.emit(op, [this.result(node)], sources as Operand[]);
  }

  /** The same, for an instruction that also does the work of one of the node's arguments. */
  absorb(node: Node, op: IsaOp, ...sources: (Operand | Node)[]): void {
    this.become(node, op, ...sources);
    this.absorbers.add(node);
  }

  /** To take such a node in would bring back what it took in. */
  hasAbsorbed(node: Node): boolean {
    return this.absorbers.has(node);
  }

  /** The scalar operation on masks, such as `s_and`, for this wavefront size. */
  maskOp(stem: string): IsaOp {
    const known = MASK_OPS[this.isa.wavefrontSize];
    let op = known.get(stem);
    if (op === undefined) {
      op = `${stem}_b${this.isa.wavefrontSize}`;
      known.set(stem, op);
    }
    return op;
  }

  combine(stem: string, a: Operand, b: Operand, result = this.mask()): Register {
    this.emit(this.maskOp(stem), [result], [a, b]);
    return result;
  }

  /** Where a carry goes that nothing reads. */
  get noCarry(): Register {
    return this.isa.has('wave32') ? register('null', 0, this.func.maskSize) : this.mask();
  }

  /** Whether a user may take a node in, which saves an instruction only if nothing else needs it. */
  isAbsorbable(node: Node, op: Op): boolean {
    return node.op === op && node.uses === 1 && node.block === this.block;
  }
}

function constantOf(node: Node): Operand {
  if (node.op === Op.Undef) return node.size === VOID ? OFF : ZERO;
  if (!node.isConstant) throw new Error(`%${node.id} is used before it is selected`);
  return node.size === 2 ? { kind: 'constant', value: node.imm, high: node.extra } : wordConstant(node.imm);
}
