/** Conversions that pack, that scale or that round at random, and those of floats with eight bits or fewer. */
import { type Op as IsaOp, type Modifiers, RESULT_HALF, Selection } from '../../../../isa/instruction.js';
import { MissingOperation } from '../../../ir/builder.js';
import type { Values } from '../../values.js';
import { type Call, type Intrinsic, type Intrinsics, immediate } from '../intrinsic.js';
import { apply, argument, direct, field, inRegisters, resultOf, rowOf, withoutZeros } from './operands.js';

/** `op_sel` has the byte of a result in its bits 2 and 3, and that of a source in the two below. */
const RESULT_BYTE = 2;

const opOf = (name: string): IsaOp => `v_${name.replace('.e5m3', '').replaceAll('.', '_')}`;

/** On gfx1250, `clamp` chooses the unsigned format with five bits of exponent. */
function formatOf({ b, name }: Call): Modifiers {
  if (!name.endsWith('.e5m3')) return {};
  if (!b.isa.has('gfx1250')) throw new MissingOperation(name);
  return { clamp: 1 };
}

const convert = (call: Call, op: IsaOp, modifiers: Modifiers, positions: readonly number[], isTied = false): Values =>
  apply(call, { op, modifiers: withoutZeros({ ...modifiers, ...formatOf(call) }), isTied }, positions);

/** CDNA chooses the part of a source with SDWA. */
function select(call: Call, op: IsaOp, part: Selection): Values {
  formatOf(call);
  return apply(
    call,
    { op, modifiers: part === Selection.Byte0 || part === Selection.Word0 ? undefined : { src0_sel: part } },
    [0],
  );
}

function fromByte(call: Call, op: IsaOp): Values {
  const byte = field(call, 1, 3);
  return rowOf(call.b, op).traits.has('byte_sel') ? convert(call, op, { byte_sel: byte }, [0]) : select(call, op, byte);
}

function fromPair(call: Call, op: IsaOp): Values {
  const { b } = call;
  const isHigh = immediate(call, 1);
  if (!rowOf(b, op).traits.has('op_sel')) return select(call, op, Selection.Word0 + isHigh);
  if (!isHigh) return convert(call, op, {}, [0]);
  return resultOf(call, b.machine({ op, modifiers: { op_sel: 1 } }, inRegisters(b, argument(call, 0))));
}

function toByte(call: Call, op: IsaOp): Values {
  const byte = field(call, 3, 3);
  const modifiers = rowOf(call.b, op).traits.has('byte_sel') ? { byte_sel: byte } : { op_sel: byte << RESULT_BYTE };
  return convert(call, op, modifiers, [0, 1, 2], true);
}

/** The first argument is the old value. The last says which of its halves or bytes is replaced. */
function intoPart(call: Call, op: IsaOp): Values {
  const last = call.args.length - 1;
  const isHalf = call.args[last][0].size === 0;
  const sources = Array.from({ length: last - 1 }, (_, i) => i + 1);
  return convert(
    call,
    op,
    { op_sel: field(call, last, 3) << (isHalf ? RESULT_HALF : RESULT_BYTE) },
    [...sources, 0],
    true,
  );
}

const fromScaledPart = (call: Call, op: IsaOp): Values => convert(call, op, { op_sel: field(call, 2, 3) }, [0, 1]);

/** A wide result is written in several passes, so it must not overlap a source. */
function whole(call: Call, op: IsaOp): Values {
  const { sources, traits } = rowOf(call.b, op);
  const modifiers = traits.has('scale_sel') ? withoutZeros({ scale_sel: field(call, 2, 15) }) : undefined;
  return apply(call, { op, modifiers, isEarlyClobber: true }, [...sources.keys()]);
}

