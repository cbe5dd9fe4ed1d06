/** The spelling of each `<builtin-type>` that has a fixed code. */

const ONE_LETTER = {
  v: 'void',
  w: 'wchar_t',
  b: 'bool',
  c: 'char',
  a: 'signed char',
  h: 'unsigned char',
  s: 'short',
  t: 'unsigned short',
  i: 'int',
  j: 'unsigned int',
  l: 'long',
  m: 'unsigned long',
  x: 'long long',
  y: 'unsigned long long',
  n: '__int128',
  o: 'unsigned __int128',
  f: 'float',
  d: 'double',
  e: 'long double',
  g: '__float128',
  z: '...',
};

/** Every type is looked up here first, and an array is faster than a map. */
const BY_CHARACTER_CODE = new Array<string | undefined>(128).fill(undefined);
for (const [letter, spelling] of Object.entries(ONE_LETTER)) BY_CHARACTER_CODE[letter.charCodeAt(0)] = spelling;

export function oneLetterType(characterCode: number): string | undefined {
  return BY_CHARACTER_CODE[characterCode];
}

export const TWO_LETTER_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    Dd: 'decimal64',
    De: 'decimal128',
    Df: 'decimal32',
    Dh: 'half',
    Di: 'char32_t',
    Ds: 'char16_t',
    Du: 'char8_t',
    Da: 'auto',
    Dc: 'decltype(auto)',
    Dn: 'std::nullptr_t',
  }),
);

/** `<fixed-point-size>`, as the words before `_Accum` or `_Fract`. */
export const FIXED_POINT_SIZES: ReadonlyMap<string, string> = new Map(
  Object.entries({ s: 'short ', t: 'unsigned short ', i: '', j: 'unsigned ', l: 'long ', m: 'unsigned long ' }),
);
