/** The names that a description may use in place of numbers. */
import { RELOCATION_NAMES, SectionIndex } from '../../elf/constants.js';
import { NOTE_KINDS } from '../../object/notes.js';
import * as names from '../elf/names.js';
import { knownHeaderFlags } from '../readobj/header-flags.js';
import { GENERIC_NOTE_TYPES, GNU_NOTE_TYPES } from '../readobj/notes.js';
import type { Constants } from './node.js';

function inverted<Entry>(
  table: Readonly<Record<number, Entry | undefined>>,
  nameOf: (entry: Entry) => string,
): Constants {
  const entries = Object.entries(table) as [string, Entry | undefined][];
  return new Map(entries.flatMap(([number, entry]) => (entry === undefined ? [] : [[nameOf(entry), Number(number)]])));
}

const constants = (table: Record<string, number>): Constants => new Map(Object.entries(table));
const firstWord = (text: string): string => text.split(' ')[0];

export const FILE_TYPES = inverted(names.FILE_TYPES, ([, gnu]) => `ET_${firstWord(gnu)}`);
export const MACHINES = inverted(names.MACHINES, ({ constant }) => constant);
export const OS_ABIS = constants({
  ELFOSABI_NONE: 0,
  ELFOSABI_GNU: 3,
  ELFOSABI_LINUX: 3,
  ELFOSABI_FREEBSD: 9,
  ELFOSABI_AMDGPU_HSA: 64,
  ELFOSABI_AMDGPU_PAL: 65,
  ELFOSABI_AMDGPU_MESA3D: 66,
});
export const headerFlags = (abiVersion: number): Constants =>
  new Map(knownHeaderFlags(abiVersion).map(({ constant, value }) => [constant, value]));

export const SECTION_TYPES = inverted(names.SECTION_TYPES, (name) => `SHT_${name}`);
export const SECTION_FLAGS: Constants = new Map(names.SECTION_FLAGS.map(([bit, name]) => [name, bit]));
export const RELOCATION_TYPES = inverted(RELOCATION_NAMES, (name) => name);
export const NOTE_TYPES: Constants = new Map([
  ...inverted(GENERIC_NOTE_TYPES, firstWord),
  ...inverted(GNU_NOTE_TYPES, firstWord),
  ...Object.entries(NOTE_KINDS).map(([name, { type }]) => [name, type] as const),
]);

export const SYMBOL_TYPES: Constants = new Map([
  ...inverted(names.SYMBOL_TYPES, ([, gnu]) => `STT_${gnu}`),
  ['STT_GNU_IFUNC', 10],
]);
export const BINDINGS = constants({ STB_LOCAL: 0, STB_GLOBAL: 1, STB_WEAK: 2, STB_GNU_UNIQUE: 10 });
export const VISIBILITIES = inverted(names.VISIBILITIES, (name) => `STV_${name}`);
export const SECTION_INDICES = constants({
  SHN_UNDEF: SectionIndex.Undef,
  SHN_AMDGPU_LDS: SectionIndex.AmdgpuLds,
  SHN_ABS: SectionIndex.Abs,
  SHN_COMMON: SectionIndex.Common,
});
