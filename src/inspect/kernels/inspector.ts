/** Reads the kernels of a code object of any ABI. */
import { readable } from '../../core/text/text.js';
import { demangle } from '../../demangle/demangle.js';
import { FileType } from '../../elf/constants.js';
import type { ElfFile } from '../../elf/file.js';
import { MsgpackReader } from '../../msgpack/reader.js';
import { notesOf, targetOfCodeObject, withFileName } from '../../object/code-object.js';
import { DESCRIPTOR_SUFFIX } from '../../object/headers/kernel-descriptor.js';
import { kernelNameOf } from '../../object/headers/kernel-header.js';
import { asMap } from '../../object/metadata/values.js';
import { decodeWords, isNote, NOTE_KINDS, type NoteKind } from '../../object/notes.js';
import { occupancy } from '../../object/occupancy.js';
import { kernelsOfV2Note } from '../../program/metadata.js';
import { Symbols } from '../../program/symbols.js';
import { MACH_MASK, targetOfElf } from '../../target/elf-identity.js';
import { PROCESSORS } from '../../target/processors.js';
import { resourcesOf } from '../../target/resources.js';
import type { Target } from '../../target/target.js';
import { shortTargetId } from '../../target/target-id.js';
import { DETAIL_KEYS, hsaKernels } from './hsa.js';
import { v2Kernels } from './kernel-code.js';
import type { CodeObjectInfo, Kernel, KernelDetails, KernelFacts, OccupancyLimit } from './model.js';
import { CONFIG_SECTION, legacyPalShaders, mesaShaders, palShaders } from './shaders.js';

export interface InspectOptions {
  /** Give each kernel its `details`. */
  readonly details?: boolean;
  /** Only the kernels whose name, mangled or not, has one of these in it. */
  readonly names?: readonly string[];
}

interface Names extends Pick<Kernel, 'name' | 'demangledName'> {
  readonly symbol: string;
  /** The names that followed these last time. Comparing a long name is much cheaper than hashing it. */
  next: Names | undefined;
}

/** A library repeats its kernels for each GPU, one after another, so only recent names are worth keeping. */
const REMEMBERED_CHARACTERS = 1 << 23;
/** Where two resources allow equally few waves, the first is named. */
const LIMITS: readonly OccupancyLimit[] = ['vgprs', 'sgprs', 'lds', 'workGroupSize'];
const LARGEST_WORK_GROUP = 1024;

/** Use one for all the code objects of a library, since it caches demangled names. */
export class KernelInspector {
  private readonly metadata: MsgpackReader;
  private readonly known = new Map<string, Names>();
  private remembered = 0;
  private last: Names | undefined = undefined;

  constructor(private readonly options: InspectOptions = {}) {
    this.metadata = new MsgpackReader(new Set(options.details ? [] : DETAIL_KEYS));
  }

  /** Throws an `InputError` that names the file. A caller that has read its symbols may pass them on. */
  inspect(file: ElfFile, symbols?: Symbols): CodeObjectInfo {
    const target = targetOf(file);
    const { os } = target.triple;
    const isKnown = target.isa.major !== 0;
    return {
      target: isKnown ? shortTargetId(target) : null,
      os,
      codeObjectVersion: os === 'amdhsa' ? target.codeObjectVersion : null,
      loadable: file.header.type !== FileType.Rel,
      maxOccupancy: isKnown ? resourcesOf(target.processor).wavesPerSimd : null,
      kernels: withFileName(file, () => this.facts(file, target, symbols))
        .filter((facts) => this.isWanted(facts))
        .map((facts) => this.kernel(facts, target)),
    };
  }

  private facts(file: ElfFile, target: Target, symbols = new Symbols(file)): KernelFacts[] {
    const notes = notesOf(file);
    const contents = (kind: NoteKind) => notes.filter((note) => isNote(note, kind)).map((note) => note.description);
    const documents = contents(NOTE_KINDS.NT_AMDGPU_METADATA).map((bytes) => asMap(this.metadata.decode(bytes)));
    const config = file.sections.find(({ name }) => name === CONFIG_SECTION);
    // What the file holds decides, not its header: V3 was first written with the ABI version of V2.
    return hsaKernels(documents, symbols, target).concat(
      target.triple.os === 'amdhsa' && !config
        ? v2Kernels(contents(NOTE_KINDS.NT_AMD_HSA_METADATA).flatMap(kernelsOfV2Note), symbols, target)
        : mesaShaders(config ? decodeWords(file.data(config)) : [], symbols, target),
      documents.flatMap((document) => palShaders(document, symbols, target)),
      contents(NOTE_KINDS.NT_AMD_PAL_METADATA).flatMap((bytes) =>
        legacyPalShaders(decodeWords(bytes), symbols, target),
      ),
    );
  }

