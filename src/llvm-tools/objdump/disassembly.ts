/** `llvm-objdump -d`: cuts each section into pieces at its symbols, and shows each as code, data or a header. */
import { groupBy } from '../../core/collections/group-by.js';
import { readable } from '../../core/text/text.js';
import { FileType, SectionFlag, SectionType, SymbolType } from '../../elf/constants.js';
import type { ElfSection } from '../../elf/file.js';
import { KERNEL_CODE_SIZE } from '../../object/headers/kernel-code.js';
import { DESCRIPTOR_SIZE } from '../../object/headers/kernel-descriptor.js';
import { headerFormatOf, kernelNameOf } from '../../object/headers/kernel-header.js';
import { dotted, hex, hexBytes, upperHex } from '../elf/format.js';
import type { Report } from '../elf/report.js';
import type { Tables } from '../elf/tables.js';
import { branchTarget, CodeLines, type RelocationLine } from './code-lines.js';
import { Decoders, type TargetChoice } from './decoders.js';
import { descriptorLines } from './descriptor.js';
import { type Label, Labels } from './labels.js';
import { relocationValue } from './tables.js';

export interface DisassemblyOptions extends TargetChoice {
  /** Data is read as instructions too. */
  readonly all?: boolean;
  /** Only the pieces that these head. */
  readonly symbols?: readonly string[];
  readonly relocations?: boolean;
  /** Every branch names its target, by a made-up label if need be. */
  readonly symbolize?: boolean;
  readonly showZeros?: boolean;
  readonly showAllSymbols?: boolean;
  readonly hideAddresses?: boolean;
  readonly startAddress?: number;
  readonly stopAddress?: number;
}

/** From some labels of one address to the next label. */
interface Piece {
  readonly labels: readonly Label[];
  readonly start: number;
  readonly end: number;
}

const isCode = ({ flags }: ElfSection): boolean => (flags & SectionFlag.ExecInstr) !== 0;
const isData = ({ type }: Label): boolean => type === SymbolType.Object || type === SymbolType.Common;
const isDescriptor = (label: Label): boolean => headerFormatOf(label) === 'descriptor';

class Disassembly {
  readonly missing: Set<string>;
  private readonly wanted: ReadonlySet<string>;
  private readonly labels: Labels;
  private readonly decoders: Decoders;
  private hasWarnedOfV2 = false;

  constructor(
    private readonly tables: Tables,
    sections: readonly ElfSection[],
    private readonly options: DisassemblyOptions,
    private readonly report: Report,
  ) {
    this.decoders = new Decoders(tables, options);
    this.labels = new Labels(tables, sections);
    this.wanted = new Set(options.symbols);
    this.missing = new Set(options.symbols);
  }

  section(section: ElfSection): void {
    const { tables, options, report, labels, decoders } = this;
    const { startAddress = 0, stopAddress = Infinity } = options;
    const bytes = tables.elf.data(section);
    if (options.symbolize) this.labelTargets(section, bytes);
    if (labels.of(section)[0]?.address !== section.address) {
      const type = isCode(section) ? SymbolType.Func : SymbolType.Object;
      labels.add(section, [{ address: section.address, name: section.name, type }]);
    }
    const relocations = options.relocations ? this.relocationLines(section) : [];
    const context = { labels, relocations, demangle: tables.demangle, skipsZeros: !options.showZeros };
    const code = new CodeLines(section, bytes, context, report);

    let decoder = decoders.usual;
    let isTitled = false;
    let isWanted = false;
    for (const piece of this.pieces(section)) {
      decoder = decoders.after(piece.labels) ?? decoder;
      const asData = !options.all && isCode(section) && piece.labels.every(isData);
      const headings = this.headings(piece, section, isWanted);
      isWanted = headings.length > 0;
      const start = Math.max(piece.start, startAddress - section.address);
      const end = Math.min(piece.end, stopAddress - section.address);
      if (!isWanted || start >= end) continue;

      if (!isTitled) report.line(`\nDisassembly of section ${section.name}:`);
      isTitled = true;
      report.line();
      for (const { name, address } of headings) {
        report.line(`${options.hideAddresses ? '' : `${hex(address, 16)} `}<${tables.demangle(name)}>:`);
      }
      if (section.type === SectionType.Nobits) {
        report.line('...');
        continue;
      }
      const rest = Math.max(start, piece.start + this.kernelHeader(piece, bytes));
      if (asData) this.data(section, bytes.subarray(0, end), rest);
      else if (rest < end) code.print(decoder, rest, end);
    }
  }

