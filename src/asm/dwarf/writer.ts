import type { Sink } from '../../core/bytes/sink.js';
import { SectionType } from '../../elf/constants.js';
import type { Evaluator } from '../../expr/evaluate.js';
import { binary, constant, type Expression } from '../../expr/expression.js';
import { Operator } from '../../expr/operators.js';
import { AsmSymbol } from '../../expr/symbol.js';
import { ADDRESS_SIZE, INSTRUCTION_SIZE, OFFSET_SIZE } from '../../object/dwarf.js';
import type { ObjectBuilder } from '../layout/builder.js';
import type { Section, SectionAttributes, Tail } from '../layout/section.js';
import { StatementError } from '../parse/reporter.js';

export const newLabel = (): AsmSymbol => new AsmSymbol('', true);

export const difference = (to: AsmSymbol, from: AsmSymbol): Expression =>
  binary(Operator.Subtract, to.reference(), from.reference());

/** A label at the end of a section that is complete. */
export function endOf(section: Section): AsmSymbol {
  const end = newLabel();
  section.place(end);
  return end;
}

/** The bytes that move a table's address on by a number of instruction-sized steps. */
type AdvanceEncoder = (steps: number) => readonly number[];

const stepsIn = (distance: number): number => Math.floor(distance / INSTRUCTION_SIZE);

/** An advance across code whose size waits for the layout. */
class LateAdvance implements Tail {
  private bytes: readonly number[] = [];

  constructor(
    private readonly distance: Expression,
    private readonly encode: AdvanceEncoder,
  ) {}

  measure(_address: number, evaluator: Evaluator): number {
    this.bytes = this.encode(stepsIn(Math.max(0, Number(evaluator.absolute(this.distance) ?? 0))));
    return this.bytes.length;
  }

  write(out: Sink, _size: number, evaluator: Evaluator): void {
    if ((evaluator.absolute(this.distance) ?? -1) < 0) {
      throw new StatementError('debug information must follow the order of the code in one section', undefined);
    }
    for (const byte of this.bytes) out.u8(byte);
  }
}

/** Appends DWARF's kinds of field to one section. */
export class DwarfWriter {
  readonly section: Section;
  readonly data: Sink;

  constructor(
    private readonly object: ObjectBuilder,
    name: string,
    attributes: Partial<SectionAttributes> = {},
  ) {
    this.section = object.getSection(name, { type: SectionType.Progbits, flags: 0, ...attributes });
    this.data = this.section.data;
  }

  bytes(bytes: readonly number[]): void {
    for (const byte of bytes) this.data.u8(byte);
  }

  /** A byte string and its terminator. */
  string(text: string): void {
    this.data.text(text);
    this.data.u8(0);
  }

  mark(): AsmSymbol {
    return endOf(this.section);
  }

  value(expression: Expression, size: number): void {
    this.object.within(this.section, () => this.object.value(expression, size));
  }

  address(label: AsmSymbol): void {
    this.value(label.reference(), ADDRESS_SIZE);
  }

  /** Where `label` is in its section of the linked file. */
  offset(label: AsmSymbol, addend = 0): void {
    this.value(addend ? binary(Operator.Add, label.reference(), constant(addend)) : label.reference(), OFFSET_SIZE);
  }

  align(alignment: number): void {
    this.object.within(this.section, () => this.object.align(alignment));
  }

  /** The length of what `body` writes, and then that. */
  counted(body: () => void): void {
    const [start, end] = [newLabel(), newLabel()];
    this.value(difference(end, start), OFFSET_SIZE);
    this.section.place(start);
    body();
    this.section.place(end);
  }

  advance(from: AsmSymbol, to: AsmSymbol, encode: AdvanceEncoder): void {
    const distance = this.object.fixedDistance(to, from);
    if (distance === undefined) this.section.addTail(new LateAdvance(difference(to, from), encode));
    else this.bytes(encode(stepsIn(distance)));
  }
}
