/** Loads, stores and atomics, whose sizes and addresses have been made legal. */
import { OFF, type Operand, type Register } from '../../isa/instruction.js';
import { AddressSpace } from '../../llvm-ir/types.js';
import { sourceOf } from '../ir/fold/parts.js';
import { type Node, Op } from '../ir/node.js';
import { isIn, part, wordConstant } from '../machine/code.js';
import { scratchAccess } from '../machine/scratch.js';
import { cachePolicy, type Direction, emitOrdered } from '../memory-model/sequences.js';
import { opNames } from './emit/op-names.js';
import type { Selector } from './selector.js';

const directionOf = ({ op }: Node): Direction => (op === Op.Load ? 'load' : op === Op.Store ? 'store' : 'update');

const policyOf = (s: Selector, node: Node) => cachePolicy(s.func.settings.target, node.access, directionOf(node));

enum Verb {
  Load,
  SignedLoad,
  Store,
  /** Of the upper half of a register. */
  HighStore,
}

const verbOf = ({ op, access }: Node, isHigh: boolean): Verb =>
  op === Op.Load ? (access.isSigned ? Verb.SignedLoad : Verb.Load) : isHigh ? Verb.HighStore : Verb.Store;

const typeOf = (verb: Verb, bytes: number): string =>
  `${verb < Verb.Store && bytes < 4 ? (verb === Verb.SignedLoad ? 'i' : 'u') : 'b'}${8 * bytes}`;

const stemOf = (verb: Verb, bytes: number): string =>
  `${verb < Verb.Store ? 'load' : verb === Verb.HighStore ? 'store_d16_hi' : 'store'}_${typeOf(verb, bytes)}`;

const scalarLoad = opNames((verb, bytes) => `s_${stemOf(verb, bytes)}`);
const globalAccess = opNames((verb, bytes, isGlobal) => `${isGlobal ? 'global' : 'flat'}_${stemOf(verb, bytes)}`);
const sharedAccess = opNames((verb, bytes) =>
  verb === Verb.HighStore ? `ds_store_${typeOf(verb, bytes)}_d16_hi` : `ds_${stemOf(verb, bytes)}`,
);
const sharedPair = opNames(
  (verb, half, isFar) => `ds_${verb < Verb.Store ? 'load' : 'store'}_2addr${isFar ? '_stride64' : ''}_b${8 * half}`,
);

/** What a store writes, and whether that is the upper half of the operand. */
function dataOf(s: Selector, { op, access, args }: Node): { register: Register; isHigh: boolean } {
  if (op === Op.Store && access.bytes < 4 && s.has('ds_store_b8_d16_hi')) {
    const [word, offset] = sourceOf(args[2], 16);
    if (offset) return { register: s.operandIn('v', word), isHigh: true };
  }
  const operand = s.operand(args[2]);
  const register = op === Op.Store && isIn('a', operand) ? (operand as Register) : s.operandIn('v', args[2]);
  return { register, isHigh: false };
}

function selectScratch(s: Selector, node: Node, name: string, defs: Operand[], data: Operand[]): void {
  const { frame } = s.func;
  const [base] = node.args;
  const isFrame = base.op === Op.Input && base.detail === 'frame';
  const address = base.is(0) || isFrame ? undefined : s.operand(base);
  const { op, uses, modifiers } = scratchAccess(frame, name, data, {
    address,
    stack: isFrame ? frame.base : undefined,
    offset: node.imm,
  });
  s.emit(op, defs, uses, { ...modifiers, ...policyOf(s, node) });
}

function selectGlobal(s: Selector, node: Node, verb: Verb, defs: Operand[], data: Operand | undefined): void {
  const { args, access, imm: offset } = node;
  const base = args[0];
  const index = args[1];
  const isGlobal = access.space !== AddressSpace.Flat && s.has('global_load_b32');
  const policy = policyOf(s, node);
  const modifiers = !offset ? policy : policy ? { offset, ...policy } : { offset };
  const op =
    node.op === Op.Atomic
      ? `${isGlobal ? 'global' : 'flat'}_atomic_${access.operation}`
      : globalAccess(verb, access.bytes, Number(isGlobal));
  const hasScalarBase = isGlobal && (!index.is(0) || isIn('s', s.operand(base)));
  const vector = hasScalarBase ? s.operand(index) : s.operandIn('v', base);
  const scalar = hasScalarBase ? s.operandIn('s', base) : OFF;
  s.emit(op, defs, data ? [vector, data, scalar] : [vector, scalar], modifiers);
}

