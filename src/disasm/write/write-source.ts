/** Puts the source together: the target, the symbols, each section, and the notes. */
import { Sink } from '../../core/bytes/sink.js';
import { WideSink } from '../../core/bytes/wide-sink.js';
import { GRP_COMDAT, SectionFlag, SectionType, SymbolType } from '../../elf/constants.js';
import type { ElfSection } from '../../elf/file.js';
import { type SectionOperands, sectionDirective } from '../../elf/section-directive.js';
import { formatLinkSettings, LINK_SETTINGS_SECTION, type LinkSettings } from '../../object/link-settings.js';
import { formatTargetId } from '../../target/target-id.js';
import { hasKernelCode } from '../read/headers.js';
import type { Program } from '../read/program.js';
import { lastAtOrBefore, type SourceSection, type SourceSymbol } from '../read/section.js';
import type { Selection } from '../select/pieces.js';
import { quote } from './data-lines.js';
import { alignmentAt, isFiller, Marks } from './marks.js';
import { hex, type Names, spell } from './names.js';
import { NoteWriter, notesIn } from './notes.js';
import { declaration } from './symbol-lines.js';
import { type Range, SectionWriter } from './write-section.js';

/** These only tell a linker how to combine sections, which in a linked file it has done. */
const INPUT_FLAGS = SectionFlag.Merge | SectionFlag.Strings | SectionFlag.LinkOrder | SectionFlag.Group;
/** About how much text a byte of code gives. */
const GROWTH = 10;
/** Small enough to stay in the processor's cache, and large enough to make writes rare. */
const CHUNK_SIZE = 1 << 17;

export interface SourceOptions {
  readonly settings: LinkSettings;
  /** The wavefront size that the source starts with. */
  readonly lanes: 32 | 64;
  readonly selection: Selection | undefined;
  /** The header's symbol of the kernel whose metadata a selection gets. Without it, a selection has no notes. */
  readonly kernel?: string;
  /** False if more code will be linked after this, so that it needs no padding at its end. */
  readonly isLast?: boolean;
  /** Lines to end the source with. */
  readonly ending?: string;
}

export class SourceWriter {
  private readonly out = new WideSink(2 * CHUNK_SIZE);
  private readonly state: { lanes: 32 | 64 };
  private readonly directives = new Map<SourceSection, string>();

  constructor(
    private readonly program: Program,
    private readonly names: Names,
    private readonly options: SourceOptions,
  ) {
    this.state = { lanes: options.lanes };
  }

  write(): Uint8Array {
    const { program, options } = this;
    const code = options.selection ? [] : program.sections.filter((section) => section.isCode);
    const source = new Sink(Math.min(GROWTH * code.reduce((sum, { size }) => sum + size, 0), 2 ** 30));
    for (const chunk of this.chunks()) source.append(chunk);
    return source.view();
  }

  /** The source in parts, each of which is overwritten by the next. */
  *chunks(): Generator<Uint8Array> {
    const { program, out } = this;
    const { selection, kernel, ending = '' } = this.options;
    const symbols = program.symbols.filter((symbol) => selection?.symbols.has(symbol) ?? true);
    this.describeSections();
    this.writeTarget();
    this.writeSettings();
    const globals = symbols.filter(({ isLocal }) => !isLocal);
    this.writeDeclarations(globals, program.linked && !selection ? "// In the order of the loader's tables.\n" : '');

    // Code comes first for the reader. An object's sections keep their order, which decides how they are linked.
    const rank = (section: SourceSection) => (program.linked ? Number(!section.isCode) + Number(!section.isLoaded) : 0);
    const notes = new Map(program.sections.map((section) => [section, notesIn(section, program.target)]));
    for (const section of program.sections.toSorted((a, b) => rank(a) - rank(b))) {
      const ranges = selection ? selection.ranges.get(section) : [{ start: 0, end: section.size }];
      if (!ranges || notes.get(section)) continue;
      for (const _ of this.writeSection(section, ranges)) {
        yield out.view();
        out.length = 0;
      }
    }
    this.writeDeclarations(
      symbols.filter(({ isLocal, section }) => isLocal && !section),
      '',
    );
    if (!selection) this.writeAddressTable();
    const writer = new NoteWriter(out, program.target, kernel);
    for (const [section, list] of notes)
      if (list && (!selection || kernel !== undefined)) writer.write(list, this.directives.get(section) ?? '');
    out.longText(ending);
    yield out.view();
  }

  /** What llvm-mc takes from its flags, or does not know in the releases that have V2 and V3, is hidden from it. */
  private writeTarget(): void {
    const { target, linked } = this.program;
    const { lanes } = this.options;
    const isHsa = target.triple.os === 'amdhsa';
    const version = isHsa ? `\t.amdhsa_code_object_version ${target.codeObjectVersion}\n` : '';
    const id = `\t.amdgcn_target "${formatTargetId(target)}"\n`;
    const isShared = isHsa && target.codeObjectVersion > 3;
    const native =
      (isShared ? '' : version + id) + (lanes === target.wavefrontSize ? '' : `\t.wavesmith_wavefront_size ${lanes}\n`);
    this.out.text(`// Written by wavesmith disasm. Build it with: wavesmith build ${linked ? '' : '-c '}FILE\n`);
    this.out.text((isShared ? version + id : '') + (native && `.ifdef .wavesmith.native\n${native}.endif\n`));
  }

  private writeSettings(): void {
    const lines = formatLinkSettings(this.options.settings).map((line) => `\t.asciz ${quote(line)}\n`);
    if (lines.length === 0) return;
    const directive = sectionDirective({
      name: LINK_SETTINGS_SECTION,
      type: SectionType.Progbits,
      flags: SectionFlag.Exclude,
    });
    this.out.text(`\n// How the original was linked.\n${directive}\n${lines.join('')}`);
  }

