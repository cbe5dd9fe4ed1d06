import { InstructionSet } from '../isa/instruction-set.js';
import { type Row, readRows } from '../isa/table.js';
import type { Subtarget } from '../target/target.js';

/** How a form writes its 16-bit operands: as halves, such as `v0.l`, or as whole registers. */
export type HalfSyntax = 'halves' | 'whole';

/** The instruction set of a subtarget, with what every form needs of it. */
export class Machine extends InstructionSet {
  /** Those that the assembler takes. The first is the one that prints. */
  readonly halfSyntaxes: readonly HalfSyntax[];
  private readonly symbolTables = new Map<string, Row[]>();

  constructor({ processor, wavefrontSize, true16 }: Subtarget) {
    super(processor, wavefrontSize);
    if (true16 === 'fake' || !this.has('true16')) this.halfSyntaxes = ['whole'];
    else if (true16 === 'real' || this.has('true16-by-default')) this.halfSyntaxes = ['halves', 'whole'];
    else this.halfSyntaxes = true16 === 'either' ? ['whole', 'halves'] : ['whole'];
  }

  /** This processor's rows of a table in isa/symbols.ts. */
  symbols(table: string): readonly Row[] {
    let rows = this.symbolTables.get(table);
    if (!rows) {
      rows = readRows(table, this.processor);
      this.symbolTables.set(table, rows);
    }
    return rows;
  }
}
