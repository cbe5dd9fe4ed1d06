// Random accesses. A work-item writes only to regions of its own, so no order of the waves changes a result.
import { storeSizeOf } from '../../../../src/llvm-ir/layout.js';
import { AddressSpace, formatType } from '../../../../src/llvm-ir/types.js';
import { INPUT_BYTES, ITEM_BYTES } from '../launch.js';
import { elementOf, I1, I8, I16, I32, I64, integer, membersOf, pointer, times, vector } from './choices.js';
import { bounded, member, operand, settled, value } from './expressions.js';
import { constant, Value } from './writer.js';

const { Flat, Global, Local, Constant, Private } = AddressSpace;
const VOID = { kind: 'void' };

/** The size of a work-item's region in each space, and what lies after any pointer in the pool. */
export const OWN_BYTES = 128;
const POINTER_ROOM = 64;
export const TABLE_BYTES = 128;
export const [ROWS, ROW_BYTES] = [20, 1024];

/** Whether all its bits in memory are defined. */
export function isStorable(type) {
  if (type.kind === 'pointer' || storeSizeOf(type) > POINTER_ROOM) return false;
  const isWhole = (each) => isStorable(each) && Number.isInteger(Math.log2(storeSizeOf(each)));
  if (type.kind === 'struct' || type.kind === 'array') return type.isPacked !== false && membersOf(type).every(isWhole);
  return ((type.count ?? 1) * elementOf(type).bits) % 8 === 0;
}

/** The ID of the work-item in its group. With groups of one, all addresses can be uniform. */
export const itemId = (w) =>
  w.once('item', () =>
    w.program.launch.groupSize === 1
      ? constant(I32, 0)
      : Object.assign(w.intrinsic('amdgcn.workitem.id.x', I32, []), { isUniform: false }),
  );

export const globalId = (w) =>
  w.once('global ID', () =>
    w.binary(
      'add',
      w.binary('mul', w.intrinsic('amdgcn.workgroup.id.x', I32, []), w.program.launch.groupSize),
      itemId(w),
    ),
  );

export function offsetBy(w, base, index, stride = 1) {
  if (index === 0) return base;
  const type = stride === 1 ? 'i8' : `[${stride} x i8]`;
  const steps = index.type ? index : constant(w.random.pick([I32, I64]), index);
  return w.define(base.type, `getelementptr ${w.flagsOf('getelementptr')}${type}, ${base}, ${steps}`);
}

const toFlat = (w, address) =>
  address.type.space === Flat ? address : w.cast('addrspacecast', address, pointer(Flat));

const ownOutput = (w) => w.once('output', () => offsetBy(w, w.output, globalId(w), ITEM_BYTES));
export const ownLds = (w, name = '@lds') =>
  w.once(name, () => offsetBy(w, new Value(pointer(Local), name), itemId(w), OWN_BYTES));

/** Gives every word of a region a value. */
export function fill(w, address, bytes) {
  const type = bytes % 16 === 0 && w.random.chance(0.7) ? vector(4, I32) : I32;
  for (let at = 0; at < bytes; at += storeSizeOf(type)) {
    const data = w.random.chance(0.5)
      ? new Value(type, w.random.constant(type))
      : w.define(type, `load ${formatType(type)}, ${offsetBy(w, w.input, at)}, align 4`);
    w.emit(`store ${data}, ${offsetBy(w, address, at)}, align 4`);
  }
}

function slot(w, bytes) {
  return w.once(`slot ${bytes}`, () => {
    const space = w.random.chance(0.2) && bytes < OWN_BYTES ? Flat : Private;
    // A large one puts those after it beyond the reach of an instruction's offset.
    const size = bytes === OWN_BYTES && w.random.chance(0.1) ? 4500 : bytes;
    const address = w.define(
      pointer(space),
      `alloca [${size} x i8], align ${w.random.pick([16, 16, 64])}${space ? ', addrspace(5)' : ''}`,
    );
    fill(w, address, bytes);
    return address;
  });
}

const region = (address, bytes, alignment = 16) => ({ address, bytes, alignment });

