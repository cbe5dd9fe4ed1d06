import type { ElfIdentity } from '../../elf/records.js';
import {
  GENERIC_VERSION_SHIFT,
  hasModeFlags,
  MACH_MASK,
  MODES,
  OS_ABI,
  SRAMECC_SHIFT,
  XNACK_SHIFT,
} from '../../target/elf-identity.js';
import { PROCESSORS } from '../../target/processors.js';
import type { LinkContext } from '../context.js';
import type { ObjectFile } from './object-file.js';

/** Something in the ELF header that all objects must agree on. */
interface Trait {
  readonly name: string;
  of(identity: ElfIdentity): string;
}

const hex = (value: number): string => `0x${value.toString(16)}`;

const TRAITS: readonly Trait[] = [
  { name: 'OS ABI', of: ({ osAbi }) => Object.entries(OS_ABI).find(([, abi]) => abi === osAbi)?.[0] ?? hex(osAbi) },
  {
    name: 'ABI version',
    of: ({ osAbi, abiVersion }) => (osAbi === OS_ABI.amdhsa ? `code object V${abiVersion + 2}` : String(abiVersion)),
  },
  {
    name: 'GPU',
    of: ({ flags }) => PROCESSORS.find(({ mach }) => mach === (flags & MACH_MASK))?.name ?? hex(flags & MACH_MASK),
  },
  { name: 'generic version', of: ({ flags }) => String(flags >>> GENERIC_VERSION_SHIFT) },
  { name: 'e_flags', of: (identity) => (hasModeFlags(identity) ? '' : hex(identity.flags)) },
];

const FEATURES = [
  ['xnack', XNACK_SHIFT],
  ['sramecc', SRAMECC_SHIFT],
] as const;

/** The target of the output. Code for `any` mode of a feature takes the mode that other code asks for. */
export function mergeTargets({ objects, errors }: LinkContext, firstInput: ObjectFile): ElfIdentity {
  const [first = firstInput, ...rest] = objects;
  const { osAbi, abiVersion } = first.elf.header;
  let { flags } = first.elf.header;
  if (rest.length === 0) return { osAbi, abiVersion, flags };

  function report({ name, of }: Trait, settled: ObjectFile, other: ObjectFile): void {
    const [theirs, ours] = [of(other.elf.header), of(settled.elf.header)];
    errors.add(`the objects differ in ${name}: ${other.name} has ${theirs}, but ${settled.name} has ${ours}`);
  }

  for (const object of rest) {
    const { header } = object.elf;
    if (header.flags === flags && header.osAbi === osAbi && header.abiVersion === abiVersion) continue;
    const trait = TRAITS.find(({ of }) => of(header) !== of(first.elf.header));
    if (trait) report(trait, first, object);
  }
  errors.throwIfAny();

  for (const [name, shift] of hasModeFlags(first.elf.header) ? FEATURES : []) {
    const of = (identity: ElfIdentity) => MODES[(identity.flags >> shift) & 3];
    const [settled = first, ...others] = objects.filter(({ elf }) => of(elf.header) !== 'any');
    for (const other of others)
      if (of(other.elf.header) !== of(settled.elf.header)) report({ name, of }, settled, other);
    flags = (flags & ~(3 << shift)) | (settled.elf.header.flags & (3 << shift));
  }
  errors.throwIfAny();
  return { osAbi, abiVersion, flags };
}
