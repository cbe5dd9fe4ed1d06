/**
 * Takes bundles out of their file: each use is reloaded, and each result stored. An SGPR goes to a lane of a VGPR. A
 * VGPR goes to an AGPR while there are any to spare, and otherwise to scratch.
 */
import type { Op, Operand, Register } from '../../isa/instruction.js';
import type { Instruction as IrInstruction } from '../../llvm-ir/module.js';
import type { File } from '../ir/node.js';
import { Inst, isIn, isVirtual, type MachineFunction, NO_MODIFIERS, part, wordConstant } from '../machine/code.js';
import { COPY, KEEP, operationOf, UNDEFINE } from '../machine/operations.js';
import { NEAR_SCRATCH, scratchAccess } from '../machine/scratch.js';
import type { Bundle, Bundles } from './bundles.js';
import { Places } from './segments.js';

interface Slot {
  readonly store: 'lanes' | 'agprs' | 'scratch';
  /** A lane, counted through all the VGPRs that hold spills; the word of a virtual AGPR; or a word of the frame. */
  readonly first: number;
}

const agprsOf = ({ first }: Slot, { size }: Register): Register => ({
  kind: 'register',
  file: 'a',
  index: first,
  size,
});

/** A VGPR that nothing else shares. */
export function pin(func: MachineFunction): Register {
  const register = func.addRegister('v', 1);
  func.pinned.push(Object.assign(func.virtualOf(register.index), { isPinned: true, isVariable: true }));
  return register;
}

export class Spiller {
  /** The VGPRs whose lanes hold SGPRs. */
  readonly carriers: Register[] = [];
  readonly counts = { s: 0, v: 0 };
  private lanes = 0;
  private out: Inst[] = [];
  private origin: IrInstruction | undefined = undefined;

  constructor(
    private readonly func: MachineFunction,
    private spareAgprs: number,
  ) {}

  /** Gives false if they need scratch, and the function has none set up. */
  spill(failed: readonly Bundle[], bundles: Bundles): boolean {
    const slots = this.chooseSlots(failed);
    if (this.func.frame.bytes > 0 && !this.func.frame.isSetUp) return false;
    const slotOf = (operand: Operand): Slot | undefined => {
      const slot = isVirtual(operand) ? slots.get(bundles.of(operand.index)) : undefined;
      return slot && { store: slot.store, first: slot.first + bundles.offsetOf((operand as Register).index) };
    };
    for (const block of this.func.blocks) {
      this.out = [];
      for (const inst of block.insts) this.rewrite(inst, slotOf);
      block.insts = this.out;
    }
    return true;
  }

  /** Bundles that are never live together share their slots. */
  private chooseSlots(failed: readonly Bundle[]): Map<Bundle, Slot> {
    const { func } = this;
    const slots = new Map<Bundle, Slot>();
    const shared = { lanes: new Places(), scratch: new Places() };
    const starts = { lanes: this.lanes, scratch: Math.ceil(func.frame.bytes / 4) };
    for (const bundle of failed.toSorted((a, b) => b.frequency - a.frequency)) {
      const { file, columns } = bundle;
      if (file === 'v' && columns.length <= this.spareAgprs) {
        this.spareAgprs -= columns.length + 1;
        const { index } = func.addRegister('a', columns.length);
        func.virtualOf(index).isVariable = true;
        slots.set(bundle, { store: 'agprs', first: index });
        continue;
      }
      const store = file === 's' ? 'lanes' : 'scratch';
      const place = shared[store].firstFit(columns, 1, Number.POSITIVE_INFINITY);
      const end = starts[store] + place + columns.length;
      shared[store].takeAll(place, columns);
      slots.set(bundle, { store, first: starts[store] + place });
      this.counts[file === 's' ? 's' : 'v'] += columns.length;
      if (file === 's') this.lanes = Math.max(this.lanes, end);
      else func.frame.bytes = Math.max(func.frame.bytes, 4 * end);
    }
    while (this.carriers.length * func.isa.wavefrontSize < this.lanes) this.carriers.push(pin(func));
    return slots;
  }

