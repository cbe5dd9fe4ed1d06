/** Masks of lanes, moves between lanes, and reductions over a wave. */
import { dppControlsOf, findDppControl, LAST_QUAD_PERM } from '../../../../isa/dpp.js';
import { type Op as IsaOp, type Modifiers, register } from '../../../../isa/instruction.js';
import { bitsOf } from '../../../../llvm-ir/layout.js';
import type { FloatType, ScalarType } from '../../../../llvm-ir/types.js';
import { type Builder, MissingOperation } from '../../../ir/builder.js';
import { BOOL, Effect, Format, type Node, Op } from '../../../ir/node.js';
import { isIn, Mark } from '../../../machine/code.js';
import { liftLdsBound } from '../../../select/instructions.js';
import { floatCompare } from '../../arithmetic/floats.js';
import { integerBinary, integerCompare } from '../../arithmetic/integers.js';
import type { Translation } from '../../translation.js';
import { fromWords, toWords, type Values } from '../../values.js';
import { type Call, type Intrinsic, type Intrinsics, immediate } from '../intrinsic.js';
import { floatInstruction } from './floats.js';
import { apply, CROSS_LANE, field, firstLane, rowOf, uniformArgument, withoutZeros } from './operands.js';

const M0 = register('m0');

/** A value of any type moves a word at a time. `move` gets a word of each of the arguments at `positions`. */
function wordwise(call: Call, positions: readonly number[], move: (...words: Node[]) => Node): Values {
  const { b, types, args, type } = call;
  const columns = positions.map((at) => toWords(b, types[at], args[at]));
  return fromWords(
    b,
    type,
    columns[0].map((_, i) => move(...columns.map((words) => words[i]))),
  );
}

export const ballotOf = (b: Builder, condition: Node): Node => b.node(Op.Ballot, b.isa.wavefrontSize / 32, [condition]);

/** A mask may be asked for in the size of the other wave. */
const resizedMask = (b: Builder, mask: Node, bits: number): Node =>
  bits === 32 ? b.extract(mask, 0) : mask.size === 2 ? mask : b.extend(mask);

const ballot = ({ b, type }: Call, condition: Node): Values => [
  resizedMask(b, ballotOf(b, condition), bitsOf(type as ScalarType)),
];

/** By LLVM's numbers for them. Those of integers start at 32. */
const FLOAT_PREDICATES = 'false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true'.split(' ');
const INTEGER_PREDICATES = 'eq ne ugt uge ult ule sgt sge slt sle'.split(' ');

function compareLanes(call: Call): Values {
  const { b, t } = call;
  const type = call.types[0] as ScalarType;
  const [[x], [y]] = call.args;
  const number = immediate(call, 2);
  const predicate = type.kind === 'float' ? FLOAT_PREDICATES[number] : INTEGER_PREDICATES[number - 32];
  if (!predicate) throw t.error(`argument 3 of @llvm.${call.name} is no predicate for its type`);
  return ballot(
    call,
    type.kind === 'float'
      ? floatCompare(b, predicate, type.name, x, y)
      : integerCompare(b, predicate, bitsOf(type), x, y),
  );
}

/** The hardware takes only the low bits of a lane's number, and those fit in an inline constant. */
function laneArgument(call: Call, at: number): Node {
  const lane = uniformArgument(call, at);
  return lane.isConstant ? call.b.and(lane, call.b.isa.wavefrontSize - 1) : lane;
}

const readLane = (t: Translation, word: Node, lane: Node): Node =>
  t.custom(1, [word, lane], {
    effect: Effect.Convergent,
    uniformity: 'uniform',
    select(s, node) {
      const source = s.operand(node.args[0]);
      if (isIn('v', source) || isIn('a', source)) s.become(node, 'v_readlane_b32', source, node.args[1]);
      else s.copy(s.result(node), source);
    },
  });