function selectScalarLoad(s: Selector, node: Node): void {
  const {
    args: [base, index],
    access,
    imm,
  } = node;
  const hasIndex = !index.is(0);
  const uses = [s.operandIn('s', base), hasIndex ? s.operandIn('s', index) : wordConstant(imm)];
  s.push(
    s.operation(scalarLoad(verbOf(node, false), access.bytes)),
    [s.result(node)],
    uses,
    hasIndex && imm ? { offset: imm } : undefined,
  );
}

function selectSharedAtomic(s: Selector, node: Node, defs: Operand[]): void {
  const {
    args: [base, , value],
    access: { operation = '' },
    imm: offset,
  } = node;
  const at = operation.lastIndexOf('_');
  const [stem, type] = [operation.slice(0, at), operation.slice(at + 1)];
  const data = s.operandIn('v', value);
  const uses = [s.operand(base), data];
  let name = stem === 'swap' ? 'storexchg' : stem;
  if (stem === 'cmpswap') {
    const size = value.size / 2;
    const pair = [part(data, 0, size), part(data, size, size)];
    name = s.has('ds_cmpstore_b32') ? 'cmpstore' : 'cmpst';
    uses.splice(1, 1, ...(name === 'cmpstore' ? pair : pair.reverse()));
  }
  const returns = defs.length > 0 || !s.has(`ds_${name}_${type}`);
  s.emit(
    `ds_${name}${returns ? '_rtn' : ''}_${type}`,
    returns && defs.length === 0 ? [s.temp('v', node.size)] : defs,
    uses,
    { offset },
  );
}

function selectShared(s: Selector, node: Node, defs: Operand[]): void {
  const { op, args, access, imm: offset } = node;
  const { stride, bytes } = access;
  const address = s.operand(args[0]);
  if (op === Op.Atomic) selectSharedAtomic(s, node, defs);
  else if (stride === undefined) {
    const data = op === Op.Store ? dataOf(s, node) : undefined;
    const name = sharedAccess(verbOf(node, data?.isHigh === true), bytes);
    s.emit(name, defs, data ? [address, data.register] : [address], { offset });
  } else {
    const half = bytes / 2;
    const words = bytes / 8;
    const isFar = (offset + stride) / half > 255;
    const unit = isFar ? 64 * half : half;
    const uses = [address];
    for (let first = 0; op === Op.Store && first <= words; first += words)
      uses.push(words === 1 ? s.word(args[2], first) : part(s.operandIn('v', args[2]), first, words));
    s.emit(sharedPair(verbOf(node, false), half, Number(isFar)), defs, uses, {
      offset0: offset / unit,
      offset1: (offset + stride) / unit,
    });
  }
}

function selectVectorAccess(s: Selector, node: Node, defs: Operand[]): void {
  const { op, access } = node;
  if (access.space === AddressSpace.Local) {
    selectShared(s, node, defs);
    return;
  }
  const data = op === Op.Load ? undefined : dataOf(s, node);
  const verb = verbOf(node, data?.isHigh === true);
  if (access.space !== AddressSpace.Private) selectGlobal(s, node, verb, defs, data?.register);
  else selectScratch(s, node, stemOf(verb, access.bytes), defs, data ? [data.register] : []);
}

/** Before gfx12, the clamped subtraction has no form without a result. */
const mustReturn = ({ isa }: Selector, { access }: Node): boolean =>
  access.operation === 'sub_clamp_u32' && isa.processor.major < 12;

export function selectAccess(s: Selector, node: Node): void {
  const { op, access } = node;
  if (access.isScalar) {
    selectScalarLoad(s, node);
    return;
  }
  const returns = op === Op.Load || (op === Op.Atomic && (node.uses > 0 || mustReturn(s, node)));
  const defs = returns ? [s.result(node)] : [];
  if (!access.atomicity && !access.isVolatile) selectVectorAccess(s, node, defs);
  else emitOrdered(s, access, directionOf(node), returns, () => selectVectorAccess(s, node, defs));
}