  private rewrite(inst: Inst, slotOf: (operand: Operand) => Slot | undefined): void {
    const { operation, defs, uses } = inst;
    if (!defs.some(slotOf) && !uses.some(slotOf)) {
      this.out.push(inst);
      return;
    }
    const [written, read] = [defs.map(slotOf), uses.map(slotOf)];
    this.origin = inst.origin;
    if (operation === UNDEFINE || operation === KEEP) {
      // An AGPR that stands for a variable needs a start as much as the variable did.
      if (written[0]?.store === 'agprs')
        this.out.push(new Inst(UNDEFINE, [agprsOf(written[0], defs[0] as Register)], [], NO_MODIFIERS, inst.origin));
      return;
    }
    if (operation === COPY && this.rewriteCopy(defs[0] as Register, uses[0], written[0], read[0])) return;
    const temps = new Map<number, Register>();
    const tempFor = (operand: Register, slot: Slot | undefined): Register => {
      const key = 64 * operand.index + operand.size;
      let temp = temps.get(key);
      if (!temp) {
        temp = this.temp(operand.file as File, operand.size);
        temps.set(key, temp);
        if (slot) this.move(temp, slot, true);
      }
      return { ...operand, index: temp.index };
    };
    inst.uses = uses.map((use, i) => (read[i] ? tempFor(use as Register, read[i]) : use));
    inst.defs = defs.map((def, i) => (written[i] ? tempFor(def as Register, undefined) : def));
    this.out.push(inst);
    for (const [i, slot] of written.entries()) if (slot) this.move(inst.defs[i] as Register, slot, false);
  }

  /** A copy within one file needs no register in between. */
  private rewriteCopy(to: Register, from: Operand, written: Slot | undefined, read: Slot | undefined): boolean {
    if (written && read) return written.store === read.store && written.first === read.first;
    if (!isIn(to.file as File, from)) return false;
    this.move(written ? (from as Register) : to, (written ?? read) as Slot, !written);
    return true;
  }

  private move(register: Register, slot: Slot, isReload: boolean): void {
    if (slot.store === 'agprs') {
      const agprs = agprsOf(slot, register);
      this.copy(isReload ? register : agprs, isReload ? agprs : register);
      return;
    }
    for (let i = 0; i < register.size; i++) {
      if (slot.store === 'lanes') this.moveLane(part(register, i), slot.first + i, isReload);
      else this.moveScratch(part(register, i), 4 * (slot.first + i), isReload);
    }
  }

  private moveLane(sgpr: Register, place: number, isReload: boolean): void {
    const { wavefrontSize } = this.func.isa;
    const [carrier, lane] = [this.carriers[Math.floor(place / wavefrontSize)], wordConstant(place % wavefrontSize)];
    if (isReload) this.emit('v_readlane_b32', [sgpr], [carrier, lane]);
    else this.emit('v_writelane_b32', [carrier], [sgpr, lane]);
  }

  private moveScratch(register: Register, offset: number, isReload: boolean): void {
    const { frame } = this.func;
    const data = register.file === 'a' ? this.temp('v', 1) : register;
    const address = offset < NEAR_SCRATCH ? undefined : this.temp('v', 1);
    if (address) this.copy(address, wordConstant(offset));
    if (!isReload && data !== register) this.copy(data, register);
    const place = { address, stack: frame.base, offset: address ? 0 : offset };
    const { op, uses, modifiers } = scratchAccess(
      frame,
      isReload ? 'load_b32' : 'store_b32',
      isReload ? [] : [data],
      place,
    );
    this.emit(op, isReload ? [data] : [], uses, modifiers);
    if (isReload && data !== register) this.copy(register, data);
  }

  private temp(file: File, size: number): Register {
    const temp = this.func.addRegister(file, size);
    this.func.virtualOf(temp.index).isUnspillable = true;
    return temp;
  }

  private copy(to: Register, from: Operand): void {
    this.out.push(new Inst(COPY, [to], [from], NO_MODIFIERS, this.origin));
  }

  private emit(op: Op, defs: Operand[], uses: Operand[], modifiers = NO_MODIFIERS): void {
    this.out.push(new Inst(operationOf(op, this.func.isa), defs, uses, modifiers, this.origin));
  }
}
