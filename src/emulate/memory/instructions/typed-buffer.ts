/** The buffer accesses that convert their data. They are rare in compute kernels, so JavaScript does the work. */

import type { Register } from '../../../isa/instruction.js';
import type { Definition, InstructionSet } from '../../../isa/instruction-set.js';
import { fence } from '../../../wasm/instructions.js';
import { unsupported } from '../../state/plan.js';
import type { Wave } from '../../state/wave.js';
import { isVector, type Placed, type Translation, type Translator } from '../../translate/translation.js';
import { type BufferFormat, bufferFormat, formatCodeIn, type RegisterWidth } from '../buffer-formats.js';
import { BufferLocator } from '../locator.js';
import { bypassesCaches, inTemporary, move, operandsWith, prepareAddress, Temporary } from './vector-access.js';
import { addressOf, ldsByLane } from './vector-memory.js';

interface TypedAccess {
  readonly direction: 'load' | 'store';
  /** How many of x, y, z and w the instruction names. */
  readonly channels: number;
  readonly width: RegisterWidth;
  readonly isHigh: boolean;
}

/** The values of a descriptor's DST_SEL fields. The components in memory follow the first. */
enum Select {
  Zero = 0,
  One = 1,
  FirstComponent = 4,
}

/** What one execution of an instruction knows, once it has read its descriptor. */
interface Element {
  readonly format: BufferFormat;
  /** The component that each of the four channels selects. */
  readonly selects: readonly number[];
  readonly locator: BufferLocator;
}

/** The address of each of an element's bytes. There are none if any is out of range. */
function bytesOf({ format, locator }: Element, lane: number): number[] {
  const size = format.widths.reduce((sum, width) => sum + width, 0) / 8;
  const piece = Math.min(size, 4);
  const addresses: number[] = [];
  // The last word is the first to leave the range, and a swizzle may put the words apart.
  for (let skip = size - piece; size > 0 && skip >= 0; skip -= piece) {
    const place = locator.place(lane, skip, piece);
    if (place === undefined) return [];
    for (let byte = piece - 1; byte >= 0; byte--) addresses.unshift(place + byte);
  }
  return addresses;
}

function loadElement({ heap }: Wave, element: Element, lane: number, { channels, width }: TypedAccess): number[] {
  const { format, selects } = element;
  const addresses = bytesOf(element, lane);
  let rest = addresses.reduceRight((bits, at) => (bits << 8n) | BigInt(heap.bytes[at]), 0n);
  const components = format.widths.map((size) => {
    const bits = Number(BigInt.asUintN(size, rest));
    rest >>= BigInt(size);
    return format.load(bits, size, width);
  });
  return selects.slice(0, channels).map((select) => {
    if (select === Select.One) return format.one(width);
    if (select === Select.Zero || addresses.length === 0) return 0;
    const component = components[select - Select.FirstComponent];
    if (component !== undefined) return component;
    throw unsupported(`a load whose descriptor selects a component that the format ${format.name} lacks`);
  });
}

/** A store undoes the selection. A channel that it does not name is zero, and on gfx12 a copy of the first. */
function storeElement(
  wave: Wave,
  element: Element,
  lane: number,
  values: readonly number[],
  width: RegisterWidth,
  isa: InstructionSet,
): void {
  const { format, selects } = element;
  const { store } = format;
  if (!store) throw unsupported(`a store in the buffer format ${format.name}, which is for loads`);
  let rest = format.widths.reduceRight((bits, size, i) => {
    const channel = selects.indexOf(Select.FirstComponent + i);
    const value = values[channel] ?? (channel >= 0 && isa.has('stores-repeat-x') ? values[0] : 0);
    return (bits << BigInt(size)) | BigInt.asUintN(size, BigInt(store(value, size, width)));
  }, 0n);
  for (const at of bytesOf(element, lane)) {
    wave.heap.bytes[at] = Number(rest & 0xffn);
    rest >>= 8n;
  }
}

