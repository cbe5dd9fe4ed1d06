/** The conditions by which a row of the hazard table selects instructions, beyond the tags of isa/summary/tags.ts. */
import { constant, type Instruction, instruction, type Modifiers, register } from '../../isa/instruction.js';
import { Flag, findAccess } from '../../isa/summary/access.js';
import { immediateOf, type Kind, type Summary } from '../../isa/summary/summary.js';
import { expandNames } from '../../isa/table.js';
import type { Processor } from '../../target/processors.js';
import { type AluCounter, drain, SCALAR_FILLER } from './guards.js';

/** Whether an instruction of some kind matches: never, always, or depending on its operands. */
export type Test = boolean | ((summary: Summary) => boolean);

export const passes = (test: Test, summary: Summary): boolean => (typeof test === 'boolean' ? test : test(summary));

export interface Condition {
  test(kind: Kind): Test;
  /** An instruction that meets the condition and changes nothing, to stand before `next`. */
  guard?(next: Instruction, processor: Processor): Instruction;
}

export function anyOp(...patterns: string[]): Condition {
  const ops = new Set(patterns.flatMap(expandNames));
  return { test: ({ definition }) => ops.has(definition.op) };
}

const allZero = (modifiers: Modifiers, names: readonly (keyof Modifiers)[]) =>
  names.every((name) => modifiers[name] === 0);

const waitsForAll = ({ definition }: Kind): boolean => definition.traits.get('waits') === 'all';

export const drains = (...counters: readonly AluCounter[]): Condition => ({
  test: (kind) =>
    kind.definition.op === 's_wait_alu'
      ? ({ instruction: { modifiers } }) => allZero(modifiers, counters)
      : waitsForAll(kind),
  guard: () => drain(...counters),
});

const emptiesCounters = (...names: readonly (keyof Modifiers)[]): Condition => ({
  test: (kind) =>
    kind.definition.op === 's_waitcnt'
      ? ({ instruction: { modifiers } }) => allZero(modifiers, names)
      : waitsForAll(kind),
  guard: () => instruction('s_waitcnt', [], [], Object.fromEntries(names.map((name) => [name, 0]))),
});

const emptiesCounter =
  (name: string) =>
  ({ definition }: Kind): Test =>
    definition.traits.get('waits') === name && ((summary) => immediateOf(summary) === 0);

const HWREG_ID = 0x3f;

export function hwregOf({ instruction: { uses } }: Summary): number | undefined {
  return uses[0].kind === 'constant' ? uses[0].value & HWREG_ID : undefined;
}

export const namesHwreg = (...ids: readonly number[]): Condition => ({
  test: ({ tags }) => (tags.has('getreg') || tags.has('setreg')) && ((summary) => ids.includes(hwregOf(summary) ?? 0)),
});

const isVectorAlu = ({ unit }: Kind): boolean => unit === 'valu' || unit === 'wmma';

/** One half of the scratch base is read as an operand, or through its hardware register. */
const readsScratchBase = (half: number): Condition => ({
  test: (kind) =>
    kind.tags.has('getreg')
      ? namesHwreg(HWREG_SCRATCH_BASE + half).test(kind)
      : (kind.unit === 'salu' || isVectorAlu(kind)) &&
        (({ instruction: { uses } }) =>
          uses.some(
            (use) =>
              use.kind === 'register' &&
              use.file === 'flat_scratch_base' &&
              use.index <= half &&
              half < use.index + use.size,
          )),
});

const HWREG_SCRATCH_BASE = 20;
const VSKIP_BIT = 28;
/** With more addresses than this, an image instruction of gfx10 takes 16 bytes or more. */
const SHORT_ADDRESS_LIST = 5;

function setsVskip({ instruction: { uses } }: Summary): boolean {
  const field = uses[0].kind === 'constant' ? uses[0].value : 0;
  const offset = (field >> 6) & 31;
  return offset === VSKIP_BIT || (offset < VSKIP_BIT && offset + ((field >> 11) & 31) >= VSKIP_BIT);
}

/** How many address registers an image instruction lists. Zero if they are consecutive. */
export const addressesOf = ({ instruction: { uses } }: Summary): number =>
  uses.find((use) => use.kind === 'list')?.registers.length ?? 0;

/** An LDS-direct load has a field of its own for the vector ALU's counter. */
export const vectorWaitOf = ({ instruction: { modifiers } }: Summary): number =>
  modifiers.wait_vdst ?? modifiers.wait_va_vdst ?? 0;

export const waitsForScalars = (kind: Kind): Test =>
  emptiesCounter('lgkmcnt')(kind) || emptiesCounters('lgkmcnt').test(kind);