function ownRegion(w, space) {
  if (space === Local) w.program.usesLds = true;
  return region(space === Global ? ownOutput(w) : space === Local ? ownLds(w) : slot(w, OWN_BYTES), OWN_BYTES);
}

export function pointerValue(w, space) {
  const { address } = ownRegion(w, space === Flat ? w.random.pick([Global, Local, Private]) : space);
  const moved = offsetBy(w, address, w.random.chance(0.5) ? w.random.below(17) : bounded(w, I32, 16), 4);
  return space === Flat ? toFlat(w, moved) : moved;
}

const WRITABLE = {
  globalMemory: [3, (w) => ownRegion(w, Global)],
  lds: [2, (w) => ownRegion(w, Local)],
  scratch: [1, (w) => ownRegion(w, Private)],
  smallSlot: [
    2,
    (w, least) => {
      const bytes = w.random.pick([4, 8, 16, 32, 64].filter((each) => each >= least));
      return region(slot(w, bytes), bytes);
    },
  ],
  anyPointer: [
    2,
    (w) => {
      const type = w.random.types.find(({ kind }) => kind === 'pointer');
      return type ? region(value(w, type), POINTER_ROOM, 4) : ownRegion(w, Global);
    },
  ],
};

const READ_ONLY = {
  input: [5, (w) => region(w.input, INPUT_BYTES)],
  constantInput: [
    1,
    (w) =>
      region(
        w.once('constant', () => w.cast('addrspacecast', w.input, pointer(Constant))),
        INPUT_BYTES,
      ),
  ],
  table: [
    1,
    (w) => {
      w.program.usesTable = true;
      return region(new Value(pointer(Constant), '@table'), TABLE_BYTES);
    },
  ],
};

/** A step of a loop's counter, or any small number. Gives the index and its greatest value. */
function indexUpTo(w, most) {
  const counters = w.pool.filter((each) => each.most <= most);
  if (counters.length > 0 && w.random.chance(0.6)) {
    const counter = w.random.pick(counters);
    return [counter, counter.most];
  }
  const others = w.pool.filter((each) => each.most > 0 && 2 * each.most < most && each.type.bits >= 32);
  if (others.length > 0 && w.random.chance(0.5)) {
    // A row and a column, as in a matrix whose width is not known.
    const row = w.random.pick(others);
    const [width, columns] = [Math.floor(most / 2 / row.most), most >> 1].map((each) => bounded(w, row.type, each));
    return [w.binary('add', w.binary('mul', row, width), columns), most];
  }
  return [bounded(w, w.random.pick(most < 128 ? [I32, I32, I64, I16, I8] : [I32, I64]), most), most];
}

/** The place of `size` bytes in a region, spelt in one of the many ways that address arithmetic can be. */
function placeIn(w, { address, bytes, alignment }, size, unit) {
  const { random } = w;
  let base = random.chance(0.12) ? toFlat(w, address) : address;
  const stride = unit * random.pick([1, 1, 1, 2, 3, 4]);
  const most = Math.floor((bytes - size) / stride);
  const [index, greatest] = most > 0 && random.chance(0.5) ? indexUpTo(w, 1 + random.below(most)) : [undefined, 0];
  let offset = unit * random.below(Math.floor((bytes - size - greatest * stride) / unit) + 1);
  if (index) {
    // The index is moved or negated, and the constant makes up for it.
    const bias = index.type.bits < 32 || random.chance(0.5) ? 0 : random.pick([1, -1, 3, -8, 64, -300, 5000]);
    const isDown = random.chance(0.15);
    const moved = isDown ? w.binary('sub', bias, index) : bias ? w.binary('add', index, bias) : index;
    const steps = random.chance(0.5) ? moved : w.resize(moved, I64, isDown || bias < 0 || random.chance(0.5));
    offset += (isDown ? greatest - bias : -bias) * stride;
    if (random.chance(0.3)) [base, offset] = [offsetBy(w, base, offset), 0];
    base =
      steps.type.bits >= 32 && random.chance(0.3)
        ? offsetBy(w, base, w.binary('mul', steps, stride))
        : offsetBy(w, base, steps, stride);
  }
  if (base.type.space === Flat && address.type.space !== Flat && random.chance(0.3))
    base = w.cast('addrspacecast', base, address.type);
  return region(offsetBy(w, base, offset), size, Math.min(alignment, unit));
}

