/** The relocations of an object, or the dynamic ones of a linked file, become expressions. */

import { readable } from '../../core/text/text.js';
import { RELOCATION_NAMES, RelocationType, SectionFlag, SectionType, SymbolType } from '../../elf/constants.js';
import type { ElfSection } from '../../elf/file.js';
import type { RelocationRecord } from '../../elf/records.js';
import { Fact } from '../code/line.js';
import { BRANCH_FIELD } from '../code/spelling.js';
import { hex, type Names, plus, spell } from '../write/names.js';
import { baseOf } from './data-address.js';
import type { Program } from './program.js';
import type { Reference, SectionOffset, SourceSection, SourceSymbol } from './section.js';

export interface Relocation extends SectionOffset {
  readonly type: RelocationType;
  readonly symbol: SourceSymbol | undefined;
  readonly addend: bigint;
  /** The field holds bits that the assembler would not put there. */
  readonly hasResidue: boolean;
}

interface Kind {
  readonly size: number;
  readonly specifier: string;
  readonly isPcRelative: boolean;
}

const kind = (size: number, specifier: string, isPcRelative: boolean): Kind => ({ size, specifier, isPcRelative });

export const RELOCATION_KINDS: Partial<Record<RelocationType, Kind>> = {
  [RelocationType.Abs32Lo]: kind(4, '@abs32@lo', false),
  [RelocationType.Abs32Hi]: kind(4, '@abs32@hi', false),
  [RelocationType.Abs32]: kind(4, '', false),
  [RelocationType.Abs64]: kind(8, '', false),
  [RelocationType.Relative64]: kind(8, '', false),
  [RelocationType.Rel16]: kind(BRANCH_FIELD.size, '', true),
  [RelocationType.Rel32]: kind(4, '', true),
  [RelocationType.Rel32Lo]: kind(4, '@rel32@lo', true),
  [RelocationType.Rel32Hi]: kind(4, '@rel32@hi', true),
  [RelocationType.Rel64]: kind(8, '@rel64', true),
  [RelocationType.GotPcRel]: kind(4, '@gotpcrel', true),
  [RelocationType.GotPcRel32Lo]: kind(4, '@gotpcrel32@lo', true),
  [RelocationType.GotPcRel32Hi]: kind(4, '@gotpcrel32@hi', true),
};

function storedAddend({ view }: SourceSection, offset: number, size: number): bigint {
  if (size === 8) return view.getBigInt64(offset, true);
  return BigInt(size === 4 ? view.getInt32(offset, true) : view.getInt16(offset, true) * 4 + 4);
}

function readRelocation(program: Program, table: ElfSection, record: RelocationRecord): Relocation[] {
  const { elf, linked, relocationSymbols } = program;
  const { type, symbolIndex } = record;
  const home = linked ? undefined : program.sectionOf(elf.linked(table, table.info));
  if (!linked && !home) return [];
  const place = home ? { section: home, offset: record.offset } : program.placeAt(record.offset);
  const size = RELOCATION_KINDS[type]?.size ?? 0;
  if (!place || place.offset + size > place.section.bytes.length) {
    return elf.failIn(table, `relocates ${hex(record.offset)}, where the file has no bytes`);
  }
  if (RELOCATION_NAMES[type] === undefined) elf.failIn(table, `has a relocation of the unknown type ${type}`);
  const symbol = relocationSymbols[symbolIndex];
  if (!symbol && symbolIndex !== 0) elf.failIn(table, `refers to symbol ${symbolIndex}, which a source cannot name`);
  const stored = size === 0 ? 0n : storedAddend(place.section, place.offset, size);
  const hasResidue = record.addend !== undefined && stored !== 0n;
  return [{ ...place, type, symbol, addend: BigInt(record.addend ?? stored), hasResidue }];
}

export function readRelocations(program: Program): Relocation[] {
  const { elf, linked } = program;
  return elf.sections
    .filter(({ type }) => type === SectionType.Rela || type === SectionType.Rel)
    .filter(({ flags }) => !linked || flags & SectionFlag.Alloc)
    .flatMap((table) => elf.relocations(table).flatMap((record) => readRelocation(program, table, record)));
}

