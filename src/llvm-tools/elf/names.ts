/**
 * The names that LLVM's readers print for ELF constants. Where a row has two names, readobj uses the first and readelf
 * the other.
 */
import { EM_AMDGPU, RELOCATION_NAMES } from '../../elf/constants.js';
import type { ElfFile } from '../../elf/file.js';
import { MACH_MASK } from '../../target/elf-identity.js';

/** Names by number. */
export type Names = Readonly<Record<number, string | undefined>>;
type NamePairs = Readonly<Record<number, readonly [llvm: string, gnu: string] | undefined>>;

export const FILE_TYPES: NamePairs = {
  0: ['None', 'NONE (none)'],
  1: ['Relocatable', 'REL (Relocatable file)'],
  2: ['Executable', 'EXEC (Executable file)'],
  3: ['SharedObject', 'DYN (Shared object file)'],
  4: ['Core', 'CORE (Core file)'],
};

export const OS_ABIS: NamePairs = {
  0: ['SystemV', 'UNIX - System V'],
  3: ['GNU/Linux', 'UNIX - GNU'],
  9: ['FreeBSD', 'UNIX - FreeBSD'],
  64: ['AMDGPU_HSA', 'AMDGPU - HSA'],
  65: ['AMDGPU_PAL', 'AMDGPU - PAL'],
  66: ['AMDGPU_MESA3D', 'AMDGPU - MESA3D'],
};

export interface MachineNames {
  readonly constant: string;
  readonly description: string;
  readonly format: string;
  readonly architecture: string;
}

const machine = (constant: string, description: string, format: string, architecture: string): MachineNames => ({
  constant,
  description,
  format: `elf64-${format}`,
  architecture,
});

const NO_MACHINE = machine('EM_NONE', 'None', 'unknown', 'unknown');

/** AMDGPU, and the hosts that carry its code. */
export const MACHINES: Readonly<Record<number, MachineNames | undefined>> = {
  0: NO_MACHINE,
  21: machine('EM_PPC64', 'PowerPC64', 'powerpcle', 'powerpc64le'),
  62: machine('EM_X86_64', 'Advanced Micro Devices X86-64', 'x86-64', 'x86_64'),
  183: machine('EM_AARCH64', 'AArch64', 'littleaarch64', 'aarch64'),
  [EM_AMDGPU]: machine('EM_AMDGPU', 'EM_AMDGPU', 'amdgpu', 'amdgcn'),
  243: machine('EM_RISCV', 'RISC-V', 'littleriscv', 'riscv64'),
  258: machine('EM_LOONGARCH', 'LoongArch', 'loongarch', 'loongarch64'),
};

export function formatOf({ machine: number, header }: ElfFile): Pick<MachineNames, 'format' | 'architecture'> {
  const { format, architecture } = MACHINES[number] ?? NO_MACHINE;
  const namesNoProcessor = number === EM_AMDGPU && (header.flags & MACH_MASK) === 0;
  return { format, architecture: namesNoProcessor ? NO_MACHINE.architecture : architecture };
}

/** Without `SHT_`. */
export const SECTION_TYPES: Names = {
  0: 'NULL',
  1: 'PROGBITS',
  2: 'SYMTAB',
  3: 'STRTAB',
  4: 'RELA',
  5: 'HASH',
  6: 'DYNAMIC',
  7: 'NOTE',
  8: 'NOBITS',
  9: 'REL',
  10: 'SHLIB',
  11: 'DYNSYM',
  14: 'INIT_ARRAY',
  15: 'FINI_ARRAY',
  16: 'PREINIT_ARRAY',
  17: 'GROUP',
  18: 'SYMTAB_SHNDX',
  19: 'RELR',
  1073741844: 'CREL',
  1879002112: 'LLVM_ODRTAB',
  1879002113: 'LLVM_LINKER_OPTIONS',
  1879002115: 'LLVM_ADDRSIG',
  1879002116: 'LLVM_DEPENDENT_LIBRARIES',
  1879002117: 'LLVM_SYMPART',
  1879002121: 'LLVM_CALL_GRAPH_PROFILE',
  1879002122: 'LLVM_BB_ADDR_MAP',
  1879002123: 'LLVM_OFFLOADING',
  1879002124: 'LLVM_LTO',
  1879002125: 'LLVM_JT_SIZES',
  1879002127: 'LLVM_CALL_GRAPH',
  1879048181: 'GNU_ATTRIBUTES',
  1879048182: 'GNU_HASH',
  1879048189: 'GNU_verdef',
  1879048190: 'GNU_verneed',
  1879048191: 'GNU_versym',
};

/** The bit, its constant and readelf's letter, in the order of the letters. */
export const SECTION_FLAGS: readonly (readonly [number, string, string])[] = [
  [0x1, 'SHF_WRITE', 'W'],
  [0x2, 'SHF_ALLOC', 'A'],
  [0x4, 'SHF_EXECINSTR', 'X'],
  [0x10, 'SHF_MERGE', 'M'],
  [0x20, 'SHF_STRINGS', 'S'],
  [0x40, 'SHF_INFO_LINK', 'I'],
  [0x80, 'SHF_LINK_ORDER', 'L'],
  [0x100, 'SHF_OS_NONCONFORMING', 'O'],
  [0x200, 'SHF_GROUP', 'G'],
  [0x400, 'SHF_TLS', 'T'],
  [0x800, 'SHF_COMPRESSED', 'C'],
  [0x80000000, 'SHF_EXCLUDE', 'E'],
  [0x200000, 'SHF_GNU_RETAIN', 'R'],
];

/** Without `PT_`. */
export const SEGMENT_TYPES: Names = {
  0: 'NULL',
  1: 'LOAD',
  2: 'DYNAMIC',
  3: 'INTERP',
  4: 'NOTE',
  5: 'SHLIB',
  6: 'PHDR',
  7: 'TLS',
  1685382480: 'GNU_EH_FRAME',
  1685382481: 'GNU_STACK',
  1685382482: 'GNU_RELRO',
  1685382483: 'GNU_PROPERTY',
};

export const BINDINGS: NamePairs = {
  0: ['Local', 'LOCAL'],
  1: ['Global', 'GLOBAL'],
  2: ['Weak', 'WEAK'],
  10: ['Unique', 'UNIQUE'],
};

export const SYMBOL_TYPES: NamePairs = {
  0: ['None', 'NOTYPE'],
  1: ['Object', 'OBJECT'],
  2: ['Function', 'FUNC'],
  3: ['Section', 'SECTION'],
  4: ['File', 'FILE'],
  5: ['Common', 'COMMON'],
  6: ['TLS', 'TLS'],
};

export function symbolTypeNames(type: number, machineNumber: number): NamePairs[number] {
  if (type === 10)
    return machineNumber === EM_AMDGPU ? ['AMDGPU_HSA_KERNEL', 'AMDGPU_HSA_KERNEL'] : ['GNU_IFunc', 'IFUNC'];
  if (type >= 13) return ['Proc Specific', `<processor specific>: ${type}`];
  if (type === 12) return ['OS Specific', `<OS specific>: ${type}`];
  return type >= 7 && type <= 9 ? ['Unknown', `<unknown>: ${type}`] : SYMBOL_TYPES[type];
}

export const VISIBILITIES = ['DEFAULT', 'INTERNAL', 'HIDDEN', 'PROTECTED'] as const;

export const relocationName = (type: number, machineNumber: number): string =>
  (machineNumber === EM_AMDGPU && RELOCATION_NAMES[type]) || 'Unknown';
