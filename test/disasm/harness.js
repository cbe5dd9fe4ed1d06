import { assemble, build } from '../../src/api/build/build.js';
import { formatDiagnostic } from '../../src/core/diagnostics.js';
import { utf8Text } from '../../src/core/text/text.js';
import { disassemble } from '../../src/disasm/disassemble.js';
import { SectionFlag, SectionType } from '../../src/elf/constants.js';
import { ElfFile } from '../../src/elf/file.js';

const orFail =
  (make) =>
  (source, options = {}) => {
    const { bytes, diagnostics } = make(source, options);
    if (!bytes) throw new Error(diagnostics.map((each) => formatDiagnostic(each, 'in.s')).join(''));
    return bytes;
  };

export const linked = orFail(build);
export const object = orFail(assemble);

export function disasm(bytes, options) {
  const { source, diagnostics } = disassemble('in.co', bytes, options);
  return { text: utf8Text(source), messages: diagnostics.map(({ message }) => message) };
}

export function section(bytes, name) {
  const elf = new ElfFile('out.co', bytes);
  const header = elf.sections.find((each) => each.name === name);
  return header && { ...header, data: elf.data(header) };
}

export function symbols(bytes) {
  const elf = new ElfFile('out.co', bytes);
  const table = elf.sections.find(({ type }) => type === SectionType.Symtab);
  return Object.fromEntries(elf.symbols(table).map(({ name, value }) => [name, value]));
}

/** What a loader sees. */
export function image(bytes) {
  const elf = new ElfFile('out.co', bytes);
  const { flags, abiVersion, entry, type } = elf.header;
  const loaded = elf.sections.filter((each) => each.flags & SectionFlag.Alloc);
  const sections = loaded.map((each) => [each.name, each.address, Buffer.from(elf.data(each)).toString('hex')]);
  return { flags, abiVersion, entry, type, segments: elf.segments(), sections };
}

/** A kernel with its descriptor. */
export const kernel = (name, code, fields = '') => `
  .text
  .globl ${name}
  .p2align 8
  .type ${name},@function
${name}:
  ${code}
  .size ${name}, .-${name}
  .rodata
  .p2align 6
  .amdhsa_kernel ${name}
    .amdhsa_next_free_vgpr 8
    .amdhsa_next_free_sgpr 16
    ${fields}
  .end_amdhsa_kernel
  .text
`;

export const metadata = (...names) => `
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
${names
  .map(
    (name) => `  - { .name: ${name}, .symbol: ${name}.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 16,
      .vgpr_count: 8, .max_flat_workgroup_size: 256 }`,
  )
  .join('\n')}
.end_amdgpu_metadata
`;

/** The address of `name` in s[4:5], as compilers make it. */
export const addressOf = (name, specifier = 'rel32') => `
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, ${name}@${specifier}@lo+4
  s_addc_u32 s5, s5, ${name}@${specifier}@hi+12
`;
