/** Writes a compiled module as a relocatable object. */

import { Sink } from '../../core/bytes/sink.js';
import { alignUp } from '../../core/numbers.js';
import { byteStringBytes } from '../../core/text/text.js';
import { Binding, RelocationType, SectionFlag, SectionIndex, SectionType, SymbolType } from '../../elf/constants.js';
import type { RelocationRecord } from '../../elf/records.js';
import { type ObjectSection, type ObjectSymbol, writeObject as writeElf } from '../../elf/write-object.js';
import { encodeMsgpack } from '../../msgpack/writer.js';
import { type KernelResources, packDescriptor, packKernelCode } from '../../object/headers/header-values.js';
import { ENTRY_OFFSET } from '../../object/headers/kernel-descriptor.js';
import { printV2Metadata } from '../../object/metadata/hsa-v2.js';
import {
  type Note as ElfNote,
  encodeIsaNote,
  encodeNotes,
  encodeWords,
  NOTE_ALIGNMENT,
  NOTE_KINDS,
  NOTE_SECTION,
} from '../../object/notes.js';
import { elfIdentity } from '../../target/elf-identity.js';
import type { Target } from '../../target/target.js';
import { formatTargetId, v2IsaVersion } from '../../target/target-id.js';
import type { CompiledModule } from '../compiled.js';
import type { Code, Fixup } from './code.js';
import type { Data } from './data.js';
import { lineTable } from './debug/dwarf.js';
import { debugLine, type Locate, type Row } from './debug/source-lines.js';
import { emitModule } from './emit-module.js';
import { TEXT } from './sections.js';
import { type Note, S_NOP, type Section, type Streamer, V2_NAMES, V2_VERSION } from './streamer.js';
import { type OutputSymbol, TEMPORARY_PREFIX, usesLocalLabel } from './symbols.js';

interface Relocation {
  readonly offset: number;
  readonly size: 4 | 8;
  readonly type: RelocationType;
  readonly symbol: OutputSymbol;
  readonly addend: bigint;
}

/** It holds most notes and descriptors without growing. */
const SECTION_CAPACITY = 2048;

class SectionBuffer implements ObjectSection {
  readonly name: string;
  readonly type: SectionType;
  readonly flags: number;
  readonly entrySize = 0;
  alignment = 1;
  relocations: RelocationRecord[] = [];
  /** That of a SHT_NOBITS section has only a length. */
  readonly out = new Sink(SECTION_CAPACITY);
  readonly pending: Relocation[] = [];
  /** Each comes with the offset of its code. */
  readonly distances: { start: number; code: Code; fixup: Fixup }[] = [];
  readonly rows: Row[] = [];
  readonly symbol: OutputSymbol;

  constructor(section: Section) {
    ({ name: this.name, type: this.type, flags: this.flags } = section);
    this.symbol = { name: '', binding: Binding.Local, visibility: 0, type: SymbolType.Section, section };
  }

  get bytes(): Uint8Array {
    return this.type === SectionType.Nobits ? new Uint8Array(this.out.length) : this.out.view();
  }

  zeros(count: number): void {
    if (this.type === SectionType.Nobits) this.out.length += count;
    else this.out.fill(0, count);
  }

  store(offset: number, size: number, value: bigint): void {
    for (let i = 0, rest = value; i < size; i++, rest >>= 8n) this.out.bytes[offset + i] = Number(rest & 0xffn);
  }
}

interface Place {
  readonly home: SectionBuffer | SectionIndex;
  readonly value: number;
  size: number;
}

function encodeNote(note: Note, target: Target): ElfNote {
  switch (note.kind) {
    case 'code-object-version':
      return { ...NOTE_KINDS.NT_AMD_HSA_CODE_OBJECT_VERSION, description: encodeWords(V2_VERSION) };
    case 'isa-version': {
      const description = encodeIsaNote({ ...v2IsaVersion(target.isa, target.xnack), ...V2_NAMES });
      return { ...NOTE_KINDS.NT_AMD_HSA_ISA_VERSION, description };
    }
    case 'isa-name':
      return { ...NOTE_KINDS.NT_AMD_HSA_ISA_NAME, description: byteStringBytes(formatTargetId(target)) };
    default:
      return note.kind === 'hsa-metadata' && target.codeObjectVersion === 2
        ? { ...NOTE_KINDS.NT_AMD_HSA_METADATA, description: byteStringBytes(printV2Metadata(note.document)) }
        : { ...NOTE_KINDS.NT_AMDGPU_METADATA, description: encodeMsgpack(note.document) };
  }
}