/** Moves between memory and the temporaries, which hold one channel each. */
function convert(translation: Translation, instruction: Placed, access: TypedAccess): void {
  const { isa, writer, stride } = translation;
  const { direction, channels, width } = access;
  const address = addressOf(translation, instruction, 0);
  const ownCode = instruction.definition.encoding === 'MTBUF' ? (instruction.modifiers.format ?? 0) : undefined;
  const data = translation.temporary(Temporary.Data);
  const use = { isa, lanes: address.lanes, direction, isCoherent: bypassesCaches(instruction) };
  const formats: BufferFormat[] = [];

  function elementOf(wave: Wave, registers: number): Element {
    const typing = { isTyped: true, ownFormat: ownCode !== undefined };
    const locator = new BufferLocator(wave, use, registers, typing);
    const last = locator.descriptor.words[3];
    const code = ownCode ?? formatCodeIn(last, isa);
    formats[code] ??= bufferFormat(code, isa);
    const format = formats[code];
    const identity = (channel: number) =>
      channel < format.widths.length ? Select.FirstComponent + channel : Select.Zero;
    const selects = [0, 1, 2, 3].map((channel) => (typing.ownFormat ? identity(channel) : (last >> (3 * channel)) & 7));
    return { format, selects, locator };
  }

  function serve(wave: Wave, registers: number): undefined {
    const lanes = wave.activeLanes();
    // With no lane active, the descriptor may hold anything.
    if (lanes.length === 0) return;
    const element = elementOf(wave, registers);
    for (const lane of lanes) {
      const places = Array.from({ length: channels }, (_, i) => data + i * stride + 4 * lane);
      if (direction === 'store')
        storeElement(
          wave,
          element,
          lane,
          places.map((at) => wave.get(at) >>> 0),
          width,
          isa,
        );
      else for (const [i, value] of loadElement(wave, element, lane, access).entries()) wave.set(places[i], value);
    }
  }

  // Code may pass data between work-groups with these, and a fence costs little beside the rest.
  writer.run(fence());
  translation.serve(instruction, serve, prepareAddress(translation, address));
  writer.run(fence());
}

/** Where a channel is: the offset of its register, its first bit, and how many bits a load replaces. */
function placeOf(
  translation: Translation,
  data: Register,
  { width, isHigh }: TypedAccess,
  channel: number,
): [offset: number, shift: number, replaced: number] {
  const at = (index: number) => translation.offsetOf(data) + index * translation.stride;
  if (width === 32 || !translation.isa.has('packed-d16')) return [at(channel), 0, 32];
  return [at(channel >> 1), isHigh || data.half === 'high' || channel & 1 ? 16 : 0, 16];
}

const typed =
  (access: TypedAccess): Translator =>
  (translation, instruction) => {
    const { loop } = translation;
    const { direction, channels, width } = access;
    const temporary = translation.temporary(Temporary.Data);
    const [data] = direction === 'load' ? instruction.defs : operandsWith(instruction, 'data');
    if (!isVector(data)) {
      convert(translation, instruction, access);
      move(
        translation,
        instruction,
        ldsByLane(translation, instruction, 4),
        { direction: 'store', size: 4 },
        temporary,
      );
      return;
    }
    const places = Array.from({ length: channels }, (_, i) => placeOf(translation, data, access, i));
    if (direction === 'store') {
      inTemporary(
        translation,
        places.map(([offset, shift]) => loop.read(offset).field(shift, width)),
        Temporary.Data,
      );
    }
    convert(translation, instruction, access);
    if (direction === 'store') return;
    const loaded = translation.readVectors(temporary, channels);
    for (const [i, [offset, shift, replaced]] of places.entries()) {
      // With ECC a load writes whole registers.
      const other = translation.layout.hasEcc && i % 2 === 0 ? 0 : loop.read(offset);
      loop.write(
        offset,
        loaded[i]
          .field(0, width)
          .shl(shift)
          .merge(other, (2 ** replaced - 1) << shift),
      );
    }
  };

export function findTypedBuffer({ op }: Definition): Translator | undefined {
  const [, direction, d16, high, channels] = /^t?buffer_(load|store)_(d16_)?(hi_)?format_(\w+)$/.exec(op) ?? [];
  if (direction !== 'load' && direction !== 'store') return undefined;
  return typed({ direction, channels: channels.length, width: d16 ? 16 : 32, isHigh: high !== undefined });
}
