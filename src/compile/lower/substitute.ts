/** Puts real registers in the place of virtual ones, and instructions in the place of pseudo-operations. */
import type { Instruction, Operand, Register } from '../../isa/instruction.js';
import { Code } from '../../isa/registers.js';
import type { Summary } from '../../isa/summary/summary.js';
import type { Instruction as IrInstruction } from '../../llvm-ir/module.js';
import type { Step } from '../../sync/insert.js';
import type { Allocation } from '../allocate/allocate.js';
import { firstWordOf } from '../allocate/live-ranges.js';
import type { Emitted } from '../compiled.js';
import { FIRST_VIRTUAL, type Inst, type MachineFunction, NO_MODIFIERS } from '../machine/code.js';
import { COPY, DRAIN, PASS_FRAME, VERBATIM } from '../machine/operations.js';
import { CopyWriter } from './copies.js';

export interface Line extends Omit<Step, 'target'>, Omit<Emitted, 'instruction'> {
  summary: Summary | undefined;
  /** It is inline assembly, which stays as it was written. */
  isVerbatim: boolean;
}

/** All have one shape, which keeps the passes over them quick. */
export const lineOf = (
  instruction: Instruction | undefined,
  origin?: IrInstruction,
  target?: number,
  reference?: Line['reference'],
  drains?: Line['drains'],
): Line => ({ instruction, origin, target, reference, drains, summary: undefined, isVerbatim: false });

export class Substitution {
  /** By operand code, whether an instruction reads or writes it, and whether one writes it. */
  readonly isUsed = new Uint8Array(Code.End);
  readonly isWritten = new Uint8Array(Code.End);
  /** It stands in the first block for `PASS_FRAME`. */
  readonly passFrame = lineOf(undefined);
  /** For `cutAtLabels`. */
  readonly labels = new Map<Line, object>();
  private readonly copies: CopyWriter;
  private lines: Line[] = [];
  private origin: IrInstruction | undefined = undefined;

  constructor(
    private readonly func: MachineFunction,
    private readonly allocation: Allocation,
  ) {
    const relay = allocation.relay && (this.real(allocation.relay, this.isWritten) as Register);
    this.copies = new CopyWriter(func.isa, relay, (made) => this.lines.push(lineOf(made, this.origin)));
  }

  blocks(): Line[][] {
    return this.func.blocks.map(({ insts }) => {
      this.lines = [];
      for (let i = 0; i < insts.length; i++) this.lower(insts[i]);
      this.copies.flush();
      return this.lines;
    });
  }

  real(operand: Operand, marks = this.isUsed): Operand {
    if (operand.kind !== 'register') return operand;
    const { index, size, neg, abs } = operand;
    const code = index >= FIRST_VIRTUAL ? this.allocation.bundles.codeOf(index) : firstWordOf(operand);
    for (let i = 0; code >= 0 && i < size; i++) marks[code + i] = this.isUsed[code + i] = 1;
    if (index < FIRST_VIRTUAL) return operand;
    const found = this.func.isa.registers.decode(code, size);
    return neg || abs ? { ...found, neg, abs } : found;
  }

  /** It takes over the instruction's lists of operands. */
  private lower(inst: Inst): void {
    const { operation, origin, modifiers, reference, defs, uses } = inst;
    for (let i = 0; i < defs.length; i++) defs[i] = this.real(defs[i], this.isWritten);
    for (let i = 0; i < uses.length; i++) uses[i] = this.real(uses[i]);
    if (operation === COPY) {
      this.copies.copy(defs[0] as Register, uses[0]);
      this.origin = origin;
      return;
    }
    this.copies.flush();
    if (operation === DRAIN) this.lines.push(lineOf(undefined, origin, undefined, undefined, inst.drains));
    else if (operation === PASS_FRAME) this.lines.push(this.passFrame);
    else if (operation === VERBATIM) {
      // Assembly without an instruction still keeps others from moving.
      this.lines.push(lineOf(undefined, origin));
      for (const made of inst.expand?.(defs, uses) ?? []) {
        const line = lineOf('label' in made ? made.branch : made, origin);
        line.isVerbatim = true;
        if ('label' in made) this.labels.set(line, made.label);
        this.lines.push(line);
      }
    } else if (operation.definition) {
      if (defs.length > operation.results.length) defs.length = operation.results.length;
      if (uses.length > operation.sources.length) uses.length = operation.sources.length;
      const inPlace = modifiers === NO_MODIFIERS && uses[2] === defs[0] ? operation.inPlace : undefined;

      this.lines.push(
        lineOf(
          { op: inPlace ?? operation.op, defs, uses: inPlace ? [uses[0], uses[1]] : uses, modifiers },
          origin,
          inst.target?.index,
          reference,
        ),
      );
    }
  }
}
