import type { Feature } from '../target/features.js';
import type { Processor } from '../target/processors.js';
import { aliasesOf, allAliases } from './aliases.js';
import { Formats } from './formats/format.js';
import type { Op } from './instruction.js';
import * as buffer from './instructions/buffer.js';
import * as compare from './instructions/compare.js';
import * as dataShare from './instructions/data-share.js';
import * as dual from './instructions/dual.js';
import * as flat from './instructions/flat.js';
import * as graphics from './instructions/graphics.js';
import * as image from './instructions/image.js';
import * as matrix from './instructions/matrix.js';
import * as packed from './instructions/packed.js';
import * as scalar from './instructions/scalar.js';
import * as scalarMemory from './instructions/scalar-memory.js';
import * as short from './instructions/vop1-vop2.js';
import * as vop3 from './instructions/vop3.js';
import { RegisterFile } from './registers.js';
import { parseSignature, type Signature } from './signature.js';
import { allNames, expandNames, mayList, type Row, readRows } from './table.js';

/** In the order in which a name is looked for: the commonest first, since a table is read when it is first searched. */
const TABLES = {
  ...scalar,
  ...short,
  ...vop3,
  ...scalarMemory,
  ...compare,
  ...flat,
  ...dataShare,
  ...buffer,
  ...packed,
  ...matrix,
  ...dual,
  ...image,
  ...graphics,
};

/** The table that lists an instruction, which is also the name of its usual format. */
export type Encoding = keyof typeof TABLES;
export const ENCODINGS = Object.keys(TABLES) as Encoding[];

/** The tables that hold the operations with the commonest first words, so that a search need not read the others. */
const TABLES_BY_PREFIX = new Map<string, readonly Encoding[]>([
  ['s_', Object.keys({ ...scalar, ...scalarMemory }) as Encoding[]],
  ['v_', Object.keys({ ...short, ...vop3, ...compare, ...packed, ...matrix, ...dual, ...graphics }) as Encoding[]],
  ['ds_', ['DS', 'LDSDIR']],
  ['global_', ['GLOBAL']],
  ['buffer_', ['MUBUF']],
]);

const tablesFor = (op: Op): readonly Encoding[] => TABLES_BY_PREFIX.get(op.slice(0, op.indexOf('_') + 1)) ?? ENCODINGS;

/** More than there are operations. A caller may ask for any name, so the cache of misses needs a bound. */
const MOST_CACHED_OPS = 8192;

let mnemonics: Set<string> | undefined;

/** Whether any processor may have an instruction of this name. */
export function isMnemonic(name: string): boolean {
  mnemonics ??= new Set([...Object.values(TABLES).flatMap(allNames), ...allAliases()]);
  return mnemonics.has(name);
}

/** A row names its operation with `op=`, unless the mnemonic is that name already. */
function opOf({ name, ordinal, rest }: Row): Op {
  const at = rest.indexOf(' op=');
  return at < 0 ? name : expandNames(rest.slice(at + 4).split(' ', 1)[0])[ordinal];
}

/** One row of the tables: an operation as one processor names and encodes it. */
export interface Definition extends Signature {
  readonly name: string;
  readonly op: Op;
  readonly encoding: Encoding;
  readonly opcode: number;
}

/** The instructions, formats and registers of one processor. Nothing is parsed until it is asked for. */
export class InstructionSet {
  readonly formats: Formats;
  readonly registers: RegisterFile;
  private readonly tables = new Map<Encoding, Map<string, Row>>();
  private readonly opcodes = new Map<Encoding, Map<number, Row[]>>();
  private readonly definitions = new Map<Row, Definition>();
  private readonly ops = new Map<Encoding, Map<Op, Row[]>>();
  /** Null for an operation that this processor lacks. */
  private readonly usualRows = new Map<Op, Definition | null>();
  private aliases: Map<string, string> | undefined;

  constructor(
    readonly processor: Processor,
    readonly wavefrontSize: 32 | 64,
  ) {
    this.formats = new Formats(processor);
    this.registers = new RegisterFile(processor);
  }

  has(feature: Feature): boolean {
    return this.processor.features.has(feature);
  }

  /** Finds an instruction by its name or by an alias. */
  find(name: string): Definition | undefined {
    const definition = this.findOwn(name);
    if (definition) return definition;
    this.aliases ??= new Map(aliasesOf(this.processor));
    const own = this.aliases.get(name);
    return own === undefined ? undefined : this.findOwn(own);
  }

