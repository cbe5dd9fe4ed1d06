// The narrow float formats as tables of values, and rounding as a search in them.

/** `specials` says what the greatest codes are. */
function format(exponentBits, fractionBits, bias, specials, signed = true) {
  const sizeBits = exponentBits + fractionBits;
  const reserved = { none: 0, fnuz: 0, nan: 1, ieee: 2 ** fractionBits }[specials];
  const sizeOf = (code) => {
    const [exponent, fraction] = [code >> fractionBits, (code % 2 ** fractionBits) / 2 ** fractionBits];
    return exponent === 0 ? fraction * 2 ** (1 - bias) : (1 + fraction) * 2 ** (exponent - bias);
  };
  const count = 2 ** sizeBits - reserved;
  // The last entry is the first value that is too large.
  const sizes = Array.from({ length: count + 1 }, (_, code) => sizeOf(code));
  return {
    width: sizeBits + Number(signed),
    fractionBits,
    specials,
    signed,
    sizeBits,
    sizes,
    greatest: sizes[count - 1],
  };
}

export const FORMATS = {
  fp8: format(4, 3, 7, 'nan'),
  bf8: format(5, 2, 15, 'ieee'),
  fp8Fnuz: format(4, 3, 8, 'fnuz'),
  bf8Fnuz: format(5, 2, 16, 'fnuz'),
  e5m3: format(5, 3, 15, 'nan', false),
  fp6: format(2, 3, 1, 'none'),
  bf6: format(3, 2, 3, 'none'),
  fp4: format(2, 1, 1, 'none'),
  f16: format(5, 10, 15, 'ieee'),
  bf16: format(8, 7, 127, 'ieee'),
  f32: { width: 32, fractionBits: 23 },
};

export const bitsOfSingle = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];

export function decode(format, code) {
  if (format.width === 32) return new Float32Array(Uint32Array.of(code).buffer)[0];
  const { sizeBits, sizes, specials } = format;
  const [sign, size] = [code >> sizeBits ? -1 : 1, code % 2 ** sizeBits];
  if (specials === 'fnuz' && code === 0x80) return Number.NaN;
  if (size < sizes.length - 1) return sign * sizes[size];
  return specials === 'ieee' && size === sizes.length - 1 ? sign * Number.POSITIVE_INFINITY : Number.NaN;
}

/** The value that `format` makes of a number. `random` is a fraction of the last place, for stochastic rounding. */
export function round(format, value, { saturates = false, random } = {}) {
  if (format.width === 32) return Math.fround(value);
  const { sizes, specials, greatest, signed } = format;
  const sign = signed && (value < 0 || Object.is(value, -0)) ? -1 : 1;
  if (Number.isNaN(value)) return value;
  const size = Math.abs(value);
  let code = 0;
  for (let step = 2 ** 15; step >= 1; step /= 2) if (sizes[code + step] <= size) code += step;
  const part = (size - sizes[code]) / (sizes[code + 1] - sizes[code]);
  if (random === undefined ? part > 0.5 || (part === 0.5 && code % 2 === 1) : part >= 1 - random) code++;
  if (code < sizes.length - 1) return specials === 'fnuz' && code === 0 ? 0 : sign * sizes[code];
  if (saturates || specials === 'none') return sign * greatest;
  return specials === 'ieee' ? sign * Number.POSITIVE_INFINITY : Number.NaN;
}

export const join = (fields, width) => fields.reduceRight((all, field) => (all << BigInt(width)) | BigInt(field), 0n);

export const split = (bits, width, count) =>
  Array.from({ length: count }, (_, i) => Number(BigInt.asUintN(width, bits >> BigInt(i * width))));
