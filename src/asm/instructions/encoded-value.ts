import type { Form } from '../../codec/form.js';
import type { Machine } from '../../codec/machine.js';
import type { Sink } from '../../core/bytes/sink.js';
import type { Expression } from '../../expr/expression.js';
import type { Instruction, RegisterFileName } from '../../isa/instruction.js';
import { PrintingEncoder } from '../../syntax/printers.js';
import type { EncodedInstruction, Fixup } from '../../syntax/statement-encoder.js';
import type { Subtarget } from '../../target/target.js';

function nextFree({ defs, uses }: Instruction, file: RegisterFileName): number {
  const ends = [...defs, ...uses].map((each) =>
    each.kind === 'register' && each.file === file ? each.index + each.size : 0,
  );
  return Math.max(0, ...ends);
}

/** A generated instruction, in the shape that an encoded statement has. */
export class EncodedValue implements EncodedInstruction<Expression> {
  readonly machine: Machine;
  readonly words: Int32Array;
  readonly wordCount: number;
  readonly form: Form | undefined;
  readonly fixup: Fixup<Expression> | undefined;
  readonly nextFreeSgpr: number;
  readonly nextFreeVgpr: number;
  readonly nextFreeAgpr: number;
  private readonly encoder: PrintingEncoder;

  constructor(
    private readonly value: Instruction,
    subtarget: Subtarget,
    refer: (symbol: string) => Expression,
  ) {
    this.encoder = new PrintingEncoder(subtarget);
    this.encoder.encode(value);
    ({ machine: this.machine, words: this.words, wordCount: this.wordCount, form: this.form } = this.encoder);
    const { symbol, size, literalSize } = this.encoder.draft;
    const kind = literalSize === 2 ? 'literal64' : 'literal32';
    this.fixup = symbol === undefined ? undefined : { kind, offset: 4 * size, expression: refer(symbol), at: 0 };
    this.nextFreeSgpr = nextFree(value, 's');
    this.nextFreeVgpr = nextFree(value, 'v');
    this.nextFreeAgpr = nextFree(value, 'a');
  }

  instruction(): Instruction {
    return this.value;
  }

  print(sink: Sink): void {
    this.encoder.print(sink);
  }
}
