/** Evaluates the scalar arithmetic by which code makes an address from the program counter. */
import { branchOffset } from '../isa/effects/effects.js';
import type { Constant, Operand } from '../isa/instruction.js';
import type { InstructionSet } from '../isa/instruction-set.js';
import { endOf, Flag, firstOf } from '../isa/summary/access.js';
import type { Kind, Summary } from '../isa/summary/summary.js';

/** A value that is known. A 64-bit one is kept whole with the low register of its pair. */
export interface Term {
  readonly value: number;
  /** Whether it is derived from the program counter. Otherwise it is a plain number. */
  readonly isAddress: boolean;
  /** If a plain number comes from one literal, as `sign * literal + bias`, this is the address of that literal. */
  readonly field: number | undefined;
  /** The size of the literal in bytes. */
  readonly size: number;
  readonly sign: 1 | -1;
  readonly bias: number;
}

/** An instruction with its size in bytes. */
export interface Sized extends Summary {
  readonly size: number;
}

/** The values that the linker and the loader will fill in. `Image` implements this. */
export interface Relocations {
  /** By the address of a field, its value, or NaN if that is not known. */
  readonly distances: ReadonlyMap<number, number>;
  /** By address, the pointer that is stored there. */
  readonly pointers: ReadonlyMap<number, number>;
}

/** The addresses that registers hold at some point, by their codes. */
export type SavedAddresses = readonly (readonly [code: number, address: Term])[];

const NO_RELOCATIONS: Relocations = { distances: new Map(), pointers: new Map() };

const plain = (value: number, isAddress = false): Term => ({
  value,
  isAddress,
  field: undefined,
  size: 0,
  sign: 1,
  bias: 0,
});

const negated = ({ value, field, size, sign, bias }: Term): Term => ({
  value: -value,
  isAddress: false,
  field,
  size,
  sign: sign > 0 ? -1 : 1,
  bias: -bias,
});

function sum(a: Term, b: Term): Term {
  const value = a.value + b.value;
  if (a.isAddress || b.isAddress) return plain(value, true);
  if ((a.field === undefined) === (b.field === undefined)) return plain(value);
  const [{ field, size, sign, bias }, added] = a.field === undefined ? [b, a] : [a, b];
  return { value, isAddress: false, field, size, sign, bias: bias + added.value };
}

/** Whether it adds or subtracts SCC too. */
export const takesCarry = ({ definition }: Kind): boolean => definition.implicitReads.includes('scc');

/** Follows the scalar registers along one path. Each method takes an instruction and its address. */
export class AddressEvaluator {
  private readonly registers = new Map<number, Term>();
  /** Undefined once an address has changed. */
  private saved: SavedAddresses | undefined = [];

  constructor(
    private readonly isa: InstructionSet,
    private readonly relocations = NO_RELOCATIONS,
  ) {}

  /** Plain numbers are left out, since they often differ between the paths that meet. */
  save(): SavedAddresses {
    this.saved ??= [...this.registers].filter(([, term]) => term.isAddress);
    return this.saved;
  }

  restore(saved: SavedAddresses): void {
    if (this.registers.size > 0) this.registers.clear();
    for (const [code, address] of saved) this.registers.set(code, address);
    this.saved = saved;
  }

  /** Runs an instruction, and returns its result if that is known. */
  step(next: Sized, at: number): Term | undefined {
    const { kind, accesses } = next;
    const result =
      kind.unit === 'salu' ? this.compute(next, at) : kind.unit === 'smem' ? this.load(next, at) : undefined;
    for (let i = 0; i < accesses.length && this.registers.size > 0; i++) {
      const access = accesses[i];
      if (!(access & Flag.Write && access & Flag.Scalar)) continue;
      for (let code = firstOf(access); code < endOf(access); code++) this.forget(code);
    }
    if (!result || Number.isNaN(result.value)) return undefined;
    const code = this.codeOf(next.instruction.defs[0]);
    if (code !== undefined) this.registers.set(code, result);
    if (result.isAddress) this.saved = undefined;
    return result;
  }

