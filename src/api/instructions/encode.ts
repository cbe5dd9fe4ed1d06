import { Encoder } from '../../codec/encoder.js';
import { Sink } from '../../core/bytes/sink.js';
import { InputError } from '../../core/errors.js';
import type { Instruction } from '../../isa/instruction.js';
import { type DataValue, type DecodeOptions, subtargetOf } from './decode.js';

/** A value, or what `decode` gives, of which only the `value` is read. */
export type Encodable = Instruction | DataValue | { readonly value: Instruction | DataValue };

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

const isWithin = (value: unknown, least: number, most: number): boolean =>
  typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most;

const isWord = (value: unknown): boolean => isWithin(value, -(2 ** 31), 2 ** 32 - 1);

function demand(holds: boolean, message: string): asserts holds {
  if (!holds) throw new InputError(message);
}

/** The encoder trusts its types, and a caller in JavaScript may have broken them. */
function checkOperand(operand: unknown, place: string): void {
  demand(isRecord(operand), `${place} must be an object with a kind`);
  const { kind, value, high, literal, half, registers } = operand;
  if (kind === 'constant') {
    demand(isWord(value) && (high === undefined || isWord(high)), `${place}: value and high must be 32-bit integers`);
    demand(literal === undefined || literal === 32 || literal === 64, `${place}: literal must be 32 or 64`);
  } else if (kind === 'register') {
    demand(isWithin(operand.size, 1, 32), `${place}: size must be from 1 to 32`);
    demand(half === undefined || half === 'low' || half === 'high', `${place}: half must be 'low' or 'high'`);
  } else if (kind === 'list') {
    demand(Array.isArray(registers), `${place}: registers must be an array`);
    for (const [i, each] of registers.entries()) checkOperand(each, `${place}.registers[${i}]`);
  } else demand(kind === 'off', `${place}: kind must be 'register', 'constant', 'list' or 'off'`);
}

function checked(value: unknown): Instruction {
  demand(isRecord(value) && typeof value.op === 'string', 'it must be an object with an op, or with data');
  const { defs = [], uses = [], modifiers = {}, dual, flip } = value;
  for (const [name, operands] of Object.entries({ defs, uses })) {
    demand(Array.isArray(operands), `${name} must be an array`);
    for (const [i, operand] of operands.entries()) checkOperand(operand, `${name}[${i}]`);
  }
  demand(isRecord(modifiers), 'modifiers must be an object');
  demand(flip === undefined || (Array.isArray(flip) && flip.every(isWord)), 'flip must be an array of 32-bit integers');
  return {
    ...value,
    defs,
    uses,
    modifiers,
    dual: dual === undefined ? undefined : checked(dual),
  } as unknown as Instruction;
}

function append(item: unknown, encoder: Encoder, out: Sink): void {
  const value = isRecord(item) && 'value' in item ? item.value : item;
  if (isRecord(value) && 'data' in value) {
    const { data } = value;
    demand(Array.isArray(data) && data.every((byte) => isWithin(byte, 0, 255)), 'data must be an array of bytes');
    out.append(Uint8Array.from(data));
  } else {
    encoder.encode(checked(value));
    for (let i = 0; i < encoder.wordCount; i++) out.u32(encoder.words[i]);
  }
}

/** The inverse of `decode`. Throws an `InputError` that names the instruction that cannot be encoded, and why. */
export function encode(instructions: Iterable<Encodable>, options: DecodeOptions): Uint8Array {
  const encoder = new Encoder(subtargetOf('encode', options));
  const out = new Sink();
  let index = 0;
  for (const item of instructions) {
    try {
      append(item, encoder, out);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`instruction ${index}: ${error.message}`) : error;
    }
    index++;
  }
  return out.view().slice();
}
