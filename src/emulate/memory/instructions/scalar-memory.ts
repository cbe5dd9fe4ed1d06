/** The scalar memory instructions. A load from within a buffer needs no JavaScript, and all the rest does. */

import { times } from '../../../core/collections/times.js';
import type { Definition } from '../../../isa/instruction-set.js';
import { Long } from '../../../semantics/lanes/long.js';
import { uniform, word } from '../../../semantics/lanes/word.js';
import { call, Type } from '../../../wasm/expression.js';
import { i32, i64, v128 } from '../../../wasm/instructions.js';
import { routine } from '../../../wasm/linker.js';
import { Field, Fixed, Mapping } from '../../state/layout.js';
import type { Wave } from '../../state/wave.js';
import { SERVE } from '../../translate/region.js';
import { type Placed, type Translation, type Translator, toI64 } from '../../translate/translation.js';
import type { Access, Direction } from '../access.js';
import { BufferDescriptor } from '../buffer.js';
import { Locator } from '../locator.js';
import { mappingOf } from '../routines/fast-path.js';
import { updateRoutine } from '../routines/routines.js';
import { atomicOf, atomicSize, type Transfer, transferNamed, updateNamed, withoutPrefix } from './operations.js';
import { operandsWith, Temporary } from './vector-access.js';

const { I32, I64 } = Type;

/** It takes an address, a size and whether only constant memory will do. It gives their place, or zero. */
const FIND = routine('find', [I64, I32, I32], I32, (writer, address, size, onlyConstant) => {
  writer.block((slow) => {
    const mapping = mappingOf(writer, address, slow);
    writer.branchIf(i32.lt_u(i32.load(mapping, Mapping.IsConstant), onlyConstant), slow);
    const offset = writer.variable(i64.sub(address, i64.load(mapping, Mapping.Base)));
    const end = i64.add(offset, i64.extend_i32_u(size));
    writer.branchIf(i32.or(i64.lt_s(offset, i64.const(0)), i64.gt_s(end, i64.load32_u(mapping, Mapping.Size))), slow);
    writer.return(i32.add(i32.load(mapping, Mapping.Host), i32.wrap_i64(offset)));
  });
  writer.return(0);
});

/** A scratch instruction's register counts blocks of this many bytes. */
const SCRATCH_OFFSET_UNIT = 64;

/** The address, or the offset in a buffer. In each term, the hardware ignores the bits that would misalign it. */
function addressOf(translation: Translation, instruction: Placed, size: number): Long {
  const { modifiers, definition } = instruction;
  const [[base], [given]] = [operandsWith(instruction, 'base'), operandsWith(instruction, 'offset')];
  const scale = modifiers.scale_offset ? size : definition.traits.has('scratch') ? SCRATCH_OFFSET_UNIT : 1;
  const [register] = translation.scalarWords(given, 1);
  const scaled = scale === 1 ? Long.extend(register) : Long.product(register, word(scale));
  const offset = given?.kind === 'constant' ? Long.of(given.value) : scaled;
  return [translation.scalarLong(base), offset, Long.of(modifiers.offset ?? 0)]
    .map(({ low, high }) => new Long(low.and(-Math.min(size, 4)), high))
    .reduce((sum, term) => sum.add(term));
}

/** Leaves in the wave's state what the function that it returns needs to place each word, or the whole of an atomic. */
function prepare(translation: Translation, instruction: Placed, direction: Direction, size: number) {
  const { isa, writer, state } = translation;
  const [resource] = operandsWith(instruction, 'resource');
  const isScratch = instruction.definition.traits.has('scratch');
  for (const operand of instruction.uses) translation.settle(operand);
  translation.setBase(toI64(addressOf(translation, instruction, size)));
  if (resource) writer.run(v128.store(state, Field.Descriptor, v128.load(state, translation.offsetOf(resource))));
  const { glc, scope } = instruction.modifiers;
  const data = direction === 'store' ? { offset: translation.offsetOf(instruction.uses[0]), stride: 4 } : undefined;
  const use = { direction, isCoherent: Boolean(glc || scope), data };
  const pieceSize = direction === 'atomic' ? size : Math.min(size, 4);
  const skips = times(size / pieceSize, (i) => 4 * i);
  return (wave: Wave): (number | undefined)[] => {
    const [low, high] = [wave.get(Field.Base), wave.get(Field.Base + 4)];
    if (!resource && !isScratch) {
      const whole = new Locator(wave, use, size);
      const first = whole.global(low, high);
      if (whole.strayed && skips.length > 1) return whole.eachWord((skip) => whole.global(low + skip, high));
      return skips.map((skip) => first + skip);
    }
    const locator = new Locator(wave, { ...use, data: undefined }, pieceSize);
    const offset = (low >>> 0) + high * 2 ** 32;
    if (!resource) return skips.map((skip) => locator.buffer(offset + skip));
    const { base, scalarSize } = new BufferDescriptor(
      [0, 4, 8, 12].map((at) => wave.get(Field.Descriptor + at)),
      isa,
    );
    const start = base - (base % Math.min(size, 4)) + offset;
    return skips.map((skip) => (offset + skip + pieceSize <= scalarSize ? locator.buffer(start + skip) : undefined));
  };
}

