/**
 * From gfx11 on, a vector instruction whose source is not ready stalls the ALU for every wave. `s_delay_alu` makes only
 * its own wave wait. It is a hint, so a wrong or missing one changes no result.
 */
import { constant, instruction, type Modifiers } from '../../../isa/instruction.js';
import { Code } from '../../../isa/registers.js';
import { Flag, firstOf, sizeOf } from '../../../isa/summary/access.js';
import type { Summary } from '../../../isa/summary/summary.js';
import { type Line, lineOf } from '../substitute.js';
import { Class, isVectorAlu, RDNA_LATENCY } from './timing.js';
import type { IssueModel } from './traits.js';

/** The codes of what is waited for. The one before that, or the one two before, has the next code, and so on. */
enum Dependence {
  None = 0,
  LastValu = 1,
  LastTrans = 5,
  SaluCycle = 9,
}

const MOST_BACK = { valu: 4, trans: 3 };
/** The second dependence of a hint is that of the instruction so many places after the first's, up to this many. */
const MOST_SKIPPED = 5;
const SKIP_SHIFT = 4;
const SECOND_SHIFT = 7;

const hintOf = (bits: number, { origin }: Line): Line =>
  lineOf(instruction('s_delay_alu', [], [constant(bits)]), origin);

export class Delays {
  private clock = 0;
  private valuCount = 0;
  private transCount = 0;
  /** When the last SGPR that the vector ALU wrote is there. */
  private sgprsReadyAt = 0;
  /** By operand code: when its value is there, the class of its writer, and that writer's number in its pipeline. */
  private readonly readyAt = new Int32Array(Code.End);
  private readonly writers = new Uint8Array(Code.End);
  private readonly numbers = new Int32Array(Code.End);

  constructor(private readonly model: IssueModel) {}

  /** Takes the blocks in their order. A branch that is taken outlasts the ALU, so only falling through counts. */
  insertInto(lines: readonly Line[]): Line[] {
    const result: Line[] = [];
    // The place and the bits of the last hint, while it has room for another.
    let open = -1;
    let openBits = 0;
    for (let i = 0; i < lines.length; i++) {
      const line = lines[i];
      const summary = line.isVerbatim ? undefined : line.summary;
      const own = summary ? this.model.traitsOf(summary.kind).class : Class.Fence;
      const bits = summary && isVectorAlu(own) ? this.awaitSources(summary) : 0;
      const isSingle = bits < 1 << SECOND_SHIFT;
      const skipped = result.length - open - 1;
      if (bits !== 0 && isSingle && open >= 0 && skipped <= MOST_SKIPPED) {
        result[open] = hintOf(openBits | (skipped << SKIP_SHIFT) | (bits << SECOND_SHIFT), result[open]);
        open = -1;
      } else if (bits !== 0) {
        open = isSingle ? result.length : -1;
        openBits = bits;
        result.push(hintOf(bits, line));
      }
      result.push(line);
      // Families differ in whether `s_wait_alu` counts as skipped, and inline assembly may have hints of its own.
      const waitsForAlu = summary?.instruction.op === 's_wait_alu';
      if (!summary || waitsForAlu) open = -1;
      if (summary && own < Class.Matrix) this.issue(summary, own);
      else if (waitsForAlu) this.waitForAlu(summary.instruction.modifiers);
      else if (!summary || outlastsAlu(summary)) this.clock += RDNA_LATENCY.trans;
      this.clock++;
    }
    return result;
  }

  /** Gives the hint's bits, or zero. Each pipeline finishes in order, so its latest writer is the one to wait for. */
  private awaitSources({ accesses }: Summary): number {
    const { readyAt, writers, numbers, clock } = this;
    let valu = MOST_BACK.valu;
    let trans = MOST_BACK.trans;
    let salu = Dependence.None;
    for (let i = 0; i < accesses.length; i++) {
      if (!(accesses[i] & Flag.Read)) continue;
      for (let code = firstOf(accesses[i]), end = code + sizeOf(accesses[i]); code < end; code++) {
        if (readyAt[code] <= clock) continue;
        if (readyAt[code] > this.clock) this.clock = readyAt[code];
        if (writers[code] === Class.Salu) salu = Dependence.SaluCycle;
        else if (writers[code] === Class.Trans) trans = Math.min(trans, this.transCount - numbers[code]);
        else valu = Math.min(valu, this.valuCount - numbers[code]);
      }
    }
    const forValu = valu < MOST_BACK.valu ? Dependence.LastValu + valu : Dependence.None;
    // The scalar ALU's cycle passes during any other wait.
    if (trans < MOST_BACK.trans) return (Dependence.LastTrans + trans) | (forValu << SECOND_SHIFT);
    return forValu || salu;
  }

  private waitForAlu({ depctr_va_vdst, depctr_va_sdst, depctr_va_vcc }: Modifiers): void {
    if (depctr_va_vdst === 0) this.clock += RDNA_LATENCY.trans;
    if (depctr_va_sdst === 0) this.clock = Math.max(this.clock, this.sgprsReadyAt);
    if (depctr_va_vcc === 0) this.clock = Math.max(this.clock, this.readyAt[Code.Vcc]);
  }

  private issue({ accesses }: Summary, own: Class): void {
    const { readyAt, writers, numbers } = this;
    const { salu, valu, trans } = RDNA_LATENCY;
    const time = this.clock + (own === Class.Salu ? salu : own === Class.Trans ? trans : valu);
    const number = own === Class.Salu ? 0 : own === Class.Trans ? ++this.transCount : ++this.valuCount;
    for (let i = 0; i < accesses.length; i++) {
      if (!(accesses[i] & Flag.Write)) continue;
      if (own !== Class.Salu && firstOf(accesses[i]) < Code.Vcc) this.sgprsReadyAt = time;
      for (let code = firstOf(accesses[i]), end = code + sizeOf(accesses[i]); code < end; code++) {
        readyAt[code] = time;
        writers[code] = own;
        numbers[code] = number;
      }
    }
  }
}

/** Vector memory and LDS wait for the ALU by themselves, and a matrix product or a jump takes longer than it does. */
const outlastsAlu = ({ kind: { unit, flow } }: Summary): boolean =>
  (unit !== 'salu' && unit !== 'smem') || (flow !== 'next' && flow !== 'branch');
