/** The directives that declare symbols. */

import { printable } from '../../core/diagnostics.js';
import { byteString, utf8Bytes } from '../../core/text/text.js';
import { demangle } from '../../demangle/demangle.js';
import { Binding, SectionIndex, SymbolType, Visibility } from '../../elf/constants.js';
import type { SourceSymbol } from '../read/section.js';
import { quote } from './data-lines.js';
import { hex, spell } from './names.js';

const TYPE_NAMES: Partial<Record<SymbolType, string>> = {
  [SymbolType.Object]: 'object',
  [SymbolType.Func]: 'function',
  [SymbolType.Tls]: 'tls_object',
  [SymbolType.AmdgpuHsaKernel]: 'gnu_indirect_function',
};

export const visibilityLine = ({ name, visibility }: SourceSymbol): string =>
  visibility === Visibility.Default ? '' : `\t.${Visibility[visibility].toLowerCase()} ${spell(name)}\n`;

function typeLine({ name, entry }: SourceSymbol): string {
  const type = entry.binding === Binding.GnuUnique ? 'gnu_unique_object' : TYPE_NAMES[entry.type];
  return type ? `\t.type ${spell(name)},@${type}\n` : '';
}

export function demangledLine({ name }: SourceSymbol): string {
  const plain = demangle(name);
  return plain === name ? '' : `// ${/^[ -~]*$/.test(plain) ? plain : byteString(utf8Bytes(printable(plain)))}\n`;
}

/** What stands before a symbol's label. `isLegacy` says that the ABI has `.amdgpu_hsa_kernel`. */
export function attributeLines(symbol: SourceSymbol, isLegacy: boolean): string {
  const isKernel = isLegacy && symbol.entry.type === SymbolType.AmdgpuHsaKernel;
  const type = isKernel ? `\t.amdgpu_hsa_kernel ${spell(symbol.name)}\n` : typeLine(symbol);
  return (symbol.hasDescriptor ? '' : visibilityLine(symbol)) + type;
}

/** A symbol's binding, and all the rest of one that lies in no section. */
export function declaration(symbol: SourceSymbol): string {
  const { entry, isLocal, section, size } = symbol;
  const name = spell(symbol.name);
  if (entry.type === SymbolType.File) return `\t.file ${quote(symbol.name)}\n`;
  const binding = isLocal ? '' : `\t${entry.binding === Binding.Weak ? '.weak' : '.globl'} ${name}\n`;
  if (section) return binding;
  const head = binding + attributeLines(symbol, false);
  if (entry.sectionIndex === SectionIndex.AmdgpuLds) return `${head}\t.amdgpu_lds ${name}, ${size}, ${entry.value}\n`;
  if (entry.sectionIndex === SectionIndex.Common) {
    return `${head}\t.comm ${name}, ${size}, ${Math.log2(Number(entry.value) || 1)}\n`;
  }
  const value = entry.value < 2 ** 16 ? entry.value : hex(entry.value);
  const assignment = entry.sectionIndex === SectionIndex.Undef ? '' : `\t.set ${name}, ${value}\n`;
  return head + assignment + (size === 0 ? '' : `\t.size ${name}, ${size}\n`);
}
