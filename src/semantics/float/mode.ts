/** The MODE register, and what it says about floats. */
import type { InstructionSet } from '../../isa/instruction-set.js';

export enum Rounding {
  NearestEven,
  Up,
  Down,
  TowardZero,
}

/** The first bit of each field. */
export enum ModeBit {
  Round32 = 0,
  Round16And64 = 2,
  Denorm32 = 4,
  Denorm16And64 = 6,
  Dx10Clamp = 8,
  Ieee = 9,
  VgprBanks = 12,
  Fp16Overflow = 23,
  GprIndexing = 27,
  SkipVectors = 28,
}

/** How floats of one width are treated. */
export interface Precision {
  readonly rounding: Rounding;
  readonly flushesInputs: boolean;
  readonly flushesOutputs: boolean;
}

export const IEEE_DEFAULT: Precision = { rounding: Rounding.NearestEven, flushesInputs: false, flushesOutputs: false };

export interface FloatMode {
  readonly single: Precision;
  readonly halfAndDouble: Precision;
  /** Minimum and maximum pass on a signalling NaN, and output modifiers are ignored. */
  readonly ieee: boolean;
  readonly clampsNaN: boolean;
  /** A half that overflows becomes the largest finite one. */
  readonly saturatesHalves: boolean;
  /** Only gfx1250's manual extends that to bfloat16. */
  readonly saturatesBfloats: boolean;
}

export function floatModeOf(mode: number, isa: InstructionSet): FloatMode {
  const isSet = (bit: number) => ((mode >> bit) & 1) === 1;
  const precision = (round: ModeBit, denorm: ModeBit): Precision => ({
    rounding: (mode >> round) & 3,
    flushesInputs: !isSet(denorm),
    flushesOutputs: !isSet(denorm + 1),
  });
  const isFixed = isa.has('fixed-ieee-mode');
  return {
    single: precision(ModeBit.Round32, ModeBit.Denorm32),
    halfAndDouble: precision(ModeBit.Round16And64, ModeBit.Denorm16And64),
    ieee: !isFixed && isSet(ModeBit.Ieee),
    clampsNaN: isFixed || isSet(ModeBit.Dx10Clamp),
    saturatesHalves: isSet(ModeBit.Fp16Overflow),
    saturatesBfloats: isSet(ModeBit.Fp16Overflow) && isa.has('gfx1250'),
  };
}
