/** Buffers: their resources, and the raw, structured and older forms of their loads, stores and atomics. */
import type { Modifiers } from '../../../../isa/instruction.js';
import type { Definition } from '../../../../isa/instruction-set.js';
import { bitsOf, storeSizeOf } from '../../../../llvm-ir/layout.js';
import { AddressSpace, type FloatType, formatType, type PointerType, type Type } from '../../../../llvm-ir/types.js';
import { Effect, type Node, VOID } from '../../../ir/node.js';
import {
  type BufferAccess,
  bufferInstruction,
  largestOffset,
  loadFromBuffer,
  storeToBuffer,
} from '../../buffers/access.js';
import { castPointer } from '../../memory/pointers.js';
import { countScalars, elementOf, fromWords, toWords, type Values } from '../../values.js';
import { type Call, type Intrinsic, type Intrinsics, immediate } from '../intrinsic.js';
import { argument, field, ldsLoad, policyOf, resultOf, rowOf, uniformArgument } from './operands.js';

/** Where an intrinsic's arguments say that it goes, and the bits of its cache policy. */
interface Place extends BufferAccess {
  readonly policy: number;
}

/** How a family of intrinsics lists a place. `read` is given the position of the resource. */
interface Addressing {
  readonly signature: string;
  read(call: Call, first: number): Place;
}

const VOLATILE = 2 ** 31;

function accessOf({ b }: Call, { policy, ...place }: Place, definition: Definition): BufferAccess {
  const modifiers = { ...place.modifiers, ...policyOf(b, definition, policy) };
  return { ...place, modifiers, isVolatile: policy >= VOLATILE };
}

const plainAccess = (call: Call, place: Place): BufferAccess => accessOf(call, place, rowOf(call.b, 'buffer_load_b32'));

/** The index is there only for a structured buffer, and the format only for a typed access. */
const addressing = (resource: string, isStructured: boolean, isTyped: boolean): Addressing => ({
  signature: `${resource} ${isStructured ? 'i32 ' : ''}i32 i32 ${isTyped ? '#i32 ' : ''}#i32`,
  read(call, first) {
    const at = first + Number(isStructured);
    return {
      resource: argument(call, first),
      index: isStructured ? argument(call, at) : undefined,
      offset: argument(call, at + 1),
      scalarOffset: argument(call, at + 2),
      modifiers: isTyped ? { format: field(call, at + 3, 127) } : undefined,
      policy: immediate(call, call.args.length - 1),
    };
  },
});

/** Up to LLVM 18. An index of zero is no index, and the flags are `glc` and `slc`, or `slc` alone for an atomic. */
function oldPlace(call: Call, first: number, flags: number): Place {
  const last = call.args.length - 1;
  const index = argument(call, first + 1);
  return {
    resource: argument(call, first),
    index: index.is(0) ? undefined : index,
    offset: argument(call, first + 2),
    scalarOffset: call.b.word(0),
    policy: (flags === 2 ? immediate(call, last - 1) : 0) | (immediate(call, last) << 1),
  };
}

const oldAddressing = (flags: number): Addressing => ({
  signature: `v4i32 i32 i32${' #i1'.repeat(flags)}`,
  read: (call, first) => oldPlace(call, first, flags),
});

const OLD_TYPED: Addressing = {
  signature: 'v4i32 i32 i32 i32 #i32 #i32 #i32 #i1 #i1',
  read(call, first) {
    const place = oldPlace(call, first, 2);
    return {
      ...place,
      offset: call.b.add(place.offset, immediate(call, first + 4)),
      scalarOffset: argument(call, first + 3),
      modifiers: { format: field(call, first + 5, 15) | (field(call, first + 6, 7) << 4) },
    };
  },
};

const load = (call: Call, access: BufferAccess): Values =>
  fromWords(call.b, call.type, loadFromBuffer(call.t, access, storeSizeOf(call.type)));

function store(call: Call, place: Place): Values {
  const [type] = call.types;
  storeToBuffer(call.t, plainAccess(call, place), toWords(call.b, type, call.args[0]), storeSizeOf(type));
  return [];
}

