/** One section of the source, with all that the passes learn about its bytes. */
import { readable } from '../../core/text/text.js';
import { SectionFlag, SectionType, SymbolType, type Visibility } from '../../elf/constants.js';
import type { ElfSection, ElfSymbol } from '../../elf/file.js';
import { DESCRIPTOR_SUFFIX } from '../../object/headers/kernel-descriptor.js';
import type { Code } from '../code/code.js';
import type { Line } from '../code/line.js';

export interface SectionOffset {
  readonly section: SourceSection;
  readonly offset: number;
}

export interface SourceSymbol {
  /** A byte string, unique in the source. Empty for a section's own symbol. */
  readonly name: string;
  readonly entry: ElfSymbol;
  readonly visibility: Visibility;
  /** Undefined for an absolute, common or undefined symbol. */
  readonly section: SourceSection | undefined;
  readonly offset: number;
  readonly size: number;
  readonly isLocal: boolean;
  /** Whether its name always means this place, whatever else is linked or loaded. */
  readonly isFixed: boolean;
  /** It is a kernel or a descriptor of an `.amdhsa_kernel` block, which has a say in its visibility. */
  hasDescriptor: boolean;
}

export const isFunction = ({ entry: { type } }: SourceSymbol): boolean =>
  type === SymbolType.Func || type === SymbolType.AmdgpuHsaKernel;

export const isObject = ({ entry }: SourceSymbol): boolean => entry.type === SymbolType.Object;

export const isDescriptor = (symbol: SourceSymbol): boolean =>
  isObject(symbol) && symbol.name.endsWith(DESCRIPTOR_SUFFIX);

export const isVariable = (symbol: SourceSymbol): boolean => isObject(symbol) && !isDescriptor(symbol);

/** The symbol that stands for a kernel: its descriptor, or in V2 its code. */
export const isKernelHeader = (symbol: SourceSymbol): boolean =>
  symbol.section !== undefined && (isDescriptor(symbol) || symbol.entry.type === SymbolType.AmdgpuHsaKernel);

/** A field that holds an address or a distance. */
export interface Reference {
  /** 2 for a branch. */
  readonly size: number;
  /** Undefined where it can only be written as an operand. */
  readonly asData: string | undefined;
  /** Undefined where it can only be written as data. */
  readonly asOperand: string | undefined;
}

/** Bytes that a directive stands for: a descriptor, or padding. */
export interface Block {
  readonly size: number;
  readonly text: string;
}

/** What the bytes at `offset` need in a source that has only some of the file. */
export interface Dependency {
  readonly offset: number;
  readonly target: SectionOffset | SourceSymbol;
}

/** The index of the last of `items`, sorted by offset, that starts at or before `offset`. -1 if there is none. */
export function lastAtOrBefore(items: readonly { readonly offset: number }[], offset: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].offset <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class SourceSection {
  /** 0 in an object. */
  readonly address: number;
  readonly alignment: number;
  size: number;
  /** By offset. */
  readonly symbols: SourceSymbol[] = [];
  /** Labels of our making, for the places that are referred to. */
  readonly labels = new Map<number, string>();
  /** Labels that belong to what comes before them, such as the address that `s_getpc_b64` gives. */
  readonly anchors = new Map<number, string>();
  readonly references = new Map<number, Reference>();
  readonly blocks = new Map<number, Block>();
  /** `.reloc` directives, without their first operand, for what no expression gives. */
  readonly relocations: { readonly offset: number; readonly text: string }[] = [];
  readonly dependencies: Dependency[] = [];
  /** The wavefront size of each kernel that starts here. */
  readonly kernels = new Map<number, 32 | 64>();
  /** The kernels that the GPU enters further on if it has preloaded their arguments. */
  readonly preloadingKernels: SourceSymbol[] = [];
  /** Comments for whoever edits the source. */
  readonly remarks = new Map<number, string>();
  /** Warnings, which are repeated in the source. */
  readonly cautions = new Map<number, string>();
  code: Code | undefined = undefined;
  readonly view: DataView;

  constructor(
    readonly header: ElfSection,
    readonly name: string,
    readonly bytes: Uint8Array,
    linked: boolean,
  ) {
    this.address = linked ? header.address : 0;
    this.alignment = header.alignment || 1;
    this.size = header.size;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get isLoaded(): boolean {
    return (this.header.flags & SectionFlag.Alloc) !== 0;
  }

  get isZeros(): boolean {
    return this.header.type === SectionType.Nobits;
  }

  get isCode(): boolean {
    return (this.header.flags & SectionFlag.ExecInstr) !== 0 && !this.isZeros;
  }

  instructionAt(offset: number): Line | undefined {
    return this.code?.lineAt(offset);
  }

  /** As `kernel+0x40`, for a message. */
  describe(offset: number): string {
    const owner = this.symbols.findLast((symbol) => symbol.offset <= offset && isFunction(symbol));
    return `${readable((owner ?? this).name)}+0x${(offset - (owner?.offset ?? 0)).toString(16)}`;
  }
}
