/** What each operand of an instruction's value is for. It follows from the row's signature and its encoding. */
import type { Definition, Encoding } from './instruction-set.js';
import { isImmediateType, type OperandSpec, type OperandType } from './signature.js';

export type Role =
  | 'result'
  | 'source'
  /** A carry or a condition, with a bit for each lane. */
  | 'mask'
  /** The number of the lane that is read or written. */
  | 'lane'
  /** What a matrix product or a dot product is added to. */
  | 'addend'
  /** The positions of a sparse matrix's elements. */
  | 'index'
  | 'scale'
  /** What goes to memory or to an export. */
  | 'data'
  /** Each lane's address, or its index and offset into a buffer. */
  | 'address'
  | 'lds-address'
  /** A scalar address. */
  | 'base'
  /** A scalar offset. */
  | 'offset'
  /** The descriptor of a buffer, an image or a tensor. */
  | 'resource'
  | 'sampler'
  | 'coordinates'
  /** A number in a field of the instruction. */
  | 'immediate'
  /** The distance of a branch, in words from the next instruction. */
  | 'target';

export interface RoleSpec extends OperandSpec {
  readonly role: Role;
}

/** In the order of an instruction's `defs` and `uses`. An instruction may have fewer of either. */
export interface Roles {
  readonly defs: readonly RoleSpec[];
  readonly uses: readonly RoleSpec[];
}

/** An operand that rows leave out, since every instruction of the format has it. */
export const sourceSpec = (size: number, type: OperandType = 'i32'): OperandSpec => ({
  type,
  size,
  places: undefined,
  modifiers: undefined,
  reads: true,
  writes: false,
  merges: false,
});

const as = (role: Role, spec: OperandSpec = sourceSpec(0)): RoleSpec => ({ ...spec, role });

type UsesOf = (definition: Definition) => RoleSpec[];

/** The counts of a wait are modifiers. */
const scalarUses: UsesOf = ({ sources }) =>
  sources
    .filter(({ type }) => type !== 'waitcnt' && type !== 'depctr')
    .map((spec) => as(spec.type === 'label' ? 'target' : isImmediateType(spec.type) ? 'immediate' : 'source', spec));

const vectorUses: UsesOf = ({ sources, traits }) =>
  sources.map((spec, i) => {
    if (spec.type === 'mask') return as('mask', spec);
    if (spec.type === 'attr' || spec.type === 'param') return as('immediate', spec);
    if (i === 1 && traits.get('lane') === 'selected') return as('lane', spec);
    return as(i === 2 && traits.has('dot') ? 'addend' : 'source', spec);
  });

const matrixUses: UsesOf = ({ sources, traits }) =>
  sources.map((spec, i) => {
    if (i > 2 || traits.has('scales')) return as('scale', spec);
    return as(i < 2 ? 'source' : spec.type === 'index' ? 'index' : 'addend', spec);
  });

const scalarMemoryUses: UsesOf = ({ sources }) => {
  const prefetches = sources.some(({ type }) => type === 'prefetch');
  return sources.flatMap((spec) => {
    if (spec.type === 'probe') return as('immediate', spec);
    if (spec.type === 'prefetch') return [as('immediate'), as('offset'), as('immediate')];
    if (spec.size > 0) return as('data', spec);
    return [as(spec.type === 'rsrc' ? 'resource' : 'base'), ...(prefetches ? [] : [as('offset')])];
  });
};

const bufferUses: UsesOf = ({ results, sources, traits }) => {
  if (traits.has('lds-store')) return [as('resource'), as('offset')];
  if (results.length + sources.length === 0) return [];
  return [...sources.map((spec) => as('data', spec)), as('address'), as('resource'), as('offset')];
};

const flatUses: UsesOf = ({ sources, traits }) => [
  ...sources.flatMap((spec) => {
    if (spec.type === 'addr') return as('address', spec);
    if (spec.type === 'lds-addr' || traits.has('async')) return as('lds-address', spec);
    return spec.size > 0 ? as('data', spec) : [];
  }),
  ...(sources.length > 0 ? [as('base')] : []),
];

const imageUses: UsesOf = ({ sources }) => {
  const role = (type: 'data' | 'sampler') => sources.filter((spec) => spec.type === type).map((spec) => as(type, spec));
  return [...role('data'), as('coordinates'), as('resource'), ...role('sampler')];
};

const USES: Record<Encoding, UsesOf> = {
  SOP1: scalarUses,
  SOP2: scalarUses,
  SOPC: scalarUses,
  SOPK: scalarUses,
  SOPP: scalarUses,
  SMEM: scalarMemoryUses,
  VOP1: vectorUses,
  VOP2: vectorUses,
  VOPC: vectorUses,
  VOP3: vectorUses,
  VOP3P: vectorUses,
  VOPD: vectorUses,
  VINTRP: vectorUses,
  VINTERP: vectorUses,
  LDSDIR: vectorUses,
  MFMA: matrixUses,
  WMMA: matrixUses,
  DS: ({ sources }) => sources.map((spec) => as(spec.type === 'addr' ? 'address' : 'data', spec)),
  MUBUF: bufferUses,
  MTBUF: bufferUses,
  FLAT: flatUses,
  GLOBAL: flatUses,
  SCRATCH: flatUses,
  MIMG: imageUses,
  TENSOR: ({ sources }) => sources.map((spec) => as('resource', spec)),
  EXP: ({ sources }) => [as('immediate'), ...sources.map((spec) => as('data', spec))],
};

const known = new WeakMap<Definition, Roles>();

export function rolesOf(definition: Definition): Roles {
  let roles = known.get(definition);
  if (!roles) {
    const defs = definition.results.map((spec) => as(spec.type === 'mask' ? 'mask' : 'result', spec));
    roles = { defs, uses: USES[definition.encoding](definition) };
    known.set(definition, roles);
  }
  return roles;
}

/** The part of the hardware that runs an instruction. */
export type Unit = 'salu' | 'smem' | 'valu' | 'mfma' | 'wmma' | 'ds' | 'parameter' | 'vmem' | 'tensor' | 'export';

const UNITS: Record<Encoding, Unit> = {
  SOP1: 'salu',
  SOP2: 'salu',
  SOPC: 'salu',
  SOPK: 'salu',
  SOPP: 'salu',
  SMEM: 'smem',
  VOP1: 'valu',
  VOP2: 'valu',
  VOPC: 'valu',
  VOP3: 'valu',
  VOP3P: 'valu',
  VOPD: 'valu',
  VINTRP: 'valu',
  VINTERP: 'valu',
  LDSDIR: 'parameter',
  MFMA: 'mfma',
  WMMA: 'wmma',
  DS: 'ds',
  MUBUF: 'vmem',
  MTBUF: 'vmem',
  FLAT: 'vmem',
  GLOBAL: 'vmem',
  SCRATCH: 'vmem',
  MIMG: 'vmem',
  TENSOR: 'tensor',
  EXP: 'export',
};

export const unitOf = ({ encoding }: Definition): Unit => UNITS[encoding];

export const isUnit = (word: string): word is Unit => Object.values<string>(UNITS).includes(word);
