/** Finds the instructions of the code sections. */

import type { Subtarget } from '../../target/target.js';
import type { Program } from '../read/program.js';
import { isFunction, isObject, type SourceSection } from '../read/section.js';
import { Code, type Spellings } from './code.js';
import { Spelling } from './spelling.js';

function spellingsFor(subtarget: Subtarget): Spellings {
  const made: Partial<Record<32 | 64, Spelling>> = {};
  return (wavefrontSize) => {
    made[wavefrontSize] ??= new Spelling({ ...subtarget, wavefrontSize });
    return made[wavefrontSize];
  };
}

/** Decoding starts afresh at each symbol, and passes over data objects and kernel headers. */
function scanSection(section: SourceSection, spellings: Spellings, usualLanes: 32 | 64): Code {
  const code = new Code(section.bytes, spellings);
  let lanes = usualLanes;
  let at = 0;
  for (const symbol of section.symbols) {
    const { offset, size } = symbol;
    if (offset < 0 || offset >= section.size) continue;
    if (at < offset) code.scan(at, offset, lanes);
    lanes = section.kernels.get(offset) ?? (isFunction(symbol) ? usualLanes : lanes);
    at = Math.max(at, offset + (section.blocks.get(offset)?.size ?? (isObject(symbol) ? size : 0)));
  }
  if (at < section.size) code.scan(at, section.size, lanes);
  return code;
}

/** Returns the wavefront size of code outside kernels: theirs if they agree, since only they can call it. */
export function scanCode({ sections, target }: Program): 32 | 64 {
  const [size, otherSize] = new Set(sections.flatMap((section) => [...section.kernels.values()]));
  const usualLanes = size && !otherSize ? size : target.wavefrontSize;
  const spellings = spellingsFor(target);
  for (const section of sections) if (section.isCode) section.code = scanSection(section, spellings, usualLanes);
  return usualLanes;
}