class ObjectStreamer implements Streamer {
  private readonly sections = new Map<Section, SectionBuffer>();
  private readonly places = new Map<OutputSymbol, Place>();
  private readonly notes: ElfNote[] = [];
  private current: SectionBuffer;

  constructor(private readonly target: Target) {
    this.current = this.bufferOf(TEXT);
  }

  section(section: Section): void {
    this.current = this.bufferOf(section);
  }

  align(alignment: number, word = this.current.flags & SectionFlag.ExecInstr ? S_NOP : 0): void {
    const { current } = this;
    const size = alignUp(current.out.length, alignment) - current.out.length;
    current.alignment = Math.max(current.alignment, alignment);
    current.zeros(word === 0 ? size : size % 4);
    if (word !== 0) this.fill(word, size >> 2);
  }

  fill(word: number, count: number): void {
    const { out } = this.current;
    out.reserve(4 * count);
    for (let i = 0; i < count; i++) out.u32(word);
  }

  words(words: readonly number[]): void {
    for (const word of words) this.current.out.u32(word);
  }

  data({ size, bytes, addresses }: Data): void {
    const { current } = this;
    for (const address of addresses) {
      const type = address.size === 8 ? RelocationType.Abs64 : RelocationType.Abs32;
      current.pending.push({ ...address, offset: current.out.length + address.offset, type });
    }
    if (bytes) current.out.append(bytes);
    else current.zeros(size);
  }

  code(code: Code): void {
    const { out, pending, distances, rows } = this.current;
    const start = out.length;
    out.append(code.bytes);
    for (const row of code.rows) rows.push({ ...row, offset: start + row.offset });
    for (const fixup of code.fixups) {
      const { offset, base, to, relocation: type } = fixup;
      // A relocation counts from the literal itself.
      const addend = BigInt(fixup.addend + offset - base);
      if (type === undefined || typeof to === 'number') distances.push({ start, code, fixup });
      else pending.push({ offset: start + offset, size: 4, type, symbol: to, addend });
    }
  }

  begin(symbol: OutputSymbol): void {
    this.label(symbol);
  }

  label(symbol: OutputSymbol): void {
    this.places.set(symbol, { home: this.current, value: this.current.out.length, size: 0 });
  }

  end(symbol: OutputSymbol): void {
    const place = this.placeOf(symbol);
    place.size = this.current.out.length - place.value;
  }

  alias(symbol: OutputSymbol, base: OutputSymbol, offset: number): void {
    const place = this.placeOf(base);
    this.places.set(symbol, { ...place, value: place.value + offset });
  }

  common(symbol: OutputSymbol, size: number, alignment: number): void {
    this.places.set(symbol, { home: SectionIndex.Common, value: alignment, size });
  }

  declare(symbol: OutputSymbol): void {
    this.places.set(symbol, { home: SectionIndex.Undef, value: 0, size: 0 });
  }

  descriptor(symbol: OutputSymbol, entry: OutputSymbol, kernel: KernelResources): void {
    const { out, pending } = this.current;
    const { offset } = ENTRY_OFFSET;
    this.begin(symbol);
    const type = RelocationType.Rel64;
    pending.push({ offset: out.length + offset, size: 8, type, symbol: entry, addend: BigInt(offset) });
    out.append(packDescriptor(kernel));
    this.end(symbol);
  }

  kernelCode(kernel: KernelResources): void {
    this.current.out.append(packKernelCode(kernel));
  }

  note(note: Note): void {
    this.notes.push(encodeNote(note, this.target));
  }

  lineTable(paths: readonly string[]): void {
    const code = [...this.sections.values()].filter(({ rows }) => rows.length > 0);
    this.data(
      lineTable(
        paths,
        code.map(({ symbol, rows, out }) => ({ start: symbol, rows, size: out.length })),
      ),
    );
  }

