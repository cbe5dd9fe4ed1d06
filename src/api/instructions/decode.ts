import { Encoder } from '../../codec/encoder.js';
import { exactValue } from '../../codec/exact-value.js';
import type { Form } from '../../codec/form.js';
import { Machine } from '../../codec/machine.js';
import { Sink } from '../../core/bytes/sink.js';
import { InputError } from '../../core/errors.js';
import { byteString, hexDigits } from '../../core/text/text.js';
import { type Access, effects } from '../../isa/effects/effects.js';
import type { Instruction as InstructionValue } from '../../isa/instruction.js';
import { ENCODINGS } from '../../isa/instruction-set.js';
import { Code } from '../../isa/registers.js';
import { printedSyntax } from '../../syntax/form-syntax.js';
import { PrintingDecoder } from '../../syntax/printers.js';
import type { TextDraft } from '../../syntax/text-draft.js';
import { makeTarget, type Subtarget } from '../../target/target.js';
import { plainBytes } from '../input.js';
import { type FunctionName, logOptionWarnings } from '../option-names.js';
import type { GpuOptions } from '../target.js';
import { type BitField, bitFields } from './bit-fields.js';

export interface DecodeOptions extends GpuOptions {
  readonly mcpu: string;
}

/** Bytes that are no instruction. */
export interface DataValue {
  readonly data: readonly number[];
}

export interface Instruction {
  readonly offset: number;
  readonly bytes: Uint8Array;
  /** As the assembler takes it. */
  readonly text: string;
  /** Undefined for bytes that are no instruction, whose text is a `.long` or a `.byte`. */
  readonly mnemonic: string | undefined;
  /** Such as `VOP3` or `SMEM`. */
  readonly format: string | undefined;
  readonly operands: readonly string[];
  readonly modifiers: readonly string[];
  /** Registers, such as `v[2:3]` or `scc`, with those that the instruction implies. One that is written in part is in both. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** The offset that a branch goes to. */
  readonly branchTarget: number | undefined;
  readonly fields: readonly BitField[];
  /** The instruction as plain data, from which `encode` gives the same bytes. */
  readonly value: InstructionValue | DataValue;
}

export function subtargetOf(caller: FunctionName, options: DecodeOptions): Subtarget {
  logOptionWarnings(caller, options);
  const { mcpu, mattr } = options;
  if (!mcpu) throw new InputError('no GPU is chosen: give mcpu');
  return makeTarget({ mcpu, mattr });
}

interface Tools {
  readonly decoder: PrintingDecoder;
  readonly encoder: Encoder;
  readonly sink: Sink;
}

/** A lane mask that no operand names is `vcc` or `exec` in either wavefront size. */
function nameOf({ code, size, operand, role }: Access, { registers }: Machine): string {
  if (code === Code.Scc) return 'scc';
  const isWhole = (!operand || role === 'zero-test') && (code === Code.Vcc || code === Code.Exec);
  return registers.name(code, isWhole ? 2 : size);
}

function describe({ decoder, encoder, sink }: Tools, form: Form, offset: number, bytes: Uint8Array): Instruction {
  const { draft, machine } = decoder;
  const print = (printer: () => void): string => {
    sink.length = 0;
    printer();
    return byteString(sink.bytes, 0, sink.length).trim();
  };
  const printAll = (items: readonly { print(draft: TextDraft, out: Sink): void }[]) =>
    items.map((item) => print(() => item.print(draft, sink)));
  const { operands, modifiers } = printedSyntax(form, machine);
  const value = exactValue(decoder, encoder);
  const { accesses } = effects(value ?? decoder.instruction(), machine);
  const names = (test: (access: Access) => boolean) => [
    ...new Set(accesses.filter(test).map((each) => nameOf(each, machine))),
  ];
  const branchWords = decoder.branchOffset();
  return {
    offset,
    bytes,
    text: print(() => decoder.print(sink)),
    mnemonic: form.mnemonic,
    format: form.format.name,
    operands: printAll(operands).filter(Boolean),
    modifiers: printAll(modifiers).flatMap((text) => text.match(/(?:[^ ([]|\(.*?\)|\[.*?\])+/g) ?? []),
    reads: names(({ mode, role }) => mode !== 'write' && role !== 'active-lanes'),
    writes: names(({ mode }) => mode !== 'read'),
    branchTarget: branchWords === undefined ? undefined : offset + bytes.length + 4 * branchWords,
    fields: bitFields(form, draft),
    value: value ?? { data: [...bytes] },
  };
}

function data(offset: number, bytes: Uint8Array): Instruction {
  const digits = Array.from(bytes, (byte) => hexDigits(byte, 2));
  const text = bytes.length === 4 ? `.long 0x${digits.reverse().join('')}` : `.byte 0x${digits.join(', 0x')}`;
  const nothing = { operands: [], modifiers: [], reads: [], writes: [], fields: [] };
  return {
    offset,
    bytes,
    text,
    mnemonic: undefined,
    format: undefined,
    branchTarget: undefined,
    ...nothing,
    value: { data: [...bytes] },
  };
}

function* instructions(code: Uint8Array, subtarget: Subtarget): Generator<Instruction, void> {
  const tools = { decoder: new PrintingDecoder(subtarget), encoder: new Encoder(subtarget), sink: new Sink() };
  const { decoder } = tools;
  for (let offset = 0; offset < code.length; ) {
    const size = decoder.decode(code, offset, code.length) || 4;
    const bytes = code.slice(offset, offset + size);
    yield decoder.form ? describe(tools, decoder.form, offset, bytes) : data(offset, bytes);
    offset += size;
  }
}

/** Machine code as instructions, one at a time. Any bytes can be decoded. Throws an `InputError` for an unknown GPU. */
export const decode = (code: Uint8Array, options: DecodeOptions): IterableIterator<Instruction> =>
  instructions(plainBytes(code), subtargetOf('decode', options));

/** The names of a GPU's instructions, without aliases or suffixes such as `_e64`. */
export function mnemonics(options: DecodeOptions): string[] {
  const machine = new Machine(subtargetOf('mnemonics', options));
  return [...new Set(ENCODINGS.flatMap((encoding) => machine.names(encoding)))].sort();
}
