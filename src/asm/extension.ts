import type { Expression } from '../expr/expression.js';
import type { AsmSymbol } from '../expr/symbol.js';
import type { EncodedInstruction, RegisterUse } from '../syntax/statement-encoder.js';
import type { Target } from '../target/target.js';
import type { Assembler } from './assembler.js';

/**
 * Reads a directive's operands through `assembler.parser` and acts on them. It starts after the directive's name and
 * stops before the newline of its last line. The assembler refuses whatever it leaves unread.
 */
export type Directive = (assembler: Assembler) => void;

/** By name, in lower case and with the dot. */
export type DirectiveTable = Readonly<Record<string, Directive>>;

/** A part of the language with a state of its own. One is made for each run. */
export interface Extension {
  readonly directives: DirectiveTable;
  /** After a label of the source is placed. With this hook no label is compact, which is slower. */
  label?(symbol: AsmSymbol): void;
  /** After an instruction is encoded, and before its bytes are appended. */
  instruction?(encoder: EncodedInstruction<Expression>): void;
  /** Whether `instruction` would now do nothing, so that known lines need not be encoded. */
  ignoresInstructions?(): boolean;
  /** Before each directive. */
  directive?(): void;
  /** After the last statement and before layout. */
  finish?(): void;
}

/** The symbols that count registers, such as `.amdgcn.next_free_vgpr`. A register raises them as soon as it is named. */
export interface RegisterCounters {
  includes(symbol: AsmSymbol): boolean;
  /**
   * Gives them the values that `use` calls for, and returns what restores them, or undefined if nothing changed.
   * It cannot be for good, since an instruction may be read more than once.
   */
  raiseForNow(use: RegisterUse): (() => void) | undefined;
}

/** The extension that knows the GPU and the ABI. */
export interface Platform extends Extension {
  /**
   * Asked at each instruction that follows a directive, and for the ELF header. It may fail the statement if no GPU
   * is known. Another object means another target.
   */
  target(): Target;
  /** After an instruction, or a run of them. */
  countRegisters(use: RegisterUse): void;
  readonly counters: RegisterCounters;
}
