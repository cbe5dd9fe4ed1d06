/** ELF notes, and the contents of those that AMD defines. */
import { viewOf } from '../core/bytes/byte-source.js';
import { Sink } from '../core/bytes/sink.js';
import { InputError } from '../core/errors.js';
import { byteString } from '../core/text/text.js';
import type { IsaVersion } from '../target/target.js';

export const NOTE_SECTION = '.note';
export const NOTE_ALIGNMENT = 4;
const HEADER_SIZE = 12;

/** A note's type has a meaning only together with its owner. */
export interface NoteKind {
  readonly owner: string;
  readonly type: number;
}

export interface Note extends NoteKind {
  readonly description: Uint8Array;
}

export const NOTE_KINDS = {
  NT_AMD_HSA_CODE_OBJECT_VERSION: { owner: 'AMD', type: 1 },
  NT_AMD_HSA_HSAIL: { owner: 'AMD', type: 2 },
  NT_AMD_HSA_ISA_VERSION: { owner: 'AMD', type: 3 },
  /** YAML text. */
  NT_AMD_HSA_METADATA: { owner: 'AMD', type: 10 },
  /** A target ID. */
  NT_AMD_HSA_ISA_NAME: { owner: 'AMD', type: 11 },
  /** Pairs of a register and its value. */
  NT_AMD_PAL_METADATA: { owner: 'AMD', type: 12 },
  /** MessagePack, for amdhsa from V3 on and for PAL. */
  NT_AMDGPU_METADATA: { owner: 'AMDGPU', type: 32 },
} as const satisfies Record<string, NoteKind>;

export const isNote = (note: NoteKind, kind: NoteKind): boolean => note.type === kind.type && note.owner === kind.owner;

export function encodeNotes(notes: readonly Note[]): Uint8Array {
  const sink = new Sink();
  for (const { owner, type, description } of notes) {
    sink.u32(owner.length + 1);
    sink.u32(description.length);
    sink.u32(type);
    sink.text(`${owner}\0`);
    sink.align(NOTE_ALIGNMENT);
    sink.append(description);
    sink.align(NOTE_ALIGNMENT);
  }
  return sink.view();
}

/** The notes of a section or a segment, as views of it. Throws an `InputError` if one runs past its end. */
export function decodeNotes(bytes: Uint8Array, alignment = NOTE_ALIGNMENT): Note[] {
  const view = viewOf(bytes);
  const aligned = (offset: number) => Math.ceil(offset / alignment) * alignment;
  const notes: Note[] = [];
  for (let at = 0; at < bytes.length; ) {
    const overflow = () => new InputError(`the note at byte ${at} runs past the end of its section`);
    if (at + HEADER_SIZE > bytes.length) throw overflow();
    const ownerEnd = at + HEADER_SIZE + view.getUint32(at, true);
    const start = aligned(ownerEnd);
    const end = start + view.getUint32(at + 4, true);
    if (end > bytes.length) throw overflow();
    const owner = byteString(bytes, at + HEADER_SIZE, ownerEnd - 1);
    notes.push({ owner, type: view.getUint32(at + 8, true), description: bytes.subarray(start, end) });
    at = aligned(end);
  }
  return notes;
}

/** A description that is a list of 32-bit words: a code object's version, or PAL's registers. */
export function encodeWords(words: readonly number[]): Uint8Array {
  const sink = new Sink();
  for (const word of words) sink.u32(word);
  return sink.view();
}

/** Bytes past the last whole word are ignored. */
export function decodeWords(description: Uint8Array): number[] {
  const view = viewOf(description);
  return Array.from({ length: description.length >> 2 }, (_, index) => view.getUint32(4 * index, true));
}

/** The description of NT_AMD_HSA_ISA_VERSION. */
export interface IsaNote extends IsaVersion {
  readonly vendor: string;
  readonly architecture: string;
}

const ISA_NAMES_OFFSET = 16;

export function encodeIsaNote({ major, minor, stepping, vendor, architecture }: IsaNote): Uint8Array {
  const sink = new Sink();
  sink.u16(vendor.length + 1);
  sink.u16(architecture.length + 1);
  sink.append(encodeWords([major, minor, stepping]));
  sink.text(`${vendor}\0${architecture}\0`);
  return sink.view();
}

/** Undefined if the description is too short for what it claims to hold. */
export function decodeIsaNote(description: Uint8Array): IsaNote | undefined {
  if (description.length < ISA_NAMES_OFFSET) return undefined;
  const [sizes, major, minor, stepping] = decodeWords(description.subarray(0, ISA_NAMES_OFFSET));
  const vendorEnd = ISA_NAMES_OFFSET + (sizes & 0xffff);
  const end = vendorEnd + (sizes >>> 16);
  if (end > description.length) return undefined;
  const vendor = byteString(description, ISA_NAMES_OFFSET, vendorEnd - 1);
  return { major, minor, stepping, vendor, architecture: byteString(description, vendorEnd, end - 1) };
}