const load =
  ({ size, signed }: Transfer): Translator =>
  (translation, instruction) => {
    const { writer, state } = translation;
    const places = prepare(translation, instruction, 'load', size);
    const gather = translation.register(instruction, (wave) => {
      for (const [i, place] of places(wave).entries())
        wave.set(Field.Places + 4 * i, wave.heap.view.getInt32(place ?? Fixed.Zeros, true));
      return wave.state + Field.Places;
    });
    const isFlat = operandsWith(instruction, 'base').length > 0 && !instruction.definition.traits.has('scratch');
    // Observers must see any load of what may be written.
    const onlyConstant = Number(translation.stops !== 'none');
    const source = writer.variable(isFlat ? call(FIND, i64.load(state, Field.Base), size, onlyConstant) : 0);
    writer.if(i32.eqz(source), () => writer.set(source, call(SERVE, gather, 0)));
    const words = times(Math.ceil(size / 4), (i) => uniform(i32.load(source, 4 * i)));
    const value = size < 4 ? [words[0].field(0, 8 * size, signed)] : words;
    const offset = translation.offsetOf(instruction.defs[0]);
    if (offset !== Field.Sink) translation.store([offset, value]);
    writer.release(source);
  };

const store =
  ({ size }: Transfer): Translator =>
  (translation, instruction) => {
    const places = prepare(translation, instruction, 'store', size);
    const data = translation.offsetOf(instruction.uses[0]);
    translation.serve(instruction, (wave) => {
      for (const [i, place] of places(wave).entries()) {
        if (place !== undefined) wave.heap.view.setInt32(place, wave.get(data + 4 * i), true);
      }
      return 0;
    });
  };

/** It is a vector atomic with one lane. */
function atomic(name: string): Translator | undefined {
  const definition = updateNamed(name);
  if (!definition) return undefined;
  const size = atomicSize(name);
  return (translation, instruction) => {
    const { writer, state, isa, stride } = translation;
    const places = prepare(translation, instruction, 'atomic', size);
    const inLaneZero = (index: number) => translation.temporary(Temporary.Data) + index * stride;
    const [data] = instruction.uses;
    translation.store([Field.Places, [translation.serve(instruction, (wave) => places(wave)[0] ?? Fixed.Zeros)]]);
    const words = translation.scalarWords(data, data.kind === 'register' ? data.size : 0);
    translation.store(...words.map((each, i) => [inLaneZero(size === 4 ? 2 * i : i), [each]] as const));
    const access: Access = { isa, space: 'global', lanes: 'offset', direction: 'atomic', size };
    const updating = updateRoutine(atomicOf(name, definition, false, instruction.mode, isa), access);
    writer.run(call(updating, state, i64.const(1), translation.addressOf(inLaneZero(0))));
    const old = times(size / 4, (i) => translation.load(inLaneZero(4 + i)));
    for (const result of instruction.defs) translation.store([translation.offsetOf(result), old]);
  };
}

export function findScalarMemory({ op, traits }: Definition): Translator | undefined {
  const name = withoutPrefix(op);
  if (traits.has('atomic')) return atomic(name.replace('atomic_', ''));
  const kind = transferNamed(name);
  return kind && (kind.direction === 'load' ? load(kind) : store(kind));
}
