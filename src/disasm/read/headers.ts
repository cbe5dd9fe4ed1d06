/** Kernel descriptors and `amd_kernel_code_t` become blocks of named fields. */
import { readable } from '../../core/text/text.js';
import { RelocationType, SymbolType, Visibility } from '../../elf/constants.js';
import { writeField } from '../../object/headers/bit-field.js';
import {
  decodeKernelCode,
  KERNEL_CODE_SIZE,
  kernelCodeFields,
  kernelCodeRefusal,
} from '../../object/headers/kernel-code.js';
import { DESCRIPTOR_SIZE, ENTRY_OFFSET } from '../../object/headers/kernel-descriptor.js';
import { HeaderReader, headerFormatOf, kernelNameOf } from '../../object/headers/kernel-header.js';
import type { Target } from '../../target/target.js';
import { DescriptorFields, differingWords } from '../write/descriptor-fields.js';
import { hex, type Names, spell } from '../write/names.js';
import { visibilityLine } from '../write/symbol-lines.js';
import type { Program } from './program.js';
import type { Relocation } from './relocations.js';
import type { SectionOffset, SourceSection, SourceSymbol } from './section.js';

/** By offset. Both kinds of header have these in the same places. */
const WORD_NAMES: Readonly<Record<number, string | undefined>> = {
  48: 'COMPUTE_PGM_RSRC1',
  52: 'COMPUTE_PGM_RSRC2',
  56: 'the code properties',
};
const DESCRIPTOR_WORD_NAMES = { ...WORD_NAMES, 44: 'COMPUTE_PGM_RSRC3' };

export const hasKernelCode = ({ triple, codeObjectVersion }: Target): boolean =>
  triple.os !== 'amdhsa' || codeObjectVersion === 2;

function flipLines(name: string, flips: ReadonlyMap<number, number>, names = WORD_NAMES): string {
  let text = '';
  for (const [at, bits] of flips) {
    text += `\t.wavesmith_flip ${spell(name)}+${at}, ${hex(bits)} // reserved bits${names[at] ? ` of ${names[at]}` : ''}\n`;
  }
  return text;
}

const holds = ({ bytes }: SourceSection, offset: number, size: number): boolean =>
  offset >= 0 && offset + size <= bytes.length;

class Headers {
  private readonly bySection = new Map<SourceSection, Map<number, Relocation>>();
  private readonly reader: HeaderReader;
  readonly taken = new Set<Relocation>();

  constructor(
    private readonly program: Program,
    relocations: readonly Relocation[],
    private readonly isSymbolic: boolean,
  ) {
    this.reader = new HeaderReader(program.target);
    for (const relocation of relocations) {
      const known = this.bySection.get(relocation.section) ?? new Map();
      this.bySection.set(relocation.section, known.set(relocation.offset, relocation));
    }
  }

  addDescriptor(symbol: SourceSymbol, section: SourceSection, fields: DescriptorFields): void {
    const { program } = this;
    const { offset } = symbol;
    const record = section.bytes.subarray(offset, offset + DESCRIPTOR_SIZE);
    const { lines, flips } = fields.describe(record);
    const header = this.reader.read('descriptor', record);
    const { entryOffset, wavefrontSize } = header;
    const kernel = program.symbolNamed(kernelNameOf('descriptor', symbol.name));
    const relocations = this.relocationsIn(section, offset, DESCRIPTOR_SIZE);
    const entry = program.linked ? program.follow({ section, offset }, entryOffset) : kernel;
    entry?.section?.kernels.set(entry.offset, wavefrontSize);

    const leadsToKernel = program.linked
      ? relocations.length === 0 && entry?.section === kernel?.section && entry?.offset === kernel?.offset
      : relocations.length === 1 && isEntryRelocation(relocations[0], offset, kernel);
    const canLink = !program.linked || kernel?.isFixed || this.isSymbolic;
    if (!kernel || !leadsToKernel || !canLink || kernel.entry.binding !== symbol.entry.binding) {
      if (program.linked && entry?.section) this.looseEntries.push({ symbol, entry: entry as SectionOffset });
      return;
    }
    for (const relocation of relocations) this.taken.add(relocation);
    kernel.hasDescriptor = symbol.hasDescriptor = true;
    section.dependencies.push({ offset, target: kernel });
    if (program.target.processor.major === 9 && header.preloads.some(({ name }) => name === 'kernarg_preload'))
      kernel.section?.preloadingKernels.push(kernel);

    let text = `\t.amdhsa_kernel ${spell(kernel.name)}\n${lines}\t.end_amdhsa_kernel\n`;
    text += flipLines(symbol.name, flips, DESCRIPTOR_WORD_NAMES);
    // The block makes the kernel protected, and the descriptor as visible as the kernel was until then.
    if (kernel.visibility === Visibility.Default) text += `\t.wavesmith_default_visibility ${spell(kernel.name)}\n`;
    else if (kernel.visibility !== Visibility.Protected) text += visibilityLine(kernel);
    section.blocks.set(offset, { size: DESCRIPTOR_SIZE, text: text + visibilityLine(symbol) });
  }

