/** Finds the device code in a file, whatever holds it. */
import { type ByteSource, bytesSource, overlapTooMuch, sliceSource } from '../../core/bytes/byte-source.js';
import { InputError } from '../../core/errors.js';
import { type ArchiveEntry, archiveEntries } from '../../elf/archive.js';
import { ElfFile } from '../../elf/file.js';
import { shortTargetId } from '../../target/target-id.js';
import { isAmdgpuTriple } from '../../target/triple.js';
import { targetOfCodeObject } from '../code-object.js';
import { bundleSize, parseBundleId, readBundleTable } from './bundle.js';
import { decompressBundle } from './compressed-bundle.js';
import { type Format, formatOf, isSpirv, nextContainer, skipPadding } from './formats.js';
import { coffDeviceSections, type DeviceSection, elfDeviceSections, isFatBinary, isKpackReference } from './host.js';
import { Kpack, type KpackEntry, type KpackReference, readKpackReference } from './kpack.js';
import type { Damage, Member } from './member.js';
import { readOffloadBinary } from './offload-binary.js';
import { FileRegion } from './place.js';

export interface SearchOptions {
  /** The most that one compressed bundle may expand to. */
  readonly maxDecompressedSize?: number;
  /** Opens a member of a thin archive, by its path from the archive's folder. */
  readonly openMember?: (path: string) => ByteSource;
  /** Opens, one at a time, the files that a host binary's path to its kpack archives leads to. */
  readonly openKpacks?: (path: string) => Iterable<{ name: string; contents: ByteSource }>;
  /** Whether to find SPIR-V too, and bitcode that is to become it. It is true by default. */
  readonly spirv?: boolean;
}

type Found<Result = void> = AsyncGenerator<Member | Damage, Result>;

/** What a container says that an entry is for. */
interface Label {
  readonly triple?: string;
  readonly target?: string;
}

/** A row with this much damage is not worth searching further. */
const MOST_FAULTS = 100;

/**
 * Every AMDGPU code object and bitcode module in the file, in order, and then its SPIR-V, reading no more than their
 * headers. A compressed bundle stays in memory only while one of its members does. Throws an `InputError` if the file
 * is of no known format.
 */
export function findMembers(name: string, contents: ByteSource, options: SearchOptions = {}): Found {
  const place = FileRegion.ofFile(name, contents);
  const format = formatOf(contents);
  if (format) return new Search(options).all(place, format);
  throw new InputError(`${place.name}: not a code object, an archive, an offload bundle or a host binary`);
}

/** Containers nest in a fixed order (archive, host binary, kpack or compression, bundle), so the search always ends. */
class Search {
  private count = 0;
  private hasSpirv = false;
  private wantsSpirv = false;

  constructor(private readonly options: SearchOptions) {}

  /** SPIR-V takes a pass of its own, so that the numbers of the other members are the same with it and without. */
  async *all(place: FileRegion, format: Format): Found {
    yield* this.file(place, format);
    if (!this.hasSpirv || this.options.spirv === false) return;
    this.wantsSpirv = true;
    for await (const found of this.file(place, format)) if (found.kind !== 'damage') yield found;
  }

  private async *file(place: FileRegion, format: Format): Found {
    try {
      if (format === 'archive') yield* this.archive(place);
      else if (format === 'host-elf') yield* this.hostElf(place);
      else if (format === 'host-pe' || format === 'host-coff')
        yield* this.host(place, coffDeviceSections(place.contents));
      else if (format === 'kpack') yield* this.kpack(place, () => true);
      else if (format === 'code-object' || format === 'bitcode') yield* this.member(() => place, place, {});
      else yield* this.row(place);
    } catch (error) {
      yield place.damage(error);
    }
  }

  private async *archive(place: FileRegion): Found {
    for (const entry of archiveEntries(place.name, place.contents)) {
      try {
        const inner = this.archiveMember(place, entry);
        const format = formatOf(inner.contents);
        if (format && format !== 'archive') yield* this.file(inner, format);
      } catch (error) {
        yield place.damage(error, entry.offset);
      }
    }
  }

