/** The sections in which a host's objects, executables and libraries carry device code. */
import { type ByteSource, peek } from '../../core/bytes/byte-source.js';
import { InputError } from '../../core/errors.js';
import { byteString, hasPrefix, readable } from '../../core/text/text.js';
import { SectionType } from '../../elf/constants.js';
import { Fields } from '../../elf/fields.js';
import type { ElfFile } from '../../elf/file.js';
import { BUNDLE_MAGIC } from './bundle.js';
import type { Range } from './member.js';

export const PE_MAGIC = 'MZ';
const PE_SIGNATURE = 'PE\0\0';
/** A COFF object starts with its machine, x86-64 or ARM64, or with the signature and version of `/bigobj`. */
export const COFF_MAGICS = ['\x64\x86', '\x64\xaa', '\0\0\xff\xff\x02\0'] as const;
const COFF_SECTION_SIZE = 40;
const SHORT_NAME_SIZE = 8;
/** More than any name of a section with device code needs. */
const LONGEST_NAME = 512;

const CONTAINER_SECTIONS = ['.hip_fatbin', '.llvm.offloading'];
/** A Windows image keeps eight characters of a section's name. */
const PE_SECTIONS = CONTAINER_SECTIONS.map((name) => name.slice(0, SHORT_NAME_SIZE));
const KPACK_SECTIONS = ['.rocm_kpack_ref', '.kpackrf'];

/** A section that holds device code. Its range is not checked. */
export interface DeviceSection extends Range {
  readonly name: string;
  /** Set where the section is one entry of a bundle, as `-fgpu-rdc` makes them. */
  readonly bundleId?: string;
}

export const isFatBinary = ({ name }: DeviceSection): boolean => name.startsWith('.hip_fat');
export const isKpackReference = ({ name }: DeviceSection): boolean => KPACK_SECTIONS.includes(name);

function deviceSection(name: string, range: Range, holdsContainers: boolean): DeviceSection[] {
  const section = () => ({ name: readable(name), offset: range.offset, size: range.size });
  if (holdsContainers || CONTAINER_SECTIONS.includes(name) || KPACK_SECTIONS.includes(name)) return [section()];
  return name.startsWith(BUNDLE_MAGIC) ? [{ ...section(), bundleId: readable(name.slice(BUNDLE_MAGIC.length)) }] : [];
}

export const elfDeviceSections = (file: ElfFile): DeviceSection[] =>
  file.sections.flatMap((section) =>
    section.type === SectionType.Nobits
      ? []
      : deviceSection(section.name, section, section.type === SectionType.LlvmOffloading),
  );

/** The device sections of a Windows object, executable or DLL. */
export function coffDeviceSections(source: ByteSource): DeviceSection[] {
  const isImage = hasPrefix(peek(source, 0, PE_MAGIC.length), PE_MAGIC);
  function read(offset: number, size: number): Uint8Array {
    if (offset + size <= source.size) return source.read(offset, size);
    throw new InputError(`the ${isImage ? 'PE' : 'COFF'} header at offset ${offset} is cut short`);
  }
  let start = 0;
  if (isImage) {
    start = new Fields(read(0x3c, 4)).u32(0) + PE_SIGNATURE.length;
    if (!hasPrefix(read(start - PE_SIGNATURE.length, 4), PE_SIGNATURE)) throw new InputError('not a PE file');
  }
  const isBig = !isImage && read(0, 1)[0] === 0;
  const [headerSize, symbolSize] = isBig ? [56, 20] : [20, 18];
  const header = new Fields(read(start, headerSize));
  const [count, symbolsAt, symbolCount, optionalHeaderSize] = isBig
    ? [header.u32(44), header.u32(48), header.u32(52), 0]
    : [header.u16(2), header.u32(8), header.u32(12), header.u16(16)];

  /** A long name is `/` and its offset in the string table, in decimal, or `//` and that in base 64. */
  function fullName(short: string): string {
    if (isImage || !/^\/(\d+|\/[A-Za-z\d+/]{6})$/.test(short)) return short;
    const digits = () => [...atob(`AA${short.slice(2)}`)].reduce((sum, byte) => sum * 256 + byte.charCodeAt(0), 0);
    const at = symbolsAt + symbolCount * symbolSize + (short[1] === '/' ? digits() : Number(short.slice(1)));
    read(at, 1);
    return byteString(peek(source, at, LONGEST_NAME)).split('\0', 1)[0];
  }

  const table = read(start + headerSize + optionalHeaderSize, count * COFF_SECTION_SIZE);
  const fields = new Fields(table);
  const sections: DeviceSection[] = [];
  for (let at = 0; at < table.length; at += COFF_SECTION_SIZE) {
    const name = fullName(byteString(table, at, at + SHORT_NAME_SIZE).split('\0', 1)[0]);
    const range = { offset: fields.u32(at + 20), size: fields.u32(at + 16) };
    sections.push(...deviceSection(name, range, PE_SECTIONS.includes(name)));
  }
  return sections;
}
