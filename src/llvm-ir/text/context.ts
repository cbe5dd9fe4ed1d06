import { TypeTable } from '../build/type-table.js';
import { AttributeParser } from './attributes.js';
import { ConstantParser } from './constants.js';
import { GlobalNames } from './global-names.js';
import { MetadataParser } from './metadata.js';
import type { IrScanner } from './tokens/scanner.js';
import { TypeParser } from './types.js';

/** The parsers and tables of one module, which outlive its first pass so that bodies can be parsed later. */
export class Context {
  readonly table = new TypeTable();
  readonly types: TypeParser;
  readonly globals: GlobalNames;
  readonly constants: ConstantParser;
  readonly attributes: AttributeParser;
  readonly metadata: MetadataParser;

  constructor(readonly scanner: IrScanner) {
    this.types = new TypeParser(scanner, this.table);
    this.globals = new GlobalNames(scanner);
    this.constants = new ConstantParser(scanner, this.table, this.types, this.globals);
    this.attributes = new AttributeParser(scanner, this.types, this.constants);
    this.metadata = new MetadataParser(scanner, this.types, this.constants);
  }
}
