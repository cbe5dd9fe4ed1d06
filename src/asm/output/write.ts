import { leb128 } from '../../core/bytes/leb128.js';
import { readable } from '../../core/text/text.js';
import { Binding, OsAbi, SectionFlag } from '../../elf/constants.js';
import { type ObjectGroup, type ObjectSection, writeObject } from '../../elf/write-object.js';
import { type AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import { elfIdentity } from '../../target/elf-identity.js';
import type { Assembler } from '../assembler.js';
import type { ObjectBuilder } from '../layout/builder.js';
import { FixupResolver } from '../layout/fixups.js';
import { Layout } from '../layout/layout.js';
import type { Section } from '../layout/section.js';
import { SymbolEntries } from './symbol-entries.js';

/** The symbols of `.llvm_addrsig`. A temporary one is stood for by its section. */
function significantSymbols({ addressSignificant, sections }: ObjectBuilder): AsmSymbol[] {
  return addressSignificant
    .filter((symbol) => symbol.order !== 0)
    .map((symbol) => (symbol.temporary && symbol.kind === SymbolKind.Label ? sections[symbol.section].symbol : symbol));
}

function describeSection(section: Section, bytes: Uint8Array, groups: Map<AsmSymbol, ObjectGroup>): ObjectSection {
  const { type, flags, entrySize = 0, group: given } = section.attributes;
  if (given && !groups.has(given.signature)) groups.set(given.signature, { signature: 0, comdat: given.comdat });
  const group = given && groups.get(given.signature);
  return { name: section.name, type, flags, alignment: section.alignment, entrySize, bytes, group, relocations: [] };
}

/** Lays the object out, resolves what it can, and writes the ELF file. Undefined after an error. */
export function writeElf(assembler: Assembler): Uint8Array | undefined {
  const { object, reporter } = assembler;
  const target = assembler.platform.target();
  const layout = new Layout(assembler);
  layout.settle();

  const evaluator = layout.evaluator();
  const explicitAddends = target.triple.os === 'amdhsa';
  const resolver = new FixupResolver(assembler, evaluator, explicitAddends);
  const groups = new Map<AsmSymbol, ObjectGroup>();
  const sections = object.sections.map((section) => {
    section.branches.resolve(object.symbols);
    const bytes = layout.contents(section, evaluator);
    section.contents = bytes;
    for (const fixup of section.fixups) reporter.attempt(() => resolver.apply(section, fixup, bytes));
    if (section.isNobits && (section.fixups.length > 0 || bytes.some((byte) => byte !== 0))) {
      reporter.error(
        `the section '${readable(section.name)}' holds only zeros, so other data must go elsewhere, such as in .data`,
        section.fixups[0]?.location,
      );
    }
    return describeSection(section, bytes, groups);
  });
  for (const request of object.requestedRelocations) reporter.attempt(() => resolver.request(request));
  const significant = significantSymbols(object);
  for (const symbol of significant) symbol.usedInRelocation = true;

  const { entries } = new SymbolEntries(assembler, evaluator, sections, groups);
  if (reporter.errorCount > 0) return undefined;
  const indexOf = (symbol: AsmSymbol | undefined): number => symbol?.entryIndex ?? 0;
  for (const [signature, group] of groups) group.signature = indexOf(signature);
  for (const { id, attributes } of object.sections) {
    sections[id].linkedTo = attributes.linkedTo && sections[attributes.linkedTo.section];
    sections[id].relocations = resolver.relocations[id].map(({ offset, type, symbol, addend }) => ({
      offset,
      type,
      symbolIndex: indexOf(symbol),
      addend: explicitAddends ? addend : undefined,
    }));
  }

  const identity = elfIdentity(target);
  const needsGnu =
    sections.some(({ flags }) => flags & SectionFlag.GnuRetain) ||
    entries.some(({ binding }) => binding === Binding.GnuUnique);
  return writeObject({
    ...identity,
    osAbi: identity.osAbi === OsAbi.None && needsGnu ? OsAbi.Gnu : identity.osAbi,
    sections,
    symbols: entries,
    addressTable: object.hasAddressTable
      ? Uint8Array.from(significant.flatMap((symbol) => leb128(BigInt(indexOf(symbol)), false)))
      : undefined,
  });
}
