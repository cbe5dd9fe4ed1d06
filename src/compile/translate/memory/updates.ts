/** A read-modify-write in a known address space: by one instruction, by a compare-and-swap loop, or by plain accesses. */
import { bitsOf, storeSizeOf } from '../../../llvm-ir/layout.js';
import { Flag } from '../../../llvm-ir/module.js';
import { AddressSpace, type FloatType } from '../../../llvm-ir/types.js';
import { accessWith, loadBytes } from '../../ir/bytes.js';
import { type Node, Op } from '../../ir/node.js';
import { floatArithmetic, negation } from '../arithmetic/floats.js';
import { integerBinary, integerCompare } from '../arithmetic/integers.js';
import { ofNumbers, strict } from '../intrinsics/generic/extremes.js';
import type { Translation } from '../translation.js';
import { elementOf, joined, split, type Values } from '../values.js';
import { load, type Place, store } from './accesses.js';
import { nativeName, type Update } from './native-atomics.js';

const INTEGER_OPS: Readonly<Record<string, Op>> = {
  add: Op.Add,
  sub: Op.Sub,
  and: Op.And,
  or: Op.Or,
  xor: Op.Xor,
  max: Op.SMax,
  min: Op.SMin,
  umax: Op.UMax,
  umin: Op.UMin,
};

const WORD = { kind: 'integer', bits: 32 } as const;

function updatedInteger(t: Translation, { operation, type, value: [value], expected = [] }: Update, old: Node): Node {
  const { b } = t;
  const bits = bitsOf(elementOf(type));
  const holds = (x: Node, predicate: string, y: Node) => integerCompare(b, predicate, bits, x, y);
  const apply = (op: Op, other: Node) => integerBinary(t, op, bits, old, other);
  const [zero, one] = [0n, 1n].map((each) => b.integer(each, old.size));
  switch (operation) {
    case 'cmpxchg':
      return b.select(holds(old, 'eq', expected[0]), value, old);
    case 'nand':
      return b.not(b.and(old, value));
    case 'uinc_wrap':
      return b.select(holds(old, 'uge', value), zero, apply(Op.Add, one));
    case 'udec_wrap':
      return b.select(b.or(holds(old, 'eq', zero), holds(old, 'ugt', value)), value, apply(Op.Sub, one));
    case 'usub_cond':
    case 'usub_sat':
      return b.select(holds(old, 'uge', value), apply(Op.Sub, value), operation === 'usub_sat' ? zero : old);
    default:
      return apply(INTEGER_OPS[operation], value);
  }
}

/** What the update leaves in memory that held `old`. */
export function updated(t: Translation, update: Update, old: Values): Values {
  const { operation, type, value } = update;
  if (operation === 'xchg') return value;
  if (elementOf(type).kind !== 'float') return [updatedInteger(t, update, old[0])];
  const { name } = elementOf(type) as FloatType;
  if (operation !== 'fadd' && operation !== 'fsub') {
    const extreme = (operation.endsWith('imum') ? strict : ofNumbers)(operation.startsWith('fmin') ? 'min' : 'max');
    return old.map((each, i) => extreme({ t, b: t.b, instruction: { flags: Flag.None } }, name, each, value[i]));
  }
  const addend = operation === 'fsub' ? value.map((each) => negation(t.b, name, each)) : value;
  return floatArithmetic(t, Op.FAdd, name, [old, addend], Flag.None);
}

function atomic({ b }: Translation, address: Node, place: Place, operation: string, size: number, data: Node): Node {
  const access = accessWith({ ...place, operation }, 4 * size, 4 * size);
  return b.node(Op.Atomic, size, [address, b.word(0), data], 0, 0, access);
}

/** Replaces `size` words by what `change` makes of them, and gives the old ones. */
function swapLoop(t: Translation, address: Node, place: Place, size: number, change: (old: Node) => Node): Node {
  const { b } = t;
  // A stale first guess costs only one more turn.
  const guess = loadBytes(b, address, 4 * size, { space: place.space, object: place.object, alignment: 4 * size });
  return t.repeat([b.tuple(guess)], ([old]) => {
    const found = atomic(t, address, place, `cmpswap_b${32 * size}`, size, b.tuple([change(old), old]));
    return { again: b.ne(found, old), next: [found] };
  })[0];
}

function updateWords(t: Translation, update: Update, address: Node, place: Place): Values {
  const { b } = t;
  const { operation, type, value, expected } = update;
  const size = storeSizeOf(type) / 4;
  const name = nativeName(t, update, place.space);
  if (!name && operation === 'sub')
    return updateWords(t, { ...update, operation: 'add', value: [b.sub(0, value[0])] }, address, place);
  const old = name
    ? atomic(t, address, place, name, size, b.tuple([joined(b, type, value), ...(expected ?? [])]))
    : swapLoop(t, address, place, size, (words) => joined(b, type, updated(t, update, split(b, type, words))));
  return split(b, type, old);
}

/** A byte or a half is changed within its word. */
function updatePart(t: Translation, update: Update, address: Node, place: Place): Values {
  const { b } = t;
  const { operation, type, value } = update;
  const isAligned = place.alignment >= 4;
  const word = isAligned ? address : b.and(address, -4);
  const shift = isAligned ? b.word(0) : b.shl(b.and(b.extract(address, 0), 3), 3);
  const mask = b.shl(b.word(256 ** storeSizeOf(type) - 1), shift);
  const inPlace = (part: Values) => b.and(b.shl(joined(b, type, part), shift), mask);
  const partOf = (whole: Node) => split(b, type, b.lshr(whole, shift));
  if (operation === 'and' || operation === 'or' || operation === 'xor') {
    const widened = operation === 'and' ? b.or(inPlace(value), b.not(mask)) : inPlace(value);
    return partOf(updateWords(t, { ...update, type: WORD, value: [widened] }, word, place)[0]);
  }
  const change = (old: Node) => b.or(b.and(old, b.not(mask)), inPlace(updated(t, update, partOf(old))));
  return partOf(swapLoop(t, word, place, 1, change));
}

/** Gives the old value. Nothing else can reach a work-item's scratch, so that needs no atomic. */
export function updateAt(t: Translation, update: Update, address: Node, place: Place): Values {
  const { type, atomicity } = update;
  if (place.space !== AddressSpace.Private)
    return (storeSizeOf(type) < 4 ? updatePart : updateWords)(t, update, address, { ...place, atomicity });
  const old = load(t, type, address, place);
  store(t, type, updated(t, update, old), address, place);
  return old;
}
