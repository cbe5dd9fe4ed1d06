/** The words by which a rule names a set of instructions: the traits of a row, its unit, and those made here. */
import { writesHighHalf } from '../effects/partial.js';
import { type Instruction, Selection } from '../instruction.js';
import type { Definition } from '../instruction-set.js';
import { isUnit, rolesOf, type Unit, unitOf } from '../roles.js';
import type { OperandType } from '../signature.js';
import { isTrait, type Trait } from '../traits.js';

const takes = ({ sources }: Definition, type: OperandType): boolean => sources.some((spec) => spec.type === type);

/** The tags that hold for every instance of an operation. */
const OPERATION_TAGS = {
  flat: ({ encoding }) => encoding === 'FLAT',
  image: ({ encoding }) => encoding === 'MIMG',
  xdl: (row) => unitOf(row) === 'mfma' && !row.traits.has('sgemm') && !row.traits.has('dgemm'),
  getreg: (row) => takes(row, 'hwreg') && row.results.length > 0,
  setreg: (row) => takes(row, 'hwreg') && row.results.length === 0,
  sampler: (row) => takes(row, 'sampler') || row.traits.has('msaa'),
  interpolates: (row) => takes(row, 'attr'),
  indexed: ({ traits, implicitReads }) => traits.has('relative') && implicitReads.includes('m0'),
} satisfies Record<string, (definition: Definition) => boolean>;

type Test = (instruction: Instruction) => boolean;

/** Element formats below this have eight bits. */
const FIRST_NARROW_FORMAT = 2;

function hasScalarOffset(definition: Definition): Test | false {
  const at = rolesOf(definition).uses.findIndex(({ role }) => role === 'offset');
  return unitOf(definition) === 'vmem' && at >= 0 && (({ uses }) => uses[at]?.kind === 'register');
}

/** A conversion whose `op_sel` chooses a byte of its result other than the first, or that always packs its result. */
const writesByte = ({ modifiers: { op_sel = 0 } }: Instruction, { traits }: Definition): boolean =>
  traits.has('byte-result') && (traits.get('byte-result') === 'always' || op_sel >= 4);

/** The tags that depend on operands or modifiers. Each gives its test, or false for an operation that never has it. */
const INSTANCE_TAGS = {
  dpp: (row) => unitOf(row) === 'valu' && (({ modifiers }) => (modifiers.dpp_ctrl ?? modifiers.dpp8) !== undefined),
  gds: (row) => unitOf(row) === 'ds' && (({ modifiers }) => Boolean(modifiers.gds)),
  /** A load whose data goes to LDS. */
  'to-lds': (row) =>
    unitOf(row) === 'vmem' && !row.traits.has('lds-store') && (({ modifiers }) => Boolean(modifiers.lds)),
  /** M0 holds its address in LDS. */
  'by-m0': (row) =>
    unitOf(row) === 'ds'
      ? row.implicitReads.includes('m0') && (() => true)
      : unitOf(row) === 'vmem' && (({ modifiers }) => Boolean(modifiers.lds)),
  /** An atomic that returns the old value. */
  returns: ({ traits }) => traits.has('atomic') && (({ defs }) => defs.length > 0),
  'scalar-offset': hasScalarOffset,
  /** Its result is put into a part of its VGPR. */
  shifted: (row) =>
    unitOf(row) === 'valu' &&
    ((instruction) => {
      const [result] = instruction.defs;
      const isSelected = (instruction.modifiers.dst_sel ?? Selection.Dword) !== Selection.Dword;
      return (
        isSelected ||
        writesByte(instruction, row) ||
        (result?.kind === 'register' && writesHighHalf(instruction, row, result))
      );
    }),
  /** It reads the high half of its first source for the high half of its result. */
  packed: ({ encoding, traits }) =>
    encoding === 'VOP3P' &&
    !traits.has('no-op_sel') &&
    (({ modifiers: { op_sel_hi = traits.has('mix') ? 0 : 1 } }) => (op_sel_hi & 1) === 1),
  /** A matrix product that takes twice as long, since a factor has 8-bit elements. */
  slow: (row) =>
    row.traits.has('formats') &&
    (({ modifiers: { cbsz = 0, blgp = 0, matrix_a_fmt = cbsz, matrix_b_fmt = blgp } }) =>
      Math.min(matrix_a_fmt, matrix_b_fmt) < FIRST_NARROW_FORMAT),
} satisfies Record<string, (definition: Definition) => Test | false>;

export type Tag = Trait | Unit | keyof typeof OPERATION_TAGS | keyof typeof INSTANCE_TAGS;

export const isTag = (word: string): word is Tag =>
  isTrait(word) || isUnit(word) || Object.hasOwn(OPERATION_TAGS, word) || Object.hasOwn(INSTANCE_TAGS, word);

/** A trait such as `dpp` says what a row allows, and the tag of that name what an instruction has. */
export const operationTags = (definition: Definition): Tag[] => [
  ...[...definition.traits.keys()].filter((trait) => !Object.hasOwn(INSTANCE_TAGS, trait)),
  unitOf(definition),
  ...Object.entries(OPERATION_TAGS).flatMap(([tag, holds]) => (holds(definition) ? (tag as Tag) : [])),
];

export interface InstanceTag {
  readonly tag: Tag;
  readonly holds: Test;
}

export const instanceTags = (definition: Definition): InstanceTag[] =>
  Object.entries(INSTANCE_TAGS).flatMap(([tag, testFor]) => {
    const holds = testFor(definition);
    return holds ? { tag: tag as Tag, holds } : [];
  });