const writeLane = (t: Translation, word: Node, lane: Node, old: Node): Node =>
  t.custom(1, [word, lane, old], {
    ...CROSS_LANE,
    select(s, node) {
      const [value, number, before] = node.args.map((arg) => s.operand(arg));
      const result = s.result(node);
      // Before gfx10, the constant bus carries one SGPR beside M0.
      const needsM0 = number.kind === 'register' && !s.isa.has('dual-constant-bus');
      s.copy(result, before);
      if (needsM0) s.copy(M0, number);
      s.emit('v_writelane_b32', [result], [value, needsM0 ? M0 : number, result]).marks |= Mark.AllLanes;
      if (needsM0) liftLdsBound(s);
    },
  });

/** `first` is the position of the control, which the masks of rows and banks and `bound_ctrl` follow. */
function moveByDpp(call: Call, first: number): Values {
  const { b } = call;
  const control = immediate(call, first);
  if (!b.isa.has('dpp') || (control > LAST_QUAD_PERM && !findDppControl(dppControlsOf(b.isa), control)))
    throw new MissingOperation('v_mov_b32');
  const [rows, banks, zeroes] = [field(call, first + 1, 15), field(call, first + 2, 15), immediate(call, first + 3)];
  const modifiers = { dpp_ctrl: control, row_mask: rows, bank_mask: banks, bound_ctrl: zeroes };
  const writesAll = rows === 15 && banks === 15 && zeroes === 1;
  return wordwise(call, [0, first - 1], (old, source) =>
    writesAll || old.op === Op.Undef
      ? b.machine({ op: 'v_mov_b32', modifiers, ...CROSS_LANE }, source)
      : b.machine({ op: 'v_mov_b32', modifiers, isTied: true, ...CROSS_LANE }, source, old),
  );
}

function moveByDpp8(call: Call): Values {
  const { b } = call;
  if (!b.isa.has('dpp8')) throw new MissingOperation('v_mov_b32');
  const modifiers = { dpp8: field(call, 1, 2 ** 24 - 1) };
  return wordwise(call, [0], (source) => b.machine({ op: 'v_mov_b32', modifiers, ...CROSS_LANE }, source));
}

/** The last two arguments say whether inactive lanes are read, and whether they give zero if not. */
const permuteControls = (call: Call): Modifiers | undefined =>
  withoutZeros({ op_sel: immediate(call, call.args.length - 2) | (immediate(call, call.args.length - 1) << 1) });

const permuteRows = (op: IsaOp): Intrinsic => [
  'T <- T T i32 i32 #i1 #i1',
  (call) => {
    const machine = { op, modifiers: permuteControls(call), isTied: true, ...CROSS_LANE };
    const selectors = [uniformArgument(call, 2), uniformArgument(call, 3)];
    return wordwise(call, [0, 1], (old, source) => call.b.machine(machine, source, ...selectors, old));
  },
];

const permuteRowsByLane = (op: IsaOp): Intrinsic => [
  'i32 <- i32 i32 i32 #i1 #i1',
  (call) => apply(call, { op, modifiers: permuteControls(call), isTied: true, ...CROSS_LANE }, [1, 2, 0]),
];

const permuteGroups = (stem: string, signature = 'i32 <- i32 i32 i32'): Intrinsic => [
  signature,
  (call) => {
    const controls = call.args.slice(1).map((_, i) => uniformArgument(call, i + 1));
    return [call.b.machine({ op: `v_permlane_${stem}_b32`, ...CROSS_LANE }, call.args[0][0], ...controls)];
  },
];

const swapRows = (op: IsaOp): Intrinsic => [
  '{i32,i32} <- i32 i32 #i1 #i1',
  (call) => {
    const { t, b, args } = call;
    rowOf(b, op);
    const modifiers = withoutZeros({ fi: immediate(call, 2), bound_ctrl: immediate(call, 3) });
    return b.words(
      t.custom(2, [args[0][0], args[1][0]], {
        ...CROSS_LANE,
        select(s, node) {
          const pair = s.halvesOf(node);
          for (const [i, half] of pair.entries()) s.copy(half, s.operand(node.args[i]));
          s.push(s.operation(op), pair, pair.toReversed(), modifiers);
        },
      }),
    );
  },
];