  finish(): Uint8Array {
    // Only amdhsa's runtime needs the notes loaded.
    const flags = this.target.triple.os === 'amdhsa' ? SectionFlag.Alloc : 0;
    this.section({ name: NOTE_SECTION, type: SectionType.Note, flags });
    this.align(NOTE_ALIGNMENT);
    this.current.out.append(encodeNotes(this.notes));

    const sections = [...this.sections.values()];
    for (const section of sections) this.fillDistances(section);
    const relocated = new Set<OutputSymbol>();
    for (const { pending } of sections) {
      for (let i = 0; i < pending.length; i++) {
        pending[i] = this.againstSection(pending[i]);
        relocated.add(pending[i].symbol);
      }
    }
    const indices = new Map<OutputSymbol, number>();
    const symbols = this.listSymbols(relocated).map((symbol, index): ObjectSymbol => {
      const { name, binding, type, visibility } = symbol;
      const { home, value, size } = this.placeOf(symbol);
      indices.set(symbol, index + 1);
      return { name, binding, type, other: visibility, home, value, size };
    });
    for (const section of sections) this.record(section, indices);
    const { osAbi, abiVersion, flags: elfFlags } = elfIdentity(this.target);
    return writeElf({ osAbi, abiVersion, flags: elfFlags, sections, symbols });
  }

  private bufferOf(section: Section): SectionBuffer {
    let buffer = this.sections.get(section);
    if (!buffer) {
      buffer = new SectionBuffer(section);
      this.sections.set(section, buffer);
      this.places.set(buffer.symbol, { home: buffer, value: 0, size: 0 });
    }
    return buffer;
  }

  private placeOf(symbol: OutputSymbol): Place {
    return this.places.get(symbol) as Place;
  }

  private fillDistances(section: SectionBuffer): void {
    for (const { start, code, fixup } of section.distances) {
      const { to, base, addend, half, offset } = fixup;
      const address = typeof to === 'number' ? start + code.blockOffsets[to] : this.placeOf(to).value;
      section.store(start + offset, 4, BigInt(address + addend - start - base) >> (half === 'high' ? 32n : 0n));
    }
  }

  /** As an assembler does for a local label. */
  private againstSection(relocation: Relocation): Relocation {
    const { symbol, type, addend } = relocation;
    const isGot = type === RelocationType.GotPcRel32Lo || type === RelocationType.GotPcRel32Hi;
    const isLocal = symbol.binding === Binding.Local && symbol.type !== SymbolType.AmdgpuHsaKernel;
    if (isGot || !(isLocal || usesLocalLabel(symbol, type))) return relocation;
    const { home, value } = this.placeOf(symbol);
    return { ...relocation, symbol: (home as SectionBuffer).symbol, addend: addend + BigInt(value) };
  }

  /** The local ones come first. */
  private listSymbols(relocated: ReadonlySet<OutputSymbol>): OutputSymbol[] {
    const locals: OutputSymbol[] = [];
    const others: OutputSymbol[] = [];
    for (const symbol of this.places.keys()) {
      const { name, binding } = symbol;
      if (binding !== Binding.Local) others.push(symbol);
      else if ((name !== '' && !name.startsWith(TEMPORARY_PREFIX)) || relocated.has(symbol)) locals.push(symbol);
    }
    return locals.concat(others);
  }

  /** Except on amdhsa, the relocated bytes hold the addend. */
  private record(section: SectionBuffer, indices: ReadonlyMap<OutputSymbol, number>): void {
    const hasAddends = this.target.triple.os === 'amdhsa';
    for (const { offset, size, type, symbol, addend } of section.pending) {
      const symbolIndex = indices.get(symbol) as number;
      section.relocations.push({ offset, type, symbolIndex, addend: hasAddends ? addend : undefined });
      if (!hasAddends) section.store(offset, size, addend);
    }
  }
}

/** Throws an `IrError` for what an object file cannot hold. */
export function writeObject(module: CompiledModule, locate: Locate = debugLine): Uint8Array {
  const streamer = new ObjectStreamer(module.target);
  emitModule(module, streamer, locate);
  return streamer.finish();
}