  private archiveMember(place: FileRegion, { name, offset, contents: range }: ArchiveEntry): FileRegion {
    const fullName = `${place.name}(${name})`;
    if (range) {
      const contents = sliceSource(place.contents, range.offset, range.size);
      return place.open({ format: 'archive', name, headerOffset: offset, ...range }, fullName, contents);
    }
    const contents = this.options.openMember?.(name);
    if (!contents) throw new InputError(`the member ${name} of a thin archive is in a file of its own`);
    return place.open({ format: 'thin-archive', name, offset: 0, size: contents.size }, fullName, contents);
  }

  /** Without a section table, as in a file that was cut short or stripped of it, containers are found by their magic. */
  private async *hostElf(place: FileRegion): Found {
    let sections: DeviceSection[] | undefined;
    try {
      const file = new ElfFile(place.name, place.contents);
      if (file.sections.length > 0) sections = elfDeviceSections(file);
    } catch (error) {
      yield place.damage(error);
    }
    yield* sections ? this.host(place, sections) : this.row(place, nextContainer);
  }

  private async *host(place: FileRegion, sections: readonly DeviceSection[]): Found {
    if (overlapTooMuch(place.contents, sections)) throw new InputError('the sections of device code overlap');
    // Of the bundles that were moved to a kpack archive, the parts that did not fill a page are still there.
    const isMoved = sections.some(isKpackReference);
    for (const { bundleId, ...section } of sections.filter((each) => !(isMoved && isFatBinary(each)))) {
      const enter = () => place.enter({ format: 'section', ...section }, `section '${section.name}'`);
      try {
        if (isKpackReference(section)) yield* this.kpacks(place, readKpackReference(enter().contents));
        else yield* bundleId === undefined ? this.row(enter()) : this.member(enter, place, parseBundleId(bundleId));
      } catch (error) {
        yield place.damage(error);
      }
    }
  }

