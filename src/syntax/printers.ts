/** Text from words, and text from values. */
import { Decoder } from '../codec/decoder.js';
import { Encoder } from '../codec/encoder.js';
import { Sink } from '../core/bytes/sink.js';
import { byteString } from '../core/text/text.js';
import type { Instruction } from '../isa/instruction.js';
import type { InstructionSet } from '../isa/instruction-set.js';
import type { Subtarget } from '../target/target.js';
import { printedSyntax } from './form-syntax.js';
import { TextDraft } from './text-draft.js';

/** A decoder that can print its last instruction, as LLVM spells it. */
export class PrintingDecoder extends Decoder {
  declare readonly draft: TextDraft;

  constructor(subtarget: Subtarget) {
    super(subtarget, new TextDraft());
  }

  print(out: Sink): void {
    if (this.form) printedSyntax(this.form, this.machine).print(this.draft, out);
  }
}

/** An encoder of values that can print its last instruction. */
export class PrintingEncoder extends Encoder {
  declare readonly draft: TextDraft;

  constructor(subtarget: Subtarget) {
    super(subtarget, new TextDraft());
  }

  print(out: Sink): void {
    const { draft, form } = this;
    const { symbol } = draft;
    draft.printDeferred = symbol === undefined ? undefined : () => out.text(symbol);
    // The words alone must say whether a constant needs `lit`, as they do for a decoder.
    draft.decoded = true;
    if (form) printedSyntax(form, this.machine).print(draft, out);
    draft.decoded = false;
  }

  /** Throws an `InputError` if the instruction cannot be encoded. */
  format(instruction: Instruction): string {
    const out = new Sink(128);
    this.encode(instruction);
    this.print(out);
    return byteString(out.bytes, 0, out.length);
  }
}

/** The numbers of waits and guards are counts, which read best in decimal. */
export function formatGuards(isa: InstructionSet, guards: readonly Instruction[]): string[] {
  const encoder = new PrintingEncoder(isa);
  return guards.map((each) => encoder.format(each).replace(/\b0x[\da-f]+/g, (digits) => `${Number(digits)}`));
}

/** The text of a fix. */
export function describeInsertion(isa: InstructionSet, fix: readonly Instruction[]): string {
  const texts = formatGuards(isa, fix).map((text) => `'${text}'`);
  return `insert ${texts.join(' and ')} before it`;
}