  /** Where a branch, a jump or a call goes, or NaN. Ask before the instruction is run. */
  destination(next: Sized, at: number): number {
    const { instruction, kind, size } = next;
    const words = branchOffset(instruction, this.isa);
    if (words !== undefined) return at + (this.relocations.distances.get(at) ?? size + 4 * words);
    const term = this.source(next, at, instruction.uses.length - 1);
    if (kind.tags.has('add')) return at + size + (term?.value ?? Number.NaN);
    return term?.isAddress ? term.value : Number.NaN;
  }

  source(next: Sized, at: number, index: number): Term | undefined {
    const operand = next.instruction.uses[index];
    return operand?.kind === 'constant' ? this.constant(operand, at + next.size) : this.held(operand);
  }

  /** What an addition or a subtraction adds to the register with this code, leaving out any carry. */
  addedTo(next: Sized, at: number, code: number): Term | undefined {
    const { tags } = next.kind;
    const index = next.instruction.uses.findIndex((operand) => this.codeOf(operand) === code);
    const other = index < 0 ? undefined : this.source(next, at, 1 - index);
    if (!other || tags.has('add')) return other;
    return tags.has('subtract') && index === 0 ? negated(other) : undefined;
  }

  private compute(next: Sized, at: number): Term | undefined {
    const { tags } = next.kind;
    if (tags.has('pc')) return plain(at + next.size, true);
    if (tags.has('move')) return this.source(next, at, 0);
    if (tags.has('add') || tags.has('subtract')) {
      const first = this.source(next, at, 0);
      const second = first && this.source(next, at, 1);
      if (!first || !second) return undefined;
      // A long jump adds SCC into bit 0 of its address, and clears that bit again. Neither is followed here.
      if (takesCarry(next.kind) && !first.isAddress && !second.isAddress) return undefined;
      return sum(first, tags.has('add') ? second : negated(second));
    }
    if (tags.has('clears-bit')) {
      const old = this.held(next.instruction.defs[0]);
      return old?.isAddress && this.source(next, at, 0)?.value === 0 ? old : undefined;
    }
    const term = tags.has('magnitude') ? this.source(next, at, 0) : undefined;
    return term && term.value < 0 ? negated(term) : term;
  }

  /** A pointer from the global offset table. */
  private load(next: Sized, at: number): Term | undefined {
    const { pointers } = this.relocations;
    if (pointers.size === 0 || this.save().length === 0) return undefined;
    const { defs, uses, modifiers } = next.instruction;
    const [base, offset] = [this.source(next, at, 0), uses[1]];
    const isPlain = defs.length === 1 && offset?.kind === 'constant' && offset.value === 0 && !modifiers.offset;
    const pointer = isPlain && base?.isAddress ? pointers.get(base.value) : undefined;
    return pointer === undefined ? undefined : plain(pointer, true);
  }

  /** A literal ends its instruction. */
  private constant({ value, high, literal }: Constant, end: number): Term {
    const whole = high === undefined ? value | 0 : (high | 0) * 2 ** 32 + (value >>> 0);
    if (!literal) return plain(whole);
    const size = literal / 8;
    const field = end - size;
    return { value: this.relocations.distances.get(field) ?? whole, isAddress: false, field, size, sign: 1, bias: 0 };
  }

  private codeOf(operand: Operand | undefined): number | undefined {
    return operand?.kind === 'register' && operand.file !== 'null' ? this.isa.registers.encode(operand) : undefined;
  }

  private held(operand: Operand | undefined): Term | undefined {
    const code = this.registers.size > 0 ? this.codeOf(operand) : undefined;
    return code === undefined ? undefined : this.registers.get(code);
  }

  private forget(code: number): void {
    if (this.registers.get(code)?.isAddress) this.saved = undefined;
    this.registers.delete(code);
  }
}
