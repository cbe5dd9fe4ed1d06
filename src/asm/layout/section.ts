import { Sink } from '../../core/bytes/sink.js';
import { SectionFlag, SectionType, SymbolType } from '../../elf/constants.js';
import type { Evaluator } from '../../expr/evaluate.js';
import type { Expression } from '../../expr/expression.js';
import { AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import type { Location } from '../parse/source.js';
import { LabelBranches } from './label-branches.js';

export interface SectionAttributes {
  readonly type: SectionType;
  readonly flags: number;
  readonly entrySize?: number;
  readonly group?: { readonly signature: AsmSymbol; readonly comdat: boolean };
  /** For SHF_LINK_ORDER. */
  readonly linkedTo?: AsmSymbol;
  /** Tells apart sections of one name. */
  readonly unique?: number;
}

/** The end of a fragment, whose size depends on the layout: padding, a LEB128, or a branch that may grow. */
export interface Tail {
  readonly location?: Location;
  /** The size at `address`, given the present guess at every label. It is asked until no size changes. */
  measure(address: number, evaluator: Evaluator): number;
  /** Grows for good if the settled addresses call for it, and says whether it did. */
  relax?(evaluator: Evaluator): boolean;
  /** Appends the `size` bytes last measured. Throws a `StatementError` if it has no valid contents. */
  write(out: Sink, size: number, evaluator: Evaluator): void;
}

/** A run of a section's fixed bytes, and the tail that ends it. */
export class Fragment {
  tail: Tail | undefined = undefined;
  tailSize = 0;
  /** The size of all the tails before it: a fixed byte's address is its offset plus this. */
  shift = 0;

  constructor(readonly start: number) {}
}

/** A field that waits for the layout, or for the linker. */
export interface Fixup {
  /** `literal` is an instruction's constant. */
  readonly kind: 'data' | 'literal' | 'branch';
  readonly size: number;
  readonly fragment: number;
  readonly offset: number;
  expression: Expression;
  readonly location: Location | undefined;
}

/** All of a section's fixed bytes lie in one buffer, so a label is an offset and emitting is appending. */
export class Section {
  readonly data = new Sink();
  readonly fragments = [new Fragment(0)];
  readonly fixups: Fixup[] = [];
  readonly branches: LabelBranches = new LabelBranches(this);
  /** Its STT_SECTION symbol, a label at its start. */
  symbol: AsmSymbol;
  alignment = 1;
  /** The finished bytes, once the object is written. */
  contents: Uint8Array | undefined = undefined;

  constructor(
    readonly id: number,
    readonly name: string,
    readonly attributes: SectionAttributes,
  ) {
    this.symbol = new AsmSymbol(name, false);
    this.symbol.type = SymbolType.Section;
    this.place(this.symbol);
  }

  get isCode(): boolean {
    return (this.attributes.flags & SectionFlag.ExecInstr) !== 0;
  }

  get isNobits(): boolean {
    return this.attributes.type === SectionType.Nobits;
  }

  /** After layout. */
  get size(): number {
    return this.data.length + this.fragments[this.fragments.length - 1].shift;
  }

  /** Makes `symbol` a label at the current end. */
  place(symbol: AsmSymbol): void {
    symbol.kind = SymbolKind.Label;
    symbol.section = this.id;
    symbol.fragment = this.fragments.length - 1;
    symbol.offset = this.data.length;
  }

  /** For a field that starts `ahead` bytes past the current end. */
  addFixup(kind: Fixup['kind'], size: number, expression: Expression, location?: Location, ahead = 0): Fixup {
    const fragment = this.fragments.length - 1;
    const fixup = { kind, size, fragment, offset: this.data.length + ahead, expression, location };
    this.fixups.push(fixup);
    return fixup;
  }

  addTail(tail: Tail): void {
    this.fragments[this.fragments.length - 1].tail = tail;
    this.fragments.push(new Fragment(this.data.length));
  }

  /** After layout. */
  addressOf({ fragment, offset }: { readonly fragment: number; readonly offset: number }): number {
    return offset + this.fragments[fragment].shift;
  }
}
