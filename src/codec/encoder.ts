import { InputError } from '../core/errors.js';
import type { Instruction, Op } from '../isa/instruction.js';
import type { Subtarget } from '../target/target.js';
import { formsOf } from './catalog.js';
import { Draft } from './draft.js';
import type { Form, Suffix } from './form.js';
import { dualForms } from './forms/vector/dual.js';
import type { Machine } from './machine.js';
import { perSubtarget } from './shared.js';
import { ValueWriter } from './values.js';

/** From the shortest encoding to the longest. */
const SUFFIXES: readonly Suffix[] = ['_e32', '_e64', '_sdwa', '_dpp', '_e64_dpp'];

interface OpForms {
  readonly op: Op;
  forms: readonly Form[];
  /** How many of `SUFFIXES` have their forms in the list. */
  suffixCount: number;
}

/** The forms of each operation, built a suffix at a time, since most instructions fit the first. */
class FormsByOp {
  private readonly single = new Map<Op, OpForms>();
  private readonly pairs = new Map<string, readonly Form[]>();

  constructor(readonly machine: Machine) {}

  /** In the order in which they are tried. Undefined if the processor lacks the operation. */
  of(op: Op): OpForms | undefined {
    let known = this.single.get(op);
    if (!known && this.machine.findOp(op)) {
      known = { op, forms: [], suffixCount: 0 };
      this.single.set(op, known);
    }
    return known;
  }

  /** Adds the forms of the next suffix. */
  extend(known: OpForms): void {
    const { machine } = this;
    const suffix = SUFFIXES[known.suffixCount];
    const added = machine
      .withOp(known.op, machine.definitionOf(known.op).encoding)
      .flatMap((definition) => formsOf(machine, definition, { syntaxes: ['halves', 'whole'], suffix }))
      .filter((form) => form.suffix === suffix);
    known.forms = known.forms.concat(added);
    known.suffixCount++;
  }

  pair(first: Op, second: Op): readonly Form[] {
    const halves = (op: Op) => this.machine.withOp(op, 'VOPD');
    const key = `${first} ${second}`;
    let forms = this.pairs.get(key);
    if (!forms) {
      forms = halves(first).flatMap((x) => halves(second).flatMap((y) => dualForms(this.machine, x, y)));
      if (forms.length > 0) this.pairs.set(key, forms);
    }
    return forms;
  }
}

const formsByOp = perSubtarget((machine) => new FormsByOp(machine));

/** Turns the value of an instruction into words, which are left in its fields. */
export class Encoder {
  readonly machine: Machine;
  readonly words: Int32Array;
  wordCount = 0;
  /** The form that was chosen. */
  form: Form | undefined = undefined;
  private readonly forms: FormsByOp;
  private readonly writer: ValueWriter;
  private progress = 0;
  /** The failure of the form that got furthest. It is only worked out for `encode`. */
  private failure: string | undefined = undefined;

  constructor(
    subtarget: Subtarget,
    readonly draft = new Draft(),
  ) {
    this.forms = formsByOp(subtarget);
    this.machine = this.forms.machine;
    this.words = draft.words;
    this.writer = new ValueWriter(draft);
  }

  /** Throws an `InputError` that says why no form takes the instruction. */
  encode(instruction: Instruction): void {
    if (this.tryEncode(instruction)) return;
    this.progress = -1;
    this.failure = this.whyNoForms(instruction);
    this.search(instruction);
    const { failure } = this;
    this.failure = undefined;
    throw new InputError(`cannot encode ${instruction.op} for ${this.machine.processor.name}: ${failure}`);
  }

  /** False if no form takes the instruction. */
  tryEncode(instruction: Instruction): boolean {
    if (!this.search(instruction)) return false;
    this.wordCount = this.draft.finish();
    const { flip } = instruction;
    if (flip === undefined) return true;
    this.words.fill(0, this.wordCount);
    for (const [i, bits] of flip.entries()) this.words[i] ^= bits;
    this.wordCount = Math.max(this.wordCount, flip.length);
    return flip.length <= this.words.length;
  }

  private search(instruction: Instruction): boolean {
    const { op, dual } = instruction;
    if (dual) return this.choose(this.forms.pair(op, dual.op), 0, instruction);
    const known = this.forms.of(op);
    if (!known) return false;
    for (let tried = 0; !this.choose(known.forms, tried, instruction); this.forms.extend(known)) {
      if (known.suffixCount === SUFFIXES.length) return false;
      tried = known.forms.length;
    }
    return true;
  }

  private choose(forms: readonly Form[], first: number, instruction: Instruction): boolean {
    const { writer } = this;
    for (let i = first; i < forms.length; i++) {
      const form = forms[i];
      if (instruction.form !== undefined && instruction.form !== form.name) continue;
      if (!writer.write(form, instruction)) {
        if (this.failure !== undefined) this.note(form, writer.progress, writer.failure);
      } else if (form.rules.length === 0 || instruction.flip !== undefined || this.obeysRules(form)) {
        this.form = form;
        return true;
      }
    }
    return false;
  }

  private obeysRules(form: Form): boolean {
    const { rules } = form;
    for (let i = 0; i < rules.length; i++) {
      const violation = rules[i](this.draft);
      if (violation === undefined) continue;
      if (this.failure !== undefined) this.note(form, this.writer.progress + 1, violation.message);
      return false;
    }
    return true;
  }

  /** The 64-bit form takes the most kinds of operand, so of two that stop at one place it has the fuller account. */
  private note({ suffix }: Form, progress: number, failure: string): void {
    if (progress < this.progress || (progress === this.progress && suffix !== '_e64')) return;
    this.progress = progress;
    this.failure = failure;
  }

  private whyNoForms({ op, dual, form, flip }: Instruction): string {
    if (!this.machine.findOp(op)) return 'this GPU has no such operation';
    if (flip && flip.length > this.words.length) return 'flip has too many words';
    if (form !== undefined) return `it has no form ${form}`;
    return dual ? `it cannot be issued together with ${dual.op}` : 'it is only half of a dual-issue instruction';
  }
}
