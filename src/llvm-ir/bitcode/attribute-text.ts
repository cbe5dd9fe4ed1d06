/** Bitcode packs the arguments of some attributes into a number. The model has them as text writes them. */

/** The names of the sets that make up `bits`. A set comes before those that it contains. */
function namesOf(bits: number, sets: Readonly<Record<string, number>>): string[] {
  let left = bits;
  return Object.keys(sets).filter((name) => {
    const isIn = (left & sets[name]) === sets[name];
    if (isIn) left &= ~sets[name];
    return isIn;
  });
}

// biome-ignore format: These read better with several to a line.
const FLOAT_CLASSES = {
  all: 0x3ff, nan: 0x3, snan: 0x1, qnan: 0x2, inf: 0x204, ninf: 0x4, pinf: 0x200, zero: 0x60, nzero: 0x20, pzero: 0x40,
  sub: 0x90, nsub: 0x10, psub: 0x80, norm: 0x108, nnorm: 0x8, pnorm: 0x100,
};
const CAPTURES = { address: 3, address_is_null: 1, provenance: 12, read_provenance: 4 };
const ALLOCATION_KINDS = { alloc: 1, realloc: 2, free: 4, uninitialized: 8, zeroed: 16, aligned: 32 };
const ACCESSES = ['none', 'read', 'write', 'readwrite'];

/** Two bits for each kind of memory, with the version of the encoding in the top byte. */
function memory(low: number, high: number): string {
  const kinds = high >>> 24 === 0 ? ['argmem', 'inaccessiblemem'] : ['argmem', 'inaccessiblemem', 'errnomem'];
  const accessAt = (index: number): string => ACCESSES[(low >> (index * 2)) & 3];
  const other = accessAt(kinds.length);
  const exceptions = kinds.flatMap((kind, i) => (accessAt(i) === other ? [] : [`${kind}: ${accessAt(i)}`]));
  return (other === 'none' && exceptions.length > 0 ? exceptions : [other, ...exceptions]).join(', ');
}

function captures(bits: number): string {
  const [other, returned] = [bits >> 4, bits & 15].map((set) => namesOf(set, CAPTURES).join(', ') || 'none');
  if (other === returned) return other;
  return other === 'none' ? `ret: ${returned}` : `${other}, ret: ${returned}`;
}

/** `low` and `high` are the halves of the attribute's number. */
export function attributeText(name: string, low: number, high: number): string {
  switch (name) {
    case 'memory':
      return memory(low, high);
    case 'captures':
      return captures(low);
    case 'nofpclass':
      return namesOf(low, FLOAT_CLASSES).join(' ');
    case 'allockind':
      return `"${namesOf(low, ALLOCATION_KINDS).join(',')}"`;
    case 'allocsize':
      return low === -1 ? `${high}` : `${high},${low}`;
    case 'vscale_range':
      return `${high},${low}`;
    case 'uwtable':
      return low === 1 ? 'sync' : '';
    default:
      return `${low >>> 0}`;
  }
}
