/** Copying and filling memory. A small known size is done in straight-line code, which leaves a stack slot promotable. */
import { sizeOf, storeSizeOf } from '../../../../../llvm-ir/layout.js';
import { AddressSpace } from '../../../../../llvm-ir/types.js';
import type { Builder } from '../../../../ir/builder.js';
import { alignmentAt, loadBytes, type PieceRule, storeBytes } from '../../../../ir/bytes.js';
import { MOST_WORD } from '../../../../ir/known-bits.js';
import { type Node, Relation } from '../../../../ir/node.js';
import { extended } from '../../../arithmetic/integers.js';
import { loadFromBuffer, storeToBuffer } from '../../../buffers/access.js';
import { accessAt } from '../../../buffers/pointers.js';
import { type Place, placeOf } from '../../../memory/accesses.js';
import { castSpace, isSegment, originOf } from '../../../memory/pointers.js';
import type { Translation } from '../../../translation.js';
import { isBufferPointer, toWords } from '../../../values.js';
import type { Call, Handler, Intrinsics } from '../../intrinsic.js';
import { requireLengths, widthOf } from '../elements.js';

/** In bytes. Unaligned memory may have to be moved a byte at a time. */
const MOST_STRAIGHT = { aligned: 1024, unaligned: 256 };
/** The bytes that are held in registers at once: in straight-line code, and in a turn of a loop of known or unknown length. */
const BATCH = { straight: 128, known: 64, unknown: 16 };

/** Some bytes at an offset, which is a multiple of `multiple`. */
type Piece = readonly [offset: Node, multiple: number, bytes: number];

interface Region {
  /** Of a buffer pointer, it is the offset. */
  readonly address: Node;
  readonly place: Place;
  read(...piece: Piece): Node[];
  write(words: Node[], ...piece: Piece): void;
}

/** A slot is promoted only if no access crosses its words. */
const alignedPieces: PieceRule = (left, alignment) => Math.min(left, alignment, 2);

/** The alignment that an argument's attribute gives it. */
export const statedAlignment = ({ instruction }: Call, at: number): number | undefined =>
  instruction.call?.argumentAttributes[at]?.get('align') as number | undefined;

function inBuffer(t: Translation, pointer: Node, place: Place): Region {
  const start = { ...accessAt(t.b, pointer), isVolatile: place.isVolatile };
  const at = (offset: Node) => ({ ...start, offset: t.b.add(start.offset, offset) });
  return {
    address: start.offset,
    place,
    read: (offset, _, bytes) => loadFromBuffer(t, at(offset), bytes),
    write: (words, offset, _, bytes) => storeToBuffer(t, at(offset), words, bytes),
  };
}

function inMemory(b: Builder, address: Node, place: Place, rule: PieceRule | undefined): Region {
  const at = (offset: Node) => b.add(address, offset.size < address.size ? b.extend(offset) : offset);
  const aligned = (multiple: number) => ({ ...place, alignment: alignmentAt(place.alignment, multiple) });
  return {
    address,
    place,
    read: (offset, multiple, bytes) => loadBytes(b, at(offset), bytes, aligned(multiple), rule),
    write: (words, offset, multiple, bytes) => storeBytes(b, at(offset), words, bytes, aligned(multiple), rule),
  };
}

/** The first argument is the target. */
function regionOf(call: Call, at: number): Region {
  const { t, b, instruction, args, types } = call;
  const pointer = instruction.operands[at + 1];
  const alignment = statedAlignment(call, at) ?? 1;
  const isVolatile = !args[3][0].is(0);
  if (isBufferPointer(types[at]))
    return inBuffer(t, args[at][0], { space: AddressSpace.BufferPointer, alignment, isVolatile });
  const [address, place] = placeOf(t, instruction, pointer, args[at][0], alignment);
  if (at === 0 && place.space === AddressSpace.Constant) throw t.error('constant memory cannot be written');
  const origin = originOf(pointer);
  const isWithinSlot = origin !== pointer && origin.kind === 'instruction' && origin.opcode === 'alloca';
  const isInvariant = place.isInvariant && at > 0 && !isVolatile;
  const rule = isWithinSlot && alignment < 4 ? alignedPieces : undefined;
  return inMemory(b, address, { ...place, isVolatile, isInvariant }, rule);
}

/** In one word if it fits in one, as it must where a pointer has only one. */
function lengthOf(call: Call, ...regions: Region[]): Node {
  const { b, args, types } = call;
  requireLengths(call, 1, types[2]);
  const length = extended(b, args[2][0], widthOf(types[2]), false);
  const fits = length.most <= MOST_WORD || regions.some(({ address }) => address.size === 1);
  return fits ? b.low(length) : b.extract(length, 0, 2);
}