/** In a pattern, `8` stands for either format of eight bits and `F` for a float, whose name `$1` in the signature is. */
const SMALL_FLOATS: readonly (readonly [pattern: string, signature: string, (call: Call, op: IsaOp) => Values])[] = [
  ['(f32|f16).8(.e5m3)?', '$1 <- i32 #i32', fromByte],
  ['pk.f32.8', 'v2f32 <- i32 #i1', fromPair],
  ['pk.f16.8', 'v2f16 <- i16', (call, op) => convert(call, op, {}, [0])],
  ['pk.8.f16', 'i16 <- v2f16', (call, op) => convert(call, op, {}, [0])],
  [
    'pk.8.f32(.e5m3)?',
    'i32 <- f32 f32 i32 #i1',
    (call, op) => convert(call, op, { op_sel: immediate(call, 3) << RESULT_HALF }, [0, 1, 2], true),
  ],
  ['sr.8.(f32|f16)(.e5m3)?', 'i32 <- $1 i32 i32 #i32', toByte],
  ['sr.(b?f16).f32', 'v2$1 <- v2$1 f32 i32 #i1', intoPart],
  ['sr.pk.(b?f16).f32', 'v2$1 <- f32 f32 i32', (call, op) => convert(call, op, {}, [0, 1, 2])],
  ['scalef32.f32.8', 'f32 <- i32 f32 #i32', fromScaledPart],
  [
    'scalef32.f16.8',
    'v2f16 <- v2f16 i32 f32 #i32 #i1',
    (call, op) =>
      convert(call, op, { op_sel: field(call, 3, 3) | (immediate(call, 4) << RESULT_HALF) }, [1, 2, 0], true),
  ],
  ['scalef32.pk.F.8', 'v2$1 <- i32 f32 #i1', fromScaledPart],
  ['scalef32.pk.F.fp4', 'v2$1 <- i32 f32 #i32', fromScaledPart],
  ['scalef32.pk.8.f32', 'v2i16 <- v2i16 f32 f32 f32 #i1', intoPart],
  ['scalef32.pk.8.(b?f16)', 'v2i16 <- v2i16 v2$1 f32 #i1', intoPart],
  ['scalef32.pk.fp4.f32', 'i32 <- i32 f32 f32 f32 #i32', intoPart],
  ['scalef32.pk.fp4.(b?f16)', 'i32 <- i32 v2$1 f32 #i32', intoPart],
  ['scalef32.sr.8.F', 'i32 <- i32 $1 i32 f32 #i32', intoPart],
  ['scalef32.sr.pk.fp4.F', 'i32 <- i32 v2$1 i32 f32 #i32', intoPart],
  ['scalef32.2xpk16.(fp6|bf6).f32', 'v6i32 <- v16f32 v16f32 f32', whole],
];

const WIDE = /^cvt\.scale(f32)?(\.sr)?\.pk(8|16|32)\.(?:(b?f16|f32)\.[bf][fp]([468])|[bf][fp]([468])\.(b?f16|f32))$/;

/** Those of 8, 16 or 32 elements at once. */
function wideConversion(name: string): Intrinsic | undefined {
  const [, hasFloatScale, isRandom, count, to, fromBits, toBits, from] = WIDE.exec(name) ?? [];
  if (!count) return undefined;
  const words = (Number(count) * Number(fromBits ?? toBits)) / 32;
  const [packed, floats] = [words === 1 ? 'i32' : `v${words}i32`, `v${count}${to ?? from}`];
  const controls = `${isRandom ? 'i32 ' : ''}${hasFloatScale ? 'f32' : 'i32 #i32'}`;
  return [`${to ? `${floats} <- ${packed}` : `${packed} <- ${floats}`} ${controls}`, (call) => whole(call, opOf(name))];
}

export function smallFloatConversion(name: string): Intrinsic | undefined {
  if (!name.startsWith('cvt.')) return undefined;
  for (const [pattern, signature, handler] of SMALL_FLOATS) {
    const source = pattern.replace('8', '(?:fp8|bf8)').replace('F', '(b?f16|f32)').replaceAll('.', '\\.');
    const match = new RegExp(`^cvt\\.${source}$`).exec(name);
    if (match) return [signature.replaceAll('$1', match[1]), (call) => handler(call, opOf(name))];
  }
  return wideConversion(name);
}

export const conversionIntrinsics = (): Intrinsics => ({
  'cvt.pkrtz': [
    'v2f16 <- f32 f32',
    (call) => apply(call, { op: 'v_cvt_pk_rtz_f16_f32', scalarOp: 's_cvt_pk_rtz_f16_f32' }, [0, 1]),
  ],
  'cvt.pknorm.i16': direct('v2i16 <- f32 f32', 'v_cvt_pk_norm_i16_f32'),
  'cvt.pknorm.u16': direct('v2i16 <- f32 f32', 'v_cvt_pk_norm_u16_f32'),
  'cvt.pk.i16': direct('v2i16 <- i32 i32', 'v_cvt_pk_i16_i32'),
  'cvt.pk.u16': direct('v2i16 <- i32 i32', 'v_cvt_pk_u16_u32'),
  'cvt.pk.u8.f32': direct('i32 <- f32 i32 i32', 'v_cvt_pk_u8_f32'),
  'cvt.off.f32.i4': direct('f32 <- i32', 'v_cvt_off_f32_i4'),
});
