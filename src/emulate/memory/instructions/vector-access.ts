/** Writes the calls for vector accesses. The families of instructions differ only in how they make addresses. */
import type { Operand } from '../../../isa/instruction.js';
import { type Role, rolesOf } from '../../../isa/roles.js';
import type { Update } from '../../../semantics/atomics.js';
import { Long } from '../../../semantics/lanes/long.js';
import { type Word, word } from '../../../semantics/lanes/word.js';
import { longOf } from '../../../semantics/operation.js';
import { call, type Expr } from '../../../wasm/expression.js';
import { fence, i32, v128 } from '../../../wasm/instructions.js';
import type { Routine } from '../../../wasm/linker.js';
import { Field, Fixed } from '../../state/layout.js';
import { isVector, type Placed, type Translation, toI64 } from '../../translate/translation.js';
import type { Access, Addressing, Direction } from '../access.js';
import { locate } from '../locate.js';
import { notifyObservers } from '../routines/notify-observers.js';
import { atomicRoutine, transferRoutine } from '../routines/routines.js';
import { atomicOf, atomicSize, type Transfer } from './operations.js';

/** The temporaries that accesses use. */
export enum Temporary {
  Address = 0,
  /** Four for a transfer, or six for an atomic. */
  Data = 2,
  AtomicResult = 6,
  Spare = 8,
}

export interface Address extends Addressing {
  /** The offset of the lanes' registers. Undefined if they are all zero. */
  readonly registers: number | undefined;
  /** For `Field.Base`. It is read just before the access. */
  readonly base: Long;
  readonly descriptor?: Operand;
  readonly isPair?: Access['isPair'];
}

export const operandsWith = ({ uses, definition }: Placed, role: Role): Operand[] =>
  uses.filter((operand, i) => rolesOf(definition).uses[i].role === role && operand.kind !== 'off');

/** Puts computed addresses where an access can read them. */
export function inTemporary(translation: Translation, words: readonly Word[], index = Temporary.Address): number {
  translation.writeVectors(translation.temporary(index), words);
  return translation.temporary(index);
}

/** For an instruction in which each lane's address is its number times `size`. */
export const laneOffsets = (translation: Translation, size: number, index = Temporary.Address): number =>
  inTemporary(translation, [translation.loop.lane.mul(size)], index);

/** `size` is what `scale_offset` multiplies by. */
export function flatAddress(translation: Translation, instruction: Placed, size: number): Address {
  const { definition, modifiers } = instruction;
  const [[vector], [scalar]] = [operandsWith(instruction, 'address'), operandsWith(instruction, 'base')];
  const space = definition.encoding === 'SCRATCH' ? 'scratch' : definition.encoding === 'FLAT' ? 'flat' : 'global';
  const offset = Long.of(modifiers.offset ?? 0);
  const scaled = () => Long.product(translation.laneWords(vector, 1)[0], word(modifiers.scale_offset ? size : 1), true);
  const registers = isVector(vector) ? translation.offsetOf(vector) : undefined;
  if (space === 'scratch') {
    const base = Long.extend(translation.scalarWords(scalar, 1)[0].add(offset.low));
    return {
      space,
      lanes: 'offset',
      registers: modifiers.scale_offset ? inTemporary(translation, [scaled().low]) : registers,
      base,
    };
  }
  if (isVector(vector) && vector.size === 2) return { space, lanes: 'address', registers, base: offset };
  if (isVector(vector) && translation.isa.has('flat-saddr')) {
    // Here the lanes' offsets are signed.
    translation.settle(scalar);
    const address = longOf(translation.laneWords(scalar, 2)).add(scaled());
    return { space, lanes: 'address', registers: inTemporary(translation, address.words), base: offset };
  }
  return { space, lanes: 'offset', registers, base: translation.scalarLong(scalar).add(offset) };
}

export function bufferAddress(translation: Translation, instruction: Placed): Address {
  const { offen, idxen, addr64, offset = 0 } = instruction.modifiers;
  const [[vector], [descriptor], [scalar]] = (['address', 'resource', 'offset'] as const).map((role) =>
    operandsWith(instruction, role),
  );
  return {
    space: 'buffer',
    lanes: addr64 ? 'address' : idxen ? (offen ? 'index-and-offset' : 'index') : 'offset',
    registers: isVector(vector) ? translation.offsetOf(vector) : undefined,
    base: new Long(offset, translation.scalarWords(scalar, 1)[0]),
    descriptor,
  };
}