  /**
   * The instructions whose first word has this opcode. A scaled matrix product starts with the opcode of the
   * instruction that loads its scales.
   */
  withOpcode(encoding: Encoding, opcode: number): Definition[] {
    const byOpcode = this.opcodes.get(encoding) ?? this.indexOpcodes(encoding);
    return (byOpcode.get(opcode) ?? []).map((row) => this.definition(encoding, row));
  }

  /**
   * The rows of an operation, in one table or in all. There may be several, such as its own and its half of a
   * dual-issue instruction.
   */
  withOp(op: Op, encoding?: Encoding): readonly Definition[] {
    if (!encoding) return ENCODINGS.flatMap((each) => this.withOp(op, each));
    const byOp = this.ops.get(encoding) ?? this.indexOps(encoding);
    return (byOp.get(op) ?? []).map((row) => this.definition(encoding, row));
  }

  /** The usual row of an operation. It reads no more tables than it must. */
  findOp(op: Op): Definition | undefined {
    const known = this.usualRows.get(op);
    if (known !== undefined) return known ?? undefined;
    for (const encoding of tablesFor(op)) {
      const [definition] = this.withOp(op, encoding);
      if (!definition) continue;
      this.usualRows.set(op, definition);
      return definition;
    }
    if (this.usualRows.size < MOST_CACHED_OPS) this.usualRows.set(op, null);
    return undefined;
  }

  /** The usual row of an operation that this processor is known to have. */
  definitionOf(op: Op): Definition {
    const definition = this.findOp(op);
    if (!definition) throw new Error(`${this.processor.name} has no operation ${op}`);
    return definition;
  }

  names(encoding: Encoding): string[] {
    return [...this.table(encoding).keys()];
  }

  private indexOps(encoding: Encoding): Map<Op, Row[]> {
    const byOp = new Map<Op, Row[]>();
    for (const row of this.table(encoding).values()) {
      const op = opOf(row);
      byOp.set(op, byOp.get(op)?.concat(row) ?? [row]);
    }
    this.ops.set(encoding, byOp);
    return byOp;
  }

  private indexOpcodes(encoding: Encoding): Map<number, Row[]> {
    const byOpcode = new Map<number, Row[]>();
    for (const row of this.table(encoding).values()) {
      const isScaled = row.rest.includes('scaled=');
      const first = isScaled ? Number(this.definition(encoding, row).traits.get('scaled')) : row.code;
      byOpcode.set(first, byOpcode.get(first)?.concat(row) ?? [row]);
    }
    this.opcodes.set(encoding, byOpcode);
    return byOpcode;
  }

  private findOwn(name: string): Definition | undefined {
    for (const encoding of ENCODINGS) {
      if (!this.tables.has(encoding) && !mayList(TABLES[encoding], name)) continue;
      const row = this.table(encoding).get(name);
      if (row) return this.definition(encoding, row);
    }
    return undefined;
  }

  private table(encoding: Encoding): Map<string, Row> {
    let table = this.tables.get(encoding);
    if (!table) {
      table = new Map();
      for (const row of readRows(TABLES[encoding], this.processor)) table.set(row.name, row);
      this.tables.set(encoding, table);
    }
    return table;
  }

  private definition(encoding: Encoding, row: Row): Definition {
    let definition = this.definitions.get(row);
    if (!definition) {
      const signature = parseSignature(row.rest, this.wavefrontSize);
      definition = { name: row.name, op: opOf(row), encoding, opcode: row.code, ...signature };
      this.definitions.set(row, definition);
    }
    return definition;
  }
}

/** Memoizes a function of an instruction set and an operation. */
export function perOp<T extends object>(
  compute: (definition: Definition, isa: InstructionSet) => T,
): (op: Op, isa: InstructionSet) => T {
  const bySet = new WeakMap<InstructionSet, Map<Op, T>>();
  let lastSet: InstructionSet | undefined;
  let lastFacts = new Map<Op, T>();
  return (op, isa) => {
    if (isa !== lastSet) {
      lastSet = isa;
      lastFacts = bySet.get(isa) ?? new Map();
      bySet.set(isa, lastFacts);
    }
    const known = lastFacts;
    let fact = known.get(op);
    if (fact === undefined) {
      fact = compute(isa.definitionOf(op), isa);
      known.set(op, fact);
    }
    return fact;
  };
}