/** Only the low bits of the address count, so a constant term can always be the instruction's offset. */
function permuteThroughLds(b: Builder, op: IsaOp, address: Node, word: Node): Node {
  const term = address.op === Op.Add && address.args[1].isConstant ? address.args[1].imm : 0;
  const offset = term > 0 && term <= 0xffff && term % 4 === 0 ? term : 0;
  const machine = { op, modifiers: withoutZeros({ offset }), ...CROSS_LANE };
  return b.machine(machine, offset ? address.args[0] : address, word);
}

const throughLds = (op: IsaOp): Intrinsic => [
  'i32 <- i32 i32',
  ({ b, args: [[address], [word]] }) => [permuteThroughLds(b, op, address, word)],
];

function shuffle(call: Call): Values {
  const { b, args } = call;
  const { major } = b.isa.processor;
  // There the instruction stays within each half of the wave, and the other half would have to be read in all lanes.
  if (b.isa.wavefrontSize === 64 && (major === 10 || major === 11)) throw new MissingOperation('ds_bpermute_b32');
  return wordwise(call, [0], (word) => permuteThroughLds(b, 'ds_bpermute_b32', b.shl(args[1][0], 2), word));
}

const countLanesBelow = (half: 'lo' | 'hi'): Intrinsic => [
  'i32 <- i32 i32',
  ({ b, args: [[mask], [base]] }) => {
    const isNarrow = b.isa.wavefrontSize === 32;
    if (half === 'hi' && isNarrow) return [base];
    const count = b.machine({ op: `v_mbcnt_${half}_u32_b32`, uniformity: 'divergent' }, mask, base);
    return [b.bounded(count, base.most + (half === 'lo' && !isNarrow ? 32 : 31))];
  },
];

/** Takes in the active lanes one by one, from the lowest on. */
function reduce({ t, b, args: [[value]] }: Call, start: Node, combine: (sum: Node, next: Node) => Node): Values {
  const width = `b${b.isa.wavefrontSize}`;
  const [, result] = t.repeat([ballotOf(b, t.body.bool(true)), start], ([lanes, sum]) => {
    const lane = b.compute(`s_ctz_i32_${width}`, lanes);
    const next = combine(sum, b.tuple(b.words(value).map((word) => readLane(t, word, lane))));
    const rest = b.machine({ op: `s_bitset0_${width}`, isTied: true }, lane, lanes);
    return { again: b.ne(rest, 0), next: [rest, next] };
  });
  return [result];
}

/** `identity` gives what changes nothing, from the sign bit. The last argument only suggests a method. */
const integerReduction = (op: Op, identity: (sign: bigint) => bigint): Intrinsic => [
  'i32 <- i32 #i32 | i64 <- i64 #i32',
  (call) => {
    const bits = bitsOf(call.type as ScalarType);
    const start = call.b.integer(identity(1n << BigInt(bits - 1)), bits / 32);
    return reduce(call, start, (sum, next) => integerBinary(call.t, op, bits, sum, next));
  },
];

const floatReduction = (stem: 'add' | 'sub' | 'min' | 'max', identity: number): Intrinsic => [
  'f32 <- f32 #i32 | f64 <- f64 #i32',
  (call) => {
    const { b } = call;
    const type = call.type as FloatType;
    const format = type.bits === 64 ? Format.F64 : Format.F32;
    return reduce(call, type.bits === 64 ? b.double(identity) : b.single(identity), (sum, next) =>
      stem === 'min' || stem === 'max'
        ? floatInstruction(b, [stem, `${stem}_num`], type, sum, next)
        : b.float(Op.FAdd, format, [sum, stem === 'sub' ? b.float(Op.FNeg, format, [next]) : next]),
    );
  },
];

