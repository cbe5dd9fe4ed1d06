import type { ElfSection } from '../elf/file.js';
import type { LinkSettings } from '../object/link-settings.js';

export interface LinkInput {
  /** For messages. */
  readonly name: string;
  /** A relocatable object or an archive. It is not changed. */
  readonly bytes: Uint8Array;
  /** Link every member of an archive, not only those that define a needed symbol. */
  readonly wholeArchive?: boolean;
}

/** Where a section of an input object was loaded. */
export interface PlacedSection {
  readonly file: string;
  readonly header: ElfSection;
  readonly address: number;
  /** It refers to code in another object. */
  readonly reachesOtherCode: boolean;
}

export interface BuildId {
  readonly size: number;
  /** Is given the finished file, with zeros where the `size` bytes of the ID go. */
  compute(file: Uint8Array): Uint8Array;
}

/** With none of them set, the result is that of `ld.lld -shared`. */
export interface LinkOptions
  extends Pick<LinkSettings, 'relroPadding' | 'separateSegments' | 'sectionOrder' | 'elfFlags'> {
  /** A loadable code object is `shared`. A `relocatable` one can be linked again. */
  readonly kind?: 'shared' | 'pie' | 'executable' | 'relocatable';
  /** A symbol or an address. */
  readonly entry?: string;
  /** Symbols to take from archives even if nothing refers to them. */
  readonly required?: readonly string[];
  /** Whether a symbol may be left for the loader to define. By default only a shared object may. */
  readonly allowUndefined?: boolean;
  /** The first of several definitions wins. */
  readonly allowMultipleDefinition?: boolean;
  /** Drops the sections that no exported, required or entry symbol leads to. */
  readonly gcSections?: boolean;
  /** Which references bind to the shared object's own definitions, whatever their visibility. */
  readonly symbolic?: 'all' | 'functions';
  /** Lists an executable's global symbols for the loader, as a shared object's always are. */
  readonly exportDynamic?: boolean;
  /** Is given the names of the defined global symbols, as byte strings, and returns those to make local. */
  readonly chooseLocal?: (names: string[]) => string[];
  readonly soname?: string;
  readonly hashStyle?: 'sysv' | 'gnu' | 'both';
  readonly strip?: 'debug' | 'all';
  /** Which local symbols to leave out: those that start with `.L`, or all. */
  readonly discardLocals?: 'temporary' | 'all';
  readonly buildId?: BuildId;
  /** How SHF_MERGE sections shrink: not at all, by equal entries (the default), or by equal string tails too. */
  readonly merge?: 'none' | 'equal' | 'tails';
  /** Writes one metadata note that lists every object's kernels, where lld puts the notes side by side. */
  readonly mergeMetadata?: boolean;
  /** Lets an object's `.wavesmith.link` section override these options. */
  readonly followRecorded?: boolean;
  readonly bindNow?: boolean;
  /** Whether data that only relocations write gets a segment of its own. It does by default. */
  readonly relro?: boolean;
  /** Allows dynamic relocations in read-only sections. */
  readonly textRelocations?: boolean;
  /** The alignment of segments, a power of two. */
  readonly maxPageSize?: number;
  /** Reads a member of a thin archive, whose `path` starts from the archive's folder. */
  readonly readMember?: (archiveName: string, path: string) => Uint8Array;
  /** Is told where the inputs went. */
  readonly placed?: (sections: PlacedSection[]) => void;
  readonly warn?: (message: string) => void;
}
