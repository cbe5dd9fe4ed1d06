import { Char, isWordPart } from '../../../core/text/chars.js';
import type { Scanner } from '../../../core/text/scanner.js';
import type { Expression } from '../../../expr/expression.js';
import { type Access, effects } from '../../../isa/effects/effects.js';
import { Code } from '../../../isa/registers.js';
import type { KernelAbi } from '../../../object/abi/kernel-abi.js';
import { formatRegisters, type Registers } from '../../../object/headers/preloaded-registers.js';
import type { EncodedInstruction } from '../../../syntax/statement-encoder.js';
import type { Assembler } from '../../assembler.js';
import type { Location } from '../../parse/source.js';

/** A name in the current statement. */
interface Use {
  readonly name: string;
  readonly registers: Registers;
  readonly at: number;
  readonly isFirstOperand: boolean;
}

/** Trap temporaries are left out: no kernel takes them for its own. */
const codesOf = ({ file, first, count }: Registers): number[] =>
  file === 'ttmp' ? [] : Array.from({ length: count }, (_, i) => (file === 'v' ? Code.Vgpr : 0) + first + i);

/**
 * Warns where an input is used by name after its register was written by number. An input's register differs from one
 * target to the next, so that is easily done, and the checker cannot see it: the code has only numbers.
 */
export class InputWatch {
  private readonly uses: Use[] = [];
  /** The codes of the inputs, less those that have had their warning. */
  private readonly watched: Set<number>;
  /** By code. It is forgotten at an instruction that does not fall through. */
  private readonly overwrittenAt = new Map<number, Location>();
  /** The first code of the destination, if that was written as a name. */
  private namedDestination = -1;

  constructor(
    private readonly assembler: Assembler,
    private readonly abi: KernelAbi,
  ) {
    this.watched = new Set(Object.values(abi.registers).flatMap(codesOf));
  }

  /** The name is the last scanned word. */
  noteUse(scanner: Scanner, registers: Registers): void {
    const { bytes, wordStart: at } = scanner;
    let before = at - 1;
    while (bytes[before] === Char.Space || bytes[before] === Char.Tab) before--;
    this.uses.push({ name: scanner.wordText(), registers, at, isFirstOperand: isWordPart(bytes[before]) });
  }

  instruction(encoded: EncodedInstruction<Expression>): void {
    const { accesses, flow } = effects(encoded.instruction(), encoded.machine);
    this.namedDestination = -1;
    if (this.uses.length > 0) this.checkUses(accesses);
    for (const access of accesses) if (access.mode !== 'read') this.noteWrite(access);
    if (flow === 'end' || flow === 'jump') this.overwrittenAt.clear();
  }

  private checkUses(accesses: readonly Access[]): void {
    const read = new Set(accesses.filter(({ mode }) => mode === 'read').map(({ code }) => code));
    // What a failed statement has left behind is not for this one.
    for (const use of this.uses.splice(0).filter(({ at }) => at >= this.assembler.input.statementStart)) {
      const codes = codesOf(use.registers);
      if (use.isFirstOperand) this.namedDestination = codes[0] ?? -1;
      const place = read.has(codes[0]) && codes.map((code) => this.overwrittenAt.get(code)).find(Boolean);
      if (place) this.warn(use, place);
    }
  }

  private noteWrite({ code: first, size }: Access): void {
    for (let code = first; code < first + size; code++) {
      if (!this.watched.has(code)) continue;
      if (first === this.namedDestination) this.overwrittenAt.delete(code);
      else if (!this.overwrittenAt.has(code)) this.overwrittenAt.set(code, this.assembler.input.locate());
    }
  }

  private warn({ name, registers, at }: Use, { source, offset }: Location): void {
    const free = registers.file === 'v' ? `v${this.abi.firstFreeVgpr}` : `s${this.abi.firstFreeSgpr}`;
    const file = source.file === this.assembler.input.source.file ? '' : ` of ${source.file}`;
    const cause = `${name} is ${formatRegisters(registers)}, which line ${source.lineOf(offset)}${file} has overwritten`;
    this.assembler.warn(`${cause}; the registers from ${free} on hold no input`, at);
    for (const code of codesOf(registers)) {
      this.watched.delete(code);
      this.overwrittenAt.delete(code);
    }
  }
}
