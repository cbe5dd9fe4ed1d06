/** Encodes a function, and fills in its branches. */
import { Encoder } from '../../codec/encoder.js';
import { Sink } from '../../core/bytes/sink.js';
import { readable } from '../../core/text/text.js';
import { RelocationType } from '../../elf/constants.js';
import { constant, instruction } from '../../isa/instruction.js';
import { IrError } from '../../llvm-ir/module.js';
import type { Target } from '../../target/target.js';
import type { CompiledFunction, Emitted, Reference } from '../compiled.js';
import type { Row, SourceLines } from './debug/source-lines.js';
import { isFinal, type OutputSymbol, type Symbols } from './symbols.js';

/** A literal that depends on an address. Offsets count from the start of the code. */
export interface Fixup {
  readonly offset: number;
  /** The address that `s_get_pc_i64` gave. */
  readonly base: number;
  /** A number is a block. */
  readonly to: OutputSymbol | number;
  readonly addend: number;
  readonly half: Reference['half'];
  /** Undefined if it is the distance to a place in the same section, which needs no linker. */
  readonly relocation: RelocationType | undefined;
}

export interface Code {
  readonly target: Target;
  readonly blocks: readonly (readonly Emitted[])[];
  readonly bytes: Uint8Array;
  readonly blockOffsets: readonly number[];
  /** One for each instruction with a symbol, in order. */
  readonly fixups: readonly Fixup[];
  readonly rows: readonly Row[];
}

interface Branch {
  readonly offset: number;
  readonly target: number;
  readonly block: number;
  readonly index: number;
}

/** Some gfx10 chips hang on a branch of exactly this many words. */
const FAULTY_OFFSET = 0x3f;
const NOP: Emitted = { instruction: instruction('s_nop', [], [constant(0)]) };

/** With no OS, the driver fills these in with the first two words of the scratch buffer's descriptor. */
const DRIVER_SYMBOLS = ['SCRATCH_RSRC_DWORD0', 'SCRATCH_RSRC_DWORD1'];

const RELOCATIONS = {
  direct: { low: RelocationType.Rel32Lo, high: RelocationType.Rel32Hi },
  got: { low: RelocationType.GotPcRel32Lo, high: RelocationType.GotPcRel32Hi },
};

class CodeEncoder {
  private readonly out = new Sink(1024);
  private readonly encoder: Encoder;
  private readonly blockOffsets: number[] = [];
  private readonly fixups: Fixup[] = [];
  private readonly branches: Branch[] = [];
  private readonly rows: Row[] = [];

  constructor(
    private readonly func: CompiledFunction,
    private readonly blocks: Code['blocks'],
    private readonly symbols: Symbols,
    private readonly lines: SourceLines,
  ) {
    this.encoder = new Encoder(func.settings.target);
  }

  encode(): Code {
    const { func, blocks, out, blockOffsets, fixups, rows, symbols, lines } = this;
    for (let block = 0; block < blocks.length; block++) this.encodeBlock(block);
    const { target } = func.settings;
    if (target.processor.features.has('offset-3f-bug')) {
      const faulty = this.branches.filter((branch) => this.wordsOf(branch) === FAULTY_OFFSET);
      if (faulty.length > 0) return new CodeEncoder(func, withNopsAfter(blocks, faulty), symbols, lines).encode();
    }
    for (const branch of this.branches) this.fillBranch(branch);
    return { target, blocks, bytes: out.view(), blockOffsets, fixups, rows };
  }

  private encodeBlock(block: number): void {
    const { out, encoder } = this;
    const list = this.blocks[block];
    let base: number | undefined;
    this.blockOffsets.push(out.length);
    for (let index = 0; index < list.length; index++) {
      const emitted = list[index];
      const { instruction, target, reference, origin } = emitted;
      const offset = out.length;
      this.lines.note(this.rows, offset, origin, index === 0);
      if (!encoder.tryEncode(instruction)) this.refuse(emitted);
      for (let i = 0; i < encoder.wordCount; i++) out.u32(encoder.words[i]);
      if (target !== undefined) this.branches.push({ offset, target, block, index });
      else if (instruction.op === 's_get_pc_i64') base = out.length;
      else if (reference || encoder.draft.symbol !== undefined) this.fixups.push(this.fixupOf(emitted, base));
    }
  }

  /** The back end is at fault, so this is no `InputError`. */
  private refuse({ instruction }: Emitted): void {
    try {
      this.encoder.encode(instruction);
    } catch (cause) {
      const where = `in @${readable(this.func.source.name)}`;
      throw new Error(`${where}: ${(cause as Error).message}: ${JSON.stringify(instruction)}`, { cause });
    }
  }

  /** The literal is the last word that was written. */
  private fixupOf({ reference, origin }: Emitted, base: number | undefined): Fixup {
    const { func, symbols } = this;
    const { symbol: name, literalSize } = this.encoder.draft;
    const offset = this.out.length - 4;
    if (name === undefined || literalSize !== 1) throw new Error('a reference needs a symbol in a 32-bit literal');
    if (!reference) {
      if (!DRIVER_SYMBOLS.includes(name)) {
        throw new IrError(
          `an instruction cannot name the symbol '${readable(name)}'`,
          (origin ?? func.source).position,
        );
      }
      const relocation = RelocationType.Abs32Lo;
      return { offset, base: offset, to: symbols.external(name), addend: 0, half: 'low', relocation };
    }
    if (base === undefined) throw new Error('a reference needs an s_get_pc_i64 before it in its block');
    const { half, throughGot, offset: addend } = reference;
    if (throughGot && addend !== 0) throw new Error('a reference through the GOT cannot have an offset');
    const to = typeof reference.to === 'number' ? reference.to : symbols.of(reference.to);
    const isNear =
      typeof to === 'number' || (!throughGot && isFinal(to) && to.section === symbols.of(func.source).section);
    const relocation = isNear ? undefined : RELOCATIONS[throughGot ? 'got' : 'direct'][half];
    // Except on amdhsa the literal itself holds the addend, and linkers take it as unsigned.
    const stored = addend + offset - base;
    if (!isNear && func.settings.target.triple.os !== 'amdhsa' && stored !== stored >>> 0) {
      throw new IrError(`only amdhsa can relocate an offset of ${addend} bytes`, (origin ?? func.source).position);
    }
    return { offset, base, to, addend, half, relocation };
  }

  /** A branch counts words from the next instruction. */
  private wordsOf({ offset, target }: Branch): number {
    return (this.blockOffsets[target] - offset - 4) / 4;
  }

  private fillBranch(branch: Branch): void {
    const words = this.wordsOf(branch);
    if (words !== (words << 16) >> 16) throw new Error(`a branch of ${words} words is out of reach`);
    this.out.bytes[branch.offset] = words;
    this.out.bytes[branch.offset + 1] = words >> 8;
  }
}

function withNopsAfter(blocks: Code['blocks'], branches: readonly Branch[]): Code['blocks'] {
  const padded = blocks.map((block) => [...block]);
  for (const { block, index } of [...branches].reverse()) padded[block].splice(index + 1, 0, NOP);
  return padded;
}

export const encodeCode = (
  func: CompiledFunction,
  blocks: Code['blocks'],
  symbols: Symbols,
  lines: SourceLines,
): Code => new CodeEncoder(func, blocks, symbols, lines).encode();
