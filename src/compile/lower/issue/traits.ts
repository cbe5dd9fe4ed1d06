/** What the passes of this folder need to know of a processor and of each kind of instruction, worked out once. */
import { perSubtarget } from '../../../codec/shared.js';
import type { Op } from '../../../isa/instruction.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { type Kind, perKind } from '../../../isa/summary/summary.js';
import { operationOf } from '../../machine/operations.js';
import { Class, classOf, latencyTable } from './timing.js';

/** The places in a dual-issue instruction. VOPD3 is the long encoding. */
export enum Half {
  None = 0,
  ShortFirst = 1 << 0,
  ShortSecond = 1 << 1,
  LongFirst = 1 << 2,
  LongSecond = 1 << 3,
  Short = ShortFirst | ShortSecond,
  Long = LongFirst | LongSecond,
}

/** The loads of a clause are all of one type. */
export enum ClauseType {
  None,
  Scalar,
  Flat,
  /** Global, scratch and buffer loads. */
  Vector,
}

export interface IssueTraits {
  readonly class: Class;
  readonly halves: Half;
  /** The operation that does the same with the first two sources exchanged. */
  readonly commuted: Op | undefined;
  readonly clause: ClauseType;
}

/** VOPD has four bits for the first opcode. */
const SHORT_FIRST_OPCODES = 16;
/** Selection makes no use of these being commutative. */
const PRODUCTS: readonly Op[] = ['v_fmac_f32', 'v_fmaak_f32'];

function halvesOf({ definition: { op }, unit }: Kind, isa: InstructionSet): Half {
  const [row] = unit === 'valu' && isa.wavefrontSize === 32 ? isa.withOp(op, 'VOPD') : [];
  if (!row?.sources.every(({ type }) => type === 'f32' || type === 'i32' || type === 'k32' || type === 'mask'))
    return Half.None;
  const { traits, opcode } = row;
  const short = traits.has('vopd3') ? Half.None : opcode < SHORT_FIRST_OPCODES ? Half.Short : Half.ShortSecond;
  const long = !isa.has('gfx1250') || traits.has('no-vopd3') ? Half.None : Half.Long;
  return (short | long) & (traits.has('second') ? Half.ShortSecond | Half.LongSecond : ~0);
}

function clauseTypeOf({ tags, definition }: Kind, of: Class): ClauseType {
  const isPlainLoad = definition.results.length > 0 && !tags.has('atomic') && !tags.has('to-lds') && !tags.has('image');
  if (!isPlainLoad || (of !== Class.Smem && of !== Class.Vmem)) return ClauseType.None;
  return of === Class.Smem ? ClauseType.Scalar : tags.has('flat') ? ClauseType.Flat : ClauseType.Vector;
}

export interface IssueModel {
  readonly isa: InstructionSet;
  readonly latencies: Int32Array;
  readonly traitsOf: (kind: Kind) => IssueTraits;
}

export const issueModelOf = perSubtarget(
  (isa): IssueModel => ({
    isa,
    latencies: latencyTable(isa),
    traitsOf: perKind((kind) => {
      const { op } = kind.definition;
      const of = classOf(kind);
      const halves = halvesOf(kind, isa);
      const other = PRODUCTS.includes(op) ? op : operationOf(op, isa).commuted;
      // Only some of the reversed subtractions can be halves.
      const commuted = other !== undefined && isa.withOp(other, 'VOPD').length > 0 ? other : undefined;
      return { class: of, halves, commuted, clause: clauseTypeOf(kind, of) };
    }),
  }),
);
