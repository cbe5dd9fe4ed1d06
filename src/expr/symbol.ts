import { constant, type Expression, type SymbolReference } from './expression.js';
import { Int64 } from './int64.js';

export enum SymbolKind {
  Undefined,
  /** A place: `section`, `fragment` and `offset`. */
  Label,
  /** Assigned a number: `lo` and `hi`. */
  Constant,
  /** Assigned an `expression` that had no value at the time. */
  Variable,
  /** Storage that the linker allocates, of `size` bytes at `commonAlignment`. */
  Common,
}

export const TEMPORARY_PREFIX = '.L';

/** A name in an assembly source. */
export class AsmSymbol extends Int64 {
  kind = SymbolKind.Undefined;
  /** The section's ID. For a common symbol, the reserved ELF section index. */
  section = 0;
  fragment = 0;
  /** Into the section's fixed bytes. */
  offset = 0;
  expression: Expression | undefined = undefined;
  commonAlignment = 0;
  /** Whether `.set` may assign it again. */
  redefinable = false;
  /** Predefined only in case the source reads it: `.ifdef` does not see it until the source assigns it. */
  provisional = false;

  /** The ELF attributes. An undefined binding follows from how the symbol is used. */
  binding: number | undefined = undefined;
  type = 0;
  visibility = 0;
  size: Expression | undefined = undefined;
  /** Its rank in the object's symbol table, or 0 while nothing has called for an entry. */
  order = 0;
  /** Its index there, once the table is made. */
  entryIndex = 0;
  usedInRelocation = false;

  private sharedReference: SymbolReference | undefined = undefined;

  /** `name` is a byte string. A temporary symbol is left out of the object unless a relocation needs it. */
  constructor(
    readonly name: string,
    public temporary = name.startsWith(TEMPORARY_PREFIX),
  ) {
    super();
  }

  /** The symbol as an expression. It keeps the present value even if the symbol is assigned again. */
  reference(): SymbolReference {
    this.sharedReference ??= { kind: 'symbol', symbol: this };
    return this.sharedReference;
  }

  /** What was assigned to it. */
  assigned(): Expression | undefined {
    return this.kind === SymbolKind.Constant ? constant(this.toBigInt()) : this.expression;
  }

  assignConstant(lo: number, hi: number): void {
    this.detachReferences();
    this.kind = SymbolKind.Constant;
    this.expression = undefined;
    this.set(lo, hi);
  }

  assign(expression: Expression): void {
    this.detachReferences();
    if (expression.kind === 'constant') this.setBigInt(expression.value);
    this.kind = expression.kind === 'constant' ? SymbolKind.Constant : SymbolKind.Variable;
    this.expression = expression.kind === 'constant' ? undefined : expression;
  }

  /** Leaves earlier uses with the old value. Uses before the first assignment get that first value. */
  detachReferences(): void {
    if (this.sharedReference === undefined || this.kind === SymbolKind.Undefined) return;
    this.sharedReference.symbol = Object.assign(new AsmSymbol(this.name), this, {
      temporary: true,
      binding: undefined,
      order: 0,
    });
    this.sharedReference = undefined;
  }
}
