/** Reads constant variables while compiling. Libraries choose their code by such constants. */
import { bitsOf, layoutOf, sizeOf, storeSizeOf } from '../../llvm-ir/layout.js';
import type { Global, Value } from '../../llvm-ir/module.js';
import type { Builder } from '../ir/builder.js';
import { type Node, Op } from '../ir/node.js';
import { isKnown } from '../program/references.js';

/** Undefined for a byte that depends on an address. */
function byteOf(value: Value, offset: number): number | undefined {
  const { type } = value;
  if (value.kind === 'zero' || value.kind === 'undefined' || offset >= storeSizeOf(type)) return 0;
  if (value.kind === 'scalar') return Number((value.bits >> BigInt(8 * offset)) & 0xffn);
  if (value.kind === 'data') return value.bytes[offset];
  if (value.kind !== 'aggregate') return undefined;
  if (type.kind === 'struct') {
    const { offsets } = layoutOf(type);
    const field = offsets.findLastIndex((start) => start <= offset);
    return byteOf(value.elements[field], offset - offsets[field]);
  }
  const stride = type.kind === 'array' ? sizeOf(type.element) : type.kind === 'vector' ? bitsOf(type.element) / 8 : 0.5;
  return Number.isInteger(stride) ? byteOf(value.elements[Math.floor(offset / stride)], offset % stride) : undefined;
}

function placeOf({ op, args, imm, detail }: Node): [global: Global, offset: number] | undefined {
  if (op === Op.Address) return imm === 0 ? [detail as Global, 0] : undefined;
  if (op === Op.Load) return args[0].op === Op.Address && args[0].imm === 1 ? [args[0].detail as Global, 0] : undefined;
  if (op === Op.ToFlat) return args.length === 1 ? placeOf(args[0]) : undefined;
  const base = op === Op.Add && args[1].isConstant && args[1].most < 2 ** 31 ? placeOf(args[0]) : undefined;
  return base && [base[0], base[1] + args[1].imm];
}

export function readConstant(b: Builder, node: Node): Node | undefined {
  const place = node.op === Op.Load && !node.access.isVolatile ? placeOf(node.args[0]) : undefined;
  if (!place) return undefined;
  const [global, offset] = place;
  if (global.kind !== 'variable' || !global.isConstant || global.isExternallyInitialized || !isKnown(global))
    return undefined;
  if (offset + node.access.bytes > sizeOf(global.valueType)) return undefined;
  let bits = 0n;
  for (let i = node.access.bytes - 1; i >= 0; i--) {
    const byte = byteOf(global.initializer as Value, offset + i);
    if (byte === undefined) return undefined;
    bits = (bits << 8n) | BigInt(byte);
  }
  return b.integer(bits, node.size);
}