/** A load or a store that converts up to four components. The first GPUs with halves give each a register. */
function converted(call: Call, place: Place, verb: 'load' | 'store'): Values {
  const { t, b, args } = call;
  const type = verb === 'load' ? call.type : call.types[0];
  const [count, bits] = [countScalars(type), bitsOf(elementOf(type))];
  if (count > 4 || (bits !== 16 && bits !== 32))
    throw t.error(`@llvm.${call.name} takes up to four elements of 16 or 32 bits, so not ${formatType(type)}`);
  const unit = place.modifiers ? 'tbuffer' : 'buffer';
  const definition = rowOf(b, `${unit}_${verb}_${bits === 16 ? 'd16_' : ''}format_${'xyzw'.slice(0, count)}`);
  const [{ op }, access] = [definition, accessOf(call, place, definition)];
  const isPacked = bits === 16 && b.isa.has('packed-d16');
  if (verb === 'store') {
    bufferInstruction(t, access, {
      op,
      size: VOID,
      data: b.tuple(isPacked ? toWords(b, type, args[0]) : [...args[0]]),
    });
    return [];
  }
  const words = b.words(bufferInstruction(t, access, { op, size: isPacked ? Math.ceil(count / 2) : count }));
  return isPacked ? fromWords(b, type, words) : words;
}

const ON_INTEGERS: Readonly<Record<string, string>> = {
  swap: 'swap_b',
  cmpswap: 'cmpswap_b',
  add: 'add_u',
  sub: 'sub_u',
  smin: 'min_i',
  umin: 'min_u',
  smax: 'max_i',
  umax: 'max_u',
  and: 'and_b',
  or: 'or_b',
  xor: 'xor_b',
  inc: 'inc_u',
  dec: 'dec_u',
  csub: 'sub_clamp_u',
  'sub.clamp.u32': 'sub_clamp_u',
  'cond.sub.u32': 'cond_sub_u',
};

/** The names that families have for it. */
function atomicNames(operation: string, type: Type): string[] {
  const bits = 8 * storeSizeOf(type);
  if (Object.hasOwn(ON_INTEGERS, operation)) return [`${ON_INTEGERS[operation]}${bits}`];
  const stem = operation.slice(1);
  if (type.kind !== 'vector') return [`${stem}_f${bits}`, `${stem}_num_f${bits}`];
  return bits === 32 ? [`pk_${stem}_${(type.element as FloatType).name === 'half' ? 'f16' : 'bf16'}`] : [];
}

function atomic(operation: string, { signature, read }: Addressing): Intrinsic {
  const count = operation === 'cmpswap' ? 2 : 1;
  const letter = operation.startsWith('f') ? 'F' : operation.endsWith('swap') ? 'T' : 'I';
  return [
    `${letter} <- ${`${letter} `.repeat(count)}${signature}`,
    (call) => {
      const { t, b, type } = call;
      const definition = rowOf(b, ...atomicNames(operation, type).map((name) => `buffer_atomic_${name}`));
      const data = b.tuple(call.args.slice(0, count).map((_, at) => argument(call, at)));
      const access = { ...accessOf(call, read(call, count), definition), isVolatile: false };
      return resultOf(call, bufferInstruction(t, access, { op: definition.op, size: data.size / count, data }));
    },
  ];
}

/** `offset` is added to both addresses, and the bits of it that the instruction has no room for go to the registers. */
export function loadBufferToLds(call: Call, place: Place, offset: number): Values {
  const { t, b } = call;
  const definition = ldsLoad(call, 'buffer', 2);
  const low = offset & largestOffset(b.isa);
  const access = accessOf(call, { ...place, offset: b.add(place.offset, offset - low) }, definition);
  const lds = { address: b.add(uniformArgument(call, 1), offset - low), offset: low };
  bufferInstruction(t, access, { op: definition.op, size: VOID, lds });
  return [];
}

const toLds = (resource: string, isStructured: boolean): Intrinsic => [
  `void <- ${resource} p3 #i32 ${isStructured ? 'i32 ' : ''}i32 i32 #i32 #i32`,
  (call) => {
    const at = 3 + Number(isStructured);
    const place = {
      resource: argument(call, 0),
      index: isStructured ? argument(call, 3) : undefined,
      offset: argument(call, at),
      scalarOffset: argument(call, at + 1),
      policy: immediate(call, at + 3),
    };
    return loadBufferToLds(call, place, immediate(call, at + 2));
  },
];

