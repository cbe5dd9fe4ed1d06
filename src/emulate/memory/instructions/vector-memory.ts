/** The flat, global, scratch and buffer instructions. */
import type { Definition } from '../../../isa/instruction-set.js';
import { Long } from '../../../semantics/lanes/long.js';
import { Field } from '../../state/layout.js';
import { unsupported } from '../../state/plan.js';
import { registerFault } from '../../translate/instructions/indexing.js';
import { isVector, type Placed, type Translation, type Translator } from '../../translate/translation.js';
import { atomicSize, type Transfer, transferNamed, updateNamed, withoutPrefix } from './operations.js';
import {
  type Address,
  bufferAddress,
  flatAddress,
  inTemporary,
  laneOffsets,
  ldsAddress,
  move,
  operandsWith,
  Temporary,
  transfer,
  update,
} from './vector-access.js';

export function addressOf(translation: Translation, instruction: Placed, size: number): Address {
  const { definition, modifiers } = instruction;
  if (modifiers.tfe) throw unsupported('tfe, which is for partly resident textures');
  const isBuffer = definition.encoding === 'MUBUF' || definition.encoding === 'MTBUF';
  return isBuffer ? bufferAddress(translation, instruction) : flatAddress(translation, instruction, size);
}

/** Each lane has a word of LDS from M0 on, or four words if it moves more than one. */
export function ldsByLane(translation: Translation, { modifiers }: Placed, size: number): Address {
  // The pending loop may read this temporary in other lanes, for DPP.
  translation.loop.flush();
  const start = translation.load(translation.m0).and(translation.isa.has('cdna4') ? 0x3ffff : 0xffff);
  return ldsAddress(laneOffsets(translation, size > 4 ? 16 : 4, Temporary.Spare), start.add(modifiers.offset ?? 0));
}

function copyWithLds(
  translation: Translation,
  instruction: Placed,
  kind: Transfer,
  lds: () => Address,
  ldsSize: number,
): void {
  const data = translation.temporary(Temporary.Data);
  const inMemory = () => move(translation, instruction, addressOf(translation, instruction, kind.size), kind, data);
  if (kind.direction === 'load') inMemory();
  move(
    translation,
    instruction,
    lds(),
    { direction: kind.direction === 'load' ? 'store' : 'load', size: ldsSize },
    data,
  );
  if (kind.direction === 'store') inMemory();
}

const plain =
  (kind: Transfer): Translator =>
  (translation, instruction) => {
    if (instruction.modifiers.lds || instruction.definition.traits.has('lds-store')) {
      copyWithLds(
        translation,
        instruction,
        kind,
        () => ldsByLane(translation, instruction, kind.size),
        Math.max(kind.size, 4),
      );
    } else {
      const [data] = kind.direction === 'load' ? instruction.defs : operandsWith(instruction, 'data');
      transfer(translation, instruction, addressOf(translation, instruction, kind.size), kind, data);
    }
  };

/** The copy is done at once. A checked run finds a read that does not wait for it. */
const asynchronous =
  (kind: Transfer): Translator =>
  (translation, instruction) => {
    const [address] = operandsWith(instruction, 'lds-address');
    const lds = () => ldsAddress(translation.offsetOf(address), instruction.modifiers.offset ?? 0);
    copyWithLds(translation, instruction, kind, lds, kind.size);
  };

const byLane =
  (kind: Transfer): Translator =>
  (translation, instruction) => {
    const address = {
      ...flatAddress(translation, instruction, kind.size),
      registers: laneOffsets(translation, kind.size),
    };
    const [data] = kind.direction === 'load' ? instruction.defs : operandsWith(instruction, 'data');
    transfer(translation, instruction, address, kind, data);
  };

const BLOCK_REGISTERS = 32;

/** M0 has a bit for each register to move. The words of the others are skipped in memory too. */
const block =
  (direction: Transfer['direction']): Translator =>
  (translation, instruction) => {
    const { writer, loop, stride, layout } = translation;
    const [data] = direction === 'load' ? instruction.defs : operandsWith(instruction, 'data');
    const own = flatAddress(translation, instruction, 4);
    // A load may overwrite its own address.
    const words =
      own.registers === undefined ? undefined : translation.readVectors(own.registers, own.lanes === 'address' ? 2 : 1);
    const registers = words && inTemporary(translation, words);
    loop.flush();
    for (let i = 0; i < BLOCK_REGISTERS; i++) {
      const index = (isVector(data) ? data.index : 0) + i;
      writer.if(translation.load(translation.m0).bit(i).mask.scalar, () => {
        const address = { ...own, registers, base: own.base.add(Long.of(4 * i)) };
        if (index < layout.vgprs)
          move(translation, instruction, address, { direction, size: 4 }, Field.Vectors + index * stride);
        else translation.fail(instruction, registerFault('v', index, layout.vgprs));
      });
    }
  };

function atomic(name: string): Translator | undefined {
  const definition = updateNamed(name);
  if (!definition) return undefined;
  const words = atomicSize(name) / 4;
  return (translation, instruction) => {
    const address = addressOf(translation, instruction, 4 * words);
    const [data] = operandsWith(instruction, 'data');
    const all = translation.laneWords(data, isVector(data) ? data.size : 0);
    const old = update(translation, instruction, address, [name, definition], [all.slice(0, words), all.slice(words)]);
    for (const result of instruction.defs) translation.writeVectors(translation.offsetOf(result), old);
  };
}

/** The infix of an operation's name, and how it makes a transfer special. */
const VARIANTS: readonly (readonly [string, (kind: Transfer) => Translator])[] = [
  ['', plain],
  ['addtid_', byLane],
  ['async_to_lds_', asynchronous],
  ['async_from_lds_', asynchronous],
];

export function findVectorMemory({ op, traits }: Definition): Translator | undefined {
  const name = withoutPrefix(op);
  if (traits.has('atomic')) return atomic(name.replace('atomic_', ''));
  if (name === 'load_block' || name === 'store_block') return block(traits.has('store') ? 'store' : 'load');
  for (const [infix, variant] of VARIANTS) {
    const kind = transferNamed((traits.has('lds-store') ? 'store_b32' : name).replace(infix, ''));
    if (kind) return variant(kind);
  }
  return undefined;
}