/** Where a relocation leads, if it names no symbol of the source. `skew` is the part of the addend that is no offset. */
function placeOf(program: Program, { type, symbol, addend }: Relocation, skew: number): SectionOffset | undefined {
  if (type === RelocationType.Relative64) {
    const address = Number(addend);
    const loaded = program.sections.filter((section) => section.isLoaded);
    const section = loaded.findLast((each) => each.address <= address) ?? loaded[0];
    return program.placeAt(address) ?? { section, offset: address - section.address };
  }
  if (symbol?.entry.type !== SymbolType.Section || !symbol.section) return undefined;
  return { section: symbol.section, offset: Math.max(0, Math.min(symbol.section.size, Number(addend) - skew)) };
}

function referenceOf(type: RelocationType, base: string, rest: string, isAnchored: boolean): Reference {
  const { size, specifier, isPcRelative } = RELOCATION_KINDS[type] as Kind;
  const text = base + specifier + rest;
  if (specifier || isAnchored) return { size, asData: text, asOperand: text };
  // In an operand a bare symbol is relative to the field, and in data it is not.
  if (type === RelocationType.Rel16) return { size, asData: undefined, asOperand: rest === '' ? text : undefined };
  if (isPcRelative) return { size, asData: `${text}-.`, asOperand: text };
  return { size, asData: text, asOperand: size === 8 ? `${base}@abs64${rest}` : undefined };
}

/** Whether an expression in the field's place can stand for the relocation. */
function fitsExpression({ section, offset, type, symbol, addend, hasResidue }: Relocation): boolean {
  const size = RELOCATION_KINDS[type]?.size;
  if (!size || (!symbol && type !== RelocationType.Relative64)) return false;
  if (type === RelocationType.Rel16) {
    const isLabel = symbol?.section && (addend === 0n || symbol.entry.type === SymbolType.Section);
    return Boolean(isLabel && section.instructionAt(offset)?.is(Fact.Branches));
  }
  for (let at = offset - 7; at < offset + size; at++) {
    const other = section.references.get(at) ?? section.blocks.get(at);
    if (other && at + other.size > offset) return false;
  }
  return !hasResidue;
}

/** gfx1250 has the GOT's 32-bit distance in the low half of a 64-bit literal. */
const fillsWideLiteral = ({ section, offset, type }: Relocation): boolean =>
  type === RelocationType.GotPcRel &&
  section.instructionAt(offset - 4)?.size === 12 &&
  section.view.getInt32(offset + 4) === 0;

/** `anchor` is the offset from which the code counts a pc-relative field, where that is known. */
export function addRelocation(program: Program, names: Names, relocation: Relocation, anchor?: number): void {
  const { section, offset, type, symbol } = relocation;
  const fits = fitsExpression(program.linked ? { ...relocation, hasResidue: false } : relocation);
  if (program.linked && (!fits || relocation.hasResidue || symbol?.isFixed)) {
    const cause = `the linker will not make the same ${RELOCATION_NAMES[type]} at ${readable(section.name)}+${hex(offset)}`;
    if (!fits) {
      program.warnOfLoss(cause);
      return;
    }
    program.warnInexact(cause);
  }
  const from = fits && anchor !== undefined && RELOCATION_KINDS[type]?.isPcRelative ? anchor : offset;
  const skew = offset - from;
  const found = placeOf(program, relocation, skew);
  const place = found && baseOf(found);
  const target = place ?? symbol;
  if (target) section.dependencies.push({ offset, target });

  const { base, delta } = place ? names.of(place) : { base: symbol ? spell(symbol.name) : '0', delta: 0 };
  const spent = place ? place.section.address + place.offset - delta : 0;
  const rest = plus(relocation.addend - BigInt(spent + skew));
  if (fits) {
    const origin = skew === 0 ? '' : `-${names.anchor({ section, offset: from })}`;
    const reference = referenceOf(type, base, origin + rest, skew !== 0);
    section.references.set(offset, fillsWideLiteral(relocation) ? { ...reference, size: 8 } : reference);
  } else {
    section.relocations.push({ offset, text: `${RELOCATION_NAMES[type]}, ${base}${rest}` });
  }
}