  private *pieces(section: ElfSection): Generator<Piece> {
    const inside = this.labels
      .of(section)
      .filter(({ address }) => address >= section.address && address < section.address + section.size);
    const groups = [...groupBy(inside, ({ address }) => address - section.address)];
    for (const [i, [start, labels]] of groups.entries())
      yield { labels, start, end: groups[i + 1]?.[0] ?? section.size };
  }

  /** None for a piece that is not asked for. A made-up label does not end the function that it is in. */
  private headings({ labels }: Piece, section: ElfSection, followsWanted: boolean): readonly Label[] {
    const { options, wanted, tables } = this;
    if (wanted.size > 0) {
      if (followsWanted && labels.every(({ isSynthetic }) => isSynthetic)) return labels;
      const shownName = ({ name }: Label) => readable(tables.demangle(name));
      const chosen = labels.filter((label) => wanted.has(shownName(label)));
      for (const label of chosen) this.missing.delete(shownName(label));
      if (chosen.length === 0 || !options.showAllSymbols) return chosen;
    }
    if (options.showAllSymbols) return labels;
    const ofCode = !options.all && isCode(section) ? labels.findLast((label) => !isData(label)) : undefined;
    return [ofCode ?? labels[labels.length - 1]];
  }

  /** Names the targets that have no label L0, L1 and so on, in order of address. */
  private labelTargets(section: ElfSection, bytes: Uint8Array): void {
    const { decoder } = this.decoders.usual;
    const targets = new Set<number>();
    for (let at = 0; at < bytes.length; ) {
      at += decoder.decode(bytes, at, bytes.length) || 4;
      const target = branchTarget(decoder, section.address + at);
      if (target !== undefined && !this.labels.at(section, target)) targets.add(target);
    }
    const addresses = [...targets].sort((a, b) => a - b);
    this.labels.add(
      section,
      addresses.map((address, i) => ({ address, name: `L${i}`, type: SymbolType.NoType, isSynthetic: true })),
    );
  }

  private relocationLines(section: ElfSection): RelocationLine[] {
    const { tables } = this;
    const base = tables.elf.header.type === FileType.Rel ? 0 : section.address;
    return tables
      .relocationTablesOf(section)
      .flatMap((table) => tables.relocations(table))
      .map((relocation) => {
        const offset = relocation.offset - base;
        const address = this.options.hideAddresses ? '' : `${hex(section.address + offset, 16)}:  `;
        return { offset, text: `\t\t${address}${relocation.typeName}\t${relocationValue(tables, relocation)}` };
      })
      .sort((a, b) => a.offset - b.offset);
  }

  /** Prints the descriptor or the V2 header that starts a piece, if any does, and returns its size. */
  private kernelHeader({ labels, start, end }: Piece, bytes: Uint8Array): number {
    const { report } = this;
    const descriptor = labels.find(isDescriptor);
    if (descriptor && end - start >= DESCRIPTOR_SIZE) {
      const kernel = kernelNameOf('descriptor', descriptor.name);
      const record = bytes.subarray(start, start + DESCRIPTOR_SIZE);
      for (const line of descriptorLines(kernel, record, this.decoders.target)) report.line(line);
      return DESCRIPTOR_SIZE;
    }
    const kernel = labels.find(({ type }) => type === SymbolType.AmdgpuHsaKernel);
    if (!kernel) return 0;
    report.line(`; error decoding ${kernel.name}: code object v2 is not supported\n; decoding failed region as bytes`);
    // LLVM takes these bytes from the start of the section. Listings are compared with its, so this one does too.
    for (const byte of bytes.subarray(0, KERNEL_CODE_SIZE)) report.line(`\t.byte\t ${upperHex(byte)}`);
    if (start > 0 && !this.hasWarnedOfV2) {
      this.hasWarnedOfV2 = true;
      const cause = "as in LLVM, the bytes shown for a V2 kernel's header are the first of its section";
      report.warn(`'${this.tables.elf.name}': ${cause}; \`wavesmith disasm\` decodes the header itself`);
    }
    return KERNEL_CODE_SIZE;
  }

  private data(section: ElfSection, bytes: Uint8Array, start: number): void {
    for (let at = start; at < bytes.length; at += 8) {
      const part = bytes.subarray(at, at + 8);
      this.report.line(`${hex(section.address + at).padStart(8)}: ${hexBytes(part, ' ').padEnd(32)}${dotted(part)}`);
    }
  }
}

export function disassemble(
  tables: Tables,
  sections: readonly ElfSection[],
  options: DisassemblyOptions,
  report: Report,
): void {
  const { elf } = tables;
  const disassembly = new Disassembly(tables, sections, options, report);

  for (const section of sections) {
    if (section.size > 0 && section.type !== SectionType.Null) report.attempt(() => disassembly.section(section));
  }
  for (const name of disassembly.missing) report.warn(`'${elf.name}': failed to disassemble missing symbol ${name}`);
}
