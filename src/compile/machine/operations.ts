/** What the compiler needs to know of an operation, worked out once from its row. */
import { CONSTANT_TYPES, type ConstantType } from '../../codec/constants.js';
import { placesOf } from '../../codec/operands/places.js';
import type { Op } from '../../isa/instruction.js';
import { type Definition, type InstructionSet, perOp } from '../../isa/instruction-set.js';
import { Place } from '../../isa/registers.js';
import { type RoleSpec, rolesOf, type Unit, unitOf } from '../../isa/roles.js';
import { isValueType } from '../../isa/signature.js';

export interface Source {
  readonly spec: RoleSpec;
  /** Where it may be. It is `Place.None` for a number in a field of the instruction. */
  readonly places: Place;
  readonly type: ConstantType;
  /** In registers. */
  readonly size: number;
}

export interface Operation {
  readonly op: Op;
  /** Undefined for a pseudo-operation. */
  readonly definition: Definition | undefined;
  readonly unit: Unit | undefined;
  readonly results: readonly RoleSpec[];
  readonly sources: readonly Source[];
  readonly readsScc: boolean;
  readonly writesScc: boolean;
  /** It does nothing but compute its results. */
  readonly isPure: boolean;
  /** How many scalars and literals its sources may hold. */
  readonly busLimit: number;
  /** The operation that does the same with the first two sources exchanged. */
  readonly commuted: Op | undefined;
  /** The shorter operation for a multiply-add whose result replaces its addend. */
  readonly inPlace: Op | undefined;
}

const pseudo = (op: string, isPure: boolean): Operation => ({
  op,
  definition: undefined,
  unit: undefined,
  results: [],
  sources: [],
  readsScc: false,
  writesScc: false,
  isPure,
  busLimit: 0,
  commuted: undefined,
  inPlace: undefined,
});

/** Between any two files, or from a constant. It leaves SCC alone. */
export const COPY = pseudo('copy', true);
/** Its result may hold anything. It marks where the life of a variable starts. */
export const UNDEFINE = pseudo('undefine', true);
/** It keeps its sources in their registers up to here. */
export const KEEP = pseudo('keep', false);
/** It waits until the queues in `Inst.drains`, if any, are empty. No instruction moves past it. */
export const DRAIN = pseudo('drain', false);
/** It moves the stack pointer beyond the frame, whose size is known last of all. */
export const PASS_FRAME = pseudo('pass-frame', false);
/** Instructions that are taken as they are, from `Inst.expand`. */
export const VERBATIM = pseudo('verbatim', false);

// biome-ignore format: These read better with several words to a line.
const COMMUTATIVE: readonly Op[] = [
  'v_add_f16', 'v_add_f32', 'v_add_f64', 'v_mul_f16', 'v_mul_f32', 'v_mul_f64', 'v_fma_f16', 'v_fma_f32', 'v_fma_f64',
  'v_and_b32', 'v_or_b32', 'v_xor_b32', 'v_xnor_b32', 'v_min_i32', 'v_min_u32', 'v_max_i32', 'v_max_u32',
  'v_add_nc_u32', 'v_add_co_u32', 'v_add_co_ci_u32', 'v_add_nc_u64', 'v_add_nc_u16', 'v_mul_lo_u16', 'v_mul_u64',
  'v_mul_u32_u24', 'v_mul_i32_i24', 'v_mul_hi_u32_u24', 'v_mul_hi_i32_i24',
  'v_min_f16', 'v_min_f32', 'v_max_f16', 'v_max_f32', 'v_min_num_f16', 'v_min_num_f32', 'v_max_num_f16', 'v_max_num_f32',
];

const COMMUTED: ReadonlyMap<Op, Op> = new Map([
  ...COMMUTATIVE.map((op) => [op, op] as const),
  ...['f16', 'f32', 'nc_u32', 'co_u32', 'co_ci_u32'].map((type) => [`v_sub_${type}`, `v_subrev_${type}`] as const),
]);

const IN_PLACE: ReadonlyMap<Op, Op> = new Map([
  ['v_fma_f32', 'v_fmac_f32'],
  ['v_fma_f64', 'v_fmac_f64'],
  ['v_mad_f32', 'v_mac_f32'],
]);

function placesFor(spec: RoleSpec, unit: Unit, isa: InstructionSet): Place {
  const { role, type } = spec;
  if (role === 'immediate' || role === 'target' || type === 'k16' || type === 'k32' || type === 'k64')
    return Place.None;
  if (role === 'mask' || role === 'base' || role === 'resource') return Place.Scalar;
  switch (unit) {
    case 'salu':
      return placesOf(spec, Place.Scalar | Place.Constant);
    case 'smem':
      return role === 'offset' ? Place.Scalar | Place.Constant : Place.Scalar;
    case 'valu':
      return placesOf(spec, Place.Vgpr | Place.Scalar | Place.Constant);
    case 'mfma':
      if (role === 'addend') return Place.Vector | Place.Inline;
      return role === 'source' ? Place.Vector : Place.Vgpr;
    case 'wmma':
      return role === 'addend' ? Place.Vgpr | Place.Inline : Place.Vgpr;
    default:
      if (role === 'offset') return Place.Scalar | (isa.has('register-soffset') ? Place.None : Place.Inline);
      return role === 'data' && isa.has('cdna2') && !isa.has('gfx1250') && spec.size > 2 ? Place.Vector : Place.Vgpr;
  }
}

function describe(definition: Definition, isa: InstructionSet): Operation {
  const { op, implicitReads, implicitWrites, traits } = definition;
  const { defs, uses } = rolesOf(definition);
  const unit = unitOf(definition);
  const isAlu = unit === 'salu' || unit === 'valu' || unit === 'mfma' || unit === 'wmma';
  const bus = isa.has('dual-constant-bus') && !traits.has('one-scalar') ? 2 : 1;
  const ifPresent = (other: Op | undefined) => (other !== undefined && isa.findOp(other) ? other : undefined);
  return {
    op,
    definition,
    unit,
    results: defs,
    sources: uses.map((spec) => ({
      spec,
      places: placesFor(spec, unit, isa),
      type: CONSTANT_TYPES[isValueType(spec.type) ? spec.type : 'i32'],
      size: Math.max(spec.size, 1),
    })),
    readsScc: implicitReads.includes('scc'),
    writesScc: implicitWrites.includes('scc'),
    isPure:
      isAlu &&
      defs.length + implicitWrites.length > 0 &&
      implicitWrites.every((name) => name === 'scc') &&
      !traits.has('call'),
    busLimit: unit === 'valu' ? bus - implicitReads.length : Number.POSITIVE_INFINITY,
    commuted: ifPresent(COMMUTED.get(op)),
    inPlace: ifPresent(IN_PLACE.get(op)),
  };
}

export const operationOf = perOp(describe);