  /** As when the binary is loaded, the first archive that has a bundle's code for a GPU is the one that counts. */
  private async *kpacks(host: FileRegion, { binary, paths }: KpackReference): Found {
    const seen = new Set<string>();
    function isWanted(entry: KpackEntry): boolean {
      const key = `${entry.binary} ${entry.target}`;
      return entry.binary.replace(/#\d+$/, '') === binary && seen.size < seen.add(key).size;
    }
    const { openKpacks } = this.options;
    let hasArchive = false;
    for (const path of paths) {
      for (const { name, contents } of openKpacks?.(path) ?? []) {
        hasArchive = true;
        const place = host.open({ format: 'kpack-reference', name, offset: 0, size: contents.size }, name, contents);
        yield* this.kpack(place, isWanted);
      }
    }
    if (seen.size > 0) return;
    const cause = hasArchive ? `has no code for ${binary}` : openKpacks ? 'was not found' : 'is a file of its own';
    throw new InputError(`its GPU code is in the kpack archive ${paths.join(' or ')}, which ${cause}`);
  }

  private async *kpack(place: FileRegion, isWanted: (entry: KpackEntry) => boolean): Found {
    try {
      const archive = new Kpack(place.contents);
      for (const entry of archive.entries.filter(isWanted)) {
        const { binary, target, ordinal, offset, size } = entry;
        const name = `${place.name}(${binary} for ${target})`;
        try {
          const contents = await archive.contents(entry, this.options.maxDecompressedSize);
          const inner = place.open({ format: 'kpack', ordinal, offset, size }, name, contents);
          yield* this.member(() => inner, place, { triple: 'amdgcn', target });
        } catch (error) {
          yield place.damage(error, offset);
        }
      }
    } catch (error) {
      yield place.damage(error);
    }
  }

  /** Bundles and offload binaries, one after another. `skip` passes what lies between them. */
  private async *row(place: FileRegion, skip = skipPadding): Found {
    const { contents } = place;
    let faults = 0;
    for (let at = skip(contents, 0); at < contents.size; ) {
      try {
        at = skip(contents, at + (yield* this.container(place, at)));
      } catch (error) {
        yield place.damage(error, at);
        if (++faults === MOST_FAULTS) throw new InputError(`gave up after ${MOST_FAULTS} damaged bundles`);
        at = nextContainer(contents, at + 1);
      }
    }
  }

  /** Returns the size of the container at `offset`. */
  private async *container(place: FileRegion, offset: number): Found<number> {
    const rest = sliceSource(place.contents, offset, place.contents.size - offset);
    const format = formatOf(rest);
    if (format === 'bundle') return yield* this.bundle(place, offset, rest);
    if (format === 'compressed-bundle') {
      const { bytes, compressedSize: size, ...how } = await decompressBundle(rest, this.options.maxDecompressedSize);
      const name = `${place.nameAt(offset)} (decompressed)`;
      const inner = place.open({ format, offset, size, ...how }, name, bytesSource(bytes));
      try {
        if (formatOf(inner.contents) !== 'bundle') throw new InputError('not an offload bundle in binary form');
        yield* this.bundle(inner, 0, inner.contents);
      } catch (error) {
        yield inner.damage(error);
      }
      return size;
    }
    if (format !== 'offload-binary') throw new InputError('expected an offload bundle or an offload binary');
    const { size, image, ...label } = readOffloadBinary(rest);
    const layer = { format, container: { offset, size }, offset: offset + image.offset, size: image.size };
    yield* this.member(() => place.enter(layer, 'the image'), place, label);
    return size;
  }

  private *bundle(place: FileRegion, start: number, source: ByteSource): Generator<Member | Damage, number> {
    const table = readBundleTable(source);
    const { entries } = table;
    const container = { offset: start, size: bundleSize(source, table) };
    if (overlapTooMuch(sliceSource(source, 0, container.size), entries))
      throw new InputError("the bundle's entries overlap");
    for (const { id, offset, size } of entries) {
      if (size === 0) continue;
      const layer = { format: 'bundle', id, container, offset: start + offset, size } as const;
      yield* this.member(() => place.enter(layer, `the bundle's entry ${id}`), place, parseBundleId(id));
    }
    // What an entry with a damaged range left behind would be reported a second time.
    const isCut = entries.some(({ offset, size }) => offset + size > source.size);
    return isCut ? nextContainer(source, container.size) : container.size;
  }

  /** Entries for the host and for other makers' devices are passed over. */
  private *member(enter: () => FileRegion, outer: FileRegion, { triple, target }: Label): Generator<Member | Damage> {
    let place = outer;
    try {
      place = enter();
      const { name, layers, contents } = place;
      const kind = isSpirv(contents) ? 'spirv' : formatOf(contents);
      const isLabelledOurs = triple === undefined ? undefined : isAmdgpuTriple(triple);
      if (kind === 'spirv' || (kind === 'bitcode' && triple?.startsWith('spirv64-amd-'))) {
        this.hasSpirv = true;
        if (this.wantsSpirv) yield { kind, index: this.count++, name, target: target || undefined, layers, contents };
      } else if (this.wantsSpirv) {
        return;
      } else if (kind === 'code-object') {
        const found = targetName(new ElfFile(name, contents)) ?? (target || undefined);
        yield { kind, index: this.count++, name, target: found, layers, contents };
      } else if (kind === 'bitcode' && isLabelledOurs !== false) {
        yield { kind, index: this.count++, name, target: target || undefined, layers, contents };
      } else if (isLabelledOurs) {
        throw new InputError(`the entry for ${target || triple} is neither a code object nor bitcode`);
      }
    } catch (error) {
      yield place.damage(error);
    }
  }
}

/** A code object for a processor that we don't know can still be listed and extracted. */
function targetName(file: ElfFile): string | undefined {
  try {
    const target = targetOfCodeObject(file);
    return target.isa.major === 0 ? undefined : shortTargetId(target);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