/** Visits the offsets from `start` up to `end`, which are a whole number of steps apart, or the same from the top down. */
function forEachOffset(
  t: Translation,
  [start, end]: readonly Node[],
  step: number,
  goesDown: Node,
  visit: (offset: Node) => void,
): void {
  const { b } = t;
  const [first, stop] = [b.select(goesDown, b.sub(end, step), start), b.select(goesDown, b.sub(start, step), end)];
  const stride = b.select(goesDown, b.integer(-step, end.size), step);
  t.when(b.ne(start, end), () =>
    t.repeat([first], ([offset]) => {
      visit(offset);
      const next = b.add(offset, stride);
      return { again: b.ne(next, stop), next: [next] };
    }),
  );
}

/** `goesDown` is undefined if the source cannot overlap the target. */
function transfer(
  t: Translation,
  target: Region,
  length: Node,
  alignment: number,
  read: Region['read'],
  goesDown?: Node,
): void {
  const { b } = t;
  const move = (...piece: Piece) => target.write(read(...piece), ...piece);
  const most = MOST_STRAIGHT[alignment >= 4 && !goesDown ? 'aligned' : 'unaligned'];
  if (length.isConstant && length.most <= most) {
    const batch = goesDown ? most : BATCH.straight;
    for (let done = 0; done < length.most; done += batch) move(b.word(done), done, Math.min(batch, length.most - done));
    return;
  }
  const down = goesDown ?? b.body.bool(false);
  const step = length.isConstant && alignment >= 4 ? BATCH.known : BATCH.unknown;
  const whole = b.and(length, -step);
  const moveWhole = () =>
    forEachOffset(t, [b.integer(0, length.size), whole], step, down, (at) => move(at, step, step));
  if (length.isConstant) {
    // Read first and written last, the remainder is right for either direction.
    const bytes = length.imm & (step - 1);
    const remainder = read(whole, step, bytes);
    moveWhole();
    target.write(remainder, whole, step, bytes);
    return;
  }
  const unit = Math.min(length.zeros === -1 ? step : ~length.zeros & (length.zeros + 1), step);
  const moveRemainder = (isDue: Node) => {
    if (unit === step || isDue.is(0)) return;
    forEachOffset(t, [b.select(isDue, whole, length), length], unit, down, (at) => move(at, unit, unit));
  };
  moveRemainder(down);
  moveWhole();
  moveRemainder(b.not(down));
}

/** Whether the target lies above the source. Undefined if they are in different memories. */
function isAbove(t: Translation, target: Region, source: Region): Node | undefined {
  const spaces = [target.place.space, source.place.space];
  let [to, from] = [target.address, source.address];
  if (spaces.includes(AddressSpace.BufferPointer)) throw t.error('@llvm.memmove is not supported in a buffer');
  if (spaces[0] !== spaces[1] && spaces.some(isSegment)) {
    if (!spaces.includes(AddressSpace.Flat)) return undefined;
    [to, from] = [to, from].map((each, i) =>
      isSegment(spaces[i]) ? castSpace(t, each, spaces[i], AddressSpace.Flat, true) : each,
    );
  }
  return source.place.isInvariant ? undefined : t.b.compare(to, Relation.Greater, from);
}

/** The two must not overlap. */
export function copyMemory(t: Translation, to: [Node, Place], from: [Node, Place], bytes: number): void {
  const [target, source] = [to, from].map((each) => inMemory(t.b, ...each, undefined));
  transfer(t, target, t.b.word(bytes), Math.min(target.place.alignment, source.place.alignment), source.read);
}

const copy =
  (mayOverlap: boolean): Handler =>
  (call) => {
    const { t } = call;
    const [target, source] = [regionOf(call, 0), regionOf(call, 1)];
    const alignment = Math.min(target.place.alignment, source.place.alignment);
    const goesDown = mayOverlap ? isAbove(t, target, source) : undefined;
    transfer(t, target, lengthOf(call, target, source), alignment, source.read, goesDown);
    return [];
  };

const fill: Handler = (call) => {
  const { t, b, args } = call;
  const target = regionOf(call, 0);
  const word = b.mul(b.and(args[1][0], 0xff), 0x01010101);
  const read = (...[, , bytes]: Piece) => new Array<Node>(Math.ceil(bytes / 4)).fill(word);
  transfer(t, target, lengthOf(call, target), target.place.alignment, read);
  return [];
};

const fillWithPattern: Handler = (call) => {
  const { t, b, types, args } = call;
  const target = regionOf(call, 0);
  const step = sizeOf(types[1]);
  const count = lengthOf(call, target);
  forEachOffset(t, [b.integer(0, count.size), count], 1, b.body.bool(false), (index) => {
    const offset = b.mul(index.size < target.address.size ? b.extend(index) : index, step);
    target.write(toWords(b, types[1], args[1]), offset, step, storeSizeOf(types[1]));
  });
  return [];
};

export const COPY_INTRINSICS: Intrinsics = {
  memcpy: ['void <- P Q I #i1', copy(false)],
  'memcpy.inline': ['void <- P Q I #i1', copy(false)],
  memmove: ['void <- P Q I #i1', copy(true)],
  memset: ['void <- P i8 I #i1', fill],
  'memset.inline': ['void <- P i8 I #i1', fill],
  'experimental.memset.pattern': ['void <- P T I #i1', fillWithPattern],
};
