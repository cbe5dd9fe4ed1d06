import { assemble } from '../../src/asm/assemble.js';
import { formatDiagnostic } from '../../src/core/diagnostics.js';
import { utf8Bytes, utf8Text } from '../../src/core/text/text.js';
import { RELOCATION_NAMES, SectionType } from '../../src/elf/constants.js';
import { ElfFile } from '../../src/elf/file.js';

/** `files` holds what the source may include. */
export function run(source, { files = {}, target, ...options } = {}) {
  const file = (name, text) => ({ name, bytes: typeof text === 'string' ? utf8Bytes(text) : text });
  return assemble(file('in.s', source), {
    dialect: 'native',
    output: 'object',
    target: { mcpu: 'gfx900', ...target },
    include: (name) => files[name] && file(name, files[name]),
    ...options,
  });
}

export const messages = (source, options) =>
  run(source, options)
    .diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, 'in.s'))
    .join('');

/** Each diagnostic as `line: message`. */
export const errors = (source, options) =>
  run(source, options).diagnostics.map(({ place, message }) => `${place?.line}: ${message}`);

export const listing = (source, options) =>
  utf8Text(run(source, { dialect: 'llvm', output: 'text', target: { triple: 'amdgcn' }, ...options }).output);

export function object(source, options) {
  const { output } = run(source, options);
  if (!output) throw new Error(messages(source, options));
  const elf = new ElfFile('in.o', output);
  const section = (name) => elf.sections.find((each) => each.name === name);
  const symbols = elf.symbols(section('.symtab'));
  const nameOf = ({ name, sectionIndex }) => name || elf.sections[sectionIndex].name;
  return {
    elf,
    section,
    symbols,
    symbol: (name) => symbols.find((each) => each.name === name),
    bytes: (name = '.text') => [...elf.data(section(name))],
    relocations: elf.sections
      .filter(({ type }) => type === SectionType.Rela || type === SectionType.Rel)
      .flatMap((table) => elf.relocations(table))
      .map(({ offset, type, symbolIndex, addend }) =>
        [offset, RELOCATION_NAMES[type].slice('R_AMDGPU_'.length), nameOf(symbols[symbolIndex]), addend]
          .join(' ')
          .trim(),
      ),
  };
}

export const bytes = (source, options) => object(source, options).bytes();
export const text = (source, options) => String.fromCharCode(...bytes(source, options));
export const words = (source, options) => [...new Uint32Array(Uint8Array.from(bytes(source, options)).buffer)];
