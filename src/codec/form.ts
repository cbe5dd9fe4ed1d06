import type { Field } from '../isa/formats/field.js';
import type { Format } from '../isa/formats/format.js';
import type { ModifierName, Operand } from '../isa/instruction.js';
import type { Definition } from '../isa/instruction-set.js';
import type { Draft } from './draft.js';
import type { HalfSyntax } from './machine.js';

/** Why a value does not fit. Most refusals only mean that the next form is tried, so a costly message is put off. */
export type Refusal = string | { explain(): string };

export const explain = (refusal: Refusal): string => (typeof refusal === 'string' ? refusal : refusal.explain());

/** The fields that hold one operand or one modifier. */
export interface Slot {
  readonly fields: readonly Field[];
  /** Whether its fields hold something that it can stand for. They always do if this is absent. */
  decodes?(draft: Draft): boolean;
}

export interface OperandSlot extends Slot {
  read(draft: Draft): Operand;
  write(draft: Draft, operand: Operand): Refusal | undefined;
  /** How many words of literal it reads. */
  literalSize?(words: Int32Array): number;
}

export interface ModifierSlot extends Slot {
  readonly name: ModifierName;
  /** The value that an instruction does not list. It is undefined if every value is listed. */
  readonly unlisted: number | undefined;
  get(words: Int32Array): number;
  /** False if it cannot hold the value. */
  set(words: Int32Array, value: number): boolean;
}

export interface Violation {
  readonly message: string;
  /** The operand at fault. Without one, it is the instruction as a whole. */
  readonly operand?: OperandSlot;
}

/** A constraint across operands and modifiers. */
export type Rule = (draft: Draft) => Violation | undefined;

/** What may follow a mnemonic to ask for one encoding. */
export type Suffix = '_e32' | '_e64' | '_sdwa' | '_dpp' | '_e64_dpp';

/** Which forms of an instruction are asked for. */
export interface FormChoice {
  readonly syntaxes: readonly HalfSyntax[];
  /** The others need not be built, and most are never used. */
  readonly suffix?: string;
}

/** The slots behind the value of an instruction, or of one half of a dual-issue instruction. */
export interface Component {
  readonly definition: Definition;
  readonly defs: readonly OperandSlot[];
  readonly uses: readonly OperandSlot[];
  readonly modifiers: readonly ModifierSlot[];
  /** The modifiers that have no default. */
  readonly required: readonly ModifierSlot[];
}

/** One way to encode an instruction. */
export interface Form {
  /** The first half's, if there are two. */
  readonly definition: Definition;
  /** The format and its extension word, such as `VOP2+SDWA`. */
  readonly name: string;
  /** As printed. */
  readonly mnemonic: string;
  readonly suffix: Suffix;
  readonly format: Format;
  /** The fields that no slot holds, such as the opcode, with their values. */
  readonly fixed: readonly (readonly [Field, number])[];
  /** The words with every slot at its default. */
  readonly template: Int32Array;
  /** Words are of this form if their bits under `identityMask` are these. */
  readonly identity: Int32Array;
  readonly identityMask: Int32Array;
  /** The bits that no slot holds and that do not identify it. */
  readonly unused: Int32Array;
  /** The operands and the modifiers that a source names, in its order. */
  readonly operands: readonly OperandSlot[];
  readonly modifiers: readonly ModifierSlot[];
  /** The rank of each modifier. Modifiers of equal rank may be written in any order. */
  readonly ranks: readonly number[];
  readonly first: Component;
  readonly second: Component | undefined;
  /** The distance of a branch, in words. */
  readonly target: Field | undefined;
  readonly rules: readonly Rule[];
  /** If a rule fails, the next form is tried. Otherwise operands that fit a form and break its rules are an error. */
  readonly yields: boolean;
}
