/** Turns a plain number into the bytes of an argument. */
import { BRAIN, HALF, narrowFloat } from '../../core/floats.js';

export type NumberType = 'signed' | 'unsigned' | 'integer' | 'float' | 'bfloat';

const TYPE_NAMES: readonly (readonly [RegExp, NumberType])[] = [
  [/^(bf16|__bf16|__hip_bfloat16|hip_bfloat16)$/, 'bfloat'],
  [/^(half|float|double|_Float16|__half|f(16|32|64))$/, 'float'],
  [
    /^(u(char|short|int|long)|unsigned( (char|short|int|long( long)?))?|bool|size_t|uint\d+_t|u(8|16|32|64))$/,
    'unsigned',
  ],
  [/^((signed )?(char|short|int|long( long)?)|ptrdiff_t|int\d+_t|i(8|16|32|64))$/, 'signed'],
];

export const numberTypeNamed = (name: string | undefined): NumberType | undefined =>
  TYPE_NAMES.find(([pattern]) => pattern.test(name?.replace(/^const /, '') ?? ''))?.[1];

/** Undefined if the type cannot hold the number. A float is rounded. */
export function numberBytes(value: number | bigint, type: NumberType, size: number): Uint8Array | undefined {
  const view = new DataView(new ArrayBuffer(8));
  if (type === 'float' || type === 'bfloat') {
    const number = Number(value);
    if (size === 8) view.setFloat64(0, number, true);
    else if (size === 4) view.setFloat32(0, number, true);
    else {
      const bits = size === 2 ? narrowFloat(number, type === 'float' ? HALF : BRAIN) : undefined;
      if (bits === undefined) return undefined;
      view.setUint16(0, bits, true);
    }
    if (size === 4 && Number.isFinite(number) && !Number.isFinite(view.getFloat32(0, true))) return undefined;
  } else {
    if (size > 8 || (typeof value === 'number' && !Number.isSafeInteger(value))) return undefined;
    const whole = BigInt(value);
    const fitsSigned = type !== 'unsigned' && BigInt.asIntN(8 * size, whole) === whole;
    if (!fitsSigned && (type === 'signed' || BigInt.asUintN(8 * size, whole) !== whole)) return undefined;
    view.setBigInt64(0, whole, true);
  }
  return new Uint8Array(view.buffer, 0, size);
}