  private writeDeclarations(symbols: readonly SourceSymbol[], comment: string): void {
    if (symbols.length > 0) this.out.text(`\n${comment}`);
    this.out.longText(symbols.map(declaration).join(''));
  }

  private describeSections(): void {
    const { program } = this;
    const groups = this.readGroups();
    const taken = new Set<string>();
    for (const section of program.sections) {
      const { name, header } = section;
      const group = groups.get(header);
      const described =
        header.flags & SectionFlag.LinkOrder ? program.sectionOf(program.elf.sections[header.link]) : undefined;
      const isMergeable =
        header.flags & SectionFlag.Merge && header.entrySize > 0 && !(program.linked && section.isLoaded);
      const flags =
        (header.flags & ~INPUT_FLAGS) |
        (isMergeable ? header.flags & (SectionFlag.Merge | SectionFlag.Strings) : 0) |
        (group ? SectionFlag.Group : 0) |
        (described && !program.linked ? SectionFlag.LinkOrder : 0);
      const key = `${name} ${group?.name}`;
      // The assembler starts with a `.text` of the usual kind.
      const isOddText =
        name === '.text' &&
        !group &&
        (flags !== (SectionFlag.Alloc | SectionFlag.ExecInstr) || header.type !== SectionType.Progbits);
      const operands: SectionOperands = {
        name,
        type: header.type,
        flags,
        entrySize: isMergeable ? header.entrySize : undefined,
        linkedTo: described && !program.linked ? this.names.local({ section: described, offset: 0 }) : undefined,
        group,
        unique: taken.has(key) || isOddText ? header.index : undefined,
      };
      taken.add(key);
      const isUsualText = name === '.text' && !group && operands.unique === undefined;
      this.directives.set(section, isUsualText ? '\t.text' : sectionDirective(operands));
    }
  }

  private readGroups(): Map<ElfSection, SectionOperands['group']> {
    const { elf, relocationSymbols, linked } = this.program;
    const groups = new Map<ElfSection, SectionOperands['group']>();
    for (const header of elf.sections) {
      if (linked || header.type !== SectionType.Group) continue;
      const [flags, ...members] = elf.words(header);
      const table = elf.linked(header, header.link);
      const signature = relocationSymbols[header.info];
      const name = signature ? signature.name || signature.section?.name : elf.symbols(table)[header.info]?.name;
      const group = { name: (name ?? '').replace(/[^ -~]|["\\]/g, '_'), comdat: (flags & GRP_COMDAT) !== 0 };
      for (const index of members) groups.set(elf.linked(header, index), group);
    }
    return groups;
  }

  private *writeSection(section: SourceSection, ranges: readonly Range[]): Generator<void> {
    const { out, program } = this;
    const marks = new Marks(section, hasKernelCode(program.target)).list;
    const writer = new SectionWriter(out, section, marks, this.state);
    out.text(`\n${this.directives.get(section)}\n`);
    if (section.alignment > 1 && ranges[0].start === 0) out.text(`\t.p2align ${Math.log2(section.alignment)}\n`);
    for (const range of ranges) {
      if (range.start > 0) this.alignRange(section, range);
      yield* writer.write(range, CHUNK_SIZE);
    }
    const { isLast = true } = this.options;
    if (section.isCode && isLast && ranges[ranges.length - 1].end < section.size) this.writeGuard(section);
  }

  /**
   * Data keeps its distance from the strictest boundary within it, so that its variables stay as far apart as they
   * were. Nameless data may hold tables of any alignment.
   */
  private alignRange(section: SourceSection, { start, end }: Range): void {
    const { symbols, isCode } = section;
    const inside = symbols.slice(lastAtOrBefore(symbols, start - 1) + 1, lastAtOrBefore(symbols, end - 1) + 1);
    const strictest = inside.reduce((most, { offset }) => Math.max(most, alignmentAt(section, offset)), 1);
    const forData = inside[0]?.offset === start ? strictest : section.alignment;
    const alignment = isCode ? alignmentAt(section, start) : forData;
    const skip = start % alignment;
    this.out.text(`\n\t.p2align ${Math.log2(alignment)}\n${skip > 0 ? `\t.zero ${skip}\n` : ''}`);
  }

  /** The chip fetches past the last instruction, so the padding that ends the section stays with any part of it. */
  private writeGuard(section: SourceSection): void {
    const end = section.size & ~3;
    const last = section.symbols.findLast(({ entry }) => entry.type === SymbolType.Func);
    const floor = last && last.size > 0 ? last.offset + last.size : 0;
    let start = end;
    while (start > floor && isFiller(section, start - 4)) start -= 4;
    if (start < end) this.out.text(`\t.fill ${(end - start) / 4}, 4, ${hex(section.view.getUint32(end - 4, true))}\n`);
  }

  /** `.llvm_addrsig` lists symbols by their indices, in LEB128. */
  private writeAddressTable(): void {
    const { program, out } = this;
    const table = program.linked ? undefined : program.sectionOfType(SectionType.LlvmAddrsig);
    if (!table) return;
    out.text('\n\t.addrsig\n');
    let [index, shift] = [0, 0];
    for (const byte of program.elf.data(table)) {
      index += (byte & 0x7f) * 2 ** shift;
      shift += 7;
      if (byte & 0x80) continue;
      const name = program.relocationSymbols[index]?.name;
      if (name) out.text(`\t.addrsig_sym ${spell(name)}\n`);
      [index, shift] = [0, 0];
    }
  }
}
