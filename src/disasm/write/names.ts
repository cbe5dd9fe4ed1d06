/** How the source spells symbols, places and numbers. */
import { SymbolType } from '../../elf/constants.js';
import { formatName } from '../../expr/print.js';
import type { Program } from '../read/program.js';
import { lastAtOrBefore, type SectionOffset, type SourceSymbol } from '../read/section.js';

/** Names that an operand would take for a number, a register or a modifier. */
const MISLEADING =
  /^(\.?\d|\$|([sva]|acc|ttmp)\d*(\.[lh])?$|(src_|vcc|exec|flat_scratch|xnack_mask|t[bm]a|shared_|private_|pops_|lds_direct)|(m0|scc|null|pc|off|neg|abs|sext|lit|lit64)$)/;

export const spell = (name: string): string =>
  MISLEADING.test(name) && formatName(name) === name ? `"${name}"` : formatName(name);

/** A term to append to an expression. */
export const plus = (value: number | bigint): string => (value > 0 ? `+${value}` : value < 0 ? String(value) : '');

export const hex = (value: number | bigint): string => `0x${value.toString(16)}`;

const BYTE_DIGITS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** `toString(16)` takes several times as long, and there is a label for every few branches. */
function labelDigits(value: number): string {
  if (value < 0) return `m${labelDigits(-value)}`;
  if (value < 16) return BYTE_DIGITS[value][1];
  return value < 256 ? BYTE_DIGITS[value] : labelDigits(Math.floor(value / 256)) + BYTE_DIGITS[value % 256];
}

const isFixed = (symbol: SourceSymbol): boolean => symbol.isFixed;
const isPlainLocal = ({ isLocal, entry }: SourceSymbol): boolean =>
  isLocal && entry.type !== SymbolType.AmdgpuHsaKernel;

/** A symbol or a label, and a distance from it. */
export interface Name {
  readonly base: string;
  readonly delta: number;
}

export class Names {
  constructor(private readonly program: Program) {}

  /** By a symbol where one suits. Within code only a label of the very place follows an edit. */
  of(place: SectionOffset, suits = isFixed): Name {
    const { section, offset } = place;
    const { symbols } = section;
    const last = lastAtOrBefore(symbols, offset);
    for (let index = last; index >= 0 && symbols[index].offset === symbols[last].offset; index--) {
      const symbol = symbols[index];
      const delta = offset - symbol.offset;
      if ((delta === 0 || (!section.isCode && delta < symbol.size)) && suits(symbol)) {
        return { base: spell(symbol.name), delta };
      }
    }
    return { base: this.label(place), delta: 0 };
  }

  /** A name whose distance from others in its section the assembler works out, with no relocation. */
  local(place: SectionOffset): string {
    const { base, delta } = this.of(place, isPlainLocal);
    return base + plus(delta);
  }

  anchor(place: SectionOffset): string {
    return this.intern(place.section.anchors, '.Lpc_', place);
  }

  private label(place: SectionOffset): string {
    return this.intern(place.section.labels, '.L_', place);
  }

  /** In a linked file a label has its address, which other tools show too. */
  private intern(labels: Map<number, string>, stem: string, { section, offset }: SectionOffset): string {
    let name = labels.get(offset);
    if (name === undefined) {
      const hasAddress = this.program.linked && section.isLoaded && offset >= 0 && offset < section.size;
      const digits = labelDigits(hasAddress ? section.address + offset : offset);
      name = this.program.unique(stem + (hasAddress ? digits : `${section.header.index}_${digits}`));
      labels.set(offset, name);
    }
    return name;
  }
}
