/** The static R_AMDGPU_* relocations: what each computes, and the field that it goes in. */
import { RELOCATION_NAMES, RelocationType } from '../../elf/constants.js';
import type { Word64 } from '../../elf/records.js';
import { high32, low32 } from '../word64.js';

export enum Formula {
  /** S + A */
  Absolute,
  /** S + A - P */
  PcRelative,
  /** G + GOT + A - P */
  GotPcRelative,
}

interface Field {
  readonly size: number;
  /** The addend that a SHT_REL object keeps in the field. */
  readAddend(view: DataView, at: number): Word64;
  write(view: DataView, at: number, value: Word64): void;
  /** Says why the field can't hold `value`, if it can't. */
  check?(value: Word64): string | undefined;
}

const outside = (value: Word64, min: number, max: number): string | undefined =>
  value < min || value > max ? `cannot hold ${value}, only ${min} to ${max}` : undefined;

const LOW_HALF: Field = {
  size: 4,
  readAddend: (view, at) => view.getInt32(at, true),
  write: (view, at, value) => view.setInt32(at, low32(value), true),
};

const HIGH_HALF: Field = {
  size: 4,
  // AMDGPUUsage has the addend zero-extended, which only shows in a high half.
  readAddend: (view, at) => view.getUint32(at, true),
  write: (view, at, value) => view.setInt32(at, high32(value), true),
};

const WORD32: Field = { ...LOW_HALF, check: (value) => outside(value, -(2 ** 31), 2 ** 32 - 1) };

const DISTANCE32: Field = { ...LOW_HALF, check: (value) => outside(value, -(2 ** 31), 2 ** 31 - 1) };

const WORD64: Field = {
  size: 8,
  readAddend: (view, at) => view.getBigInt64(at, true),
  write(view, at, value) {
    LOW_HALF.write(view, at, value);
    HIGH_HALF.write(view, at + 4, value);
  },
};

/** A branch counts words from the instruction after it. */
const branchWords = (distance: Word64): number => (Number(distance) - 4) / 4;

const BRANCH: Field = {
  size: 2,
  readAddend: (view, at) => view.getInt16(at, true) * 4 + 4,
  write: (view, at, value) => view.setInt16(at, branchWords(value), true),
  check: (value) =>
    Number.isInteger(branchWords(value))
      ? outside(branchWords(value), -(2 ** 15), 2 ** 15 - 1)
      : `is misaligned: the target is ${value} bytes away, not a multiple of 4`,
};

export interface RelocationKind {
  readonly formula: Formula;
  readonly field: Field;
  /** Whether a loader can apply it. */
  readonly dynamic?: boolean;
}

export const RELOCATION_KINDS: Readonly<Record<number, RelocationKind>> = {
  [RelocationType.Abs32Lo]: { formula: Formula.Absolute, field: LOW_HALF, dynamic: true },
  [RelocationType.Abs32Hi]: { formula: Formula.Absolute, field: HIGH_HALF, dynamic: true },
  [RelocationType.Abs64]: { formula: Formula.Absolute, field: WORD64, dynamic: true },
  [RelocationType.Abs32]: { formula: Formula.Absolute, field: WORD32 },
  [RelocationType.Rel16]: { formula: Formula.PcRelative, field: BRANCH },
  [RelocationType.Rel32]: { formula: Formula.PcRelative, field: DISTANCE32 },
  [RelocationType.Rel32Lo]: { formula: Formula.PcRelative, field: LOW_HALF },
  [RelocationType.Rel32Hi]: { formula: Formula.PcRelative, field: HIGH_HALF },
  [RelocationType.Rel64]: { formula: Formula.PcRelative, field: WORD64 },
  [RelocationType.GotPcRel]: { formula: Formula.GotPcRelative, field: DISTANCE32 },
  [RelocationType.GotPcRel32Lo]: { formula: Formula.GotPcRelative, field: LOW_HALF },
  [RelocationType.GotPcRel32Hi]: { formula: Formula.GotPcRelative, field: HIGH_HALF },
};

export const relocationName = (type: number): string => `relocation ${RELOCATION_NAMES[type] ?? `type ${type}`}`;
