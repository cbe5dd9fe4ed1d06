/** A loader reads one metadata note, so the kernels of several objects must be listed in one. */

import { InputError } from '../../core/errors.js';
import { byteStringBytes, readable, sameBytes, utf8Text } from '../../core/text/text.js';
import { decodeMsgpack } from '../../msgpack/reader.js';
import type { MsgpackMap, MsgpackValue } from '../../msgpack/value.js';
import { encodeMsgpack } from '../../msgpack/writer.js';
import { decodeNotes, encodeNotes, isNote, NOTE_KINDS, type Note, type NoteKind } from '../notes.js';
import { parseV2Metadata, printV2Metadata } from './hsa-v2.js';

/** The contents of one input's note section. */
export interface NoteSection {
  /** For messages. */
  readonly file: string;
  readonly bytes: Uint8Array;
}

/** Whose entry holds for a kernel that several notes list. Of a weak or grouped kernel, the linker keeps the first. */
type Winner = 'first' | 'last';

interface Format {
  readonly kind: NoteKind;
  readonly version: string;
  readonly printf: string;
  readonly kernels: string;
  decode(description: Uint8Array): MsgpackValue;
  encode(metadata: MsgpackMap): Uint8Array;
}

const FORMATS: readonly Format[] = [
  {
    kind: NOTE_KINDS.NT_AMDGPU_METADATA,
    version: 'amdhsa.version',
    printf: 'amdhsa.printf',
    kernels: 'amdhsa.kernels',
    decode: decodeMsgpack,
    encode: encodeMsgpack,
  },
  {
    kind: NOTE_KINDS.NT_AMD_HSA_METADATA,
    version: 'Version',
    printf: 'Printf',
    kernels: 'Kernels',
    decode: (description) => parseV2Metadata(utf8Text(description).replace(/\0$/, '')),
    encode: (metadata) => byteStringBytes(printV2Metadata(metadata)),
  },
];

function inFile<T>(file: string, body: () => T): T {
  try {
    return body();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`) : error;
  }
}

const itemsOf = (value: MsgpackValue | undefined): MsgpackValue[] => (Array.isArray(value) ? value : []);

/** The metadata of one format, gathered from note after note. */
class Merger {
  private readonly merged: MsgpackMap = new Map();
  /** Where in the list each kernel is. */
  private readonly kernelIndices = new Map<MsgpackValue, number>();
  private readonly formats = new Map<string, { readonly text: MsgpackValue; readonly file: string }>();
  private firstFile = '';

  constructor(
    private readonly format: Format,
    private readonly winner: Winner,
  ) {}

  add(file: string, metadata: MsgpackMap): void {
    const { format, merged } = this;
    this.firstFile ||= file;
    for (const [key, value] of metadata) {
      const earlier = merged.get(key);
      if (key === format.kernels) this.addKernels(key, itemsOf(value));
      else if (key === format.printf) this.append(key, this.newFormats(file, itemsOf(value)));
      else if (earlier === undefined) merged.set(key, value);
      else if (key === format.version) merged.set(key, this.newerVersion(file, itemsOf(earlier), itemsOf(value)));
    }
  }

  note(): Note {
    return { ...this.format.kind, description: this.format.encode(this.merged) };
  }

  private append(key: MsgpackValue, items: readonly MsgpackValue[]): void {
    const all = itemsOf(this.merged.get(key));
    for (const item of items) all.push(item);
    this.merged.set(key, all);
  }

  private addKernels(key: MsgpackValue, kernels: readonly MsgpackValue[]): void {
    const all = itemsOf(this.merged.get(key));
    for (const kernel of kernels) {
      const symbol = kernel instanceof Map ? (kernel.get('.symbol') ?? kernel.get('Name')) : undefined;
      const index = (symbol === undefined ? undefined : this.kernelIndices.get(symbol)) ?? all.length;
      if (index === all.length || this.winner === 'last') all[index] = kernel;
      if (symbol !== undefined) this.kernelIndices.set(symbol, index);
    }
    this.merged.set(key, all);
  }

  /** The code names a printf format by the ID that starts it, so two formats cannot share one. */
  private newFormats(file: string, formats: readonly MsgpackValue[]): MsgpackValue[] {
    return formats.filter((text) => {
      // HIP gives all its formats the ID 0, and tells them apart by a hash.
      const id = String(text).startsWith('0:') ? String(text) : String(text).split(':')[0];
      const earlier = this.formats.get(id);
      if (earlier === undefined) return this.formats.set(id, { text, file });
      if (earlier.text === text) return false;
      throw new InputError(`${earlier.file} and ${file} give the printf ID ${readable(id)} to different formats`);
    });
  }

  private newerVersion(file: string, earlier: MsgpackValue[], version: MsgpackValue[]): MsgpackValue[] {
    if (earlier[0] === version[0]) return Number(version[1]) > Number(earlier[1]) ? version : earlier;
    const [first, second] = [earlier, version].map((parts) => parts.join('.'));
    throw new InputError(`${this.firstFile} has metadata of version ${first}, but ${file} has version ${second}`);
  }
}

/**
 * One note section for several. Their amdhsa metadata becomes one note, where the first was: its lists of kernels and
 * printf formats are joined, and any other key keeps its first value. Of other notes, only exact repeats are dropped.
 */
export function mergeMetadata(sections: readonly NoteSection[], winner: Winner = 'first'): Uint8Array {
  const inputs = sections.flatMap(({ file, bytes }) =>
    inFile(file, () => decodeNotes(bytes)).map((note) => ({ file, note })),
  );
  const mergers = new Map<Format, Merger>();
  const outputs: (Note | Merger)[] = [];
  for (const { file, note } of inputs) {
    const format = FORMATS.find(({ kind }) => isNote(note, kind));
    const metadata = format && inFile(file, () => format.decode(note.description));
    // PAL uses the same type of note for a document that is not ours to merge.
    if (format && metadata instanceof Map && metadata.has(format.version)) {
      const merger = mergers.get(format) ?? new Merger(format, winner);
      if (!mergers.has(format)) outputs.push(merger);
      mergers.set(format, merger);
      merger.add(file, metadata);
    } else if (!outputs.some((other) => !(other instanceof Merger) && isRepeat(other, note))) {
      outputs.push(note);
    }
  }
  return encodeNotes(outputs.map((output) => (output instanceof Merger ? output.note() : output)));
}

const isRepeat = (a: Note, b: Note): boolean => isNote(a, b) && sameBytes(a.description, b.description);
