/** Loads, stores and atomics, whose sizes and addresses have been made legal. */
import { OFF, type Operand, type Register } from '../../isa/instruction.js';
import { AddressSpace } from '../../llvm-ir/types.js';
import { sourceOf } from '../ir/fold/parts.js';
import { type Access, type Node, Op } from '../ir/node.js';
import { isIn, part, wordConstant } from '../machine/code.js';
import { scratchAccess } from '../machine/scratch.js';
import { cachePolicy, type Direction, emitOrdered } from '../memory-model/sequences.js';
import type { Selector } from './selector.js';

const directionOf = ({ op }: Node): Direction => (op === Op.Load ? 'load' : op === Op.Store ? 'store' : 'update');

const policyOf = (s: Selector, node: Node) => cachePolicy(s.func.settings.target, node.access, directionOf(node));

function typeOf({ bytes, isSigned }: Access, isLoad: boolean): string {
  return `${isLoad && bytes < 4 ? (isSigned ? 'i' : 'u') : 'b'}${8 * bytes}`;
}

/** What a store writes, and whether that is the upper half of the operand. */
function dataOf(s: Selector, { op, access, args }: Node): [data: Register, isHigh: boolean] {
  const [word, offset] =
    op === Op.Store && access.bytes < 4 && s.has('ds_store_b8_d16_hi') ? sourceOf(args[2], 16) : [];
  if (word && offset) return [s.operandIn('v', word), true];
  const operand = s.operand(args[2]);
  return [op === Op.Store && isIn('a', operand) ? (operand as Register) : s.operandIn('v', args[2]), false];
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

function selectGlobal(s: Selector, node: Node, name: string, defs: Operand[], data: Operand[]): void {
  const {
    args: [base, index],
    access,
    imm: offset,
  } = node;
  const isGlobal = access.space !== AddressSpace.Flat && s.has('global_load_b32');
  const modifiers = offset ? { offset, ...policyOf(s, node) } : policyOf(s, node);
  const op = `${isGlobal ? 'global' : 'flat'}_${name}`;
  if (isGlobal && (!index.is(0) || isIn('s', s.operand(base))))
    s.emit(op, defs, [s.operand(index), ...data, s.operandIn('s', base)], modifiers);
  else s.emit(op, defs, [s.operandIn('v', base), ...data, OFF], modifiers);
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
    s.operation(`s_load_${typeOf(access, true)}`),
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
  const {
    op,
    args: [base, , value],
    access,
    imm: offset,
  } = node;
  const { stride, bytes } = access;
  const verb = op === Op.Load ? 'load' : 'store';
  if (op === Op.Atomic) selectSharedAtomic(s, node, defs);
  else if (stride === undefined) {
    const [data, isHigh] = op === Op.Store ? dataOf(s, node) : [];
    s.emit(
      `ds_${verb}_${typeOf(access, op === Op.Load)}${isHigh ? '_d16_hi' : ''}`,
      defs,
      data ? [s.operand(base), data] : [s.operand(base)],
      { offset },
    );
  } else {
    const [half, words] = [bytes / 2, bytes / 8];
    const isFar = (offset + stride) / half > 255;
    const unit = isFar ? 64 * half : half;
    const data =
      op === Op.Load
        ? []
        : [0, words].map((first) => (words === 1 ? s.word(value, first) : part(s.operandIn('v', value), first, words)));
    s.emit(`ds_${verb}_2addr${isFar ? '_stride64' : ''}_b${8 * half}`, defs, [s.operand(base), ...data], {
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
  const [data, isHigh] = op === Op.Load ? [] : dataOf(s, node);
  const name =
    op === Op.Atomic
      ? `atomic_${access.operation}`
      : `${op === Op.Load ? 'load' : isHigh ? 'store_d16_hi' : 'store'}_${typeOf(access, op === Op.Load)}`;
  (access.space === AddressSpace.Private ? selectScratch : selectGlobal)(s, node, name, defs, data ? [data] : []);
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