const isSparse = ({ definition }: Kind): boolean => definition.sources.some(({ type }) => type === 'index');
const F32_WMMA = anyOp('v_wmma_f32_16x16x4_f32');
const IU8_WMMA = anyOp('v_wmma_i32_16x16x64_iu8', 'v_swmmac_i32_16x16x128_iu8');

export const CONDITIONS: Readonly<Record<string, Condition | undefined>> = {
  any: { test: () => true },
  buffer: { test: ({ definition: { encoding } }) => encoding === 'MUBUF' || encoding === 'MTBUF' },
  'from-resource': { test: ({ definition }) => definition.sources.some(({ type }) => type === 'rsrc') },
  branches: { test: ({ definition, flow }) => definition.encoding === 'SOPP' && flow !== 'next' && flow !== 'end' },
  /** Its encoding says that it is not to LDS. */
  'addressed-vmem': { test: ({ unit, tags }) => unit === 'vmem' && !tags.has('flat') },
  sparse: { test: isSparse },
  'long-nsa': { test: ({ tags }) => tags.has('image') && ((summary) => addressesOf(summary) > SHORT_ADDRESS_LIST) },
  'offset-bits-1-2': { test: () => (summary) => ((summary.instruction.modifiers.offset ?? 0) & 6) !== 0 },

  mode: namesHwreg(1),
  status: namesHwreg(2),
  trapsts: namesHwreg(3),
  'state-priv': namesHwreg(4),
  'vskip-bit': { test: ({ tags }) => tags.has('setreg') && setsVskip },
  'scratch-base-lo': readsScratchBase(0),
  'scratch-base-hi': readsScratchBase(1),

  fma64: anyOp('v_{fma,fmac}_f64'),
  'float-atomic': anyOp(
    '{buffer,flat,global}_atomic_{cmpswap,min,max}_{f32,f64}',
    'image_atomic_{fcmpswap,min_flt,max_flt}',
  ),
  permlanes: anyOp(
    'v_{permlane16,permlanex16}_{,var_}b32',
    'v_permlane{64,16_swap,_bcast,_up,_down,_xor,_idx_gen}_b32',
  ),
  /** The one WMMA of gfx1250 that runs on the vector ALU itself. */
  'f32-wmma': F32_WMMA,
  iu8: IU8_WMMA,
  'short-wmma': {
    test: (kind) =>
      kind.unit === 'wmma' && !(isSparse(kind) || kind.tags.has('slow') || F32_WMMA.test(kind) || IU8_WMMA.test(kind)),
  },
  'counter-wait': { test: ({ definition, tags }) => tags.has('waits') || definition.op === 's_waitcnt' },
  'valu-writes-sgpr': {
    test: (kind) => isVectorAlu(kind) && (({ accesses }) => findAccess(accesses, Flag.Write | Flag.Scalar) !== 0),
  },
  'lgkmcnt-zero': { test: waitsForScalars },
  'waits-for-valu': { test: ({ unit }) => unit === 'parameter' && ((summary) => vectorWaitOf(summary) === 0) },
  'waits-for-vmem': {
    test: ({ unit }) => unit === 'parameter' && (({ instruction }) => instruction.modifiers.wait_vm_vsrc === 0),
  },

  'drains-valu': drains('depctr_va_vdst'),
  'drains-vmem': drains('depctr_vm_vsrc'),
  'drains-salu': drains('depctr_sa_sdst'),
  'drains-sgprs': drains('depctr_sa_sdst', 'depctr_va_sdst'),
  'waitcnt-zero': emptiesCounters('vmcnt', 'expcnt', 'lgkmcnt'),
  'vscnt-zero': {
    test: emptiesCounter('vscnt'),
    guard: () => instruction('s_waitcnt_vscnt', [], [register('null'), constant(0)]),
  },
  /** The scalar ALU runs it. The others of its unit are handled when they issue. */
  'real-salu': {
    test: ({ unit, tags, definition: { encoding, op } }) =>
      unit === 'salu' && encoding !== 'SOPP' && !tags.has('waits') && op !== 's_version',
    guard: () => SCALAR_FILLER,
  },
  /**
   * A `v_nop` is dropped before it reaches the ALU. The guard copies the next instruction's source to itself. Where a
   * result and a source may be in different banks, it is a comparison that goes nowhere.
   */
  'real-valu': {
    test: (kind) => isVectorAlu(kind) && kind.definition.op !== 'v_nop',
    guard: ({ uses: [source] }, { features }) => {
      if (features.has('vgpr-banks'))
        return instruction('v_cmp_eq_u32', [register('null')], [constant(0), constant(0)]);
      const own = register('v', source.kind === 'register' ? source.index : 0);
      return instruction('v_mov_b32', [own], [own]);
    },
  },
};
