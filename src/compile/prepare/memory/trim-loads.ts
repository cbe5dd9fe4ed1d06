/** Fits each load to what is used of it. The counts of uses must be exact. */
import { AddressSpace } from '../../../llvm-ir/types.js';
import type { Target } from '../../../target/target.js';
import type { Body } from '../../ir/body.js';
import { accessWith } from '../../ir/bytes.js';
import { MOST_WORD } from '../../ir/known-bits.js';
import { Effect, type Node, Op } from '../../ir/node.js';
import { removeDeadCode } from '../../optimize/dead-code.js';
import { isLegal } from './access-rules.js';

const isPlainLoad = ({ op, effect }: Node): boolean => op === Op.Load && effect === Effect.Reads;

/** A load of a byte or a half can extend its sign itself. */
function extendInLoad(node: Node): boolean {
  const [shifted, count] = node.args;
  if (shifted.op !== Op.Shl || shifted.args[1] !== count || shifted.uses !== 1) return false;
  const [load] = shifted.args;
  if (!isPlainLoad(load) || load.uses !== 1 || !count.is(32 - 8 * load.access.bytes)) return false;
  load.detail = accessWith({ ...load.access, isSigned: true }, load.access.bytes, load.access.alignment);
  load.zeros = 0;
  load.most = MOST_WORD;
  node.replacement = load;
  return true;
}

/** A register that is loaded in vain cannot be used for anything else until the load has finished. */
function shorten(target: Target, load: Node, words: number): void {
  const { access } = load;
  if (access.isScalar || access.stride !== undefined || !isLegal(target, access, 4 * words, access.alignment)) return;
  if (access.space === AddressSpace.Local && 4 * words > access.alignment) return;
  load.size = words;
  load.detail = accessWith(access, 4 * words, access.alignment);
}

export function trimLoads(body: Body, target: Target): void {
  // By load, how many of its uses take parts of it, and where the last part ends.
  const parts = new Map<Node, { count: number; end: number }>();
  let isChanged = false;
  for (const { nodes } of body.blocks) {
    for (let i = 0; i < nodes.length; i++) {
      const { op, size, args, imm } = nodes[i];
      if (op === Op.AShr && size === 1) isChanged = extendInLoad(nodes[i]) || isChanged;
      else if (op === Op.Extract && isPlainLoad(args[0])) {
        const known = parts.get(args[0]) ?? { count: 0, end: 0 };
        known.count++;
        known.end = Math.max(known.end, imm + size);
        parts.set(args[0], known);
      }
    }
  }
  for (const [load, { count, end }] of parts) if (count === load.uses && end < load.size) shorten(target, load, end);
  if (isChanged) removeDeadCode(body);
}
