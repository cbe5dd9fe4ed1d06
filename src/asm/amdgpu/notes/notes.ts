import { byteStringBytes } from '../../../core/text/text.js';
import { SectionFlag, SectionType } from '../../../elf/constants.js';
import type { MsgpackMap } from '../../../msgpack/value.js';
import { encodeMsgpack } from '../../../msgpack/writer.js';
import { printV2Metadata } from '../../../object/metadata/hsa-v2.js';
import { encodeNotes, NOTE_ALIGNMENT, NOTE_KINDS, NOTE_SECTION, type NoteKind } from '../../../object/notes.js';
import { printYaml } from '../../../object/yaml/printer.js';
import type { Target } from '../../../target/target.js';
import type { Assembler } from '../../assembler.js';

/** Appends to `.note`. Only amdhsa's runtime needs it loaded; elsewhere it would waste the GPU's memory. */
export function emitNote({ object }: Assembler, target: Target, kind: NoteKind, description: Uint8Array): void {
  const flags = target.triple.os === 'amdhsa' ? SectionFlag.Alloc : 0;
  const section = object.getSection(NOTE_SECTION, { type: SectionType.Note, flags });
  section.alignment = Math.max(section.alignment, NOTE_ALIGNMENT);
  section.data.append(encodeNotes([{ ...kind, description }]));
}

/** In the form of the target's code object version. */
export function emitHsaMetadata(assembler: Assembler, target: Target, metadata: MsgpackMap): void {
  const { listing } = assembler;
  if (target.codeObjectVersion === 2) {
    const text = printV2Metadata(metadata);
    emitNote(assembler, target, NOTE_KINDS.NT_AMD_HSA_METADATA, byteStringBytes(text));
    listing?.line(`\t.amd_amdgpu_hsa_metadata\n${text}\n\t.end_amd_amdgpu_hsa_metadata`);
  } else {
    emitNote(assembler, target, NOTE_KINDS.NT_AMDGPU_METADATA, encodeMsgpack(metadata));
    listing?.line(`\t.amdgpu_metadata\n${printYaml(metadata)}\n\t.end_amdgpu_metadata`);
  }
}