  private isWanted(facts: KernelFacts): boolean {
    const { names: parts = [] } = this.options;
    if (parts.length === 0) return true;
    const { name, demangledName } = this.names(facts.name);
    const names = [name, demangledName];
    const { symbol } = facts;
    if (symbol !== undefined && symbol !== facts.name + DESCRIPTOR_SUFFIX)
      names.push(readable(symbol), readable(demangle(kernelNameOf('descriptor', symbol))));
    return parts.some((part) => names.some((each) => each.includes(part)));
  }

  private names(symbol: string): Names {
    const { last } = this;
    let names = last?.next?.symbol === symbol ? last.next : this.known.get(symbol);
    if (!names) {
      // Lengths within a mangled name count bytes, so it is decoded afterwards.
      names = { name: readable(symbol), demangledName: readable(demangle(symbol)), symbol, next: undefined };
      this.remembered += symbol.length + names.demangledName.length;
      if (this.remembered > REMEMBERED_CHARACTERS) {
        this.known.clear();
        this.remembered = 0;
      }
      this.known.set(symbol, names);
    }
    if (last) last.next = names;
    this.last = names;
    return names;
  }

  private kernel(facts: KernelFacts, target: Target): Kernel {
    const wavefrontSize = facts.wavefrontSize ?? target.wavefrontSize;
    const by = wavesByResource(facts, target, wavefrontSize);
    const waves = by && Math.min(by.vgprs, by.sgprs, by.lds, by.workGroupSize);
    const isFull = waves === resourcesOf(target.processor).wavesPerSimd;
    const { name, demangledName } = this.names(facts.name);
    return {
      name,
      demangledName,
      vgprs: facts.vgprs ?? null,
      agprs: facts.agprs ?? (target.processor.features.has('cdna1') || target.isa.major === 0 ? null : 0),
      sgprs: facts.sgprs ?? null,
      roundedCounts: facts.roundedCounts ?? false,
      ldsBytes: facts.ldsBytes === undefined ? 0 : facts.ldsBytes,
      scratchBytes: facts.scratchBytes ?? 0,
      dynamicStack: facts.dynamicStack ?? false,
      vgprSpills: facts.vgprSpills ?? null,
      sgprSpills: facts.sgprSpills ?? null,
      wavefrontSize,
      maxWorkGroupSize: facts.maxWorkGroupSize ?? null,
      codeBytes: facts.codeBytes ?? null,
      occupancy: waves,
      occupancyLimit: (!isFull && by && LIMITS.find((limit) => by[limit] === waves)) || null,
      details: this.options.details ? detailsOf(facts, by) : undefined,
    };
  }
}

/** The metadata for a processor newer than this program can still be listed, as if none were named. */
function targetOf(file: ElfFile): Target {
  const { header } = file;
  if (PROCESSORS.some(({ mach }) => mach === (header.flags & MACH_MASK))) return targetOfCodeObject(file);
  return withFileName(file, () => targetOfElf({ ...header, flags: 0 }));
}

function wavesByResource(facts: KernelFacts, target: Target, wavefrontSize: number): KernelDetails['occupancyBy'] {
  if (target.isa.major === 0 || facts.vgprs === undefined) return null;
  const required = facts.requiredWorkGroupSize?.reduce((product, size) => product * size);
  const { byVgprs, bySgprs, byLds, byWorkGroupSize } = occupancy(
    { processor: target.processor, wavefrontSize: wavefrontSize === 32 ? 32 : 64, cuMode: facts.cuMode ?? false },
    {
      vgprs: facts.allocatedVgprs ?? facts.vgprs,
      sgprs: Math.max(facts.sgprs ?? 0, facts.leastAllocatedSgprs ?? 0),
      ldsBytes: facts.ldsBytes ?? 0,
      workGroupSize: required ?? (facts.maxWorkGroupSize || LARGEST_WORK_GROUP),
      fixedWorkGroupSize: required !== undefined,
    },
  );
  return { vgprs: byVgprs, sgprs: bySgprs, lds: byLds, workGroupSize: byWorkGroupSize };
}

function detailsOf(facts: KernelFacts, occupancyBy: KernelDetails['occupancyBy']): KernelDetails {
  const details = facts.details?.();
  return {
    occupancyBy,
    requiredWorkGroupSize: facts.requiredWorkGroupSize ?? null,
    kernargBytes: facts.kernargBytes ?? null,
    arguments: details?.arguments ?? [],
    descriptor: details?.descriptor ?? {},
    preloadedRegisters: details?.preloadedRegisters ?? [],
  };
}
