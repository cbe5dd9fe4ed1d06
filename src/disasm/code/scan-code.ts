/** Finds the instructions of the code sections. */

import type { Program } from '../read/program.js';
import { isFunction, isObject, type Part } from '../read/section.js';
import { Code, Lines } from './code.js';

/** Decoding starts afresh at each symbol, and passes over data objects and kernel headers. */
function scanPart(part: Part, lines: Lines, usualLanes: 32 | 64): Code {
  const code = new Code(part.bytes, lines);
  let lanes = usualLanes;
  let at = 0;
  for (const symbol of part.symbols) {
    const { offset, size } = symbol;
    if (offset < 0 || offset >= part.size) continue;
    if (at < offset) code.scan(at, offset, lanes);
    lanes = part.kernels.get(offset) ?? (isFunction(symbol) ? usualLanes : lanes);
    at = Math.max(at, offset + (part.blocks.get(offset)?.size ?? (isObject(symbol) ? size : 0)));
  }
  if (at < part.size) code.scan(at, part.size, lanes);
  return code;
}

/** Returns the wavefront size of code outside kernels: theirs if they agree, since only they can call it. */
export function scanCode({ parts, target }: Program): 32 | 64 {
  const [size, otherSize] = new Set(parts.flatMap((part) => [...part.kernels.values()]));
  const usualLanes = size && !otherSize ? size : target.wavefrontSize;
  const code = parts.filter((part) => part.isCode);
  const lines = new Lines(
    target,
    code.reduce((words, part) => words + (part.size >>> 2), 0),
  );
  for (const part of code) part.code = scanPart(part, lines, usualLanes);
  return usualLanes;
}
