/** The members of a container, and where they lie. */
import type { ByteSource } from '../../core/bytes/byte-source.js';
import type { Compression } from './compressed-bundle.js';

export interface Range {
  readonly offset: number;
  readonly size: number;
}

/**
 * One container on the way from a file to a member. Its range says where the next layer, or the member, lies within
 * the previous layer's range. After a compressed bundle, that is within the decompressed bytes.
 */
export type Layer = Range &
  (
    | { readonly format: 'archive'; readonly name: string; readonly headerOffset: number }
    /** The member is a file of its own, which the range covers. */
    | { readonly format: 'thin-archive'; readonly name: string }
    /** The same for a kpack archive that a host binary points to. */
    | { readonly format: 'kpack-reference'; readonly name: string }
    /** The range is the entry as it is stored, which may be compressed. */
    | { readonly format: 'kpack'; readonly ordinal: number }
    | { readonly format: 'section'; readonly name: string }
    /** The range is the whole compressed bundle, with its header. */
    | ({ readonly format: 'compressed-bundle' } & Compression)
    | { readonly format: 'bundle'; readonly id: string; readonly container: Range }
    | { readonly format: 'offload-binary'; readonly container: Range }
  );

/** The display name of each kind of member that is not machine code. */
export const IR_NAMES = { bitcode: 'LLVM bitcode', spirv: 'SPIR-V' } as const;
export type IrKind = keyof typeof IR_NAMES;

export interface Member {
  /** A code object is any ELF file for AMDGPU, linked or not. */
  readonly kind: 'code-object' | IrKind;
  /** Its number among the file's members, from 0. */
  readonly index: number;
  /** The file and the place in it, for messages. */
  readonly name: string;
  /** A processor with its settings, such as `gfx90a:xnack-`. Undefined where nothing names one. */
  readonly target: string | undefined;
  /** Outermost first. Empty if the member is the file itself. */
  readonly layers: readonly Layer[];
  readonly contents: ByteSource;
}

/** A part of the file that could not be read. The search goes on after it. */
export interface Damage {
  readonly kind: 'damage';
  /** Names the file, the offset and the cause. */
  readonly message: string;
}

/** Where the member, or the compressed bundle that has it, starts in the file. */
export function fileOffset({ layers }: Pick<Member, 'layers'>): number {
  let offset = 0;
  for (const layer of layers) {
    offset += layer.offset;
    if (layer.format === 'compressed-bundle' || layer.format === 'kpack-reference') break;
  }
  return offset;
}
