/** What each memory operation moves. The families of instructions name them alike after their prefixes. */
import type { Op } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { atomicUpdates, type Update } from '../../semantics/atomics.js';
import { floatModeOf } from '../../semantics/float/mode.js';
import type { ByOp } from '../../semantics/operation.js';
import type { Atomic } from './routines.js';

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

const KEEP_DENORMALS = 0xf0;

/** LDS follows the wave's denormal mode. Memory keeps denormals, but adds singles without them before gfx11 and gfx940. */
export function atomicOf(name: string, update: Update, isLds: boolean, mode: number, isa: InstructionSet): Atomic {
  const flushes = name === 'add_f32' && !isa.has('cdna3') && !isa.has('true16');
  const denormals = isLds && !name.startsWith('pk_') ? mode & KEEP_DENORMALS : flushes ? 0xc0 : KEEP_DENORMALS;
  return { name: `${name} ${denormals}`, update, mode: floatModeOf(denormals, isa) };
}
