/** Notes as the directives that write them, wherever those give the same bytes. */

import type { Sink } from '../../core/bytes/sink.js';
import { InputError } from '../../core/errors.js';
import { byteString, byteStringBytes, readable, sameBytes } from '../../core/text/text.js';
import { SectionFlag, SectionType } from '../../elf/constants.js';
import { decodeMsgpack } from '../../msgpack/reader.js';
import type { MsgpackValue } from '../../msgpack/value.js';
import { isHsaMetadata } from '../../object/metadata/hsa.js';
import { parseV2Metadata, printV2Metadata } from '../../object/metadata/hsa-v2.js';
import { PalMetadata } from '../../object/metadata/pal.js';
import {
  decodeIsaNote,
  decodeNotes,
  decodeWords,
  encodeIsaNote,
  encodeNotes,
  isNote,
  NOTE_ALIGNMENT,
  NOTE_KINDS,
  NOTE_SECTION,
  type Note,
} from '../../object/notes.js';
import { printYaml } from '../../object/yaml/printer.js';
import type { Target } from '../../target/target.js';
import { formatTargetId, v2IsaVersion } from '../../target/target-id.js';
import { hasKernelCode } from '../read/headers.js';
import type { SourceSection } from '../read/section.js';
import { writeData } from './data-lines.js';
import { exactYaml } from './metadata.js';
import { hex } from './names.js';

function unlessInvalid<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Returns how many kernels are left. */
function keepKernel(metadata: MsgpackValue, list: string, key: string, name: string): number {
  const kernels = metadata instanceof Map ? metadata.get(list) : undefined;
  if (!(metadata instanceof Map) || !Array.isArray(kernels)) return 0;
  const kept = kernels.filter((kernel) => kernel instanceof Map && kernel.get(key) === name);
  metadata.set(list, kept);
  return kept.length;
}

/** The notes of a section, if directives can make all of it. */
export function notesIn(section: SourceSection, { triple }: Target): Note[] | undefined {
  const { name, header, bytes, symbols, references, relocations, labels } = section;
  const isUsual =
    name === NOTE_SECTION &&
    header.type === SectionType.Note &&
    header.flags === (triple.os === 'amdhsa' ? SectionFlag.Alloc : 0) &&
    header.alignment === NOTE_ALIGNMENT &&
    symbols.length + references.size + relocations.length + labels.size === 0;
  const notes = isUsual ? unlessInvalid(() => decodeNotes(bytes)) : undefined;
  return notes?.length && sameBytes(encodeNotes(notes), bytes) ? notes : undefined;
}

export class NoteWriter {
  /** With `kernel`, metadata lists only the kernel that has this symbol for its descriptor, or in V2 for its code. */
  constructor(
    private readonly out: Sink,
    private readonly target: Target,
    private readonly kernel: string | undefined,
  ) {}

  /** `enterSection` is the directive for a note that has to be written as data. */
  write(notes: readonly Note[], enterSection: string): void {
    const { out } = this;
    for (const note of notes) {
      const text = unlessInvalid(() => this.directive(note, note === notes.at(-1)));
      if (text !== undefined) {
        if (text) out.longText(`\n${text}\n`);
        continue;
      }
      const bytes = encodeNotes([note]);
      out.text(
        `\n${enterSection}\n\t.p2align 2\n// No directive gives the bytes of this note, of type ${note.type}.\n`,
      );
      const metadata = isNote(note, NOTE_KINDS.NT_AMDGPU_METADATA)
        ? unlessInvalid(() => decodeMsgpack(note.description))
        : undefined;
      if (metadata) out.text(printYaml(metadata).replace(/^(?=.)/gm, '// '));
      writeData(out, bytes, 0, bytes.length);
    }
  }

  private directive(note: Note, isLast: boolean): string | undefined {
    const { target } = this;
    const { description } = note;
    const is = (name: keyof typeof NOTE_KINDS) => isNote(note, NOTE_KINDS[name]);
    // The assembler writes PAL's note after all others.
    if (target.triple.os === 'amdpal' && isLast && (is('NT_AMDGPU_METADATA') || is('NT_AMD_PAL_METADATA')))
      return this.pal(note);
    if (!hasKernelCode(target)) return is('NT_AMDGPU_METADATA') ? this.metadata(description) : undefined;
    if (is('NT_AMD_HSA_METADATA') && target.triple.os === 'amdhsa') return this.v2Metadata(description);
    if (is('NT_AMD_HSA_ISA_VERSION')) return this.isaVersion(description);
    if (is('NT_AMD_HSA_CODE_OBJECT_VERSION') && description.length === 8) {
      return `\t.hsa_code_object_version ${decodeWords(description).join(',')}`;
    }
    const id = formatTargetId(target);
    return is('NT_AMD_HSA_ISA_NAME') && byteString(description) === id ? `\t.amd_amdgpu_isa "${id}"` : undefined;
  }

  private metadata(description: Uint8Array): string | undefined {
    const { kernel } = this;
    if (kernel === undefined) {
      const yaml = exactYaml(description);
      return yaml && `\t.amdgpu_metadata\n${yaml}\t.end_amdgpu_metadata`;
    }
    const metadata = decodeMsgpack(description);
    // Objects that were linked side by side have a note each, and a loader reads only the first.
    if (keepKernel(metadata, 'amdhsa.kernels', '.symbol', kernel) === 0) return '';
    return isHsaMetadata(metadata) ? `\t.amdgpu_metadata\n${printYaml(metadata)}\t.end_amdgpu_metadata` : undefined;
  }

  private v2Metadata(description: Uint8Array): string | undefined {
    const metadata = parseV2Metadata(readable(byteString(description)));
    if (this.kernel !== undefined) keepKernel(metadata, 'Kernels', 'Name', this.kernel);
    const yaml = printV2Metadata(metadata);
    if (this.kernel === undefined && !sameBytes(byteStringBytes(yaml), description)) return undefined;
    return `\t.amd_amdgpu_hsa_metadata\n${yaml}\t.end_amd_amdgpu_hsa_metadata`;
  }

  private isaVersion(description: Uint8Array): string | undefined {
    const isa = decodeIsaNote(description);
    if (!isa || !/^\w+$/.test(isa.vendor + isa.architecture)) return undefined;
    if (!sameBytes(encodeIsaNote({ ...isa, ...v2IsaVersion(isa, this.target.xnack) }), description)) return undefined;
    return `\t.hsa_code_object_isa ${isa.major},${isa.minor},${isa.stepping},"${isa.vendor}","${isa.architecture}"`;
  }

  private pal(note: Note): string | undefined {
    const metadata = new PalMetadata();
    const words = decodeWords(note.description);
    if (isNote(note, NOTE_KINDS.NT_AMDGPU_METADATA))
      metadata.parse(readable(printYaml(decodeMsgpack(note.description))));
    else for (let index = 0; index + 1 < words.length; index += 2) metadata.setRegister(words[index], words[index + 1]);
    if (metadata.isLegacy) {
      return sameBytes(metadata.note().description, note.description)
        ? `\t.amd_amdgpu_pal_metadata ${words.map(hex).join(',')}`
        : undefined;
    }
    const yaml = metadata.yaml();
    metadata.parse(readable(yaml));
    const isExact = sameBytes(encodeNotes([metadata.note()]), encodeNotes([note]));
    return isExact ? `\t.amdgpu_pal_metadata\n${yaml}\t.end_amdgpu_pal_metadata` : undefined;
  }
}