  /** Descriptors that stay data, because no block would lead to their code. */
  readonly looseEntries: { readonly symbol: SourceSymbol; readonly entry: SectionOffset }[] = [];

  addKernelCode({ name, offset }: SourceSymbol, section: SourceSection): void {
    const record = section.bytes.subarray(offset, offset + KERNEL_CODE_SIZE);
    const { values } = decodeKernelCode(record);
    const { wavefrontSize } = this.reader.read('amd_kernel_code_t', record);
    const target = { ...this.program.target, wavefrontSize };
    section.kernels.set(offset, wavefrontSize);
    const given = new Uint8Array(KERNEL_CODE_SIZE);
    let text = '\t.amd_kernel_code_t\n';
    for (const field of kernelCodeFields()) {
      const found = values.get(field.name) ?? 0n;
      const value = kernelCodeRefusal(field.name, found, target) ? found ^ 1n : found;
      writeField(given, field, value);
      text += `\t\t${field.name} = ${field.name === 'call_convention' ? BigInt.asIntN(field.width, value) : value}\n`;
    }
    text += `\t.end_amd_kernel_code_t\n${flipLines(name, differingWords(given, record))}`;
    const isRelocated = this.relocationsIn(section, offset, KERNEL_CODE_SIZE).length > 0;
    section.blocks.set(offset, { size: KERNEL_CODE_SIZE, text: isRelocated ? '' : text });
  }

  private relocationsIn(section: SourceSection, start: number, size: number): Relocation[] {
    const known = this.bySection.get(section);
    return known ? Array.from({ length: size }, (_, index) => known.get(start + index) ?? []).flat() : [];
  }
}

function isEntryRelocation(
  { offset, type, symbol, addend, hasResidue }: Relocation,
  start: number,
  kernel?: SourceSymbol,
): boolean {
  if (!kernel || hasResidue || type !== RelocationType.Rel64 || offset !== start + ENTRY_OFFSET.offset) return false;
  const byName = symbol === kernel;
  const bySection = kernel.isLocal && symbol?.entry.type === SymbolType.Section && symbol.section === kernel.section;
  return (byName || bySection) && addend === BigInt(ENTRY_OFFSET.offset + (byName ? 0 : kernel.offset));
}

/** Returns the relocations that the blocks do not stand for. */
export function addHeaders(
  program: Program,
  names: Names,
  relocations: readonly Relocation[],
  isSymbolic: boolean,
): Relocation[] {
  const headers = new Headers(program, relocations, isSymbolic);
  const fields = hasKernelCode(program.target) ? undefined : new DescriptorFields(program.target);
  for (const section of program.sections) {
    let free = 0;
    for (const symbol of section.symbols) {
      const { name, offset, size, entry } = symbol;
      if (offset < free) continue;
      const format = headerFormatOf({ name, type: entry.type });
      if (!fields) {
        const isKernel = format === 'amd_kernel_code_t' && holds(section, offset, KERNEL_CODE_SIZE);
        if (isKernel) headers.addKernelCode(symbol, section);
      } else if (format === 'descriptor' && size === DESCRIPTOR_SIZE && holds(section, offset, size)) {
        headers.addDescriptor(symbol, section, fields);
      }
      free = offset + (section.blocks.get(offset)?.size ?? 0);
    }
  }
  for (const {
    symbol: { name, section, offset },
    entry,
  } of headers.looseEntries) {
    const asData = `${names.local(entry)}-${names.local({ section: section as SourceSection, offset })}`;
    section?.references.set(offset + ENTRY_OFFSET.offset, { size: ENTRY_OFFSET.size, asData, asOperand: undefined });
    section?.dependencies.push({ offset, target: entry });
    program.warn(`${readable(name)} is written as data, since no .amdhsa_kernel block gives it`);
  }
  return relocations.filter((relocation) => !headers.taken.has(relocation));
}
