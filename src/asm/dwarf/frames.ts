/** Call frame information, as .debug_frame and .eh_frame hold it. */

import { sleb, uleb } from '../../core/bytes/leb128.js';
import { SectionFlag } from '../../elf/constants.js';
import type { AsmSymbol } from '../../expr/symbol.js';
import { ADDRESS_SIZE, FrameOp, INLINE_OPERANDS, INSTRUCTION_SIZE, OFFSET_SIZE } from '../../object/dwarf.js';
import type { ObjectBuilder } from '../layout/builder.js';
import type { Location } from '../parse/source.js';
import { DwarfWriter, difference } from './writer.js';

export const PC_REGISTER = 16;
/** The stack grows upwards, in words. */
export const DATA_ALIGNMENT = 4;
/** DW_EH_PE_pcrel | DW_EH_PE_sdata4: how .eh_frame gives a function's address. */
const PC_RELATIVE_WORD = 0x1b;

/** What lies between a `.cfi_startproc` and its `.cfi_endproc`. */
export interface Frame {
  readonly location: Location;
  readonly start: AsmSymbol;
  end: AsmSymbol;
  readonly instructions: { readonly label: AsmSymbol; readonly bytes: readonly number[] }[];
  /** As the instructions so far have left it. */
  cfaOffset: number;
  readonly simple: boolean;
  signal?: boolean;
  returnColumn?: number;
}

function encodeAdvance(steps: number): number[] {
  if (steps < INLINE_OPERANDS) return steps === 0 ? [] : [FrameOp.AdvanceLoc | steps];
  if (steps < 2 ** 8) return [FrameOp.AdvanceLoc1, steps];
  if (steps < 2 ** 16) return [FrameOp.AdvanceLoc2, steps, steps >> 8];
  return [FrameOp.AdvanceLoc4, steps, steps >> 8, steps >> 16, steps >> 24];
}

/** Frames that compare equal share a CIE in .eh_frame. */
const compareCies = (a: Frame, b: Frame): number =>
  Number(a.signal ?? false) - Number(b.signal ?? false) ||
  Number(a.simple) - Number(b.simple) ||
  (a.returnColumn ?? 2 ** 32) - (b.returnColumn ?? 2 ** 32);

const returnColumnOf = (frame: Frame): number => frame.returnColumn ?? PC_REGISTER;

/** What differs between the two sections. */
interface Format {
  readonly flags: number;
  /** Of an address, and so of the records' padding. */
  readonly addressSize: number;
  sharesCie(a: Frame, b: Frame): boolean;
  writeCie(out: DwarfWriter, frame: Frame, dwarfVersion: number): void;
  writeFdeHeader(out: DwarfWriter, frame: Frame, cie: AsmSymbol): void;
}

function writeFactors(out: DwarfWriter, frame: Frame, cieVersion: number): void {
  const returnColumn = cieVersion === 1 ? [returnColumnOf(frame)] : uleb(returnColumnOf(frame));
  out.bytes([...uleb(INSTRUCTION_SIZE), ...sleb(DATA_ALIGNMENT), ...returnColumn]);
}

const FORMATS = {
  '.eh_frame': {
    flags: SectionFlag.Alloc,
    addressSize: OFFSET_SIZE,
    sharesCie: (a, b) => compareCies(a, b) === 0,
    writeCie(out, frame) {
      out.data.u32(0);
      out.data.u8(1);
      out.string(frame.signal ? 'zRS' : 'zR');
      writeFactors(out, frame, 1);
      out.bytes([1, PC_RELATIVE_WORD]);
    },
    writeFdeHeader(out, { start, end }, cie) {
      out.value(difference(out.mark(), cie), OFFSET_SIZE);
      out.value(difference(start, out.mark()), OFFSET_SIZE);
      out.value(difference(end, start), OFFSET_SIZE);
      const augmentationSize = 0;
      out.data.u8(augmentationSize);
    },
  },
  '.debug_frame': {
    flags: 0,
    addressSize: ADDRESS_SIZE,
    sharesCie: (a, b) => returnColumnOf(a) === returnColumnOf(b),
    writeCie(out, frame, dwarfVersion) {
      const version = dwarfVersion === 2 ? 1 : Math.min(dwarfVersion, 4);
      out.data.u32(-1);
      out.data.u8(version);
      out.string('');
      if (version >= 4) out.bytes([ADDRESS_SIZE, 0]);
      writeFactors(out, frame, version);
    },
    writeFdeHeader(out, { start, end }, cie) {
      out.offset(cie);
      out.address(start);
      out.value(difference(end, start), ADDRESS_SIZE);
    },
  },
} satisfies Record<string, Format>;

export function writeFrames(object: ObjectBuilder, name: keyof typeof FORMATS, all: readonly Frame[], version: number) {
  const format: Format = FORMATS[name];
  const out = new DwarfWriter(object, name, { flags: format.flags });
  const frames = all.toSorted(compareCies);
  let cie = out.mark();
  frames.forEach((frame, index) => {
    if (index === 0 || !format.sharesCie(frames[index - 1], frame)) {
      cie = out.mark();
      out.counted(() => {
        format.writeCie(out, frame, version);
        out.align(format.addressSize);
      });
    }
    out.counted(() => {
      format.writeFdeHeader(out, frame, cie);
      let reached = frame.start;
      for (const { label, bytes } of frame.instructions) {
        out.advance(reached, label, encodeAdvance);
        out.bytes(bytes);
        reached = label;
      }
      // Zeros between two objects' sections would read as the end of the table.
      out.align(index === frames.length - 1 ? ADDRESS_SIZE : format.addressSize);
    });
  });
}