function choosePlace(w, size, writes, unit = w.random.pick([1, 2, 4, 4, 4, 8, 16, Math.min(size & -size, 16)])) {
  const isShared = !writes && ((w.wantsUniform && w.program.launch.groupSize > 1) || w.random.chance(0.4));
  return placeIn(w, w.random.rule(isShared ? READ_ONLY : WRITABLE)(w, size), size, unit);
}

const volatile = (w) => (w.random.chance(0.04) ? 'volatile ' : '');

const loadFrom = (w, type, { address, alignment }) =>
  w.define(type, `load ${volatile(w)}${formatType(type)}, ${address}, align ${alignment}`);

const storeTo = (w, data, { address, alignment }) =>
  w.emit(`store ${volatile(w)}${settled(w, data)}, ${address}, align ${alignment}`);

export const load = (w, type) => loadFrom(w, type, choosePlace(w, storeSizeOf(type), false));

/** Stores a value where nothing else is stored, so that it is compared. */
export function observe(w, x) {
  const { type } = x;
  x.isUsed = true;
  if (type.kind === 'pointer') observe(w, loadFrom(w, I32, region(x, 4, 4)));
  else if (type.kind === 'struct' || type.kind === 'array')
    for (const i of membersOf(type).keys()) observe(w, member(w, x, i));
  else if (elementOf(type).bits % 8 !== 0)
    observe(w, w.resize(x, integer(Math.max(8, 2 ** Math.ceil(Math.log2(elementOf(type).bits))))));
  else {
    const offset = OWN_BYTES + (w.program.observed % (ITEM_BYTES - 2 * OWN_BYTES));
    w.program.observed += 4 * Math.ceil(storeSizeOf(type) / 4);
    storeTo(w, x, region(offsetBy(w, ownOutput(w), offset), 0, 4));
  }
}

const storableType = (w) => w.random.pick([I8, I16, I32, I64, ...w.random.types.filter(isStorable)]);

/** Loads and stores close to each other, which may be merged if those between them allow it. */
function neighbours(w) {
  const { random } = w;
  const writes = random.chance(0.7);
  const places = times(1 + random.below(2), () => choosePlace(w, random.pick([8, 16, 32, 64]), writes));
  let [type, at] = [storableType(w), 0];
  for (let count = 2 + random.below(7), isStore = writes; count > 0; count--) {
    const { address, bytes, alignment } = random.chance(0.8) ? places[0] : places.at(-1);
    if (random.chance(0.2)) type = storableType(w);
    if (random.chance(0.3)) isStore = writes && !isStore;
    const size = storeSizeOf(type);
    if (size > bytes) continue;
    if (at + size > bytes || random.chance(0.25)) at = size * random.below(Math.floor(bytes / size));
    const place = region(offsetBy(w, address, at), size, Math.min(alignment, at & -at || alignment));
    if (isStore) storeTo(w, operand(w, type), place);
    else loadFrom(w, type, place);
    at += size;
  }
}

/** Rows of LDS that lie far apart, with a word or two in each for every work-item. */
function columns(w) {
  const { random } = w;
  const type = random.pick([I32, I64]);
  const column = offsetBy(w, new Value(pointer(Local), '@rows'), itemId(w), 8);
  const places = times(2 + random.below(3), () => region(offsetBy(w, column, ROW_BYTES * random.below(ROWS)), 8, 8));
  w.program.usesRows = true;
  for (const place of places) storeTo(w, operand(w, type), place);
  store(w);
  for (const place of places) loadFrom(w, type, place);
}

/**
 * A pointer that a loop moves on in each of its `turns`. Gives where it starts, its step, and a statement that goes
 * through it.
 */
