import { readable, utf8ByteString } from '../../core/text/text.js';
import { Binding, SectionIndex, SymbolType, Visibility } from '../../elf/constants.js';
import type { ElfSymbol } from '../../elf/file.js';
import type { SymbolRecord, Word64 } from '../../elf/records.js';
import { InputSection } from '../input/input-section.js';
import type { ObjectFile } from '../input/object-file.js';
import type { SymbolBase } from '../layout/chunk.js';
import { add64 } from '../word64.js';

export enum SymbolState {
  /** Only its name is known. */
  New,
  Undefined,
  /** An archive member that has not been taken defines it. */
  Lazy,
  /** Its value is the alignment that it needs. */
  Common,
  Defined,
}

/** Visibilities from the least to the most restrictive. */
const RESTRICTIVENESS = [Visibility.Default, Visibility.Protected, Visibility.Hidden, Visibility.Internal];

export class LinkSymbol {
  state = SymbolState.New;
  /** The file that defines it, or else the first that refers to it. */
  file: ObjectFile | undefined = undefined;
  binding = Binding.Global;
  type = SymbolType.NoType;
  visibility = Visibility.Default;
  /** Undefined for an absolute symbol. */
  place: SymbolBase | undefined = undefined;
  value: Word64 = 0;
  size: Word64 = 0;
  /** A block of LDS, which has no address until something outside the linker gives it one. */
  inLds = false;
  /** Whether an object that takes part has it as undefined, or the options require it. */
  referenced = false;
  /** Whether it belongs in the output's symbol tables, if its section stays. */
  listed = false;
  /** Whether a definition was dropped with its section. */
  discarded = false;
  /** Whether a version script has made its definition local. */
  localized = false;
  /** Whether the loader sees it. */
  dynamic = false;
  /** Whether the loader decides its address, so that the linker can't. */
  preemptible = false;
  dynamicIndex = 0;
  gotIndex = -1;

  /** `name` is a byte string. */
  constructor(readonly name: string) {}

  get defined(): boolean {
    return this.state === SymbolState.Defined;
  }

  get weak(): boolean {
    return this.binding === Binding.Weak;
  }

  /** Whether nothing outside the output can see it. */
  get local(): boolean {
    const { visibility } = this;
    if (this.localized && this.defined) return true;
    return this.binding === Binding.Local || visibility === Visibility.Hidden || visibility === Visibility.Internal;
  }

  get section(): InputSection | undefined {
    return this.place instanceof InputSection ? this.place : undefined;
  }

  /** Whether the output has what it stands for. */
  get live(): boolean {
    return this.section?.keeps(Number(this.value)) ?? true;
  }

  get displayName(): string {
    return readable(this.name || (this.section?.name ?? ''));
  }

  /** Takes the attributes of an object's entry. */
  assign(state: SymbolState, file: ObjectFile, entry: ElfSymbol, place?: SymbolBase): void {
    const hasValue = state !== SymbolState.Undefined;
    this.state = state;
    this.file = file;
    this.binding = entry.binding;
    this.type = entry.type;
    this.place = place;
    this.value = hasValue ? entry.value : 0;
    this.size = hasValue ? entry.size : 0;
    this.inLds = entry.sectionIndex === SectionIndex.AmdgpuLds;
  }

  restrictVisibility(visibility: Visibility): void {
    if (RESTRICTIVENESS.indexOf(visibility) > RESTRICTIVENESS.indexOf(this.visibility)) this.visibility = visibility;
  }

  /**
   * The offset in `place` that a reference means. A section symbol's addend chooses the piece of a merged
   * section, where a named symbol's addend is a distance from the symbol in the output.
   */
  referencedOffset(addend: Word64): number {
    return Number(this.value) + (this.type === SymbolType.Section ? Number(addend) : 0);
  }

  /** S + A. */
  address(addend: Word64 = 0): Word64 {
    const { place, value } = this;
    if (!place) return add64(value, addend);
    if (!this.section?.pieces) return add64(add64(place.addressOf(0), value), addend);
    return add64(place.addressOf(this.referencedOffset(addend)), this.type === SymbolType.Section ? 0 : addend);
  }

  record(nameOffset: number): SymbolRecord {
    const special = this.inLds ? SectionIndex.AmdgpuLds : this.defined ? SectionIndex.Abs : SectionIndex.Undef;
    return {
      nameOffset,
      binding: this.local ? Binding.Local : this.binding,
      type: this.type,
      other: this.visibility,
      sectionIndex: this.place?.outputIndex ?? special,
      value: this.address(),
      size: this.size,
    };
  }
}

/** The global symbols. Their order, that of first mention, is the order of the output's tables. */
export class SymbolTable {
  readonly all: LinkSymbol[] = [];
  private readonly byName = new Map<string, LinkSymbol>();

  find(name: string): LinkSymbol | undefined {
    return this.byName.get(name);
  }

  intern(name: string): LinkSymbol {
    let symbol = this.byName.get(name);
    if (!symbol) {
      symbol = new LinkSymbol(name);
      this.byName.set(name, symbol);
      this.all.push(symbol);
    }
    return symbol;
  }
}

/** A name from the options as objects spell it. */
export const symbolName = utf8ByteString;
