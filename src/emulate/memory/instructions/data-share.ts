/** The instructions on LDS. */

import type { Definition } from '../../../isa/instruction-set.js';
import type { Update } from '../../../semantics/atomics.js';
import { type Word, word } from '../../../semantics/lanes/word.js';
import type { Placed, Translation, Translator } from '../../translate/translation.js';
import { Locator } from '../locator.js';
import { atomicSize, type Transfer, transferNamed, updateNamed, withoutPrefix } from './operations.js';
import {
  type Address,
  inTemporary,
  laneOffsets,
  ldsAddress,
  move,
  operandsWith,
  Temporary,
  transfer,
  update,
} from './vector-access.js';

function addressIn(translation: Translation, registers: number, offset: Word | number): Address {
  return ldsAddress(registers, offset, translation.isa.has('lds-bound-in-m0') ? translation.m0 : undefined);
}

export const ownAddress = (translation: Translation, { uses, modifiers }: Placed): Address =>
  addressIn(translation, translation.offsetOf(uses[0]), modifiers.offset ?? 0);

/** The two addresses of an instruction with two offsets, which count in units of `scale` bytes. */
function twoAddresses(translation: Translation, { defs, uses, modifiers }: Placed, scale: number): Address[] {
  const own = translation.offsetOf(uses[0]);
  const isOverwritten = defs.some((result) => {
    const distance = own - translation.offsetOf(result);
    return distance >= 0 && distance < 2 * translation.stride;
  });
  const registers = isOverwritten ? inTemporary(translation, translation.readVectors(own, 1)) : own;
  return [modifiers.offset0 ?? 0, modifiers.offset1 ?? 0].map((offset) =>
    addressIn(translation, registers, offset * scale),
  );
}

const dataOf = (instruction: Placed, { direction }: Transfer) =>
  direction === 'load' ? instruction.defs : operandsWith(instruction, 'data');

const plain =
  (kind: Transfer): Translator =>
  (translation, instruction) =>
    transfer(translation, instruction, ownAddress(translation, instruction), kind, dataOf(instruction, kind)[0]);

const twice =
  (kind: Transfer, step: number): Translator =>
  (translation, instruction) => {
    const [first, second] = dataOf(instruction, kind).map((operand) => translation.offsetOf(operand));
    const data = [first, second ?? first + (kind.size / 4) * translation.stride];
    const { offset0 = 0, offset1 = 0 } = instruction.modifiers;
    if (kind.direction === 'load' && step === 1 && offset1 === offset0 + 1) {
      const address = addressIn(translation, translation.offsetOf(instruction.uses[0]), offset0 * kind.size);
      move(translation, instruction, { ...address, isPair: true }, { ...kind, size: 2 * kind.size }, first);
      return;
    }
    const addresses = twoAddresses(translation, instruction, kind.size * step);
    // With equal offsets only the first operand is stored.
    if (kind.direction === 'store' && offset0 === offset1) addresses.pop();
    for (const [i, address] of addresses.entries()) move(translation, instruction, address, kind, data[i]);
  };

const byLane =
  (kind: Transfer): Translator =>
  (translation, instruction) => {
    const start = translation.load(translation.m0).and(translation.isa.has('gfx1250') ? 0xfffff : 0xffff);
    const address = ldsAddress(laneOffsets(translation, kind.size), start.add(instruction.modifiers.offset ?? 0));
    transfer(translation, instruction, address, kind, dataOf(instruction, kind)[0]);
  };

type Named = readonly [name: string, update: Update];

const atomic =
  (named: Named, isReversed: boolean): Translator =>
  (translation, instruction) => {
    const operands = operandsWith(instruction, 'data').map((each) =>
      translation.laneWords(each, atomicSize(named[0]) / 4),
    );
    const old = update(
      translation,
      instruction,
      ownAddress(translation, instruction),
      named,
      isReversed ? operands.reverse() : operands,
    );
    for (const result of instruction.defs) translation.writeVectors(translation.offsetOf(result), old);
  };

const exchangeTwice =
  (named: Named, step: number): Translator =>
  (translation, instruction) => {
    const size = atomicSize(named[0]);
    const data = operandsWith(instruction, 'data');
    const [first, second] = twoAddresses(translation, instruction, size * step);
    const exchange = (address: Address, i: number) =>
      update(translation, instruction, address, named, [translation.laneWords(data[i], size / 4)]);
    // The results may overlap the second operand, so the first waits in a temporary.
    const kept = inTemporary(translation, exchange(first, 0), Temporary.Spare);
    const results = exchange(second, 1);
    translation.writeVectors(translation.offsetOf(instruction.defs[0]), [
      ...translation.readVectors(kept, size / 4),
      ...results,
    ]);
  };

/** The second operand is in LDS too, at a distance in words that the offset or else the address's high bits give. */
const withLdsOperand =
  (named: Named): Translator =>
  (translation, instruction) => {
    const size = atomicSize(named[0]);
    const offset = instruction.modifiers.offset ?? 0;
    const [own] = translation.laneWords(instruction.uses[0], 1);
    const isInAddress = offset >> 15 === 1;
    const target = isInAddress ? own.field(0, 17) : own;
    const distance = isInAddress ? own.field(17, 15, true) : word(offset).field(0, 15, true);
    const registers = inTemporary(translation, [target, target.add(distance.shl(2))]);
    const operand = translation.temporary(Temporary.Spare);
    move(
      translation,
      instruction,
      addressIn(translation, registers + translation.stride, 0),
      { direction: 'load', size },
      operand,
    );
    update(translation, instruction, addressIn(translation, registers, 0), named, [
      translation.readVectors(operand, size / 4),
    ]);
  };

/** Adds the number of active lanes to a counter, or subtracts it, and gives every lane the old count. */
const count =
  (sign: number): Translator =>
  (translation, instruction) => {
    const { m0, isa } = translation;
    const old = translation.serve(instruction, (wave) => {
      const lanes = wave.activeLanes().length;
      const address = (isa.has('true16') ? 0 : wave.get(m0) & 0xffff) + (instruction.modifiers.offset ?? 0);
      return lanes && Atomics.add(wave.heap.words, new Locator(wave, 'atomic', 4).lds(address) >>> 2, sign * lanes);
    });
    translation.writeVectors(translation.offsetOf(instruction.defs[0]), [old]);
  };

/** The names that LDS has for atomics that memory has too. */
const SYNONYMS: Readonly<Record<string, string>> = {
  storexchg: 'swap',
  cmpstore: 'cmpswap',
  cmpst: 'cmpswap',
  write: 'swap',
};

export function findDataShare({ op, traits }: Definition): Translator | undefined {
  if (op === 'ds_append' || op === 'ds_consume') return count(op === 'ds_append' ? 1 : -1);
  const words = withoutPrefix(op).split('_');
  const has = (word: string) => words.includes(word);
  const step = has('stride64') ? 64 : 1;
  const core = words.filter((word) => !['atomic', '2addr', 'stride64', 'rtn', 'src2', 'addtid'].includes(word));
  if (!traits.has('atomic')) {
    const kind = transferNamed(core.join('_'));
    return kind && (has('2addr') ? twice(kind, step) : has('addtid') ? byLane(kind) : plain(kind));
  }
  const name = core.map((word) => SYNONYMS[word] ?? word).join('_');
  const definition = updateNamed(name);
  if (!definition) return undefined;
  if (has('2addr')) return exchangeTwice([name, definition], step);
  // The older compare-and-store takes the value to compare with first.
  return has('src2') ? withLdsOperand([name, definition]) : atomic([name, definition], has('cmpst'));
}
