/** The instructions of LLVM IR that neither branch nor call. */
import { bitsOf } from '../../llvm-ir/layout.js';
import { Flag, type Instruction } from '../../llvm-ir/module.js';
import type { FloatType, PointerType, ScalarType, Type } from '../../llvm-ir/types.js';
import type { Builder } from '../ir/builder.js';
import { BOOL, Effect, type Node, Op } from '../ir/node.js';
import { integersOf } from '../settings.js';
import { convertFloat, floatToInteger, integerToFloat } from './arithmetic/conversions.js';
import { accuracyOf, floatQuotient, floatRemainder } from './arithmetic/division.js';
import { floatArithmetic, floatCompare, negation } from './arithmetic/floats.js';
import { extended, INTEGER_OPS, integerBinary, integerCompare, resized } from './arithmetic/integers.js';
import { bufferPointerAccess } from './buffers/pointers.js';
import { nextArgument } from './convention/variadic.js';
import { load, placeOf, store } from './memory/accesses.js';
import { atomicAccess } from './memory/atomics.js';
import { fence } from './memory/fences.js';
import { castPointer, castSpace, elementAddress } from './memory/pointers.js';
import type { Translation } from './translation.js';
import { countScalars, elementOf, fromWords, isBufferPointer, isPacked, toWords, type Values } from './values.js';

function cast(t: Translation, { opcode, operands, type, flags }: Instruction, x: Node): Node {
  const { b } = t;
  const from = elementOf(operands[0].type);
  const to = elementOf(type);
  switch (opcode) {
    case 'fptrunc':
    case 'fpext':
      return convertFloat(b, x, (from as FloatType).name, (to as FloatType).name);
    case 'fptoui':
    case 'fptosi':
      return floatToInteger(b, x, (from as FloatType).name, bitsOf(to), opcode === 'fptosi');
    case 'uitofp':
    case 'sitofp':
      return integerToFloat(b, x, bitsOf(from), opcode === 'sitofp', (to as FloatType).name);
    case 'addrspacecast':
      return castSpace(t, x, (from as PointerType).space, (to as PointerType).space);
    case 'ptrtoint':
    case 'ptrtoaddr':
    case 'inttoptr':
      return castPointer(b, x, from, to);
    default:
      return opcode === 'trunc' && bitsOf(to) === 1 && flags & Flag.NoUnsignedWrap && bitsOf(from) === 32
        ? b.ne(x, 0)
        : resized(b, x, bitsOf(from), bitsOf(to), opcode === 'sext');
  }
}

function choose(b: Builder, type: Type, [condition, x, y]: readonly Values[]): Values {
  if (condition.length > 1 || !isPacked(type))
    return x.map((each, i) => b.select(condition[condition.length > 1 ? i : 0], each, y[i]));
  const others = toWords(b, type, y);
  return fromWords(
    b,
    type,
    toWords(b, type, x).map((word, i) => b.select(condition[0], word, others[i])),
  );
}

/** Where the scalars of a member of an aggregate start, and how many it has. */
function memberOf(aggregate: Type, indices: readonly number[]): [start: number, count: number] {
  let [type, start] = [aggregate, 0];
  for (const index of indices) {
    if (type.kind === 'struct') {
      for (const field of (type.fields ?? []).slice(0, index)) start += countScalars(field);
      type = (type.fields ?? [])[index];
    } else if (type.kind === 'array') {
      type = type.element;
      start += index * countScalars(type);
    }
  }
  return [start, countScalars(type)];
}

function indexOf(b: Builder, { operands }: Instruction, values: readonly Values[]): Node {
  const bits = bitsOf(elementOf(operands[operands.length - 1].type));
  return b.extract(extended(b, values[values.length - 1][0], bits, false), 0);
}

/** A tree of choices by the bits of the index. */
function elementAt(b: Builder, elements: Values, index: Node): Node {
  if (index.isConstant) return elements[index.imm] ?? b.body.undefined(elements[0].size);
  let left = elements;
  for (let bit = 1; left.length > 1; bit *= 2) {
    const [isSet, before] = [b.ne(b.and(index, bit), 0), left];
    left = Array.from({ length: Math.ceil(before.length / 2) }, (_, i) =>
      b.select(isSet, before[2 * i + 1] ?? before[2 * i], before[2 * i]),
    );
  }
  return left[0];
}

/** Notes what `!range` says of a result. */
export function boundByRange(b: Builder, { metadata, type }: Instruction, values: Values): Values {
  const range = metadata && integersOf(metadata.get('range'));
  if (range?.length !== 2 || range[0] >= range[1] || type.kind !== 'integer') return values;
  const [x] = values;
  // A pure node may be shared with a use that the range says nothing of.
  if (x.effect === Effect.None && x.op !== Op.Input) return values;
  // A narrow value must be known to have nothing above it.
  if (x.size > BOOL && (type.bits === 32 * x.size || x.most < 2 ** type.bits)) b.bounded(x, range[1] - 1);
  return values;
}

function floatBinary(t: Translation, instruction: Instruction, [x, y]: readonly Values[]): Values {
  const { opcode, type, flags } = instruction;
  const { name } = elementOf(type) as FloatType;
  if (opcode === 'fdiv') return x.map((each, i) => floatQuotient(t, name, each, y[i], accuracyOf(instruction)));
  if (opcode === 'frem') return x.map((each, i) => floatRemainder(t, name, each, y[i]));
  const second = opcode === 'fsub' ? y.map((each) => negation(t.b, name, each)) : y;
  return floatArithmetic(t, opcode === 'fmul' ? Op.FMul : Op.FAdd, name, [x, second], flags);
}

