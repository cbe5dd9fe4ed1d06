/** Describes each note as LLVM's readers do. A note means the same whatever the file's machine is. */
import { InputError } from '../../core/errors.js';
import { byteString } from '../../core/text/text.js';
import { FileType, SectionType, SegmentType } from '../../elf/constants.js';
import type { ElfFile, ElfSection } from '../../elf/file.js';
import { decodeMsgpack } from '../../msgpack/reader.js';
import {
  decodeIsaNote,
  decodeNotes,
  decodeWords,
  isNote,
  NOTE_ALIGNMENT,
  NOTE_KINDS,
  type Note,
} from '../../object/notes.js';
import { printYaml } from '../../object/yaml/printer.js';
import { region } from '../elf/dynamic.js';
import { hexBytes } from '../elf/format.js';
import type { Names } from '../elf/names.js';

export interface NoteReading {
  readonly typeName: string | undefined;
  /** Labels and values. Undefined where the bytes are to be shown instead. */
  readonly fields: readonly (readonly [string, string])[] | undefined;
  /** readelf puts the value on a line of its own. */
  readonly isBlock: boolean;
}

interface AmdNote {
  readonly title: string;
  /** Undefined for a description that is not of this kind. */
  readonly text: (description: Uint8Array) => string | undefined;
}

function versionText(description: Uint8Array): string | undefined {
  const [major, minor] = decodeWords(description);
  return description.length === 8 ? `[Major: ${major}, Minor: ${minor}]` : undefined;
}

function hsailText(description: Uint8Array): string | undefined {
  if (description.length !== 12) return undefined;
  const [major, minor] = decodeWords(description);
  const [profile, model, round] = description.subarray(8);
  return `[HSAIL Major: ${major}, HSAIL Minor: ${minor}, Profile: ${profile}, Machine Model: ${model}, Default Float Round: ${round}]`;
}

function isaText(description: Uint8Array): string | undefined {
  const isa = decodeIsaNote(description);
  if (!isa) return undefined;
  const { vendor, architecture, major, minor, stepping } = isa;
  return `[Vendor: ${vendor}, Architecture: ${architecture}, Major: ${major}, Minor: ${minor}, Stepping: ${stepping}]`;
}

function registersText(description: Uint8Array): string | undefined {
  if (description.length % 8 !== 0) return undefined;
  return decodeWords(description)
    .map((word, index) => (index % 2 === 0 ? `[${word}: ` : `${word}]`))
    .join('');
}

function metadataText(description: Uint8Array): string | undefined {
  try {
    const root = decodeMsgpack(description);
    return root instanceof Map || Array.isArray(root) ? printYaml(root) : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

const AMD_NOTES: Readonly<Record<keyof typeof NOTE_KINDS, AmdNote>> = {
  NT_AMD_HSA_CODE_OBJECT_VERSION: { title: 'AMD HSA Code Object Version', text: versionText },
  NT_AMD_HSA_HSAIL: { title: 'AMD HSA HSAIL Properties', text: hsailText },
  NT_AMD_HSA_ISA_VERSION: { title: 'AMD HSA ISA Version', text: isaText },
  NT_AMD_HSA_METADATA: { title: 'AMD HSA Metadata', text: (bytes) => byteString(bytes.subarray(0, -1)) },
  NT_AMD_HSA_ISA_NAME: { title: 'AMD HSA ISA Name', text: byteString },
  NT_AMD_PAL_METADATA: { title: 'AMD PAL Metadata', text: registersText },
  NT_AMDGPU_METADATA: { title: 'AMDGPU Metadata', text: metadataText },
};

export const GNU_NOTE_TYPES: Names = {
  1: 'NT_GNU_ABI_TAG (ABI version tag)',
  2: 'NT_GNU_HWCAP (DSO-supplied software HWCAP info)',
  3: 'NT_GNU_BUILD_ID (unique build ID bitstring)',
  4: 'NT_GNU_GOLD_VERSION (gold version)',
  5: 'NT_GNU_PROPERTY_TYPE_0 (property note)',
};

/** The note types of an owner that has none of its own. */
export const GENERIC_NOTE_TYPES: Names = {
  1: 'NT_VERSION (version)',
  2: 'NT_ARCH (architecture)',
  256: 'OPEN',
  257: 'func',
};

const SYSTEMS = ['Linux', 'Hurd', 'Solaris', 'FreeBSD', 'NetBSD', 'Syllable'];

function gnuFields({ type, description }: Note): NoteReading['fields'] {
  if (type === 3) return [['Build ID', hexBytes(description)]];
  if (type === 4) return [['Version', byteString(description)]];
  if (type !== 1 || description.length < 16) return undefined;
  const [system, ...version] = decodeWords(description.subarray(0, 16));
  return Object.entries({ OS: SYSTEMS[system] ?? 'Unknown', ABI: version.join('.') });
}

export function readNote(note: Note): NoteReading {
  const { owner, type, description } = note;
  if (owner === 'GNU') return { typeName: GNU_NOTE_TYPES[type], fields: gnuFields(note), isBlock: false };
  const constant = (Object.keys(NOTE_KINDS) as (keyof typeof NOTE_KINDS)[]).find((key) =>
    isNote(note, NOTE_KINDS[key]),
  );
  if (!constant) {
    const typeName = owner === 'AMD' || owner === 'AMDGPU' ? undefined : GENERIC_NOTE_TYPES[type];
    return { typeName, fields: undefined, isBlock: false };
  }
  const { title, text } = AMD_NOTES[constant];
  const value = text(description) ?? (owner === 'AMD' ? `Invalid ${title}` : undefined);
  return {
    typeName: `${constant} (${title})`,
    fields: value === undefined ? undefined : [[title, value]],
    isBlock: true,
  };
}

export interface NoteArea {
  /** Undefined for a segment. */
  readonly name: string | undefined;
  readonly offset: number;
  readonly size: number;
  readonly notes: readonly Note[];
}

function readArea(elf: ElfFile, section: ElfSection, name: string | undefined): NoteArea {
  const { offset, size, alignment } = section;
  const bytes = elf.data(section);
  try {
    return { name, offset, size, notes: decodeNotes(bytes, alignment === 8 ? alignment : NOTE_ALIGNMENT) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return elf.failIn(section, `is damaged: ${error.message}`);
  }
}

/** The note sections, or the note segments of a file without sections. */
export function* noteAreas(elf: ElfFile): Generator<NoteArea> {
  if (elf.header.type !== FileType.Core && elf.sections.length > 0) {
    for (const section of elf.sections)
      if (section.type === SectionType.Note) yield readArea(elf, section, section.name);
    return;
  }
  for (const { type, offset, fileSize, alignment } of elf.segments()) {
    if (type !== SegmentType.Note) continue;
    yield readArea(elf, { ...region('PT_NOTE', SectionType.Note, offset, fileSize), alignment }, undefined);
  }
}