const NAME = /^(?:(raw|struct)\.(ptr\.)?)?(atomic\.)?(t?)buffer\.(load|store|atomic)(?:\.(.+))?$/;

export function bufferIntrinsic(name: string): Intrinsic | undefined {
  const [, kind, isPointer, isPolled, isTyped, verb, rest] = NAME.exec(name) ?? [];
  if (!verb) return undefined;
  const resource = isPointer ? 'p8' : 'v4i32';
  const old = isTyped ? OLD_TYPED : oldAddressing(verb === 'atomic' ? 1 : 2);
  const form = kind ? addressing(resource, kind === 'struct', isTyped !== '') : old;
  if (verb === 'atomic')
    return Object.hasOwn(ON_INTEGERS, rest) || /^f(add|min|max)$/.test(rest) ? atomic(rest, form) : undefined;
  if (rest === 'lds' && kind && verb === 'load') return toLds(resource, kind === 'struct');
  if (rest !== undefined && rest !== 'format') return undefined;
  const converts = Boolean(isTyped || rest);
  if (verb === 'store') {
    return [
      `void <- T ${form.signature}`,
      (call) => (converts ? converted(call, form.read(call, 1), verb) : store(call, form.read(call, 1))),
    ];
  }
  return [
    `T <- ${form.signature}`,
    (call) => {
      const place = { ...form.read(call, 0), isPolled: isPolled !== undefined };
      return converts ? converted(call, place, 'load') : load(call, plainAccess(call, place));
    },
  ];
}

function makeResource({ t, b, type, types, args }: Call): Values {
  const [[pointer], [stride], [records], [flags]] = args;
  if (pointer.size !== 2) throw t.error("a buffer's base must be a pointer of 64 bits");
  const [low, high] = b.words(castPointer(b, pointer, types[0] as PointerType, { kind: 'integer', bits: 64 }));
  let words = [low, b.halves(high, stride), b.extract(records, 0), flags];
  if (b.isa.has('gfx1250')) {
    // 57 bits of the address, 45 of the size, and then the stride and the flags.
    const count = records.size === 2 ? records : b.extend(records);
    const [middle, top] = b.words(b.lshr(count, 7));
    const last = b.or(b.or(top, b.shl(b.clean(stride, 16, false), 12)), b.shl(flags, 28));
    words = [low, b.or(high, b.shl(b.extract(count, 0), 25)), middle, last];
  }
  return [b.tuple((type as PointerType).space === AddressSpace.BufferPointer ? [b.word(0), ...words] : words)];
}

/** An offset that differs between lanes needs the vector unit. */
function scalarLoad(call: Call): Values {
  const { t, b, type } = call;
  const [resource, offset, policy] = [argument(call, 0), argument(call, 1), immediate(call, 2)];
  const bytes = storeSizeOf(type);
  const name = bytes < 4 ? `u${8 * bytes}` : `b${8 * bytes}`;
  const definition = b.isa.findOp(`s_buffer_load_${name}`);
  if (!definition || offset.isDivergent)
    return load(call, plainAccess(call, { resource, offset, scalarOffset: b.word(0), policy }));
  const modifiers: Modifiers = policyOf(b, definition, policy);
  const loaded = t.custom(definition.results[0].size, [resource, offset], {
    effect: Effect.Reads,
    uniformity: 'uniform',
    scalarArguments: [0, 1],
    select(s, node) {
      const [buffer, at]: Node[] = node.args;
      const isNear = at.isConstant && at.imm >= 0 && at.imm < 2 ** 20 && at.imm % 4 === 0;
      const uses = [s.operandIn('s', buffer), isNear ? s.operand(at) : s.operandIn('s', at)];
      s.push(s.operation(definition.op), [s.result(node)], uses, modifiers);
    },
  });
  return fromWords(b, type, b.words(loaded));
}

export const resourceIntrinsics = (): Intrinsics => ({
  'make.buffer.rsrc': [
    'p8 <- P i16 i64 i32 | p8 <- P i16 i32 i32 | p7 <- P i16 i64 i32 | p7 <- P i16 i32 i32',
    makeResource,
  ],
  's.buffer.load': ['T <- v4i32 i32 #i32', scalarLoad],
});