function access(t: Translation, instruction: Instruction, values: readonly Values[]): Values {
  const { opcode, operands, type, alignment } = instruction;
  const at = opcode === 'store' ? 1 : 0;
  if (isBufferPointer(operands[at].type)) return bufferPointerAccess(t, instruction, values);
  if (instruction.atomicity) return atomicAccess(t, instruction, values);
  const { 0: address, 1: place } = placeOf(t, instruction, operands[at], values[at][0], alignment);
  if (opcode === 'load') return boundByRange(t.b, instruction, load(t, type, address, place));
  store(t, operands[0].type, values[0], address, place);
  return [];
}

/** The most steps through which an address is taken apart. */
const FROZEN_DEPTH = 8;

/** A frozen value is the same for all its users though a sum in it wraps, so none may rely on the sum's flags. */
function dropWrapFlags(node: Node, depth: number): void {
  if (node.op < Op.Tuple || node.op > Op.MulWide || depth === 0) return;
  if (node.flags !== Flag.None) node.needsFolding = true;
  node.flags = Flag.None;
  for (const arg of node.args) dropWrapFlags(arg, depth - 1);
}

function frozen(b: Builder, node: Node): Node {
  dropWrapFlags(node, FROZEN_DEPTH);
  return node.op === Op.Undef ? b.integer(0n, node.size) : node;
}

function shuffled({ body }: Builder, x: Values, y: Values, indices: readonly number[]): Values {
  const elements: Node[] = [];
  let poison: Node | undefined;
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (index < 0) poison ??= body.undefined(x[0].size);
    elements.push(index < 0 ? (poison as Node) : index < x.length ? x[index] : y[index - x.length]);
  }
  return elements;
}

/** `values` are those of its operands. The most common are taken first, by a function that V8 optimises early. */
export function translateInstruction(t: Translation, instruction: Instruction, values: readonly Values[]): Values {
  const { opcode, operands, type } = instruction;
  if (opcode === 'load' || opcode === 'store') return access(t, instruction, values);
  if (opcode === 'getelementptr' && type.kind === 'pointer') return [elementAddress(t, instruction, values, 0)];
  if (opcode === 'shufflevector') return shuffled(t.b, values[0], values[1], instruction.indices);
  if (type.kind !== 'integer') return translateAny(t, instruction, values);
  const op = INTEGER_OPS.get(opcode);
  if (op !== undefined) return [integerBinary(t, op, type.bits, values[0][0], values[1][0], instruction.flags)];
  if (opcode === 'zext' || opcode === 'sext')
    return [resized(t.b, values[0][0], bitsOf(operands[0].type as ScalarType), type.bits, opcode === 'sext')];
  if (opcode !== 'icmp') return translateAny(t, instruction, values);
  return [integerCompare(t.b, instruction.variant, bitsOf(operands[0].type as ScalarType), values[0][0], values[1][0])];
}

function translateAny(t: Translation, instruction: Instruction, values: readonly Values[]): Values {
  const { b } = t;
  const { opcode, operands, type, flags, variant, indices } = instruction;
  const x = values.length > 0 ? values[0] : [];
  const y = values.length > 1 ? values[1] : x;
  const integerOp = INTEGER_OPS.get(opcode);
  if (integerOp !== undefined)
    return x.map((each, i) => integerBinary(t, integerOp, bitsOf(elementOf(type)), each, y[i], flags));
  switch (opcode) {
    case 'fadd':
    case 'fsub':
    case 'fmul':
    case 'fdiv':
    case 'frem':
      return floatBinary(t, instruction, values);
    case 'fneg':
      return x.map((each) => negation(b, (elementOf(type) as FloatType).name, each));
    case 'icmp':
      return x.map((each, i) => integerCompare(b, variant, bitsOf(elementOf(operands[0].type)), each, y[i]));
    case 'fcmp':
      return x.map((each, i) => floatCompare(b, variant, (elementOf(operands[0].type) as FloatType).name, each, y[i]));
    case 'select':
      return choose(b, type, values);
    case 'freeze':
      return x.map((each) => frozen(b, each));
    case 'bitcast':
      return bitsOf(elementOf(type)) === bitsOf(elementOf(operands[0].type))
        ? x
        : fromWords(b, type, toWords(b, operands[0].type, x));
    case 'getelementptr':
      return Array.from({ length: countScalars(type) }, (_, lane) => elementAddress(t, instruction, values, lane));
    case 'extractelement':
      return [elementAt(b, x, indexOf(b, instruction, values))];
    case 'insertelement': {
      const index = indexOf(b, instruction, values);
      if (index.isConstant) return index.most < x.length ? x.with(index.imm, y[0]) : x;
      return x.map((each, i) => b.select(b.eq(index, i), y[0], each));
    }
    case 'extractvalue': {
      const [start, count] = memberOf(operands[0].type, indices);
      return x.slice(start, start + count);
    }
    case 'insertvalue': {
      const [start, count] = memberOf(type, indices);
      return [...x.slice(0, start), ...y, ...x.slice(start + count)];
    }
    case 'cmpxchg':
    case 'atomicrmw':
      return access(t, instruction, values);
    case 'va_arg':
      return nextArgument(t, type, placeOf(t, instruction, operands[0], x[0], 4));
    case 'fence':
      fence(t, instruction);
      return [];
    default:
      return x.length === 1 ? [cast(t, instruction, x[0])] : x.map((each) => cast(t, instruction, each));
  }
}
