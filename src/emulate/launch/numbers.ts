/** Finds the type of number that a kernel's source names, in C, C++, OpenCL C or `.kernel`. */
import { type NumberType, type TYPES, typeNamed } from '../../array/elements.js';

const SPELLINGS: Readonly<Record<keyof typeof TYPES, string>> = {
  i8: 'char, signed char, int8_t',
  i16: 'short, int16_t',
  i32: 'int, int32_t',
  i64: 'long, long long, ptrdiff_t, intptr_t, int64_t',
  u8: 'uchar, unsigned char, bool, uint8_t',
  u16: 'ushort, unsigned short, uint16_t',
  u32: 'uint, unsigned, unsigned int, uint32_t',
  u64: 'ulong, unsigned long, unsigned long long, size_t, uintptr_t, uint64_t',
  f16: 'half, _Float16, __half',
  bf16: '__bf16, std::bfloat16_t, __hip_bfloat16, hip_bfloat16',
  f32: 'float',
  f64: 'double',
};

const BY_SPELLING = new Map(
  Object.entries(SPELLINGS).flatMap(([name, list]) => list.split(', ').map((each) => [each, typeNamed(name)])),
);

/** A demangled pointer also names its address space. */
const QUALIFIERS = /\b(const|volatile|restrict|AS\d+)\b/g;

const unqualified = (name: string): string => name.replace(QUALIFIERS, '').trim().replace(/\s+/g, ' ');

const scalarType = (name: string): NumberType | undefined => BY_SPELLING.get(name) ?? typeNamed(name);

/** As OpenCL C, `.kernel`, a demangled name and HIP write a vector or an array. */
const AGGREGATES = [
  /^([a-z]+)(?:2|3|4|8|16)$/,
  /^(\w+?)(?:x\d+)?(?:\[\d+\])?$/,
  /^([\w: ]+) vector\[\d+\]$/,
  /^HIP_vector_type<([\w: ]+), \d+u>$/,
];

/** The type of a scalar, or of each element of a vector or an array. Undefined for a struct or an unknown name. */
export function elementTypeOf(typeName: string): NumberType | undefined {
  const name = unqualified(typeName);
  const candidates = [name, ...AGGREGATES.flatMap((pattern) => pattern.exec(name)?.[1] ?? [])];
  return candidates.map(scalarType).find((type) => type !== undefined);
}

/** What a pointer's type points to. Undefined for any other type. */
export function pointeeOf(typeName: string): string | undefined {
  const name = unqualified(typeName);
  return /[*&]$/.test(name) ? name.slice(0, -1) : undefined;
}
