/** The value of an instruction, read from the words of a form and written to them. */
import { type Instruction, type ModifierName, OFF, type Operand } from '../isa/instruction.js';
import type { Draft } from './draft.js';
import { type Component, explain, type Form, type OperandSlot, type Refusal } from './form.js';

function readComponent({ definition, defs, uses, modifiers }: Component, draft: Draft, form: string): Instruction {
  const results: Operand[] = [];
  for (let i = 0; i < defs.length; i++) {
    const result = defs[i].read(draft);
    if (result !== OFF) results.push(result);
  }
  const sources = new Array<Operand>(uses.length);
  for (let i = 0; i < uses.length; i++) sources[i] = uses[i].read(draft);
  const listed: { [Name in ModifierName]?: number } = {};
  for (let i = 0; i < modifiers.length; i++) {
    const slot = modifiers[i];
    const value = slot.get(draft.words);
    if (value !== slot.unlisted) listed[slot.name] = value;
  }
  return { op: definition.op, defs: results, uses: sources, modifiers: listed, form };
}

export function readInstruction({ first, second, name }: Form, draft: Draft): Instruction {
  const instruction = readComponent(first, draft, name);
  return second ? { ...instruction, dual: readComponent(second, draft, name) } : instruction;
}

/** Writes values into forms. After a failure it can say what did not fit. */
export class ValueWriter {
  /** How many operands and modifiers did fit. */
  progress = 0;
  private subject = '';
  private index = 0;
  private refusal: Refusal = '';

  constructor(private readonly draft: Draft) {}

  get failure(): string {
    const place = this.subject === 'defs' || this.subject === 'uses' ? `${this.subject}[${this.index}]` : this.subject;
    return `${place}: ${explain(this.refusal)}`;
  }

  write({ template, identity, first, second }: Form, instruction: Instruction): boolean {
    const { draft } = this;
    draft.begin(template);
    for (let i = 0; i < identity.length; i++) draft.words[i] |= identity[i];
    this.progress = 0;
    if (!this.component(first, instruction)) return false;
    return !second || !instruction.dual || this.component(second, instruction.dual);
  }

  private component(component: Component, instruction: Instruction): boolean {
    const { defs, uses } = component;
    // The result of a buffer atomic is checked against its data, and any other result is needed by the sources.
    const isTied = defs.length === 1 && defs[0].fields.length === 0;
    return (
      (isTied || this.operands('defs', defs, instruction.defs)) &&
      this.operands('uses', uses, instruction.uses) &&
      (!isTied || this.operands('defs', defs, instruction.defs)) &&
      this.modifiers(component, instruction)
    );
  }

  private operands(subject: 'defs' | 'uses', slots: readonly OperandSlot[], operands: readonly Operand[]): boolean {
    for (let i = 0; i < slots.length || i < operands.length; i++) {
      const operand = i < operands.length ? (operands[i] ?? OFF) : OFF;
      const refusal = i < slots.length ? slots[i].write(this.draft, operand) : surplus(operand);
      if (refusal !== undefined) {
        this.index = i;
        return this.fail(subject, refusal);
      }
      this.progress++;
    }
    return true;
  }

  private modifiers({ modifiers: slots, required }: Component, { modifiers }: Instruction): boolean {
    for (const name in modifiers) {
      const value = modifiers[name as ModifierName];
      if (value === undefined) continue;
      let at = 0;
      while (at < slots.length && slots[at].name !== name) at++;
      if (at === slots.length) return this.fail(name, 'the instruction has no such modifier');
      if (!Number.isInteger(value) || !slots[at].set(this.draft.words, value))
        return this.fail(name, 'the modifier cannot have this value');
      this.progress++;
    }
    for (let i = 0; i < required.length; i++) {
      if (modifiers[required[i].name] === undefined) return this.fail(required[i].name, 'the modifier is missing');
    }
    return true;
  }

  private fail(subject: string, refusal: Refusal): false {
    this.subject = subject;
    this.refusal = refusal;
    return false;
  }
}

const surplus = ({ kind }: Operand): Refusal | undefined =>
  kind === 'off' ? undefined : 'the instruction has no such operand';