export const ldsAddress = (registers: number | undefined, base: Word | number, bound?: number): Address => ({
  space: 'lds',
  lanes: 'offset',
  registers,
  base: new Long(base, 0),
  bound,
});

/** Runs the pending loop, and leaves in the wave's state all that locating needs. Gives the address of the registers. */
export function prepareAddress(translation: Translation, { registers, base, descriptor }: Address): Expr {
  const { loop, writer, state } = translation;
  loop.flush();
  translation.setBase(toI64(base));
  if (descriptor) writer.run(v128.store(state, Field.Descriptor, v128.load(state, translation.offsetOf(descriptor))));
  return registers === undefined ? i32.const(Fixed.Zeros) : translation.addressOf(registers);
}

export const bypassesCaches = ({ modifiers: { glc, sc0, sc1, scope } }: Placed): boolean =>
  Boolean(glc || sc0 || sc1 || scope);

function callAccess(
  translation: Translation,
  instruction: Placed,
  address: Address,
  [direction, size]: readonly [Direction, number],
  data: number,
  routineFor: (access: Access) => Routine,
): void {
  const { writer, state, isa } = translation;
  const { space, lanes, bound, isPair } = address;
  const isCoherent = bypassesCaches(instruction) && space !== 'scratch' && space !== 'lds';
  const access: Access = {
    isa,
    space,
    lanes,
    bound,
    isPair,
    direction,
    size,
    isCoherent,
    data: { offset: data, stride: translation.stride },
  };
  const registers = prepareAddress(translation, address);
  const service = translation.register(instruction, (wave, at) => void locate(wave, access, at));
  translation.register(instruction, (wave, listed) => void notifyObservers(wave, access, listed));
  const transfer = call(routineFor(access), state, service, registers, translation.addressOf(data));
  // Code passes data between work-groups with coherent accesses, and the CPU may order its own less strictly.
  writer.run(
    ...(!isCoherent || direction === 'atomic'
      ? [transfer]
      : direction === 'load'
        ? [transfer, fence()]
        : [fence(), transfer]),
  );
}

/** Moves between memory and the registers at the offset `data`. */
export function move(
  translation: Translation,
  instruction: Placed,
  address: Address,
  { direction, size, signed = false }: Pick<Transfer, 'direction' | 'size'> & { signed?: boolean },
  data: number,
): void {
  callAccess(translation, instruction, address, [direction, size], data, (access) =>
    transferRoutine(access, signed, translation.stops),
  );
}

/** Puts what a d16 load read into half of the register at `offset`. With ECC, it clears the other half. */
function loadHalf({ loop, layout }: Translation, offset: number, value: Word, isHigh: boolean): void {
  const other = layout.hasEcc ? 0 : loop.read(offset);
  loop.write(offset, (isHigh ? value.shl(16) : value).merge(other, isHigh ? 0xffff0000 : 0xffff));
}

/** As `move`, for data that may be half a register. */
export function transfer(
  translation: Translation,
  instruction: Placed,
  address: Address,
  kind: Transfer,
  data: Operand,
): void {
  const { loop } = translation;
  const offset = translation.offsetOf(data);
  const temporary = translation.temporary(Temporary.Data);
  const isHigh = kind.half === 'high' || (isVector(data) && data.half === 'high');
  if (kind.direction === 'store') {
    if (isHigh) loop.write(temporary, loop.read(offset).shr(16));
    move(translation, instruction, address, kind, isHigh ? temporary : offset);
  } else if (kind.half) {
    move(translation, instruction, address, kind, temporary);
    loadHalf(translation, offset, loop.read(temporary), isHigh);
  } else move(translation, instruction, address, kind, offset);
}

/** `operands` are the data and any second operand. The result's words are valid until the next access. */
export function update(
  translation: Translation,
  instruction: Placed,
  address: Address,
  [name, definition]: readonly [string, Update],
  operands: readonly (readonly Word[])[],
): Word[] {
  const size = atomicSize(name);
  const atomic = atomicOf(name, definition, address.space === 'lds', instruction.mode, translation.isa);
  for (const [i, words] of operands.entries()) inTemporary(translation, words, Temporary.Data + 2 * i);
  const registers = translation.temporary(Temporary.Data);
  callAccess(translation, instruction, address, ['atomic', size], registers, (access) =>
    atomicRoutine(atomic, access, translation.stops),
  );
  return translation.readVectors(translation.temporary(Temporary.AtomicResult), size / 4);
}