export function walker(w, turns) {
  const type = w.random.pick([I8, I16, I32, I32, I64].filter((each) => storeSizeOf(each) * turns <= POINTER_ROOM));
  const size = storeSizeOf(type);
  const [writes, isDown] = [w.random.chance(0.5), w.random.chance(0.3)];
  const { address, alignment } = choosePlace(w, size * turns, writes, size);
  const access = (at) => {
    const place = region(at, size, alignment);
    const loaded = loadFrom(w, type, place);
    if (writes) storeTo(w, w.binary('add', loaded, operand(w, type)), place);
  };
  return { start: isDown ? offsetBy(w, address, size * (turns - 1)) : address, step: isDown ? -size : size, access };
}

function store(w) {
  const type = storableType(w);
  storeTo(w, operand(w, type), choosePlace(w, storeSizeOf(type), true));
}

function atomic(w) {
  const { random } = w;
  const type = random.pick([I32, I32, I64]);
  const size = storeSizeOf(type);
  const { address } = placeIn(w, ownRegion(w, random.pick([Global, Local])), size, size);
  const order = `syncscope("${random.pick(['agent', 'workgroup'])}") ${random.pick(['monotonic', 'monotonic', 'seq_cst'])}`;
  const operation = random.pick('xchg add sub and or xor min max umin umax'.split(' '));
  if (random.chance(0.8)) return w.define(type, `atomicrmw ${operation} ${address}, ${operand(w, type)} ${order}`);
  const expected = w.select(value(w, I1), loadFrom(w, type, region(address, size, size)), operand(w, type));
  return w.define(
    { kind: 'struct', fields: [type, I1] },
    `cmpxchg ${address}, ${expected}, ${operand(w, type)} ${order} monotonic`,
  );
}

function copy(w) {
  const { random } = w;
  const size = random.pick([1, 3, 4, 7, 8, 12, 16, 21, 32, 64]);
  const to = choosePlace(w, size, true);
  const length = random.chance(0.7) ? constant(I64, size) : bounded(w, I64, size);
  const aligned = ({ address, alignment }) => `${address.typeText} align ${alignment} ${address.text}`;
  w.cost += size * w.turns;
  if (random.chance(0.3))
    return w.intrinsic('memset', VOID, [to.address.type, I64], aligned(to), operand(w, I8), length, 'i1 false');
  const overlaps = random.chance(0.5);
  const from = placeIn(w, random.rule(overlaps ? WRITABLE : READ_ONLY)(w, size), size, random.pick([1, 4, 8]));
  const types = [to.address.type, from.address.type, I64];
  return w.intrinsic(overlaps ? 'memmove' : 'memcpy', VOID, types, aligned(to), aligned(from), length, 'i1 false');
}

function barrier(w) {
  w.emit('fence syncscope("workgroup") release');
  w.intrinsic('amdgcn.s.barrier', VOID, []);
  w.emit('fence syncscope("workgroup") acquire');
}

/** Between two barriers, a work-item reads what another of its group has written. */
function exchange(w) {
  if (!w.hasAllLanes) return;
  const { groupSize } = w.program.launch;
  const other = w.random.chance(0.3) ? constant(I32, w.random.below(groupSize)) : bounded(w, I32, groupSize - 1);
  const isLds = w.random.chance(0.6);
  const own = ownRegion(w, isLds ? Local : Global).address;
  const start = isLds
    ? new Value(pointer(Local), '@lds')
    : offsetBy(w, w.output, w.binary('mul', w.intrinsic('amdgcn.workgroup.id.x', I32, []), groupSize), ITEM_BYTES);
  const at = 4 * w.random.below(OWN_BYTES / 4);
  storeTo(w, value(w, I32), region(offsetBy(w, own, at), 4, 4));
  barrier(w);
  loadFrom(w, I32, region(offsetBy(w, offsetBy(w, start, other, isLds ? OWN_BYTES : ITEM_BYTES), at), 4, 4));
  barrier(w);
}

export const MEMORY_STATEMENTS = {
  store: [4, store],
  columns: [0.4, columns],
  neighbours: [3, neighbours],
  atomic: [0.5, atomic],
  copy: [0.5, copy],
  exchange: [0.5, exchange],
};