export const laneIntrinsics = (): Intrinsics => ({
  wavefrontsize: ['i32 <-', ({ b }) => [b.word(b.isa.wavefrontSize)]],
  ballot: ['i32 <- i1 | i64 <- i1', (call) => ballot(call, call.args[0][0])],
  'inverse.ballot': [
    'i1 <- i32 | i1 <- i64',
    (call) => [
      call.b.node(Op.FromMask, BOOL, [resizedMask(call.b, uniformArgument(call, 0), call.b.isa.wavefrontSize)]),
    ],
  ],
  icmp: ['i32 <- I I #i32 | i64 <- I I #i32', compareLanes],
  fcmp: ['i32 <- F F #i32 | i64 <- F F #i32', compareLanes],
  'mbcnt.lo': countLanesBelow('lo'),
  'mbcnt.hi': countLanesBelow('hi'),

  readfirstlane: [
    'T <- T',
    (call) => wordwise(call, [0], (word) => (word.isConstant ? word : firstLane(call.t, word))),
  ],
  readlane: [
    'T <- T i32',
    (call) => {
      const lane = laneArgument(call, 1);
      return wordwise(call, [0], (word) => readLane(call.t, word, lane));
    },
  ],
  writelane: [
    'T <- T i32 T',
    (call) => {
      const { t } = call;
      const lane = laneArgument(call, 1);
      return wordwise(call, [0, 2], (word, old) =>
        writeLane(t, word.isConstant ? word : firstLane(t, word), lane, old),
      );
    },
  ],

  'mov.dpp': ['T <- T #i32 #i32 #i32 #i1', (call) => moveByDpp(call, 1)],
  'update.dpp': ['T <- T T #i32 #i32 #i32 #i1', (call) => moveByDpp(call, 2)],
  'mov.dpp8': ['T <- T #i32', moveByDpp8],
  permlane16: permuteRows('v_permlane16_b32'),
  permlanex16: permuteRows('v_permlanex16_b32'),
  'permlane16.var': permuteRowsByLane('v_permlane16_var_b32'),
  'permlanex16.var': permuteRowsByLane('v_permlanex16_var_b32'),
  permlane64: [
    'T <- T',
    // In a wave of 32 lanes the instruction writes nothing, so its result must start as its source.
    (call) =>
      wordwise(call, [0], (word) => {
        const { op } = rowOf(call.b, 'v_permlane64_b32');
        return call.b.isa.wavefrontSize === 32 ? word : call.b.machine({ op, ...CROSS_LANE }, word);
      }),
  ],
  'permlane16.swap': swapRows('v_permlane16_swap_b32'),
  'permlane32.swap': swapRows('v_permlane32_swap_b32'),
  'permlane.bcast': permuteGroups('bcast'),
  'permlane.up': permuteGroups('up'),
  'permlane.down': permuteGroups('down'),
  'permlane.xor': permuteGroups('xor'),
  'permlane.idx.gen': permuteGroups('idx_gen', 'i32 <- i32 i32'),
  'ds.swizzle': [
    'i32 <- i32 #i32',
    (call) => apply(call, { op: 'ds_swizzle_b32', modifiers: { offset: field(call, 1, 0xffff) }, ...CROSS_LANE }, [0]),
  ],
  'ds.permute': throughLds('ds_permute_b32'),
  'ds.bpermute': throughLds('ds_bpermute_b32'),
  'ds.bpermute.fi.b32': throughLds('ds_bpermute_fi_b32'),
  'wave.shuffle': ['T <- T i32', shuffle],

  'wave.reduce.add': integerReduction(Op.Add, () => 0n),
  'wave.reduce.sub': integerReduction(Op.Sub, () => 0n),
  'wave.reduce.and': integerReduction(Op.And, () => -1n),
  'wave.reduce.or': integerReduction(Op.Or, () => 0n),
  'wave.reduce.xor': integerReduction(Op.Xor, () => 0n),
  'wave.reduce.umin': integerReduction(Op.UMin, () => -1n),
  'wave.reduce.umax': integerReduction(Op.UMax, () => 0n),
  'wave.reduce.min': integerReduction(Op.SMin, (sign) => sign - 1n),
  'wave.reduce.max': integerReduction(Op.SMax, (sign) => sign),
  'wave.reduce.fadd': floatReduction('add', -0),
  'wave.reduce.fsub': floatReduction('sub', 0),
  'wave.reduce.fmin': floatReduction('min', Number.NaN),
  'wave.reduce.fmax': floatReduction('max', Number.NaN),
});
