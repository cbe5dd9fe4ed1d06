/** Adds instructions to a block, and moves each operand to a place where its instruction can have it. */
import { copyShort } from '../../../core/collections/lists.js';
import type { Modifiers, Op, Operand, Register } from '../../../isa/instruction.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import type { Instruction as IrInstruction } from '../../../llvm-ir/module.js';
import { type Block, type Body, type Loop, loopBetween } from '../../ir/body.js';
import type { File } from '../../ir/node.js';
import { Inst, isIn, isVirtual, type MachineFunction, NO_MODIFIERS, part } from '../../machine/code.js';
import { COPY, type Operation, operationOf } from '../../machine/operations.js';
import { legalize } from './legalize.js';

interface Moved {
  readonly register: Register;
  readonly block: Block;
  /** The loop in whose preheader it was made, or else how many instructions its block had then. */
  readonly loop: Loop | undefined;
  readonly position: number;
}

/** How far a copy is worth its register, in instructions, and how many registers' worth may be kept round a loop. */
const REUSE_DISTANCE = { s: 400, v: 100, a: 0 };
const MOST_HOISTED = { s: 24, v: 16, a: 0 };

export class Emitter {
  readonly isa: InstructionSet;
  /** Where instructions go, and the block that they stand for. */
  list: Inst[] = [];
  block: Block;
  origin: IrInstruction | undefined = undefined;
  /** By block, its instructions without those that end it. */
  readonly lists: Inst[][] = [];
  /** What SCC holds, for whoever set it. */
  inScc: object | undefined = undefined;
  private readonly moved = {
    s: new Map<number | string, Moved>(),
    v: new Map<number | string, Moved>(),
    a: new Map<number | string, Moved>(),
  };
  private readonly hoisted = new Map<Loop, Record<File, number>>();

  /** With `savesRegisters`, no copy outlives the instruction that needs it by much. */
  constructor(
    readonly func: MachineFunction,
    readonly body: Body,
    private readonly savesRegisters: boolean,
  ) {
    this.isa = func.isa;
    [this.block] = body.blocks;
  }

  has(op: Op): boolean {
    return this.isa.findOp(op) !== undefined;
  }

  operation(op: Op): Operation {
    return operationOf(op, this.isa);
  }

  temp(file: File, size = 1): Register {
    return this.func.addRegister(file, size, this.block.index);
  }

  /** Room for a bit for each lane. */
  mask(): Register {
    const register = this.temp('s', this.func.maskSize);
    this.func.virtualOf(register.index).isMask = true;
    return register;
  }

  variable(file: File, size: number): Register {
    const register = this.temp(file, size);
    this.func.virtualOf(register.index).isVariable = true;
    return register;
  }

  /** The operands must be in their places already. */
  push(operation: Operation, defs: Operand[], uses: Operand[], modifiers = NO_MODIFIERS): Inst {
    return this.add(new Inst(operation, defs, uses, modifiers, this.origin));
  }

  emit(op: Op, defs: Operand[], uses: Operand[], modifiers: Modifiers = NO_MODIFIERS): Inst {
    const inst = new Inst(this.operation(op), defs, copyShort(uses), modifiers, this.origin);
    legalize(this, inst);
    return this.add(inst);
  }

  /** An instruction with one result, which is given. */
  compute(op: Op, ...uses: Operand[]): Register {
    const { unit, results } = this.operation(op);
    const result = results[0].type === 'mask' ? this.mask() : this.temp(unit === 'salu' ? 's' : 'v', results[0].size);
    this.emit(op, [result], uses);
    return result;
  }

  /** From a vector register to a scalar one, the value must be uniform. */
  copy(to: Register, from: Operand): void {
    let source = from;
    if (to.file !== 'v' && to.file !== 'a' && isIn('a', from)) source = this.inFile('v', from, to.size);
    // The first AGPRs could only be written from a VGPR or with an inline constant.
    else if (to.file === 'a' && !isIn('v', from) && !isIn('a', from) && !isSmall(from))
      source = this.inFile('v', from, to.size);
    this.push(COPY, [to], [source]);
  }

  /** A register of the file that holds the operand, which must be no variable. Its modifiers are kept. */
  inFile(file: File, operand: Operand, size: number): Register {
    if (operand.kind === 'register' && operand.file === file && this.isAligned(operand)) return operand;
    if (operand.kind !== 'register' && operand.kind !== 'constant') throw new Error(`an operand is ${operand.kind}`);
    const { neg, abs } = operand;
    if (neg || abs) return { ...this.inFile(file, { ...operand, neg: false, abs: false }, size), neg, abs };
    if (operand.kind === 'register' && !isVirtual(operand)) return this.fresh(file, operand, size);
    const key =
      operand.kind === 'register'
        ? -(operand.index * 64 + size)
        : size === 1
          ? operand.value >>> 0
          : `${size} ${operand.value} ${operand.high}`;
    const known = this.moved[file].get(key);
    if (known && this.reaches(known, file)) return known.register;
    const loop = this.loopToLeave(file, operand, size);
    const { list, block } = this;
    if (loop) {
      this.list = this.lists[loop.preheader.index];
      this.block = loop.preheader;
    }
    const register = this.fresh(file, operand, size);
    this.list = list;
    this.block = block;
    this.moved[file].set(key, { register, block, loop, position: list.length });
    return register;
  }

  /** A new register with these words. */
  gather(file: File, words: readonly Operand[]): Register {
    const register = this.temp(file, words.length);
    for (let i = 0; i < words.length; i++) this.copy(part(register, i), words[i]);
    return register;
  }

  private add(inst: Inst): Inst {
    if (inst.operation.writesScc) this.inScc = undefined;
    this.list.push(inst);
    return inst;
  }

  private fresh(file: File, operand: Operand, size: number): Register {
    const register = this.temp(file, size);
    this.copy(register, operand);
    return register;
  }

  private isAligned({ file, index, size }: Register): boolean {
    return size === 1 || index % this.func.alignmentOf(file, size) === 0;
  }

  private reaches({ block, loop, position }: Moved, file: File): boolean {
    if (loop) return loop.contains(this.block);
    return block === this.block && this.list.length - position < REUSE_DISTANCE[file] / (this.savesRegisters ? 20 : 1);
  }

  private loopToLeave(file: File, operand: Operand, size: number): Loop | undefined {
    if (this.savesRegisters || !this.block.loop) return undefined;
    const home = isVirtual(operand) ? this.body.blocks[this.func.virtualOf(operand.index).home] : undefined;
    const loop = loopBetween(this.block, home);
    if (!loop) return undefined;
    const counts = this.hoisted.get(loop) ?? { s: 0, v: 0, a: 0 };
    this.hoisted.set(loop, counts);
    if (counts[file] + size > MOST_HOISTED[file]) return undefined;
    counts[file] += size;
    return loop;
  }
}

const isSmall = (operand: Operand): boolean =>
  operand.kind === 'constant' &&
  operand.value >= -16 &&
  operand.value <= 64 &&
  (operand.high ?? operand.value >> 31) === operand.value >> 31;
