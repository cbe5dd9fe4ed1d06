import { Char } from '../../../core/text/chars.js';
import type { BlockNode } from '../../build/body.js';
import type { Value } from '../../module.js';
import type { Type } from '../../types.js';
import type { ConstantParser } from '../constants.js';
import type { Context } from '../context.js';
import type { IrScanner } from '../tokens/scanner.js';
import type { TypeParser } from '../types.js';
import type { Locals } from './locals.js';

/** Parses the operands of one function's instructions. */
export class OperandParser {
  private readonly scanner: IrScanner;
  private readonly types: TypeParser;
  private readonly constants: ConstantParser;

  constructor(
    context: Context,
    readonly locals: Locals,
  ) {
    this.scanner = context.scanner;
    this.types = context.types;
    this.constants = context.constants;
  }

  value(type: Type): Value {
    return this.scanner.peek() === Char.Percent ? this.locals.use(type) : this.constants.constant(type);
  }

  typed(): Value {
    return this.value(this.types.type());
  }

  /** A comma, and then a type and a value. */
  next(): Value {
    this.scanner.expect(Char.Comma);
    return this.value(this.types.type());
  }

  /** `label %name` */
  label(): BlockNode {
    this.scanner.expectKeyword('label');
    return this.locals.useBlock();
  }

  /** Consumes a comma, unless it starts the instruction's attachments. */
  hasMore(): boolean {
    const { scanner } = this;
    if (scanner.peek() !== Char.Comma) return false;
    const comma = scanner.pos++;
    if (scanner.peek() !== Char.Bang) return true;
    scanner.pos = comma;
    return false;
  }
}
