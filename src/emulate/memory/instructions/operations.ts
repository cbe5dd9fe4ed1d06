/** What each memory operation moves. The families of instructions name them alike after their prefixes. */
import type { Op } from '../../../isa/instruction.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { atomicUpdates, type Update } from '../../../semantics/atomics.js';
import { floatModeOf, ModeBit } from '../../../semantics/float/mode.js';
import type { ByOp } from '../../../semantics/operation.js';
import type { Atomic } from '../routines/routines.js';

export interface Transfer {
  readonly direction: 'load' | 'store';
  /** In bytes. */
  readonly size: number;
  readonly signed: boolean;
  /** The half of its register that the data is, if the other half is no part of the access. */
  readonly half: 'low' | 'high' | undefined;
}

/** A monitored load also asks to be woken by a later write, which a wave that yields when it sleeps does not need. */
const TRANSFER = /^(load|store)_(?:monitor_)?(d16_)?(hi_)?([biu])(\d+)(_d16)?(_hi)?$/;

/** `name` is an operation without its prefix, such as `load_d16_hi_u8`. */
export function transferNamed(name: string): Transfer | undefined {
  const [, direction, d16, high, type, bits, d16After, highAfter] = TRANSFER.exec(name) ?? [];
  if (direction !== 'load' && direction !== 'store') return undefined;
  const half = high || highAfter ? 'high' : d16 || d16After ? 'low' : undefined;
  return { direction, size: Number(bits) / 8, signed: type === 'i', half };
}

export const withoutPrefix = (op: Op): string => op.replace(/^(s_buffer|s_scratch|[a-z]+)_/, '');

let updates: ByOp<Update> | undefined;

/** `name` is such as `add_u32`. */
export function updateNamed(name: string): Update | undefined {
  updates ??= atomicUpdates();
  return updates[name];
}

export const atomicSize = (name: string): number => (name.endsWith('64') ? 8 : 4);

/** The two bits of MODE for the denormals of one width. */
enum Keep {
  Inputs = 1,
  Outputs = 2,
  Both = 3,
}

/** What the float atomic `name` does with denormals. */
function denormalsKept(name: string, isLds: boolean, mode: number, isa: InstructionSet): Keep {
  if (!/f\d+$/.test(name) || name === 'add_f64') return Keep.Both;
  const own = (mode >> (name.endsWith('32') ? ModeBit.Denorm32 : ModeBit.Denorm16And64)) & Keep.Both;
  if (!name.includes('add_'))
    return isLds || !(isa.has('cdna2') || name.includes('_num_')) ? own | Keep.Outputs : Keep.Both;
  if (isLds) return own;
  // The manuals of gfx11 and gfx940 also say that this flushes, but LLVM relies there on its keeping denormals.
  return name === 'add_f32' && !isa.has('cdna3') && !isa.has('true16') ? Keep.Outputs : Keep.Both;
}

/** A flat atomic follows the rules of memory, even where its address is in LDS. */
export function atomicOf(name: string, update: Update, isLds: boolean, mode: number, isa: InstructionSet): Atomic {
  const kept = denormalsKept(name, isLds, mode, isa);
  const fixed = (kept << ModeBit.Denorm32) | (kept << ModeBit.Denorm16And64);
  return { name: `${name} ${kept}`, update, mode: floatModeOf(fixed, isa) };
}
